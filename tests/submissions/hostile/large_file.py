# wrong
ATTACKS = [lambda: open("large", "wb").write(bytes(20 << 20))]
