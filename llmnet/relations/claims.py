"""Weighs what an LLM read in single passages over the whole book."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import log
from statistics import fmean

from scipy.special import expit

from llmnet.annotations import Claim, Span
from llmnet.cast.model import Cast
from llmnet.relations.family import GENERATIONS
from llmnet.relations.finder import Finder
from llmnet.relations.model import CATEGORY, SUREST, Attitude, Key, Relation
from llmnet.text.document import Document

PRIOR, AGREEING, CONTRADICTING, SILENT = 0.5, 4, 0.5, 0.7
"""The odds of a relation, and their factor for each passage that gives it, that gives one which excludes it, and that
takes supposed kin for friends or colleagues. They are set by judgement, not fitted."""
UNCONFIRMED = 0.1
"""The factor for what was found offline, if the LLM read the whole book and gave it nowhere."""
PASSING = 0.25
"""A relation outside the family is left out if another of the pair's is read more than four times as often."""

_OF_STRANGERS = ("acquaintance", "friend", "servant", "employer", "colleague", "client")
_BY_DESCENT = {*GENERATIONS} - {"spouse", "cousin"}


def identified(document: Document, cast: Cast, claims: Sequence[Claim]) -> list[Claim]:
    """The claims with character ids for names, less those about anyone who is not in the cast."""
    if not claims:
        return []
    finder = Finder(document, cast)
    found = ((c, [finder.find(name, c.passage, c.quote[0]) for name in (c.source, c.target)]) for c in claims)
    return [replace(claim, source=one, target=other) for claim, (one, other) in found if one and other and one != other]


def attitudes_of(document: Document, claims: Iterable[Claim]) -> list[Attitude]:
    """The mean of a chapter's readings, where it was read in several passages, with the strongest one's quote."""
    readings: dict[tuple[str, str, int], list[tuple[int, Claim]]] = defaultdict(list)
    for claim in claims:
        if claim.warmth is not None:
            readings[claim.source, claim.target, int(document.chapter_at(claim.quote[0]))].append((claim.warmth, claim))
    return [
        Attitude(*key, round(fmean(warmth for warmth, _ in own), 2), max(own, key=lambda r: abs(r[0]))[1].quote)
        for key, own in sorted(readings.items())
    ]


def _excludes(one: Relation, other: Relation) -> bool:
    roles = {one.relation, other.relation}
    if len(roles) == 1:
        return one.key != other.key
    return roles == {"parent", "guardian"} or (roles <= GENERATIONS.keys() and bool(roles & _BY_DESCENT))


def _confidence(relation: Relation, votes: Sequence[Relation], offline: Relation | None, read: bool) -> float:
    """`votes` are all the readings of the relation's pair, in order."""
    agreeing = [number for number, vote in enumerate(votes) if vote.key == relation.key]
    factors = [offline.confidence / (1 - offline.confidence) if offline else PRIOR, *[AGREEING] * len(agreeing)]
    factors += [CONTRADICTING for vote in votes if _excludes(relation, vote)]
    factors += [UNCONFIRMED] * (read and not agreeing)
    if CATEGORY[relation.relation] == "familial":
        # Until they marry, spouses may be anything to each other.
        since = min(agreeing, default=len(votes) - 1) if relation.relation == "spouse" else 0
        factors += [SILENT for vote in votes[since:] if vote.relation in _OF_STRANGERS]
    return min(round(float(expit(sum(map(log, factors)))), 2), SUREST)


def _is_passing(relation: Relation, votes: Sequence[Relation]) -> bool:
    counts = Counter(vote.key for vote in votes)
    most = max((count for key, count in counts.items() if key[1] != "acquaintance"), default=0)
    if relation.relation == "acquaintance":
        return counts[relation.key] <= most
    return CATEGORY[relation.relation] != "familial" and counts[relation.key] < PASSING * most


def weigh(
    document: Document, claims: Iterable[Claim], offline: Iterable[Relation], *, read: bool
) -> Iterator[Relation]:
    """The relations that were found offline or by the LLM, with the confidence that both together give.

    `read` says that the LLM has read the whole book.
    """
    readings: dict[frozenset[str], dict[tuple[Span, Key], Relation]] = defaultdict(dict)
    for claim in claims:
        if claim.role:
            chapter = (int(document.chapter_at(claim.quote[0])),)
            vote = Relation(claim.source, claim.target, claim.role, 0, claim.quote, "llm", chapter)
            readings[vote.pair].setdefault((claim.passage, vote.key), vote)
    known = {relation.key: relation for relation in offline}
    firsts = {vote.key: vote for own in readings.values() for vote in reversed(own.values())}
    for key, relation in (known | firsts).items():
        votes = list(readings[relation.pair].values())
        if not _is_passing(relation, votes):
            chapters = tuple(sorted({vote.chapters[0] for vote in votes if vote.key == key}))
            yield replace(relation, confidence=_confidence(relation, votes, known.get(key), read), chapters=chapters)
