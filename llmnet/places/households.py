"""Decides which family lives in each named house, and joins "Anne's home" to that name."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from llmnet.cast.model import Cast, Character
from llmnet.lang.en.names import parse_name
from llmnet.places.draft import Draft
from llmnet.places.lexicon import WORDS
from llmnet.text.document import Document

REACH = 20
"""A person and a place are named together within this many tokens."""
SPOKEN = 0.5
"""What that counts for in speech, where people talk of each other's houses."""
ENOUGH, LEAD = 3.5, 1.0
"""The score that makes a house a family's, and by how much it must beat any other family's that has no house."""
OFTEN = 15
"""A house with fewer mentions needs a cue."""

Family = list[Character]


class Ties(NamedTuple):
    """A row for each place and a column for each family.

    `surprise` is how many standard deviations more they are named together than the family is with any place, `share`
    the part of the place's mentions that the family is near, and `cues` the words that say that it lives there.
    """

    surprise: np.ndarray
    share: np.ndarray
    cues: np.ndarray
    mentions: np.ndarray


def families_of(cast: Cast) -> dict[tuple[str, ...], Family]:
    """The characters by surname. Mr. and Mrs. John Knightley keep house apart from Mr. Knightley."""
    families = defaultdict(list)
    plain = {name.words for c in cast.characters if (name := parse_name(c.name)).station == "mr"}
    for character in cast.characters:
        own = parse_name(character.name)
        names = (own, *map(parse_name, character.aliases))
        full = next((name for name in names if name.words[1:] or (name.words and name.station)), own)
        is_apart = full.station in ("mr", "married") and full.words[-1:] in plain
        families[(full.words if is_apart else full.words[-1:]) or (character.id,)].append(character)
    return dict(families)


def _cue(between: Sequence[str]) -> float:
    """What the words between a person and a place say of the one living at the other."""
    words = [word.lower() for word in between if word not in ("the", ",")]
    if words == ["of"]:
        return 2
    if not words or words[-1] not in ("at", "in", "to", "of") or not WORDS["clause_ends"].isdisjoint(words):
        return 0
    return 1.5 * (not WORDS["dwelling"].isdisjoint(words[-3:]))


def _evidence(document: Document, families: Sequence[Family], places: Sequence[Draft]) -> Ties:
    people = sorted((m.end, number) for number, family in enumerate(families) for c in family for m in c.mentions)
    ends, who = document.token_after([end for end, _ in people]), np.array([number for _, number in people], dtype=int)
    together, cues = np.zeros((2, len(places), len(families)))
    spoken, counts = document.spoken(), np.zeros((len(places), 1))
    for row, draft in enumerate(places):
        tokens = document.token_at([mention.start for mention, alias in draft.mentions.items() if alias])
        bounds = np.searchsorted(ends, tokens[:, None] + (-REACH, 0, REACH), side="right")
        for token, (first, before, last) in zip(tokens.tolist(), bounds.tolist(), strict=True):
            together[row, who[first:last]] += (weight := SPOKEN if spoken[token] else 1)
            counts[row] += weight
            if before and token - ends[before - 1] <= 5:
                cues[row, who[before - 1]] += _cue(document.words[ends[before - 1] : token])
    expected = counts * together.sum(axis=0) / max(counts.sum(), 1)
    return Ties((together - expected) / np.sqrt(expected + 1), together / np.maximum(counts, 1), cues, counts)


def settle(document: Document, cast: Cast, drafts: Sequence[Draft]) -> dict[str, Draft]:
    """Each character's home, by id. Their house is joined to its name, or else put in the town or street they live in.

    A house goes to the one family that is most tied to it, since its guests are named with it as often as its owners.
    """
    families = families_of(cast)
    named = [draft for draft in drafts if draft.scope == "name"]
    ties = _evidence(document, list(families.values()), named)
    cues = ties.cues * np.array([[draft.level in ("house", "town")] for draft in named], dtype=bool).reshape(-1, 1)
    cues *= cues >= 0.7 * cues.sum(axis=0)
    addresses = {
        member.id: named[row] for row, column in np.argwhere(cues >= 2) for member in list(families.values())[column]
    }
    is_shared = np.count_nonzero(ties.surprise >= ENOUGH, axis=1, keepdims=True) > 1
    scores = (ties.surprise + 6 * ties.share + np.minimum(cues, 2)) * (
        (cues > 0) | (ties.mentions >= OFTEN) & ~is_shared
    )
    for row, draft in enumerate(named):
        *proper, noun = draft.phrase.words
        if (
            draft.level != "house"
            or draft.is_ship
            or draft.entry
            or not WORDS["public"].union(WORDS["urban"]).isdisjoint((noun, *proper[:1]))
        ):
            scores[row] = 0
        elif noun in WORDS["seats"] and tuple(proper) in families:
            scores[row, list(families).index(tuple(proper))] += 10

    homes: dict[str, Draft] = {}
    while scores.size and scores.max() >= ENOUGH:
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        best, scores[row, column] = scores[row, column], 0
        if best >= scores[row].max() + LEAD:
            homes |= {member.id: named[row] for member in list(families.values())[column]}
            scores[:, column] = 0
        scores[row] = 0
    _join(drafts, homes, _couples(cast), addresses)
    return addresses | homes


def _join(
    drafts: Sequence[Draft], homes: dict[str, Draft], spouses: dict[str, str], addresses: dict[str, Draft]
) -> None:
    for draft in drafts:
        if draft.owner and "".join(draft.phrase.words) in WORDS["homes"] | {""}:
            home = homes.setdefault(draft.owner, homes.get(spouses.get(draft.owner, "")) or draft)
            if home is not draft:
                home.absorb(draft)
            elif not draft.within:
                draft.within = addresses.get(draft.owner)
    for draft in drafts:
        if draft.owner in homes and draft.level == "room" and draft.phrase.words[-1] not in WORDS["lodgings"]:
            draft.within = draft.within or homes[draft.owner]


def _couples(cast: Cast) -> dict[str, str]:
    """The id of Mrs. Cole by that of Mr. Cole, and the reverse."""
    ids = {((name := parse_name(c.name)).station, name.words): c.id for c in cast.characters}
    wives = {
        id: ids["married", words] for (title, words), id in ids.items() if title == "mr" and ("married", words) in ids
    }
    return wives | {wife: husband for husband, wife in wives.items()}
