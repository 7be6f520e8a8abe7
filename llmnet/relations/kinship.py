"""Kinship with no LLM: one model weighs each pair's evidence, and a second weighs it again beside the family's."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from llmnet.annotations import Role
from llmnet.cast.model import Cast
from llmnet.errors import LlmnetError
from llmnet.relations.cues import find_cues
from llmnet.relations.features import ROLES, Evidence, Tables, candidates, family_tables, first_tables
from llmnet.relations.model import MUTUAL, SUREST, Relation
from llmnet.relations.passages import Passages
from llmnet.relations.people import People
from llmnet.text.document import Document
from llmnet.trees import Classifier, load_trees

_NO_STEPCHILD, _SURE_SIBLING = 0.8, 0.85
STAGES = ("pairs", "family")
LIKELY, MARRIED = 0.65, 0.6
"""The least probability of a fact that is reported, and of a marriage. Cross-validated precision is then near 90."""


class Candidates:
    """The facts that a book gives any reason to ask about, as rows of features."""

    def __init__(self, people: People) -> None:
        self.people = people
        self.evidence = Evidence(self.people, find_cues(self.people))
        self.cells = {role: np.nonzero(candidates(self.evidence, role)) for role in ROLES}
        self._first = self._rows({role: first_tables(self.evidence, role) for role in ROLES})

    def _rows(self, tables: Mapping[Role, Tables]) -> Tables:
        return {
            name: np.concatenate([tables[role][name][self.cells[role]] for role in ROLES], dtype=np.float32)
            for name in tables["parent"]
        }

    def features(self, beliefs: Mapping[Role, np.ndarray] | None = None) -> Tables:
        """For the first model, or with its `beliefs`, for the second."""
        return self._first if beliefs is None else self._first | self._rows(family_tables(self.evidence, beliefs))

    def beliefs(self, models: Sequence[Classifier]) -> dict[Role, np.ndarray]:
        """For each role, the probability that each source has it to each target, after each model in turn."""
        beliefs: dict[Role, np.ndarray] | None = None
        for model in models:
            rows = model.predict(self.features(beliefs))
            parts = np.split(rows, np.cumsum([len(self.cells[role][0]) for role in ROLES])[:-1])
            beliefs = {}
            for role, part in zip(ROLES, parts, strict=True):
                table = np.zeros((self.people.size,) * 2)
                table[self.cells[role]] = part
                beliefs[role] = (table + table.T) / 2 if role in MUTUAL else table
        assert beliefs is not None
        return beliefs

    def relations(self, models: Sequence[Classifier]) -> Iterator[Relation]:
        """The likely facts, which may yet contradict each other."""
        characters, passages = self.people.characters, Passages(self.evidence)
        for role, table in without_strays(with_both_parents(self.beliefs(models))).items():
            likely = table >= (MARRIED if role == "spouse" else LIKELY)
            for source, target in np.argwhere(np.triu(likely) if role in MUTUAL else likely).tolist():
                confidence = min(round(float(table[source, target]), 2), SUREST)
                passage = passages.best(source, role, target)
                yield Relation(characters[source].id, characters[target].id, role, confidence, passage)


def with_both_parents(beliefs: Mapping[Role, np.ndarray]) -> dict[Role, np.ndarray]:
    """Where a couple have children and no other marriage, a child of either, or a sibling of one, is that of both."""
    parent, married = beliefs["parent"].copy(), beliefs["spouse"] >= MARRIED
    for one, other in np.argwhere(married & np.outer(*[married.sum(axis=0) == 1] * 2)):
        theirs = np.minimum(*beliefs["parent"][[one, other]])
        likeliest = np.sort(np.minimum(beliefs["sibling"], theirs), axis=1)[:, -2:]
        near = np.maximum(beliefs["parent"][other], _NO_STEPCHILD * (1 - np.prod(1 - likeliest, axis=1)))
        near[[one, other]] = 0
        most = _NO_STEPCHILD * min(theirs.max(), beliefs["spouse"][one, other])
        parent[one] = np.maximum(parent[one], np.minimum(near, most))
    return {**beliefs, "parent": parent}


def without_strays(beliefs: Mapping[Role, np.ndarray]) -> dict[Role, np.ndarray]:
    """Whoever is an unsure sibling of just one of three or more, and not their parents' child, is an in-law at most."""
    sibling, parent = ((beliefs[role] >= LIKELY).astype(np.float32) for role in ("sibling", "parent"))
    unsupported = (sibling @ sibling + parent.T @ parent == 0) & (beliefs["sibling"] < _SURE_SIBLING)
    in_brood = sibling.sum(axis=0) >= 3
    return {**beliefs, "sibling": beliefs["sibling"] * ~(unsupported & (in_brood | in_brood[:, None]))}


def load_models() -> list[Classifier]:
    """The bundled models, or those in the folder that `LLMNET_KIN_WEIGHTS` names."""
    folder = Path(os.environ.get("LLMNET_KIN_WEIGHTS") or Path(__file__).parent / "weights")
    if missing := [stage for stage in STAGES if not (folder / f"{stage}.npz").is_file()]:
        raise LlmnetError(f"{folder} lacks {missing[0]}.npz. Set LLMNET_KIN_WEIGHTS to a `train-kin` folder.")
    return [load_trees(folder / f"{stage}.npz") for stage in STAGES]


def find_kin(document: Document, cast: Cast) -> list[Relation]:
    """The kinship that the text shows, each fact by itself."""
    people = People(document, cast)
    return list(Candidates(people).relations(load_models())) if people.size > 1 else []
