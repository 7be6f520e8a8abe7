"""The store of LLM replies, and of the marks that were part of their requests."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import diskcache
import platformdirs
from diskcache.core import MODE_RAW
from pydantic import TypeAdapter, ValidationError

from llmnet.errors import LlmnetError
from llmnet.llm.calls.credit import is_from
from llmnet.llm.calls.request import Reply

FORMAT = 1
Marks = tuple[tuple[int, int], ...]
"""Spans of a passage's text that a prompt numbers."""

_MARKS, _ASKED = "marks:", "asked:"
_VERSIONS = TypeAdapter(list[Marks])


class _TextOnly(diskcache.Disk):
    """Keeps strings inside the database. diskcache's own class unpickles what it finds, and caches get shared."""

    def store(self, value: str, read: bool, key: Any = None) -> tuple[int, int, None, str]:
        return 0, MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> str:
        return value if mode == MODE_RAW and isinstance(value, str) else ""

    def get(self, key: Any, raw: bool) -> str:
        return key if isinstance(key, str) else ""

    def remove(self, file_path: str) -> None:
        """An entry has no file of its own, so one that names a file must not get it deleted."""


def cache_folder(folder: Path | None = None) -> Path:
    """The folder given, or else `LLMNET_CACHE`, or else the user's cache folder."""
    return Path(folder or os.environ.get("LLMNET_CACHE") or platformdirs.user_cache_path("llmnet")).expanduser()


def has_cache(folder: Path | None = None) -> bool:
    """Whether there is a cache in a folder. Opening one would make it."""
    return (cache_folder(folder) / "replies").is_dir()


class ReplyCache:
    """Replies by key, safe for threads and processes. Nothing is evicted, and an answer is never replaced."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = cache_folder(folder)
        with self._guarded():
            self._entries = diskcache.Cache(str(self.folder / "replies"), disk=_TextOnly, eviction_policy="none")
            if "format" not in self._entries:
                self._entries.add("format", str(FORMAT), retry=True)
            if self._entries.get("format", retry=True) != str(FORMAT):
                raise LlmnetError(f"The cache in {self.folder} is from a newer llmnet. Upgrade, or give --cache DIR.")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise LlmnetError(
                f"The cache in {self.folder} cannot be used: {error}. Check its free space and permissions, "
                "or give --cache DIR on a local disk."
            ) from None

    def get(self, key: str) -> Reply | None:
        """The stored reply, if there is a readable one."""
        with self._guarded():
            stored = self._entries.get(key, "", retry=True)
        try:
            return Reply.model_validate_json(stored)
        except ValidationError:
            return None

    def put(self, key: str, reply: Reply) -> Reply:
        """Store a reply unless the key has an answer already, and return the one that is kept."""
        with self._guarded(), self._entries.transact(retry=True):
            kept = self.get(key)
            if kept and (kept.status == "answered" or reply.status == "error"):
                return kept
            self._entries.set(key, reply.model_dump_json())
        return reply

    def marks(self, key: str) -> list[Marks]:
        """Every way in which a passage has been marked, oldest first. Each imported cache can bring another."""
        with self._guarded():
            stored = self._entries.get(_MARKS + key, "", retry=True)
        try:
            return _VERSIONS.validate_json(stored)
        except ValidationError:
            return []

    def put_marks(self, key: str, marks: Marks) -> None:
        """Add a way of marking a passage."""
        with self._guarded(), self._entries.transact(retry=True):
            if marks not in (known := self.marks(key)):
                self._entries.set(_MARKS + key, json.dumps([*known, marks]))

    def asked(self, key: str) -> str | None:
        """The model for which a request was written to a batch file."""
        with self._guarded():
            return self._entries.get(_ASKED + key, "", retry=True) or None

    def put_asked(self, key: str, model: str) -> None:
        """Note the model of a request in a batch file, whose results will not give its full name."""
        with self._guarded():
            self._entries.set(_ASKED + key, model, retry=True)

    def keys(self) -> list[str]:
        """The keys of all replies and marks, sorted."""
        with self._guarded():
            keys = {key.removeprefix(_MARKS) for key in self._entries if not key.startswith(_ASKED)}
        return sorted(keys - {"format", ""})

    def replies(self, model: str | None = None) -> Iterator[tuple[str, Reply]]:
        """One model's replies, or all, each with its key."""
        stored = ((key, reply) for key in self.keys() if (reply := self.get(key)))
        return ((key, reply) for key, reply in stored if model is None or is_from(reply, model))

    def rename(self, old: str, new: str) -> int:
        """Credit the replies of the model called `old` to `new`, and count them."""
        with self._guarded(), self._entries.transact(retry=True):
            own = [(key, reply) for key, reply in self.replies() if reply.model == old]
            for key, reply in own:
                self._entries.set(key, reply.model_copy(update={"model": new}).model_dump_json())
        return len(own)

    def clear(self, model: str | None = None) -> None:
        """Delete one model's replies, or everything."""
        with self._guarded():
            if model is None:
                self._entries.clear(retry=True)
            for key, _ in self.replies(model):
                self._entries.delete(key, retry=True)

    def __enter__(self) -> "ReplyCache":
        return self

    def __exit__(self, *failure: object) -> None:
        self._entries.close()
