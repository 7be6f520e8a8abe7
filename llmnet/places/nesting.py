"""Decides how great each place is, and which other one encloses it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np

from llmnet.places.draft import Draft
from llmnet.places.gazetteer import Entry
from llmnet.places.lexicon import WORDS
from llmnet.places.model import LEVELS, Level
from llmnet.places.usage import Usage, nearness, usage_of
from llmnet.text.document import Document

PASSAGE, SENTENCE = 1500, 40
"""The reach in tokens at which two names are near in the narration, and at which they are named together."""
SURE = 0.6
"""The affinity that puts a place in a region or village, and the share of the towns named around a street that puts it
in one of them.
"""
OFTEN = 4
"""The mentions that a place needs to hold another by association."""

_OF_SORT: dict[str, Level] = {"part": "house", "town": "town", "region": "region", "country": "country"}
_ADDRESS = {"in": 2, ", in": 2, "is in": 2, "was in": 2, "at": 2, ", at": 1, ",": 1}
"""The votes that the words between two names give to the first being inside the second."""


def level_of(draft: Draft, usage: Usage | None = None) -> Level:
    """A place's level, from the gazetteer, or else its head noun, or else the `usage` of its name."""
    group, noun = draft.phrase.group, "".join(draft.phrase.words[-1:])
    if draft.entry:
        return "country" if draft.entry.sort == "continent" else _OF_SORT.get(draft.entry.sort, "other")
    if draft.is_ship:
        return "house"
    if noun in WORDS["settlements"]:
        return "town"
    if noun in WORDS["provinces"] or (usage and noun.endswith("shire")):
        return "region"
    if usage is None:
        if group == "room" or noun in WORDS["home_grounds"]:
            return "room"
        is_home = draft.owner and noun in ("", "home")
        is_house = is_home or group in ("building", "grounds") or noun in WORDS["sites"]
        return "house" if is_house else "other"
    if group in ("room", "building", "grounds") or noun in WORDS["sites"] or noun in WORDS["seats"]:
        return "room" if noun == "room" else "house"
    if (
        not usage.is_locative
        or noun.endswith(("ian", "ish", "ese"))
        or (draft.kind == "LOC" and usage.after(("at",)) < 2)
    ):
        return "other"
    at, is_bare = usage.after(("at",)), not draft.label.startswith("the ")
    if draft.kind == "GPE" and is_bare and (usage.is_town_like or at < 8):
        return "town"
    return "house" if at or draft.kind == "FAC" else "other"


def nest(document: Document, drafts: Sequence[Draft]) -> None:
    """Set each draft's `level`, and its `within` where the gazetteer or the text shows it."""
    usages = {draft: usage_of(document, draft) for draft in drafts if draft.scope == "name"}
    for draft in drafts:
        draft.level = level_of(draft, usages.get(draft))
    real = {draft: draft.entry for draft in usages if draft.entry}
    for draft, entry in real.items():
        holders = [other for other in real if _holds(real[other], entry)]
        draft.within = min(holders, key=lambda other: real[other].location.radius, default=None)
    unplaced = [draft for draft in usages if not (draft.entry or draft.is_ship) and draft.level != "other"]
    stated = _stated(document, list(usages))
    for draft in unplaced:
        draft.within = stated.get(draft)
    _by_association([draft for draft in unplaced if not draft.within], usages, _Company(document, usages))
    for draft in drafts:
        if draft.scope != "name" and draft.within and not _is_greater(draft.within.final, draft):
            draft.within = None


def _is_greater(outer: Draft, inner: Draft) -> bool:
    ranks = LEVELS.index(inner.level) if inner.level != "other" else 0, LEVELS.index(outer.level)
    return outer.level != "other" and ranks[0] < ranks[1]


def _holds(outer: Entry, inner: Entry) -> bool:
    """Whether one real place is inside another. The gazetteer lists a city's districts as towns."""
    if outer.sort == "town" and inner.sort == "town":
        is_city = outer.population > min(max(10 * inner.population, 500_000), 5_000_000) > inner.population
        return is_city and outer.location.distance(inner.location) < 0.75 * outer.location.radius
    return outer.number in inner.inside and (inner.sort == "part" or outer.location.radius > inner.location.radius)


def _stated(document: Document, named: Sequence[Draft]) -> dict[Draft, Draft]:
    """What the text says outright: "Enscombe is in Yorkshire", "Hunsford, Kent", "the Crown at Highbury"."""
    mentions = sorted(((m, d) for d in named for m, alias in d.mentions.items() if alias), key=lambda x: x[0].start)
    starts = document.token_at([mention.start for mention, _ in mentions]).tolist()
    ends = document.token_after([mention.end for mention, _ in mentions]).tolist()
    votes: dict[Draft, Counter[Draft]] = defaultdict(Counter)
    for index, (_, inner) in enumerate(mentions):
        end = ends[index]
        for later in range(index + 1, min(index + 3, len(mentions))):
            between, outer = " ".join(document.words[end : min(starts[later], end + 3)]), mentions[later][1]
            following = document.words[ends[later] : ends[later] + 2]
            is_list = between == "," and not {"and", "or"}.isdisjoint(following)
            fits = _is_greater(outer, inner) and (outer.level == "town" or "at" not in between)
            if between in _ADDRESS and fits and not is_list:
                votes[inner][outer] += _ADDRESS[between]
            if between not in ("near", ", near"):
                break
            end = ends[later]
    best = {inner: found.most_common(1)[0] for inner, found in votes.items()}
    return {inner: outer for inner, (outer, count) in best.items() if count > 1 or len(inner.mentions) <= 3}


def _is_urban(house: Draft) -> bool:
    """Whether a name is that of a street, an inn or the like, and not of a country seat."""
    return (
        house.label.startswith("the ")
        or house.phrase.words[-1] in WORDS["urban"]
        or house.phrase.words[0] in WORDS["name_starts"]
    )


class _Company:
    """The company that names keep.

    Narration names the places where the story is, while speech names those where it is not, so speech counts only
    where two places are named in one breath.
    """

    def __init__(self, document: Document, usages: Mapping[Draft, Usage]) -> None:
        self.tokens = {draft: usage.tokens for draft, usage in usages.items()}
        for draft in usages:
            if draft.entry and draft.within and draft.within.level == "town":  # to name the Strand is to name London
                self.tokens[draft.within] = np.concatenate([self.tokens[draft.within], usages[draft].tokens])
        spoken = document.spoken()
        self.narrated = {draft: own[~spoken[own]] for draft, own in self.tokens.items()}
        self.near = cache(self._near)

    def count(self, draft: Draft) -> int:
        return len(self.tokens[draft])

    def _near(self, first: Draft, second: Draft) -> np.ndarray:
        scales = (self.narrated, PASSAGE), (self.tokens, SENTENCE)
        return np.array([nearness(where[first], where[second], reach) for where, reach in scales])

    def cosines(self, first: Draft, second: Draft) -> np.ndarray:
        """How alike two names are in where they stand in the book, at the long reach and at the short."""
        return self.near(first, second) / (np.sqrt(self.near(first, first) * self.near(second, second)) + 1e-9)

    def affinity(self, first: Draft, second: Draft) -> float:
        return float(self.cosines(first, second) @ (1, 3))


def _by_association(unplaced: Sequence[Draft], usages: Mapping[Draft, Usage], company: _Company) -> None:
    """Put villages and country seats in regions or villages, and streets and public buildings in towns.

    A region holds the place that it is most named with, its heart, and that place's neighbours.
    """
    often = sorted((d for d in usages if company.count(d) >= OFTEN), key=company.count, reverse=True)[:30]
    towns = [
        d
        for d in often
        if d.level == "town" and company.count(d) > OFTEN and not (d.within and d.within.level == "town")
    ]
    settings = [d for d in often if d.level in ("house", "town") and not d.is_ship]
    regions = [d for d in often if d.level == "region" and (d.location.radius > 15 if d.location else d.kind != "LOC")]
    hearts = {
        region: max(possible, key=partial(company.affinity, region))
        for region in regions
        if (possible := [d for d in settings if not d.entry or region in d.enclosing()])
    }
    for draft in unplaced:
        count, options = company.count(draft), dict[Draft, float]()
        if draft.level == "house" and _is_urban(draft):
            if usages[draft].is_locative and _is_site(draft, usages[draft]):
                near = {town: float(company.near(draft, town) @ (1, 10)) for town in towns}
                total = sum(near.values()) + 0.5 * count
                options = {t: near[t] / total for t in towns if company.count(t) >= count}
        elif count >= 4 and draft.level != "region":
            for region, heart in hearts.items():
                options[region] = min(1.3 * company.affinity(region, heart), company.affinity(draft, heart))
            villages = [t for t in towns if not t.entry and company.count(t) >= 0.4 * count and draft.level == "house"]
            villages = [t for t in villages if usages[t].is_town_like and company.cosines(draft, t)[0] >= 0.4]
            options |= {village: company.affinity(draft, village) for village in villages}
        if options and max(options.values()) >= SURE:
            draft.within = max(options, key=options.__getitem__)


def _is_site(house: Draft, usage: Usage) -> bool:
    """Whether its words or its use show a name to be a building's or a street's, as those of "the Derby" do not."""
    first, *others = house.phrase.words
    is_described = bool(house.phrase.group) or (bool(others) and first in WORDS["name_starts"])
    return (is_described and (bool(others) or house.label.startswith("the "))) or usage.after(("at", "in")) >= 3
