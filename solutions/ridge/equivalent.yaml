"select_lambda: np.mean -> np.sum": Scaling every error by the same count keeps their order.
