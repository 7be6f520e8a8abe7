"""Sending one request through litellm. Every retry happens here, and every key stays here."""

import logging
import math
import os
import random
import re
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_result

from llmnet.errors import UsageError
from llmnet.llm.calls.dialects import LIMIT_NAMES, Dialect
from llmnet.llm.calls.faults import Fault, classify
from llmnet.llm.calls.ledger import Ledger
from llmnet.llm.calls.models import NEED_ADDRESS, Model, count_tokens, load_litellm, look_up
from llmnet.llm.calls.request import Messages, Reply, Request, Status, read_completion
from llmnet.llm.calls.secrets import public_address
from llmnet.llm.errors import ModelError
from llmnet.llm.settings import LLMSettings

FIRST_WAIT = {"busy": 2.0, "failed": 0.5, "lost": 0.5, "unreachable": 0.5}
"""Seconds before the first retry of each kind of fault that may pass. Each later wait is twice as long."""

_MENDED = ("crowded", "limit", "renamed")
_UNREACHABLE_RETRIES = 2
_TOKENISER_MARGIN = 1.6
_NO_KEY = "none"


@dataclass
class _Tries:
    """One request's attempts so far. `answered` is the run's count of replies when it last met a rate limit."""

    failures: int = 0
    answered: int | None = None
    limit_name: str | None = None
    renamed: bool = False


class Provider:
    """The model that the settings name, within the limits of the run."""

    def __init__(self, llm: LLMSettings, ledger: Ledger) -> None:
        self._llm, self._ledger = llm, ledger
        self.model: Model = look_up(llm)
        self.dialect = Dialect(self.model, llm)
        self._limit_name = self.dialect.limit_name
        self._ceiling = math.inf

    def most_cost(self, request: Request, input_tokens: int) -> float | None:
        """What a request costs if its reply runs to the limit."""
        return self.model.cost(input_tokens * _TOKENISER_MARGIN, self.dialect.limit(request, input_tokens))

    def send(self, request: Request, messages: Messages) -> Reply:
        """A reply, which may record a failure of this one request. Raises `ModelError` if no other can succeed."""
        llm = self._llm
        if llm.max_cost is not None and self.model.price is None:
            raise UsageError(
                f"--max-cost needs the price of {llm.model}, which is unknown. Give it with --price IN OUT."
            )
        tokens = count_tokens(messages)
        tries = _Tries(limit_name=self._limit_name if self.dialect.limit(request, tokens) < self._ceiling else None)
        outcome: Reply | Fault = Retrying(
            retry=retry_if_result(lambda result: isinstance(result, Fault) and result.kind in (*FIRST_WAIT, *_MENDED)),
            stop=lambda state: self._give_up(_result(state), tries),
            wait=lambda state: _back_off(_result(state), tries),
            sleep=self._ledger.sleep,
            retry_error_callback=_result,
        )(self._attempt, request, messages, tokens, tries)
        if isinstance(outcome, Reply):
            if self._ledger.keeps_failing(outcome.status == "cut off" and not outcome.json_text):
                self._ledger.stop(
                    f"{llm.model} keeps reaching its length limit before it starts to answer. Give it room to reason "
                    "with a higher --max-tokens, or lower its --reasoning-effort."
                )
            return outcome
        statuses: dict[str, Status] = {"overflow": "overflow", "refused": "refused"}
        status = statuses.get(outcome.kind, "error")
        if outcome.kind in ("fatal", "unreachable"):
            message = outcome.message
        elif self._ledger.keeps_failing(status == "error"):
            message = f"Every request to {llm.model} fails ({outcome.message}). Check the server, then run again."
        else:
            return Reply(model=llm.model, status=status, content=outcome.message)
        self._ledger.stop(message)
        raise ModelError(message)

    def _give_up(self, fault: Fault, tries: _Tries) -> bool:
        most = min(self._llm.retries, _UNREACHABLE_RETRIES) if fault.kind == "unreachable" else self._llm.retries
        return fault.kind not in _MENDED and tries.failures > most

    def _mend(self, fault: Fault, tries: _Tries, width: int) -> Fault:
        """Change how the request is asked, where that may help. Otherwise count the failure, or make it final."""
        if fault.kind == "crowded":
            self._ledger.narrow(max(1, width // 2))
            return fault if width > 1 else Fault("overflow", fault.message)
        if fault.kind == "limit":
            # Without a limit the server allows as much as it can, which is less than was asked for.
            self._ceiling, sent, tries.limit_name = fault.ceiling, tries.limit_name, None
            return fault if sent else Fault("overflow", fault.message)
        if fault.kind == "renamed":
            if tries.renamed or not tries.limit_name:
                return Fault("fatal", f"{self._llm.model} rejects any limit on a reply's length ({fault.message}).")
            self._limit_name = tries.limit_name = LIMIT_NAMES[tries.limit_name == LIMIT_NAMES[0]]
            tries.renamed = True
            return fault
        if fault.kind == "busy" and fault.wait:
            # Under a quota, requests compete for each minute's few places. Losing to others is no failure.
            before, tries.answered = tries.answered, self._ledger.answered()
            if before is not None and tries.answered > before:
                return fault
        tries.failures += 1
        return fault

    def _attempt(self, request: Request, messages: Messages, tokens: int, tries: _Tries) -> Reply | Fault:
        if self._llm.is_local:
            from llmnet.llm.calls import local

            local.register(self.model.name)
        with self._ledger.admit(tokens + request.reply_tokens, self.most_cost(request, tokens) or 0) as ticket:
            outcome = self._call(request, messages, tokens, tries.limit_name)
            if isinstance(outcome, Reply):
                ticket.cost = outcome.cost
                return outcome
            outcome = self._mend(outcome, tries, ticket.width)
            if outcome.kind == "lost":
                ticket.cost = None
            elif outcome.kind == "fatal":
                self._ledger.stop(outcome.message)
            elif outcome.kind == "busy" and outcome.wait:
                self._ledger.pause(outcome.wait)
        return outcome

    def _call(self, request: Request, messages: Messages, tokens: int, limit_name: str | None) -> Reply | Fault:
        """Returns a fault rather than raising it: litellm's exceptions, and the frames they hold, contain the key."""
        import httpx

        from llmnet.llm.calls.deadline import within

        llm, model = self._llm, self.model
        limit = {limit_name: self.dialect.limit(request, tokens)} if limit_name else {}
        options = limit | self._route_options() | self._key()
        timeout = httpx.Timeout(llm.timeout, connect=min(llm.timeout, 5))
        try:
            options |= self.dialect.options(request, messages, tokens)
            if "api_key" not in options and _would_borrow_key(model.provider):
                options["api_key"] = load_litellm().get_llm_provider(options["model"])[2] or _NO_KEY
            complete = partial(load_litellm().completion, **options, num_retries=0, timeout=timeout)
            response = complete() if llm.is_local else within(llm.timeout, complete)
            reply = read_completion(llm.model, response.model_dump(warnings=False))
            reply = reply.redacted(llm.secrets(), request.prompt)
        except Exception as error:
            fault = classify(error, llm, model.provider)
            if llm.is_local and fault.kind != "overflow":
                return Fault("fatal", f"{llm.model} failed ({fault.message}). Try a smaller --passage-words or model.")
            return fault
        if not reply.input_tokens or model.price is None or (reply.cost is not None and not llm.price):
            return reply
        billed = None if llm.price else response._hidden_params.get("response_cost")
        return reply.model_copy(update={"cost": billed or model.cost(reply.input_tokens, reply.output_tokens)})

    def _route_options(self) -> dict[str, Any]:
        provider, address = self.model.provider, self._llm.api_base
        options: dict[str, Any] = {}
        if provider in NEED_ADDRESS:
            address = self._llm.endpoint
        if provider in ("anthropic", "gemini", "ollama_chat", "hosted_vllm"):
            # The first two put the key in a header of their own, which a redirect would pass on.
            options["client"] = _http_handler(follow_redirects=provider not in ("anthropic", "gemini"))
        elif provider != "local" and load_litellm().client_session is None:
            load_litellm().client_session = _http_handler(follow_redirects=True).client
        if address:
            options["api_base"] = address.removesuffix("/v1") if provider in ("ollama_chat", "anthropic") else address
        return options

    def _key(self) -> dict[str, str]:
        """Without a key of its own, litellm would hand a custom endpoint the provider's key from the environment."""
        name = self._llm.key_variable(self.model.provider)
        if name is None:
            return {"api_key": _NO_KEY}
        if not re.fullmatch(r"\s*[ -~]*\s*", os.environ.get(name, "")):
            raise ModelError(f"{name} holds signs that no key has, such as curly quotation marks. Set it again.")
        if key := os.environ.get(name, "").strip():
            return {"api_key": key}
        if self._llm.api_key_env:
            raise ModelError("The variable named by --api-key-env holds no key. Give its name, not the key itself.")
        return {}


def _would_borrow_key(provider: str) -> bool:
    """litellm sends OpenAI's key to any provider that speaks OpenAI's protocol and has no key of its own."""
    return "OPENAI_API_KEY" in os.environ and provider in (*load_litellm().openai_compatible_providers, *NEED_ADDRESS)


@cache
def _http_handler(follow_redirects: bool) -> Any:
    """litellm's HTTP client, set to hang up at the deadline and to log no token."""
    from litellm.llms.custom_httpx.http_handler import HTTPHandler

    from llmnet.llm.calls.deadline import hang_up_when_late

    logging.getLogger("httpx").addFilter(_hide_tokens)
    handler = HTTPHandler(follow_redirects=follow_redirects)
    handler.client.event_hooks["response"].append(hang_up_when_late)
    return handler


def _hide_tokens(record: logging.LogRecord) -> bool:
    """httpx logs each request's address. Those of the program that calls llmnet are left as they are."""
    from llmnet.llm.calls.deadline import is_running

    if is_running():
        message = re.sub(r"https?://\S+", lambda address: public_address(address[0]), record.getMessage())
        record.msg, record.args = message, ()
    return True


def _result(state: RetryCallState) -> Fault:
    assert state.outcome is not None
    return state.outcome.result()


def _back_off(fault: Fault, tries: _Tries) -> float:
    doubled = min(60.0, FIRST_WAIT.get(fault.kind, 0) * 2 ** min(tries.failures - 1, 16))
    return max(fault.wait or 0, doubled * random.uniform(1, 1.25))
