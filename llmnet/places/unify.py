"""Decides which place mentions refer to the same place."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from llmnet.annotations import Annotations, PlaceKind, PlaceMention
from llmnet.cast.model import Cast, Character
from llmnet.lang import alias_key
from llmnet.places.draft import Draft
from llmnet.places.homes import home_owners
from llmnet.places.lexicon import GENERAL, WORDS
from llmnet.places.model import Setting
from llmnet.places.names import false_names, join_names
from llmnet.places.namesakes import locate
from llmnet.places.phrases import Phrase, parse_phrase
from llmnet.places.usage import usage_of
from llmnet.text.document import Document

SCENE_GAP = 1000
"""After this many tokens without it, "the room" may be another room."""
CHAIN_REACH = 200
"""How many tokens back a chain is trusted to say what "there" or "the house" is."""


def unify(document: Document, annotations: Annotations, cast: Cast) -> list[Draft]:
    """Group mentions into places. Those that point at nothing known, and people's names, are left out."""
    phrases = phrases_of(document, annotations.places)
    names, rejected = gather_names(document, phrases, cast)
    for named in names.values():
        named.is_ship = usage_of(document, named).is_ship
    locate(document, list(names.values()), annotations.mentions)
    join_names(document, names)
    names = {words: draft.final for words, draft in names.items()}
    owners = {m.end: character for character in cast.characters for m in character.mentions}
    characters = {(m.start, m.end) for character in cast.characters for m in character.mentions}
    bare_homes = (p.shown[0] for p in phrases.values() if p.form == "pointer" and document.phrase(*p.shown) == "home")
    homes = home_owners(document, bare_homes, annotations.mentions)
    starts = [m.start for m in phrases]
    tokens, chapters = document.token_at(starts).tolist(), document.chapter_at(starts).tolist()

    drafts = list(dict.fromkeys(names.values()))
    kinds = {draft: draft.kind for draft in drafts}
    lasting: dict[Hashable, Draft] = {}
    in_scene: dict[Hashable, tuple[Draft, int]] = {}
    in_chain: dict[Hashable, tuple[Draft, int]] = {}
    for (mention, phrase), token, chapter in zip(phrases.items(), tokens, chapters, strict=True):
        if phrase.form == "name" and phrase.words in rejected:
            continue
        if phrase.form == "pointer" and homes.get(phrase.shown[0]) in characters:
            phrase = replace(phrase, form="owned", owner=homes[phrase.shown[0]])
        owner = owners.get(phrase.owner[1]) if phrase.owner and phrase.form != "indefinite" else None
        alias = _alias(document, phrase, owner)
        earlier = _recall(in_chain, (chapter, mention.chain), token - CHAIN_REACH)
        if phrase.form == "name":
            draft = names[phrase.words]
        elif earlier and _stands_for(phrase, earlier, kinds.get(earlier)):
            draft, alias = earlier, ""
        elif phrase.form == "pointer":
            continue
        elif key := _lasting_key(document, phrase, owner):
            if key not in lasting:
                lasting[key] = _lasting_draft(phrase, owner)
                lasting[key].within = (
                    None if "".join(phrase.words[-1:]) in WORDS["outside"] else names.get(phrase.anchor)
                )
                drafts.append(lasting[key])
            draft = lasting[key]
        else:
            key = (chapter, phrase.words, phrase.owner and document.phrase(*phrase.owner).lower())
            known = None if phrase.form == "indefinite" else _recall(in_scene, key, token - SCENE_GAP)
            draft = known or Draft(phrase, chapter=chapter)
            if not known:
                drafts.append(draft)
            in_scene[key] = draft, token
        draft.mentions[mention] = alias
        if mention.chain is not None and phrase.form != "pointer":
            in_chain[chapter, mention.chain] = draft, token
    _join_town(drafts, lasting.get(("unique", ("town",))))
    return [draft for draft in drafts if draft.mentions]


def _join_town(drafts: Sequence[Draft], town: Draft | None) -> None:
    """In a book that is set in Britain, "in town" and "to town" mean London."""
    real = [(draft, draft.entry) for draft in drafts if draft.entry]
    london = next((draft for draft, entry in real if (entry.name, entry.country) == ("London", "GB")), None)
    british = sum(len(draft.mentions) * (1 if entry.country == "GB" else -1) for draft, entry in real)
    if town and london and british > 0:
        bare = {mention: alias for mention, alias in town.mentions.items() if alias in ("town", "")}
        london.name = london.label
        london.mentions |= bare
        town.mentions = {mention: alias for mention, alias in town.mentions.items() if mention not in bare}


def phrases_of(document: Document, mentions: Iterable[PlaceMention]) -> dict[PlaceMention, Phrase]:
    """What each mention says."""
    return dict(_parsed(document, tuple(mentions)))


@lru_cache(maxsize=1)  # `llmnet open` asks again after every correction
def _parsed(document: Document, mentions: tuple[PlaceMention, ...]) -> dict[PlaceMention, Phrase]:
    vocabulary = set(document.words)
    return _distinct({m: parse_phrase(document.text, (m.start, m.end), vocabulary) for m in mentions})


def _distinct(phrases: Mapping[PlaceMention, Phrase]) -> dict[PlaceMention, Phrase]:
    """Leave out a mention that repeats a shorter one, and a fragment: "Shining Waters" in "Lake of Shining Waters"."""
    shortest = {phrase.shown: m for m, phrase in sorted(phrases.items(), key=lambda item: item[0].start - item[0].end)}
    kept = set()
    outer_end = name_end = -1
    for (_, end), mention in sorted(shortest.items(), key=lambda item: (item[0][0], -item[0][1])):
        phrase = phrases[mention]
        is_name = phrase.form == "name"
        if end > name_end and (end > outer_end or is_name or phrase.group):
            kept.add(mention)
        outer_end, name_end = max(outer_end, end), max(name_end, end if is_name and "and" not in phrase.words else -1)
    return {mention: phrase for mention, phrase in phrases.items() if mention in kept}


def _recall(seen: Mapping[Hashable, tuple[Draft, int]], key: Hashable, since: int) -> Draft | None:
    return seen[key][0] if key in seen and seen[key][1] >= since else None


def gather_names(
    document: Document, phrases: Mapping[PlaceMention, Phrase], cast: Cast
) -> tuple[dict[tuple[str, ...], Draft], set[tuple[str, ...]]]:
    """A draft for each name, and the names that are no place's."""
    names: dict[tuple[str, ...], Draft] = {}
    for mention, phrase in phrases.items():
        if phrase.form == "name":
            names.setdefault(phrase.words, Draft(phrase)).mentions[mention] = _alias(document, phrase, None)
    rejected = false_names(document, names, cast)
    return {words: draft for words, draft in names.items() if words not in rejected}, rejected


def _stands_for(phrase: Phrase, place: Draft, named_kind: PlaceKind | None) -> bool:
    """Whether a chain may be believed when it says that a phrase is a place mentioned before."""
    if phrase.form == "pointer":
        return bool(phrase.words)
    if phrase.form != "definite" or phrase.anchor or len(phrase.words) != 1:
        return False
    general = GENERAL.get(phrase.words[0])
    if named_kind and not place.phrase.group:
        return general == {"FAC": "building", "GPE": "territory", "LOC": "nature"}[named_kind]
    return phrase.words == place.phrase.words[-1:] or general == place.phrase.group


def _owned_noun(phrase: Phrase) -> tuple[str, ...]:
    """ "Mrs. Goddard's" and "her home" are her house."""
    return ("house",) if phrase.words in ((), ("home",), ("place",)) else phrase.words


def _lasting_key(document: Document, phrase: Phrase, owner: Character | None) -> Hashable:
    """What identifies a place throughout the book, or None if the phrase holds for one scene only."""
    if owner:
        return "owned", owner.id, _owned_noun(phrase)
    if phrase.form == "owned" and phrase.owner:
        possessor = document.phrase(*phrase.owner)
        is_name = possessor.split()[-1][0].isupper() and possessor.lower() not in WORDS["possessives"]
        return ("owned", alias_key(possessor), _owned_noun(phrase)) if is_name else None
    if phrase.form == "indefinite":
        return None
    if phrase.anchor:
        return "anchored", phrase.anchor, phrase.words
    noun = phrase.words[0]
    is_unique = noun in WORDS["unique"] or (phrase.form == "bare" and noun in WORDS["institutions"])
    is_naming = phrase.form == "definite" and noun in WORDS["naming"] and phrase.group in ("room", "building")
    return ("unique", phrase.words) if (is_unique and len(phrase.words) == 1) or is_naming else None


def _lasting_draft(phrase: Phrase, owner: Character | None) -> Draft:
    name = f"{owner.name}'s {' '.join(phrase.words)}" if owner and phrase.words else ""
    setting: Setting | None = "indoor" if owner and _owned_noun(phrase) == ("house",) else None
    return Draft(phrase, name, setting=setting, owner=owner.id if owner else None)


def _alias(document: Document, phrase: Phrase, owner: Character | None) -> str:
    """The mention as one could type it elsewhere: "her room" is "Anne's room", and "The room" is "the room"."""
    text = " ".join(re.sub('["“”‘]', "", document.phrase(*phrase.shown)).split()).replace(" 's", "'s")
    first, _, rest = text.partition(" ")
    if owner and phrase.owner and phrase.owner[1] <= phrase.shown[0]:
        return f"{owner.name}'s home"
    if owner and phrase.owner and document.phrase(*phrase.owner).lower() in WORDS["possessives"]:
        return f"{owner.name}'s {rest}"
    is_ordinary = first.lower() == "the" or (phrase.form != "name" and text[1:].islower() and "'" not in first)
    lowered = first.lower() + text[len(first) :] if first.lower() == "the" else text[:1].lower() + text[1:]
    return lowered if is_ordinary and not phrase.anchor else text
