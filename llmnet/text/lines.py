"""Lines, and what each line break means in a text that is hard-wrapped or has a paragraph or a sentence per line."""

import re
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple


class Break(IntEnum):
    """What separates a line from the one before."""

    WRAP = 0
    SENTENCE = 1
    """The line starts a sentence, and the text does not show whether it also starts a paragraph."""
    PARAGRAPH = 2


class Line(NamedTuple):
    """A line that is not blank, without the space around it."""

    text: str
    start: int
    end: int
    indent: int
    blanks: int
    """How many blank lines stand before it."""
    after: Break


_LINE = re.compile(r"[^\s\ufeff](?:[^\n\r\v\f\u2028\u2029]*\S)?")
_STOP = re.compile(r"""(?:[.!?…:—]|--)[\s"'”’»」』)\]_*]*$""")
_TWO_SENTENCES = re.compile(r"""[a-z]{2}(?<!Mrs) ?[.!?](?: ?["'”’])? +(?:["'“‘] ?)?[A-Z]""")
_LONGEST_MEAN_PARAGRAPH = 2000
_WIDEST_WRAP = 200


def ends_sentence(text: str) -> bool:
    """Whether a line ends as a paragraph could."""
    return _STOP.search(text[-12:]) is not None


def split_lines(text: str, start: int, end: int) -> list[Line]:
    """The lines between two offsets."""
    lines: list[Line] = []
    last = start
    for match in _LINE.finditer(text, start, end):
        gap = text[last : match.start()]
        blanks = (gap.count("\n") or gap.count("\r") or _other_line_ends(gap)) - 1
        indent = len(f"{gap}.".splitlines()[-1]) - 1
        after = Break.WRAP if lines and blanks < 1 else Break.PARAGRAPH
        last = match.end()
        lines.append(Line(match[0], match.start(), last, indent, max(blanks, 0), after))
    lines = _single_spaced(lines)
    return lines if _blank_lines_part_paragraphs(lines) else _without_blank_lines(lines)


def _other_line_ends(gap: str) -> int:
    """Word processors' own: a line break counts as one, and a page or paragraph break as two."""
    return gap.count("\v") + gap.count("\u2028") + 2 * (gap.count("\f") + gap.count("\u2029"))


def _runs_on(before: Line, line: Line) -> bool:
    return line.text[0].islower() and not ends_sentence(before.text)


def _single_spaced(lines: list[Line]) -> list[Line]:
    """Undo double spacing, where a blank line follows even the lines that stop in mid-sentence."""
    wraps = [line.blanks for before, line in pairwise(lines) if _runs_on(before, line)]
    if len(wraps) < max(len(lines) / 4, 5) or wraps.count(1) < 0.9 * len(wraps):
        return lines
    return lines[:1] + [
        line._replace(blanks=max(line.blanks // 2, 0), after=Break.PARAGRAPH if line.blanks > 1 else Break.WRAP)
        for line in lines[1:]
    ]


def _changes_speaker(before: Line, line: Line) -> bool:
    return (before.text[-1] in "\"”'’」" and line.text[0] in "\"“'‘「") or (
        line.text[0] == "—" and before.text[-1] in ".?!"
    )


def _blank_lines_part_paragraphs(lines: list[Line]) -> bool:
    """False where blank lines are missing, or only set off chapters and scenes."""
    stops = [line for before, line in pairwise(lines) if ends_sentence(before.text)]
    parted = sum(line.blanks > 0 for line in stops)
    turns = [line.blanks > 0 for before, line in pairwise(lines) if _changes_speaker(before, line)]
    if len(turns) > 2 or not parted:
        return sum(turns) > len(turns) / 2
    return sum(len(line.text) for line in lines) < _LONGEST_MEAN_PARAGRAPH * (parted + 1)


def _without_blank_lines(lines: list[Line]) -> list[Line]:
    """Tell paragraphs from the shape of the lines."""
    if len(lines) < 2:
        return lines
    width = sorted(len(line.text) for line in lines)[len(lines) * 9 // 10]
    unfinished = sum(len(line.text) > 0.7 * width and not ends_sentence(line.text) for line in lines[:-1])
    wrapped = width < _WIDEST_WRAP and unfinished >= len(lines) / 4
    by_paragraph = sum(bool(_TWO_SENTENCES.search(line.text)) for line in lines) >= len(lines) / 5
    margin = min(line.indent for line in lines)
    indented = len(lines) / 30 < sum(line.indent > margin for line in lines) < len(lines) * 0.8

    def meaning(before: Line, line: Line) -> Break:
        if line.blanks:
            return Break.PARAGRAPH
        if line.text[0].islower():
            return Break.WRAP
        if not wrapped:
            return Break.PARAGRAPH if by_paragraph else Break.SENTENCE
        stops = ends_sentence(before.text)
        room = width - len(before.text) - len(line.text.split(maxsplit=1)[0])
        if (indented and line.indent > margin) or room > width * (0.1 if stops else 0.4):
            return Break.PARAGRAPH
        return Break.SENTENCE if stops and not indented else Break.WRAP

    return lines[:1] + [line._replace(after=meaning(before, line)) for before, line in pairwise(lines)]
