"""A request to an LLM, its reply, and the key under which the reply is kept."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from llmnet.llm.calls.secrets import public_address, redact, redact_answer
from llmnet.llm.settings import LLMSettings

Messages = list[dict[str, str]]
Status = Literal["answered", "refused", "cut off", "overflow", "error"]

_OBJECT = re.compile(r'\{\s*"')
_OVERFLOW = re.compile(
    r"context[ _-]?(length|window|size|limit)|(prompt|input|request) (is )?too (long|large)|max_model_len"
    r"|maximum (model length|number of tokens)|reduce the length",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Request:
    """A filled-in prompt and the schema of its reply.

    `reply_tokens` is the reply's likely length. `bounds` gives, by field name, the most items or characters that a
    sensible reply has; it keeps small local models from running on for ever. `about`, if given, stands for the
    prompt in the cache's key.
    """

    prompt: str
    schema: type[BaseModel]
    reply_tokens: int
    bounds: Mapping[str, int] = field(default_factory=dict)
    about: str | None = None


class Reply(BaseModel):
    """What came back. For a status other than `answered` or `cut off`, `content` is the server's explanation."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    model: str
    status: Status
    content: str = ""
    input_tokens: int = Field(default=0, ge=0)
    output_tokens: int = Field(default=0, ge=0)
    cost: float | None = 0.0

    @field_validator("content", mode="before")
    @classmethod
    def _whole_characters(cls, content: Any) -> Any:
        return content.encode(errors="replace").decode() if isinstance(content, str) else content

    def redacted(self, secrets: Iterable[str] = (), prompt: str = "") -> "Reply":
        """The reply without any key that the server repeated in it."""
        answers = self.status in ("answered", "cut off")
        content = redact_answer(self.content, secrets, prompt) if answers else redact(self.content, secrets)
        return self.model_copy(update={"content": content})

    @property
    def json_text(self) -> str:
        """The content's longest JSON object, without the reasoning, remarks or code fence that may surround it."""
        text = self.content.rpartition("</think>")[2].partition("<think>")[0]
        objects, end = [], 0
        while opening := _OBJECT.search(text, end):
            try:
                value, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
                objects.append(json.dumps(value, ensure_ascii=False).encode(errors="replace").decode())
            except (ValueError, RecursionError):
                objects.append(text[opening.start() :])
                break
        return max(objects, key=len, default=text.strip())


def read_completion(model: str, completion: Mapping[str, Any]) -> Reply:
    """The reply in a chat completion of OpenAI's shape, as litellm and batch APIs return it.

    It has a cost only if the server states one, as OpenRouter does.
    """
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message, finish = choice["message"], choice.get("finish_reason")
    refusal = message.get("refusal") or (message.get("provider_specific_fields") or {}).get("refusal")
    refused = bool(refusal) or finish in ("content_filter", "refusal")
    read = usage.get("prompt_tokens") or 0
    return Reply(
        model=model,
        status="refused" if refused else "cut off" if finish == "length" else "answered",
        content=(refusal or "content filter") if refused else message.get("content") or "",
        input_tokens=read,
        # Some servers bill reasoning that only the total shows.
        output_tokens=max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - read),
        cost=cost if isinstance(cost := usage.get("cost"), int | float) and 0 <= cost < math.inf else None,
    )


def is_overflow(status: int | None, message: str) -> bool:
    """Whether an error says that the prompt is too long. Each server words it in its own way."""
    return status == 413 or bool(_OVERFLOW.search(message))


@cache
def response_format(schema: type[BaseModel]) -> dict[str, Any]:
    """The schema in the plain form that every provider accepts. No release of pydantic or docstring changes it."""
    full = schema.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(full["$defs"][node["$ref"].rpartition("/")[2]])
        if "properties" in node:
            fields = {name: plain(value) for name, value in node["properties"].items()}
            return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
        if "anyOf" in node:
            return {"anyOf": [plain(option) for option in node["anyOf"]]}
        if "items" in node:
            return {"type": "array", "items": plain(node["items"])}
        return {key: node[key] for key in ("type", "enum") if key in node}

    return {"type": "json_schema", "json_schema": {"name": schema.__name__, "strict": True, "schema": plain(full)}}


def digest(*parts: object) -> str:
    """A cache key for some JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:40]


def request_key(request: Request, llm: LLMSettings, *, public: bool = True) -> str:
    """The key of a request's first reply. It covers all that shapes the reply, and nothing else.

    It holds the endpoint's public address, so a replay needs no token. Caches of 0.2.0 have keys that are not `public`.
    """
    endpoint = public_address(llm.endpoint) if public and llm.endpoint else llm.endpoint
    weights = _fingerprint(Path(llm.model.removeprefix("local/")).expanduser()) if llm.is_local else None
    asked = request.about or request.prompt
    return digest(endpoint, llm.model, weights, asked, response_format(request.schema), llm.sampling)


def _fingerprint(folder: Path) -> list[str]:
    """Tells a retrained model from the one that was in its folder before. Big files are sampled."""
    files = sorted(path for path in folder.glob("*") if path.suffix in (".safetensors", ".json", ".jinja"))
    return [_sampled(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in files]


@cache
def _sampled(path: Path, size: int, modified: int) -> str:
    sample = hashlib.sha256()
    with path.open("rb") as file:
        for offset in range(0, size, max(4096, size // 1024)):
            file.seek(offset)
            sample.update(file.read(4096))
    return sample.hexdigest()
