"""`llmnet prompts`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from llmnet.cli.terminal import console, print_table, printable, warn
from llmnet.errors import UsageError
from llmnet.llm.usage import counted

if TYPE_CHECKING:
    from llmnet.llm.prompts import Template
    from llmnet.llm.questions import Task
    from llmnet.text import Document

app = typer.Typer(help="List the prompts, show one, or copy them out for editing.", invoke_without_command=True)

Copies = Annotated[Path | None, typer.Option("--prompts", metavar="DIR", help="A folder of edited prompts.")]


@app.callback()
def _default(context: typer.Context, folder: Copies = None) -> None:
    context.obj = folder
    if context.invoked_subcommand is None:
        list_(context)


@app.command("list")
def list_(context: typer.Context, folder: Copies = None) -> None:
    """List the prompts with their hashes. With --prompts, check the edited ones."""
    from llmnet.llm.prompts import PROMPTS, load_template

    rows = []
    for name, purpose in PROMPTS.items():
        template = load_template(name, folder or context.obj)
        edited = template.sha256 != load_template(name).sha256
        rows.append((name, template.sha256[:12], "edited" if edited else "bundled", purpose.summary))
    print_table(("Prompt", "SHA-256", "Text", "Use"), rows)


@app.command()
def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="marked, inline, e2e, hybrid or spatial.")],
    book: Annotated[Path | None, typer.Argument(help="Fill the prompt in from this book.")] = None,
    passage: Annotated[int, typer.Option(min=1, help="Which of the book's requests to show.")] = 1,
    passage_words: Annotated[int | None, typer.Option(min=20, help="The longest passage. Default: 2500.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="As for 'llmnet extract'.")] = None,
    folder: Copies = None,
) -> None:
    """Print a prompt: its template, or with a book, what would be sent for one passage. It calls no LLM."""
    from llmnet.llm.prompts import load_template

    template = load_template(name, folder or context.obj)
    if book is None:
        typer.echo(template.source.rstrip())
        return
    from llmnet.text import read_book

    tasks = _tasks(read_book(book, encoding=encoding), template, passage_words)
    if passage > len(tasks):
        raise UsageError(f"{book} makes {counted(len(tasks), 'request')} with this prompt, so there is no {passage}.")
    typer.echo(tasks[passage - 1].request().prompt)


@app.command()
def copy(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the copies go.")]) -> None:
    """Copy the prompts into a folder for editing. A copy that is already there is kept."""
    from llmnet.llm.prompts import PROMPTS, copy_templates

    new = copy_templates(folder)
    console.print(printable(f"Copied {counted(len(new), 'prompt')} to {folder}. Use them with --prompts {folder}."))
    if kept := len(PROMPTS) - len(new):
        warn(f"Kept {counted(kept, 'file')} that the folder had already.")


def _tasks(document: "Document", template: "Template", words: int | None) -> Sequence["Task[Any]"]:
    """The requests that a book makes with a prompt, under the default options."""
    from llmnet import cascade, methods
    from llmnet.llm.reading import passages
    from llmnet.llm.tasks.e2e import question as e2e
    from llmnet.llm.tasks.hybrid import question as hybrid
    from llmnet.llm.tasks.inline import question as inline
    from llmnet.llm.tasks.marked import question as marked
    from llmnet.llm.tasks.spatial import question as spatial
    from llmnet.options import BuildOptions

    parts, options = passages.cut(document, words), BuildOptions()
    match template.name:
        case "marked":
            spans = sorted((mention.start, mention.end) for mention in cascade.candidates(document))
            return [marked.MarkedTask(part, marked.marks_in(part, spans), template) for part in parts]
        case "inline":
            return [inline.InlineTask(part, template) for part in parts]
        case "e2e":
            return [e2e.GraphTask(part, template, options.window, options.unit) for part in parts]
        case "hybrid":
            return [hybrid.ReviewTask(document, methods.cast_entries(document, cascade.annotate(document)), template)]
    pairs = [(pair.person, pair.place) for pair in cascade.annotate(document).pairs]
    return spatial.spatial_tasks(document, pairs, template, words)
