"""Figures of a whole book, for its network and its speech, and how they differ between groups of books."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from llmnet.corpus.analyses import ALL_BOOKS, MIN_BOOKS, NO_VALUE, book_sets, bounds, estimate_means
from llmnet.corpus.measures import Row
from llmnet.evaluation.intervals import Estimate
from llmnet.network.structure import MEASURES

MAIN = tuple(f"main_{measure}" for measure in MEASURES)
SPEECH = ("women_word_share", "women_turn_share", "between_women_share", "between_men_share", "uncertain_share")
PROFILE = (*MEASURES, *MAIN, "spoken_words", *SPEECH)

Profile = dict[str, float]


@dataclass(frozen=True)
class GroupMean:
    """One measure in one group of books. `difference` is its `mean` less that of the books in the other groups."""

    measure: str
    group: str
    values: Mapping[str, float]
    mean: Estimate | None = None
    difference: Estimate | None = None

    @property
    def bounds(self) -> tuple[float | None, float | None, float | None]:
        """The mean, low and high, each None where there are too few books for it."""
        return bounds(self.mean)

    @property
    def verdict(self) -> str:
        """What the interval of the difference allows one to say. All books together are compared with nothing."""
        if self.group in (ALL_BOOKS, NO_VALUE):
            return ""
        if not self.difference:
            return "too few books"
        if self.difference.low <= 0 <= self.difference.high:
            return "no clear difference"
        return f"{'higher' if self.difference.low > 0 else 'lower'} than the rest"


def profile_book(measures: Sequence[Row], by_gender: Sequence[Row]) -> Profile:
    """Those of the `PROFILE` that a book has, from the rows of its `measures.csv` and `speech_by_gender.csv`."""
    cells = {f"{'main_' if row['cast'] == 'main' else ''}{name}": row[name] for row in measures for name in MEASURES}
    if genders := {row["gender"]: row for row in by_gender}:
        women, men = genders["female"], genders["male"]
        shares = women["word_share"], women["turn_share"], women["same_gender_share"], men["same_gender_share"]
        cells |= zip(SPEECH, shares, strict=False)
    profile: Profile = {name: float(cell) for name, cell in cells.items() if cell}
    sure, uncertain = (sum(int(row[column]) for row in by_gender) for column in ("words", "uncertain_words"))
    if by_gender:
        profile["spoken_words"] = sure + uncertain
    if sure + uncertain:
        profile["uncertain_share"] = round(uncertain / (sure + uncertain), 4)
    return profile


def compare_groups(profiles: Mapping[str, Profile], groups: Mapping[str, str]) -> tuple[GroupMean, ...]:
    """Each measure's mean over all books, then in each group. `groups` is empty, or has each book's."""
    sets = book_sets(list(profiles), groups)
    grouped = [book for group, books in sets if group not in (ALL_BOOKS, NO_VALUE) for book in books]
    means = []
    for measure in (*MAIN, *SPEECH, "characters", *MEASURES):
        known = {book: profile[measure] for book, profile in profiles.items() if measure in profile}
        for group, books in sets:
            own = {book: known[book] for book in books if book in known}
            rest = [known[book] for book in grouped if book in known and book not in own]
            mean = estimate_means([(value,) for value in own.values()])[0] if own else None
            difference = None if group == NO_VALUE else _difference(list(own.values()), rest)
            means.append(GroupMean(measure, group, own, mean, difference))
    return tuple(means)


def _difference(first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """The difference of two means, with Welch's 95% interval."""
    from scipy.special import stdtrit  # scipy.stats takes most of a second to import

    if min(len(first), len(second)) < MIN_BOOKS:
        return None
    errors = [(stdev(side) ** 2 / len(side), len(side) - 1) for side in (first, second)]
    variance = sum(error for error, _ in errors)
    reach = variance**0.5 * stdtrit(variance**2 / sum(e**2 / df for e, df in errors), 0.975) if variance else 0
    value = round(fmean(first) - fmean(second), 9)
    return Estimate(value, value - float(reach), value + float(reach), len(first))
