"""The three files from which all the others can be rebuilt: `text.txt`, `annotations.json` and `run.json`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from llmnet import __version__
from llmnet.annotations import Annotations
from llmnet.corrections.file import as_data
from llmnet.errors import LlmnetError
from llmnet.options import BuildOptions
from llmnet.output.folder import ANNOTATIONS, RUN, TEXT, finish_move
from llmnet.result import Result, text_hash
from llmnet.text import Document, Layout, make_document, reading_doubts

FORMAT = 1

_ANNOTATIONS, _LAYOUT = TypeAdapter(Annotations), TypeAdapter(Layout)


class NewerFormatError(LlmnetError):
    """A later release wrote the folder."""


@dataclass(frozen=True)
class Stored:
    """What an output folder remembers."""

    document: Document
    annotations: Annotations
    options: BuildOptions
    run: dict[str, Any]


def describe_run(result: Result, extraction: Mapping[str, Any], unused_corrections: list[str]) -> dict[str, Any]:
    """The content of `run.json`: what is known of the extraction, brought up to date with how the result was built."""
    gaps = result.annotations.gaps
    chapters = result.document.chapter_at([gap.start for gap in gaps]).tolist()
    run = {
        "format": FORMAT,
        "llmnet": __version__,
        "title": result.document.layout.title,
        "text_sha256": result.text_hash,
        "extracted_by": extraction.get("extracted_by", __version__),
    }
    run |= {key: value for key, value in extraction.items() if key not in run}
    run |= {
        "options": {**extraction.get("options", {}), **result.options.model_dump()},
        "not_covered": [
            {"start": gap.start, "end": gap.end, "chapter": chapter, "step": gap.step, "reason": gap.reason}
            for gap, chapter in zip(gaps, chapters, strict=True)
        ],
        "corrections": as_data(result.corrections, result.text_hash),
        "changes": [{"line": c.entry.line, "entry": str(c.entry), "effect": c.text} for c in result.changes],
        "unused_corrections": unused_corrections,
        "changed_by_upgrade": [],
    }
    doubts = reading_doubts(result.document, own_chapters=bool(run["options"].get("chapters")))
    run |= {"metadata": result.document.layout.metadata, "reading_doubts": doubts}
    return json.loads(_json(run))


def write_stored(result: Result, folder: Path) -> None:
    """Write the three files. In `annotations.json` each list of records is a table: one array for each field."""
    annotations = _ANNOTATIONS.dump_python(result.annotations, warnings=False)
    stored = {
        "format": FORMAT,
        "llmnet": result.run["extracted_by"],
        "text_sha256": result.text_hash,
        "layout": _LAYOUT.dump_python(result.document.layout, warnings=False),
        **{name: _columns(value) if isinstance(value, tuple) else value for name, value in annotations.items()},
    }
    (folder / TEXT).write_bytes(result.document.text.encode("utf-8"))
    (folder / ANNOTATIONS).write_bytes(_json(stored, separators=(",", ":")))
    (folder / RUN).write_bytes(_json(result.run, indent=2))


def read_stored(folder: Path) -> Stored:
    """Read the three files, and make sure that they belong together."""
    finish_move(folder)
    if not any((folder / name).is_file() for name in (ANNOTATIONS, TEXT)):
        if (folder / "books").is_dir():
            raise LlmnetError(f"{folder} holds a corpus. Name one book's folder in {folder / 'books'}.")
        raise LlmnetError(f"{folder} is not an output folder. Make one with `llmnet extract BOOK -o DIR`.")
    stored, run = _read_json(folder / ANNOTATIONS), _read_json(folder / RUN)
    if not (folder / TEXT).is_file():
        raise _damaged(folder / TEXT, "is missing")
    text = (folder / TEXT).read_bytes().decode("utf-8", errors="replace")
    if text_hash(text) != stored.get("text_sha256"):
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")  # as Git checks it out on Windows
    if text_hash(text) != stored.get("text_sha256"):
        raise _damaged(folder / TEXT, "has changed, so the stored offsets no longer fit it")
    try:
        layout = _LAYOUT.validate_python(stored["layout"])
        tables = {name: _rows(table) for name, table in stored.items() if name != "layout" and isinstance(table, dict)}
        weak_chains = stored.get("weak_chains", run.get("method") in ("cascade", "hybrid"))  # 0.1.0 did not store it
        annotations = _ANNOTATIONS.validate_python(tables | {"weak_chains": weak_chains})
    except (KeyError, TypeError, ValueError):
        raise _damaged(folder / ANNOTATIONS) from None
    try:
        given = {"place_level": BuildOptions().place_level, **run["options"]}  # folders of 0.2.0 lack it
        options = BuildOptions.model_validate({name: given[name] for name in BuildOptions.model_fields})
    except (KeyError, TypeError, ValueError):
        raise _damaged(folder / RUN) from None
    return Stored(make_document(text, layout), annotations, options, run)


def _json(data: object, **style: Any) -> bytes:
    """An extractor may hand over numpy's numbers, and a file's name may not be valid Unicode."""
    text = json.dumps(data, ensure_ascii=False, default=lambda number: number.item(), **style)
    return f"{text}\n".encode(errors="replace")


def _read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise _damaged(path, "is missing")
    try:
        data = json.loads(path.read_bytes())
        is_newer = data["format"] > FORMAT
    except (KeyError, TypeError, ValueError):
        raise _damaged(path) from None
    if is_newer:
        raise NewerFormatError(
            f"{path} has format {data['format']}, newer than this llmnet reads ({FORMAT}). Upgrade llmnet."
        )
    return data


def _damaged(path: Path, fault: str = "is damaged") -> LlmnetError:
    return LlmnetError(f"{path} {fault}. Run `llmnet extract` on the book again; cast.yaml will be kept.")


def _columns(records: Any) -> dict[str, Any]:
    columns = {name: [record[name] for record in records] for name in (records[0] if records else ())}
    return {name: _columns(cells) if isinstance(cells[0], dict) else cells for name, cells in columns.items()}


def _rows(table: dict[str, Any]) -> list[dict[str, Any]]:
    columns = [_rows(cells) if isinstance(cells, dict) else cells for cells in table.values()]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
