"""Every sentence for students, whole, by its finding's id. A translation replaces this file.

A diagnosis's id in a result is the part of its id before the dot.
"""

_CODE_FILE = "Hand in the .py or .ipynb file itself."
_AS_UTF8 = "Save it as UTF-8 and hand it in again."
_SAVE_AGAIN = "Open it in Jupyter or Colab, save it again and hand that in."
_SUM_OR_MEAN = "Does the definition take a sum or a mean?"
_KIND = "A column is of the wrong kind. It should hold "
_ONLY_EXERCISES = "Hand in only the exercise files."

MESSAGES = {
    "authors": "{text}",
    "place": "{file}, line {line}",
    "place.cell": "{file}, cell {cell}, line {line}",
    # Files that are not read
    "refusal.link": "{file} cannot be read: it is a link or a device, not a file.",
    "refusal.archived_link": "{file} cannot be read: it is a link, not a file.",
    "refusal.escapes": "{file} cannot be read: its path leaves the archive.",
    "refusal.encrypted": "{file} cannot be read: it is encrypted. Zip it without a password.",
    "refusal.compression": "{file} is compressed in an unusual way. Zip it again with Deflate.",
    "refusal.deep_folders": "{file} cannot be read: its folders are nested too deeply.",
    "refusal.deep_archives": "{file} cannot be read: its archives are nested too deeply.",
    "refusal.large": "{file} cannot be read: it is larger than {limit} MB.",
    "refusal.damaged": "{file} cannot be read: it is damaged. Hand it in again.",
    "refusal.unreadable": "{file} cannot be read: permission is denied. Hand it in again.",
    "refusal.closed": "The folder {file} cannot be read. Hand it in again.",
    "refusal.large_archive": "{file} cannot be read: with its contents, the submission would be "
    "larger than 200 MB or 2,000 files. " + _ONLY_EXERCISES,
    "refusal.many_files": "The submission has more than {limit} files. " + _ONLY_EXERCISES,
    "refusal.large_in_all": "The submission holds more than {limit} MB. " + _ONLY_EXERCISES,
    "disguised.pdf": "{file} cannot be read: it is a PDF, not code. " + _CODE_FILE,
    "disguised.word": "{file} cannot be read: it is a Word file or a zip, not code. " + _CODE_FILE,
    "disguised.html": "{file} cannot be read: it is a web page, not code. " + _CODE_FILE,
    "format.pdf": "{file} is a PDF, and cannot be run. " + _CODE_FILE,
    "format.word": "{file} is a Word file, and cannot be run. " + _CODE_FILE,
    "format.text": "{file} is a text document, and cannot be run. " + _CODE_FILE,
    "format.archive": "{file} is an archive that we cannot open. Hand in a zip, or the files.",
    "format.marimo": "{file} is a marimo notebook, which we cannot run. Hand in a plain .py "
    "file, which `marimo export script` writes, or an .ipynb file.",
    "format.markdown": "{file} is a notebook in Jupytext Markdown, which we cannot run. Hand in "
    "the .ipynb file, which `jupytext --to ipynb` writes, or a .py file.",
    "unreadable.utf16": "{file} cannot be read: it is saved as UTF-16. " + _AS_UTF8,
    "unreadable.line": "{file} cannot be read: line {line} is not {encoding} text. " + _AS_UTF8,
    "unreadable.encoding": "{file} cannot be read: its first lines are not UTF-8 text, or name "
    "an unknown encoding. " + _AS_UTF8,
    "unreadable.too_long": "{file} cannot be read: the code is longer than {lines:,} lines or "
    "{characters:,} characters. Remove pasted data and unused code.",
    "unreadable.too_slow": "Python takes too long to compile {file}. Simplify its statements.",
    "unreadable.too_many": "{file} was not read: too many other code files had to be read. "
    + _ONLY_EXERCISES,
    "notebook.breaks": "{file} cannot be read: the notebook is damaged at line {line} of its "
    "JSON. " + _SAVE_AGAIN,
    "notebook.no_cells": "{file} cannot be read: the notebook is damaged, and has no list of "
    "cells. " + _SAVE_AGAIN,
    "notebook.too_large": "{file} cannot be read: its JSON has more than {items:,} items. Clear "
    "the notebook's outputs, save it and hand it in again.",
    # Finding the answer
    "several": "{causes}",
    "absent": "{file} was not handed in. {causes}",
    "absent.strict": "{file} was not handed in under exactly that name, outside any folder. "
    "{causes}",
    "absent.here": "There is no {file} beside check.py. Keep the file's name.",
    "ambiguous": "{files} and {last} could each be the answer, and they differ. Hand in only one "
    "of them, as {exercise}.py or {exercise}.ipynb.",
    "no_task": "{file} defines none of its tasks. Keep their names.",
    "graded_as": "{file} was graded as {exercise}.py.",
    "not_chosen": "{file} was passed over for {chosen}.",
    "imported_as": "{file} was imported as {module}.",
    # Loading it
    "exception": "{error}: {text}.",
    "exits": "This statement calls exit().",
    "syntax.too_deep": "SyntaxError: this statement is nested too deeply.",
    "syntax.too_many": "SyntaxError: reading stopped here, after {count} errors.",
    "passed_over": "{cause} This code was passed over.",
    "passed_over.definition": "{cause} This definition of {name} was passed over.",
    "stub_passed_over": "This empty {name} was passed over for the one above.",
    "defined_again": "{name} is defined again here. The last definition counts.",
    "restored": "This overwrites {name}. Its definition was restored.",
    "magic.passed_over": "This notebook or shell command was passed over.",
    "magic.cell_passed_over": "This cell leaves no Python definitions behind, and was passed over.",
    "magic.cell_ran": "This notebook cell was run as plain Python.",
    "magic.colab": "Colab commented this cell out. It was read as code.",
    "stand_in": "Calls to {name} do nothing during grading.",
    "no_input": "Nobody answers input() during grading.",
    "unlisted_import": "{name} is neither a file that you handed in nor a library of this course "
    "(the standard library, {libraries}).",
    "left_out.slow": "This statement takes too long, and was passed over.",
    "left_out.fatal": "This statement ends the program, and was passed over.",
    "left_out.unneeded": "From here on, top-level code that no task needs was passed over.",
    "not_loaded": "The code outside your functions could not be run. {cause}",
    # Tasks that are not run
    "stub": "It is still the stub.",
    "undefined": "{file} does not define {task}. Keep the stub's name.",
    "shortcut": "It uses a shortcut that this task forbids.",
    "forbidden": "{name} may not be used in {task}. Write that step yourself.",
    "forbidden.for": "{task} allows {rule}, and this is a `for` loop or a comprehension.",
    "forbidden.while": "{task} allows {rule}, and this is a `while` loop.",
    "no_loops.for.while": "no loops",
    "no_loops.for": "no `for` loops",
    "no_loops.while": "no `while` loops",
    "no_student_id": "Set STUDENT_ID, at the top of your file: your own numbers depend on it.",
    # What happened
    "raised": "It raised {error}.",
    "raised.NotImplementedError": "It reaches a `raise NotImplementedError`: a part is not "
    "written yet.",
    "raised.RecursionError": "It raised RecursionError: it calls itself without end.",
    "raised.Unsendable": "The result is far too large, or too deeply nested, to be the answer.",
    "raised.SystemExit": "It called exit() instead of returning its answer.",
    "refused.processes": "It uses multiprocessing, which the grader's sandbox refuses. Use a "
    "plain loop, or threads.",
    "refused.sockets": "It opens a socket, which the grader's sandbox refuses. It has no network.",
    "refused.programs": "It starts another program, which the grader's sandbox refuses.",
    "refused.system": "It asks the system for something that the grader's sandbox refuses, such "
    "as a new process or program.",
    "timeout": "It did not finish within its {seconds:g} s of CPU time. Is there a loop that never "
    "ends?",
    "timeout.waiting": "It did not finish: it slept, waited or was stuck in one call for more than "
    "{seconds:g} s.",
    "timeout.grader": "Its answers or callbacks kept the grader busy for too long.",
    "memory": "It ran out of memory.",
    "threads": "It started more than {limit} threads.",
    "disk": "It wrote more than {megabytes} MB or {files} files.",
    "crashed": "It crashed the Python process.",
    "exited": "It exited, or ended the Python process, before it returned an answer.",
    "interfered": "It interfered with the line to the grader.",
    "expired": "This callback belongs to a call that has ended.",
    "opaque": "<an object that is no number, array or container>",
    "differs.arguments": "It changes its arguments.",
    "differs.type": "The result has the wrong type. It should be {type}.",
    "differs.shape": "The result has the wrong shape. It should be {type}.",
    "differs.keys": "The result does not have the expected keys.",
    "differs.nan": "The result holds NaN.",
    "differs.value": "The result differs from the expected one.",
    "differs.column": "{cause} Look at the column `{column}`.",
    "wrong_form": "Return your answer in this form: {form}",
    "wrong_for_numbers": "The answer is not right for the numbers of this STUDENT_ID.",
    "failed_test": "This does not hold: {title}.",
    "followed": "It is right, given a right version of your {tasks}.",
    "followed.slow": "It is right, given a faster version of your {tasks}.",
    "followed.wrong": "{cause} It ran with a right version of your {tasks}.",
    "our_fault": "The grader could not grade this task. That is not your fault, and it is not "
    "a zero.",
    "killed": "The process for the student's code was ended from outside.",
    "out_of_time": "The time allowed for the whole submission ran out first.",
    # What a result should be
    "type": "a {base}",
    "type.float": "a number",
    "type.int": "an integer",
    "type.bool": "True or False",
    "type.any": "a value",
    "type.frame": "a pandas DataFrame",
    "type.series": "a pandas Series",
    "type.sparse": "a SciPy sparse matrix",
    "type.array": "an array of shape {shape}",
    "type.tuple": "a tuple ({names}): {parts}",
    "type.documented": "as the docstring shows",
    # Why it is wrong
    "returns_nothing": "The function returns None. Does every path end in a `return`?",
    "nan": "The result holds NaN. Look for 0/0, or a root or log of a negative number.",
    "wrong_type": "The result has the wrong type. It should be {type}.",
    "wrong_shape": "The result has the wrong shape. It should be {type}.",
    "wrong_shape.column": "The numbers are right, but form a column with two axes. Make it flat.",
    "wrong_shape.row": "The numbers are right, but form a row with two axes. Make it flat.",
    "wrong_shape.boxed": "The number is right, but lies inside an array. Give the number itself.",
    "transposed": "The matrix is transposed: rows and columns are swapped.",
    "reversed": "The entries are in reverse order.",
    "reversed.columns": "The columns are in reverse order.",
    "reversed.parts": "The parts are in reverse order. Return ({names}).",
    "off_by_one.large": "The value is too large by 1. Counting starts at 0.",
    "off_by_one.small": "The value is too small by 1.",
    "opposite_sign": "The value has the opposite sign. Check the order of a difference.",
    "factor.twice": "The value is twice the right one. Compare constants with the definition.",
    "factor.half": "The value is half the right one. Compare constants with the definition.",
    "factor.times": "The value is the right one times {factor}. " + _SUM_OR_MEAN,
    "factor.divided": "The value is the right one divided by {factor}. " + _SUM_OR_MEAN,
    "one_part": "Only `{name}` is wrong. {cause}",
    "extra_keys": "The result has every key that it should, and some that it should not.",
    "missing_keys": "The result lacks some of its keys. Which cases were left out?",
    "wrong_columns.extra": "The table has every column that it should, and further ones.",
    "wrong_columns.missing": "The table lacks some of its columns.",
    "wrong_columns.other": "The columns do not have the expected labels.",
    "column_order": "The table has the expected columns, but in another order.",
    "row_count.many": "The result has too many rows.",
    "row_count.few": "The result has too few rows.",
    "row_order": "The result has the expected rows, but in another order.",
    "wrong_index": "The index does not have the expected labels.",
    "wrong_index.only": "The values are right, but the index does not have the expected labels.",
    "wrong_index.levels": "The index does not have the expected number of levels.",
    "missing_values": "The missing values are not where they should be.",
    "column_kind.numbers": _KIND + "numbers.",
    "column_kind.text": _KIND + "text.",
    "column_kind.truths": _KIND + "True and False (dtype bool).",
    "column_kind.dates": _KIND + "dates.",
    "column_kind.durations": _KIND + "durations.",
    "column_kind.categories": _KIND + "categories (dtype category).",
    "column_kind.other": _KIND + "values of the type that the task describes.",
    "ignored_argument": "The function never uses the `{name}` that it is given.",
    "changed_argument": "The result is right, but the caller's `{name}` was changed on the way. "
    "Operators such as -= and assignments to a slice work in place: work on a copy.",
    # What the public cases cannot tell
    "form_only": "The form is right. Only the hidden tests look at the values.",
    "unchecked.no_case": "It has no public case, so only the hidden tests try it.",
    "unchecked.conditions": "Several answers are right here, and only the hidden tests can tell "
    "whether this is one of them.",
    # The local check
    "own_numbers": "Your numbers: {numbers}\n{problem}",
    "unavailable": "{name} is not available during grading, so a task that needs it will fail.",
    "look_first": "It may build on {tasks}, so look there first.",
    "summary": "Tasks that pass the public checks: {passed} of {count}.\n"
    "Your marks come from hidden tests, which try other inputs.",
    "hint": "Hint {number} of {count} for {task}: {text}",
    "hint.none": "There is no hint for {task}. Look at the statement's worked example.",
    "hint.offer": "For a hint: python check.py {exercise} --hint",
    "picture": "A picture of your {task}: {file}",
    "watching": "Waiting for you to save a file. Press Ctrl+C to stop.",
    "unknown_exercise": "There is no exercise or task {name!r}. The exercises: {names}.",
    "unknown_task": "There is no task {name!r}. The tasks: {names}.",
    "missing_library": "These exercises need {name}. Install it with: python -m pip install {name}",
    "damaged_handout": "The checks cannot be read. Copy the folder _checks from a fresh handout.",
}
