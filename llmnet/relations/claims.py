"""Weighs what an LLM read in single passages over the whole book."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import log
from statistics import fmean

from scipy.special import expit

from llmnet.annotations import Claim
from llmnet.cast.model import Cast
from llmnet.relations.family import GENERATIONS
from llmnet.relations.finder import Finder
from llmnet.relations.model import CATEGORY, SUREST, Attitude, Relation
from llmnet.text.document import Document

PRIOR, AGREEING, CONTRADICTING, SILENT = 0.5, 4, 0.5, 0.7
"""The odds of a relation, and their factor for each passage that gives it, that gives one which excludes it, and that
takes supposed kin for friends or colleagues. They are set by judgement, not fitted."""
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


def weigh(document: Document, claims: Iterable[Claim], offline: Iterable[Relation]) -> Iterator[Relation]:
    """The relations that were found offline or by the LLM, with the confidence that both together give."""
    readings: dict[frozenset[str], dict[tuple[int, object], Relation]] = defaultdict(dict)
    for claim in claims:
        if claim.role:
            read = Relation(claim.source, claim.target, claim.role, 0, claim.quote, "llm")
            readings[read.pair].setdefault((claim.passage[0], read.key), read)
    known = {relation.key: relation for relation in offline}
    yield from (relation for relation in known.values() if relation.pair not in readings)
    for pair, by_passage in readings.items():
        votes = list(by_passage.values())
        proposed = {r.key: r for r in (*(k for k in known.values() if k.pair == pair), *reversed(votes))}
        agreeing = {key: [vote for vote in votes if vote.key == key] for key in proposed}
        most = max((len(own) for key, own in agreeing.items() if key[1] != "acquaintance"), default=0)
        for key, relation in proposed.items():
            own, earlier = agreeing[key], known.get(key)
            odds = earlier.confidence / (1 - earlier.confidence) if earlier else PRIOR
            factors = [AGREEING] * len(own) + [CONTRADICTING for vote in votes if _excludes(relation, vote)]
            if CATEGORY[relation.relation] == "familial":
                # Until they marry, spouses may be anything to each other.
                since = votes[votes.index(own[0]) if own else -1 :] if key[1] == "spouse" else votes
                factors += [SILENT for vote in since if vote.relation in _OF_STRANGERS]
            elif len(own) < PASSING * most or (key[1] == "acquaintance" and len(own) <= most):
                continue
            chapters = tuple(sorted({int(document.chapter_at(vote.passage[0])) for vote in own if vote.passage}))
            confidence = min(round(float(expit(log(odds) + sum(map(log, factors)))), 2), SUREST)
            yield replace(relation, confidence=confidence, chapters=chapters)
