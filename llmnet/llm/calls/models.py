"""What litellm knows about a model: its route, its price and how long its replies can be."""

import gc
import importlib
import os
import threading
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

from llmnet.errors import UsageError
from llmnet.llm.calls.request import Messages, Request
from llmnet.llm.errors import ModelError
from llmnet.llm.settings import LLMSettings

_QUIET = {"LITELLM_OFFLINE_MODE": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION"}
_ALIASES = {"ollama": "ollama_chat", "vllm": "hosted_vllm"}
# These send a custom endpoint the key that they are handed and no other. Some routes sign with cloud credentials.
_CUSTOM_ROUTES = ("openai", "ollama_chat", "anthropic", "gemini", "azure")
_SELF_HOSTED = ("local", "ollama_chat", "hosted_vllm")
NEED_ADDRESS = ("hosted_vllm", "lm_studio", "litellm_proxy", "openai_like", "custom_openai")
"""Routes without a server of their own. Given no address, litellm would send their requests to OpenAI."""
_REASONING_TOKENS = 20_000
_loading = threading.Lock()


def load_litellm() -> Any:
    """litellm, set to fetch nothing and to read no `.env` file. It takes seconds, so only a cache miss asks for it."""
    with _loading:
        return _import_litellm()


@cache
def _import_litellm() -> Any:
    for name, value in _QUIET.items():
        os.environ.setdefault(name, value)
    warnings.filterwarnings("ignore", message=".*`ReadOnly` qualifier")  # about types of its Gemini route
    litellm: Any = importlib.import_module("litellm")
    litellm.suppress_debug_info = True
    # litellm builds its types on first use, and its import leaves a long collection due. Both would otherwise stall
    # every thread when the first replies arrive. A mock response goes nowhere.
    litellm.completion("openai/none", [{"role": "user", "content": "none"}], api_key="none", mock_response="none")
    gc.collect()
    return litellm


def count_tokens(messages: Messages) -> int:
    """A prompt's length by the tokeniser that litellm ships. Other models' tokenisers differ by tens of percent."""
    encoding = load_litellm().encoding
    return sum(len(encoding.encode(message["content"], disallowed_special=())) + 8 for message in messages)


@dataclass(frozen=True)
class Model:
    """`price` is in dollars per input and output token. `spare_tokens` is the room left for a model to reason in."""

    provider: str
    name: str
    price: tuple[float, float] | None
    spare_tokens: int
    longest_reply: int | None

    def max_tokens(self, request: Request, llm: LLMSettings) -> int:
        """The limit on a reply's length. It follows the passage, so that halving one makes room in a small context."""
        wanted = 3 * request.reply_tokens + self.spare_tokens
        return llm.max_tokens or min(wanted, self.longest_reply or wanted)

    def cost(self, input_tokens: float, output_tokens: float) -> float | None:
        """The price of some tokens, if it is known."""
        return self.price and input_tokens * self.price[0] + output_tokens * self.price[1]


def look_up(llm: LLMSettings) -> Model:
    """The model that the settings name. It asks no server."""
    litellm = load_litellm()
    provider, name = _route(llm, litellm)
    own = provider in _SELF_HOSTED
    entries = (litellm.model_cost.get(key, {}) for key in (f"{provider}/{name}", name))
    known = (entry for entry in entries if not own and "unlisted" not in entry)
    listed: dict[str, Any] = next((e for e in known if e.get("litellm_provider", "").startswith(provider)), {})
    if not listed and (own or (provider == "openai" and llm.endpoint)):
        # Around every request, litellm would search its whole list for the model, or ask Ollama about it.
        entry = {"litellm_provider": provider, "mode": "chat", "unlisted": True}
        litellm.model_cost.setdefault(f"{provider}/{name}", entry)
    price: tuple[float, float] | None = None
    if llm.price:
        price = llm.price[0] / 1e6, llm.price[1] / 1e6
    elif listed.get("input_cost_per_token") is not None and listed.get("output_cost_per_token") is not None:
        price = listed["input_cost_per_token"], listed["output_cost_per_token"]
    elif provider == "local":
        price = 0.0, 0.0
    # A hosted model that is too new to be listed most likely reasons. A server of one's own has little room to spare.
    reasons = listed.get("supports_reasoning") if listed else provider == "azure" or not (own or llm.endpoint)
    spare = _REASONING_TOKENS if reasons or llm.asks_to_reason else 500 if listed else 2000
    return Model(provider, name, price, spare, listed.get("max_output_tokens"))


def _route(llm: LLMSettings, litellm: Any) -> tuple[str, str]:
    prefix, _, name = llm.model.partition("/")
    provider = _ALIASES.get(prefix, prefix)
    if llm.api_base and name and provider in NEED_ADDRESS:
        return "hosted_vllm", name
    if llm.api_base and not (name and provider in _CUSTOM_ROUTES):
        return "openai", llm.model
    if provider in NEED_ADDRESS and not (llm.endpoint or llm.batch or llm.dry_run):
        raise UsageError(f"{llm.model} needs its server's address, such as --api-base http://localhost:8000/v1.")
    if name and (provider == "local" or provider in litellm.provider_list):
        return provider, name
    if not name and llm.model in litellm.model_cost:
        return litellm.model_cost[llm.model]["litellm_provider"], llm.model
    raise ModelError(
        f"The model {llm.model} has no known provider. Write PROVIDER/NAME, with a provider such as openai, "
        "anthropic, gemini, ollama or local, or give your server's address with --api-base."
    )
