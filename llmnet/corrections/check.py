"""Checks `cast.yaml` against the book.

A name that is nowhere in the text is a mistake. One that is in the text, but that this extraction did not find, only
has no effect: so the file survives a new extraction with any method.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Protocol

from llmnet.corrections.file import CastFile, Subject, narrator_of
from llmnet.corrections.model import BY_OFFSET, Change, Corrections, Entry, flattened, is_record
from llmnet.corrections.sections import RECORDS
from llmnet.errors import LlmnetError
from llmnet.lang import alias_key
from llmnet.lang.en.names import meant_keys
from llmnet.lang.en.pronouns import NARRATOR
from llmnet.text.document import Document

Names = Mapping[Subject, Sequence[str]]
"""The names of the characters and those of the places, the most mentioned first."""

Typed = tuple[Entry, Subject, str]
_NAMING = ("character", "characters", "someone", "place", "somewhere")


class Named(Protocol):
    """A character or a place."""

    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


def check_against_text(file: CastFile, document: Document, text_hash: str, known: Callable[[], Names]) -> None:
    """Raise for the first mistake. It needs no model: `known` is called only if some name is not in the text."""
    for entry in file.corrections.entries:
        try:
            _check_offsets(entry, file, document, text_hash)
            entry.selector.spans(document)
        except LlmnetError as mistake:
            raise LlmnetError(file.at(entry.line, str(mistake))) from None
    if absent := [typed for typed in _names_to_find(file.corrections) if not _is_in_text(document, *typed[1:])]:
        names = known()
        for entry, subject, name in _unknown(absent, names):
            renames = file.corrections.of("rename" if subject == "character" else "places.rename")
            if alias_key(name) in {alias_key(new) for e in renames for old, new in e.data.items() if old != name}:
                message = f"“{name}” comes from another `rename`. Change that one instead."
                raise LlmnetError(file.at(entry.line, message))
            guess = nearest(name, candidates := names[subject] or _capitalised(document))
            if entry.section == "narrator" and not is_record(entry.data):
                if not get_close_matches(alias_key(name), list(map(alias_key, candidates)), 1, cutoff=0.8):
                    continue  # a narrator whom the book never names
                guess += f" For someone new, write `narrator: [{{new: {name}}}]`."
            raise LlmnetError(file.at(entry.line, f"“{name}” is not in this book. {guess or 'Correct or delete it.'}"))


def _check_offsets(entry: Entry, file: CastFile, document: Document, text_hash: str) -> None:
    selector = entry.selector
    if entry.has_offsets and not file.text_hash:
        raise LlmnetError(f"Offsets belong to one text. Add the line `text: {text_hash}`.")
    if entry.has_offsets and file.text_hash != text_hash:
        remedy = f"Delete them, or check them and write `text: {text_hash}`."
        raise LlmnetError(f"These offsets were made for another text. {remedy}")
    for start, *_ in filter(None, (selector.within, selector.at)):
        if start is not None and start >= len(document.text):
            raise LlmnetError(f"Offset {start} is past the text's end. Copy it from the table.")


def faults_of(corrections: Corrections, changes: Sequence[Change], names: Callable[[], Names]) -> list[tuple[int, str]]:
    """The line and a message for all that a user should know about their entries."""
    faults = [(change.entry.line, fault) for change in changes for fault in change.faults]
    unknown: list[Typed] = [
        (change.entry, "place" if change.entry.section.startswith("places.") else "character", name)
        for change in changes
        for name in change.unknown
    ]
    # A section that gives no account of its entries has its places looked up, as has any where there are no places.
    told = {id(change.entry) for change in changes}
    if untold := [typed for typed in _names_to_find(corrections) if typed[1] == "place" and id(typed[0]) not in told]:
        unknown += _unknown(untold, names())
    for entry in corrections.of("places.mentions", "places.assign"):
        faults += [(entry.line, "This result has no places, so this has no effect.")] * (id(entry) not in told)
    for entry, subject, name in unknown:
        is_place = subject == "character" and not _unknown([(entry, "place", name)], names())
        guess = "To correct the place, put it under `places`." if is_place else nearest(name, names()[subject])
        faults.append((entry.line, f"No {subject} called “{name}” was found, so the name has no effect. {guess}"))
    return faults


def names_of(subjects: Iterable[Named]) -> list[str]:
    """Every name by which some characters or places can be addressed."""
    return [name for subject in subjects for name in (subject.name, *subject.aliases)]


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


def _unknown(entries: Sequence[Typed], names: Names) -> list[Typed]:
    if not entries:
        return []
    keys = {(subject, alias_key(name)) for subject in names for name in names[subject]}

    def known(subject: Subject, name: str) -> bool:
        meant = meant_keys(name) if subject == "character" else [alias_key(name)]
        return any((subject, key) in keys for key in meant)

    return [(entry, subject, name) for entry, subject, name in entries if not known(subject, name)]


def typed_names(entry: Entry) -> Iterator[tuple[Subject, str, bool]]:
    """Each name in an entry, and whether the entry may be what brings it in."""
    section, data = entry.section.removeprefix("places."), entry.data
    subject: Subject = "character" if section == entry.section else "place"
    if section in ("merge", "split", "drop"):
        yield from ((subject, name, False) for name in flattened(data if section != "drop" else [data]))
    elif section in ("rename", "gender", "setting", "within", "coordinates"):
        yield from ((subject, name, False) for name in data)
        yield from ((subject, outer, False) for outer in data.values() if outer and section == "within")
        yield from ((subject, new, True) for new in data.values() if section == "rename")
    elif section == "mentions":
        yield from ((subject, name, False) for name in data.values() if name)
    elif section == "narrator" and not is_record(data):
        yield subject, narrator_of(entry), False
    else:
        yield from ((subject, name, False) for name in (*entry.selector.names, entry.selector.holder) if name)
        for field, kind in RECORDS[entry.section].fields.items():
            if data.get(field) and (field == "new" or kind in _NAMING):
                own: Subject = "place" if kind in ("place", "somewhere") else "character"
                is_new = field == "new" or kind in ("someone", "somewhere")
                yield from ((own, name, is_new) for name in flattened([data[field]]))


def _names_to_find(corrections: Corrections) -> list[Typed]:
    """The names that only the book can give. One that is renamed in its turn must be the book's too."""
    typed = [(entry, *found) for entry in corrections.entries for found in typed_names(entry)]
    renamed = {alias_key(old) for entry in corrections.of("rename", "places.rename") for old in entry.data}
    given: dict[Subject, list[str]] = {"character": [NARRATOR], "place": []}
    for entry, subject, name, is_new in typed:
        is_narrator = entry.section == "narrator" and sum(alias_key(t[2]) == alias_key(name) for t in typed) > 1
        if is_narrator or (is_new and not (entry.section.endswith("rename") and alias_key(name) in renamed)):
            given[subject].append(name)
    return _unknown([found[:3] for found in typed if not found[3] and not BY_OFFSET.fullmatch(found[2])], given)


def _is_in_text(document: Document, subject: Subject, name: str) -> bool:
    """A place's name may be ours, as "Emma's room" is for "her room", so only its words need be in the text."""
    text = _book_words(document.text)
    if subject == "character":
        return _words(name) in text
    words = _words(re.sub(r"['’]s\b|\(ch\.? ?\d+\)", " ", name)).split()
    return all(f" {word} " in text or word in ("the", "house", "narrator") for word in words)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()), ""])


_book_words = lru_cache(maxsize=1)(_words)


def _capitalised(document: Document) -> list[str]:
    """Guesses at names, for when no model has read the book yet."""
    runs = re.findall(r"(?:[A-ZÀ-Þ][a-z]{1,2}\.\s+)?[A-ZÀ-Þ]\w+(?:\s[A-ZÀ-Þ]\w+){0,3}", document.text)
    return [" ".join(run.split()) for run, _ in Counter(runs).most_common(20_000)]
