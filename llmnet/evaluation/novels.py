"""A cast against a whole novel's labels: who is named, who is meant and who speaks."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from llmnet.cast.model import Cast
from llmnet.datasets.pdnc import Item, Novel, Task
from llmnet.evaluation.matching import best_matching

TASKS: tuple[Task, ...] = get_args(Task)
NOVEL_MEASURES = (
    *TASKS,
    *(f"{task}_{gender}" for task in (*TASKS, "gender") for gender in ("female", "male")),
    "gender",
    "gender_unknown",
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a gold item: the id of the character that got it, and the gold person matched to that one.

    The verdict is `right`; `missed`, given to nobody; `confused`, given to another person's match; or `split`, given
    to a character that matches no gold person.
    """

    item: Item
    character: str | None
    taken_for: str | None

    @property
    def verdict(self) -> str:
        if self.character is None:
            return "missed"
        return "right" if self.taken_for == self.item.person else "confused" if self.taken_for else "split"


@dataclass(frozen=True)
class NovelScore:
    """Percentages by measure, every item's outcome, and the character id matched to each gold person."""

    scores: Mapping[str, float]
    outcomes: tuple[Outcome, ...]
    matched: Mapping[str, str]


def score_novel(cast: Cast, novel: Novel) -> NovelScore:
    """Score a cast whose offsets are into `novel.text`. A measure with nothing to count is left out."""
    given = list(zip(novel.items, _recipients(cast, novel), strict=True))
    ids, people = sorted(character.id for character in cast.characters), sorted(novel.people)
    row, column = {key: i for i, key in enumerate(ids)}, {key: i for i, key in enumerate(people)}
    shared = Counter((row[who], column[item.person]) for item, who in given if who and item.task != "speakers")
    person_of = {ids[r]: people[c] for r, c in best_matching(shared).items()}
    outcomes = tuple(Outcome(item, who, person_of.get(who or "")) for item, who in given)

    marks: dict[str, list[bool]] = defaultdict(list)
    for outcome in outcomes:
        task, gender = outcome.item.task, novel.people[outcome.item.person].gender
        for measure in (task, f"{task}_{gender}"):
            marks[measure].append(outcome.verdict == "right")
    for character in cast.characters:
        if character.id in person_of and (gender := novel.people[person_of[character.id]].gender) != "unknown":
            for measure in ("gender", f"gender_{gender}"):
                marks[measure].append(character.gender == gender)
            marks["gender_unknown"].append(character.gender == "unknown")
    scores = {measure: 100 * fmean(marks[measure]) for measure in NOVEL_MEASURES if marks[measure]}
    return NovelScore(scores, outcomes, {person: key for key, person in person_of.items()})


def _recipients(cast: Cast, novel: Novel) -> list[str | None]:
    """For each gold item, the id of the character that the cast gives it to."""
    mentions = sorted((m.start, m.end, character.id) for character in cast.characters for m in character.mentions)
    ending_at = {end: key for _, end, key in mentions}  # of several that end together, the shortest comes last
    innermost = dict(sorted((item.end, item.start) for item in novel.items if item.task != "speakers"))
    speeches = sorted(cast.speeches, key=lambda speech: speech.start)
    starts = [speech.start for speech in speeches]

    def recipient(item: Item) -> str | None:
        if item.task != "speakers":
            return ending_at.get(item.end) if innermost[item.end] == item.start else None
        before = bisect_right(starts, item.start)
        return speeches[before - 1].speaker if before and item.start < speeches[before - 1].end else None

    return list(map(recipient, novel.items))
