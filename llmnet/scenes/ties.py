"""`--ties scene`: a tie counts the scenes in which both are present."""

from collections.abc import Sequence
from itertools import combinations

from llmnet.network import Passage
from llmnet.network.listed import ListedTies
from llmnet.scenes.model import Scene


def scene_ties(scenes: Sequence[Scene]) -> ListedTies:
    """One unit of weight for each scene that two characters share, with the whole scene as its passage."""
    passages = (Passage(scene.start, scene.end, scene.chapter, 1) for scene in scenes)
    return ListedTies(
        (*pair, passage)
        for scene, passage in zip(scenes, passages, strict=True)
        for pair in combinations(scene.present, 2)
    )
