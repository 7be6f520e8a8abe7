"""The one call path: look in the cache, send on a miss, store the reply, and ask once more if it is invalid."""

import logging
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from itertools import count
from json import JSONDecodeError
from typing import Any, TypeVar

from pydantic import ValidationError, create_model, model_validator

from llmnet.llm.calls.cache import ReplyCache
from llmnet.llm.calls.credit import could_be
from llmnet.llm.calls.faults import brief
from llmnet.llm.calls.ledger import Ledger, OverBudget, Unsent
from llmnet.llm.calls.models import count_tokens
from llmnet.llm.calls.provider import Provider
from llmnet.llm.calls.request import Messages, Reply, Request, digest, request_key
from llmnet.llm.errors import ModelError, Outstanding, TooLong, Unanswered
from llmnet.llm.settings import LLMSettings
from llmnet.llm.usage import Usage

T = TypeVar("T")

# instructor logs each exception that passes through it. They are all reported in other ways.
logging.getLogger("instructor").addHandler(logging.NullHandler())

_reading = threading.Lock()
"""Replies that arrive together are read in turn, which leaves the interpreter to threads with requests to send."""


@dataclass
class _Round:
    """A first reply and, if that is invalid, a second. `key` is the next reply's.

    A round that failed stays in the cache, so that `--offline` gives the same gap; a later run adds another round.
    """

    key: str
    heard: list[str]
    stored: list[Reply] = field(default_factory=list)
    sent: bool = False
    outage: bool = False


class Client:
    """Asks one model on behalf of one document, from any number of threads. The settings must be a session's."""

    def __init__(self, llm: LLMSettings) -> None:
        self.llm = llm
        self.cache = ReplyCache(llm.cache)
        self.usage = Usage()
        self.keys: set[str] = set()
        """The cache entries that the result rests on."""
        self._ledger = Ledger(llm)
        self._lock = threading.Lock()
        self._asking: dict[str, threading.Lock] = {}
        self._provider: Provider | None = None

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *failure: object) -> None:
        self.cache.__exit__()
        with self._ledger.accounts() as accounts:
            accounts.usage = asdict(Usage(**accounts.usage) + self.usage)

    def count(self, usage: Usage) -> None:
        """Add to this document's usage."""
        with self._lock:
            self.usage += usage

    def has_reply(self, request: Request) -> bool:
        """Whether the request has been answered, or cut off or too long, before."""
        reply = self.cache.get(self._key(request))
        return reply is not None and reply.status != "error"

    def _key(self, request: Request) -> str:
        key, older = (request_key(request, self.llm, public=public) for public in (True, False))
        return older if older != key and self.cache.get(older) else key

    def ask(
        self, request: Request, read: Callable[[Any], T], *, can_shorten: bool = False, heard: list[str] | None = None
    ) -> T:
        """What `read` makes of the reply. It rejects a reply by raising `ValueError`, whose message the model sees.

        Raises `Unanswered` if there is no usable reply, and `Outstanding` if the request was held back. The text of
        each reply is added to `heard`.
        """
        key = self._key(request)
        with self._asking.setdefault(key, threading.Lock()):
            for number in count(1):
                attempt = _Round(digest(key, number) if number > 1 else key, [] if heard is None else heard)
                try:
                    value = self._converse(request, read, attempt)
                except Unanswered as failure:
                    shorten = can_shorten and isinstance(failure, TooLong)
                    if shorten:
                        self._count_stored(attempt)
                    if shorten or not self._may_ask_again(request, attempt, digest(key, number + 1)):
                        raise
                else:
                    self._count_stored(attempt)
                    return value
        raise AssertionError

    def _may_ask_again(self, request: Request, failed: _Round, key: str) -> bool:
        if self.cache.get(key):
            return True
        if self.llm.batch and not self.llm.dry_run and not failed.outage:
            # A model may refuse for ever. The result is written with its gap, and the batch file offers another try.
            self._hold_back(key, request, _opening(request), again=True)
            return False
        return not (failed.sent or self.llm.offline)

    def _converse(self, request: Request, read: Callable[[Any], T], attempt: _Round) -> T:
        """instructor takes a second to import, and has work only once a reply has proved invalid."""
        first = self._reply(request, _opening(request), attempt)
        try:
            with _reading:
                return read(request.schema.model_validate_json(first.json_text))
        except ValueError as error:
            # A replay has the gap that a run would have had, even if its cache comes from a more lenient release.
            replaying = self.llm.offline and not self.llm.dry_run
            if replaying and not isinstance(error, ValidationError) and not self.cache.get(attempt.key):
                raise Unanswered(f"the cached reply is invalid ({brief(str(error))})") from None
        import instructor
        from instructor.core import InstructorRetryException, ResponseParsingError
        from openai.types.chat import ChatCompletion

        values: list[T] = []

        def send(messages: Messages, **unused: Any) -> ChatCompletion:
            plain = [{"role": message["role"], "content": message["content"] or "(empty)"} for message in messages]
            reply = first if len(messages) == 1 else self._reply(request, plain, attempt)
            choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": reply.json_text}}
            return ChatCompletion.construct(choices=[choice])

        def fits(reply: Any) -> Any:
            values.append(read(reply))
            return reply

        validators: Any = {"fits": model_validator(mode="after")(fits)}
        checked = create_model(request.schema.__name__, __base__=request.schema, __validators__=validators)
        try:
            instructor.from_litellm(send, mode=instructor.Mode.JSON_SCHEMA).create(
                response_model=checked, messages=_opening(request), max_retries=1, strict=False
            )
        except InstructorRetryException as error:
            cause = error.__cause__ or error
        else:
            return values[-1]
        if isinstance(cause, ValidationError):
            fault = cause.errors()[0]
            if fault["type"] == "json_invalid":
                raise Unanswered("the reply stayed invalid (it holds no whole JSON object)")
            where = ".".join(map(str, fault["loc"]))
            message = brief(f"{where} {fault['msg'].removeprefix('Value error, ')}")
            raise Unanswered(f"the reply stayed invalid ({message})")
        if isinstance(cause, JSONDecodeError | ResponseParsingError):
            raise Unanswered("the reply stayed invalid (it holds no whole JSON object)")
        raise cause

    def _reply(self, request: Request, messages: Messages, attempt: _Round) -> Reply:
        key = attempt.key
        if reply := self.cache.get(key):
            self._check_credit(reply)
            attempt.stored.append(reply)
        else:
            reply = self.cache.put(key, self._send(key, request, messages))
            attempt.sent = True
        self.keys.add(key)
        attempt.key, attempt.outage = digest(key, reply.content), reply.status == "error"
        reply = reply.redacted(self.llm.secrets(), request.prompt)
        attempt.heard.append(reply.content)
        match reply.status:
            case "refused":
                raise Unanswered(f"the model refused ({brief(reply.content)})")
            case "cut off":
                raise TooLong("the reply was cut off; --max-tokens allows a longer one")
            case "overflow":
                raise TooLong(f"the prompt does not fit the model's context ({brief(reply.content)})")
            case "error":
                raise Unanswered(f"the request failed ({brief(reply.content)})")
        return reply

    def _check_credit(self, reply: Reply) -> None:
        found, asked = reply.model, self.llm.model
        if not could_be(found, asked):
            raise ModelError(
                f"Imported replies to these requests came from {found}, not {asked}. If that is another name for it, "
                f"run `llmnet cache rename {found} {asked}`. Otherwise run `llmnet cache clear --model {found}`."
            )

    def _send(self, key: str, request: Request, messages: Messages) -> Reply:
        llm = self.llm
        if llm.dry_run or llm.batch or llm.offline:
            self._hold_back(key, request, messages)
            raise Outstanding("Requests are outstanding.")
        try:
            reply = self._connect().send(request, messages)
        except OverBudget:
            self._hold_back(key, request, messages)
            raise Outstanding("Requests are outstanding: --max-cost was reached.") from None
        self.count(Usage(1, reply.input_tokens, reply.output_tokens, reply.cost))
        return reply

    def _hold_back(self, key: str, request: Request, messages: Messages, again: bool = False) -> None:
        if self.llm.offline and not self.llm.dry_run:
            self._ledger.hold_back(Unsent(key, self.llm.model))
            return
        provider, tokens = self._connect(), count_tokens(messages)
        likely = min(request.reply_tokens, provider.model.max_tokens(request, self.llm))
        costs = provider.model.cost(tokens, likely), provider.most_cost(request, tokens)
        body = provider.dialect.batch_body(request, messages) if self.llm.batch else None
        if body and not self.llm.dry_run:
            self.cache.put_asked(key, self.llm.model)
        self._ledger.hold_back(
            Unsent(key, self.llm.model, again, tokens, likely, *costs, body, provider.model.provider)
        )

    def _connect(self) -> Provider:
        with self._lock:
            self._provider = self._provider or Provider(self.llm, self._ledger)
            return self._provider

    def _count_stored(self, attempt: _Round) -> None:
        for reply in attempt.stored:
            cost, price = reply.cost, self.llm.price
            if cost is None and price and reply.input_tokens:
                cost = (reply.input_tokens * price[0] + reply.output_tokens * price[1]) / 1e6
            tokens = {"cached_input_tokens": reply.input_tokens, "cached_output_tokens": reply.output_tokens}
            self.count(Usage(cache_hits=1, cached_cost=cost, **tokens))


def _opening(request: Request) -> Messages:
    return [{"role": "user", "content": request.prompt}]
