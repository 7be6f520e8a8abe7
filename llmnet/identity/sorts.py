"""Tells full names, first names and surnames apart, by how a book uses each word."""

from collections import Counter
from enum import IntEnum

from llmnet.lang.en.names import Name, is_first_name


class Sort(IntEnum):
    """The sorts of name, in the order in which they are placed."""

    FULL = 0
    FIRST = 1
    TITLED_SURNAME = 2
    SURNAME = 3


def sorts_of(names: Counter[Name]) -> dict[Name, Sort]:
    """Each name's sort. How the book uses a word shows whether it is a first name or a surname."""
    lean: Counter[str] = Counter()
    parts = {word for name in names if len(name.words) > 1 for word in name.words}
    for name, count in names.items():
        if len(name.words) > 1:
            lean[name.words[0]] += 2 * count
            lean[name.words[-1]] -= 2 * count
        elif name.words and name.titles and name.words[0] not in parts:
            first = name.station in ("sir", "master") or name.titles[-1] in ("aunt", "uncle", "cousin")
            lean[name.words[0]] += count if first else 0 if name.station in ("unmarried", "lady") else -count

    def sort(name: Name) -> Sort:
        if len(name.words) != 1:
            return Sort.FULL if name.words else Sort.SURNAME
        word = name.words[0]
        known, bare = is_first_name(word), not name.titles
        if lean[word] + 5 * (known and bare) + (known or bare) > 0:
            return Sort.FIRST
        return Sort.TITLED_SURNAME if name.titles else Sort.SURNAME

    return {name: sort(name) for name in names}
