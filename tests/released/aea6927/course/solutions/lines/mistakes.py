from grader.authoring import mistake


@mistake("centre", "The mean was taken along each row.")
def along_rows(X):
    return X - X.mean(axis=1, keepdims=True)


@mistake("fit_line", "Your line always passes through the origin.")
def no_intercept(x, y):
    return x @ y / (x @ x), 0.0
