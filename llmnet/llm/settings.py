"""Which LLM to ask, and within what limits. Settings never hold a key, and print no token in their address."""

import os
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from llmnet.errors import UsageError
from llmnet.llm.calls.secrets import public_address, tokens_in

Prompt = Literal["marked", "inline"]


class LLMSettings(BaseModel):
    """Each field is the command-line option of the same name; `llmnet extract --help` describes them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)

    model: str = Field(min_length=1)
    api_base: str | None = Field(default=None, repr=False)
    api_key_env: str | None = None
    prompt: Prompt | None = None
    prompts: Path | None = None
    passage_words: int | None = Field(default=None, ge=20)
    max_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0)
    reasoning_effort: str | None = None
    structured: bool = True
    cache: Path | None = None
    offline: bool = False
    batch: Path | None = None
    dry_run: bool = False
    max_cost: float | None = Field(default=None, ge=0)
    price: tuple[float, float] | None = None
    concurrency: int = Field(default=8, ge=1, le=256)
    requests_per_minute: float | None = Field(default=None, gt=0)
    tokens_per_minute: float | None = Field(default=None, gt=0)
    retries: int = Field(default=5, ge=0)
    timeout: float = Field(default=600, gt=0)
    ledger: Path | None = None
    """Set by `Session`: the folder through which threads and processes share one budget and one rate limit."""

    @field_validator("api_base")
    @classmethod
    def _plain_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("give the whole address, such as http://localhost:8000/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("leave passwords and keys out of the address, and name their variable with --api-key-env")
        return address.rstrip("/").removesuffix("/chat/completions")

    @field_validator("price")
    @classmethod
    def _no_negative_price(cls, price: tuple[float, float] | None) -> tuple[float, float] | None:
        if price and min(price) < 0:
            raise ValueError("a price cannot be negative")
        return price

    @model_validator(mode="after")
    def _consistent(self) -> "LLMSettings":
        if self.offline and self.batch:
            raise ValueError("--offline and --batch exclude each other: --batch already calls nothing")
        if self.is_local and self.api_base:
            raise ValueError("a local/ model runs in this process: drop --api-base, or use --model openai/NAME")
        return self

    @property
    def is_local(self) -> bool:
        """Whether the model runs in this process."""
        return self.model.startswith("local/")

    @property
    def asks_to_reason(self) -> bool:
        """Whether `reasoning_effort` turns reasoning on."""
        return self.reasoning_effort not in (None, "none")

    @property
    def workers(self) -> int:
        """How many threads are of use: those that wait on a server, and others that have the next requests ready."""
        return 1 if self.is_local or self.offline or self.dry_run or self.batch else 2 * self.concurrency - 1

    @property
    def sampling(self) -> dict[str, str | float | bool]:
        """The options that shape a reply and are not at their defaults."""
        shaping = {"max_tokens", "temperature", "reasoning_effort", "structured"}
        return self.model_dump(include=shaping, exclude_defaults=True)

    def key_variable(self, provider: str) -> str | None:
        """The environment variable whose key this server may get."""
        return self.api_key_env or (None if self.api_base else f"{provider.upper()}_API_KEY")

    @property
    def endpoint(self) -> str | None:
        """The server that answers, where it is not the provider's own. litellm also takes it from the environment."""
        provider = (self.model.partition("/")[0] if "/" in self.model else "openai").upper().removesuffix("_CHAT")
        address = self.api_base or os.environ.get(f"{provider}_BASE_URL") or os.environ.get(f"{provider}_API_BASE")
        return address.rstrip("/") if address else None

    @property
    def public_api_base(self) -> str | None:
        """`api_base` as it may be shown and stored."""
        return self.api_base and public_address(self.api_base)

    def secrets(self) -> list[str]:
        """The key that was given for the server, and any token in its address."""
        return [os.environ.get(self.api_key_env or "", "").strip(), *tokens_in(self.endpoint or "")]


def llm_settings(**options: Any) -> LLMSettings | None:
    """Settings from the options that a user gave, or `None` without a model. An option that is `None` was not given."""
    given = {name: value for name, value in options.items() if value is not None}
    if "model" not in given:
        needless = [name for name in given if name not in ("offline", "cache")]
        if unknown := [name for name in needless if name not in LLMSettings.model_fields]:
            raise UsageError(f"There is no option called {unknown[0]}.")
        if needless:
            raise UsageError(f"{_flag(needless[0])} is an option for an LLM. Name one with --model PROVIDER/NAME.")
        return None
    try:
        return LLMSettings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{_flag(str(first['loc'][0]))}: " if first["loc"] else ""
        raise UsageError(f"{where}{first['msg'].removeprefix('Value error, ')}.") from None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
