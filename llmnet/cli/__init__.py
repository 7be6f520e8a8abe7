"""The command line. A command's module is imported only when it runs, and every failure is told in one line."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from llmnet import Notice, __version__
from llmnet.errors import LlmnetError, is_out_of_memory

COMMANDS = {
    "extract": "Turn a book, or a folder of books, into a character network.",
    "open": "Correct a book in the browser, by pointing at it.",
    "build": "Apply cast.yaml or new options to an output folder.",
    "show": "Print the passages behind a character, a tie or a place.",
    "chapters": "Preview the chapters found and the matter skipped.",
    "figures": "Draw figures for print.",
    "score": "Compare a network with a gold one.",
    "bench": "Run the benchmarks.",
    "cache": "Show, export, import or clear the stored LLM replies.",
    "prompts": "List the prompts, show one, or copy them out for editing.",
    "train": "Rebuild the bundled model.",
    "train-cast": "Refit the models that decide who is who.",
    "train-kin": "Refit the models that find kinship.",
    "train-scenes": "Refit the models that find scenes, who is in them and where.",
    "train-voices": "Refit the models that decide who narrates, speaks and is meant.",
}
"""Each name is a module of this package, with a function `command` or a typer `app`."""

_PLAIN: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None, "pretty_exceptions_enable": False}


class _Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Plain help, which starts faster than rich's, but with the same headings."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            heading = getattr(parameter, "rich_help_panel", None) or f"{parameter.param_type_name.title()}s"
            if record := parameter.get_help_record(ctx):
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if name not in COMMANDS:
            raise KeyError(name)
        module = import_module(f"{__name__}.{name.replace('-', '_')}")
        parent = typer.Typer(**_PLAIN)
        if hasattr(module, "app"):
            for command in module.app.registered_commands:
                command.cls = _Command
            parent.add_typer(module.app, name=name)
        else:
            parent.command(name, cls=_Command)(module.command)
        return typer.main.get_group(parent).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _one_line_errors(), warnings.catch_warnings():
            warnings.simplefilter("ignore", Notice)  # commands print them in their own place
            return super().invoke(ctx)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (typer.Exit, typer.Abort, BrokenPipeError):
        raise
    except (Exception, KeyboardInterrupt) as error:
        if type(error).__name__ == "NoArgsIsHelpError":
            raise
        if os.environ.get("LLMNET_DEBUG"):
            import traceback

            traceback.print_tb(error.__traceback__)
        message, status = _explain(error)
        if status == 0:
            typer.echo(message)
        else:
            if not message.isprintable():  # otherwise spare the import, for which there may be no memory
                from llmnet.cli.terminal import printable

                message = printable(message)
            typer.echo(f"llmnet: {message}", err=True)
        raise typer.Exit(status) from None


def _explain(error: BaseException) -> tuple[str, int]:
    """The message and the exit status. An unforeseen error's own text is left out, since it could hold a key."""
    match error:
        case LlmnetError():
            return str(error), error.status
        case typer.TyperException():
            command = getattr(getattr(error, "ctx", None), "command_path", "llmnet")
            return f"{error.format_message()} (see `{command} --help`)", error.exit_code
        case KeyboardInterrupt():
            return "Interrupted. Run the same command to continue.", 130
        case _ if is_out_of_memory(error):
            return "Out of memory. Close other programs, raise the memory limit, or use fewer --threads or --jobs.", 1
        case OSError(strerror=str(cause)):
            where = f"{error.filename}: " if error.filename else ""
            return f"{where}{cause}. Check the path, its permissions and the free space.", 1
        case ModuleNotFoundError(name=str(name)):
            return f"The module {name} is missing. Install llmnet again with its dependencies.", 1
    return f"Unexpected {type(error).__name__}, a bug in llmnet. Run with LLMNET_DEBUG=1 and report the output.", 1


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"llmnet {__version__}")
        raise typer.Exit


app = typer.Typer(cls=_Root, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}, **_PLAIN)


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Character networks and characters in places from novels.

    Start with: llmnet extract novel.txt -o out

    Exit status: 0 complete, 1 failed, 2 wrong usage, 3 incomplete.
    """


def main(args: Sequence[str] | None = None) -> None:
    """Run the command line and exit."""
    gc.set_threshold(100_000)  # a book makes millions of small values and almost no cycles
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        app(args, prog_name="llmnet")
    finally:
        gc.freeze()  # spares a last search of them all on the way out
