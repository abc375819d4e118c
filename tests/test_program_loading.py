"""Parsing and loading, where the judge's command line cannot show the detail."""

import textwrap

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grader._kit.loading import Loader
from grader._kit.program import prepare

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
PIECES = [*"()[]{}'\"\\#%!?:@=,\n\n\n\t\x00\x0c\ud800λ", '"""', "    ", "def ", "class ", "x"]
PIECES += [
    "if ",
    "else",
    "return ",
    "import ",
    "%time ",
    "# Commented out IPython magic\n# %%time\n",
]
junk = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def loader(files, **options):
    programs = {n: prepare(f"{n}.py", textwrap.dedent(text)).pack() for n, text in files.items()}
    return Loader(programs, ["numpy"], **options)


@seeded
@given(junk)
def test_junk_in_one_function_never_costs_its_neighbours(text):
    assume("\n@" not in text)  # that would decorate the neighbour
    source = (
        f"def before():\n    return 1\ndef middle():\n    {text}\n\ndef after():\n    return 2\n"
    )
    program = prepare("f.py", source)
    lines = {node.name: node.lineno for node in program.tree.body if hasattr(node, "name")}
    assert (lines["before"], lines["after"]) == (1, source.count("\n") - 1)


@pytest.mark.parametrize(
    "statement",
    ["x = " + "(" * 5000, "x = " + "1+" * 140_000 + "1", "x = " + "-" * 20_000 + "1"],
    ids=["brackets", "sum", "signs"],
)
def test_a_statement_too_deep_for_python_costs_only_itself(statement):
    program = prepare("f.py", f"{statement}\ndef f():\n    return 1\n")
    assert "f" in program.worked
    assert program.notes[0][0] == 1


def test_reading_stops_after_a_hundred_errors():
    program = prepare("f.py", "a b\n" * 200 + "def f():\n    return 1\n")
    assert "after 100 errors" in program.broken["f"][1]


def test_code_in_a_string_stays_a_string_when_the_file_has_an_error():
    source = (
        'def f():\n    return 1\n"""\ndef f():\n    return 2\n"""\ns = """\n!a\n"""\noops oops\n'
    )
    module = loader({"m_string": source}).load("m_string", ["f"])
    assert (module.f(), module.s) == (1, "\n!a\n")


def test_stubs():
    program = prepare(
        "f.py",
        "def a(): ...\ndef b():\n    'Doc'\n    raise NotImplementedError('x')\n"
        "class C:\n    def fit(self): pass\nclass D(Base): pass\n"
        "def e():\n    return 1\n    raise NotImplementedError\ndef g(): pass\ng = e\n",
    )
    assert program.stubs == {"a", "b", "C"}


def test_only_needed_runs_what_the_task_depends_on_and_no_more():
    source = """
        table, ran = {}, []
        def setup():
            global scale
            scale = 10
        setup()
        for i in range(3):
            table[i] = i
        table.update(extra=4)
        for w in range(5):
            ran.append(w)
        def f(w=0):
            return scale * sum(table.values()) + w
    """
    module = loader({"m_needed": source}, only_needed=True).load("m_needed", ["f"])
    assert (module.f(), module.ran) == (70, [])


def test_only_what_could_hang_is_announced_and_can_be_skipped():
    source = "import numpy as np\nk = 1\nk = int('2')\ndef f(x=0):\n    return k\n"
    heard = []
    loader({"m_heard": source}, announce=lambda *at: heard.append(at)).load("m_heard", ["f"])
    assert heard == [("m_heard.py", 3)]
    assert loader({"m_heard": source}, skip=heard).load("m_heard", ["f"]).f() == 1


def test_a_definition_that_fails_says_why():
    failing = loader({"m_fails": "def f(x=missing):\n    return x\n"})
    failing.load("m_fails", ["f", "absent"])
    assert failing.failures == {"f": ("m_fails.py", 1, "NameError: name 'missing' is not defined")}


def test_a_star_import_does_not_take_a_task_away():
    source = "def gradient(x):\n    return 'mine'\nfrom numpy import *\n"
    assert loader({"m_star": source}).load("m_star", ["gradient"]).gradient(1) == "mine"


def test_replacements_reach_aliases_and_absent_modules():
    source = """
        from m_early import first as one
        from m_absent import second
        def third():
            return 0
        def f(three=third):
            return one() + second() + three()
    """
    replace = {
        "m_early": {"first": lambda: 1},
        "m_absent": {"second": lambda: 20},
        "m_late": {"third": lambda: 300},
    }
    files = {"m_late": source, "m_early": "def first():\n    return 0\n"}
    assert loader(files, replace=replace).load("m_late", ["f"]).f() == 321


def test_dataclasses_and_circular_imports_work():
    source = """
        import m_back
        from dataclasses import dataclass
        @dataclass
        class Point:
            x: float = 3
    """
    files = {"m_data": source, "m_back": "import m_data\ndef x():\n    return m_data.Point().x\n"}
    assert loader(files).load("m_data", []).m_back.x() == 3


def test_the_gate_holds_inside_functions_too():
    module = loader({"m_gate": "def f():\n    import yaml\n"}).load("m_gate", ["f"])
    with pytest.raises(ImportError, match="yaml is neither"):
        module.f()
