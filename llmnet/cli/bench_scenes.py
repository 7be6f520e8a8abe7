"""`llmnet bench encounters` and `llmnet bench whereabouts`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from llmnet.cli import bench_common as common
from llmnet.cli.bench_documents import Documents, Limit, chosen
from llmnet.cli.llm_options import llm_options
from llmnet.cli.terminal import progress_bar

if TYPE_CHECKING:
    from llmnet.result import Result
    from llmnet.text import Document

Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The data sets' folder. Default: LLMNET_DATA.")]


@llm_options(omit=("prompt",))
def encounters(
    llm: dict[str, Any], out: common.Out = None, document: Documents = None, limit: Limit = None, data: Data = None
) -> None:
    """Score each kind of tie against who meets whom in two novels, by Knuth. With --model, also --scenes llm."""
    from llmnet.datasets.casts import choose_casts, novels_folder
    from llmnet.datasets.knuth import NOVELS, load_encounters
    from llmnet.evaluation.saving import open_destination
    from llmnet.evaluation.scenes import compare_encounters

    if out:
        open_destination(out, "encounters")
    folder, names = novels_folder(data), chosen(list(NOVELS), str, document, limit)
    labels = {name: load_encounters(folder, name) for name in names}
    books = {name: choose_casts("train", [NOVELS[name]])[0].read(folder) for name in names}
    common.conclude(compare_encounters(_results(books, llm), labels), out)


@llm_options(omit=("prompt",))
def whereabouts(
    llm: dict[str, Any],
    out: common.Out = None,
    split: Annotated[
        Literal["dev", "test"], typer.Option(help="Three novels to read errors on, or eight more.")
    ] = "dev",
    document: Documents = None,
    limit: Limit = None,
    data: Data = None,
) -> None:
    """Score where main characters are against model-labelled points. With --model, also --scenes llm."""
    from llmnet.datasets.casts import novels_folder
    from llmnet.datasets.scenes import labelled_scenes
    from llmnet.evaluation.saving import open_destination
    from llmnet.evaluation.scenes import compare_whereabouts

    if out:
        open_destination(out, "whereabouts")
    own = chosen([one for one in labelled_scenes() if one.split == split], lambda one: one.book, document, limit)
    books = {one.book: one.read(novels_folder(data)) for one in own}
    common.conclude(compare_whereabouts(_results(books, llm), {one.book: one for one in own}), out)


def _results(books: Mapping[str, "Document"], llm: dict[str, Any]) -> Iterator[tuple[str, str, "Result"]]:
    """Each book's name, with a way to find scenes and its result. The LLM's requests make one total."""
    from dataclasses import replace

    from llmnet import methods
    from llmnet.llm.calls.together import together
    from llmnet.llm.session import Session
    from llmnet.llm.settings import llm_settings
    from llmnet.pipeline import assemble

    def read(book: "Document") -> methods.Extraction:
        return methods.annotate(book, method="cascade", llm=session.llm, details=["scenes"] if settings else [])

    settings = llm_settings(**llm)
    with progress_bar() as progress, Session(settings) as session:
        found = together(read, list(books.values()), 1, lambda done, total: progress("reading novels", done, total))
    for (name, book), extraction in zip(books.items(), found, strict=True):
        yield name, "scenes", assemble(book, replace(extraction.annotations, scenes=()))
        if settings:
            yield name, "scenes by LLM", assemble(book, extraction.annotations)
