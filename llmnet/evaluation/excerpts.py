"""The LitBank benchmark: systems and prediction files against the gold networks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from llmnet.datasets.litbank_gold import Gold
from llmnet.evaluation.comparison import RENAMED, Comparison, Effort, Mistakes, Scores
from llmnet.evaluation.coreference import COREFERENCE
from llmnet.evaluation.differences import differences
from llmnet.evaluation.measures import HEADLINE, MEASURES, Network, network_scores
from llmnet.evaluation.networks import gold_network, result_network
from llmnet.evaluation.predictions import Predictions, predicted_network
from llmnet.evaluation.renaming import renamed
from llmnet.evaluation.runs import Run, Texts, run_systems
from llmnet.evaluation.stages import NAME_MEASURES, gold_labels, labels_of, task_scores
from llmnet.evaluation.systems import System, against_baseline
from llmnet.options import BuildOptions
from llmnet.progress import Progress, silent
from llmnet.text import parse_text

GROUPS = {
    "Network F1": HEADLINE,
    "Network precision": ("Pre_V", "Pre_E", "WPre_E"),
    "Network recall": ("Rec_V", "Rec_E", "WRec_E"),
    "Names": NAME_MEASURES,
    "Coreference F1": COREFERENCE,
}


def bench_litbank(
    golds: Sequence[Gold],
    systems: Sequence[System],
    predictions: Mapping[str, Predictions] | None = None,
    *,
    options: BuildOptions | None = None,
    baseline: str | None = None,
    memorisation: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> Comparison:
    """Score systems, and named sets of predictions, on some excerpts.

    With `memorisation`, each system also runs with every name replaced, and is compared with itself.
    """
    options, predictions = options or BuildOptions(), predictions or {}
    pairs = against_baseline([*(system.name for system in systems), *predictions], baseline)
    original = _texts(golds)
    trials = [(system, original) for system in systems]
    if memorisation:
        disguised = _texts([renamed(gold, seed) for gold in golds])
        trials += [(replace(system, name=system.name + RENAMED), disguised) for system in systems]
        pairs += [(system.name + RENAMED, system.name) for system in systems]
    given = {
        name: {
            key: predicted_network(g.excerpt, found[key], options) for key, g in original.golds.items() if key in found
        }
        for name, found in predictions.items()
    }
    runs, usage = run_systems(trials, options, progress)

    scores: Scores = {}
    mistakes: Mistakes = {}
    efforts = {}

    def add(name: str, networks: Mapping[str, Network], texts: Texts, effort: Effort) -> None:
        scores[name], mistakes[name], efforts[name] = {}, {}, effort
        for key, gold in texts.golds.items():
            truth, found = gold_network(gold, options), networks.get(key)
            scores[name][key] = network_scores(found, truth) if found else dict.fromkeys(MEASURES, 0.0)
            mistakes[name][key] = differences(found or Network((), {}), truth, gold.excerpt.text)

    for (system, texts), run in zip(trials, runs, strict=True):
        add(system.name, {key: result_network(result) for key, result in run.results.items()}, texts, run.effort)
        for key, stages in _stage_scores(system, texts, run).items():
            scores[system.name][key] |= stages
    for name, networks in given.items():
        absent = [key for key in original.golds if key not in networks]
        add(name, networks, original, Effort(failures=dict.fromkeys(absent, "not in the predictions file")))
    settings = {"split": golds[0].excerpt.split, "window": options.window, "window_rule": options.window_rule}
    return Comparison(
        "litbank", settings | {"seed": seed}, "excerpt", GROUPS, scores, efforts, pairs, mistakes, usage=usage
    )


def _texts(golds: Sequence[Gold]) -> Texts:
    by_id = {gold.excerpt.id: gold for gold in golds}
    return Texts({key: parse_text(gold.excerpt.text) for key, gold in by_id.items()}, by_id)


def _stage_scores(system: System, texts: Texts, run: Run) -> dict[str, dict[str, float]]:
    """Name and coreference scores by excerpt, for a system that locates its mentions."""
    if not any(result.has_positions for result in run.results.values()):
        return {}
    scores = {
        key: task_scores(
            labels_of(result.annotations, result.cast.characters), gold_labels(texts.golds[key]), coref=system.coref
        )
        for key, result in run.results.items()
    }
    return scores | dict.fromkeys(run.effort.failures, dict.fromkeys(next(iter(scores.values())), 0.0))
