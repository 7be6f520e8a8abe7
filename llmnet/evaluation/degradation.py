"""The degradation study of Amalvy, Labatut and Dufour (2025): errors added to gold labels, and what they cost."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from llmnet.annotations import Span
from llmnet.cast.inference import infer
from llmnet.datasets.litbank_gold import Gold
from llmnet.evaluation.comparison import Comparison, Scores
from llmnet.evaluation.measures import HEADLINE, network_scores
from llmnet.evaluation.networks import gold_network, result_network
from llmnet.evaluation.stages import Labels, as_annotations, gold_labels, task_scores
from llmnet.options import BuildOptions
from llmnet.pipeline import assemble
from llmnet.progress import Progress, silent
from llmnet.text import parse_text

RATES = (0, 10, 25, 50, 75, 100)
"""Errors per hundred gold items: names, mentions or links, as `Error.items` counts them."""

_LONGEST = 3
_TRIES = 1000


class Corruption:
    """Gold labels that gain one error at a time. Where no error of a kind is possible, nothing changes."""

    def __init__(self, gold: Labels, tokens: Sequence[Span], chance: random.Random) -> None:
        self._tokens, self._chance = tokens, chance
        self._gold_chain = {span: number for number, chain in enumerate(gold.chains) for span in chain}
        self._names = list(gold.names)
        self._chains = [list(chain) for chain in gold.chains]

    @property
    def labels(self) -> Labels:
        return Labels(tuple(sorted(self._names)), tuple(tuple(chain) for chain in self._chains if chain))

    def add_name(self) -> None:
        for start, end in self._spans():
            if all(end <= name[0] or name[1] <= start for name in self._names):
                return self._names.append((start, end))

    def remove_name(self) -> None:
        if self._names:
            self._names.pop(self._chance.randrange(len(self._names)))

    def add_mention(self) -> None:
        for span in self._spans():
            if self._chains and span not in self._gold_chain and not any(span in chain for chain in self._chains):
                chain = self._chance.choice(self._chains)
                chain.append(span)
                return chain.sort()

    def remove_mention(self) -> None:
        if right := [(chain, span) for chain in self._chains for span in chain if span in self._gold_chain]:
            chain, span = self._chance.choice(right)
            chain.remove(span)
            self._chains = list(filter(None, self._chains))

    def add_link(self) -> None:
        for _ in range(_TRIES * (len(self._chains) > 1)):
            one, other = self._chance.sample(self._chains, 2)
            if not self._corefer(self._chance.choice(one), self._chance.choice(other)):
                self._chains.remove(other)
                one += other
                return one.sort()

    def remove_link(self) -> None:
        right = [(c, at) for c in self._chains for at in range(1, len(c)) if self._corefer(c[at - 1], c[at])]
        if right:
            chain, at = self._chance.choice(right)
            self._chains.append(chain[at:])
            del chain[at:]

    def mix(self) -> None:
        self._chance.choice([self.add_mention, self.remove_mention, self.add_link, self.remove_link])()

    def _corefer(self, one: Span, other: Span) -> bool:
        return self._gold_chain.get(one, -1) == self._gold_chain.get(other, -2)

    def _spans(self) -> Iterator[Span]:
        for _ in range(_TRIES):
            first = self._chance.randrange(len(self._tokens))
            span = self._tokens[first : first + self._chance.randint(1, _LONGEST)]
            yield span[0][0], span[-1][1]


@dataclass(frozen=True)
class Error:
    """A kind of error: how to add one, the gold items that its rate refers to, and the task score to plot."""

    add: Callable[[Corruption], None]
    items: Callable[[Labels], int]
    task: str


def _mentions(labels: Labels) -> int:
    return sum(map(len, labels.chains))


ERRORS = {
    "spurious names": Error(Corruption.add_name, lambda gold: len(gold.names), "name_F1"),
    "missed names": Error(Corruption.remove_name, lambda gold: len(gold.names), "name_F1"),
    "spurious mentions": Error(Corruption.add_mention, _mentions, "LEA"),
    "missed mentions": Error(Corruption.remove_mention, _mentions, "LEA"),
    "spurious links": Error(Corruption.add_link, lambda gold: len(gold.chains) - 1, "LEA"),
    "missed links": Error(Corruption.remove_link, lambda gold: _mentions(gold) - len(gold.chains), "LEA"),
    "mixed coreference errors": Error(Corruption.mix, _mentions, "LEA"),
}


def condition(error: str, rate: int) -> str:
    """The name of a step of the study, as it stands in the `system` column."""
    return f"{error} {rate}%"


def bench_degrade(
    golds: Sequence[Gold], options: BuildOptions, *, repeats: int = 3, seed: int = 0, progress: Progress = silent
) -> Comparison:
    """Each excerpt's task and network scores for every kind and rate of error, as means over the repeats."""
    scores: Scores = {condition(error, rate): {} for error in ERRORS for rate in RATES}
    for done, gold in enumerate(golds):
        progress("adding errors", done, len(golds))
        for name, means in _study(gold, options, repeats, seed):
            scores[name][gold.excerpt.id] = means
    settings = {"split": golds[0].excerpt.split, **options.model_dump(), "repeats": repeats, "seed": seed}
    groups = {"Network F1": HEADLINE, "Task F1": ("name_F1", "LEA")}
    return Comparison("degrade", settings, "excerpt", groups, scores)


def _study(gold: Gold, options: BuildOptions, repeats: int, seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    excerpt, truth = gold.excerpt, gold_labels(gold)
    document, network = parse_text(excerpt.text), gold_network(gold, options)

    def measure(labels: Labels) -> dict[str, float]:
        annotations = as_annotations(excerpt.text, labels)
        inferred = infer(document, annotations, options.rules, speakers=False)
        result = assemble(document, annotations, options, inferred=inferred, scenes=False)
        return network_scores(result_network(result), network) | task_scores(labels, truth)

    intact = measure(truth)
    for name, error in ERRORS.items():
        yield condition(name, 0), intact
        chances = (random.Random(f"{seed} {repeat} {name} {excerpt.id}") for repeat in range(repeats))
        trials = [Corruption(truth, excerpt.tokens, chance) for chance in chances]
        made = 0
        for rate in RATES[1:]:
            due = round(rate / 100 * error.items(truth))
            for trial in trials * (due - made):
                error.add(trial)
            made = due
            runs = [measure(trial.labels) for trial in trials]
            yield condition(name, rate), {key: fmean(run[key] for run in runs) for key in intact}
