"""What speaks for each site in each scene: the features of a conditional random field over the whole book."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang.en import movement
from llmnet.places.model import LEVELS
from llmnet.scenes.sites import RELATIONS, Sites
from llmnet.scenes.story import Flags, Story, holding
from llmnet.text.document import Indices

Table = np.ndarray
"""A row for each scene and a column for each site, or what broadcasts to that."""
Tables = Iterator[tuple[str, Table]]

_OPENING = 150
"""How many tokens of a chapter set its scene."""
_EARNED = 3
"""How often the book must speak of being at a site, or of going there, if nothing else vouches for it."""
_EPISODE = 4000
"""After twice this many tokens, where someone was last seen counts half."""


@dataclass(frozen=True, eq=False)
class Setting:
    """The scenes at `starts`, who is `present` in each, and the probability that each `cut` is a true one."""

    story: Story
    sites: Sites
    starts: Indices
    present: list[Indices]
    cut: np.ndarray

    @cached_property
    def _company(self) -> csr_array:
        columns, bounds = np.concatenate(self.present), np.cumsum([0, *map(len, self.present)])
        return csr_array((np.ones(len(columns), np.float32), columns, bounds), (len(self.starts), self.story.cast_size))

    @cached_property
    def _heads(self) -> Table:
        return np.maximum(self._company.sum(axis=1), 1)[:, None]

    @cached_property
    def _inside(self) -> csr_array:
        return csr_array(self.sites.inside.astype(np.float32))

    @cached_property
    def _cues(self) -> dict[str, np.ndarray]:
        """For each kind of evidence, how much of it each mention of a site is."""
        story, sites = self.story, self.sites
        tokens = sites.mentions[:, 0]
        sentence = story.sentences[holding(story.sentences, tokens)]

        def after(words: list[str], reach: int) -> Flags:
            return story.count(words, np.maximum(tokens - reach, sentence), tokens) > 0

        row, character, relation = sites.placements.T
        scenes, people = self._company.nonzero()
        here = np.isin(
            holding(self.starts, tokens[row]) * story.cast_size + character,
            scenes.astype(np.int64) * story.cast_size + people,
        )
        placed = {name: np.bincount(row, here & (relation == at), len(tokens)) > 0 for at, name in enumerate(RELATIONS)}
        told, unreal, towards = ~story.quoted[tokens], after(movement.UNREAL, 8), after(movement.TOWARDS, 1)
        home = story.uses("home")[sites.mentions[:, 1] - 1]
        real = told & ~home & ~unreal & ~after(movement.EARLIER, 8)
        arrives, leaves = real & after(movement.ARRIVING, 4), told & after(movement.LEAVING, 1)
        went = real & towards & after(movement.GOING, 7) & ~arrives
        uses = np.bincount(sites.mentions[:, 2], minlength=len(sites.ids))[sites.mentions[:, 2]]
        firm = real & ~leaves & (arrives | went | placed["IN"] | placed["NEAR"] | placed["THRU"])
        return {
            "arrives": arrives,
            "went": went,
            "heads_for": told & ~home & placed["TO"],
            "stays": real & after(movement.STAYING, 1),
            "leaves": leaves,
            "home": told & home & ~unreal,
            "placed": told & ~home & placed["IN"],
            "firm": firm,
            "firm_and_rare": firm / np.sqrt(uses),
            "opens": real & ~leaves & (tokens - story.chapter_around(tokens)[0] < _OPENING),
            "real": real,
            "unreal": told & ~home & ~real,
            "said": ~told,
            "said_here": ~told & (after(movement.HERE, 3) | (placed["IN"] & ~unreal)),
            "planned": towards & (unreal | ~told),
        }

    @cached_property
    def usable(self) -> Flags:
        """Whether a scene can be at each site. One that is neither real nor inside another has to earn it.

        That leaves out names that were mistaken for places, and a passing "home" or "inn", which its town says better.
        """
        story, sites = self.story, self.sites
        tokens, _, site = sites.mentions.T
        own = ~story.uses("home", "there", "here", "it")[tokens]
        located = np.bincount(site, own & (story.count(movement.LOCATING, tokens - 1, tokens) > 0), len(sites.ids))
        enough = min(_EARNED, located.max())
        earned = (located >= max(enough, 1)) & (located >= 0.2 * np.bincount(site, own, len(sites.ids)))
        heroes = sites.homes[self._company.mean(axis=0) > 0.5]  # "my house" is wherever they are staying
        earned &= ~(sites.is_home & np.isin(np.arange(len(earned)), heroes)) | (located == located.max())
        is_town = (sites.level == LEVELS.index("town")) & (located > 0)
        is_nested = (sites.inside.sum(axis=1) > 1) & (np.bincount(site, minlength=len(sites.ids)) >= enough)
        return sites.is_real | is_nested | is_town | earned

    @cached_property
    def _telling(self) -> csr_array:
        """Those present, each weighed by how rarely they are: someone who is everywhere says little of where."""
        return csr_array(self._company.multiply((1 - self._company.mean(axis=0)) ** 2))

    @cached_property
    def is_seat(self) -> Flags:
        """Whether each site is an invented house with a name of its own, such as Pemberley."""
        return ~self.sites.is_home & (self.sites.level == LEVELS.index("house")) & ~self.sites.is_real

    @cached_property
    def shown(self) -> Table:
        """How often the narration has someone at each site, or a place within it, or going there."""
        return (self._summed("firm") + self._summed("arrives") + self._summed("heads_for")) @ self._inside

    def _summed(self, cue: str) -> Table:
        """A cue's count by scene and site. A move late in a scene counts for the next."""
        tokens, _, site = self.sites.mentions.T
        scene, weights = holding(self.starts, tokens), self._cues[cue]
        late = (tokens - self.starts[scene]) / (self.story.ends(self.starts) - self.starts)[scene]
        late = late * (cue in ("arrives", "went", "heads_for"))
        table = np.zeros((len(self.starts) + 1, len(self.sites.ids)), np.float32)
        np.add.at(table, (scene, site), weights * (1 - late))
        np.add.at(table, (scene + 1, site), weights * late)
        return table[:-1]

    def _around(self, table: Table, before: int, after: int) -> Table:
        """The sum over the other scenes that lie within some tokens of each."""
        running = np.cumsum(np.vstack([np.zeros_like(table[0]), table]), axis=0)
        low = np.maximum(holding(self.starts, self.starts - before), 0)
        high = np.searchsorted(self.starts, self.story.ends(self.starts) + after)
        return np.maximum(running[high] - running[low] - table, 0)

    def tables(self) -> Tables:
        """The features that the text gives. Evidence for a house counts for its town, and apart, the other way."""
        story, sites, inside = self.story, self.sites, self._inside
        near = csr_array(sites.in_town.astype(np.float32))
        counts = {cue: self._summed(cue) for cue in self._cues}
        for cue, own in counts.items():
            yield cue, np.log1p(own @ near)
        for cue in ("arrives", "firm", "real", "said"):
            yield f"{cue}_own", np.log1p(counts[cue])
            yield f"{cue}_outer", np.log1p(counts[cue] @ inside.T - counts[cue])
        for cue, before, after in (
            ("planned", 3000, 0),
            ("real", 6000, 6000),
            ("firm", 1500, 0),
            ("firm", 0, 1500),
            ("leaves", 0, 2000),
            ("leaves", 1000, 0),
        ):
            yield f"{cue}_{before}_{after}", np.log1p(self._around(counts[cue] @ near, before, after))
        firm, every = counts["firm"].sum(axis=0), (counts["real"] + counts["unreal"] + counts["said"]).sum(axis=0)
        told = (counts["real"] + counts["unreal"] + counts["said"] / 2) @ near
        usual = told.sum(axis=0) * 4000 / len(story.words)
        yield "talked_of_here", np.log((self._around(told, 2000, 2000) + told + 1) / (usual + 1))
        yield "firm_in_book", np.log1p(firm)
        yield "alone", (sites.inside.sum(axis=1) == 1) & (sites.level != LEVELS.index("town"))
        named = (every * ~sites.is_home).max(initial=0)
        yield "outnumbered", sites.is_home * (sites.inside.sum(axis=1) == 1) * np.log1p(named / (every + 1))
        yield "uses_in_book", np.log1p(every)
        yield "firm_share", firm / (every + 2)
        for level in ("house", "town", "region", "country"):
            yield level, sites.level == LEVELS.index(level)
        yield from {"is_home": sites.is_home, "is_real": sites.is_real, "is_site": np.ones(1)}.items()
        lives = np.zeros((story.cast_size, len(sites.ids)), np.float32)
        lives[sites.homes >= 0, sites.homes[sites.homes >= 0]] = 1
        yield "at_home", (self._telling @ lives) / self._heads
        yield "households", np.sqrt(np.maximum(self._company @ lives - 1, 0)) * self.is_seat
        yield "in_home_town", ((self._telling @ lives) @ near @ near.T) / self._heads
        yield from self._haunts(
            "mentioned", np.minimum(counts["firm"] + counts["real"] / 2 + counts["said_here"] / 2, 2)
        )
        yield from self._ties_elsewhere()

    def _ties_elsewhere(self) -> Tables:
        """The sites that the book ties those present to, by any placement of theirs, past ones included."""
        ties = np.sqrt(self.sites.ties @ csr_array(self.sites.in_town.astype(np.float32)))
        shares = ties / (ties.max(axis=1, keepdims=True) + 1)
        yield "tied", (self._telling @ shares) / self._heads
        own = ties / (ties.max(axis=0) + 1)
        yield "belongs", (self._telling @ (shares * own)) / np.sqrt(self._heads)

    def _haunts(self, name: str, evidence: Table) -> Tables:
        """How much more of the evidence is a site's, or its town's, in the scenes of those present than in all."""
        near = csr_array(self.sites.in_town.astype(np.float32))
        for suffix, table in (("site", evidence), ("town", evidence @ near @ near.T)):
            weight = evidence.sum(axis=1, keepdims=True)
            prior = (table.sum(axis=0) + 0.1) / (weight.sum() + 1)
            share = (self._company.T @ table + 4 * prior) / (self._company.T @ weight + 4)
            yield f"{name}_{suffix}", (self._company @ (share - prior)) / np.sqrt(self._heads)
            yield f"{name}_{suffix}_odds", (self._company @ np.log((share + 0.03) / (prior + 0.03))) / self._heads

    def later_tables(self, first: Table) -> Tables:
        """What the `first` probabilities say: where those present tend to be, and were when last or next seen."""
        yield from self._haunts("found", first)
        towns = first @ csr_array(self.sites.in_town.astype(np.float32))
        scenes, people = self._company.nonzero()
        order = np.lexsort((scenes, people))
        earlier, later = scenes[order[:-1]], scenes[order[1:]]
        returns = (people[order[:-1]] == people[order[1:]]) & (later > earlier + 1)
        weights = 1 / (1 + (self.starts[later] - self.starts[earlier])[returns] / (2 * _EPISODE))
        links = csr_array((weights, (later[returns], earlier[returns])), (len(first), len(first)))
        for name, own in (("last_seen", links), ("next_seen", links.T)):
            yield name, (own @ first) / self._heads
            yield f"{name}_town", (own @ towns) @ self.sites.in_town.T / self._heads

    def gates(self) -> np.ndarray:
        """For each scene, the features of the chance that the story has moved since the last."""
        story, company, starts = self.story, self._company, self.starts
        last = np.maximum(np.arange(len(starts)) - 1, 0)
        heads, shared = self._heads[:, 0], company.multiply(company[last]).sum(axis=1)
        travel = story.count(movement.TRAVEL, np.maximum(starts - 100, 0), np.minimum(starts + 200, len(story.words)))
        columns = (
            np.ones(len(starts)),
            np.isin(starts, story.chapters),
            self.cut,
            shared / (heads + heads[last] - shared),
            shared == 0,
            shared >= 2,
            np.log1p(travel),
            story.quoted_share(starts, story.ends(starts)),
            story.narrator[starts] != story.narrator[starts[last]],
        )
        return np.column_stack(columns).astype(np.float32)
