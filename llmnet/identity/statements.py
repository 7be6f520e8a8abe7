"""What a text says outright of two names, and what may be presumed in a short one. The scorer learnt from whole novels,
where a single passage proves little and many people share a name, so these bound its probabilities.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, product

import numpy as np

from llmnet.identity.forms import Forms
from llmnet.identity.survey import Survey
from llmnet.lang.en.names import Name, clash, compatible, nickname_in
from llmnet.lang.en.words import KIN, ROLES
from llmnet.text.document import Indices

SHORT = 150
"""A text with fewer uses of names than this is short."""

Pair = tuple[int, int]
_PARENTS = {"mr": "father", "married": "mother"}


def shows_little(survey: Survey) -> bool:
    """Whether a text is short, and has no trusted chains to say who is who."""
    return survey.weak_chains and len(survey.uses) < SHORT


def _nicknamed(survey: Survey, forms: Forms) -> Iterator[Pair]:
    """The nickname in 'Lemuel "Sparks" Dunmore' is his."""
    numbers = {(form.name, form.story): number for number, form in enumerate(forms.forms) if not form.described}
    for alias, whole in dict(zip((use.alias for use in survey.uses), forms.of_use.tolist(), strict=True)).items():
        if (nickname := nickname_in(alias)) and (key := (nickname, forms.forms[whole].story)) in numbers:
            yield numbers[key], whole


def _is_style(name: Name) -> bool:
    """Whether a name is a title and a realm, as "King of Ostmark" is."""
    return bool(name.titles and name.words) and name.words[0].startswith("of ")


def _styled(survey: Survey, forms: Forms) -> Iterator[Pair]:
    """In "Harrek, King of Ostmark," both are one person, unless the text gives the same style to another name too."""
    words, holders = [*survey.document.words, "", ""], defaultdict(set)
    for (one, name), (other, style) in pairwise(zip(forms.of_use.tolist(), survey.uses, strict=True)):
        if _is_style(style.name) and name.proper and not clash(name.name, style.name) and " of " not in name.alias:
            closed = not words[style.end][:1].isalnum() and words[style.end + 1] not in ("and", "or", "the")
            if closed and words[name.end : style.token] in ([","], [",", "the"]):
                holders[other].add(one)
    for other, ones in holders.items():
        if all(compatible(forms.forms[a].name, forms.forms[b].name) for a, b in combinations(ones, 2)):
            yield from ((one, other) for one in ones)


def _heads_of_family(survey: Survey, forms: Forms) -> Iterator[Pair]:
    """Of a family, the one who is brought in as "their father, Shen Guodong" is Mr. Shen."""
    words, parents = survey.document.words, defaultdict(set)
    for use, number in zip(survey.uses, forms.of_use.tolist(), strict=True):
        if forms.shapes[number] == "full name" and words[use.token - 1] == "," and use.token > 1:
            parents[words[use.token - 2].lower(), forms.forms[number].name.words[-1:]].add(number)
    for number, form in enumerate(forms.forms):
        if len(own := parents[_PARENTS.get(form.name.station or "", ""), form.name.words]) == 1:
            yield number, min(own)


def _sole_bearers(forms: Forms) -> Iterator[Pair]:
    """A word is the name of the only person whose full name has it. A Mrs. may well be that person's mother."""
    holders: dict[tuple[str, int], dict[int, Name]] = defaultdict(dict)
    for number, form in enumerate(forms.forms):
        for word in () if form.described or form.lead else form.name.words:
            holders[word, form.story][number] = form.name
    for names in holders.values():
        if all(compatible(one, other) for one, other in combinations(names.values(), 2)):
            parts = [n for n, name in names.items() if len(name.words) == 1 and name.station in (None, "mr", "sir")]
            yield from ((part, whole) for part in parts for whole, name in names.items() if name.words[1:])


def _sole_holders(forms: Forms) -> Iterator[Pair]:
    """A bare title, such as "the King", is that of the only person who has it before their name."""
    titled = defaultdict(list)
    for number, (name, _, described, story, _) in enumerate(forms.forms):
        if name.titles and not (described or name.station or ROLES.get(name.titles[0], name.titles[0]) in KIN):
            titled[name.titles, story].append(number)
    for numbers in titled.values():
        bare = [number for number in numbers if not forms.forms[number].name.words]
        names = {number: forms.forms[number].name for number in numbers if number not in bare}
        if all(compatible(a, b) or _is_style(a) != _is_style(b) for a, b in combinations(names.values(), 2)):
            yield from product(bare, names)


def find_statements(survey: Survey, forms: Forms) -> tuple[Indices, Indices]:
    """The pairs of forms that are stated to be one person's, and those that are presumed to be."""
    stated, presumed = [*_nicknamed(survey, forms), *_styled(survey, forms)], []
    if shows_little(survey):
        stated, presumed = [*stated, *_heads_of_family(survey, forms)], [*_sole_bearers(forms), *_sole_holders(forms)]
    return np.array(stated, dtype=np.int64).reshape(-1, 2), np.array(presumed, dtype=np.int64).reshape(-1, 2)
