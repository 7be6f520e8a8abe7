"""Chooses the sentence that best shows a tie of kinship."""

from collections import defaultdict

import numpy as np

from llmnet.annotations import Span
from llmnet.lang.en.kin import INVERSE
from llmnet.relations.cues import Cue, agrees
from llmnet.relations.features import Evidence

_PLAINNESS = {"name": 4, "apposed": 4, "stated": 4, "married": 3, "called": 2, "guessed": 1.5, "courted": -1}
_REACH = 40
"""The most tokens of a sentence that are shown on either side of a cue."""


class Passages:
    def __init__(self, evidence: Evidence) -> None:
        self._people = people = evidence.people
        self._all = evidence.cues
        self._edges = np.union1d(people.document.sentences, [0, len(people.document.words)])
        self._cues: dict[tuple[int, str], list[Cue]] = defaultdict(list)
        for cue in evidence.cues:
            self._cues[cue.possessor, cue.term.role].append(cue)

    def _names(self, person: int) -> np.ndarray:
        """Where someone is named, or for want of that, mentioned."""
        own = self._people.owner == person
        named = own & self._people.named
        return np.sort(self._people.starts[named if named.any() else own])

    def _sentence(self, token: int) -> Span:
        after = int(self._edges.searchsorted(token, side="right"))
        return max(int(self._edges[after - 1]), token - _REACH), min(int(self._edges[after]), token + _REACH)

    def best(self, source: int, role: str, target: int) -> Span:
        """The plainest cue for a fact, best in a short sentence that names both; or else their names together."""
        people, names = self._people, {person: self._names(person) for person in (source, target)}
        scored = []
        for relative, own_role, possessor in ((source, role, target), (target, INVERSE[role], source)):
            for cue in self._cues[possessor, own_role]:
                start, end = sentence = self._sentence(cue.token)
                named = [np.ptp(names[person].searchsorted(sentence)) > 0 for person in (relative, possessor)]
                is_open = not cue.link and people.document.words[min(cue.token + 1, end - 1)][0].islower()
                if cue.relative == relative or (named[0] and is_open and agrees(people, relative, cue.term)):
                    score = _PLAINNESS.get(cue.link, -1) + 2 * sum(named) + cue.certain - (end - start) / 30
                    scored.append((-score, sentence))
        if scored:
            return people.document.offsets(*min(scored)[1])
        return self._together(names[source], names[target], role)

    def _together(self, one: np.ndarray, other: np.ndarray, role: str) -> Span:
        """Where two names come nearest to each other and to a word for their tie, if the book has one near them."""
        roles = (role, INVERSE[role], "child" if role == "sibling" else role)
        terms = np.array([cue.token for cue in self._all if cue.term.role in roles], dtype=int)
        tokens = np.concatenate([terms, one])
        near = np.stack([tokens, _nearest(one, tokens), _nearest(other, tokens)])
        best = near[:, (np.ptp(near, axis=0) + _REACH * (np.arange(len(tokens)) >= len(terms))).argmin()]
        first, last = (best.min(), best.max()) if np.ptp(best) < 2 * _REACH else (best[0], best[0])
        return self._people.document.offsets(self._sentence(int(first))[0], self._sentence(int(last))[1])


def _nearest(places: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """For each token, the nearest of some places, which are in order."""
    return places[np.searchsorted((places[1:] + places[:-1]) / 2, tokens)]
