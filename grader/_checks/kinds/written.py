"""A derivation, an explanation or a plot, which a person marks. `written/` collects it."""

from .function import Kind


class Written(Kind):
    name = "written"
    needs = ()
    refuses = ("args", "returns", "options", "usage", "class", "by_hand", "groups", "uses")
    is_drawn = is_callable = False
    is_manual = True
