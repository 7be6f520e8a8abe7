"""The distinct names of a book. They are what is clustered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from llmnet.identity.survey import Survey
from llmnet.identity.uses import Generation, Use
from llmnet.lang.en.names import Name, is_first_name, is_patronymic, parse_name
from llmnet.lang.en.titles import BEFORE_FIRST_NAMES, BYNAMES
from llmnet.lang.en.words import ROLES
from llmnet.text.document import Indices

Shape = Literal["full name", "first name", "surname", "single word", "bare title", "description"]


class Form(NamedTuple):
    """A name however it is spelt. `lead` is the "Old" of "Old Cotter", or the "the old" of "the old man".

    In a collection, each story has forms of its own, and so has each generation of a name that was handed down.
    """

    name: Name
    lead: str
    described: bool
    story: int
    generation: Generation


@dataclass(frozen=True, eq=False)
class Forms:
    """A book's forms, with the shape and the number of uses of each, and the form of each use."""

    forms: list[Form]
    shapes: list[Shape]
    counts: Indices
    of_use: Indices


def _form(use: Use, story: int) -> Form:
    *before, last = use.alias.split() or [""]
    if use.described:  # "the physician" is the same form as "the doctor"
        name = parse_name(" ".join([*before, ROLES.get(last, last)]))
        return Form(name, " ".join(before), True, story, use.generation)
    return Form(
        use.name,
        next((word.lower() for word in before[:1] if word in BYNAMES and not use.name.titles), ""),
        False,
        story,
        use.generation,
    )


def _families(names: set[Name], ordinary: set[str]) -> set[str]:
    """The surnames that stand first, as Shen does in a book with Shen Yulan, Shen Weiming, Yulan and Miss Shen."""
    alone = {name.words[0] for name in names if len(name.words) == 1 and not name.titles}
    titled = {name.words[0] for name in names if len(name.words) == 1 and name.titles}
    following = defaultdict(set)
    for first, second in (name.words for name in names if len(name.words) == 2 and not is_patronymic(name.words[1])):
        following[first].add(second)
    return {
        first
        for first, seconds in following.items()
        if len(seconds) > 1 and first in titled and seconds & alone and titled.isdisjoint(seconds)
        if len(first) > 1 and first not in ordinary and not is_first_name(first)
    }


def _surname_last(form: Form, families: set[str]) -> Form:
    """A name in the order of English ones. Before such a surname, "Master" means the head of a house and no boy."""
    name = form.name
    if form.described or len(name.words) > 2 or families.isdisjoint(name.words[:1]):
        return form
    titles = tuple("mr" if title == "master" else title for title in name.titles)
    return form._replace(name=replace(name, titles=titles, words=name.words[::-1]))


def _shapes(forms: list[Form], counts: list[int]) -> list[Shape]:
    """Whether a word is a first name or a surname shows in the full names and the titles that it is used with."""
    lean: Counter[str] = Counter()
    names = [(form.name, count) for form, count in zip(forms, counts, strict=True) if not form.described]
    parts = {word for name, _ in names if len(name.words) > 1 for word in name.words}
    for name, count in names:
        if len(name.words) > 1:
            lean[name.words[0]] += 2 * count
            lean[name.words[-1]] -= 2 * count
        elif name.words and name.titles and not (name.station and name.words[0] in parts):
            first = name.station in ("sir", "master") or name.titles[-1] in BEFORE_FIRST_NAMES
            lean[name.words[0]] += count if first else 0 if name.station in ("unmarried", "lady") else -count

    def shape(form: Form) -> Shape:
        words, bare = form.name.words, not form.name.titles
        if form.described or len(words) != 1:
            return "description" if form.described else "full name" if words else "bare title"
        known = is_first_name(words[0])
        if bare and not known and not lean[words[0]]:
            return "single word"
        return "first name" if lean[words[0]] + known * (6 if bare else 1) > 0 else "surname"

    return list(map(shape, forms))


def find_forms(survey: Survey) -> Forms:
    """The forms of a survey's uses, in the order in which they first occur."""
    document = survey.document
    stories = [chapter.story for chapter in document.layout.chapters] or [0]
    numbers: dict[Form, int] = {}
    families = _families({use.name for use in survey.uses if not use.described}, set(document.words))
    keys = (_surname_last(_form(use, stories[survey.sites.chapter[use.mention] - 1]), families) for use in survey.uses)
    of_use = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
    counts = np.bincount(of_use, minlength=len(numbers))
    return Forms(list(numbers), _shapes(list(numbers), counts.tolist()), counts, of_use)
