"""`llmnet prompts`."""

from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, print_table, printable, warn
from llmnet.errors import UsageError
from llmnet.llm.usage import counted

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
    from llmnet.llm.prompts import load_template
    from llmnet.llm.tasks.registry import TASKS

    rows = []
    for name, task in TASKS.items():
        template = load_template(name, folder or context.obj)
        edited = template.sha256 != load_template(name).sha256
        rows.append((name, template.sha256[:12], "edited" if edited else "bundled", task.summary))
    print_table(("Prompt", "SHA-256", "Text", "Use"), rows)


@app.command()
def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A prompt's name, as 'llmnet prompts' lists it, or a task's file.")],
    book: Annotated[Path | None, typer.Argument(help="Fill the prompt in from this book.")] = None,
    passage: Annotated[int, typer.Option(min=1, help="Which of the book's requests to show.")] = 1,
    passage_words: Annotated[int | None, typer.Option(min=20, help="The longest passage. Default: 2500.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="As for 'llmnet extract'.")] = None,
    folder: Copies = None,
) -> None:
    """Print a prompt: its template, or with a book, what would be sent for one passage. It calls no LLM."""
    from llmnet.llm.prompts import load_template
    from llmnet.llm.tasks.registry import TASKS
    from llmnet.methods import own_tasks, preview

    if Path(name).suffix:
        ((task, template),) = own_tasks([Path(name)], folder or context.obj)
    else:
        template, task = load_template(name, folder or context.obj), TASKS[name]
    if book is None:
        typer.echo(template.source.rstrip())
        return
    from llmnet.text import read_book

    sent = preview(read_book(book, encoding=encoding), task, template, passage_words)
    if passage > len(sent):
        raise UsageError(f"{book} makes {counted(len(sent), 'request')} with this prompt, so there is no {passage}.")
    typer.echo(sent[passage - 1])


@app.command()
def copy(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the copies go.")]) -> None:
    """Copy the prompts into a folder for editing. A copy that is already there is kept."""
    from llmnet.llm.prompts import copy_templates
    from llmnet.llm.tasks.registry import TASKS

    new = copy_templates(folder)
    console.print(printable(f"Copied {counted(len(new), 'prompt')} to {folder}. Use them with --prompts {folder}."))
    if kept := len(TASKS) - len(new):
        warn(f"Kept {counted(kept, 'file')} that the folder had already.")
