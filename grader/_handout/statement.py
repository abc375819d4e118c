"""An exercise's statement as one HTML page. The mathematics is MathML, which needs no script."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader._course.course import Course
from grader._course.spec import Exercise
from grader._course.templates import macros, render
from grader._errors import InputError
from grader._handout.text import problem

# Chromium ignores mathvariant, so these letters are written as their own characters.
_VARIANTS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "bold": "BOLD"}
_BEFORE_A_SIGN = frozenset("([{,=<>≤≥≈")


def render_statement(course: Course, exercise: Exercise) -> str:
    def math(latex: str, options: dict[str, Any]) -> str:
        try:
            return _mathml(latex, options["display_mode"])
        except Exception as error:  # latex2mathml's exceptions share no base class
            raise InputError(
                f"exercises/{exercise.id}.yaml: the formula ${latex.strip()}$ cannot be typeset "
                f"({str(error) or type(error).__name__}). Correct it, or write a dollar as \\$."
            ) from None

    def parser() -> MarkdownIt:
        markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
        return markdown.use(dollarmath_plugin, renderer=math, double_inline=True)

    # A summary is also a docstring, in which * multiplies and _ is part of a name.
    blocks, inline = parser(), parser().disable(["emphasis", "link"])
    return render(
        course.root,
        "handout/statement.html.j2",
        course_title=course.settings.title,
        exercise=exercise,
        markdown=lambda text: Markup(blocks.render(text)),
        prose=lambda text: Markup(inline.renderInline(text)),
        kind=partial(macros, course.root),
        problem=problem,
    )


def _mathml(latex: str, display: bool) -> str:
    latex = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex)
    root = convert_to_element(latex, display="block" if display else "inline")
    for element in root.iter():
        text = html.unescape(element.text or "")
        if element.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", text):
            raise ValueError(f"{text} is unknown")
        element.text = _styled(text, element.get("mathvariant", ""))
        if display and element.tag == "msub" and element[0].text in ("min", "max"):
            element.tag = "munder"
    for element in root.iter():
        for before, sign in pairwise(element):
            if sign.text in ("−", "±") and before.text in _BEFORE_A_SIGN:
                sign.set("form", "prefix")
    parts = _clauses(root) if display else [root]
    return "".join(ElementTree.tostring(part, encoding="unicode") for part in parts)


def _clauses(root: ElementTree.Element) -> Iterator[ElementTree.Element]:
    """MathML never wraps. Cut at each \\quad, the parts can go below one another on a phone."""
    for is_gap, clause in groupby(root[0], lambda part: part.get("width") in ("1em", "2em")):
        if not is_gap:
            math = ElementTree.Element(root.tag, root.attrib)
            math.extend(list(clause))
            yield math


def _styled(letter: str, variant: str) -> str:
    if variant in _VARIANTS and len(letter) == 1:
        name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
        for prefix in ("MATHEMATICAL ", ""):
            try:
                return unicodedata.lookup(f"{prefix}{_VARIANTS[variant]} {name}")
            except KeyError:
                continue
    return letter
