"""What a letter's own first and last words say: who signs it, and whom it greets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import groupby
from typing import NamedTuple

import numpy as np

from llmnet.annotations import Span
from llmnet.lang import alias_key
from llmnet.lang.en import cues
from llmnet.lang.en.names import Name, clash, familiar, is_first_name, parse_name
from llmnet.lang.en.titles import PARTICLES
from llmnet.lang.en.words import KIN, ROLES
from llmnet.voices.mentions import Mentions
from llmnet.voices.words import Words

_FORMAL = (
    cues.CLOSINGS | cues.PARTINGS | cues.SALUTATIONS | cues.DATES | cues.POSTSCRIPTS | {"my", "very", "a", "to", "we"}
)
_INITIALS = re.compile(r"(?:[A-Z]\.?-?){1,3}")
_TAIL, _HEAD, _LONGEST_NAME = 400, 45, 6
_SIGNED = 3
"""The points that a name near a letter's end needs to be its signature."""
WHOLE, PART, INITIALS, ONE_INITIAL = 1.0, 0.75, 0.8, 0.55
"""How well a name fits a person: in all its words, in the only one that the book gives them, or by its initials."""


class Ends(NamedTuple):
    """The tokens of a letter's signature and of the name in its greeting, and any word such as "mother" in either."""

    signature: Span | None
    greeted: Span | None
    closes: bool
    greets: bool
    signs_as: str
    greets_as: str


def _names(words: Words, start: int, end: int) -> Iterator[Span]:
    """The runs of capitalised words that are no part of a formula such as "Your Loving"."""
    tokens = words.document.words

    def belongs(token: int) -> tuple[bool, int]:
        word = tokens[token]
        inner = (
            (word in PARTICLES or word in ("and", "&"))
            and words.capital[token - 1]
            and words.capital[token + 1 : token + 2].any()
        )
        return bool(inner or (words.capital[token] and word.lower() not in _FORMAL)), words.paragraph[token]

    for (named, _), run in groupby(range(start, end), belongs):
        if named and len(own := list(run)) <= _LONGEST_NAME:
            yield own[0], own[-1] + 1


def _points(words: Words, span: Span, known: bool) -> float:
    """How much a name stands like a signature: at a paragraph's end, apart, and after a closing."""
    (start, end), tokens = span, words.document.words
    opening, closing = words.paragraph_edges[words.paragraph[start] : words.paragraph[start] + 2].tolist()
    before = [word.lower() for word in tokens[max(start - 14, 0) : start] if word not in "“”‘’'"] or ["."]
    after = [word for word in tokens[end : min(closing, end + 9)] if word not in "“”‘’'.()"]
    if after and (after[0].isalnum() or after[0] == "?") and after[0].lower() not in cues.POSTSCRIPTS:
        return 0
    alone, closed = words.punctuation[opening:start].all(), not cues.CLOSINGS.isdisjoint(before)
    yours = not {"your", "yours", "thy"}.isdisjoint(before[-6:])
    called = before[-1] in cues.SALUTATIONS | {"my"} or (before[-1] == "," and not closed and not yours and not alone)
    return (
        1.5 * (alone or before[-1] in (".", "!", "--", "...", "?"))
        + 1.5 * closed
        + yours
        + known
        + (tokens[end - 1].isupper())
        + (1 if not after else 0 if after[0].lower() in cues.POSTSCRIPTS else -1.5)
        + 0.5 * (alone and not after)
        - 3 * called
        - 1.5 * (before[-1] in cues.PREPOSITIONS - {"of", "from"} or before[-1] == "and")
        + 1.5 * (before[-1] in ("from", "thy", "your", "a") and before[-2:-1] in (["."], ["--"], ["!"]))
        - 2 * any(word[0].isdigit() or word.lower() in cues.DATES for word in after)
    )


def _relation(tokens: list[str]) -> str:
    """The last word for a relative among some, as "mother" for "Mamma"."""
    roles = (ROLES.get(word.lower(), word.lower()) for word in reversed(tokens))
    return next((role for role in roles if role in KIN), "")


class Signatures:
    """Reads the ends of a book's letters against the names that its people go by elsewhere."""

    def __init__(self, words: Words, mentions: Mentions, frames: list[Span]) -> None:
        self.words, self.size = words, len(mentions.people)
        self._learn(mentions, np.zeros(mentions.size, dtype=bool))
        self.ends = [self._ends(*frame) for frame in frames]
        signed = words.covered([ends.signature for ends in self.ends if ends.signature])
        self.signing = signed[mentions.ends - 1]
        self._learn(mentions, self.signing)

    def _learn(self, mentions: Mentions, left_out: np.ndarray) -> None:
        used = np.flatnonzero(mentions.named & mentions.is_name & ~left_out)
        spans = zip(
            *(column[used].tolist() for column in (mentions.starts, mentions.ends, mentions.known)), strict=True
        )
        aliases = {(" ".join(self.words.document.words[start:end]), person) for start, end, person in spans}
        self.names: dict[int, set[Name]] = defaultdict(set)
        self.bearers: dict[str, set[int]] = defaultdict(set)
        for alias, person in aliases:
            self.names[person].add(name := parse_name(alias))
            for word in _split(name):
                self.bearers[word].add(person)

    def _ends(self, start: int, end: int) -> Ends:
        tokens = self.words.document.words
        head = [word.lower() for word in tokens[start : min(start + _HEAD, end)]]
        salutation = next((start + at for at, word in enumerate(head) if word in cues.SALUTATIONS), None)
        greeted, greeting = None, []
        for span in _names(self.words, start, start + len(head)):
            saluted = not cues.SALUTATIONS.isdisjoint(head[max(span[0] - start - 2, 0) : span[1] - start + 1])
            opens = self.words.punctuation[start : span[0]].all() or head[span[0] - start - 1] == "to"
            called = self.words.punctuation[span[1] : span[1] + 1].all() and span[0] < start + 4 and opens
            if greeted is None and (saluted or (called and self._is_known(span))):
                greeted = span
        if salutation is not None:
            greeting = tokens[salutation : salutation + 3]
        first = max(end - _TAIL, start + 2, greeted[1] + 2 if greeted else 0)
        points = {span: _points(self.words, span, self._is_known(span)) for span in _names(self.words, first, end)}
        points = {span: own for span, own in points.items() if span[0] > start + 7 or span[1] > end - 3}
        signature = max(reversed(points), key=points.__getitem__, default=None)
        if signature and points[signature] < _SIGNED:
            signature = None
        last = signature[1] if signature else end
        closing = [word.lower() for word in tokens[max(last - 12, start) : last]]
        own = closing[len(closing) - closing[::-1].index("your") :][:6] if "your" in closing else []
        signs_as = _relation([*own, *(tokens[slice(*signature)] if signature else [])])
        closes = signature is not None or not cues.CLOSINGS.isdisjoint(closing)
        greets = salutation is not None and salutation < start + 20
        return Ends(signature, greeted, closes, greets, signs_as * closes, _relation(greeting))

    def _is_known(self, span: Span) -> bool:
        own = self.words.document.words[slice(*span)]
        return any(alias_key(word) in self.bearers or _INITIALS.fullmatch(word) or _relation([word]) for word in own)

    def fits(self, span: Span | None) -> np.ndarray:
        """How well a name fits each person. A fit counts for little beside a better one, and for less among many."""
        found = np.zeros(self.size)
        if span is None:
            return found
        tokens = self.words.document.words[slice(*span)]
        name = parse_name(" ".join(w.replace(".", " ") if _INITIALS.fullmatch(w) else w for w in tokens))
        parts = _split(name)
        if self.bearers.keys().isdisjoint(word for word in parts if len(word) > 1):  # it may be misspelt
            parts = [next(iter(get_close_matches(w, self.bearers, 1, 0.8)), w) if len(w) > 3 else w for w in parts]
        for person, names in self.names.items():
            if not all(clash(name, own) for own in names):
                found[person] = _fit(parts, names) if parts else any(own == name for own in names)
        best = found == found.max()
        return found * np.where(best, best.sum() ** -0.15, 0.5)


def _split(name: Name) -> list[str]:
    """A name's words without their particles."""
    return [word.rpartition(" ")[2] for word in name.words]


def _fit(parts: list[str], names: set[Name]) -> float:
    """How well a name's words fit someone's names."""
    known = [(_split(name), name) for name in names if name.words]
    every = {word for own, _ in known for word in own}
    firsts = {word for own, _ in known for word in own[:-1]}
    firsts |= {own[0] for own, name in known if not name.titles and is_first_name(own[0])}
    lasts = {own[-1] for own, name in known if own[1:] or own[0] not in firsts}
    first, last = parts[0], parts[-1]
    if len(max(parts, key=len)) == 1:
        ends, begins = any(word[0] == last for word in lasts), any(word[0] == first for word in firsts)
        partly = (ends or begins) if len(parts) == 1 else (ends and not firsts) or (begins and not lasts)
        return INITIALS if ends and begins and parts[1:] else ONE_INITIAL * partly
    begins = first in every or any(word[0] == first if len(first) == 1 else familiar(first, word) for word in firsts)
    ends = last in every or (len(last) == 1 and any(word[0] == last for word in lasts))
    if len(parts) == 1:
        return WHOLE if ends else PART * begins
    if begins and ends:
        return WHOLE
    # A wife's first name may never be given, and a first name may be all that is, or go with a maiden name.
    return PART * (ends and not firsts) or (PART if not lasts else PART / 2) * (begins and first in firsts)
