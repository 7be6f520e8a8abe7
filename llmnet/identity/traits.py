"""What each use of a name shows of its bearer, whatever the other names do."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import get_args

import numpy as np

from llmnet.identity.dialogue import Turn
from llmnet.identity.forms import Forms, Shape
from llmnet.identity.survey import Survey
from llmnet.identity.usage import is_introduced
from llmnet.lang.en import words as lists
from llmnet.lang.en.names import is_first_name, is_patronymic

STATIONS = ("unmarried", "married", "lady", "mr", "master", "sir", "lord")
_PRONOUN_REACH, _DEATH_REACH = 20, 10
_AFTER_OBJECTS = lists.PREPOSITIONS | lists.SUBORDINATING | lists.ARTICLES | {"the", "and", "again", "up", "out", "off"}

Traits = dict[str, np.ndarray]


def _of_forms(survey: Survey, forms: Forms) -> Traits:
    counts = Counter(survey.document.words)
    names, shapes = [form.name for form in forms.forms], np.array(forms.shapes)
    last = [(name.words or name.titles or ("",))[-1] for name in names]
    titled = np.array([bool(name.titles) for name in names])
    traits = {
        **{shape: shapes == shape for shape in get_args(Shape)},
        **{f"titled {shape}": titled & (shapes == shape) for shape in ("first name", "surname", "full name")},
        **{station: [name.station == station for name in names] for station in STATIONS},
        **{f"{gender} title": [name.gender == gender for name in names] for gender in ("female", "male")},
        "kin term": [any(lists.ROLES.get(t, t) in lists.KIN for t in name.titles or name.words) for name in names],
        "known first name": [bool(name.words) and is_first_name(name.words[0]) for name in names],
        "patronymic": [any(map(is_patronymic, name.words)) for name in names],
        "generic": [word in lists.GENERIC for word in last],
        "role": [word in lists.ROLES for word in last],
        "ordinary word": [counts[word] / (counts[word] + counts[word.title()] + 1) for word in last],
        "plural occurs": [
            (plurals := counts[f"{word}s"] + counts[f"{word.title()}s"]) / (plurals + count)
            for word, count in zip(last, forms.counts.tolist(), strict=True)
        ],
        "share of the word": [
            min(count / (counts[word] + counts[word.title()] + 1), 1)
            for word, count in zip(last, forms.counts.tolist(), strict=True)
        ],
        "my": [form.lead == "my" for form in forms.forms],
    }
    return {name: np.asarray(values)[forms.of_use] for name, values in traits.items()}


def _of_neighbours(survey: Survey) -> Traits:
    document, uses = survey.document, survey.uses
    words = [*map(str.lower, document.words), "", "", ""]
    starts, ends = np.array([use.token for use in uses]), np.array([use.end for use in uses])
    before, after = [words[token - 1] for token in starts.tolist()], [words[token] for token in ends.tolist()]
    firsts = [use.alias.lower().removeprefix("the ").partition(" ")[0] for use in uses]
    leads = [
        first if first in lists.OLDER | lists.YOUNGER else word for first, word in zip(firsts, before, strict=True)
    ]

    def among(some: Sequence[str], listed: Collection[str]) -> list[bool]:
        return [word in listed for word in some]

    def tokens_of(listed: Collection[str]) -> np.ndarray:
        return np.flatnonzero([*among(words, listed), True])

    def following(tokens: np.ndarray) -> np.ndarray:
        return tokens[np.searchsorted(tokens, ends)]

    # An object's "him" or "her" after a name means someone else, so only subjects and possessives count.
    hers = [word == "her" and after.isalpha() and after not in _AFTER_OBJECTS for word, after in pairwise(words)]
    she = following(np.union1d(tokens_of({"she", "herself"}), np.flatnonzero(hers)))
    he = following(tokens_of({"he", "his", "himself"}))
    limit = np.minimum(np.append(starts[1:], len(document.words)), following(tokens_of({"“", "”"})))
    limit = np.minimum(limit, ends + _PRONOUN_REACH) * ~np.array(among(before, lists.PREPOSITIONS))
    deaths = tokens_of(lists.DEATH)
    traits = {
        "after the": among(before, {"the"}),
        "after a possessive": among(before, lists.POSSESSIVES),
        "after a place's preposition": among(before, lists.PLACE_PREPOSITIONS),
        "after of": among(before, {"of"}),
        "in an oath": among(before, lists.EXCLAIMING),
        "old": among(leads, lists.OLDER),
        "young": among(leads, lists.YOUNGER),
        "poor": among(before, {"poor"}),
        "opens a sentence": [not word[:1].isalnum() and word != "," for word in before],
        "possessive": among(after, {"'s"}),
        "exclaimed": among(after, {"!"}),
        "subject": [word in lists.AUXILIARIES or word.endswith("ed") for word in after],
        "italic": [document.text[max(at - 1, 0)] in "_*" for at in document.starts[starts].tolist()],
        "introduced": [is_introduced(document.words, token) for token in starts.tolist()],
        "she follows": (she < he) & (she < limit),
        "he follows": (he < she) & (he < limit),
        "near a death": deaths[np.searchsorted(deaths, starts - _DEATH_REACH)] < ends + _DEATH_REACH,
    }
    return {name: np.asarray(values) for name, values in traits.items()}


def _of_speech(survey: Survey, turns: Sequence[Turn]) -> Traits:
    names = ("speaks", "called", "said by the narrator", "the narrator answers", "someone else answers")
    traits = {name: np.zeros(len(survey.uses)) for name in names}
    for at, turn in enumerate(turns):
        if isinstance(turn.tagged, int):
            traits["speaks"][turn.tagged] = 1
        if turn.guessed == "narrator":
            traits["said by the narrator"][turn.called + turn.mentioned] = 1
        if turn.called:
            partners = [
                turns[other].guessed
                for other in (at - 1, at + 1)
                if other < len(turns) and turns[max(at, other)].follows
            ]
            traits["called"][turn.called] = 1
            traits["the narrator answers"][turn.called] = "narrator" in partners and turn.guessed != "narrator"
            traits["someone else answers"][turn.called] = any(isinstance(partner, int) for partner in partners)
    return traits | {"spoken": np.array([survey.sites.quote[use.mention] >= 0 for use in survey.uses])}


def find_traits(survey: Survey, forms: Forms, turns: Sequence[Turn]) -> Traits:
    """For each trait, how far each use has it, from 0 to 1."""
    read = {
        f"read as {gender}": np.array([use.gender == gender for use in survey.uses]) for gender in ("female", "male")
    }
    named = {use.chain for use in survey.uses if use.proper} - {None}
    read["chained to a name"] = np.array([use.chain in named for use in survey.uses])
    read["proper"] = np.array([use.proper for use in survey.uses])
    return _of_forms(survey, forms) | _of_neighbours(survey) | _of_speech(survey, turns) | read
