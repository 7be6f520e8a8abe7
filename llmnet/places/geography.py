"""From place mentions and labelled pairs to places and placements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from llmnet.annotations import Annotations, Pair
from llmnet.cast.model import Cast
from llmnet.corrections.model import Corrections
from llmnet.identity.naming import by_span
from llmnet.lang import unique_ids
from llmnet.places.edits import correct
from llmnet.places.households import settle
from llmnet.places.model import Geography, Place, Placement
from llmnet.places.nesting import nest
from llmnet.places.unify import unify
from llmnet.text.document import Document

WIDEST_LENDER = 300
"""The radius in kilometres of the greatest place whose coordinates go to the invented ones inside it."""

_UNCORRECTED = Corrections()


def build_geography(
    document: Document, annotations: Annotations, cast: Cast, corrections: Corrections = _UNCORRECTED
) -> Geography:
    """Unify the place mentions, nest and locate the places, apply the user's corrections, and place the cast."""
    if not annotations.places:
        return Geography()
    known = {mention.end for mention in annotations.places}
    mentions = [*annotations.places, *(mention for mention in cast.places if mention.end not in known)]
    annotations = replace(annotations, places=tuple(sorted(mentions, key=lambda mention: (mention.start, mention.end))))
    drafts = unify(document, annotations, cast)
    nest(document, drafts)
    homes = settle(document, cast, drafts)
    drafts, changes = correct(document, [draft for draft in drafts if draft.mentions], annotations.places, corrections)
    drafts.sort(key=lambda draft: (-len(draft.mentions), min(mention.start for mention in draft.mentions)))
    ids = dict(zip(drafts, unique_ids([draft.label for draft in drafts]), strict=True))
    places = tuple(
        Place(
            id=place_id,
            name=draft.label,
            aliases=tuple(draft.aliases) or (draft.label,),
            kind=draft.kind,
            setting=draft.decide_setting(),
            mentions=tuple(sorted((mention.start, mention.end) for mention in draft.mentions)),
            scope=draft.scope,
            level=draft.level,
            within=next((ids[outer] for outer in draft.enclosing() if outer in ids), None),
            location=draft.location,
            located_by=place_id if draft.location else None,
        )
        for draft, place_id in ids.items()
    )
    housed = {person: ids[home.final] for person, home in homes.items() if home.final in ids}
    nested, unmapped = frozenset(ids[d] for d in ids if d.nested), frozenset(ids[d] for d in ids if not d.mapped)
    placements = _placements(document, annotations.pairs, cast, places)
    return _with_inherited(Geography(places, placements, housed, tuple(changes), nested, unmapped))


def enclose(geography: Geography, within: Mapping[str, str]) -> Geography:
    """Put places that are in none so far inside others, by id, as the scenes show that a room is in a house."""
    places = dict(geography.by_id)
    for inner, outer in within.items():
        top = places[outer]
        while top.within:
            top = places[top.within]
        if not places[inner].within and top.id != inner and inner not in geography.nested:
            places[inner] = replace(places[inner], within=outer)
    return _with_inherited(replace(geography, places=tuple(places.values())))


def _with_inherited(geography: Geography) -> Geography:
    """Give each place with no location of its own that of the nearest place around it, unless that is vast."""

    def located(place: Place) -> Place:
        lineage = geography.lineage(place.id)
        holder = next((p for p in lineage if p.located_by == p.id or p.id in geography.unmapped), place)
        if holder is place or not holder.location or holder.location.radius > WIDEST_LENDER:
            return place
        return replace(place, location=holder.location, located_by=holder.id)

    return replace(geography, places=tuple(map(located, geography.places)))


def _placements(
    document: Document, pairs: Sequence[Pair], cast: Cast, places: Sequence[Place]
) -> tuple[Placement, ...]:
    """One placement per character and place mention: "Anne ran to her room" puts her there once, not twice."""
    owners = [character.id for character in cast.characters for _ in character.mentions]
    mentions = [mention for character in cast.characters for mention in character.mentions]
    character_at = {span: owners[index] for span, index in by_span(document, mentions).items()}
    place_at = {span: place.id for place in places for span in place.mentions}
    holding = [
        pair
        for pair in pairs
        if pair.labels.validity == "VALID" and pair.labels.relation != "NO REL" and pair.person != pair.place
        if pair.person in character_at and pair.place in place_at
    ]
    best: dict[tuple[str, str, int], Pair] = {}
    for pair in sorted(holding, key=_remoteness):
        best.setdefault((character_at[pair.person], place_at[pair.place], pair.place[1]), pair)
    chosen = sorted(best.values(), key=lambda pair: (pair.place, pair.person))
    chapters = document.chapter_at([pair.place[0] for pair in chosen]).tolist()
    return tuple(
        Placement(
            character_at[pair.person],
            place_at[pair.place],
            pair.labels.relation,
            pair.labels.temporal_span,
            pair.labels.narrative_tense,
            pair.person,
            pair.place,
            chapter,
        )
        for pair, chapter in zip(chosen, chapters, strict=True)
    )


def _remoteness(pair: Pair) -> tuple[bool, int]:
    """Orders the evidence for a placement: the nearest mention first, and the owner inside the place's own last."""
    gap = max(pair.place[0] - pair.person[1], pair.person[0] - pair.place[1])
    return gap < 0, gap
