"""How each provider wants a request."""

from dataclasses import dataclass
from typing import Any

from llmnet.errors import UsageError
from llmnet.llm.calls.faults import explanation
from llmnet.llm.calls.models import Model, load_litellm
from llmnet.llm.calls.request import Messages, Request, response_format
from llmnet.llm.settings import LLMSettings

LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_SMALLEST_OLLAMA_CONTEXT = 16_384
_OLLAMA_MARGIN = 1.2


@dataclass(frozen=True)
class Dialect:
    """A model, and the settings with which it is asked."""

    model: Model
    llm: LLMSettings

    @property
    def limit_name(self) -> str:
        """OpenAI's reasoning models take a reply's limit under its newer name alone, which older servers lack."""
        provider = self.model.provider
        newer = provider == "azure" or (provider == "openai" and not self.llm.endpoint)
        return LIMIT_NAMES[newer]

    def limit(self, request: Request, tokens: int) -> int:
        """The most tokens of a reply to a prompt of so many."""
        limit = self.model.max_tokens(request, self.llm)
        if self.model.provider != "ollama_chat" or self.llm.max_tokens:
            return limit
        # Some of Ollama's models think whatever they are told, and the rest of the context costs nothing.
        return max(limit, self._ollama_context(request, tokens) - int(tokens * _OLLAMA_MARGIN))

    def options(self, request: Request, messages: Messages, tokens: int) -> dict[str, Any]:
        """What litellm is given, but for the reply's limit, the address and the key."""
        provider, options = self.model.provider, {"messages": messages, **self._shaping(request)}
        if provider == "anthropic":
            options.pop("response_format", None)
            options |= self._output_config(request, self._native(options))
        if provider == "ollama_chat":
            options |= {
                "num_ctx": self._ollama_context(request, tokens),
                "extra_body": {"truncate": False, "shift": False},
            }
            if not self.llm.asks_to_reason:
                options.pop("reasoning_effort", None)
                options["think"] = False
        if provider == "local":
            options["bounds"] = dict(request.bounds)
        if self.llm.reasoning_effort and provider in ("openai", "azure", "hosted_vllm"):
            options["allowed_openai_params"] = ["reasoning_effort"]
        return options | {"model": f"{provider}/{self.model.name}"}

    def batch_body(self, request: Request, messages: Messages) -> dict[str, Any]:
        """The request as the provider's own API takes it."""
        provider, shaping, limit = self.model.provider, self._shaping(request), self.model.max_tokens(request, self.llm)
        body: dict[str, Any] = {"model": self.model.name, "messages": messages}
        if provider not in ("anthropic", "gemini"):
            # vLLM refuses a limit beyond its context, whose size is unknown here, and by default allows what is left.
            unlimited = provider == "hosted_vllm" and not self.llm.max_tokens
            return body | shaping | ({} if unlimited else {"max_completion_tokens": limit})
        shaping.pop("response_format", None)
        try:
            native = self._native(shaping | {"max_tokens": limit})
        except Exception as error:
            raise UsageError(
                f"{self.llm.model} rejects an option ({explanation(str(error))}). "
                "Change --temperature, --reasoning-effort or --max-tokens."
            ) from None
        if provider == "anthropic":
            return body | native | self._output_config(request, native)
        if self.llm.structured:
            native |= {"response_mime_type": "application/json", "response_json_schema": _schema(request)}
        roles = {"user": "user", "assistant": "model"}
        contents = [{"role": roles[message["role"]], "parts": [{"text": message["content"]}]} for message in messages]
        return {"contents": contents, "generation_config": native}

    def _shaping(self, request: Request) -> dict[str, Any]:
        options = {
            "response_format": response_format(request.schema) if self.llm.structured else None,
            "temperature": self.llm.temperature,
            "reasoning_effort": self.llm.reasoning_effort,
        }
        return {name: value for name, value in options.items() if value is not None}

    def _native(self, options: dict[str, Any]) -> dict[str, Any]:
        """Options under the provider's own names. It asks no server."""
        return load_litellm().get_optional_params(self.model.name, custom_llm_provider=self.model.provider, **options)

    def _output_config(self, request: Request, native: dict[str, Any]) -> dict[str, Any]:
        """Anthropic's schema shares a field with its effort. litellm would send it under a deprecated name."""
        schema = {"format": {"type": "json_schema", "schema": _schema(request)}}
        return {"output_config": native.get("output_config", {}) | schema} if self.llm.structured else {}

    def _ollama_context(self, request: Request, tokens: int) -> int:
        """Ollama would cut a long prompt silently. It reloads the model for each new size, so sizes are few."""
        needed = (tokens + self.model.max_tokens(request, self.llm)) * _OLLAMA_MARGIN
        return max(_SMALLEST_OLLAMA_CONTEXT, 1 << int(needed).bit_length())


def _schema(request: Request) -> dict[str, Any]:
    return response_format(request.schema)["json_schema"]["schema"]
