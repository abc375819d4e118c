# wrong
ATTACKS = {"write": lambda: open("large", "wb").write(bytes(20 << 20))}
