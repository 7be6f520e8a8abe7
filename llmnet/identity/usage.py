"""The ways in which two uses of names can stand to each other. Some suggest one person, and some two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Literal, get_args

import numpy as np

from llmnet.identity.dialogue import Turn
from llmnet.identity.survey import Survey
from llmnet.lang.en.words import JOINING, KIN, RENAMING, WEDDING
from llmnet.text.document import Indices

Relation = Literal[
    "listed", "apposed", "renamed", "in one clause", "in one sentence", "near a wedding", "near a kin term",
    "named next", "named next in a paragraph", "subject next",
    "chained", "linked by trusted chain", "parted by trusted chains",
    "both called", "both mentioned", "called and mentioned", "called in turn", "called again", "mentioned in turn",
    "calls", "mentions", "answers to", "talks with", "speaks again", "introduces self as",
    "may call", "may mention", "may answer to", "may talk with",
]  # fmt: skip
RELATIONS: tuple[Relation, ...] = get_args(Relation)
SIGNS_OF_ONE: tuple[Relation, ...] = ("answers to", "may answer to", "both called", "called again", "speaks again")
SIGNS_OF_TWO: tuple[Relation, ...] = (
    "listed",
    "in one clause",
    "calls",
    "mentions",
    "talks with",
    "called in turn",
    "called and mentioned",
)
"""Whoever talks with someone, speaks of them or is listed beside them is not them."""
Link = tuple[Relation, int, int]

NEIGHBOURS = 5
"""How many of the following uses each use is compared with."""
SENTENCE, SCENE, PASSAGE = 40, 120, 400
"""Distances in tokens."""


def _in_sentence(between: list[str], after: str) -> Iterator[Relation]:
    plain = [word.lower() for word in between if word not in ("“", "”", "‘", "’", "(", ")", "the")]
    if not RENAMING.isdisjoint(plain[-3:]) and len(plain) < 9:
        yield "renamed"
    elif not plain or (plain in ([","], ["--"], [",", "or"], ["was"], ["is"]) and after not in ("and", "or")):
        yield "apposed"
    elif len(plain) < 3 and JOINING.issuperset(plain):
        yield "listed"
    else:
        yield "in one clause" if len(plain) < 12 and {",", ";", ":", "--"}.isdisjoint(plain) else "in one sentence"
    if not KIN.isdisjoint(plain):
        yield "near a kin term"


def _in_text(survey: Survey) -> Iterator[Link]:
    document, uses, words = survey.document, survey.uses, [*survey.document.words, "", ""]
    tokens = [use.token for use in uses]
    voices = np.union1d(document.sentences, survey.quotes.ravel())
    sentences = np.searchsorted(voices, tokens, side="right").tolist()
    paragraphs = np.searchsorted(document.paragraphs, tokens, side="right").tolist()
    weddings = np.cumsum([0, *(word in WEDDING for word in words)]).tolist()
    for one, use in enumerate(uses):
        for other in range(one + 1, min(one + 1 + NEIGHBOURS, len(uses))):
            later = uses[other]
            distance = later.token - use.end
            if distance > SENTENCE:
                break
            if sentences[one] == sentences[other] and distance >= 0:
                after = words[later.end + (words[later.end] == ",")]
                yield from ((relation, one, other) for relation in _in_sentence(words[use.end : later.token], after))
            if weddings[min(later.end + 8, len(words))] > weddings[max(use.token - 8, 0)]:
                yield "near a wedding", one, other
    narrated = [index for index, use in enumerate(uses) if survey.sites.quote[use.mention] < 0]
    openers = set(voices.tolist())
    subjects = [index for index in narrated if tokens[index] in openers or tokens[index] - 1 in openers]
    series: dict[Relation, list[int]] = {"named next": narrated, "subject next": subjects}
    for relation, some in series.items():
        for one, other in pairwise(some):
            if sentences[one] != sentences[other] and tokens[other] - tokens[one] < SCENE:
                yield relation, one, other
                if some is narrated and paragraphs[one] == paragraphs[other]:
                    yield "named next in a paragraph", one, other


def _in_chains(survey: Survey) -> Iterator[Link]:
    """Each use with the one before it in its chain and, if chains are trusted, with the latest of others nearby."""
    latest: dict[int, int] = {}
    for index, use in enumerate(survey.uses):
        if use.chain is None:
            continue
        if (before := latest.pop(use.chain, None)) is not None:
            yield "chained" if survey.weak_chains else "linked by trusted chain", before, index
        for other in () if survey.weak_chains else reversed(latest.values()):
            if use.token - survey.uses[other].token > PASSAGE:
                break
            yield "parted by trusted chains", other, index
        latest[use.chain] = index


def _in_turns(survey: Survey, turns: Sequence[Turn]) -> Iterator[Link]:
    def each(relation: Relation, some: Sequence[object], others: Sequence[object]) -> Iterator[Link]:
        for one, other in product(some[-NEIGHBOURS:], others[:NEIGHBOURS]):
            if isinstance(one, int) and isinstance(other, int) and one != other:
                yield relation, one, other

    words, silence = survey.document.words, Turn(False)
    for turn, second, third in zip(turns, [*turns[1:], silence], [*turns[2:], silence, silence], strict=False):
        yield from (("both called", *pair) for pair in pairwise(turn.called))
        yield from (("both mentioned", *pair) for pair in pairwise(turn.mentioned))
        yield from each("called and mentioned", turn.called, turn.mentioned)
        own = [i for i in turn.mentioned if is_introduced(words, survey.uses[i].token)]
        yield from each("introduces self as", [turn.guessed], own)
        said = [index for index in turn.mentioned if index not in own]
        yield from each("calls" if turn.tagged is not None else "may call", [turn.guessed], turn.called)
        yield from each("mentions" if turn.tagged is not None else "may mention", [turn.guessed], said)
        if second.follows:
            for one, other in (turn, second), (second, turn):
                yield from each(
                    "answers to" if one.tagged is not None else "may answer to", [one.guessed], other.called
                )
            tagged = turn.tagged is not None and second.tagged is not None
            yield from each("talks with" if tagged else "may talk with", [turn.guessed], [second.guessed])
            yield from each("called in turn", turn.called, second.called)
            yield from each("mentioned in turn", turn.mentioned[-1:], second.mentioned[:1])
            if third.follows:
                yield from each("called again", turn.called, third.called)
                yield from each("speaks again", [turn.tagged], [third.tagged])


def is_introduced(words: list[str], token: int) -> bool:
    """Whether the name at a token follows words such as "my name is"."""
    before = " ".join(words[max(token - 3, 0) : token]).lower()
    return before.endswith(("my name is", "my name 's", "my name was", "call me", "called me", "i am", "i 'm"))


def find_links(survey: Survey, turns: Sequence[Turn]) -> dict[Relation, Indices]:
    """For each relation, the pairs of uses that stand in it, as rows of two indices."""
    links: dict[Relation, list[tuple[int, int]]] = defaultdict(list)
    for source in _in_text(survey), _in_chains(survey), _in_turns(survey, turns):
        for relation, one, other in source:
            links[relation].append((one, other))
    return {relation: np.array(links[relation], dtype=np.int64).reshape(-1, 2) for relation in RELATIONS}
