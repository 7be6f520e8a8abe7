"""Finds the character whom someone else's words mean: an LLM's for a person in a passage, or a data set's."""

from bisect import bisect_left
from collections import Counter, defaultdict

from llmnet.annotations import Span
from llmnet.cast.model import Cast
from llmnet.lang import alias_key
from llmnet.lang.en.names import compatible, is_first_name, meant_keys, parse_name
from llmnet.lang.en.titles import title_of
from llmnet.text.document import Document

_NARRATOR = ("narrator", "the narrator", "i")
_USUAL, _RARE = 0.6, 0.15


class Finder:
    """It goes by the cast as it is now, so what was stored follows the user's corrections."""

    def __init__(self, document: Document, cast: Cast) -> None:
        self._cast = cast
        self._starts = {c.id: [m.start for m in c.mentions] for c in cast.characters}
        self._names = {c.id: [m.start for m in c.mentions if m.kind == "name"] for c in cast.characters}
        self._uses: dict[str, list[tuple[int, str, bool]]] = defaultdict(list)
        for character in cast.characters:
            for m in character.mentions:
                if m.kind != "pronoun":
                    use = m.start, character.id, m.kind == "name"
                    self._uses[alias_key(document.phrase(m.start, m.end))].append(use)

    def find(self, words: str, passage: Span, near: int = 0) -> str | None:
        """The id of the one who is called so in a passage. "Narrator" is whoever narrates `near` an offset."""
        keys = meant_keys(words)
        if keys[0] in _NARRATOR:
            return self._narrator(passage, near)
        for key in keys:
            uses = [use for use in self._uses.get(key, ()) if passage[0] <= use[0] < passage[1]]
            if names := Counter(owner for _, owner, named in uses if named):
                owner, count = names.most_common(1)[0]
                return None if self._is_stray(words, key, owner, count, passage) else owner
            if uses:
                return self._by_description(key, Counter(owner for _, owner, _ in uses).most_common(1)[0][0], passage)
        return self._by_name(words, keys, passage)

    def _is_stray(self, words: str, key: str, owner: str, count: int, passage: Span) -> bool:
        """Whether a name is rare for its owner and may be another's, and the owner is titled or otherwise absent.

        So a "Catherine" who is Kitty does not make Lady Catherine one of her family.
        """
        own, name = self._names[owner], parse_name(words)
        is_rare = sum(use[1] == owner for use in self._uses[key]) < _RARE * len(own)
        shown = next(parse_name(c.name) for c in self._cast.characters if c.id == owner)
        lacks_title = bool(shown.titles) and not name.titles and is_first_name(key)
        is_there = sum(passage[0] <= start < passage[1] for start in own) > count
        if not is_rare or (is_there and not lacks_title) or self._is_assigned(key):
            return False
        others = (c for c in self._cast.characters if c.id != owner and len(self._names[c.id]) >= _RARE * len(own))
        return any(compatible(name, parse_name(other.name)) for other in others)

    def _is_assigned(self, key: str) -> bool:
        return any(key == alias_key(name) for change in self._cast.changes for name in change.entry.selector.names)

    def _by_description(self, key: str, owner: str, passage: Span) -> str | None:
        """The cast's guess at "the child" counts only if that is usually one person, who is named nearby or never.

        "The doctor" also counts for the only one with that title, and any words that the user has assigned.
        """
        if key.startswith("my ") or self._is_assigned(key):
            return owner
        owners, names = [use[1] for use in self._uses[key]], self._names[owner]
        is_usual = owners.count(owner) >= max(_USUAL * len(owners), 2)
        is_there = not names or any(passage[0] <= start < passage[1] for start in names)
        title = title_of(key.removeprefix("the "))
        titled = [
            c.id for c in self._cast.characters if title and any(title in parse_name(a).titles for a in c.aliases)
        ]
        return owner if is_usual and (is_there or titled == [owner]) else None

    def _narrator(self, passage: Span, near: int) -> str | None:
        told = [t for t in self._cast.narration if t.start < passage[1] and passage[0] < t.end]
        if not near:
            told.sort(key=lambda t: t.start - t.end)
            return told[0].narrator if told else None
        return min(told, key=lambda t: max(t.start - near, near - t.end)).narrator if told else None

    def _by_name(self, words: str, keys: list[str], passage: Span) -> str | None:
        """Whoever has the name as an alias, or else a name that agrees with it, and is plainly the most present."""
        name, characters = parse_name(words), self._cast.characters
        bearers = [c for c in characters if not set(keys).isdisjoint(map(alias_key, (c.name, *c.aliases)))]
        if not bearers and name.words and words[:1].isupper() and "'s " not in alias_key(words):
            fitting = (c for c in characters if {c.gender, name.gender} != {"female", "male"})
            bearers = [c for c in fitting if compatible(name, parse_name(c.name))]
        counts = Counter(
            {
                c.id: bisect_left(self._starts[c.id], passage[1]) - bisect_left(self._starts[c.id], passage[0])
                for c in bearers
            }
        ).most_common(2)
        return counts[0][0] if len(counts) == 1 or (counts and counts[0][1] > 2 * counts[1][1]) else None
