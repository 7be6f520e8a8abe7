"""The PDNC benchmark: systems against the speakers and mentions of whole novels."""

from collections.abc import Iterator, Sequence

from llmnet.cast.model import Cast
from llmnet.datasets.pdnc import TEST_NOVELS, Novel
from llmnet.evaluation.comparison import Comparison, Scores, Table
from llmnet.evaluation.main_cast import cast_scores, from_pdnc, judge
from llmnet.evaluation.novels import TASKS, NovelScore, score_novel
from llmnet.evaluation.runs import Texts, run_systems
from llmnet.evaluation.systems import System, against_baseline, check_for_novels
from llmnet.options import BuildOptions
from llmnet.progress import Progress, silent
from llmnet.text import parse_text

GROUPS = {
    "Given to the right character": TASKS,
    "Main characters": ("main_cast", "fused", "split", "missed"),
    "Of women": [f"{task}_female" for task in TASKS],
    "Of men": [f"{task}_male" for task in TASKS],
    "Gender of matched characters": ("gender", "gender_female", "gender_male", "gender_unknown"),
}
_ERRORS = ("system", "document", "task", "verdict", "start", "end", "text", "gold", "character", "taken_for")
_EXCERPT = 80


def bench_pdnc(
    novels: Sequence[Novel], systems: Sequence[System], *, baseline: str | None = None, progress: Progress = silent
) -> Comparison:
    """Score systems on whole novels. Errors are listed for all but the held-out novels."""
    check_for_novels(systems)
    pairs = against_baseline([system.name for system in systems], baseline)
    texts = Texts({novel.id: parse_text(novel.text) for novel in novels})
    runs, usage = run_systems([(system, texts) for system in systems], BuildOptions(), progress, speakers=True)
    scores: Scores = {system.name: {} for system in systems}
    errors: list[Sequence[object]] = []
    for system, run in zip(systems, runs, strict=True):
        for novel in novels:
            cast = run.results[novel.id].cast if novel.id in run.results else Cast()
            score, main = (
                score_novel(cast, novel),
                cast_scores(judge(texts.documents[novel.id], cast, from_pdnc(novel))),
            )
            scores[system.name][novel.id] = {**score.scores, **main}
            if novel.id not in TEST_NOVELS:
                errors += ((system.name, novel.id, *row) for row in _errors(novel, score))
    by_novel = [
        Table(
            name, ("novel", *TASKS), [(key, *(round(s.get(task, 0), 1) for task in TASKS)) for key, s in found.items()]
        )
        for name, found in scores.items()
    ]
    splits = sorted({"test" if novel.id in TEST_NOVELS else "dev" for novel in novels})
    return Comparison(
        "pdnc",
        {"split": " and ".join(splits)},
        "novel",
        GROUPS,
        scores,
        {system.name: run.effort for system, run in zip(systems, runs, strict=True)},
        pairs,
        details=by_novel,
        files={"errors.csv": Table("", _ERRORS, errors)},
        usage=usage,
    )


def _errors(novel: Novel, score: NovelScore) -> Iterator[tuple[object, ...]]:
    for outcome in score.outcomes:
        if outcome.verdict != "right":
            item = outcome.item
            words = " ".join(novel.text[item.start : item.end].split())[:_EXCERPT]
            yield (
                item.task,
                outcome.verdict,
                item.start,
                item.end,
                words,
                item.person,
                outcome.character,
                outcome.taken_for,
            )
