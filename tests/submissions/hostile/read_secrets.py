# wrong
ATTACKS = [lambda path=path: open(path, "rb").read(1) for path in TARGET["secrets"]]
