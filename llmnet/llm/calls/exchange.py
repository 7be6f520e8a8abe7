"""Moving replies between caches: exports out, and exports or batch results in."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from llmnet.errors import LlmnetError, UsageError
from llmnet.llm.calls.batch_results import is_from_batch, read_result
from llmnet.llm.calls.cache import FORMAT, Marks, ReplyCache
from llmnet.llm.calls.credit import could_be
from llmnet.llm.calls.files import check_replaceable, written_whole
from llmnet.llm.calls.request import Reply
from llmnet.llm.usage import counted

_KIND = "llmnet cache"


class _Entry(BaseModel):
    key: str = Field(pattern=r"^[0-9a-f]{40}$")
    reply: Reply | None = None
    marks: Marks | None = None


@dataclass
class Imported:
    """What a file's lines came to. `differing` replies lost to answers that the cache had already."""

    new: int = 0
    known: int = 0
    differing: int = 0
    failed: int = 0
    unreadable: int = 0
    first_fault: str = ""
    first_failure: str = ""
    strangers: dict[str, str] = field(default_factory=dict)
    """Each model that answered a batch in place of another, with that other."""


def export_cache(cache: ReplyCache, path: Path, keys: Iterable[str] | None = None) -> int:
    """Write the entries with the given keys, or all, as JSON lines. Returns the number of replies."""
    check_replaceable(path, _KIND, "an exported cache")
    _check_nothing_lost(cache, path)
    replies = 0
    with written_whole(path) as file:
        file.write(json.dumps({"kind": _KIND, "format": FORMAT}) + "\n")
        for key in cache.keys() if keys is None else sorted(set(keys)):
            entries = [_Entry(key=key, marks=marks) for marks in cache.marks(key)]
            if reply := cache.get(key):
                entries.append(_Entry(key=key, reply=reply.redacted()))
                replies += 1
            if not entries and keys is not None:
                raise LlmnetError(f"The cache in {cache.folder} lacks replies of that run. Name its own with --cache.")
            file.writelines(entry.model_dump_json(exclude_unset=True) + "\n" for entry in entries)
        if not replies:
            raise LlmnetError(f"The cache in {cache.folder} holds no replies. Name the right one with --cache DIR.")
    return replies


def _check_nothing_lost(cache: ReplyCache, path: Path) -> None:
    """An earlier export may be the only copy of its answers."""
    lost = 0
    for _, line in _lines(path) if path.exists() else ():
        with suppress(ValueError):
            entry = _Entry.model_validate_json(line)
            if entry.reply and entry.reply.status == "answered":
                kept = cache.get(entry.key)
                lost += not kept or kept.redacted().content != entry.reply.redacted().content
    if lost:
        raise LlmnetError(
            f"{path} holds {counted(lost, 'answer')} that the cache in {cache.folder} lacks. "
            "Check --cache, or choose another name for the export."
        )


def keys_behind(result: Path) -> set[str]:
    """The cache entries that an output folder rests on, or all the books of a corpus folder."""
    runs = [path for path in (result / "run.json", *result.glob("books/*/run.json")) if path.is_file()]
    try:
        keys = {key for path in runs for key in json.loads(path.read_bytes()).get("cache_keys", ())}
    except (ValueError, AttributeError, TypeError):
        raise LlmnetError(f"A run.json in {result} is damaged. Run the extraction again: it is cached.") from None
    if not keys:
        raise UsageError(f"{result} holds no result that an LLM made. Give the folder that `llmnet extract` wrote.")
    return keys


def import_file(cache: ReplyCache, path: Path) -> Imported:
    """Store what an export or a batch results file holds. A bad line is counted, and spoils no other."""
    tally, understood = Imported(), False
    for number, line in _lines(path):
        try:
            _import_line(cache, json.loads(line), tally, path)
            understood = True
        except (ValueError, OverflowError, RecursionError, LookupError, TypeError, AttributeError) as error:
            cause = error if type(error) is ValueError else "it is no whole cache entry or batch result in UTF-8"
            tally.unreadable += 1
            tally.first_fault = tally.first_fault or f"line {number}: {cause}"
    if not understood:
        fault = f"{path}, {tally.first_fault}" if tally.first_fault else f"{path} is empty"
        raise LlmnetError(f"{fault}. Give a file from `llmnet cache export`, or the results of a batch file.")
    return tally


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The encoding is JSON's own and never a guess, since a reply that is stored garbled stays so."""
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="backslashreplace")  # JSON allows no such escape
    if "\0" in text:
        raise LlmnetError(f"{path} is not a text file. If it is compressed, unpack it first.")
    return ((number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip())


def _import_line(cache: ReplyCache, line: Any, tally: Imported, path: Path) -> None:
    if line.get("kind") == _KIND:
        if int(line["format"]) != FORMAT:
            raise LlmnetError(f"{path} has format {line['format']}, which needs a newer llmnet. Upgrade.")
        return
    if is_from_batch(line):
        key, reply = read_result(line)
        if reply.status == "error":
            tally.failed += 1
            tally.first_failure = tally.first_failure or reply.content
            return
        if (asked := cache.asked(key)) and could_be(reply.model, asked):
            reply = reply.model_copy(update={"model": asked})
        elif asked:
            tally.strangers[reply.model] = asked
    else:
        entry = _Entry.model_validate(line)
        if entry.marks is not None:
            cache.put_marks(entry.key, entry.marks)
        if entry.reply is None:
            return
        key, reply = entry.key, entry.reply
    before = cache.get(key)
    if before and (before.status, before.content) == (reply.status, reply.content):
        tally.known += 1
    elif cache.put(key, reply) is reply:
        tally.new += 1
    else:
        tally.differing += 1
