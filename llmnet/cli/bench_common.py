"""What the benchmark commands share: options, finding the data, choosing the LLMs and telling the result."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from llmnet.cli.terminal import console, print_table, progress_bar, warn

if TYPE_CHECKING:
    from llmnet.datasets.sources import Source
    from llmnet.evaluation.comparison import Comparison
    from llmnet.evaluation.systems import System
    from llmnet.llm.settings import LLMSettings

BUILTIN = "builtin"
_NAMED_FAILURES = 30

Out = Annotated[
    Path | None, typer.Option("--out", "-o", metavar="DIR", help="Also write CSV, Markdown, LaTeX and plots here.")
]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The data sets' folder. Default: LLMNET_DATA, or else a download.")
]
Baseline = Annotated[str | None, typer.Option(metavar="NAME", help="The system that the others are compared with.")]
Systems = Annotated[
    list[str] | None,
    typer.Option(
        "--system",
        "--method",
        metavar="NAME",
        help="cascade, llm-coref, llm-coref-marked, hybrid and, on LitBank, llm-e2e or gold. Variants follow a plus "
        "sign: cascade+paper, +no-coref and, on LitBank, +gold-names or +gold-chains. Repeatable.",
    ),
]
Models = Annotated[list[str] | None, typer.Option("--model", metavar="PROVIDER/NAME", help="An LLM. Repeatable.")]
Prompts = Annotated[
    list[Path] | None,
    typer.Option(metavar="DIR", help=f"A folder of edited prompts, or '{BUILTIN}' for llmnet's own. Repeatable."),
]
Extractors = Annotated[
    list[str] | None,
    typer.Option("--extractor", metavar="FILE.py:NAME", help="Your function from Document to Annotations. Repeatable."),
]


def data_folder(source: "Source", data: Path | None, offline: bool = False) -> Path:
    """A data set's folder."""
    from llmnet.datasets.sources import find_data

    with progress_bar() as progress:
        return find_data(source, data, offline=offline, progress=progress)


def warn_if_changed(source: "Source", folder: Path) -> None:
    """Say so if scores on this data will not compare with published ones."""
    from llmnet.datasets.sources import differing

    if changed := [path for path in differing(source, folder) if not path.startswith("original/")]:
        files = changed[0] + (f" and {len(changed) - 1} more files" if len(changed) > 1 else "")
        warn(f"{folder} differs from the pinned {source.name} in {files}, so scores may differ too.")


def each_llm(models: Sequence[str] | None, prompts: Sequence[Path] | None, llm: dict[str, Any]) -> list["LLMSettings"]:
    """Settings for every model with every prompt folder."""
    from llmnet.llm.settings import llm_settings

    folders = [None if folder == Path(BUILTIN) else folder for folder in prompts or [Path(BUILTIN)]]
    names: Sequence[str | None] = models or [None]
    settings = (llm_settings(model=name, prompts=folder, **llm) for name, folder in product(names, folders))
    return list(dict.fromkeys(filter(None, settings)))


def novel_systems(
    names: Sequence[str] | None, extractors: Sequence[str] | None, llms: Sequence["LLMSettings"], llm: dict[str, Any]
) -> list["System"]:
    """The systems for whole novels: by default the cascade, and with a model also LLM-Coref."""
    from llmnet.evaluation.systems import load_extractor, parse_systems

    default = ["cascade", "llm-coref" if "prompt" in llm else "llm-coref-marked"] if llms else ["cascade"]
    return [*parse_systems(names or default, llms), *map(load_extractor, extractors or [])]


def conclude(comparison: "Comparison", out: Path | None) -> None:
    """Write the files and print the tables. Exit with status 3 if a system failed on a document."""
    from llmnet.evaluation.saving import save
    from llmnet.evaluation.tables import caption, summary_tables

    if out:
        save(comparison, out)
    console.print(caption(comparison))
    for table in summary_tables(comparison, console.width):
        console.print()
        console.print(table.title, style="bold")
        print_table(table.columns, table.rows)
    if comparison.usage:
        console.print(f"\nThis run: {comparison.usage}")
    if out:
        console.print(f"\nWrote {out}")
    for system, effort in comparison.efforts.items():
        for document, reason in list(effort.failures.items())[:_NAMED_FAILURES]:
            warn(f"{system} scores 0 on {document}: {reason}")
        if len(effort.failures) > _NAMED_FAILURES:
            warn(f"{system} failed on {len(effort.failures)} {comparison.unit}s in all. With -o, costs.csv names them.")
    if any(effort.failures and effort.seconds is not None for effort in comparison.efforts.values()):
        raise typer.Exit(3)
