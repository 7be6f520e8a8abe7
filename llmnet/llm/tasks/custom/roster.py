"""The cast as a passage's prompt lists it, and the character that a name in the reply stands for."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from llmnet.annotations import Mention, Span
from llmnet.cast.model import Character
from llmnet.lang import alias_key
from llmnet.llm.reading.passages import Passage, inert

_MOST_ALIASES = 8


class Roster:
    """The characters who are mentioned in a passage or its context."""

    def __init__(self, passage: Passage, cast: Sequence[Character]) -> None:
        self._passage, self._cast = passage, cast
        start, end = int(passage.document.starts[passage.context]), passage.span[1]
        self._mentions = {character.id: _within(character.mentions, start, end) for character in cast}
        self._present = [character for character in cast if self._mentions[character.id]]
        namesakes = Counter(character.name for character in self._present)
        self._labels = {c.id: inert(c.name if namesakes[c.name] == 1 else f"{c.name} {c.id}") for c in self._present}

    def __str__(self) -> str:
        return "\n".join(map(self._line, self._present))

    def _line(self, character: Character) -> str:
        aliases = [inert(alias) for alias in character.aliases[:_MOST_ALIASES] if alias != character.name]
        notes = [f"also called {'; '.join(aliases)}"] * bool(aliases) + ["narrates"] * character.narrator
        return " | ".join([f"* {self._labels[character.id]}", *notes])

    def mention_of(self, name: str) -> Span | None:
        """A mention of the one character who has this name. Corrections to the cast carry it along."""
        key = alias_key(name)
        listed = [c for c in self._present if alias_key(self._labels[c.id]) == key]
        bearers = listed or _bearers(self._present).get(key) or _bearers(self._cast).get(key, [])
        if len(bearers) != 1:
            return None
        start, end = self._passage.span

        def rank(mention: Mention) -> tuple[bool, bool, int]:
            distance = max(start - mention.start, mention.start - end, 0)
            return distance > 0, mention.kind != "name", distance

        best = min(self._mentions[bearers[0].id] or bearers[0].mentions, key=rank, default=None)
        return (best.start, best.end) if best else None


def _bearers(characters: Sequence[Character]) -> dict[str, list[Character]]:
    """The characters who go by each name, by its `alias_key`."""
    bearers = defaultdict(list)
    for character in characters:
        for key in {alias_key(inert(name)) for name in (character.name, *character.aliases)}:
            bearers[key].append(character)
    return dict(bearers)


def _within(mentions: Sequence[Mention], start: int, end: int) -> Sequence[Mention]:
    first, last = (bisect_left(mentions, offset, key=lambda mention: mention.start) for offset in (start, end))
    return mentions[first:last]
