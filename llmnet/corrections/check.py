"""Checks `cast.yaml` against the book.

A name that is nowhere in the text is a mistake. One that is in the text, but that this extraction did not find, only
has no effect: so the file survives a new extraction with any method.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Protocol

from llmnet.annotations import Annotations, Mention, Span
from llmnet.corrections.file import CastFile, Subject
from llmnet.corrections.model import Corrections, Edits
from llmnet.errors import LlmnetError
from llmnet.lang import alias_key
from llmnet.lang.en.names import meant_keys
from llmnet.lang.en.pronouns import NARRATOR
from llmnet.text.document import Document

Names = Mapping[Subject, Sequence[str]]
"""The names of the characters and those of the places, the most mentioned first."""

Entry = tuple[int, Subject, str]


class Named(Protocol):
    """A character or a place."""

    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...
    @property
    def mentions(self) -> Sequence[Mention | Span]: ...


def check_against_text(file: CastFile, document: Document, text_hash: str, known: Callable[[], Names]) -> None:
    """Raise for the first mistake. It needs no model: `known` is called only if some name is not in the text."""
    for line, _, offset in file.offsets:
        if not file.text_hash:
            raise LlmnetError(file.at(line, f"Offsets belong to one text. Add the line `text: {text_hash}`."))
        if file.text_hash != text_hash:
            remedy = f"Delete them, or check them and write `text: {text_hash}`."
            raise LlmnetError(file.at(line, f"These offsets were made for another text. {remedy}"))
        if offset >= len(document.text):
            raise LlmnetError(file.at(line, f"Offset {offset} is past the text's end. Copy it from the table."))
    count = len(document.layout.chapters)
    for line, last in file.chapters:
        if last > count:
            raise LlmnetError(file.at(line, f"There is no chapter {last}: the last in chapters.csv is {count}."))
    if absent := _absent_from_text(file, document):
        names = known()
        for line, subject, name in _unknown(absent, names):
            edits = file.corrections.people if subject == "character" else file.corrections.places
            if alias_key(name) in {alias_key(new) for old, new in edits.rename.items() if old != name}:
                raise LlmnetError(file.at(line, f"“{name}” comes from another `rename`. Change that one instead."))
            guess = nearest(name, names[subject] or _capitalised(document))
            raise LlmnetError(file.at(line, f"“{name}” is not in this book. {guess or 'Correct or delete it.'}"))


def without_effect(
    file: CastFile,
    document: Document,
    annotations: Annotations,
    names: Names,
    uncorrected: Callable[[Subject], Sequence[Named]],
) -> list[tuple[int, str]]:
    """The line and a message for each name or offset that this extraction did not find.

    `names` are those after the corrections. `uncorrected` gives the characters or places as they were before, the
    dropped ones included; it is slow, so it is asked only about what is otherwise unknown.
    """
    messages = []
    unknown = _unknown(_names_to_find(file), names)
    if unknown and (dropped := set(map(alias_key, file.corrections.people.drop))):
        found = {document.phrase(m.start, m.end) for m in annotations.mentions if m.kind == "name"}
        unknown = _unknown(unknown, {"character": [name for name in found if alias_key(name) in dropped]})
    earlier = {subject: names_of(uncorrected(subject)) for subject in {subject for _, subject, _ in unknown}}
    for line, subject, name in _unknown(unknown, earlier):
        is_place = subject == "character" and not _unknown([(line, "place", name)], names)
        guess = "To correct the place, put it under `places`." if is_place else nearest(name, names[subject])
        messages.append((line, f"No {subject} called “{name}” was found, so the name has no effect. {guess}"))

    starts = {"character": {m.start for m in annotations.mentions}, "place": {m.start for m in annotations.places}}
    if any(subject == "character" and offset not in starts[subject] for _, subject, offset in file.offsets):
        # In the cast, "the Hatter" has lost its article.
        starts["character"] |= {m.start for c in uncorrected("character") for m in c.mentions if isinstance(m, Mention)}
    for line, subject, offset in file.offsets:
        if annotations.graphs is not None:
            messages.append((line, f"Offset {offset} has no effect, since LLM-E2E gives no positions."))
        elif offset not in starts[subject]:
            near = min(starts[subject], key=lambda start: (abs(start - offset), start), default=None)
            hint = "" if near is None else f"The nearest starts at {near}."
            messages.append((line, f"No mention of a {subject} starts at {offset}, so it has no effect. {hint}"))
    return messages


def names_of(subjects: Iterable[Named]) -> list[str]:
    """Every name by which some characters or places can be addressed."""
    return [name for subject in subjects for name in (subject.name, *subject.aliases)]


def by_old_names(corrections: Corrections, aliases: Iterable[str]) -> Corrections:
    """The corrections with each name that `rename` invented replaced by the alias that it stands for."""
    people = corrections.people
    taken = set(map(alias_key, aliases))
    old_names = {alias_key(new): old for old, new in people.rename.items() if alias_key(new) not in taken}

    def old(name: str) -> str:
        return old_names.get(alias_key(name), name)

    edits = Edits(
        tuple(tuple(map(old, group)) for group in people.merge),
        tuple(tuple(map(old, group)) for group in people.split),
        people.rename,
        tuple(map(old, people.drop)),
        {offset: name and old(name) for offset, name in people.mentions.items()},
    )
    gender = {old(name): value for name, value in corrections.gender.items()}
    narrators = tuple(replace(narration, name=old(narration.name)) for narration in corrections.narrators)
    return replace(corrections, people=edits, gender=gender, narrators=narrators)


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the most similar name, or nothing if there are no names.

    >>> nearest("mr knightly", ["Emma", "Mr. Knightley"])
    'Did you mean “Mr. Knightley”?'
    """
    spellings: dict[str, str] = {}
    for candidate in names:
        spellings.setdefault(alias_key(candidate), candidate)
    key = alias_key(name)
    fuller = [other for other in spellings if f" {key} " in f" {other} "]
    if similar := get_close_matches(key, spellings, 1, cutoff=0.8) or fuller or get_close_matches(key, spellings, 1):
        return f"Did you mean “{spellings[similar[0]]}”?"
    return "".join(f"The nearest name is “{spellings[far]}”." for far in get_close_matches(key, spellings, 1, cutoff=0))


def _unknown(entries: Sequence[Entry], names: Names) -> list[Entry]:
    if not entries:
        return []
    keys = {(subject, alias_key(name)) for subject in names for name in names[subject]}

    def known(subject: Subject, name: str) -> bool:
        return any(
            (subject, key) in keys for key in (meant_keys(name) if subject == "character" else [alias_key(name)])
        )

    return [(line, subject, name) for line, subject, name in entries if not known(subject, name)]


def _names_to_find(file: CastFile) -> list[Entry]:
    def invented(edits: Edits) -> list[str]:
        old_names = set(map(alias_key, edits.rename))
        return [new for new in edits.rename.values() if alias_key(new) not in old_names]

    corrections = file.corrections
    return _unknown(
        file.names, {"character": [NARRATOR, *invented(corrections.people)], "place": invented(corrections.places)}
    )


def _absent_from_text(file: CastFile, document: Document) -> list[Entry]:
    """A place's name may be ours, as "Emma's room" is for "her room", so only its words need be in the text."""
    entries = _names_to_find(file)
    text = _words(document.text) if entries else ""

    def is_in_text(subject: Subject, name: str) -> bool:
        if subject == "character":
            return _words(name) in text
        words = _words(re.sub(r"['’]s\b|\(ch\.? ?\d+\)", " ", name)).split()
        return all(f" {word} " in text or word in ("the", "house", "narrator") for word in words)

    return [(line, subject, name) for line, subject, name in entries if not is_in_text(subject, name)]


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()), ""])


def _capitalised(document: Document) -> list[str]:
    """Guesses at names, for when no model has read the book yet."""
    runs = re.findall(r"(?:[A-ZÀ-Þ][a-z]{1,2}\.\s+)?[A-ZÀ-Þ]\w+(?:\s[A-ZÀ-Þ]\w+){0,3}", document.text)
    return [" ".join(run.split()) for run, _ in Counter(runs).most_common(20_000)]
