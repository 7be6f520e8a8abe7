"""Decides which place mentions refer to the same place."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from llmnet.annotations import Annotations, PlaceKind, PlaceMention
from llmnet.cast.model import Cast, Character
from llmnet.lang import alias_key
from llmnet.places.homes import home_owners
from llmnet.places.lexicon import GENERAL, WORDS, setting_of
from llmnet.places.model import Scope, Setting
from llmnet.places.phrases import Phrase, parse_phrase
from llmnet.text.document import Document

SCENE_GAP = 1000
"""After this many tokens without it, "the room" may be another room."""
CHAIN_REACH = 200
"""How many tokens back a chain is trusted to say what "there" or "the house" is."""


@dataclass(eq=False)
class Draft:
    """A place being put together. Each mention has the alias that it gave, or "" if it only points here."""

    phrase: Phrase
    name: str = ""
    chapter: int | None = None
    setting: Setting | None = None
    mentions: dict[PlaceMention, str] = field(default_factory=dict)

    @property
    def aliases(self) -> list[str]:
        return [alias for alias, _ in Counter(filter(None, self.mentions.values())).most_common()]

    @property
    def kind(self) -> PlaceKind:
        votes = Counter(mention.kind for mention, alias in self.mentions.items() if alias)
        return (votes or Counter(mention.kind for mention in self.mentions)).most_common(1)[0][0]

    @property
    def label(self) -> str:
        """The name to show. A place that lasts for one scene is told from its namesakes by its chapter."""
        return self.name or self.aliases[0] + (f" (ch. {self.chapter})" if self.chapter else "")

    @property
    def scope(self) -> Scope:
        return "name" if self.phrase.form == "name" else "scene" if self.chapter else "book"

    def decide_setting(self) -> Setting:
        return self.setting or setting_of(self.phrase.group, self.kind, name=self._own_name)

    @property
    def _own_name(self) -> str:
        return next(iter(self.aliases), self.name) if self.phrase.form == "name" else ""

    def absorb(self, other: "Draft") -> None:
        self.mentions |= other.mentions
        other.mentions = {}


def unify(document: Document, annotations: Annotations, cast: Cast) -> list[Draft]:
    """Group mentions into places. Those that point at nothing known, and people's names, are left out."""
    vocabulary = set(document.words)
    phrases = _distinct({m: parse_phrase(document.text, (m.start, m.end), vocabulary) for m in annotations.places})
    names, rejected = _gather_names(document, phrases, cast)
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
    return drafts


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


def _gather_names(
    document: Document, phrases: Mapping[PlaceMention, Phrase], cast: Cast
) -> tuple[dict[tuple[str, ...], Draft], set[tuple[str, ...]]]:
    """The named places by each of their names, and those that are more often a person's, or list several places."""
    names: dict[tuple[str, ...], Draft] = {}
    for mention, phrase in phrases.items():
        if phrase.form == "name":
            names.setdefault(phrase.words, Draft(phrase)).mentions[mention] = _alias(document, phrase, None)
    as_person = Counter(
        alias_key(document.phrase(m.start, m.end)) for c in cast.characters for m in c.mentions if m.kind == "name"
    )
    people = {words for words, draft in names.items() if as_person[alias_key(draft.label)] >= len(draft.mentions)}
    lists = {words for words in names if "and" in words and words[: words.index("and")] in names}
    names = {words: draft for words, draft in names.items() if words not in people and words not in lists}
    _join_short_names(names)
    return names, people | lists


def _join_short_names(names: dict[tuple[str, ...], Draft]) -> None:
    """Join "Donwell" and "the Abbey" to "Donwell Abbey", unless the short name has several long ones or is a town's."""
    longer: dict[tuple[str, ...], list[Draft]] = defaultdict(list)
    for words, draft in names.items():
        if len(words) > 1 and words[-1] in WORDS["optional"]:
            longer[words[:-1]].append(draft)
            longer[words[-1:]].append(draft)
    for words, drafts in longer.items():
        full = max(drafts, key=lambda draft: len(draft.mentions))
        short = names.get(words)
        dominant = len(full.mentions) >= 0.8 * sum(len(draft.mentions) for draft in drafts) > 0
        if not short or short is full or not dominant:
            continue
        if words == full.phrase.words[-1:] or short.kind == full.kind != "GPE":
            full.name = full.label
            names.update(dict.fromkeys((words, short.phrase.words), full))
            full.absorb(short)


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
    return Draft(phrase, name, setting="indoor" if owner and _owned_noun(phrase) == ("house",) else None)


def _alias(document: Document, phrase: Phrase, owner: Character | None) -> str:
    """The mention as one could type it elsewhere: "her room" is "Anne's room", and "The room" is "the room"."""
    text = " ".join(re.sub('["“”‘]', "", document.phrase(*phrase.shown)).split()).replace(" 's", "'s")
    first, _, rest = text.partition(" ")
    if owner and phrase.owner and phrase.owner[1] <= phrase.shown[0]:
        return f"{owner.name}'s home"
    if owner and phrase.owner and document.phrase(*phrase.owner).lower() in WORDS["possessives"]:
        return f"{owner.name}'s {rest}"
    is_ordinary = first.lower() == "the" or (phrase.form != "name" and text[1:].islower() and "'" not in first)
    return text[:1].lower() + text[1:] if is_ordinary and not phrase.anchor else text
