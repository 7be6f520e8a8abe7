"""Batch files in OpenAI's format: requests out, results in."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from llmnet.llm.calls.credit import UNNAMED
from llmnet.llm.calls.faults import explanation, is_filtered
from llmnet.llm.calls.files import check_replaceable, written_whole
from llmnet.llm.calls.ledger import Unsent
from llmnet.llm.calls.request import Reply, is_overflow, read_completion

_PREFIX = "llmnet-"
_ID = re.compile(rf"{_PREFIX}([0-9a-f]{{40}})")


def check_batch_path(path: Path) -> None:
    """Refuse, before any work, a path that cannot be written or that holds anything but earlier requests."""
    check_replaceable(path, b'"method": "POST", "url"', "a batch of requests")


def write_requests(path: Path, requests: Iterable[Unsent]) -> None:
    """Write one line for each request."""
    with written_whole(path) as file:
        for request in requests:
            line = {"custom_id": _PREFIX + request.key, "method": "POST", "url": "/v1/chat/completions"}
            file.write(json.dumps(line | {"body": request.body}) + "\n")


def read_result(line: Mapping[str, Any]) -> tuple[str, Reply]:
    """A result's cache key and its reply, whose status is `error` if the request should be sent again."""
    if not (found := _ID.fullmatch(str(line["custom_id"]))):
        raise ValueError("its custom_id is not one of llmnet's")
    if "response" not in line and "error" not in line:
        raise ValueError("it is a request, not a result" if "method" in line else "it is not in OpenAI's batch format")
    response = line.get("response") or {}
    body, status = response.get("body") or {}, response.get("status_code")
    if not line.get("error") and isinstance(body, dict) and body.get("choices"):
        return found[1], read_completion(str(body.get("model") or UNNAMED), body).redacted()
    said = json.dumps([line.get("error"), body])
    if is_overflow(status, said):
        return found[1], Reply(model=UNNAMED, status="overflow", content="said the batch results")
    if is_filtered(said):
        return found[1], Reply(model=UNNAMED, status="refused", content="content filter")
    return found[1], Reply(model=UNNAMED, status="error", content=explanation(said))
