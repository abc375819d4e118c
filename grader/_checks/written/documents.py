"""A Markdown file or a notebook, cut into the sections under its tasks' headings."""

import binascii
import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from ..loading.reading import parse_notebook
from . import given_text

_HEADING = re.compile(r" {0,3}(?:#{1,6}(.{1,300})|\*\*([^*]{1,100})\*\*:?\s*)")
_UNDERLINE = re.compile(r"(?m)^(\w[\w ]{0,100})\n(?:={3,}|-{3,})[ \t]*$")
_NUMBERING = re.compile(r"(?i)^(?:(?:task|question|exercise|problem|part|answer)\b\W*)?(?:\d\S* )?")
_PASTED = re.compile(r"data:image/[\w.+-]+;base64,([A-Za-z0-9+/=]+)")
_ATTACHED = re.compile(r"""attachment:([^)"'<>\n]{1,300})""")
_ONLY_CHECKS = re.compile(r"\s*(?:#.*|check\([^)]*\)\s*|(?:\.\.\.|pass)\s*|)")
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
MAX_LINES = 50_000
MAX_PICTURES = 500
_MAX_OUTPUT = 5000  # characters of text from one cell


@dataclass
class Section:
    blocks: list[str] = field(default_factory=list)  # Markdown
    pictures: dict[str, bytes] = field(default_factory=dict)  # by the name that the blocks use


class Document:
    """`tasks` are the ids that a heading can name. `given` marks the handout's own paragraphs."""

    def __init__(self, tasks: Collection[str], written: Collection[str], given: set[str]) -> None:
        self._tasks = {_spelling(task): task for task in tasks}
        self._written, self._given = written, given
        self.sections: dict[str, Section] = {}  # of the written tasks whose heading is there
        self.elsewhere = self._section = Section()
        self._lines = self._pictures = 0

    def read_markdown(self, text: str) -> None:
        self._given = self._given | given_text.sealed(text)
        self._add_text(text, {})

    def read_notebook(self, data: bytes) -> None:
        """Raises Unreadable, or whatever JSON of another structure leads to."""
        cells = parse_notebook(data)["cells"]
        sources = [_text(cell.get("source")) for cell in cells]
        self._given = self._given.union(*map(given_text.sealed, sources))
        for cell, source in zip(cells, sources, strict=True):
            if cell["cell_type"] == "code":
                self._add_code(source, cell.get("outputs") or ())
                continue
            first = next(iter(given_text.paragraphs(source)), "")
            if first.startswith("#") and given_text.mark(first) in self._given:
                self._section = self.elsewhere  # another part of the handout begins
            self._add_text(source, cell.get("attachments") or {})

    def _add_text(self, text: str, attached: Mapping[str, Any]) -> None:
        self._lines += text.count("\n") + text.count("\r") + 1
        if self._lines > MAX_LINES:
            raise ValueError("too many lines")
        text = _UNDERLINE.sub(r"# \1", re.sub(r"\r\n?", "\n", given_text.without_seal(text)))
        for task, part in self._split(text):
            if task:
                is_written = task in self._written
                self._section = (
                    self.sections.setdefault(task, Section()) if is_written else self.elsewhere
                )
            for paragraph in given_text.paragraphs(part):
                if given_text.mark(paragraph) not in self._given:
                    self._section.blocks.append(self._with_pictures(paragraph, attached))

    def _split(self, text: str) -> Iterator[tuple[str | None, str]]:
        """Each task's heading with the text below it. The first text has none."""
        task, lines, is_code = None, list[str](), False
        for line in text.split("\n"):
            is_code ^= line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2
            heading = _HEADING.fullmatch(line)
            # In code, a single # starts a comment. A fence that was never closed hides no heading.
            is_heading = heading and (line.startswith("##") or not is_code)
            title = _NUMBERING.sub("", (heading[1] or heading[2]).strip()) if heading else ""
            name, rest = re.split(r"$|[:(]|\s[-–—]\s", title, maxsplit=1)
            if is_heading and (named := self._tasks.get(_spelling(name))):
                yield task, "\n".join(lines)
                task, lines, is_code = named, [rest] * (title[len(name) :][:1] == ":"), False
            else:
                lines.append(line)
        yield task, "\n".join(lines)

    def _with_pictures(self, paragraph: str, attached: Mapping[str, Any]) -> str:
        def keep_attached(link: re.Match[str]) -> str:
            bundle = attached.get(unquote(link[1].strip()))
            return self._keep(_picture(bundle) or b"") if bundle else link[0]

        paragraph = _ATTACHED.sub(keep_attached, paragraph)
        return _PASTED.sub(lambda pasted: self._keep(_decoded(pasted[1])), paragraph)

    def _add_code(self, source: str, outputs: Any) -> None:
        """Outside a written task, code is no answer, but a plot may be one that went astray."""
        if all(map(_ONLY_CHECKS.fullmatch, source.split("\n"))):
            if re.search(r"# *\w", source) and self._section is not self.elsewhere:
                self._section.blocks.append(_fenced(source, "python"))
            return
        is_answer, blocks = self._section is not self.elsewhere, self._section.blocks
        blocks += [_fenced(source, "python")] * is_answer
        for output in outputs:
            bundle = output.get("data") or {}
            if (picture := _picture(bundle)) is not None:
                blocks.append(f"![output]({self._keep(picture)})")
            elif is_answer and (prose := bundle.get("text/markdown") or bundle.get("text/latex")):
                blocks.append(_text(prose)[:_MAX_OUTPUT])
            elif is_answer and (text := _text(bundle.get("text/plain") or output.get("text"))):
                blocks.append(_fenced(text[:_MAX_OUTPUT]))

    def _keep(self, picture: bytes) -> str:
        self._pictures += 1
        if self._pictures > MAX_PICTURES:
            raise ValueError("too many pictures")
        name = f"picture-{binascii.crc32(picture):08x}-{len(picture)}"
        self._section.pictures[name] = picture
        return name


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _text(source: Any) -> str:
    return "".join(source or "").encode(errors="replace").decode()


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip(chr(10))}\n{fence}"


def _picture(bundle: Mapping[str, Any]) -> bytes | None:
    kind = next((kind for kind in _PICTURES if kind in bundle), None)
    text = _text(bundle[kind]) if kind else ""
    return None if not kind else text.encode() if "<" in text else _decoded(text)


def _decoded(text: str) -> bytes:
    with suppress(ValueError):
        return binascii.a2b_base64(text)
    return b""


def as_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")
