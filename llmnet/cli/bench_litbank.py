"""llmnet bench litbank, and llmnet bench degrade"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from llmnet.cli import bench_common as common
from llmnet.cli.bench_documents import Documents, Limit, chosen
from llmnet.cli.llm_options import llm_options
from llmnet.cli.terminal import progress_bar
from llmnet.datasets.litbank import Split, split_of
from llmnet.errors import LlmnetError, UsageError

if TYPE_CHECKING:
    from llmnet.datasets.litbank_gold import Gold
    from llmnet.evaluation.predictions import Predictions

SplitOption = Annotated[Split | None, typer.Option("--split", help="Default: dev. Keep test for the final report.")]
Window = Annotated[int | None, typer.Option(help="The window in tokens, for gold and systems alike. Default: 32.")]
WindowRule = Annotated[Literal["distance", "renard"] | None, typer.Option(help="Default: distance.")]
Seed = Annotated[int, typer.Option(help="The seed of the random choices.")]


@llm_options(omit=("model", "prompts"))
def litbank(
    llm: dict[str, Any],
    out: common.Out = None,
    split: SplitOption = None,
    document: Documents = None,
    limit: Limit = None,
    system: common.Systems = None,
    model: common.Models = None,
    prompts: common.Prompts = None,
    extractor: common.Extractors = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Another tool's output: BookNLP's, CoNLL, CSV ties or JSON. Repeatable."),
    ] = None,
    baseline: common.Baseline = None,
    against: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An earlier run to compare with. Default: the one in -o.")
    ] = None,
    memorisation: Annotated[
        bool, typer.Option("--memorisation", "--memorization", help="Also run with every name replaced.")
    ] = False,
    window: Window = None,
    window_rule: WindowRule = None,
    seed: Seed = 0,
    data: common.Data = None,
) -> None:
    """Compare systems, models and prompts on LitBank's gold networks.

    By default it runs the cascade with and without coreference, under both rule sets. With --model, it runs the cascade
    and the three LLM extractors. With --predictions alone, it scores only those files.
    """
    from llmnet.evaluation import saving
    from llmnet.evaluation.excerpts import bench_litbank
    from llmnet.evaluation.predictions import read_predictions
    from llmnet.evaluation.systems import LOCAL, load_extractor, parse_systems
    from llmnet.options import BuildOptions

    options = BuildOptions().changed(window=window, window_rule=window_rule)
    llms = common.each_llm(model, prompts, llm)
    with_llm = ["cascade", "llm-coref", *([] if "prompt" in llm else ["llm-coref-marked", "llm-e2e"])]
    default = with_llm if llms else ["cascade"] if extractor else [] if predictions else list(LOCAL)
    systems = [*parse_systems(system or default, llms), *map(load_extractor, extractor or [])]
    if memorisation and not systems:
        raise UsageError("--memorisation runs systems again, which a predictions file cannot do. Add --system.")
    stems = [path.stem for path in predictions or []]
    given = {p.stem if stems.count(p.stem) == 1 else str(p): read_predictions(p) for p in predictions or []}
    split = split or (None if systems else _only_split(given)) or "dev"
    golds = chosen(_load(data, split, llm.get("offline", False)), _name, document, limit)
    for name, found in given.items():
        if not any(gold.excerpt.id in found for gold in golds):
            raise UsageError(f"{name} holds no {split} excerpt, such as {golds[0].excerpt.id}. Check it, or --split.")

    settings = {"split": split, "window": options.window, "window_rule": options.window_rule, "seed": seed}
    previous = saving.open_destination(out, "litbank") if out else None
    earlier = saving.read_record(against) if against else None
    if earlier:
        saving.check_comparable(earlier, "litbank", settings)
    elif previous:
        with suppress(UsageError):
            saving.check_comparable(previous, "litbank", settings)
            earlier = previous
    with progress_bar() as progress:
        comparison = bench_litbank(
            golds,
            systems,
            given,
            options=options,
            baseline=baseline,
            memorisation=memorisation,
            seed=seed,
            progress=progress,
        )
    common.conclude(saving.with_earlier(comparison, earlier) if earlier else comparison, out)


def degrade(
    out: common.Out = None,
    split: SplitOption = None,
    document: Documents = None,
    limit: Limit = None,
    rules: Annotated[Literal["paper", "default"], typer.Option(help="The unification rules.")] = "paper",
    repeats: Annotated[int, typer.Option(min=1, help="How often each kind of error is drawn afresh.")] = 3,
    seed: Seed = 0,
    window: Window = None,
    window_rule: WindowRule = None,
    data: common.Data = None,
) -> None:
    """Add errors to gold names and chains, and follow what they cost the network."""
    from llmnet.evaluation.degradation import bench_degrade
    from llmnet.evaluation.saving import open_destination
    from llmnet.options import BuildOptions

    options = BuildOptions().changed(rules=rules, window=window, window_rule=window_rule)
    if out:
        open_destination(out, "degrade")
    golds = chosen(_load(data, split or "dev"), _name, document, limit)
    with progress_bar() as progress:
        comparison = bench_degrade(golds, options, repeats=repeats, seed=seed, progress=progress)
    common.conclude(comparison, out)


def _name(gold: "Gold") -> str:
    return gold.excerpt.id


def _only_split(predictions: dict[str, "Predictions"]) -> Split | None:
    """Files that cover one split alone ask for that split."""
    splits = {split_of(excerpt) for found in predictions.values() for excerpt in found}
    return splits.pop() if len(splits) == 1 else None


def _load(data: Path | None, split: Split, offline: bool = False) -> list["Gold"]:
    from llmnet.datasets.litbank_gold import load_gold
    from llmnet.datasets.sources import LITBANK, reading

    folder = common.data_folder(LITBANK, data, offline)
    with reading(LITBANK, folder):
        golds = load_gold(folder, split)
    if not golds:
        raise LlmnetError(f"{folder} holds no {split} excerpts; your own count as --split train. {LITBANK.remedy}")
    common.warn_if_changed(LITBANK, folder)
    return golds
