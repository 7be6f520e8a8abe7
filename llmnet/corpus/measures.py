"""The comparisons within one book, from its tables. The book is the unit that `analyses` resamples."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from llmnet.places.movement import SAMPLE, expected_distinct

Row = Mapping[str, str]
Means = tuple[float, float] | None
"""A book's value for the first and the second kind of character, or None if it lacks either."""

NAMED_SAMPLE = 10
SCENE_SAMPLE = 10
MIN_SETTINGS = 5
MATCH_RATIO = 1.25
RAW, EQUAL = "none", "equal sample"


@dataclass(frozen=True, slots=True)
class Comparison:
    """One measure, compared between two kinds of character under one control."""

    analysis: str
    measure: str
    control: str
    first: str
    second: str


@dataclass(frozen=True)
class BookTables:
    """The rows of one book's `characters.csv`, `places.csv` and `placements.csv`."""

    characters: Sequence[Row]
    places: Sequence[Row]
    placements: Sequence[Row]

    @property
    def protagonist(self) -> Row | None:
        """The most mentioned character. After LLM-E2E nobody has mentions, so there is none."""
        return max(filter(_mentions, self.characters), key=_mentions, default=None)


def measure_book(book: BookTables) -> dict[Comparison, Means]:
    """Every comparison, always in the same order."""
    places = {place["id"]: place for place in book.places}
    visits: dict[str, Counter[str]] = defaultdict(Counter)
    for placement in book.placements:
        if placement["relation"] == "IN":
            visits[placement["character"]][placement["place"]] += 1
    return _mobility(book, visits, places) | _distance(book) | _indoor_share(book, visits, places) | _centrality(book)


def _mentions(character: Row) -> int:
    return int(character["mentions"] or 0)


def _means(first: Iterable[float | None], second: Iterable[float | None]) -> Means:
    one, other = ([value for value in values if value is not None] for values in (first, second))
    return (fmean(one), fmean(other)) if one and other else None


def _genders(book: BookTables) -> tuple[list[Row], list[Row]]:
    women, men = ([c for c in book.characters if c["gender"] == gender] for gender in ("female", "male"))
    return women, men


def _mobility(
    book: BookTables, visits: Mapping[str, Counter[str]], places: Mapping[str, Row]
) -> dict[Comparison, Means]:
    hero = book.protagonist["id"] if book.protagonist else ""

    def compare(value: Callable[[Counter[str]], float | None]) -> Means:
        others = (value(counts) for character, counts in visits.items() if character != hero)
        return _means([value(visits[hero])] if hero in visits else [], others)

    def in_sample(counts: Counter[str]) -> float | None:
        return expected_distinct(counts.values(), SAMPLE)

    def named_in_sample(counts: Counter[str]) -> float | None:
        return expected_distinct((n for place, n in counts.items() if places[place]["scope"] == "name"), NAMED_SAMPLE)

    variants = (("places", EQUAL, in_sample), ("named places", EQUAL, named_in_sample), ("places", RAW, len))
    return {
        Comparison("mobility", measure, control, "protagonist", "others"): compare(value)
        for measure, control, value in variants
    }


def _distance(book: BookTables) -> dict[Comparison, Means]:
    """The equal sample is the expected distance in `SCENE_SAMPLE` of the steps from one mapped scene to the next."""
    hero = book.protagonist

    def compare(least: int, value: Callable[[float, int], float]) -> Means:
        counted = [c for c in book.characters if int(c.get("mapped_scenes") or 0) >= least]
        values = [(c is hero, value(float(c["distance_km"]), int(c["mapped_scenes"]))) for c in counted]
        return _means((km for is_hero, km in values if is_hero), (km for is_hero, km in values if not is_hero))

    variants = {
        EQUAL: compare(SCENE_SAMPLE + 1, lambda km, scenes: km * SCENE_SAMPLE / (scenes - 1)),
        RAW: compare(1, lambda km, _: km),
    }
    return {
        Comparison("distance", "km", control, "protagonist", "others"): means for control, means in variants.items()
    }


def _indoor_share(
    book: BookTables, visits: Mapping[str, Counter[str]], places: Mapping[str, Row]
) -> dict[Comparison, Means]:
    def share(characters: Iterable[Row], least: int) -> float | None:
        settings = Counter(places[p]["setting"] for c in characters for p in visits.get(c["id"], Counter()).elements())
        known = settings["indoor"] + settings["outdoor"]
        return settings["indoor"] / known if known >= least else None

    women, men = _genders(book)
    each = _means((share([c], MIN_SETTINGS) for c in women), (share([c], MIN_SETTINGS) for c in men))
    pooled = _means([share(women, MIN_SETTINGS)], [share(men, MIN_SETTINGS)])
    return {
        Comparison("indoor share", "indoor share", control, "female", "male"): means
        for control, means in ((EQUAL, each), (RAW, pooled))
    }


def _centrality(book: BookTables) -> dict[Comparison, Means]:
    """Degree and PageRank are scaled so that casts of different sizes can be averaged."""
    size = len(book.characters)
    scales = {"degree": 1 / max(size - 1, 1), "betweenness": 1, "pagerank": size}
    everyone = _genders(book)
    return {
        Comparison("centrality", measure, control, "female", "male"): _means(
            (float(c[measure]) * scale for c in women), (float(c[measure]) * scale for c in men)
        )
        for control, (women, men) in ((EQUAL, match_by_mentions(*everyone)), (RAW, everyone))
        for measure, scale in scales.items()
    }


def match_by_mentions(first: Sequence[Row], second: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Pair off characters whose mentions differ by at most `MATCH_RATIO`, the closest first. The rest are left out."""
    levels: dict[int, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, characters in enumerate((first, second)):
        for character in characters:
            levels[_mentions(character)][side].append(character)
    counts = [count for count in levels if count]
    close = sorted(
        (max(a, b) / min(a, b), a, b) for a in counts for b in counts if max(a, b) <= MATCH_RATIO * min(a, b)
    )
    matched: tuple[list[Row], list[Row]] = [], []
    for _, a, b in close:
        size = min(len(levels[a][0]), len(levels[b][1]))
        for side, waiting in enumerate((levels[a][0], levels[b][1])):
            # Evenly spread, since tables may list equally mentioned characters in an order that is not neutral.
            for index in reversed([(2 * i + 1) * len(waiting) // (2 * size) for i in range(size)]):
                matched[side].append(waiting.pop(index))
    return matched
