"""What a failed request means: try again, shorten the passage, leave the passage out, or end the run."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from llmnet.llm.calls.request import is_overflow
from llmnet.llm.calls.secrets import redact
from llmnet.llm.settings import LLMSettings

Kind = Literal[
    "busy", "failed", "lost", "unreachable", "overflow", "refused", "rejected", "fatal", "crowded", "limit", "renamed"
]
"""A `lost` request may have been answered, and so billed, although no reply could be read.

The last three call for another way of asking. A `crowded` server's requests filled its context together. `limit` means
that it takes no reply limit so high, and `renamed` that it knows that limit by its other name.
"""

_LONGEST_WAIT = 600
_PREAMBLE = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception)(?::| -)? )+")
_EMPTY_ACCOUNT = re.compile(
    r"insufficient[_ ](quota|balance|credit|funds)|credit balance|billing_hard_limit|credits are depleted", re.I
)
_SPENDING_LIMIT = re.compile(r"reached your specified (\w+ )?API usage limits", re.I)
_NO_QUOTA = re.compile(r"metric: (\S+), limit: 0\b")
_DAILY_QUOTA = re.compile(r"quotaId\W+(\w*PerDay[\w-]*)")
_WAIT = re.compile(r"(?:(?:retry|try again) in |retryDelay\W+)((?:\d+(?:\.\d+)?(?:ms|h|m|s))+)\b", re.I)
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_MODERATED = re.compile(r"requires moderation|input was flagged|flagged_input", re.I)
_CROWDED = re.compile(r"context size has been exceeded", re.I)
_BLAMES_LIMIT = re.compile(r"max_(?:completion_)?tokens|in the completion|\d output tokens")
_CEILING = re.compile(r"(?:maximum context length is |max_model_len[=a-z_ (]*|supports at most )(\d+)")
_RENAMED = re.compile(r"use \W*max_completion_tokens\W* instead|unrecognized request argument.*max_completion_t", re.I)
_BAD_KEY = re.compile(r"missing credentials|missing \w+ api key|api key (not valid|expired)|api_key_invalid", re.I)
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|model \S+ (does not exist|not found)|pinned to", re.I)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt|usage polic", re.I)
_NO_COMPLETION = re.compile(r"invalid response (object|from LLM)|in response object", re.I)
_SCHEMA = re.compile(
    r"response_format|json_schema|structured output|tool_choice|output_(format|config(?!.effort))", re.I
)
_OPTION = re.compile(r"temperature|effort|max_(completion_|output_)?tokens", re.I)


@dataclass(frozen=True)
class Fault:
    """A failed request, told without any key. `wait` is the pause that the server asks for, in seconds.

    `ceiling` is the number of tokens that a server gave when it refused the reply's limit.
    """

    kind: Kind
    message: str
    wait: float | None = None
    ceiling: int = 0


def classify(error: Exception, llm: LLMSettings, provider: str) -> Fault:
    """The fault behind an exception from litellm."""
    status = getattr(error, "status_code", None)
    causes = {type(cause).__name__ for cause in _chain(error)}
    whole = " ".join(f"{cause} {getattr(cause, 'body', None) or ''}" for cause in _chain(error))
    said = explanation(str(error), llm.secrets())
    server = llm.public_api_base or provider.removesuffix("_chat")

    def fatal(cause: str, remedy: str) -> Fault:
        return Fault("fatal", f"{cause} ({said}). {remedy}")

    if causes & {"ConnectError", "ConnectTimeout", "ProxyError"}:
        remedy = "Start the server, or check the address and your connection, then run again."
        return Fault("unreachable", f"Cannot connect to {server} ({said}). {remedy}")
    if status == 403 and _MODERATED.search(whole):
        return Fault("refused", said)
    if _SPENDING_LIMIT.search(whole):
        return fatal(f"Your account at {server} has reached its spending limit", "Raise the limit, then run again.")
    if quota := _NO_QUOTA.search(whole):
        return Fault(
            "fatal",
            f"Your plan at {server} has no quota for {llm.model} ({brief(quota[1])} is 0). "
            "Enable billing, or choose another model.",
        )
    if quota := _DAILY_QUOTA.search(whole):
        return Fault(
            "fatal",
            f"Today's quota at {server} is used up ({brief(quota[1])}). Run again tomorrow, or raise the quota.",
        )
    if status == 402 or _EMPTY_ACCOUNT.search(whole):
        return fatal(f"Your account at {server} has no credit or quota left", "Add credit, then run again.")
    if status == 401 or _BAD_KEY.search(whole):
        return fatal(f"The API key for {server} is missing or wrong", _key_remedy(llm, provider))
    if status == 404 or _NO_MODEL.search(whole):
        remedy = {"ollama_chat": "Fetch it with `ollama pull`."}.get(provider, "Check the name after --model.")
        address = " Most addresses for --api-base end in /v1." if llm.api_base and provider == "openai" else ""
        return fatal(f"The model {llm.model} is unknown to {server}", remedy + address)
    if status == 429 and not re.search("request too large", whole, re.I):
        return _transient("busy", error, f"rate limit: {said}", whole)
    if _CROWDED.search(whole):
        return Fault("crowded", said)
    if status == 400 and _RENAMED.search(whole):
        return Fault("renamed", said)
    if status == 400 and _BLAMES_LIMIT.search(whole) and (ceiling := _CEILING.search(whole)):
        return Fault("limit", said, ceiling=int(ceiling[1]))
    if "does not support thinking" in whole:
        return fatal(f"{llm.model} cannot reason", "Run again without --reasoning-effort.")
    if "ContextWindowExceededError" in causes or is_overflow(status, whole):
        return Fault("overflow", said)
    if "ContentPolicyViolationError" in causes or is_filtered(whole):
        return Fault("refused", said)
    if status == 403:
        return fatal(f"{server} denies access to {llm.model}", f"Check your rights. {_key_remedy(llm, provider)}")
    if status == 408 or causes & {"TimeoutError", "ReadTimeout"}:
        return Fault("lost", f"timed out after {llm.timeout:g} s; --timeout allows longer")
    if causes & {"RemoteProtocolError", "ReadError"}:
        return Fault("lost", "the connection was dropped")
    if status == 405 or any(getattr(cause, "status_code", None) in range(300, 400) for cause in _chain(error)):
        return Fault("fatal", f"{server} redirects or refuses chat requests. Give its API's address with --api-base.")
    if _NO_COMPLETION.search(said):
        return Fault("lost", "the server's answer is no chat completion; check its address")
    if status in (400, 422, 501) and llm.structured and _SCHEMA.search(whole):
        return fatal(f"{server} rejects the reply's schema", "Run again with --no-structured.")
    if "UnsupportedParamsError" in causes or (status in (400, 422) and _OPTION.search(whole)):
        return fatal(f"{llm.model} rejects an option", "Change --temperature, --reasoning-effort or --max-tokens.")
    if status in range(400, 500) and status != 409:
        return Fault("rejected", f"status {status}: {said}")
    return _transient(
        "lost" if status in (504, 524) else "failed", error, f"server error {status or 500}: {said}", whole
    )


def is_filtered(message: str) -> bool:
    """Whether an error says that a content filter turned the prompt away."""
    return bool(_FILTERED.search(message))


def _transient(kind: Kind, error: Exception, message: str, whole: str) -> Fault:
    wait = retry_after(getattr(error, "litellm_response_headers", None) or {}) or _stated_wait(whole)
    if wait and wait > _LONGEST_WAIT:
        return Fault("fatal", f"The server asks for a pause of {wait / 60:.0f} minutes ({message}). Run again then.")
    return Fault(kind, message, wait)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a `Retry-After` header asks for, as a number or as a date."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _stated_wait(message: str) -> float | None:
    """The pause that an error's own words ask for, as Gemini's do.

    >>> _stated_wait("Please retry in 1m20.5s.")
    80.5
    """
    found = _WAIT.search(message)
    parts = re.findall(r"([\d.]+)([a-z]+)", found[1].lower()) if found else []
    return sum(float(number) * _SECONDS[unit] for number, unit in parts) or None


def _key_remedy(llm: LLMSettings, provider: str) -> str:
    if variable := llm.key_variable(provider):
        return f"Set {variable} to a valid key."
    return "Put this server's key in an environment variable, and name that with --api-key-env."


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def explanation(error: str, secrets: Iterable[str] = ()) -> str:
    """The server's own words, cut short. Servers and libraries quote keys, so anything like one is taken out."""
    text = redact(error.partition("Traceback (most")[0], secrets)
    quoted = re.search(r'"message":\s*"((?:[^"\\]|\\.)+)"', text)
    text = quoted[1] if quoted else _PREAMBLE.sub("", text)
    return brief(text.partition(" Handle with `litellm")[0])


def brief(text: str) -> str:
    """Text from a server or a model, on one line and short enough for a message."""
    line = " ".join(text.split()).rstrip(".")
    return line if len(line) <= 200 else line[:200] + "…"
