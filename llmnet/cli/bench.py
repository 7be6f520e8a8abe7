"""llmnet bench"""

from dataclasses import replace
from typing import Annotated, Any, Literal

import typer

from llmnet.cli import bench_common as common
from llmnet.cli.bench_documents import Documents, Limit, chosen
from llmnet.cli.bench_litbank import degrade, litbank
from llmnet.cli.bench_relations import families, relations
from llmnet.cli.bench_scenes import encounters, whereabouts
from llmnet.cli.llm_options import llm_options
from llmnet.cli.terminal import progress_bar
from llmnet.datasets.litbank import Split
from llmnet.errors import UsageError

app = typer.Typer(help="Run the benchmarks.", no_args_is_help=True)
app.command()(litbank)
app.command()(degrade)
app.command()(families)
app.command()(relations)
app.command()(encounters)
app.command()(whereabouts)


@app.command()
@llm_options(omit=("model", "prompts"))
def pdnc(
    llm: dict[str, Any],
    out: common.Out = None,
    split: Annotated[Literal["dev", "test"], typer.Option(help="The 11 working novels, or the four held out.")] = "dev",
    novel: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A novel, such as Emma, in place of a split. Repeatable.")
    ] = None,
    document: Documents = None,
    limit: Limit = None,
    system: common.Systems = None,
    model: common.Models = None,
    prompts: common.Prompts = None,
    extractor: common.Extractors = None,
    baseline: common.Baseline = None,
    data: common.Data = None,
) -> None:
    """Score names, other mentions and speakers on whole novels, overall and by gender.

    By default it runs the cascade, and with --model also llm-coref-marked.
    """
    from llmnet.datasets.pdnc import DEV_NOVELS, TEST_NOVELS, load_novel
    from llmnet.datasets.sources import PDNC, reading
    from llmnet.evaluation.context import with_passages
    from llmnet.evaluation.saving import open_destination
    from llmnet.evaluation.whole_novels import bench_pdnc

    systems = common.novel_systems(system, extractor, common.each_llm(model, prompts, llm), llm)
    if out:
        open_destination(out, "pdnc")
    folder = common.data_folder(PDNC, data, llm.get("offline", False))
    known = {path.name.lower(): path.name for path in sorted((folder / "data").iterdir()) if path.is_dir()}
    asked = [part.replace(" ", "") for given in novel or [] for part in given.split(",")]
    if unknown := [name for name in asked if name.lower() not in known]:
        raise UsageError(f"There is no novel called {unknown[0]}. Choose from {', '.join(known.values())}.")
    names = dict.fromkeys(known[name.lower()] for name in asked) or (TEST_NOVELS if split == "test" else DEV_NOVELS)
    with reading(PDNC, folder):
        novels = [load_novel(folder, name) for name in chosen(list(names), str, document, limit)]
    common.warn_if_changed(PDNC, folder)
    with progress_bar() as progress:
        comparison = bench_pdnc(novels, systems, baseline=baseline, progress=progress)
    common.conclude(with_passages(comparison, {novel.id: novel.text for novel in novels}), out)


@app.command()
@llm_options(omit=("prompt", "passage_words"))
def spatial(
    llm: dict[str, Any],
    out: common.Out = None,
    split: Annotated[Split, typer.Option(help="The released BERT predictions exist for test alone.")] = "dev",
    document: Documents = None,
    limit: Limit = None,
    baseline: common.Baseline = None,
    data: common.Data = None,
) -> None:
    """Score the four stages of grounding characters in places: the bundled classifier, or an LLM with --model."""
    from llmnet.datasets.sources import MOBILITY, reading
    from llmnet.evaluation.saving import open_destination
    from llmnet.evaluation.spatial import bench_spatial, load_task
    from llmnet.llm.settings import llm_settings

    settings = llm_settings(**llm)
    if out:
        open_destination(out, "spatial")
    folder = common.data_folder(MOBILITY, data, llm.get("offline", False))
    with reading(MOBILITY, folder):
        task = load_task(folder, split)
    task = replace(task, pairs=chosen(task.pairs, lambda pair: pair.book, document, limit))
    common.warn_if_changed(MOBILITY, folder)
    with progress_bar() as progress:
        comparison = bench_spatial(task, settings, baseline=baseline, progress=progress)
    common.conclude(comparison, out)


@app.command()
@llm_options(omit=("model", "prompts"))
def cast(
    llm: dict[str, Any],
    out: common.Out = None,
    split: Annotated[
        Split, typer.Option(help="The novels trained on, three for reading errors, or those set aside.")
    ] = "dev",
    novel: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Part of a file's name, such as frankenstein, in place of a split. Repeatable."
        ),
    ] = None,
    document: Documents = None,
    limit: Limit = None,
    system: common.Systems = None,
    model: common.Models = None,
    prompts: common.Prompts = None,
    extractor: common.Extractors = None,
    baseline: common.Baseline = None,
    data: common.Data = None,
) -> None:
    """Score whole casts against model-labelled ones: the share of main characters who are neither fused nor split.

    With -o, faults.csv lists each fault beside its passage.
    """
    from llmnet.datasets.casts import choose_casts, novels_folder
    from llmnet.evaluation.casts import bench_cast
    from llmnet.evaluation.saving import open_destination

    systems = common.novel_systems(system, extractor, common.each_llm(model, prompts, llm), llm)
    if out:
        open_destination(out, "cast")
    casts = choose_casts(split, [part for given in novel or [] for part in given.split(",")])
    casts = chosen(casts, lambda gold: gold.book, document, limit)
    folder = novels_folder(data)
    with progress_bar() as progress:
        comparison = bench_cast(
            [(gold, gold.read(folder)) for gold in casts], systems, baseline=baseline, progress=progress
        )
    common.conclude(comparison, out)
