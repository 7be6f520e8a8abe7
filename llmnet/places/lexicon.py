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


def setting_of(group: str, kind: PlaceKind, *, named: bool) -> Setting:
    """The setting of a place whose head noun is of a class.

    A name's last word can mislead: Notting Hill is a district, and Wuthering Heights a house.
    """
    if named and (kind == "GPE" or (kind == "FAC" and group == "nature")):
        return "unknown"
    return _SETTINGS.get(group, "unknown")
