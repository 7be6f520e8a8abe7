"""Looks names up in the bundled gazetteer. `data/README.md` gives its sources."""

import gzip
import re
from bisect import bisect_left
from functools import lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from llmnet.lang import alias_key
from llmnet.places.model import Location

Sort = Literal["part", "town", "region", "country", "continent", "river", "water"]
"""A `part` is a street or a sight that has only its city's position."""

_SAINT = re.compile(r"\b(?:saint|sainte|ste|sankt)\b")
_ALIKE = (("ph", "f"), ("ck", "k"), ("c", "k"), ("tz", "z"), ("z", "s"), ("ou", "u"), ("oo", "u"), ("y", "i"))
_SILENT = re.compile(r"(.)(?=\1)|(?<=[gkt])h|(?<=...)e(?=i$)|(?<=.....)s$")


class Entry(NamedTuple):
    """A real place. `fame` counts its names in other languages, and `inside` numbers the areas that hold it."""

    number: int
    name: str
    sort: Sort
    country: str
    location: Location
    population: int
    fame: int
    inside: frozenset[int]


class Candidate(NamedTuple):
    """An entry that a name may mean.

    The name is its `usual` one or a variant, and spelt `exactly` so or only much alike. WordNet may know the name as
    a place's (`listed`), and as a person's or a common word (`ambiguous`).
    """

    entry: Entry
    usual: bool
    exactly: bool
    listed: bool
    ambiguous: bool


def spelling(name: str) -> str:
    """A name without its article, accents and punctuation.

    >>> spelling("the Champs-Élysées"), spelling("Saint John's")
    ('champs elysees', 'st johns')
    """
    words = " ".join(re.findall(r"[^\W_]+", alias_key(name).replace("'", "")))
    return _SAINT.sub("st", words.removeprefix("the "))


def search_key(name: str) -> str:
    """What the old and new spellings of a name have in common.

    >>> search_key("Surry") == search_key("Surrey"), search_key("Strasburgh") == search_key("Strasbourg")
    (True, True)
    """
    key = spelling(name).replace(" ", "")
    for letters, plain in _ALIKE:
        key = key.replace(letters, plain)
    return _SILENT.sub("", key)


@lru_cache(maxsize=1)
def look_up(names: frozenset[str]) -> dict[str, list[Candidate]]:
    """The candidates for each name. The files are searched as sorted lines, and are not kept in memory."""
    index, entries = _lines("names"), _lines("entries")
    found = {}
    for name in names:
        key, candidates = search_key(name).encode(), []
        for line in index[bisect_left(index, key + b"\t") : bisect_left(index, key + b"\n")]:
            _, spelt, number, flags = line.decode().split("\t")
            entry = _entry(int(number), entries[int(number)].decode())
            exactly = (spelt or key.decode()) == spelling(name).replace(" ", "")
            if exactly or (len(key) >= (4 if "u" in flags else 6) and entry.sort != "country"):
                candidates.append(Candidate(entry, "u" in flags, exactly, "l" in flags, "a" in flags))
        best = {c.entry.number: c for c in sorted(candidates, key=lambda c: (c.exactly, c.usual))}
        found[name] = list(best.values())
    return found


def _lines(name: str) -> list[bytes]:
    return gzip.decompress((files("llmnet.places") / "data" / f"{name}.tsv.gz").read_bytes()).split(b"\n")


def _entry(number: int, line: str) -> Entry:
    name, sort, country, latitude, longitude, radius, population, fame, inside = line.split("\t")
    location = Location(float(latitude), float(longitude), float(radius))
    areas = frozenset(map(int, inside.split()))
    return Entry(number, name, sort, country, location, int(population), int(fame), areas)  # type: ignore[arg-type]
