"""The spatial benchmark: the four stages of Soni, Sihra, Evans, Wilkens and Bamman (2023) on their labelled pairs."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from llmnet import cascade
from llmnet.annotations import PairLabels
from llmnet.datasets.litbank import Split
from llmnet.datasets.mobility import COLUMNS, LabelledPair, load_pairs, read_table
from llmnet.evaluation.comparison import Comparison, Effort, Table
from llmnet.evaluation.intervals import Estimate, percentile_interval, resamples
from llmnet.evaluation.systems import against_baseline
from llmnet.llm.settings import LLMSettings
from llmnet.llm.transcript import Exchange
from llmnet.pairs import STAGES
from llmnet.progress import Progress, silent
from llmnet.text import parse_text

MAJORITY, BERT, BUNDLED = "majority label", "released BERT", "bundled"
GROUPS = {"Accuracy": tuple(STAGES), "Macro-F1": [f"{stage}_macro_F1" for stage in STAGES], "All stages": ["mean"]}
_BERT_COLUMNS = dict(zip(STAGES, ("validity", "spatial", "temporal_span", "narrative_tense"), strict=True))
_NO_ANSWER = "(none)"
_ERRORS = ("system", "document", "stage", "gold", "predicted", "person", "place", "start", "end", "passage")

Answers = Mapping[str, Mapping[str, str]]
"""For each pair's id, a label for each stage. A pair that a system failed on is absent, and counts as wrong."""


@dataclass(frozen=True)
class Task:
    """A split's pairs, with the answers of the baselines."""

    split: Split
    pairs: Sequence[LabelledPair]
    baselines: Mapping[str, Answers]


def load_task(folder: Path, split: Split) -> Task:
    """The pairs, the commonest training label of each stage and, for the test split, the released predictions."""
    pairs, training = load_pairs(folder, split), load_pairs(folder, "train")
    counts = {stage: Counter(pair.labels[stage] for pair in training if stage in pair.labels) for stage in STAGES}
    majority = {stage: count.most_common(1)[0][0] for stage, count in counts.items()}
    baselines: dict[str, Answers] = {MAJORITY: {pair.id: majority for pair in pairs}}
    if split == "test":
        rows = read_table(folder / "data" / "results" / "bert_results" / "test.predictions.tsv")
        baselines[BERT] = {row["ID"]: {stage: row[column] for stage, column in _BERT_COLUMNS.items()} for row in rows}
    return Task(split, pairs, baselines)


def bench_spatial(
    task: Task, llm: LLMSettings | None = None, *, baseline: str | None = None, progress: Progress = silent
) -> Comparison:
    """Score the LLM, or without one the bundled classifier, beside the baselines."""
    name = llm.model if llm else BUNDLED
    pairs = against_baseline([*task.baselines, name], baseline or list(task.baselines)[-1])
    labels, effort = _by_llm(task.pairs, llm, progress) if llm else _by_classifier(task.pairs, progress)
    ours = {pair.id: asdict(found) for pair, found in zip(task.pairs, labels, strict=True) if found}
    answers = {**task.baselines, name: ours}
    confusions = {(s, stage): confusion(task.pairs, given, stage) for s, given in answers.items() for stage in STAGES}
    predictions = [(pair.id, *(ours.get(pair.id, {}).get(stage) for stage in STAGES)) for pair in task.pairs]
    counts = [(*key, *cell, count) for key, matrix in confusions.items() for cell, count in sorted(matrix.items())]
    return Comparison(
        "spatial",
        {"split": task.split},
        "pair",
        GROUPS,
        {system: pair_scores(task.pairs, given) for system, given in answers.items()},
        {name: effort},
        pairs,
        pooled={system: pooled_scores(task.pairs, given) for system, given in answers.items()},
        details=[_matrix(name, stage, confusions[name, stage]) for stage in STAGES],
        files={
            "predictions.csv": Table("", ("ID", *COLUMNS.values()), predictions),
            "errors.csv": Table("", _ERRORS, [(name, *row) for pair in task.pairs for row in _errors(pair, ours)]),
            "confusion.csv": Table("", ("system", "stage", "gold", "predicted", "count"), counts),
        },
        usage=effort.usage if llm else None,
    )


def pair_scores(pairs: Sequence[LabelledPair], answers: Answers) -> dict[str, dict[str, float]]:
    """100 or 0 for each stage that has a gold label, so that a stage's mean is its accuracy."""
    return {
        pair.id: {stage: 100.0 * (_answer(answers, pair, stage) == label) for stage, label in pair.labels.items()}
        for pair in pairs
    }


def pooled_scores(pairs: Sequence[LabelledPair], answers: Answers) -> dict[str, Estimate]:
    """Each stage's macro-F1 over the labels that occur, and the mean of the stages' accuracies."""
    weights = np.vstack([np.ones(len(pairs)), resamples(len(pairs))])  # the pairs as they are, then each resample
    figures, accuracies = {}, []
    for stage, labels in STAGES.items():
        gold = np.array([[pair.labels.get(stage) == label for label in labels] for pair in pairs])
        said = np.array([[_answer(answers, pair, stage) == label for label in labels] for pair in pairs])
        said &= gold.any(axis=1, keepdims=True)
        right, true, claimed = weights @ (gold & said), weights @ gold, weights @ said
        occurring = np.maximum((true + claimed > 0).sum(axis=1), 1)
        figures[f"{stage}_macro_F1"] = (200 * right / np.maximum(true + claimed, 1)).sum(axis=1) / occurring
        accuracies.append(100 * right.sum(axis=1) / np.maximum(true.sum(axis=1), 1))
    figures["mean"] = np.mean(accuracies, axis=0)
    return {name: percentile_interval(float(values[0]), values[1:], len(pairs)) for name, values in figures.items()}


def confusion(pairs: Sequence[LabelledPair], answers: Answers, stage: str) -> Counter[tuple[str, str]]:
    """How often each gold label got each answer."""
    return Counter((pair.labels[stage], _answer(answers, pair, stage)) for pair in pairs if stage in pair.labels)


def _answer(answers: Answers, pair: LabelledPair, stage: str) -> str:
    return answers.get(pair.id, {}).get(stage, _NO_ANSWER)


def _errors(pair: LabelledPair, answers: Answers) -> Iterator[tuple[object, ...]]:
    words = (pair.text[slice(*pair.person)], pair.text[slice(*pair.place)])
    span = min(*pair.person, *pair.place), max(*pair.person, *pair.place)
    for stage, label in pair.labels.items():
        if (answer := _answer(answers, pair, stage)) != label:
            yield pair.id, stage, label, answer, *words, *span, pair.text


def _matrix(system: str, stage: str, counts: Counter[tuple[str, str]]) -> Table:
    answers = list(dict.fromkeys([*STAGES[stage], *(answer for _, answer in counts)]))
    rows = [(gold, *(counts[gold, answer] for answer in answers)) for gold in STAGES[stage]]
    return Table(f"Answers of {system} for {stage.replace('_', ' ')}", ("gold", *answers), rows)


def _by_classifier(pairs: Sequence[LabelledPair], progress: Progress) -> tuple[list[PairLabels | None], Effort]:
    started = time.perf_counter()
    labels: list[PairLabels | None] = []
    for pair in pairs:
        progress("labelling pairs", len(labels), len(pairs))
        labels += cascade.label_pairs(parse_text(pair.text), [(pair.person, pair.place)])
    return labels, Effort(time.perf_counter() - started, provenance={"weights": cascade.model_id()})


def _by_llm(
    pairs: Sequence[LabelledPair], llm: LLMSettings, progress: Progress
) -> tuple[list[PairLabels | None], Effort]:
    from llmnet.llm.tasks.spatial.texts import label_pairs

    started = time.perf_counter()
    asked: list[Exchange] = []
    replies, usage = label_pairs([(pair.text, [(pair.person, pair.place)]) for pair in pairs], llm, progress, asked)
    labels = [found for (found,) in replies]
    failures = {pair.id: "no valid reply" for pair, found in zip(pairs, labels, strict=True) if not found}
    transcripts = {pair.id: [exchange] for pair, exchange in zip(pairs, asked, strict=True)}
    seconds = time.perf_counter() - started
    return labels, Effort(seconds, usage, failures, len(failures), {"model": llm.model}, transcripts)
