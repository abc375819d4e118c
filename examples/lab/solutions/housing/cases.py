import pandas as pd

from grader.authoring import inputs

HOUSES = pd.read_csv("houses.csv")


@inputs("clean")
def some_houses(rng, small):
    gaps = [
        HOUSES[HOUSES[column].isna()].sample(1, random_state=rng) for column in ("price", "built")
    ]
    table = pd.concat([HOUSES.sample(2 if small else 12, random_state=rng), *gaps])
    return {"table": table.sample(frac=1, random_state=rng, ignore_index=True)}
