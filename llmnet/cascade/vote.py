"""Decides what each capitalised phrase is, a person, a place or neither, from all its uses in the book."""

from collections import defaultdict

import numpy as np

from llmnet.cascade.inputs import FAC, NAME, NONE, PERSON
from llmnet.cascade.reading import LIKELY, Found
from llmnet.lang.en.pronouns import person_of

BOOK_SHARE = 0.8
"""How much a phrase's other uses count, when there are many, against the model's reading of this one."""
RARE_NAME, FREQUENT_NAME = 1.6, 0.6
"""How much more, or less, a name needs than other mentions do when it is used under 3 times, or 20 times or more."""
LONGEST = 5
_OPENERS = frozenset("“ ” ‘ . ! ? --".split())

Form = tuple[str, ...]


def _form(words: list[str], start: int, end: int) -> Form | None:
    proper = end - start <= LONGEST and words[start][:1].isupper() and words[end - 1][:1].isupper()
    return tuple(word.lower() for word in words[start:end]) if proper and not person_of(words[start]) else None


def _unnoticed(words: list[str], mentions: list[Found], forms: set[Form]) -> list[Found]:
    """The uses of known phrases in which the model saw nothing."""
    taken = np.zeros(len(words) + LONGEST, dtype=bool)
    for (start, end), label, *_ in mentions:
        if label != PERSON or _form(words, start, end):
            taken[start:end] = True
    firsts = {form[0] for form in forms}
    missed = []
    for start, word in enumerate(words):
        if word[:1].isupper() and word.lower() in firsts:
            for end in range(min(start + LONGEST, len(words)), start, -1):
                if not taken[start:end].any() and _form(words, start, end) in forms:
                    missed.append(Found((start, end), NONE, [1.0, 0, 0, 0, 0, 0], [0.5, 0.5, 0], []))
                    taken[start:end] = True
                    break
    return missed


def settle(words: list[str], mentions: list[Found], fixed: tuple[int, ...] = (), likely: float = LIKELY) -> list[Found]:
    """The mentions that stand, with their final classes, in text order. Those of `fixed` classes stay as they are."""
    known = {form for m in mentions if m.label != PERSON and (form := _form(words, *m.span))}
    known -= {_form(words, *m.span) for m in mentions if m.label in fixed}
    mentions = mentions + _unnoticed(words, mentions, known)
    classes = np.array([mention.classes for mention in mentions]).reshape(len(mentions), 6)
    uses = defaultdict(list)
    for index, mention in enumerate(mentions):
        uses[_form(words, *mention.span)].append(index)
    needed, ordinary = np.full(len(mentions), likely), set(words)
    for form in known:
        own = uses[form]
        # "Will" at the start of a sentence may be the verb, however often it is a name elsewhere.
        unsure = [len(form) == 1 and form[0] in ordinary and words[mentions[i].span[0] - 1] in _OPENERS for i in own]
        share = np.where(unsure, 0.2, BOOK_SHARE)[:, None] * (1 - 1 / len(own)) ** 0.5
        classes[own] += share * (classes[own].mean(axis=0) - classes[own])
        if classes[own].mean(axis=0)[1:].argmax() + 1 == NAME:
            needed[own] *= RARE_NAME if len(own) < 3 else FREQUENT_NAME if len(own) >= 20 else 1
    person, place = classes[:, NAME:FAC], classes[:, FAC:]
    labels = np.where(person.sum(axis=1) >= place.sum(axis=1), NAME + person.argmax(axis=1), FAC + place.argmax(axis=1))
    kept = [
        mention._replace(label=label, classes=row)
        for mention, label, row, least in zip(mentions, labels.tolist(), classes.tolist(), needed, strict=True)
        if 1 - row[NONE] >= least
    ]
    return sorted(kept)
