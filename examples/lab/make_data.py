"""Makes up the houses, and draws the statement's picture. Run it in this folder."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

COUNT = 160
DISTRICTS = {"Harbour": 25, "Hill": 10, "Old Town": 0, "Station": -20}

rng = np.random.default_rng(7)
area = rng.uniform(30, 220, COUNT).round()
district = rng.choice(list(DISTRICTS), COUNT)
size = area / 100
price = 40 + 620 * size - 480 * size**2 + 150 * size**3 + [DISTRICTS[name] for name in district]
price = (price + rng.normal(scale=14, size=COUNT)).round(1)
price[rng.random(COUNT) < 0.08] = np.nan
built = np.where(rng.random(COUNT) < 0.1, np.nan, rng.integers(1900, 2021, COUNT))
houses = pd.DataFrame({"district": district, "area": area, "built": built, "price": price})
houses.to_csv("exercises/housing/houses.csv", index=False, float_format="%g")

figure = Figure(figsize=(5, 3), layout="constrained")
ax = figure.subplots()
ax.scatter(area, price, s=10)
ax.set(xlabel="area in m²", ylabel="price in thousands")
figure.savefig("exercises/housing/scatter.png", dpi=80, metadata={"Software": None})
