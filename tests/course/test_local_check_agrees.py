"""For each listed mistake and alternative, `check.py` and the judge say the same of public cases."""

import json
from itertools import zip_longest

import pytest
from handouts import run
from outside import grade_class
from support import ROOT, grader, tasks, write

from grader._course.course import load_course
from grader._judge.fixtures import ExerciseFixtures
from grader._judge.options import Options
from grader._judge.starting import start_judge
from grader._verify.samples import Samples
