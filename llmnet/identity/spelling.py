"""What two names have in common, by their titles and their letters alone."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from typing import Literal, get_args

from llmnet.identity.forms import Form, Forms, Shape
from llmnet.lang.en.names import Name, compatible, familiar, first_name_keys, is_patronymic, nicknames_of
from llmnet.lang.en.words import ROLES

Resemblance = Literal[
    "fit", "same words", "same words and title", "same first name", "same surname", "word in another place",
    "part of the other", "nickname", "familiar form", "nicknames of one name", "one word holds the other",
    "spelt alike", "start alike", "initial", "same role", "bare title of the other", "title and surname of a full name",
    "other first name", "other surname", "other station", "Miss and Mrs.",
    "old and not", "same patronymic",
    "joined by a full name", "joined by a full name and title", "title and first name of a Miss or Mr.",
]  # fmt: skip
RESEMBLANCES: tuple[Resemblance, ...] = get_args(Resemblance)

MOST_NAMESAKES = 40
"""Of the forms that share a word, only so many of the most used are compared with the rest."""


def _core(word: str) -> str:
    return word.rpartition(" ")[2].removeprefix("d'")


def _roles(name: Name) -> set[str]:
    return {ROLES.get(word, word) for word in (*name.titles, *name.words[-1:]) if word in ROLES or word in name.titles}


def _first_name(name: Name, shape: Shape) -> str | None:
    return name.words[0] if shape in ("full name", "first name", "single word") else None


def _surname(name: Name, shape: Shape) -> str | None:
    return _core(name.words[-1]) if shape in ("full name", "surname") and not is_patronymic(name.words[-1]) else None


@lru_cache(maxsize=100_000)
def _of_words(one: str, other: str) -> tuple[Resemblance, ...]:
    short, long = sorted((one, other), key=len)
    if len(short) == 1:
        return ("initial",) if short == long[0] else ()
    found: dict[Resemblance, bool] = {
        "nickname": one in nicknames_of(other) or other in nicknames_of(one),
        "familiar form": familiar(one, other),
        "nicknames of one name": not nicknames_of(one).isdisjoint(nicknames_of(other)),
        "one word holds the other": len(short) > 3 and short[:-1] in long,
        "spelt alike": (one[0] == other[0] or one[-3:] == other[-3:])
        and SequenceMatcher(None, one, other).ratio() > 0.72,
        "start alike": one[:3] == other[:3],
    }
    return tuple(resemblance for resemblance, holds in found.items() if holds)


def _of_forms(one: Form, other: Form, shapes: tuple[Shape, Shape]) -> Iterator[Resemblance]:
    a, b = one.name, other.name
    words_a, words_b = set(map(_core, a.words)), set(map(_core, b.words))
    firsts, lasts = [*map(_first_name, (a, b), shapes)], [*map(_surname, (a, b), shapes)]
    same_first, same_last = (
        firsts[0] is not None and firsts[0] == firsts[1],
        lasts[0] is not None and lasts[0] == lasts[1],
    )
    roles, common = not _roles(a).isdisjoint(_roles(b)), words_a & words_b
    titled = bool(a.titles) and a.titles == b.titles
    found: dict[Resemblance, bool] = {
        "fit": compatible(a, b),
        "same words": bool(a.words) and a.words == b.words,
        "same words and title": a == b,
        "same first name": same_first,
        "same surname": same_last,
        "word in another place": bool(common) and not same_first and not same_last,
        "part of the other": bool(common) and common in (words_a, words_b) and words_a != words_b,
        "same role": roles and not (a.words and b.words and not one.described and not other.described),
        "bare title of the other": roles and not (a.words and b.words),
        "title and surname of a full name": titled and same_last and set(shapes) == {"surname", "full name"},
        "other first name": same_last and all(firsts) and not same_first and not compatible(a, b),
        "other surname": same_first and all(lasts) and not same_last,
        "other station": bool(common) and None not in (a.station, b.station) and a.station != b.station,
        "Miss and Mrs.": same_last
        and "unmarried" in (a.station, b.station)
        and not {"married", "lady"}.isdisjoint((a.station, b.station)),
        "old and not": bool(common) and (one.lead != other.lead or a.suffix != b.suffix),
        "same patronymic": any(map(is_patronymic, common)),
        "title and first name of a Miss or Mr.": titled and set(shapes) == {"surname", "first name"},
    }
    yield from (resemblance for resemblance, holds in found.items() if holds)
    if not same_first and a.words and b.words and not (one.described or other.described):
        unshared = [[word for word in map(_core, name.words) if word not in common] for name in (a, b)]
        if all(unshared):
            yield from _of_words(unshared[0][0], unshared[1][0])


def _keys(form: Form) -> set[str]:
    name = form.name
    near = (
        [] if form.described or not name.words else [*first_name_keys(_core(name.words[0])), f"-{name.words[0][-4:]}"]
    )
    initials = [f"{title} {_core(word)[0]}" for title in name.titles for word in name.words[-1:]]
    return {*map(_core, name.words), *near, *initials}


def find_resemblances(forms: Forms) -> dict[tuple[int, int], list[Resemblance]]:
    """The resemblances of every two forms that have any, the lower index first."""
    order = sorted(range(len(forms.forms)), key=lambda index: -forms.counts[index])
    sharing, by_role, by_word = defaultdict(list), defaultdict(list), defaultdict(list)
    for index in order:
        form = forms.forms[index]
        for key in _keys(form):
            sharing[key].append(index)
        for role in _roles(form.name):
            by_role[role].append(index)
        if len(form.name.words) == 1:
            by_word[_core(form.name.words[0])].append(index)
    pairs = {(a, b) for some in sharing.values() for at, a in enumerate(some) for b in some[: min(at, MOST_NAMESAKES)]}
    for some in by_role.values():
        bare = [index for index in some if forms.shapes[index] in ("bare title", "description")]
        pairs |= {(a, b) for a in bare for b in some[:MOST_NAMESAKES] if a != b}
    joined: dict[tuple[int, int], set[Resemblance]] = defaultdict(set)
    for whole in (form.name for form in forms.forms if len(form.name.words) > 1 and not form.described):
        parts = [index for word in whole.words for index in by_word[_core(word)][:MOST_NAMESAKES]]
        for a, b in combinations(sorted(index for index in parts if compatible(forms.forms[index].name, whole)), 2):
            names = forms.forms[a].name, forms.forms[b].name
            if names[0].words != names[1].words:
                titled = bool(whole.titles) and whole.titles in (names[0].titles, names[1].titles)
                joined[a, b].add("joined by a full name")
                if titled:
                    joined[a, b].add("joined by a full name and title")
    found = {}
    for a, b in sorted({(min(pair), max(pair)) for pair in pairs} | joined.keys()):
        own = [
            *_of_forms(forms.forms[a], forms.forms[b], (forms.shapes[a], forms.shapes[b])),
            *sorted(joined.get((a, b), ())),
        ]
        if own:
            found[a, b] = own
    return found
