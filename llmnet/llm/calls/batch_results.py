"""A line of a batch's results, from OpenAI, Anthropic, Gemini or a server that follows one of them."""

import json
import re
from collections.abc import Mapping
from typing import Any

from llmnet.llm.calls.batch import FORMATS, PREFIX
from llmnet.llm.calls.credit import UNNAMED
from llmnet.llm.calls.faults import explanation, is_filtered
from llmnet.llm.calls.request import Reply, Status, is_overflow, read_completion

Line = Mapping[str, Any]

_ID = re.compile(rf"{PREFIX}([0-9a-f]{{40}})")
_ANTHROPIC_ENDS: dict[str, Status] = {
    "max_tokens": "cut off",
    "model_context_window_exceeded": "cut off",
    "refusal": "refused",
}
_GEMINI_ENDS: dict[str, Status] = {"STOP": "answered", "MAX_TOKENS": "cut off"}


def is_from_batch(line: Line) -> bool:
    """An exported cache has a `key` too, but without the prefix."""
    return "custom_id" in line or str(line.get("key")).startswith(PREFIX)


def read_result(line: Line) -> tuple[str, Reply]:
    """A result's cache key and its reply, whose status is `error` if the request should be sent again."""
    if not (found := _ID.fullmatch(str(line.get("custom_id", line.get("key"))))):
        raise ValueError("its custom_id is not one of llmnet's")
    if not line.keys() & {"response", "result", "error", "status"}:
        is_request = any(form.body_field in line for form in FORMATS.values())
        raise ValueError(
            "it is a request, not a result" if is_request else "it is in no batch format that llmnet knows"
        )
    reader = _anthropic if "result" in line else _openai if "custom_id" in line else _gemini
    return found[1], reader(line).redacted()


def _openai(line: Line) -> Reply:
    response = line.get("response") or {}
    body = response.get("body") or {}
    if not line.get("error") and isinstance(body, dict) and body.get("choices"):
        return read_completion(str(body.get("model") or UNNAMED), body)
    return _failure([line.get("error"), body], response.get("status_code"))


def _anthropic(line: Line) -> Reply:
    result = line["result"]
    if result["type"] != "succeeded":
        return _failure(result.get("error") or result["type"])
    message = result["message"]
    text = "".join(block["text"] for block in message["content"] if block["type"] == "text")
    status, usage = _ANTHROPIC_ENDS.get(message.get("stop_reason"), "answered"), message.get("usage") or {}
    return _reply(message.get("model"), status, text, usage.get("input_tokens"), usage.get("output_tokens"))


def _gemini(line: Line) -> Reply:
    response = line.get("response") or {}
    blocked = (response.get("promptFeedback") or {}).get("blockReason")
    if not (response.get("candidates") or blocked):
        return _failure(line.get("error") or line.get("status") or response)
    candidate, usage = (response.get("candidates") or [{}])[0], response.get("usageMetadata") or {}
    parts = (candidate.get("content") or {}).get("parts") or ()
    text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
    status = _GEMINI_ENDS.get(blocked or candidate.get("finishReason", "STOP"), "refused")
    written = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
    return _reply(response.get("modelVersion"), status, text, usage.get("promptTokenCount"), written)


def _reply(model: str | None, status: Status, text: str, read: int | None, written: int | None) -> Reply:
    content = "content filter" if status == "refused" else text
    return Reply(
        model=model or UNNAMED,
        status=status,
        content=content,
        input_tokens=read or 0,
        output_tokens=written or 0,
        cost=None,
    )


def _failure(error: object, status: int | None = None) -> Reply:
    said = json.dumps(error)
    if is_overflow(status, said):
        return Reply(model=UNNAMED, status="overflow", content="said the batch results")
    if is_filtered(said):
        return Reply(model=UNNAMED, status="refused", content="content filter")
    return Reply(model=UNNAMED, status="error", content=explanation(said))
