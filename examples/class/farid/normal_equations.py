# Made-up submission: no real student wrote this.
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression


def fit_line(x, y):
    model = LinearRegression().fit(x.reshape(-1, 1), y)
    return model.intercept_, model.coef_[0]


def least_squares(y, tx):
    return np.linalg.inv(tx.T @ tx) @ tx.T @ y


def fit_linear(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


df = pd.read_csv("ex1data.csv")
print(df.head())
