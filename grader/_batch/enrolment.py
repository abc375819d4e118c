"""Joining the submissions with the roster, and checking the STUDENT_IDs that they set."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from grader._gradebook import people
from grader._lms.download import Download, Entry
from grader._lms.layouts import MOODLE_ID
from grader._lms.roster import Person, Roster
from grader._submission.files import REASONS, Submission, read_members

MAX_FILE_FLAGS = 5
# Only these name a group, in place of its members.
_GROUP_LAYOUTS = ("canvas", "moodle", "brightspace", "folders", "files", "pattern")


@dataclass
class Cohort:
    entries: dict[str, Entry]  # by student
    people: dict[str, Person]  # for the students whom the roster knows
    absent: dict[str, Person]  # who submitted nothing
    roster: Roster | None
    dissolved: list[str] = field(default_factory=list)  # groups now listed by their members


def enrol(download: Download, roster: Roster | None) -> Cohort:
    cohort = Cohort({}, {}, {}, roster)
    groups = []
    for entry in download.entries:
        label = entry.name or entry.login or entry.student
        if roster and download.layout in _GROUP_LAYOUTS and (members := roster.group(label)):
            groups.append((entry, members))
        else:
            _add(cohort, entry, _match(roster, entry, download.layout) if roster else None)
    taken = {entry.student for entry in download.entries}
    counts = Counter(cohort.people.values())
    for student, person in cohort.people.items():
        if counts[person] > 1:
            cohort.entries[student].flags.append(f"Several submissions are {person.id}'s.")
    for entry, members in groups:
        # A member with a submission of their own keeps it.
        waiting = [person for person in members if person not in counts]
        if not waiting:
            _add(cohort, replace(entry, aliases=[]), None)
        for person in waiting:
            own = download.layout == "canvas" and entry.student in person.keys
            student = entry.student if own else _free_id(person, taken)
            shared = replace(entry, student=student, team=entry.student, flags=[*entry.flags])
            _add(cohort, replace(shared, aliases=[]), person)
            counts[person] += 1
    if roster:
        cohort.absent = {_free_id(p, taken): p for p in roster.people if p not in counts}
    cohort.dissolved = [entry.student for entry, _ in groups if entry.student not in cohort.entries]
    return cohort


def _match(roster: Roster, entry: Entry, layout: str) -> Person | None:
    if layout == "moodle":  # its numbers mean nothing outside the assignment's own worksheet
        listed = [p for p in roster.with_id(entry.student) if p.participant == entry.student]
        return listed[0] if listed else roster.match([], entry.name)
    keys = [entry.student, entry.login]
    if layout in ("brightspace", "ilias"):  # their numbers are their own
        keys.reverse()
    if layout in ("gradescope", "pattern") and (person := roster.match(keys[::-1], "")):
        return person
    return roster.match(keys, entry.name or entry.student)


def _add(cohort: Cohort, entry: Entry, person: Person | None) -> None:
    cohort.entries[entry.student] = entry
    if person:
        cohort.people[entry.student] = person
        entry.name = person.name or entry.name
        # The roster may be the worksheet of another assignment, with other participant numbers.
        numbered = any(alias.startswith(MOODLE_ID) for alias in entry.aliases)
        known = [a for a in person.aliases if not (numbered and a.startswith(MOODLE_ID))]
        entry.aliases = list(dict.fromkeys([*entry.aliases, *known]))
    elif cohort.roster:
        entry.flags.append("Not matched to one person on the roster.")


def _free_id(person: Person, taken: set[str]) -> str:
    student = person.id
    while student in taken:
        student += " (roster)"
    taken.add(student)
    return student


def enrolments(cohort: Cohort) -> Iterator[people.Enrolment]:
    """What the gradebook is told. This reads every submission."""
    for student, person in cohort.absent.items():
        ids = tuple(map(people.Id.from_alias, person.aliases))
        yield people.Enrolment(student, people.Person(person.name, ids, group=person.group))
    for student, entry in cohort.entries.items():
        submission = read_members(entry.members)
        group = cohort.people[student].group if student in cohort.people else ""
        ids = tuple(map(people.Id.from_alias, entry.aliases))
        yield people.Enrolment(
            student,
            people.Person(entry.name, ids, group=group),
            submission.digest,
            entry.time,
            flags=entry.flags + _unread_files(submission),
            team=entry.team,
        )


def _unread_files(submission: Submission) -> list[str]:
    flags = [f"{name} was not read: {REASONS[why.id]}." for name, why in submission.refused.items()]
    return [REASONS[submission.problem.id]] if submission.problem else flags[:MAX_FILE_FLAGS]


def check_student_ids(cohort: Cohort, stated: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Flags by student, from each student's STUDENT_ID: a borrowed one brings borrowed answers."""
    teams = {student: entry.team for student, entry in cohort.entries.items() if entry.team}
    team_people: dict[str, set[Person]] = defaultdict(set)
    for student, person in cohort.people.items():
        team_people[teams.get(student, student)].add(person)
    users: dict[str, list[str]] = defaultdict(list)
    for student, student_id in stated:
        users[student_id].append(student)
    flags: dict[str, list[str]] = defaultdict(list)
    for student_id, students in users.items():
        owners = cohort.roster.with_id(student_id) if cohort.roster else set()
        # One from each team, and only a few: a whole class may have kept one placeholder.
        sample = list({teams.get(student, student): student for student in students}.items())[:6]
        for student in students:
            team = teams.get(student, student)
            if others := [other for other_team, other in sample if other_team != team]:
                flags[student].append(f"STUDENT_ID {student_id} is also in: {', '.join(others)}.")
            own = team_people[team]
            if owners and not owners & own:
                owner = min(person.name or person.id for person in owners)
                flags[student].append(f"The roster gives STUDENT_ID {student_id} to {owner}.")
            elif own and not owners:
                flags[student].append(f"STUDENT_ID {student_id} is not their id on the roster.")
    return flags
