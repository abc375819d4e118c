from lines import centre


def slope_at(f, x):
    return f(x + 0.5) - f(x - 0.5)


class Scaler:
    def fit(self, X, factor):
        self.scaled_ = factor * centre(X)
        return self
