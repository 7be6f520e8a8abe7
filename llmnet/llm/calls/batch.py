"""Batch files of requests, in the provider's own format and within its limits."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from llmnet.errors import UsageError
from llmnet.llm.calls.files import check_replaceable, written_whole
from llmnet.llm.calls.ledger import Unsent
from llmnet.llm.calls.models import look_up
from llmnet.llm.settings import LLMSettings

PREFIX = "llmnet-"
_OPENING = rf'{PREFIX}[0-9a-f]{{40}}", "(method|params|request)"'


@dataclass(frozen=True)
class Format:
    """The fields of a line, and the most that one file may hold."""

    id_field: str
    body_field: str
    most_requests: float
    most_bytes: float
    constants: Mapping[str, str] = field(default_factory=dict)

    def line(self, request: Unsent) -> str:
        return json.dumps({self.id_field: PREFIX + request.key, **self.constants, self.body_field: request.body}) + "\n"


_OPENAI = Format("custom_id", "body", 50_000, 200e6, {"method": "POST", "url": "/v1/chat/completions"})
FORMATS = {
    **dict.fromkeys(("openai", "azure", "groq", "hosted_vllm"), _OPENAI),
    "anthropic": Format("custom_id", "params", 100_000, 255e6),  # its 256 MB include the list around the lines
    "gemini": Format("key", "request", float("inf"), 2e9),
}


def check_batch(llm: LLMSettings, path: Path) -> None:
    """Refuse, before any work, a provider that takes no batch, and a path that holds anything but earlier requests."""
    for file in (path, *_later_parts(path)):
        check_replaceable(file, _OPENING, "a batch of requests")
    if look_up(llm).provider not in FORMATS:
        known = ", ".join(f"{provider.removeprefix('hosted_')}/" for provider in FORMATS)
        raise UsageError(f"llmnet knows no batch format for {llm.model}. Drop --batch, or use one of {known}.")


def write_requests(path: Path, requests: Iterable[Unsent]) -> list[Path]:
    """Write a line for each request, and return the files: `path`, and more where one cannot hold them all."""
    stale, written = _later_parts(path), []
    for number, lines in enumerate(_parts(requests), 1):
        written.append(path.with_stem(f"{path.stem}.part{number}") if number > 1 else path)
        with written_whole(written[-1]) as file:
            file.writelines(lines)
    for part in set(stale) - set(written):  # of an earlier round, and would be paid for twice
        part.unlink()
    return written


def _parts(requests: Iterable[Unsent]) -> Iterator[list[str]]:
    """A batch is for one model."""
    for _, own in groupby(requests, lambda request: request.model):
        lines: list[str] = []
        size = 0
        for request in own:
            form = FORMATS[request.provider]
            line = form.line(request)
            if lines and (len(lines) >= form.most_requests or size + len(line) > form.most_bytes):
                yield lines
                lines, size = [], 0
            lines.append(line)
            size += len(line)
        yield lines


def _later_parts(path: Path) -> list[Path]:
    name = re.compile(rf"{re.escape(path.stem)}\.part\d+{re.escape(path.suffix)}")
    return [file for file in path.parent.glob("*.part*") if name.fullmatch(file.name)]
