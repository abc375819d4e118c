"""A class's download, with every file assigned to a student or listed as unassigned."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from grader._errors import InputError
from grader._lms import archive, layouts
from grader._lms.detection import Layout, detect
from grader._lms.layouts import Claim
from grader._submission.files import MAX_FILE_BYTES, REASONS, Member

GRADESCOPE_METADATA = "submission_metadata.yml"
_ID_PREFIXES = {"canvas": layouts.CANVAS_ID, "moodle": layouts.MOODLE_ID}
_ID_PREFIXES |= {"brightspace": "brightspace:", "ilias": "ilias:"}
Claimed = list[tuple[Claim, Member]]


@dataclass(slots=True)
class Entry:
    """What one student handed in."""

    student: str
    members: list[Member]
    name: str = ""
    login: str = ""
    time: datetime | None = None
    team: str = ""  # equal for students who handed in together
    flags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)  # by which a grade sheet may know them


@dataclass
class Download:
    layout: str
    entries: list[Entry] = field(default_factory=list)
    unassigned: list[tuple[str, str]] = field(default_factory=list)  # a file, and the reason

    def may_be_wrapped(self) -> bool:
        """Whether the only student has several folders, as a class would."""
        if self.layout != "folders" or len(self.entries) != 1:
            return False
        names = [member.name for member in self.entries[0].members]
        return len({name.partition("/")[0] for name in names if "/" in name}) > 1


@contextmanager
def open_download(
    path: Path,
    out: Path,
    exercise_ids: Collection[str],
    layout: str | None = None,
    pattern: str | None = None,
) -> Iterator[Download]:
    """The entries' files can be read until the block ends."""
    with archive.open_members(path, out) as members:
        if pattern is not None:
            found = Layout("pattern", "", layouts.custom(pattern))
        else:
            paths = [member.name for member in members if not _escapes(member)]
            found = detect(paths, exercise_ids, path.is_file(), layout)
        download = _assign(members, found, strict=not layout and pattern is None)
        members.clear()
        if not download.entries:
            example = "".join(f" {file}: {why}." for file, why in download.unassigned[:1])
            raise InputError(
                f"{path} holds no submissions.{example} Give a folder with one subfolder for each "
                "student, or an LMS download, or describe the names with --pattern."
            )
        sizes = [[member.size for member in entry.members] for entry in download.entries]
        archive.refuse_bomb(path, [sum(s for s in own if s <= MAX_FILE_BYTES) for own in sizes])
        yield download


def _escapes(member: Member) -> bool:
    return member.refusal == "refusal.escapes"


def _assign(members: list[Member], layout: Layout, strict: bool) -> Download:
    download = Download(layout.name)
    claims: dict[str, Claimed] = defaultdict(list)
    metadata = None
    for member in members:
        inside = member.name.startswith(layout.prefix) and not _escapes(member)
        path = member.name.removeprefix(layout.prefix)
        if layout.name == "gradescope" and path == GRADESCOPE_METADATA and not member.refusal:
            metadata = member
        elif inside and (claim := layout.parse(path)):
            claims[claim.student].append((claim, member))
        else:
            refusal = member.refusal and REASONS[member.refusal]
            reason = refusal or f"its name shows no student (layout: {layout.name})"
            download.unassigned.append((member.name, reason))
    if metadata:
        claims = _by_submitter(claims, metadata)
    for student, claimed in claims.items():
        names = sorted({claim.name for claim, _ in claimed if claim.name})
        entry = _latest(student, claimed, download.unassigned)
        own = [_ID_PREFIXES.get(layout.name, "") + student, entry.login]
        entry.aliases = list(dict.fromkeys(filter(None, own)))
        if len(names) > 1:
            clash = f"The id {student} comes with several names: {', '.join(names[:3])}."
            if strict and layout.name == "canvas":  # the least distinctive of the layouts
                raise InputError(
                    f"{clash} If this is a Canvas download, add --layout canvas. "
                    "If not, add --layout files or describe the names with --pattern."
                )
            entry.flags.append(clash)
        download.entries.append(entry)
    if layout.name == "ilias":
        _pool_teams(download)
    # A group's earlier attempt may still be the latest of a member who left it.
    used = {m.open for entry in download.entries for m in entry.members}
    counted = {member.name for member in members if member.open in used}
    download.unassigned = [u for u in dict.fromkeys(download.unassigned) if u[0] not in counted]
    return download


def _by_submitter(claims: dict[str, Claimed], metadata: Member) -> dict[str, Claimed]:
    from grader._lms.gradescope import read_metadata

    with metadata.open() as file:
        uploads = read_metadata(file, metadata.name)
    people: dict[str, Claimed] = defaultdict(list)
    for folder, claimed in claims.items():
        upload = uploads[folder]
        submitters = list(upload.submitters.values())
        for person in submitters or [{}]:
            email = person.get("email", "")
            student = person.get("sid") or email or folder
            known = Claim(
                *(student, "", person.get("name", ""), email, upload.time),
                team=folder if len(submitters) > 1 else "",
                attempt=int(folder.rpartition("_")[2][:18]),
                flag="" if submitters else "The export names nobody for this submission.",
            )
            # Students may type their own ids, so two can share one.
            if people.get(student) and people[student][0][0].login != email:
                student = email or folder
                known = replace(known, flag=f"The id {known.student} is another student's too.")
            people[student] += [(replace(known, file=c.file), member) for c, member in claimed]
    return people


def _attempt(claim: Claim) -> tuple[float, int]:
    return claim.time.timestamp() if claim.time else 0, claim.attempt


def _latest(student: str, claimed: Claimed, unassigned: list[tuple[str, str]]) -> Entry:
    claimed.sort(key=lambda pair: (_attempt(pair[0]), pair[0].version), reverse=True)
    last = claimed[0][0]
    entry = Entry(student, [], last.name, last.login, last.time, last.team)
    taken: set[str] = set()
    for claim, member in claimed:
        current = _attempt(claim) == _attempt(last)
        if current and claim.flag:
            entry.flags.append(claim.flag)
        if member.name.endswith("/"):
            continue
        if current and claim.file not in taken:
            taken.add(claim.file)
            entry.members.append(replace(member, name=claim.file))
            continue
        unassigned.append((member.name, f"a later attempt by {student} counts"))
        if claim.file not in taken and claim.file.lower().endswith(layouts.WORK_SUFFIXES):
            entry.flags.append(f"{claim.file} is only in an earlier attempt, and was not graded.")
    return entry


def _pool_teams(download: Download) -> None:
    """In ILIAS each member of a team has a folder with what they uploaded for all."""
    teams: dict[str, list[Entry]] = defaultdict(list)
    for entry in download.entries:
        if entry.team:
            teams[entry.team].append(entry)
    for entries in teams.values():
        pooled = [replace(m, name=f"{e.student}/{m.name}") for e in entries for m in e.members]
        names = [member.name for entry in entries for member in entry.members]
        for entry in entries:
            entry.members = pooled
            if len(set(names)) < len(names):
                entry.flags.append("Several members of the team uploaded a file of one name.")
