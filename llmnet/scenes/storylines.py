"""The story as lines: a band for each place, and in it a lane for each character who goes there.

The report and the figure for print draw the same layout.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from math import ceil, floor
from typing import NamedTuple

from llmnet.options import PlaceLevel
from llmnet.places.model import Geography
from llmnet.scenes.itineraries import place_at_level
from llmnet.scenes.model import Scene
from llmnet.text.document import Chapter

STEPS = 64
"""About how many steps the story is cut into. In each, a character is drawn where they spend most of it."""
MARGIN = 1.1
"""The room above and below a band's lanes, which are 1 apart."""
_BEND = 0.3
"""How much of a step a run gives up at each end, to leave room for a move."""

Stays = dict[str, dict[int, str | None]]
"""For each character, the place at each step in which they are present. `None` is any place without a band."""


class Band(NamedTuple):
    """A place's id, or `None` for all the others, and how far it reaches from the top."""

    place: str | None
    top: float
    bottom: float


class Run(NamedTuple):
    """A stretch in which a character is on stage in one lane. Chapter `n` reaches from `n - 0.5` to `n + 0.5`.

    The line leaves the lane of the run before at `turn`, and bends to reach this one at `start`.
    """

    turn: float
    start: float
    end: float
    lane: float


class Storylines(NamedTuple):
    """The bands from the top, and each character's runs in order."""

    bands: list[Band]
    lines: dict[str, list[Run]]


def storylines(
    scenes: Sequence[Scene],
    chapters: Sequence[Chapter],
    geography: Geography,
    characters: Sequence[str],
    level: PlaceLevel = "named",
    places: int = 10,
) -> Storylines:
    """The lines of some characters, through the `places` where they spend the most steps."""
    step = 1 / round(STEPS / len(chapters)) if len(chapters) <= STEPS else float(round(len(chapters) / STEPS))
    stays = _in_bands(_stays(scenes, chapters, geography, characters, level, step), geography, places)
    lanes: dict[tuple[str, str | None], float] = {}
    bands, top = [], 0.0
    for place in _order(stays, geography):
        visitors = [character for character in stays if place in stays[character].values()]
        lanes |= {(character, place): top + MARGIN + lane for lane, character in enumerate(visitors)}
        bands.append(Band(place, top, top := top + 2 * MARGIN + len(visitors) - 1))
    lines = {
        character: _runs({at: lanes[character, place] for at, place in own.items()}, step, len(chapters))
        for character, own in stays.items()
    }
    return Storylines(bands, lines)


def _runs(lanes: Mapping[int, float], step: float, chapters: int) -> list[Run]:
    runs: list[Run] = []
    for (_, lane), run in groupby(enumerate(lanes), lambda item: (item[1] - item[0], lanes[item[1]])):
        steps = [at for _, at in run]
        start, end = (steps[0] + _BEND) * step, min((steps[-1] + 1) * step, chapters) - _BEND * step
        turn = max(runs[-1].end if runs else start + 0.5, start + 0.5 - 4 * _BEND * step)
        runs.append(Run(turn, start + 0.5, max(start, end) + 0.5, lane))
    return runs


def along_chapters(chapter: Chapter, offset: int) -> float:
    """Where an offset lies on an axis that has the middle of each chapter at its number."""
    return chapter.number - 0.5 + (offset - chapter.start) / max(chapter.end - chapter.start, 1)


def _stays(
    scenes: Sequence[Scene],
    chapters: Sequence[Chapter],
    geography: Geography,
    characters: Sequence[str],
    level: PlaceLevel,
    step: float,
) -> Stays:
    spent: dict[str, dict[int, dict[str | None, float]]] = {character: {} for character in characters}
    for scene in scenes:
        place = place_at_level(geography, scene, level)
        start, end = ((along_chapters(chapters[scene.chapter - 1], at) - 0.5) / step for at in (scene.start, scene.end))
        for at in range(floor(start), ceil(end)) if place else ():
            for character in spent.keys() & scene.present:
                own = spent[character].setdefault(at, defaultdict(float))
                own[place] += min(end, at + 1) - max(start, at)
    most = {c: {at: max(own, key=own.__getitem__) for at, own in steps.items()} for c, steps in spent.items()}
    return {character: steps for character, steps in most.items() if steps}


def _in_bands(stays: Stays, geography: Geography, most: int) -> Stays:
    """The least visited places give way, one by one, to the place that holds them, or else to `None`."""
    counts = Counter(place for own in stays.values() for place in own.values() if place)
    moved: dict[str | None, str | None] = {}
    while len(counts) > most:
        least = min(reversed(counts), key=counts.__getitem__)
        count, outer = counts.pop(least), [p.id for p in geography.lineage(least)[1:] if p.id not in moved]
        shared = (p for p in outer if any(p == around.id for kept in counts for around in geography.lineage(kept)))
        moved[least] = heir = next((p for p in outer if p in counts), None) or next(shared, None)
        if heir:
            counts[heir] += count

    def band(place: str | None) -> str | None:
        return band(moved[place]) if place in moved else place

    return {character: {at: band(place) for at, place in own.items()} for character, own in stays.items()}


def _order(stays: Stays, geography: Geography) -> list[str | None]:
    """The bands, with those in one town or region together, moved about until the lines travel no less far."""
    firsts = sorted((at, place or "") for own in stays.values() for at, place in own.items())
    order = list(dict.fromkeys(place for _, place in firsts if place))
    moves = Counter((a, b) for own in stays.values() for a, b in pairwise(own.values()) if a and b and a != b)
    around = {place: {outer.id for outer in geography.lineage(place) if outer.level != "country"} for place in order}
    ties = {(a, b): moves[a, b] + 3 * len(around[a] & around[b]) for a in order for b in order if a != b}
    ties = {pair: weight for pair, weight in ties.items() if weight}
    while True:
        tried = [[*rest[:to], place, *rest[to:]] for place in order for rest in [[p for p in order if p != place]]
                 for to in range(len(order))]  # fmt: skip
        best = min([order, *tried], key=lambda own: _travel(own, ties))
        if best is order:
            return [*order, *([None] if any(place == "" for _, place in firsts) else [])]
        order = best


def _travel(order: Sequence[str], ties: Mapping[tuple[str, str], int]) -> int:
    rank = {place: at for at, place in enumerate(order)}
    return sum(weight * abs(rank[first] - rank[second]) for (first, second), weight in ties.items())
