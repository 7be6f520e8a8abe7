"""The decisions on names that may be wrong, with how likely that is and the passages that bear on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from llmnet.annotations import Span
from llmnet.identity.clustering import Summary
from llmnet.identity.evidence import Evidence
from llmnet.identity.marriages import Marriage
from llmnet.identity.sharing import Choices
from llmnet.identity.usage import Relation
from llmnet.text.document import Indices

DOUBTFUL = 0.04
"""The probability of a mistake from which a decision is listed."""
OF_MARRIAGE = 0.25
"""A nominal probability of a mistake, for marriages."""
GOOD_PART, MAIN, DESCRIPTION = 0.15, 25, 0.3

_REASONS: dict[Relation, str] = {
    "renamed": "one name is given as another name for the other",
    "linked by trusted chain": "coreference links the two names",
    "answers to": "when one name is called, the bearer of the other answers",
    "both called": "someone is called by both names in one speech",
    "chained": "coreference links the two names",
    "may answer to": "when one name is called, the bearer of the other seems to answer",
    "apposed": "one name follows the other as if to explain it",
}


@dataclass(frozen=True, slots=True)
class Question:
    """Two names were `merged` or kept `apart`, or the first is `shared` with the bearer of the second.

    `probability` is the chance that this is wrong, and `uses` counts the uses that would then change hands.
    `stake`, from 0 to 1, says how much a reader would mind.
    """

    kind: Literal["merged", "apart", "shared"]
    names: tuple[str, str]
    probability: float
    uses: int
    reason: str
    evidence: tuple[Span, ...]
    stake: float


def _stake(uses: int, others: int, names: tuple[str, str]) -> float:
    """Most is at stake where a good part of a main character is in doubt, and less where it is only a description."""
    whole = uses + others
    return (
        min(uses / (GOOD_PART * whole), 1)
        * whole
        / (whole + MAIN)
        * (DESCRIPTION if any(map(str.islower, names)) else 1)
    )


class _Asker:
    """Words the questions of one round."""

    def __init__(self, evidence: Evidence, state: Summary) -> None:
        self.state, self.evidence = state, evidence
        self.uses, self.owners = evidence.survey.uses, state.labels[evidence.forms.of_use]

    def alias(self, members: Indices) -> str:
        some = [self.uses[index] for index in members[:: len(members) // 50 + 1].tolist()]
        return Counter(use.alias for use in [use for use in some if not use.described] or some).most_common(1)[0][0]

    def spans(self, members: Sequence[int]) -> tuple[Span, ...]:
        return tuple(self.evidence.survey.document.offsets(self.uses[i].token, self.uses[i].end) for i in members)

    def _grounds(self, row: int, ones: Indices, others: Indices) -> tuple[str, Sequence[int]]:
        """What speaks for one person, and the uses that show it, or else the two that stand closest."""
        features, both = self.state.features, {self.state.lesser[row], self.state.greater[row]}
        for relation, reason in _REASONS.items():
            if features[relation][row]:
                links = self.evidence.links[relation]
                return reason, links[(np.sort(self.owners[links]) == sorted(both)).all(axis=1)][0].tolist()
        merged = np.union1d(ones, others).tolist()
        mixed = [(a, b) for a, b in pairwise(merged) if self.owners[a] != self.owners[b]]
        closest = min(mixed, key=lambda pair: self.uses[pair[1]].token - self.uses[pair[0]].token)
        if features["fit"][row] or features["joined by a full name"][row]:
            return "the names fit one person", closest
        if features["Miss comes before Mrs."][row] > 0.5:
            return "a Miss gives way to a Mrs., as in marriage", closest
        return "the names come up in the same parts of the book" if features["scene"][
            row
        ] else "one name may replace the other", closest

    def about_pair(self, kind: Literal["merged", "apart"], row: int, probability: float) -> Question:
        ones, others = (np.flatnonzero(self.owners == side[row]) for side in (self.state.lesser, self.state.greater))
        reason, shown = self._grounds(row, ones, others)
        names = self.alias(ones), self.alias(others)
        return Question(
            kind, names, probability, len(ones), reason, self.spans(shown), _stake(len(ones), len(others), names)
        )

    def about_marriage(self, marriage: Marriage) -> Question:
        kind: Literal["merged", "apart"] = "merged" if marriage.stated else "apart"
        names, uses = (self.alias(marriage.wife), self.alias(marriage.maiden)), len(marriage.wife)
        reason = "the Miss is named with the husband amid talk of a wedding, and then gives way to the Mrs."
        shown = self.spans([*np.unique(marriage.passages)[-2:].tolist(), int(marriage.wife[0])])
        return Question(kind, names, OF_MARRIAGE, uses, reason, shown, _stake(uses, len(marriage.maiden), names))

    def about_uses(self, choices: Choices, shares: np.ndarray) -> Iterator[Question]:
        keys = self.evidence.forms.of_use[choices.uses] * len(self.state.labels) + choices.rivals
        for rows in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(keys)) + 1) if len(keys) else ():
            errors = np.minimum(shares[rows], 1 - shares[rows])
            if errors.mean() >= DOUBTFUL and len(rows) > 1:
                names = (
                    self.alias(choices.uses[rows]),
                    self.alias(np.flatnonzero(self.owners == choices.rivals[rows[0]])),
                )
                shown = choices.uses[rows[np.argsort(-errors, kind="stable")[:3]]].tolist()
                reason = "the name fits more than one person, and each use went to whoever seemed to be on the scene"
                yield Question(
                    "shared",
                    names,
                    float(errors.mean()),
                    len(rows),
                    reason,
                    self.spans(shown),
                    _stake(len(rows), int((self.owners == choices.rivals[rows[0]]).sum()), names),
                )


def find_questions(
    evidence: Evidence,
    rounds: Sequence[Summary],
    individual: np.ndarray,
    choices: Choices,
    shares: np.ndarray,
    marriages: Sequence[Marriage],
) -> tuple[Question, ...]:
    """The doubtful joins of every round, the pairs left apart, and the shared names, among the clusters kept."""
    last, questions = rounds[-1], []
    for state in rounds[:-1]:
        asker, errors = _Asker(evidence, state), 1 - state.probabilities
        for row in np.flatnonzero((errors >= DOUBTFUL) & individual[last.labels[state.greater]]).tolist():
            questions.append(asker.about_pair("merged", row, float(errors[row])))
    asker, kept = _Asker(evidence, last), individual[last.lesser] | individual[last.greater]
    wedded = [{asker.owners[marriage.wife[0]], asker.owners[marriage.maiden[0]]} for marriage in marriages]
    for row in np.flatnonzero((last.probabilities >= DOUBTFUL) & kept).tolist():
        if {last.lesser[row], last.greater[row]} not in wedded:
            questions.append(asker.about_pair("apart", row, float(last.probabilities[row])))
    questions += [*map(asker.about_marriage, marriages), *asker.about_uses(choices, shares)]
    return tuple(sorted(questions, key=lambda question: -question.probability * question.stake))
