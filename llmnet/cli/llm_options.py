"""The options of every command that calls an LLM, declared once."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Command = Callable[..., Any]
MODEL, REQUESTS, LIMITS = "LLM: model and prompts", "LLM: cache and batch files", "LLM: cost and limits"


def _option(kind: Any, panel: str, help: str, *flags: str, **more: Any) -> Any:
    return Annotated[kind | None, typer.Option(*flags, help=help, rich_help_panel=panel, show_default=False, **more)]


OPTIONS = {
    "model": _option(
        str, MODEL, "Such as openai/NAME, anthropic/NAME, ollama/NAME or local/FOLDER.", metavar="PROVIDER/NAME"
    ),
    "api_base": _option(str, MODEL, "Your own server, such as http://localhost:8000/v1.", metavar="URL"),
    "api_key_env": _option(
        str, MODEL, "The environment variable that holds the key. --api-base gets no other key.", metavar="NAME"
    ),
    "prompt": _option(
        Literal["marked", "inline"], MODEL, "LLM-Coref's prompt. Default: marked for English, otherwise inline."
    ),
    "prompts": _option(Path, MODEL, "A folder of edited prompts, made by 'llmnet prompts copy'.", metavar="DIR"),
    "passage_words": _option(int, MODEL, "The longest passage, in words and punctuation marks. Default: 2500."),
    "max_tokens": _option(int, MODEL, "The longest reply, reasoning included. Default: set by the passage."),
    "temperature": _option(float, MODEL, "Default: the model's own."),
    "reasoning_effort": _option(str, MODEL, "For reasoning models, such as low or high.", metavar="LEVEL"),
    "structured": _option(
        bool, MODEL, "Send the reply's schema. On unless your server rejects it.", "--structured/--no-structured"
    ),
    "cache": _option(Path, REQUESTS, "Where replies are kept. Default: LLMNET_CACHE or the user's.", metavar="DIR"),
    "offline": _option(bool, REQUESTS, "Use cached replies alone. Needs no key.", "--offline"),
    "batch": _option(Path, REQUESTS, "Write the outstanding requests to a batch file; call nothing.", metavar="FILE"),
    "dry_run": _option(bool, LIMITS, "Estimate requests, tokens and price; call nothing.", "--dry-run"),
    "max_cost": _option(float, LIMITS, "Stop before this run can spend more.", metavar="USD"),
    "price": _option(
        tuple[float, float], LIMITS, "Dollars per million input and output tokens, if not the listed.", metavar="IN OUT"
    ),
    "concurrency": _option(int, LIMITS, "Requests in flight at once. Default: 8."),
    "requests_per_minute": _option(float, LIMITS, "Default: no limit."),
    "tokens_per_minute": _option(float, LIMITS, "Default: no limit."),
    "retries": _option(int, LIMITS, "Further tries after a rate limit, a server error or a time-out. Default: 5."),
    "timeout": _option(float, LIMITS, "Seconds that a server may take over one whole reply. Default: 600."),
}  # fmt: skip


def llm_options(*, omit: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a typer command the LLM options, except those in `omit`.

    The command declares a parameter `llm: dict[str, Any]`, and receives in it the options that the user gave, named
    as `llmnet.llm.settings.llm_settings` takes them.
    """
    offered = {name: annotation for name, annotation in OPTIONS.items() if name not in omit}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> Any:
            values = {name: arguments.pop(name, None) for name in offered}
            return command(**arguments, llm={name: value for name, value in values.items() if value is not None})

        keyword = inspect.Parameter.KEYWORD_ONLY
        signature = inspect.signature(command, eval_str=True)
        parameters = [own.replace(kind=keyword) for own in signature.parameters.values() if own.name != "llm"]
        parameters += [
            inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in offered.items()
        ]
        with_options.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate
