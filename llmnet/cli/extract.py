"""`llmnet extract`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from llmnet.cli import build_options as shared
from llmnet.cli.llm_options import llm_options
from llmnet.errors import UsageError
from llmnet.options import Method
from llmnet.user_code import load_extractor


@llm_options()
def command(
    book: Annotated[
        Path, typer.Argument(metavar="BOOK", help="A text, Markdown, HTML, EPUB, TEI or DOCX file, or a folder.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="A new folder, or an earlier result's.")],
    llm: dict[str, Any],
    method: Annotated[Method | None, typer.Option(help="Default: cascade, or llm-coref once --model is given.")] = None,
    extractor: Annotated[
        str | None,
        typer.Option(metavar="FILE.py:NAME", help="Your function from Document to Annotations, as the method."),
    ] = None,
    task: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also ask the LLM your own question; the rows go to a CSV file. Repeatable."),
    ] = None,
    no_coref: Annotated[bool, typer.Option("--no-coref", help="Count names alone, without pronouns.")] = False,
    places: Annotated[
        Literal["bundled", "llm"] | None, typer.Option(help="What puts characters in places. Default: bundled.")
    ] = None,
    no_places: Annotated[bool, typer.Option("--no-places", help="Leave places out.")] = False,
    relations: Annotated[
        Literal["bundled", "llm"] | None,
        typer.Option(help="bundled, the default, finds kin. llm adds friends, enemies and the like, and warmth."),
    ] = None,
    scenes: Annotated[
        Literal["bundled", "llm"] | None,
        typer.Option(help="Who finds the scenes, their people and their places. Default: bundled."),
    ] = None,
    window: shared.Window = None,
    unit: shared.Unit = None,
    window_rule: shared.WindowRule = None,
    rules: shared.Rules = None,
    ties: shared.Ties = None,
    place_level: shared.PlaceLevel = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    chapters: Annotated[
        str | None, typer.Option(metavar="RULE", help="Override the chapters found; see 'llmnet chapters --help'.")
    ] = None,
    one_book: Annotated[bool, typer.Option("--one-book", help="A folder's files are chapters, not books.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a result even with another book's, or one that covers less.")
    ] = False,
    threads: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="For the bundled model. Default: all cores.")
    ] = None,
    jobs: Annotated[int | None, shared.for_corpus("How many books to read at once.", min=1, metavar="N")] = None,
    cluster: Annotated[str | None, shared.for_corpus("The Dask scheduler to run them on.", metavar="ADDRESS")] = None,
    metadata: shared.Metadata = None,
    group_by: shared.GroupBy = None,
) -> None:
    """Turn a book, or a folder of books, into a character network.

    Without --model, the bundled model reads the book and nothing leaves this machine. A cast.yaml that is already in
    the output folder is applied.
    """
    if places and no_places:
        raise UsageError("--places and --no-places contradict each other. Keep one.")
    if extractor and (
        method or no_coref or places or no_places or ("model" in llm and not task and "llm" not in (relations, scenes))
    ):
        raise UsageError(
            "--extractor is the whole method. Drop --method, --no-coref, --places and, without --task, --model."
        )
    options: dict[str, Any] = {
        "method": load_extractor(extractor) if extractor else method,
        "task": task,
        "coref": not no_coref,
        "places": "llm" if places == "llm" else not no_places,
        "relations": relations,
        "scenes": scenes,
        "window": window,
        "unit": unit,
        "window_rule": window_rule,
        "rules": rules,
        "ties": ties,
        "place_level": place_level,
        "encoding": encoding,
        "chapters": chapters,
        "overwrite": overwrite,
        "threads": threads,
    }
    options = {name: value for name, value in options.items() if value is not None} | llm
    corpus_options: dict[str, Any] = {"jobs": jobs, "cluster": cluster, "metadata": metadata, "group_by": group_by}
    from llmnet.text.books import is_unpacked_epub

    if book.is_dir() and not one_book and not is_unpacked_epub(book):
        from llmnet.cli import corpus

        corpus.run(book, out, **corpus_options, **options)
        return
    if book.exists():
        shared.refuse_for_one_book(**corpus_options)

    from llmnet.cli.summary import conclude
    from llmnet.cli.terminal import progress_bar
    from llmnet.pipeline import extract

    with progress_bar() as progress:
        result = extract(book, out, one_book=one_book, progress=progress, **options)
    conclude(result, out, with_usage="model" in llm)
