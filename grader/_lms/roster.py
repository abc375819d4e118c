"""The list of a class, and which of its people a submission belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from grader._errors import InputError
from grader._lms.layouts import MOODLE_ID
from grader._lms.tables import cell_at, find_column, read_table, squash

# Column names, squashed. The first id column that a row fills gives its id; the rest are aliases.
IDS = (
    *("studentid", "studentnumber", "studentno", "sid", "sisuserid", "idnumber", "orgdefinedid"),
    *("matrikelnummer", "matrikelnr", "matrnr", "matriculationnumber", "idnummer", "학번"),
    *("id", "identifier", "userid", "anonymousid"),
    *("login", "username", "sisloginid", "benutzername", "anmeldename", "아이디"),
    *("github", "githubusername", "email", "emailaddress", "emailadresse", "이메일"),
)
NAMES = ("fullname", "vollständigername", "studentname", "name", "student", "이름", "성명")
FIRST_NAMES = ("firstname", "givenname", "vorname")
LAST_NAMES = ("lastname", "surname", "familyname", "nachname", "name")
GROUPS = ("group", "groupname", "team", "gruppe", "조", "팀")
MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    keys: tuple[str, ...]  # every id, login and address in the row
    group: str
    participant: str  # the number in a Moodle worksheet

    @property
    def aliases(self) -> list[str]:
        return [MOODLE_ID + key if key == self.participant else key for key in self.keys]


class Roster:
    def __init__(self, people: list[Person]) -> None:
        self.people = people
        self._by_key: dict[str, set[Person]] = defaultdict(set)
        self._by_number: dict[str, set[Person]] = defaultdict(set)
        self._by_name: dict[str, set[Person]] = defaultdict(set)
        self._by_group: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            for key in person.keys:
                self._by_key[key.casefold()].add(person)
                self._by_number[key.casefold().lstrip("0")].add(person)
            for spelling in spellings(person.name):
                self._by_name[spelling].add(person)
            if person.group:
                self._by_group[squash(person.group)].append(person)

    def with_id(self, key: str) -> set[Person]:
        """A spreadsheet may have dropped the leading zeros, on either side."""
        key = key.strip().casefold()
        return self._by_key.get(key) or self._by_number.get(key.lstrip("0") or "0") or set()

    def group(self, name: str) -> list[Person]:
        return self._by_group.get(squash(name), [])

    def match(self, keys: Iterable[str], name: str) -> Person | None:
        """An LMS's own number may be someone else's id by chance, so a name counts as well."""
        named = self._by_name.get(squash(name), set())
        keyed = next(filter(None, map(self.with_id, keys)), set())
        for candidates in (keyed & named, named, keyed):
            if candidates:
                return next(iter(candidates)) if len(candidates) == 1 else None
        return None


def spellings(name: str) -> set[str]:
    """Given name first or last."""
    words = re.split(r"[\s,]+", name)[:10]
    return {squash("".join(words[i:] + words[:i])) for i in range(len(words))} - {""}


def participant_number(cell: str) -> str:
    """The number in Moodle's `Participant 7301`, in any language."""
    match = re.fullmatch(r"\D+?(\d+)", cell)
    return match[1] if match else ""


def read_roster(path: Path) -> Roster:
    rows = read_table(path).rows
    known = {*IDS, *NAMES, *FIRST_NAMES, *LAST_NAMES, *GROUPS}
    headers = [
        (sum(squash(cell) in known for cell in row), -index)
        for index, row in enumerate(rows[:MAX_TITLE_ROWS])
        if find_column(row, [*IDS, "student"]) is not None
    ]
    if not headers:
        raise InputError(
            f"{path} has no column of ids. Give it a header row with id, student id, login or "
            "email, and perhaps name and group."
        )
    start = -max(headers)[1]
    header = rows[start]
    ids = [column for name in IDS if (column := find_column(header, [name])) is not None]
    name_column = find_column(header, NAMES)
    if not ids:  # as in our own grades.csv
        ids = [column for column, cell in enumerate(header) if squash(cell) == "student"]
    first, last = find_column(header, FIRST_NAMES), find_column(header, LAST_NAMES)
    group = find_column(header, GROUPS)
    worksheet = find_column(header, ["maximumgrade", "bestwertung"]) is not None
    people: dict[str, tuple[int, Person]] = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        participant = participant_number(cell_at(row, 0)) if worksheet else ""
        cells = [participant if participant and c == 0 else cell_at(row, c) for c in ids]
        keys = tuple(dict.fromkeys(filter(None, cells)))
        name = cell_at(row, name_column)
        if first is not None and last is not None:
            name = f"{cell_at(row, first)} {cell_at(row, last)}".strip()
        if not keys or row == header:
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", keys[0]):
            raise InputError(
                f"{path}, row {number}: a spreadsheet has rounded the id to {keys[0]}. "
                "Format the column as text and enter the ids again."
            )
        if earlier := people.get(keys[0]):
            raise InputError(
                f"{path}: the id {keys[0]} is in rows {earlier[0]} and {number}. Remove one."
            )
        people[keys[0]] = number, Person(keys[0], name, keys, cell_at(row, group), participant)
    if not people:
        raise InputError(f"{path} lists nobody below its header.")
    return Roster([person for _, person in people.values()])
