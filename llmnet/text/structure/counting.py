"""Which of the numbered lines of one family count the chapters.

Numbers start again in each volume, chapters number their own sections and stanzas, and printers slip. So each reading
of a line has a cost, and the cheapest reading of them all wins. This is Viterbi's algorithm, with a beam.
"""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from llmnet.text.structure.headings import LAST, Label
from llmnet.text.structure.page import Page

# Costs. Only their order matters: a misprint, say, must cost less than a stray line and a missing heading together.
_RESTART, _INSET_LIST, _MISSING, _STRAY, _MISPRINT = 1.4, 1.5, 2.0, 3.0, 4.0
_TINY, _UNLIKE, _NEVER = 1.0, 0.4, 9.0
_BEAM = 12


class _State(NamedTuple):
    chapter: int
    """The last chapter's number, or `_NONE`."""
    section: int
    """The last section's number within it, or 0."""
    style: tuple[int, bool] | None


class _Line(NamedTuple):
    label: Label
    style: tuple[int, bool]
    under: str
    """The level of the heading that it stands directly below: `same` for one of its own family."""
    tiny: bool


_NONE = -9


def counted(page: Page, lines: list[int]) -> list[int]:
    """Those of the lines that head chapters, as opposed to sections, list items and stray numbers."""
    sizes = [page.prose_between(a, b) for a, b in pairwise([*lines, len(page.lines)])]
    usual = median([size for size in sizes if size] or [0])
    paths: dict[_State, tuple[float, tuple | None]] = {_State(_NONE, 0, None): (0.0, None)}
    for at, size in zip(lines, sizes, strict=True):
        label = page.labels[at]
        line = _Line(
            label, (page.marked.get(at, 0), bool(label.title)), _under(page, at, lines[0]), 0 < size < usual / 10
        )
        reached: dict[_State, tuple[float, tuple | None]] = {}
        for state, (cost, trail) in paths.items():
            for new, step, heads in _moves(state, line):
                if new not in reached or cost + step < reached[new][0]:
                    reached[new] = (cost + step, (trail, at) if heads else trail)
        paths = dict(sorted(reached.items(), key=lambda item: item[1][0])[:_BEAM])
    found = []
    _, trail = min(paths.values(), key=lambda path: path[0])
    while trail:
        trail, at = trail
        found.append(at)
    return found[::-1]


def _under(page: Page, at: int, first: int) -> str:
    for i in range(at - 1, max(at - 6, -1), -1):
        if page.prose_between(i, at) > 300:
            break
        if label := page.labels.get(i):
            direct = not page.prose_between(i, at)
            if label.family == page.labels[at].family:
                return "same" * (direct and i >= first)
            if label.level != "part" and (
                page.labels[at].title or not page.prose_between(at + 1, min(at + 2, len(page.lines)))
            ):
                break  # under a prologue's heading, a number with a title is a chapter of its own
            return label.level if direct or label.level == "part" else ""
    return ""


def _moves(state: _State, line: _Line) -> Iterator[tuple[_State, float, bool]]:
    """Each reading of a line: the state after it, its cost, and whether it heads a chapter."""
    number = state.chapter + 1 if line.label.number == LAST else line.label.number
    framed = line.under in ("opening", "closing")  # the first section of a prologue or an epilogue
    extra = _TINY * line.tiny + _NEVER * (line.under == "same" and number != state.chapter + 1)
    if state.style and state.style != line.style:
        extra += _UNLIKE if state.style[0] == line.style[0] else _STRAY
    if state.chapter == _NONE:
        cost = 0.0 if number <= 1 else _MISSING if number == 2 else _STRAY
    elif number == state.chapter + 1:
        cost = 0.0
    elif number <= 1:
        cost = 0.0 if line.under == "part" or line.label.major else _RESTART
    else:
        cost = _MISSING if number == state.chapter + 2 else _MISPRINT + 1
        yield _State(state.chapter + 1, 0, state.style), _MISPRINT + extra, True
    yield _State(number, 0, line.style), cost + extra + _UNLIKE * framed, True

    if state.section and number == state.section + 1:
        yield state._replace(section=number), 0.01, False
    elif number == 1 and (line.under == "same" or framed):
        yield state._replace(section=1), _STRAY * (state.chapter == _NONE and not framed), False
    elif number in (1, 2) and state.chapter != _NONE and line.under != "part":
        yield state._replace(section=number), _INSET_LIST * number, False
    if line.under == "part":
        yield _State(1, 0, line.style), _MISPRINT, True
    yield state, _STRAY + _MISPRINT * (line.under == "part"), False
