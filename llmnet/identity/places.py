"""Finds the ships, inns and villas among the names that were read as people's."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from llmnet.annotations import PlaceMention
from llmnet.identity.survey import Survey
from llmnet.identity.uses import Use
from llmnet.lang.en.vessels import follows_ship_words
from llmnet.text.document import Indices

_HOUSES = frozenset("abbey cottage farm grange hotel house inn lodge manor park tavern villa".split())
_INSIDE = frozenset({"at", "in", "inside", "into"})
_FACING = ("look", "glanc", "star", "gaz", "smil", "laugh", "nod", "wink", "point", "interest", "believ", "frown")
"""One looks at a person as well as at a place."""


def _signs(use: Use, words: list[str]) -> Counter[str]:
    first = use.token + (words[use.token].lower() == "the")
    before = ["", "", "", *(word.lower() for word in words[max(first - 4, 0) : first])]
    has_article = before[-1] == "the" and use.name.words != () and not use.alias.endswith("s")
    is_inside = has_article and before[-2] in _INSIDE and not any(word.startswith(_FACING) for word in before)
    is_house = len(use.name.words) > 1 and use.name.words[-1] in _HOUSES and not use.name.titles
    return Counter(uses=1, article=has_article, inside=is_inside or follows_ship_words(before), house=is_house)


def _key(name: str) -> str:
    return " ".join(name.lower().split()).removeprefix("the ")


def names_a_place(survey: Survey, bearers: Indices, known: Sequence[PlaceMention]) -> np.ndarray:
    """For each use, whether its bearer is silent, and is named as a house is or has people in it or aboard it.

    Each time that the same words were read as a `known` place counts as someone in it.
    """
    elsewhere = Counter(_key(survey.document.text[mention.start : mention.end]) for mention in known)
    signs: dict[int, Counter[str]] = defaultdict(Counter)
    tags = set(survey.tags)
    for use, bearer in zip(survey.uses, bearers.tolist(), strict=True):
        if not use.described:
            signs[bearer].update(_signs(use, survey.document.words))
            signs[bearer]["inside"] += elsewhere.pop(_key(use.alias), 0)
        signs[bearer]["speeches"] += use.mention in tags
    places = [
        bearer
        for bearer, own in signs.items()
        if own["uses"] and own["speeches"] <= own["inside"] // 5
        if own["house"] >= own["uses"] / 2
        or (own["article"] >= own["uses"] / 2 and own["inside"] >= max(2, own["uses"] / 5))
    ]
    return np.isin(bearers, places)


def as_places(survey: Survey, chosen: np.ndarray) -> tuple[PlaceMention, ...]:
    """Some of the uses as mentions of places, with their articles."""
    document, uses = survey.document, (survey.uses[index] for index in np.flatnonzero(chosen).tolist())
    spans = ((use.token - (use.token > 0 and document.words[use.token - 1].lower() == "the"), use.end) for use in uses)
    return tuple(PlaceMention(*document.offsets(*span), "FAC") for span in spans)
