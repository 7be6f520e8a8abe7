"""The cast benchmark: systems against the labelled casts of whole novels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from llmnet.cast.model import Cast
from llmnet.datasets.casts import LabelledCast
from llmnet.evaluation.comparison import Comparison, Scores, Table
from llmnet.evaluation.intervals import mean_interval
from llmnet.evaluation.main_cast import Judgement, cast_scores, judge
from llmnet.evaluation.runs import Texts, run_systems
from llmnet.evaluation.systems import System, against_baseline, check_for_novels
from llmnet.options import BuildOptions
from llmnet.progress import Progress, silent
from llmnet.text import Document

GROUPS = {
    "Main characters": ("main_cast", "fused", "split", "missed"),
    "Main cast of translations and twentieth-century novels; faults among the first ten doubts": ("modern", "doubted"),
    "Novels with any fusion, and with two main characters fused": ("fusion", "main_fusion"),
}
_FAULTS = (
    "system",
    "document",
    "person",
    "verdict",
    "entry",
    "doubted",
    "name",
    "uses",
    "means",
    "held_by",
    "start",
    "end",
    "passage",
)
_NAMES_EACH, _CONTEXT = 3, 120


def bench_cast(
    novels: Sequence[tuple[LabelledCast, Document]],
    systems: Sequence[System],
    *,
    baseline: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Score systems by the main-cast measure. Faults are listed for all but the novels set aside."""
    check_for_novels(systems)
    pairs = against_baseline([system.name for system in systems], baseline)
    texts = Texts({gold.book: document for gold, document in novels})
    runs, usage = run_systems([(system, texts) for system in systems], BuildOptions(), progress, speakers=True)
    casts = {
        system.name: {key: result.cast for key, result in run.results.items()}
        for system, run in zip(systems, runs, strict=True)
    }
    efforts = {system.name: run.effort for system, run in zip(systems, runs, strict=True)}
    return replace(compare_casts(novels, casts), efforts=efforts, pairs=pairs, usage=usage)


def compare_casts(
    novels: Sequence[tuple[LabelledCast, Document]], casts: Mapping[str, Mapping[str, Cast]]
) -> Comparison:
    """Score each system's cast of each novel. A missing cast counts as an empty one."""
    scores: Scores = {system: {} for system in casts}
    faults: list[Sequence[object]] = []
    pooled = {}
    for system, own in casts.items():
        doubted = []
        for gold, document in novels:
            judgements = judge(document, own.get(gold.book, Cast()), gold)
            if found := cast_scores(judgements):
                scores[system][gold.book] = found | ({"modern": found["main_cast"]} if gold.modern else {})
            doubted += [100.0 * judgement.doubted for judgement in judgements if judgement.verdict != "right"]
            if gold.split != "test":
                faults += ((system, gold.book, *row) for one in judgements for row in _faults(document, gold, one))
        pooled[system] = {"doubted": mean_interval(doubted)} if doubted else {}
    by_novel = [
        Table(system, ("novel", "main_cast"), [(book, round(found["main_cast"], 1)) for book, found in own.items()])
        for system, own in scores.items()
    ]
    settings = {"split": " and ".join(sorted({gold.split for gold, _ in novels}))}
    files = {"faults.csv": Table("", _FAULTS, faults)}
    return Comparison("cast", settings, "novel", GROUPS, scores, pooled=pooled, details=by_novel, files=files)


def _faults(document: Document, gold: LabelledCast, judgement: Judgement) -> Iterator[tuple[object, ...]]:
    """A row for each of the names most at fault, with the passage of its first wrong use."""
    firsts = {(match.phrase, match.person, holder): match for match, holder in reversed(judgement.wrong)}
    counts = Counter((match.phrase, match.person, holder) for match, holder in judgement.wrong)
    for (phrase, person, holder), count in counts.most_common(_NAMES_EACH):
        start, end = document.offsets(*firsts[phrase, person, holder][:2])
        passage = document.phrase(max(start - _CONTEXT, 0), end + _CONTEXT)
        fault = judgement.person.name, judgement.verdict, judgement.entry, int(judgement.doubted)
        yield (*fault, phrase, count, gold.people[person or 0].name, holder, start, end, passage)
