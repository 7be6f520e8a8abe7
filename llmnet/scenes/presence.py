"""Who is present in each scene, as opposed to spoken of."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang.en.cues import FIRST_PERSON, SECOND_PERSON
from llmnet.scenes.story import Story, holding
from llmnet.text.document import Indices
from llmnet.trees import Features

_SHORT_BOOK = 50_000
_FAR = 3000
_PAUSES = ("“", "”", ",", "!", "?", ".", ";", "--", "dear", "oh")


@dataclass(frozen=True, eq=False)
class Candidates:
    """A row for each character who is mentioned or speaks in a scene or next to it, ordered by scene."""

    scene: Indices
    character: Indices
    features: Features
    row: Indices
    sentence: Indices
    """For each mention in narration, its row and its sentence."""


def presence_candidates(story: Story, starts: Indices, on_stage: np.ndarray, cut: np.ndarray) -> Candidates:
    """The candidates of the scenes at `starts`, each of which is a true cut with the probability in `cut`."""
    size, ends = story.cast_size, story.ends(starts)
    tokens, people = story.mentions[:, 0], story.mentions[:, 2]
    told, pause = ~story.quoted[tokens], np.append(story.uses(*_PAUSES), True)
    personal = story.uses(*FIRST_PERSON, *SECOND_PERSON)[tokens] & story.is_pronoun
    called = ~told & ~story.is_pronoun & pause[tokens - 1] & pause[story.mentions[:, 1]]
    in_mentions = holding(starts, tokens) * size + people
    speaks, hears = (story.turns[:, column] >= 0 for column in (2, 3))
    in_turns = holding(starts, story.turns[:, 0]) * size
    as_speaker, as_hearer = (in_turns + story.turns[:, 2])[speaks], (in_turns + story.turns[:, 3])[hears]
    shown = np.concatenate([in_mentions[told], as_speaker])
    keys = np.unique(np.concatenate([in_mentions, as_hearer, shown, shown - size, shown + size]))
    keys = keys[(keys >= 0) & (keys < len(starts) * size)]
    scene, character = np.divmod(keys, max(size, 1))

    def total(own: Indices, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(np.searchsorted(keys, own), weights, len(keys))

    def most(own: Indices, weights: np.ndarray) -> np.ndarray:
        found = np.zeros(len(keys))
        np.maximum.at(found, np.searchsorted(keys, own), weights)
        return found

    features = {
        "told": total(in_mentions, told),
        "told_names": total(in_mentions, told & story.is_name),
        "on_stage": total(in_mentions, told * on_stage),
        "on_stage_most": most(in_mentions, told * on_stage),
        "on_stage_named": most(in_mentions, (told & story.is_name) * on_stage),
        "speaks": total(as_speaker, story.confidence[speaks]),
        "speaks_surely": most(as_speaker, story.confidence[speaks]),
        "hears": total(as_hearer, story.confidence[hears]),
        "called": total(in_mentions, called),
        "spoken_of": total(in_mentions, ~told & ~called & ~personal),
        "says_i": total(in_mentions, told & personal),
        "narrates": story.narrator[starts[scene]] == character,
        "length": (ends - starts)[scene],
        "quoted": story.quoted_share(starts, ends)[scene],
    }
    everywhere = np.bincount(people, minlength=size)[character]
    features |= {
        "mentions_in_book": everywhere * max(_SHORT_BOOK / len(story.words), 1),
        "share_of_mentions": total(in_mentions) / (everywhere + 1),
    }
    features["on_stage_mean"] = features["on_stage"] / (features["told"] + 0.5)
    for name in ("speaks", "on_stage"):
        features[f"{name}_share"] = features[name] / (np.bincount(scene, features[name])[scene] + 1)
        features[f"{name}_in_book"] = (
            np.bincount(character, features[name])[character] / np.bincount(character)[character]
        )
    first, last = story.chapter_around(starts[scene])
    sure = told & (on_stage > 0.8)
    for name, at, who in (
        ("seen", tokens[sure], people[sure]),
        ("heard", story.turns[speaks, 0], story.turns[speaks, 2]),
    ):
        base = character * (len(story.words) + 1)
        places = np.concatenate([[-_FAR], np.sort(who * (len(story.words) + 1) + at), [np.iinfo(np.int64).max // 2]])
        before = places[np.searchsorted(places, base + starts[scene]) - 1] - base
        after = places[np.searchsorted(places, base + ends[scene])] - base
        features[f"{name}_before"] = np.where(before >= first, np.minimum(starts[scene] - before, _FAR), _FAR)
        features[f"{name}_after"] = np.where(after < last, np.minimum(after - ends[scene], _FAR), _FAR)
        features[f"{name}_around"] = np.maximum(features[f"{name}_before"], features[f"{name}_after"])
    features |= {"cut_before": cut[scene], "cut_after": np.append(cut[1:], 1)[scene]}
    rows = np.searchsorted(keys, in_mentions[told])
    return Candidates(scene, character, features, rows, holding(story.sentences, tokens[told]))


def in_sequence(candidates: Candidates, alone: np.ndarray) -> Features:
    """The features, with each row's probability when judged `alone`, and what carries over from the next scenes.

    People stay until something moves them, so a neighbouring scene counts as far as its cut is in doubt.
    """
    scene, features = candidates.scene, candidates.features
    size = int(candidates.character.max(initial=0)) + 1
    keys = scene * size + candidates.character
    carried = {}
    for side, step in (("before", -size), ("after", size)):
        at = np.minimum(np.searchsorted(keys, keys + step), len(keys) - 1)
        carried[f"stays_{side}"] = np.where(keys[at] == keys + step, alone[at], 0) * (1 - features[f"cut_{side}"])
    others = np.bincount(scene, alone)[scene] - alone
    carried |= {"stays": np.minimum(*carried.values()), "alone": alone, "others": others}
    return {**features, **carried, **_acquaintance(candidates, alone), "beside": _beside(candidates, alone)}


def least_odds(features: Features) -> np.ndarray:
    """The log-odds from which each row's character is present. The numbers were chosen on *David Copperfield*.

    Someone who is often mentioned has many chances to be put among strangers, which invents ties, and loses little
    by a miss. A walk-on who is missed loses all of theirs, and the more so in a gathering.
    """
    fame = np.minimum(np.log10(features["mentions_in_book"] + 1) - 2, 1)
    risk = np.minimum(fame, fame * np.minimum(0.3 + features["strangers"], 1))
    return 0.2 + 0.9 * risk - 0.2 * (np.minimum(features["others"], 5) - 2)


def _acquaintance(candidates: Candidates, alone: np.ndarray) -> Features:
    """How many of the others in a row's scene the character meets in no other scene, and how many they do."""
    sure = np.maximum(2 * alone - 1, 0)
    rows = np.flatnonzero(sure)
    shape = (int(candidates.scene.max(initial=0)) + 1, int(candidates.character.max(initial=0)) + 1)
    company = csr_array((sure[rows], (candidates.scene[rows], candidates.character[rows])), shape)
    row, other = (others := company[candidates.scene].tocoo()).coords
    if not len(row):
        return {"strangers": sure, "acquaintances": sure}
    weight = others.data * (other != candidates.character[row])
    known = np.clip((company.T @ company).tocsr()[candidates.character[row], other] - sure[row] * others.data, 0, 1)
    shares = {"strangers": 1 - known, "acquaintances": known}
    return {name: np.bincount(row, weight * share, len(alone)) for name, share in shares.items()}


def _beside(candidates: Candidates, alone: np.ndarray) -> np.ndarray:
    """The mean probability of the others who share a sentence of narration with a row's character, or -1."""
    sentence, row = np.divmod(np.unique(candidates.sentence * len(alone) + candidates.row), max(len(alone), 1))
    total, count = np.bincount(sentence, alone[row])[sentence] - alone[row], np.bincount(sentence)[sentence] - 1
    total, count = (np.bincount(row, own, len(alone)) for own in (total, count))
    return np.where(count > 0, total / np.maximum(count, 1), -1)
