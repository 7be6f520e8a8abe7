"""Decides who bears each use of a name, with fitted models of passages, of pairs, of single uses and of clusters."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from llmnet.annotations import Mention, PlaceMention
from llmnet.errors import LlmnetError
from llmnet.identity import paper_rules
from llmnet.identity.clustering import Round, Summary, cluster, trusting
from llmnet.identity.evidence import Evidence, gather_evidence
from llmnet.identity.features import Clusters, Table
from llmnet.identity.generations import with_generations
from llmnet.identity.marriages import find_marriages
from llmnet.identity.places import as_places, names_a_place
from llmnet.identity.questions import Question, find_questions
from llmnet.identity.regrouping import regroup
from llmnet.identity.sharing import Choices, find_choices
from llmnet.identity.survey import Survey
from llmnet.identity.uses import Use
from llmnet.options import Rules
from llmnet.text.document import Indices
from llmnet.trees import Classifier, Trees, load_trees

INDIVIDUAL = 0.5
"""The probability from which a cluster is a character."""
NAMELESS, KEPT_RETURNING = 0.7, 12
"""The probability and the uses that someone needs who is known only by descriptions in lower case. Such a mistake is
often a second entry for a main character, and so costs more.
"""


class Models(NamedTuple):
    """Whether two names in a passage are one person's, whether two clusters are, whether a use belongs to a rival
    bearer, and whether a cluster is a character.
    """

    passages: Trees
    pairs: Classifier
    uses: Classifier
    characters: Classifier


class Decisions(NamedTuple):
    """The clustering, which labels are characters, each choice with its probability, and each use's label."""

    rounds: list[Summary]
    individual: np.ndarray
    choices: Choices
    shares: np.ndarray
    bearers: Indices


@dataclass(frozen=True, eq=False)
class Identities:
    """The uses that name a character, the number of each one's bearer, and the decisions worth a second look."""

    survey: Survey
    bearers: tuple[int, ...]
    questions: tuple[Question, ...] = ()
    passed_over: tuple[tuple[Use, int, Mention], ...] = ()
    """The uses that name no character, each with its bearer and its mention should a correction say otherwise."""
    places: tuple[PlaceMention, ...] = ()
    """Those of them that name a ship or a house."""


def load_models() -> Models:
    """The bundled models, or those in the folder that `LLMNET_CAST_WEIGHTS` names."""
    folder = Path(os.environ.get("LLMNET_CAST_WEIGHTS") or Path(__file__).parent / "weights")
    if missing := [name for name in Models._fields if not (folder / f"{name}.npz").is_file()]:
        raise LlmnetError(f"{folder} lacks {missing[0]}.npz. Set LLMNET_CAST_WEIGHTS to a `train-cast` folder.")
    return Models(*(load_trees(folder / f"{name}.npz") for name in Models._fields))


def character_features(last: Round) -> Table:
    """A row for each label: its own features, and how near it came to joining another."""
    nearest = np.zeros((2, last.clusters.size))
    np.maximum.at(nearest[0], last.lesser, last.probabilities)
    np.maximum.at(nearest[1], last.greater, last.probabilities)
    return last.clusters.features | {"likeliest greater": nearest[0], "likeliest lesser": nearest[1]}


def _choose_bearers(usual: Indices, choices: Choices, probabilities: np.ndarray) -> Indices:
    bearers = usual.copy()
    rows = np.flatnonzero(probabilities > 0.5)
    rows = rows[np.argsort(probabilities[rows], kind="stable")]  # the likeliest rival is written last
    bearers[choices.uses[rows]] = choices.rivals[rows]
    return bearers


def decide(evidence: Evidence, models: Models) -> Decisions:
    """Who bears each use. Only the cascade's proper names may turn out to be no one's: other extractors are trusted."""
    rounds = cluster(evidence, models.pairs)
    first = last = next(rounds)
    summaries = [first.summary()]
    for last in rounds:
        summaries.append(last.summary())
    clusters, choices = last.clusters, find_choices(first, last)
    probabilities = models.characters.predict(character_features(last))
    nameless = clusters.totals["description"] == clusters.uses
    individual = np.where(
        nameless, (probabilities >= NAMELESS) & (clusters.uses >= KEPT_RETURNING), probabilities >= INDIVIDUAL
    )
    individual |= (clusters.totals["proper"] > 0) & (not evidence.survey.weak_chains)
    individual |= ~nameless & bool(evidence.survey.passages)
    shares = np.zeros(0)
    if len(choices.uses):
        shares = (
            trusting(models.uses.predict(choices.features), choices.features["trusted chains"])
            * individual[choices.rivals]
        )
    bearers = _choose_bearers(clusters.labels[evidence.forms.of_use], choices, shares)
    return Decisions(summaries, individual, choices, shares, bearers)


def resolve(survey: Survey, rules: Rules = "default", known: Sequence[PlaceMention] = ()) -> Identities:
    """Who is who among a survey's uses. `known` are the book's mentions of places."""
    if rules == "paper" or not survey.uses:
        return Identities(survey, tuple(paper_rules.unify(survey.uses)))
    models = load_models()
    evidence = gather_evidence(survey, models.passages)
    decisions = decide(evidence, models)
    if uses := with_generations(evidence, decisions.bearers):
        survey = replace(survey, uses=uses)
        evidence = gather_evidence(survey, models.passages)
        decisions = decide(evidence, models)
    rounds, individual, choices, shares, bearers = decisions
    marriages = list(find_marriages(evidence, bearers)) if survey.weak_chains and not survey.passages else []
    questions = find_questions(evidence, rounds, individual, choices, shares, marriages)
    for marriage in marriages:
        if marriage.stated:
            bearers[bearers == bearers[marriage.wife[0]]] = bearers[marriage.maiden[0]]
    kept = individual[bearers]
    if survey.passages:
        bearers, nobody = regroup(Clusters(evidence, rounds[-1].labels), bearers, choices, shares)
        kept = individual[bearers % len(individual)] & ~nobody
    is_place = names_a_place(survey, bearers, known) & (survey.weak_chains and not survey.passages)
    kept, places = kept & ~is_place, as_places(survey, is_place)
    others = {index: survey.uses[index] for index in np.flatnonzero(~kept).tolist()}
    passed_over = tuple((use, int(bearers[i]), survey.sites.mentions[use.mention]) for i, use in others.items())
    return Identities(survey.without(others), tuple(bearers[kept].tolist()), questions, passed_over, places)
