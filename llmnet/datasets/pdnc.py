"""The Project Dialogism Novel Corpus, by Vishnubhotla, Hammond and Hirst: speakers, and mentions in quotations."""

import csv
from ast import literal_eval
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from llmnet.annotations import Gender, Span

Task = Literal["names", "other", "speakers"]

DEV_NOVELS = (
    "ARoomWithAView", "AlicesAdventuresInWonderland", "AnneOfGreenGables", "DaisyMiller", "Emma", "NightAndDay",
    "OliverTwist", "TheAwakening", "TheInvisibleMan", "TheManWhoWasThursday", "ThePictureOfDorianGray",
)  # fmt: skip
TEST_NOVELS = ("APassageToIndia", "NorthangerAbbey", "TheSignOfTheFour", "TheSunAlsoRises")
_GENDERS: dict[str, Gender] = {"F": "female", "M": "male"}


@dataclass(frozen=True, slots=True)
class Person:
    """A gold character."""

    name: str
    aliases: tuple[str, ...]
    gender: Gender


@dataclass(frozen=True, slots=True)
class Item:
    """A mention, or the first part of a quotation, with the name of the person it refers to or is spoken by."""

    task: Task
    start: int
    end: int
    person: str


@dataclass(frozen=True)
class Novel:
    """A whole novel with its labels. Groups and unknowable speakers are left out."""

    id: str
    text: str
    people: Mapping[str, Person]
    items: tuple[Item, ...]


def load_novel(folder: Path, name: str) -> Novel:
    """One novel, from a folder laid out like the corpus's repository."""
    home = folder / "data" / name
    text = (home / "novel_text.txt").read_text(encoding="utf-8")
    people = {person.name: person for person in map(_person, _rows(home / "character_info.csv"))}
    # The labels often call a person by an alias, and now and then by a name that the character table lacks.
    known = {alias: person for person in reversed(people.values()) for alias in person.aliases} | people

    def identify(label: str) -> Person:
        label = label.strip()
        return known.get(label) or people.setdefault(label, Person(label, (label,), "unknown"))

    items = []
    for row in _rows(home / "quotation_info.csv"):
        start, end = literal_eval(row["quoteByteSpans"])[0]
        items.append(Item("speakers", start, end, identify(row["speaker"]).name))
        for (start, end), labels in _mentions(row):
            if len(labels) == 1:
                person = identify(labels[0])
                named = " ".join(text[start:end].split()).endswith(person.aliases)
                items.append(Item("names" if named else "other", start, end, person.name))
    people = {key: person for key, person in people.items() if not key.startswith("_")}
    return Novel(name, text, people, tuple(item for item in items if item.person in people))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _mentions(row: dict[str, str]) -> Iterator[tuple[Span, list[str]]]:
    """A quotation's mentions with their referents, but for the few parts where the two lists are out of step."""
    parts = zip(literal_eval(row["mentionSpansList"]), literal_eval(row["mentionEntitiesList"]), strict=True)
    for spans, referents in parts:
        if len(spans) == len(referents):
            yield from zip(spans, referents, strict=True)


def _person(row: dict[str, str]) -> Person:
    name = row["Main Name"].strip()
    aliases = {name, *(alias.strip() for alias in literal_eval(row["Aliases"]))} - {""}
    return Person(name, tuple(sorted(aliases)), _GENDERS.get(row["Gender"], "unknown"))
