"""The tables about places."""

from collections import Counter
from collections.abc import Iterator

from llmnet.output.csv_file import Table
from llmnet.output.evidence import excerpts_of_placements
from llmnet.places import Mobility
from llmnet.places.model import Place
from llmnet.result import Result
from llmnet.scenes.journeys import Journey

MOBILITY_COLUMNS = ("mobility", "expected_mobility", "in_placements", "indoor", "outdoor", "indoor_share")
JOURNEY_COLUMNS = ("distance_km", "mapped_scenes")

_PLACES = (
    "id", "name", "kind", "setting", "scope", "aliases", "mentions", "placements",
    "level", "within", "latitude", "longitude", "radius_km", "located_by",
)  # fmt: skip
_PLACEMENTS = (
    "character", "place", "relation", "temporal_span", "narrative_tense",
    "character_start", "character_end", "place_start", "place_end", "chapter",
    "character_text", "place_text", "evidence",
)  # fmt: skip


def mobility_cells(mobility: Mobility | None) -> tuple[object, ...]:
    """A character's cells under `MOBILITY_COLUMNS`. `None` is a character who is IN no place."""
    m = mobility or Mobility()
    expected, share = (None if value is None else round(value, 4) for value in (m.expected_places, m.indoor_share))
    return m.places, expected, m.placements, m.indoor, m.outdoor, share


def journey_cells(journey: Journey | None) -> tuple[object, ...]:
    """A character's cells under `JOURNEY_COLUMNS`. Someone with no scene on the map has no distance, rather than 0."""
    return (round(journey.distance), journey.scenes) if journey else (None, 0)


def place_tables(result: Result) -> dict[str, Table]:
    """The tables by name. Without places, they have no rows."""
    used = Counter(placement.place for placement in result.geography.placements)
    places = (
        (p.id, p.name, p.kind, p.setting, p.scope, "|".join(p.aliases), len(p.mentions), used[p.id], *_position(p))
        for p in result.geography.places
    )
    return {
        "places": Table(_PLACES, places),
        "placements": Table(_PLACEMENTS, _placement_rows(result)),
    }


def _position(place: Place) -> tuple[object, ...]:
    return place.level, place.within, *(place.location or (None, None, None)), place.located_by


def _placement_rows(result: Result) -> Iterator[tuple[object, ...]]:
    placements = result.geography.placements
    for p, evidence in zip(placements, excerpts_of_placements(result.document, placements), strict=True):
        spans = p.character_span, p.place_span, (evidence.start, evidence.end)
        texts = (result.document.phrase(*span) for span in spans)
        labels = p.relation, p.temporal_span, p.narrative_tense
        yield p.character, p.place, *labels, *p.character_span, *p.place_span, p.chapter, *texts
