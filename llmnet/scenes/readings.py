"""An LLM's scenes, with its names turned into characters and places."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from llmnet.annotations import SceneReading
from llmnet.cast.model import Cast
from llmnet.lang import alias_key
from llmnet.places.model import Geography
from llmnet.scenes.sites import site_of
from llmnet.scenes.story import Story, holding
from llmnet.text.document import Document, Indices

_HOMES = ("'s house", "'s home")


@dataclass(frozen=True, eq=False)
class Reader:
    """Finds whom and what a name means at some token."""

    document: Document
    story: Story
    cast: Cast
    geography: Geography

    @cached_property
    def _uses(self) -> dict[str, Indices]:
        """The rows of the mentions that have each wording."""
        story, rows = self.story, defaultdict(list)
        for row in np.flatnonzero(~story.is_pronoun).tolist():
            rows[_key(self.document.phrase(*self.document.offsets(*story.mentions[row, :2])))].append(row)
        return {key: story.mentions[own] for key, own in rows.items()}

    @cached_property
    def _sites(self) -> dict[str, str | None]:
        places = [place for place in reversed(self.geography.places) if place.scope != "scene"]
        return {_key(name): site_of(self.geography, p.id) for p in places for name in (p.name, *p.aliases)}

    def character(self, name: str, start: int, end: int) -> int:
        """Who most often bears a name in a span of tokens, or else nearest to it; or -1.

        A name that the book never uses whole, such as "Elizabeth Bennet", is tried without its last word.
        """
        if _key(name) == "i":
            return int(self.story.narrator[start])
        uses = self._uses.get(_key(name), self._uses.get(_key(name).rpartition(" ")[0]))
        if uses is None:
            return next((at for at, c in enumerate(self.cast.characters) if _key(c.name) == _key(name)), -1)
        distance = np.maximum(np.maximum(start - uses[:, 0], uses[:, 0] - end), 0)
        return int(np.bincount(uses[distance == distance.min(), 2]).argmax())

    def site(self, name: str, start: int, end: int) -> str | None:
        """The id of the site that has a name, or of the home of the one whose house it is."""
        key = _key(name)
        owner = self.character(key.rpartition("'s ")[0], start, end) if key.endswith(_HOMES) else -1
        home = self.geography.homes.get(self.cast.characters[owner].id) if owner >= 0 else None
        return self._sites.get(key) or (site_of(self.geography, home) if home else None)


def _key(name: str) -> str:
    return alias_key(name).removeprefix("the ")


def with_readings(
    reader: Reader, readings: Sequence[SceneReading], starts: Indices, present: list[Indices]
) -> tuple[Indices, list[Indices], dict[int, str]]:
    """The scenes' first tokens, their people, and the sites that the LLM named, by the scene's index.

    What the LLM did not cover keeps the given scenes.
    """
    document, length = reader.document, len(reader.story.words)
    firsts, lasts = document.token_at([r.start for r in readings]), document.token_at([r.end for r in readings])
    own = {first: (last, r) for first, last, r in zip(firsts.tolist(), lasts.tolist(), readings, strict=True)}
    uncovered = starts[(holding(firsts, starts) < 0) | (starts >= lasts[holding(firsts, starts)])]
    joined = np.unique(np.concatenate([firsts, lasts, uncovered, reader.story.chapters]))
    joined = joined[joined < length]
    people, sites = [present[at] for at in holding(starts, joined).tolist()], {}
    for at, start in enumerate(joined.tolist()):
        if start in own:
            end, reading = own[start]
            found = np.array([reader.character(name, start, end) for name in reading.present], dtype=np.int64)
            people[at] = np.unique(found[found >= 0])
            if site := next(filter(None, (reader.site(name, start, end) for name in reading.places)), None):
                sites[at] = site
    return joined, people, sites
