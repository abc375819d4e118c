import shutil

import pytest
from marking_support import grade_lab, opened


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    grade_lab(place := tmp_path_factory.mktemp("lab"))
    return place


@pytest.fixture
def out(lab, tmp_path):
    return shutil.copytree(lab / "out", tmp_path / "out")


@pytest.fixture
def enter(out):
    with opened(out) as enter:
        yield enter


@pytest.fixture
def ana(enter):
    return enter("Ana")
