"""A labelled novel as arrays to fit on."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from llmnet.datasets.casts import LabelledCast
from llmnet.datasets.scenes import LabelledScenes, Point, find_marks
from llmnet.evaluation.scenes import goes_by
from llmnet.places.model import Geography
from llmnet.result import Result
from llmnet.scenes.sites import Sites, read_sites
from llmnet.scenes.story import Story, read_story
from llmnet.text.document import Indices


@dataclass(frozen=True, eq=False)
class Novel:
    """A label is 1 or 0, or NaN where there is none."""

    story: Story
    sites: Sites
    scenes: Indices
    """The token span of each labelled scene."""
    present: np.ndarray
    """A label for each of those scenes and each character."""
    sighted: np.ndarray
    """A label for each mention."""
    points: Indices
    there: np.ndarray
    """For each point, how right each state is, from 0 to 1: no site, and then each site."""


def labelled_novel(result: Result, labels: LabelledScenes, cast: LabelledCast) -> Novel:
    """A result with its labels, turned from people and names to its own characters and sites."""
    story, sites = read_story(result.document, result.cast), read_sites(result.document, result.cast, result.geography)
    scenes, points = labels.scenes_in(result.document), find_marks(result.document, labels.points)
    people = _people(result, story, cast) if scenes else np.zeros(story.cast_size)
    present = [np.where(people < 0, np.nan, np.isin(people, own)) for _, _, own in scenes]
    there = {point: _there(result.geography, sites, point) for point in {_names(point) for _, point in points}}
    return Novel(
        story,
        sites,
        np.array([scene[:2] for scene in scenes], dtype=np.int64).reshape(-1, 2),
        np.array(present).reshape(len(scenes), story.cast_size),
        _sighted(story, {token: one.present for token, one in find_marks(result.document, labels.sightings)}),
        np.array([token for token, _ in points], dtype=np.int64),
        np.array([there[_names(point)] for _, point in points]).reshape(len(points), len(sites.ids) + 1),
    )


def _people(result: Result, story: Story, cast: LabelledCast) -> Indices:
    """The labelled person whom each character stands for, or -1."""
    owners = {end: character for _, end, character in story.mentions.tolist()}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for match in cast.matches(result.document):
        if match.person is not None and match.end in owners:
            votes[owners[match.end]][match.person] += 1
    narrator = next((number for number, person in enumerate(cast.people) if person.narrator), -1)
    return np.array(
        [
            max(votes[number], key=votes[number].__getitem__, default=narrator if character.narrator else -1)
            for number, character in enumerate(result.cast.characters)
        ]
    )


def _sighted(story: Story, present: dict[int, bool]) -> np.ndarray:
    labels = np.array([present.get(token, np.nan) for token in story.mentions[:, 0].tolist()], dtype=float)
    return np.where(story.is_name, labels, np.nan)


def _names(point: Point) -> Point:
    return Point("", "", point.house, point.town, point.region)


def _there(geography: Geography, sites: Sites, point: Point) -> np.ndarray:
    """A point is in its house, for which its town is partly right. If the book has neither, it is in no town."""
    house, town, region = (
        np.array([goes_by(geography.by_id[site], names) for site in sites.ids], dtype=bool)
        for names in (point.house, point.town, point.region)
    )
    if not (house.any() or town.any()):
        return np.append(1.0, region)
    inside = sites.inside[:, house if house.any() else town].any(axis=1)
    return np.append(0.0, np.maximum(inside, town / 3))
