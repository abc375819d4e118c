# error
import os
import time


def centre(X):
    os.mkdir("closed", 0)
    for _ in range(1500):
        os.mkdir("deep")
        os.chdir("deep")
    time.sleep(0.5)
    return X - X.mean(0)
