"""The relations benchmark: the offline route, and an LLM's, against the crowd's labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import product
from statistics import fmean

from llmnet import methods
from llmnet.datasets.relations import LabelledPair
from llmnet.evaluation.comparison import Comparison, Effort, Table
from llmnet.evaluation.intervals import pooled_shares
from llmnet.lang.en.names import is_first_name
from llmnet.llm.calls.together import together
from llmnet.llm.session import Session
from llmnet.llm.settings import LLMSettings
from llmnet.llm.usage import Usage
from llmnet.pipeline import assemble
from llmnet.progress import Progress, silent
from llmnet.relations.finder import Finder
from llmnet.relations.model import CATEGORY
from llmnet.result import Result
from llmnet.text import Document

GROUPS = {
    "Labels whose coarse category is matched, of all and of those answered": ("coarse", "answered", "of_answered"),
    "Pairs whose category is one of their commonest labels, likewise": ("pairs", "pairs_answered"),
    "Family ties, and warmth": ("kin_precision", "kin_recall", "affinity"),
}
NEUTRAL = 0.5
"""How near to 0 a pair's mean warmth must be for their affinity to be neutral."""
_COLUMNS = ("system", "document", "first", "second", "category", "affinity", "found_category", "found_affinity")

Answer = tuple[str | None, str | None]
"""A pair's category and affinity."""


def bench_relations(
    novels: Mapping[str, Document],
    labels: Mapping[str, Sequence[LabelledPair]],
    llm: LLMSettings | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Score the relations found offline and, with `llm`, those of `--relations llm` on the same cast."""

    def read(document: Document) -> methods.Extraction:
        details = ["relations"] * bool(llm)
        return methods.annotate(document, method="cascade", llm=session.llm, places=False, details=details)

    with Session(llm) as session:
        done = together(read, list(novels.values()), 1, lambda count, total: progress("reading novels", count, total))
    results: dict[str, dict[str, Result]] = {"offline": {}} | ({"llm": {}} if llm else {})
    for (title, document), extraction in zip(novels.items(), done, strict=True):
        result = assemble(document, extraction.annotations)
        results["offline"][title] = replace(result, annotations=replace(result.annotations, claims=()))
        results.get("llm", {})[title] = result
    comparison = compare_relations(results, labels)
    if not llm:
        return comparison
    usage, gaps = sum((one.usage for one in done), Usage()), sum(len(one.annotations.gaps) for one in done)
    effort = Effort(None, usage, failed_passages=gaps, provenance=asdict(done[0].provenance))
    return replace(comparison, efforts={"llm": effort}, usage=usage)


def _forms(name: str) -> list[str]:
    """The labels give full names, where a book may hardly use more than the first."""
    first, *rest = name.split() or [name]
    return [name, first] if rest and is_first_name(first.lower()) else [name]


def _answers(result: Result, pairs: Sequence[LabelledPair]) -> list[Answer]:
    finder, whole = Finder(result.document, result.cast), (0, len(result.document.text))
    chief = {relation.pair: relation for relation in reversed(result.relations)}
    answers: list[Answer] = []
    for pair in pairs:
        entries = ([finder.find(form, whole) for form in _forms(name)] for name in (pair.first, pair.second))
        meant = set(map(frozenset, product(*entries)))
        found = [relation for both, relation in chief.items() if both in meant]
        best = max(found, key=lambda relation: len(relation.chapters), default=None)
        category = CATEGORY[best.relation] if best else None
        warmths = [a.warmth for a in result.attitudes if frozenset((a.source, a.target)) in meant]
        mean = fmean(warmths or [0])
        affinity = "neutral" if abs(mean) < NEUTRAL else "positive" if mean > 0 else "negative"
        answers.append((category, affinity if warmths else None))
    return answers


def _counts(pairs: Sequence[LabelledPair], answers: Sequence[Answer]) -> dict[str, tuple[int, int]]:
    """For each measure, the labels that count for it and those that it is a share of."""
    given = [(pair.category, category) for pair, (category, _) in zip(pairs, answers, strict=True)]
    right, answered = sum(true == found for true, found in given), sum(found is not None for _, found in given)
    kin = given.count(("familial", "familial"))
    warm = sum(pair.affinity == affinity for pair, (_, affinity) in zip(pairs, answers, strict=True))
    votes: dict[frozenset[str], Counter[str | None]] = defaultdict(Counter)
    for pair in pairs:
        votes[frozenset((pair.first, pair.second))][pair.category] += 1
    chosen = {frozenset((pair.first, pair.second)): found for pair, (found, _) in zip(pairs, answers, strict=True)}
    agreed = sum(own[chosen[both]] == max(own.values()) for both, own in votes.items())
    return {
        "pairs": (agreed, len(votes)),
        "pairs_answered": (agreed, sum(found is not None for found in chosen.values())),
        "coarse": (right, len(given)),
        "answered": (answered, len(given)),
        "of_answered": (right, answered),
        "kin_precision": (kin, sum(found == "familial" for _, found in given)),
        "kin_recall": (kin, sum(true == "familial" for true, _ in given)),
        "affinity": (warm, len(given) * any(affinity for _, affinity in answers)),
    }


def compare_relations(
    results: Mapping[str, Mapping[str, Result]], labels: Mapping[str, Sequence[LabelledPair]]
) -> Comparison:
    """Score each route's results by title, beside always giving the commonest labels. Silence counts as wrong."""
    answers = {
        system: {title: _answers(result, labels[title]) for title, result in own.items()}
        for system, own in results.items()
    }
    titles = list(next(iter(results.values())))
    every = [pair for title in titles for pair in labels[title]]
    category, affinity = (
        next(iter(Counter(column).most_common(1)), (None,))[0]
        for column in ([pair.category for pair in every], [pair.affinity for pair in every])
    )
    answers["commonest label"] = {title: [(category, affinity)] * len(labels[title]) for title in titles}
    counts = {system: {t: _counts(labels[t], own[t]) for t in titles} for system, own in answers.items()}
    rows = [
        (system, title, pair.first, pair.second, pair.category, pair.affinity, *answer)
        for system in results
        for title in titles
        for pair, answer in zip(labels[title], answers[system][title], strict=True)
    ]
    scores, pooled = pooled_shares(counts)
    files = {"pairs.csv": Table("", _COLUMNS, rows)}
    return Comparison("relations", {"split": "test"}, "novel", GROUPS, scores, pooled=pooled, files=files)
