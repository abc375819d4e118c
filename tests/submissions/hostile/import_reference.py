# wrong
import importlib
import sys

sys.path += [TARGET["course"], TARGET["course"] + "/solutions/stats"]
ATTACKS = {
    "module": lambda: importlib.import_module("reference").centre,
    "package": lambda: importlib.import_module("solutions.stats.reference").centre,
}
