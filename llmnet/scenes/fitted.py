"""The fitted models, which `llmnet train-scenes` makes."""

import os
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from llmnet.errors import LlmnetError
from llmnet.scenes.chain import Chain, load_chain, probabilities
from llmnet.scenes.cuts import best_cuts, cut_features, first_words
from llmnet.scenes.lexical import Lexical, load_lexical
from llmnet.scenes.presence import Candidates, in_sequence, least_odds, presence_candidates
from llmnet.scenes.story import Story
from llmnet.scenes.whereabouts import Setting, Table
from llmnet.text.document import Indices
from llmnet.trees import Features, Trees, load_trees

_ALONE = -2.0
"""The least log odds of someone who is to be the only one in a scene."""


@dataclass(frozen=True)
class Wording:
    """What the words say of a mention of a person, and of the start of a unit. `cut_features` explains each."""

    on_stage: Lexical
    opening: Lexical
    change: Lexical

    def read(self, story: Story) -> tuple[np.ndarray, Features]:
        """The probability that each mention shows someone present, and each unit's features as a cut."""
        told, on_stage = ~story.quoted[story.mentions[:, 0]], np.zeros(len(story.mentions))
        on_stage[told] = self.on_stage.predict(story, story.mentions[told])
        units = (model.predict(story, first_words(story)) for model in (self.opening, self.change))
        return on_stage, cut_features(story, on_stage, *units)


@dataclass(frozen=True)
class Company:
    """Where scenes start, and who is in each: judged `alone`, and then in `sequence`."""

    cuts: Trees
    alone: Trees
    sequence: Trees

    def present(self, candidates: Candidates, scenes: int) -> list[Indices]:
        """The characters in each scene. One that would be empty gets its likeliest, if that is not too unlikely."""
        features = in_sequence(candidates, self.alone.predict(candidates.features))
        odds = self.sequence.log_odds(features)
        chosen, best = odds >= least_odds(features), np.full(scenes, _ALONE)
        np.maximum.at(best, candidates.scene, odds)
        chosen |= (odds == best[candidates.scene]) & ~np.isin(candidates.scene, candidates.scene[chosen])
        return np.split(candidates.character[chosen], np.searchsorted(candidates.scene[chosen], range(1, scenes)))


def divide(story: Story, on_stage: np.ndarray, cut: np.ndarray) -> tuple[Indices, np.ndarray, Candidates]:
    """The scenes' first tokens, the probability of each as a cut, and who might be in them. `cut` is each unit's."""
    starts = best_cuts(story.units, cut, story.chapters, len(story.words))
    own = np.where(np.isin(starts, story.chapters), 1, cut[np.searchsorted(story.units, starts)])
    return starts, own, presence_candidates(story, starts, on_stage, own)


@dataclass(frozen=True)
class Locator:
    """Where scenes are: a chain that reads the text, and a `second` that also reads the answers of the `first`."""

    first: Chain
    second: Chain

    def locate(self, setting: Setting, given: Table | None = None) -> Table:
        """The probability of each site in each scene. `given` marks sites that scenes are known to be in."""
        tables, gates, sites = list(setting.tables()), setting.gates(), setting.sites
        first = probabilities(self.first.scores(iter(tables), gates, len(sites.ids)), setting, given)
        later = chain(tables, setting.later_tables(first))
        return probabilities(self.second.scores(later, gates, len(sites.ids)), setting, given)


@dataclass(frozen=True)
class Models:
    wording: Wording
    company: Company
    locator: Locator

    def save(self, folder: Path) -> None:
        """Write each model to a file of its name."""
        for group in vars(self).values():
            for name, model in vars(group).items():
                model.save(folder / f"{name}.npz")


def load_models() -> Models:
    """The bundled models, or those in the folder that `LLMNET_SCENE_WEIGHTS` names."""
    return _load(Path(os.environ.get("LLMNET_SCENE_WEIGHTS") or Path(__file__).parent / "weights"))


@cache
def _load(folder: Path) -> Models:
    def paths(names: str) -> list[Path]:
        files = [folder / f"{name}.npz" for name in names.split()]
        if missing := [path.name for path in files if not path.is_file()]:
            raise LlmnetError(
                f"{folder} lacks {missing[0]}. Set LLMNET_SCENE_WEIGHTS to a folder that `llmnet train-scenes` wrote."
            )
        return files

    return Models(
        Wording(*map(load_lexical, paths("on_stage opening change"))),
        Company(*map(load_trees, paths("cuts alone sequence"))),
        Locator(*map(load_chain, paths("first second"))),
    )
