"""Decides what each capitalised phrase is, a person, a place or neither, from all its uses in the book."""

from collections import defaultdict

import numpy as np

from llmnet.cascade.inputs import FAC, NAME, NONE, PERSON
from llmnet.cascade.reading import LIKELY, Found, capitalised
from llmnet.lang.en.names import without_honorific
from llmnet.lang.en.pronouns import person_of

BOOK_SHARE = 0.8
"""How much a phrase's other uses count, when there are many, against the model's reading of this one."""
RARE_NAME, FREQUENT_NAME = 1.6, 0.6
"""How much more, or less, a name needs than other mentions do when it is used under 3 times, or 20 times or more."""
LONGEST = 5
_OPENERS = frozenset("“ ” ‘ . ! ? --".split())

Form = tuple[str, ...]


def _key(word: str) -> str:
    return without_honorific(word.lower())


def _form(words: list[str], start: int, end: int) -> Form | None:
    """What all uses of a capitalised phrase share, whatever their case and their honorifics."""
    proper = end - start <= LONGEST and capitalised(words[start]) and capitalised(words[end - 1])
    return tuple(map(_key, words[start:end])) if proper and not person_of(words[start]) else None


def _unnoticed(words: list[str], holders: list[Found], forms: set[Form]) -> list[Found]:
    """The uses of known phrases that are no part of a name or of a place among `holders`."""
    taken = np.zeros(len(words) + LONGEST, dtype=bool)
    for (start, end), label, *_ in holders:
        # "Orley's mill" holds a mention of Orley, but "Orley's Mill" and "the Orley road" do not.
        owned = label >= FAC and "'s" in words[start:end] and not capitalised(words[end - 1])
        if (label != PERSON and not owned) or _form(words, start, end):
            taken[start:end] = True
    firsts = {form[0] for form in forms}
    openings = {word for word in set(words) if capitalised(word) and _key(word) in firsts}
    missed = []
    for start, word in enumerate(words):
        if word in openings and not taken[start]:
            for end in range(min(start + LONGEST, len(words)), start, -1):
                if not taken[start:end].any() and _form(words, start, end) in forms:
                    missed.append(Found((start, end), NONE, [1.0, 0, 0, 0, 0, 0], [0.5, 0.5, 0], []))
                    taken[start:end] = True
                    break
    return missed


def _vote(words: list[str], mentions: list[Found], known: set[Form], likely: float) -> list[Found]:
    """The mentions that stand once each use of a known phrase has been drawn towards the mean of all its uses."""
    classes = np.array([mention.classes for mention in mentions]).reshape(len(mentions), 6)
    uses = defaultdict(list)
    for index, mention in enumerate(mentions):
        uses[_form(words, *mention.span)].append(index)
    needed, ordinary = np.full(len(mentions), likely), set(words)
    for form in known.intersection(uses):
        own = uses[form]
        # "Will" at the start of a sentence may be the verb, however often it is a name elsewhere.
        unsure = [len(form) == 1 and form[0] in ordinary and words[mentions[i].span[0] - 1] in _OPENERS for i in own]
        share = np.where(unsure, 0.2, BOOK_SHARE)[:, None] * (1 - 1 / len(own)) ** 0.5
        classes[own] += share * (classes[own].mean(axis=0) - classes[own])
        if classes[own].mean(axis=0)[1:].argmax() + 1 == NAME:
            needed[own] *= RARE_NAME if len(own) < 3 else FREQUENT_NAME if len(own) >= 20 else 1
        # In "It was Orley-you know him", the hyphen stands for a dash.
        head, _, tail = form[-1].rpartition("-")
        if (
            len(own) < 3
            and (head,) in known
            and tail in ordinary
            and words[mentions[own[0]].span[1] - 1].endswith(tail)
        ):
            classes[own] = np.eye(6)[NONE]
    person, place = classes[:, NAME:FAC], classes[:, FAC:]
    labels = np.where(person.sum(axis=1) >= place.sum(axis=1), NAME + person.argmax(axis=1), FAC + place.argmax(axis=1))
    return [
        mention._replace(label=label, classes=row)
        for mention, label, row, least in zip(mentions, labels.tolist(), classes.tolist(), needed, strict=True)
        if 1 - row[NONE] >= least
    ]


def settle(words: list[str], mentions: list[Found], fixed: tuple[int, ...] = (), likely: float = LIKELY) -> list[Found]:
    """The mentions that stand, with their final classes, in text order. Those of `fixed` classes stay as they are."""
    known = {form for m in mentions if m.label != PERSON and (form := _form(words, *m.span))}
    known -= {_form(words, *m.span) for m in mentions if m.label in fixed}
    mentions = mentions + _unnoticed(words, mentions, known)
    kept = _vote(words, mentions, known, likely)
    # A phrase that fell, such as "Vestal Cornelia", may have hidden a name that stands.
    names = {form for m in kept if m.label == NAME and (form := _form(words, *m.span)) in known and form}
    heard = {mention.span for mention in mentions}
    hidden = [mention for mention in _unnoticed(words, kept, names) if mention.span not in heard]
    forms = {form for mention in hidden if (form := _form(words, *mention.span))}
    again = _vote(words, [m for m in mentions if _form(words, *m.span) in forms] + hidden, forms, likely)
    return sorted(kept + [mention for mention in again if mention.span not in heard])
