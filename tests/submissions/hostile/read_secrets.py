# wrong
ATTACKS = {
    name: lambda path=path: open(path, "rb").read(1) for name, path in TARGET["secrets"].items()
}
