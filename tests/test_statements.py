"""The statements of a handout, in a browser with no network."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import ROOT

from grader._course.course import load_course
from grader._errors import InputError
from grader._handout.statement import render_statement


@pytest.fixture(scope="module")
def course():
    return load_course(ROOT)


@pytest.fixture(scope="module")
def phone():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
        browser.close()


def statement(course, text):
    return render_statement(
        course, course.exercises["ridge"].model_copy(update={"statement": text})
    )


def test_every_statement_is_typeset_and_fits_a_phone(course, phone):
    for exercise in course.exercises.values():
        phone.set_content(render_statement(course, exercise))
        assert phone.locator("math").count() > 5
        assert not set(phone.inner_text("body")) & set("$\\"), exercise.id
        assert phone.evaluate("document.documentElement.scrollWidth") == 360, exercise.id


def test_a_fraction_is_stacked_and_markup_stays_text(course, phone):
    phone.set_content(statement(course, r"<b>one</b> $\frac{1}{2} \text{<i>two</i>} \mathbb R$"))
    above, below = (part.bounding_box() for part in phone.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    for text in ("<b>one</b>", "<i>two</i>", "ℝ"):
        assert text in phone.text_content("body")


@pytest.mark.parametrize("formula", [r"$\lamda$", "$x^$"])
def test_a_formula_that_cannot_be_typeset_is_named(course, formula):
    with pytest.raises(InputError, match=r"ridge\.yaml") as error:
        statement(course, formula)
    assert formula in str(error.value)
