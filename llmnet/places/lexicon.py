"""The word lists in `words/`, and the setting that follows from a head noun."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from llmnet.annotations import PlaceKind
from llmnet.places.model import Setting


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("llmnet.places") / "words" / f"{name}.toml").read_text(encoding="utf-8"))


_grammar = _read("grammar")
GENERAL = {noun: group for group, nouns in _grammar.pop("general").items() for noun in nouns.split()}
WORDS = {name: frozenset(words.split()) for name, words in _grammar.items()}
_CLASSES = {noun: group for group, nouns in _read("nouns").items() for noun in nouns.split()}
_SETTINGS: dict[str, Setting] = {"room": "indoor", "building": "indoor", "grounds": "outdoor", "nature": "outdoor"}


def noun_class(words: Sequence[str]) -> str:
    """The class in `nouns.toml` of the longest listed compound that ends these lower-case words, or "".

    >>> noun_class(["old", "market", "places"])
    'grounds'
    """
    for size in (3, 2, 1):
        noun = "-".join(words[-size:])
        for form in (noun, noun.removesuffix("s"), noun.removesuffix("es"), noun.removesuffix("ies") + "y"):
            if form in _CLASSES:
                return _CLASSES[form]
    return ""


def compound_class(noun: str) -> str:
    """The class of an unlisted common noun that is written as one word, by its last part.

    >>> compound_class("shipyards"), compound_class("Hartfield")
    ('grounds', '')
    """
    ends = (end for end in sorted(WORDS["compound_ends"]) if noun.removesuffix("s")[3:].endswith(end))
    return _CLASSES.get(next(ends, ""), "") if noun.islower() else ""


def setting_of(group: str, kind: PlaceKind, *, name: str = "") -> Setting:
    """The setting of a place whose head noun is of a class.

    A name's last word can mislead: Notting Hill is a district, and Wuthering Heights a house. Rivers, seas and ranges
    often have no head noun, but keep its article: "the Thames", "the Alps".
    """
    if name and (kind == "GPE" or (kind == "FAC" and group == "nature")):
        return "unknown"
    first, *others = name.lower().split() or [""]
    is_feature = not group and first == "the" and WORDS["regions"].isdisjoint(others)
    if kind == "LOC" and (group == "terrain" or is_feature):
        return "outdoor"
    return _SETTINGS.get(group, "unknown")
