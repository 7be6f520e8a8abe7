"""Two unlike names that stand near each other, and the features of the passage that holds them.

The names themselves are no feature, so what is learnt from "Lizzy" and "Miss Bennet" holds for any two names.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from llmnet.identity.dialogue import Turn
from llmnet.identity.forms import Forms
from llmnet.identity.survey import Survey
from llmnet.lang.en import words as lists
from llmnet.lang.en.pronouns import PRONOUNS
from llmnet.text.document import Indices
from llmnet.text.tags import SPEECH_VERBS

MOST_BETWEEN, FARTHEST = 4, 220
"""The most uses of other names, and the most tokens, between two neighbours."""

_CLASSES: dict[str, Collection[str]] = {
    "stop": {".", "!", "?", "...", ";", ":"},
    "mark": {"“", "”"},
    "dash": {"--", "(", ")"},
    "comma": {","},
    "conjunction": lists.SUBORDINATING,
    "relative": {"who", "whom", "whose"},
    "verb of speech": SPEECH_VERBS,
    "auxiliary": lists.AUXILIARIES,
    "possessive": {"'s"},
    "renaming": lists.RENAMING,
    "kin": lists.KIN,
    "preposition": lists.PREPOSITIONS,
    "and": {"and", "or", "nor"},
    **{person: {word for word in PRONOUNS if PRONOUNS[word] == person} for person in ("he", "she", "I", "you", "they")},
}
_NUMBERS = {word: number for number, listed in enumerate(_CLASSES.values(), 2) for word in listed}
_SKIPPED = frozenset({"the", "old", "young", "little", "poor", "dear", "my", "good"})


class Neighbours(NamedTuple):
    """Pairs of uses as rows of two indices, the earlier first, with their features."""

    pairs: Indices
    features: dict[str, np.ndarray]


def _pairs(forms: Indices, starts: Indices, ends: Indices) -> Indices:
    """The near uses of two forms with no other use of either between them."""
    found = []
    for step in range(1, min(MOST_BETWEEN + 2, len(forms))):
        ones = np.arange(len(forms) - step)
        keep = (
            (forms[ones] != forms[ones + step])
            & (starts[ones + step] - ends[ones] < FARTHEST)
            & (starts[ones + step] >= ends[ones])
        )
        for between in range(1, step):
            keep &= (forms[ones + between] != forms[ones]) & (forms[ones + between] != forms[ones + step])
        found.append(np.stack([ones[keep], ones[keep] + step], axis=1))
    return np.concatenate([np.zeros((0, 2), dtype=np.int64), *found])


def _in_turns(forms: Indices, turns: Sequence[Turn]) -> dict[str, np.ndarray]:
    """Each use's place in the dialogue. Turns and voices are numbered from 1, and a voice is its speaker's form."""
    names = (
        "turn",
        "called",
        "speaks",
        "may speak",
        "in the narrator's turn",
        "speaker is tagged",
        "turn follows",
        "turn is followed",
        "beside the narrator's turn",
        "voice",
    )
    own = {name: np.zeros(len(forms), dtype=np.int64) for name in names}
    for number, turn in enumerate(turns, 1):
        speakers = {"speaks": turn.tagged, "may speak": None if turn.inferred else turn.guessed}
        members = [*turn.called, *turn.mentioned]
        for name, speaker in speakers.items():
            if isinstance(speaker, int):
                own[name][speaker] = 1
                members.append(speaker)
        own["called"][turn.called] = 1
        followed = number < len(turns) and turns[number].follows
        beside = (turn.follows and turns[number - 2].guessed == "narrator") or (
            followed and turns[number].guessed == "narrator"
        )
        voice = 0 if turn.guessed is None else 1 if turn.guessed == "narrator" else 2 + forms[turn.guessed]
        values = number, turn.guessed == "narrator", turn.tagged is not None, turn.follows, followed, beside, voice
        for name, value in zip((names[0], *names[4:]), values, strict=True):
            own[name][members] = value
    return own


def find_neighbours(survey: Survey, forms: Forms, turns: Sequence[Turn]) -> Neighbours:
    """Every two neighbours in a survey that has at least one use."""
    document, uses = survey.document, survey.uses
    words = [*map(str.lower, document.words), ".", ".", "."]
    classes = np.array([_NUMBERS.get(word) or word.endswith("ed") for word in words], dtype=np.int64)
    starts, ends = np.array([use.token for use in uses]), np.array([use.end for use in uses])
    pairs = _pairs(forms.of_use, starts, ends)
    one, other = pairs.T
    for _ in range(2):
        starts = starts - [words[token - 1] in _SKIPPED for token in starts.tolist()]
    sentences, paragraphs = (
        np.searchsorted(cuts, ends - 1, side="right") for cuts in (document.sentences, document.paragraphs)
    )
    quotes = np.array([survey.sites.quote[use.mention] for use in uses])
    own = _in_turns(forms.of_use, turns)
    turn, voice = own.pop("turn"), own.pop("voice")
    own |= {f"word {step}": classes[(starts if step < 0 else ends - 1) + step] for step in (-2, -1, 1, 2)}
    own |= {
        "spoken": quotes >= 0,
        "place in the sentence": ends - document.sentences[sentences - 1] - (ends - starts),
        "sentence of the paragraph": sentences
        - np.searchsorted(document.sentences, document.paragraphs[paragraphs - 1]),
    }
    features = {
        f"{side}: {name}": values[at]
        for side, at in (("first", one), ("second", other))
        for name, values in own.items()
    }
    for number, name in enumerate(_CLASSES, 2):
        running = np.r_[0, np.cumsum(classes == number)]
        features[f"between: {name}"] = running[starts[other]] - running[ends[one]]
    turns_apart = np.where(np.minimum(turn[one], turn[other]) > 0, turn[other] - turn[one], -1)
    return Neighbours(
        pairs,
        features
        | {
            "tokens apart": starts[other] - ends[one],
            "uses apart": other - one,
            "sentences apart": sentences[other] - sentences[one],
            "paragraphs apart": paragraphs[other] - paragraphs[one],
            "turns apart": turns_apart,
            "turns apart, odd": np.where(turns_apart < 0, -1, turns_apart % 2),
            "same side of the talk": np.where(
                turns_apart < 0, -1, (turns_apart + own["called"][one] + own["called"][other]) % 2
            ),
            "one voice": np.where(np.minimum(voice[one], voice[other]) > 0, voice[one] == voice[other], -1),
            "said by the other": (2 + forms.of_use[one] == voice[other]) * 1 + (2 + forms.of_use[other] == voice[one]),
            "one quotation": (quotes[one] == quotes[other]) & (quotes[one] >= 0),
        },
    )
