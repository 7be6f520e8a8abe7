"""`llmnet cache`."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, print_table, printable, warn
from llmnet.errors import LlmnetError, UsageError
from llmnet.llm.usage import Usage, counted, dollars

app = typer.Typer(help="Show, export, import, rename or clear the stored LLM replies.", invoke_without_command=True)

Folder = Annotated[
    Path | None, typer.Option("--cache", metavar="DIR", help="Default: LLMNET_CACHE, or the user's cache folder.")
]


@app.callback()
def _default(context: typer.Context, folder: Folder = None) -> None:
    context.obj = folder
    if context.invoked_subcommand is None:
        show(context)


@app.command()
def show(context: typer.Context, folder: Folder = None) -> None:
    """Say where the cache is, and what it holds for each model."""
    from llmnet.llm.calls.cache import ReplyCache

    totals: dict[str, Usage] = defaultdict(Usage)
    with ReplyCache(folder or context.obj) as cache:
        for _, reply in cache.replies():
            if reply.status not in ("error", "overflow"):
                totals[reply.model] += Usage(1, reply.input_tokens, reply.output_tokens, reply.cost)
    console.print(printable(f"{cache.folder}: {_replies(sum(usage.requests for usage in totals.values()))}"))
    if totals:
        rows = ((m, u.requests, u.input_tokens, u.output_tokens, dollars(u.cost)) for m, u in sorted(totals.items()))
        print_table(("Model", "Replies", "Input tokens", "Output tokens", "Cost"), rows)


@app.command()
def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The JSON lines file to write.")],
    result: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only what this output folder, or corpus folder, rests on.")
    ] = None,
    folder: Folder = None,
) -> None:
    """Write the replies to a file, with which others can reproduce a result with --offline and no key."""
    from llmnet.llm.calls.cache import ReplyCache, cache_folder, has_cache
    from llmnet.llm.calls.exchange import export_cache, keys_behind

    if not has_cache(folder := folder or context.obj):
        raise UsageError(f"There is no cache in {cache_folder(folder)}. Name the right one with --cache DIR.")
    with ReplyCache(folder) as cache:
        count = export_cache(cache, file, keys_behind(result) if result else None)
    console.print(printable(f"Wrote {_replies(count)} to {file}."))


@app.command("import")
def import_(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Exported caches, or the results of batch files.")],
    folder: Folder = None,
) -> None:
    """Add the replies in an exported cache or a batch's results. No stored answer is replaced."""
    from llmnet.llm.calls.cache import ReplyCache
    from llmnet.llm.calls.exchange import import_file

    with ReplyCache(folder or context.obj) as cache:
        for file in files:
            tally = import_file(cache, file)
            console.print(printable(f"{file}: imported {_replies(tally.new)}; {tally.known:,} already there."))
            if tally.failed:
                failed = counted(tally.failed, "request")
                warn(f"{failed} failed, and will be asked again by the next run. The first: {tally.first_failure}.")
            if tally.unreadable:
                warn(f"Skipped {counted(tally.unreadable, 'unreadable line')}; the first is {tally.first_fault}.")
            for found, asked in tally.strangers.items():
                warn(
                    f"These requests were for {asked}, but {found} answered. No run will take its replies as they are."
                )
            if tally.differing:
                warn(
                    f"Kept your own answers to {counted(tally.differing, 'request')} that the file answers otherwise. "
                    "To reproduce its result exactly, import it into a new folder with --cache DIR."
                )


@app.command()
def rename(
    context: typer.Context,
    old: Annotated[str, typer.Argument(help="The name that the batch's results gave, as 'llmnet cache' lists it.")],
    new: Annotated[str, typer.Argument(help="The name that you give after --model.")],
    folder: Folder = None,
) -> None:
    """Say that a batch's replies came from the model that you asked, although they name it otherwise."""
    from llmnet.llm.calls.cache import ReplyCache

    with ReplyCache(folder or context.obj) as cache:
        if not (count := cache.rename(old, new)):
            raise _no_reply_from(old)
    console.print(printable(f"Credited {_replies(count)} to {new}."))


@app.command()
def clear(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this model's replies.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    folder: Folder = None,
) -> None:
    """Delete stored replies. They will have to be paid for again."""
    from llmnet.llm.calls.cache import ReplyCache

    with ReplyCache(folder or context.obj) as cache:
        count = sum(1 for _ in cache.replies(model))
        if model and not count:
            raise _no_reply_from(model)
        if count and not yes and not _agreed(printable(f"Delete {_replies(count)} from {cache.folder}?")):
            raise LlmnetError("Nothing was deleted. To clear the cache without being asked, add --yes.")
        cache.clear(model)
    console.print(f"Deleted {_replies(count)}.")


def _no_reply_from(model: str) -> UsageError:
    return UsageError(f"The cache has no reply from {model}. `llmnet cache show` lists its models.")


def _agreed(question: str) -> bool:
    try:
        return typer.confirm(question)
    except typer.Abort:
        return False


def _replies(count: int) -> str:
    return f"{count:,} {'reply' if count == 1 else 'replies'}"
