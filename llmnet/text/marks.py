"""What each quotation mark does.

A straight mark can open or close, a single one can be an apostrophe, and printers leave some out. So every reading of
a mark has a cost, from its shape, its spacing and its neighbours, and the cheapest reading of the whole text wins.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from llmnet.text.lines import Break
from llmnet.text.tags import starts_tag
from llmnet.text.tokens import Tokens

DOUBLE = frozenset('"“”„‟«»「」〝〞＂')
SINGLE = frozenset("'‘’‚`‹›『』")
_OPENING, _CLOSING = frozenset("“„‟«‘‚`‹「『〝"), frozenset("”»’›」』〞")
_CORNERS = frozenset("「」『』")
_ELIDED_START = frozenset({
    "em", "tis", "twas", "twill", "twould", "twere", "tain", "cause", "bout", "im", "er", "ere", "ee", "un", "uns", "n",
    "e", "ad", "ave", "as", "ow", "ome", "ouse", "ead", "is", "prentice", "spect", "fore", "gainst", "neath", "cept",
})  # fmt: skip
_ELIDED_END = frozenset({"o", "a", "an", "th", "t", "d", "wi", "ha", "y", "i", "ol", "jus", "fo", "mo", "yo", "de"})
_STOPS = frozenset({".", "!", "?"})
_TRAILING = frozenset({".", "!", "?", ",", ";", ":", ")"})
_NEVER = 8.0

# The quotations that can be open at once, outermost first, with the cost of opening the last. `M` stands for the
# book's main kind of mark and `O` for the other kind.
_NESTING = {"M": 0.0, "MO": 0.0, "MOM": 0.5, "MOMO": 1.0, "MM": 3.0, "O": 0.5, "OM": 2.5}


class Role(Enum):
    """What happens at a mark or at a paragraph break."""

    OPEN = auto()
    CLOSE = auto()
    REOPEN = auto()
    """Opens speech although the speech before it was never closed."""
    ORPHAN = auto()
    """Closes speech that was never opened."""
    LITERAL = auto()
    DROP = auto()
    """A paragraph ends, and with it whatever was open."""
    CARRY = auto()
    """A paragraph ends, and the speech goes on without a new mark."""


class Reading(NamedTuple):
    """A role at a token (before it, for a paragraph break), and the quotations that are open afterwards."""

    token: int
    role: Role
    open: str


class _Mark(NamedTuple):
    kind: str
    opening: float
    closing: float
    literal: float
    reopening: float
    orphan: float


def read_marks(text: str, tokens: Tokens, breaks: Mapping[int, Break]) -> list[Reading]:
    """The likeliest role of every mark and paragraph break, in order. `breaks` are keyed by the token after them."""
    words = tokens.words
    marks = {i: _weigh(text, tokens, breaks, i) for i, word in enumerate(words) if word in DOUBLE or word in SINGLE}
    paragraphs = {i for i, kind in breaks.items() if kind is Break.PARAGRAPH} | {len(words)}
    plain = Counter(mark.kind for mark in marks.values() if mark.literal > 3)
    kinds = [kind for kind in ("double", "single") if plain[kind] >= plain.total() / 10]
    return min((_cheapest(marks, paragraphs, main) for main in kinds), key=lambda found: found[0])[1]


def _cheapest(marks: Mapping[int, _Mark], paragraphs: set[int], main: str) -> tuple[float, list[Reading]]:
    """The cheapest reading and its cost, if speech is set in the `main` kind of mark. This is Viterbi's algorithm."""
    end = max(paragraphs)
    paths: dict[str, tuple[float, tuple | None]] = {"": (0.0, None)}

    def advance(token: int, event: _Mark | float) -> None:
        nonlocal paths
        reached: dict[str, tuple[float, tuple | None]] = {}
        limit = min(cost for cost, _ in paths.values()) + 6
        for state, (cost, trail) in paths.items():
            if cost < limit:
                for role, new, step in _moves(state, event, main):
                    if new not in reached or cost + step < reached[new][0]:
                        reached[new] = (cost + step, (trail, token, role, new))
        paths = reached

    first = min((i for i, mark in marks.items() if mark.kind == main and mark.literal > 1), default=None)
    for token in sorted(marks.keys() | paragraphs):
        mark = marks.get(token)
        if token in paragraphs:
            resumes = mark is not None and mark.kind == main and mark.opening < 2
            advance(token, 0.5 if resumes else 1.0 if token == end else 2.5)
        if mark:
            advance(token, mark._replace(orphan=0.7) if token == first else mark)

    readings = []
    cost, trail = paths[""]
    while trail:
        trail, *reading = trail
        readings.append(Reading(*reading))
    return cost, readings[::-1]


@cache
def _moves(state: str, event: _Mark | float, main: str) -> tuple[tuple[Role, str, float], ...]:
    """Each role that a mark could have, or a paragraph break that charges so much for a quotation left open."""
    if isinstance(event, _Mark):
        return tuple(_mark_moves(state, event, "M" if event.kind == main else "O"))
    drop = (Role.DROP, "", sum(event if kind == "M" or depth else 3.5 for depth, kind in enumerate(state)))
    return (drop, (Role.CARRY, state, 2.2 * len(state))) if state.startswith("M") and event > 1 else (drop,)


def _mark_moves(state: str, mark: _Mark, kind: str) -> Iterator[tuple[Role, str, float]]:
    if state + kind in _NESTING:
        yield Role.OPEN, state + kind, mark.opening + _NESTING[state + kind]
    if kind in state:
        depth = state.rindex(kind)
        yield Role.CLOSE, state[:depth], mark.closing + 3 * (len(state) - 1 - depth)
    if kind == "M" and state:
        yield Role.REOPEN, "M", mark.opening + mark.reopening + (len(state) - 1) + 2 * (state[0] == "O")
    if kind == "M" and not state:
        yield Role.ORPHAN, "", mark.closing + mark.orphan
    yield Role.LITERAL, state, mark.literal


def _weigh(text: str, tokens: Tokens, breaks: Mapping[int, Break], at: int) -> _Mark:
    words = tokens.words
    mark = words[at]
    break_before = breaks.get(at, Break.WRAP) if at else Break.PARAGRAPH
    break_after = breaks.get(at + 1, Break.WRAP) if at + 1 < len(words) else Break.PARAGRAPH
    before, after = "" if break_before else words[at - 1], "" if break_after else words[at + 1]
    facing = _facing(text, tokens.starts[at], tokens.ends[at])
    # French sets a space inside a guillemet, so one with punctuation after it is not glued to the speech that it opens.
    spaced = mark in "»›" and (after in _TRAILING or after == "--") and not break_before and before != ":"
    spaced = spaced or (mark in "«‹" and text[tokens.ends[at] : tokens.ends[at] + 1] in ("\u00a0", "\u202f"))
    if not facing or (mark == "’" and facing > 0) or spaced or mark in _CORNERS:
        facing = (mark in _OPENING) - (mark in _CLOSING)

    if facing:
        opening, closing = (0.0, _NEVER) if facing > 0 else (_NEVER, 0.0)
    else:
        tagged = starts_tag(words, at + 1)
        opening = 0.7 * before.isalnum() + 2 * tagged + after.islower() * (2 if before in _STOPS else 0.5)
        opening += _NEVER * (after in _TRAILING) + (0, 2 if before in (":", "--") else 5, _NEVER)[break_after]
        closing = 0.7 * before.isalnum() + 2 * (before in (":", "(")) + (0, 4, _NEVER)[break_before]
        closing += before == "," and after[:1].isupper() and not tagged

    literal = 6.0
    if mark in SINGLE and mark not in _CORNERS:
        if before[-1:].isalpha() and (facing <= 0):
            elided = before.lower().endswith(("s", "in")) or (before != "I" and before.lower() in _ELIDED_END)
            literal, closing = (0.0, closing + 1) if elided else (1.5 if facing else 2.0, closing + 0.3)
        if after[:1].isalnum() and (facing >= 0 or text[tokens.ends[at]].isalnum()):
            elided = after.lower() in _ELIDED_START or after[0].isdigit()
            glued = mark == "’" and text[tokens.ends[at]].isalnum()
            literal = min(literal, 0.0 if glued else 0.8 if elided else 2.5 if after.islower() else 3.5)
    return _Mark("single" if mark in SINGLE else "double", opening, closing, literal, 1.5 if break_before else 4.0, 4.0)


def _facing(text: str, start: int, end: int) -> int:
    """1 if a mark's spacing says that it opens, -1 if it closes, 0 if it does not tell."""
    left = text[max(start - 4, 0) : start].rstrip("_*\"'“‘”’")[-1:] or " "
    right = text[end : end + 4].lstrip("_*\"'“‘”’")[:1] or " "
    if left.isspace() or right.isspace():
        return left.isspace() - right.isspace()
    if left in "-—–([" and right.isalnum():
        return 1
    return -1 if right in ",;:!?)]" or (right in "-—–." and left not in "-—–([:") else 0
