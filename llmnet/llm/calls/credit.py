"""Whether a batch's reply came from the model that was asked. Results bear the provider's own name for it."""

import re

from llmnet.llm.calls.request import Reply

UNNAMED = "unknown"
"""The model of a batch result that names none."""
_SNAPSHOT = re.compile(r"[-@](?:\d{4}-\d\d-\d\d|\d{8}|\d{4}|0\d\d|\d\d-\d\d)$")
_DECORATION = re.compile(r"[-:]latest$|\.gguf$")


def could_be(reported: str, asked: str) -> bool:
    """Whether a result's name for its model fits the one after `--model`. A provider may add a snapshot's date.

    >>> [could_be(name, "openai/m-4") for name in ("m-4", "m-4-2026-08-06", "m-4-mini")]
    [True, True, False]
    """
    own, wanted = (_DECORATION.sub("", name.casefold().rstrip("/").rpartition("/")[2]) for name in (reported, asked))
    return reported == UNNAMED or wanted in (own, _SNAPSHOT.sub("", own))


def is_from(reply: Reply, model: str) -> bool:
    """Whether a stored reply is this model's, under its full name or under the one that a batch's results gave it."""
    name = reply.model
    batched = reply.cost is None and name != UNNAMED and ("/" not in name or model.partition("/")[2] == name)
    return name == model or (batched and could_be(name, model))
