"""`llmnet bench relations` and `llmnet bench families`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from llmnet.cli import bench_common as common
from llmnet.cli.bench_documents import Documents, Limit, chosen
from llmnet.cli.llm_options import llm_options
from llmnet.cli.terminal import progress_bar
from llmnet.datasets.litbank import Split

Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The data sets' folder. Default: LLMNET_DATA.")]


@llm_options(omit=("prompt",))
def relations(
    llm: dict[str, Any],
    out: common.Out = None,
    every: Annotated[bool, typer.Option("--all", help="All 23 novels, in place of four short ones.")] = False,
    document: Documents = None,
    limit: Limit = None,
    data: Data = None,
) -> None:
    """Score relations against crowd labels: those found offline and, with --model, those of --relations llm."""
    from llmnet.datasets.casts import novels_folder
    from llmnet.datasets.relations import PATHS, SHORT, load_pairs
    from llmnet.evaluation.relations import bench_relations
    from llmnet.evaluation.saving import open_destination
    from llmnet.lang import slug
    from llmnet.llm.settings import llm_settings
    from llmnet.text import read_book

    settings, folder = llm_settings(**llm), novels_folder(data)
    if out:
        open_destination(out, "relations")
    labels = load_pairs(folder)
    titles = list(PATHS)[: None if every or document else SHORT]
    titles = chosen(titles, lambda title: slug(title).replace("-", "_"), document, limit)
    with progress_bar() as progress:
        novels = {title: read_book(folder / PATHS[title]) for title in titles}
        comparison = bench_relations(novels, labels, settings, progress)
    common.conclude(comparison, out)


def families(
    out: common.Out = None,
    split: Annotated[
        Split, typer.Option(help="The novels trained on, six for reading errors, or ten set aside.")
    ] = "dev",
    document: Documents = None,
    limit: Limit = None,
    data: Data = None,
) -> None:
    """Score the kinship that is found offline against model-labelled families."""
    from llmnet import methods
    from llmnet.datasets.casts import novels_folder
    from llmnet.datasets.families import labelled_families
    from llmnet.evaluation.families import compare_families
    from llmnet.evaluation.saving import open_destination
    from llmnet.pipeline import assemble

    if out:
        open_destination(out, "families")
    own = [family for family in labelled_families() if family.split == split]
    own, folder = chosen(own, lambda family: family.cast.book, document, limit), novels_folder(data)
    novels = []
    with progress_bar() as progress:
        for done, (family, book) in enumerate([(family, family.cast.read(folder)) for family in own]):
            progress("reading novels", done, len(own))
            novels.append((family, assemble(book, methods.annotate(book, places=False).annotations)))
    common.conclude(compare_families(novels), out)
