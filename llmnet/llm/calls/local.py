"""A transformers model in this process, served through litellm, with decoding held to the reply's schema."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from llmnet.errors import how_to_install
from llmnet.llm.calls.faults import brief
from llmnet.llm.calls.models import load_litellm
from llmnet.llm.errors import ModelError

try:
    import llguidance
    import llguidance.hf
    import torch
    import transformers
except ImportError:
    raise ModelError(f"A local/ model needs the extra `local`. {how_to_install('local')}") from None

litellm = load_litellm()

_DEFAULT_BOUND = 80
_SHORTEST_REPLY = 64
_one_at_a_time = threading.RLock()


@dataclass(frozen=True)
class _Loaded:
    network: Any
    tokenizer: Any
    vocabulary: Any


@lru_cache(maxsize=1)
def _load(name: str) -> _Loaded:
    folder = Path(name).expanduser()
    source = str(folder) if folder.is_dir() else name
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = torch.accelerator.current_accelerator(check_available=True)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        network = transformers.AutoModelForCausalLM.from_pretrained(
            source, use_safetensors=True, trust_remote_code=False, dtype="auto" if device else torch.float32
        ).to(device or "cpu")
        vocabulary = llguidance.hf.from_tokenizer(tokenizer)
    except Exception as error:
        raise ModelError(
            f"Cannot load local/{name} ({brief(str(error))}). Give a Hugging Face id or a folder with safetensors "
            "weights that fit in memory; an absolute path makes two slashes, as in local//models/mine."
        ) from None
    if not tokenizer.chat_template:
        raise ModelError(f"local/{name} has no chat template. Use the model's instruction-tuned version.")
    return _Loaded(network, tokenizer, vocabulary)


def bounded(schema: Mapping[str, Any], bounds: Mapping[str, int], name: str = "") -> dict[str, Any]:
    """A schema in which every list, string and number ends. A list's bound is not that of its items."""
    node, most = dict(schema), bounds.get(name, _DEFAULT_BOUND)
    if "anyOf" in node:
        node["anyOf"] = [bounded(option, bounds, name) for option in node["anyOf"]]
    elif node["type"] == "object":
        node["properties"] = {key: bounded(value, bounds, key) for key, value in node["properties"].items()}
    elif node["type"] == "array":
        node |= {"maxItems": most, "items": bounded(node["items"], bounds)}
    elif node["type"] == "integer":
        node |= {"minimum": 0, "maximum": 99_999}
    elif node["type"] == "string" and "enum" not in node:
        node["maxLength"] = most
    return node


class _Grammar:
    """A logits processor that allows only the tokens with which the reply can still match its schema."""

    def __init__(self, vocabulary: Any, schema: dict[str, Any]) -> None:
        spacing: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        grammar = llguidance.LLMatcher.grammar_from_json_schema(schema, overrides=spacing)
        self._matcher = llguidance.LLMatcher(vocabulary, grammar, log_level=0)
        self._started = False

    def __call__(self, tokens: Any, scores: Any) -> Any:
        if self._started:
            self._matcher.consume_token(int(tokens[0, -1]))
        self._started = True
        bias = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
        if self._matcher.is_error():
            raise ValueError(self._matcher.get_error())
        allowed = torch.zeros(scores.shape[-1], dtype=torch.bool)
        allowed[: len(bias)] = bias[: len(allowed)] > 0
        return scores.masked_fill(~allowed.to(scores.device), -torch.inf)


def _generate(name: str, messages: list[dict[str, str]], options: Mapping[str, Any]) -> dict[str, Any]:
    model = _load(name)
    inputs = model.tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, enable_thinking=False, return_dict=True, return_tensors="pt"
    ).to(model.network.device)
    length = inputs["input_ids"].shape[1]
    context = getattr(model.network.config.get_text_config(), "max_position_embeddings", None) or 1 << 20
    if length + _SHORTEST_REPLY > context:
        raise litellm.ContextWindowExceededError(f"{length} tokens exceed the context length", name, "local")
    processors = []
    if wanted := options.get("response_format"):
        processors.append(_Grammar(model.vocabulary, bounded(wanted["json_schema"]["schema"], options["bounds"])))
    listed = model.network.generation_config.eos_token_id
    ends = {model.tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])} - {None}
    temperature = options.get("temperature")
    written = model.network.generate(
        **inputs,
        max_new_tokens=min(options["max_tokens"], context - length),
        logits_processor=transformers.LogitsProcessorList(processors),
        eos_token_id=sorted(ends),
        **({"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}),
    )[0, length:].tolist()
    message = {"role": "assistant", "content": model.tokenizer.decode(written, skip_special_tokens=True)}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": "stop" if written[-1] in ends else "length"}],
        "usage": {"prompt_tokens": length, "completion_tokens": len(written), "total_tokens": length + len(written)},
    }


class _Handler(litellm.CustomLLM):  # type: ignore[name-defined]
    def completion(self, *, model: str, messages: Any, optional_params: Any, **unused: Any) -> Any:
        with _one_at_a_time:
            return litellm.ModelResponse(model=model, **_generate(model, messages, optional_params))


def register(name: str) -> None:
    """Load a model, and have litellm send `local/` requests here."""
    with _one_at_a_time:
        _load(name)
        if not any(entry["provider"] == "local" for entry in litellm.custom_provider_map):
            litellm.custom_provider_map.append({"provider": "local", "custom_handler": _Handler()})
            litellm.utils.custom_llm_setup()
