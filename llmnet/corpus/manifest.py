"""`corpus.json`, which marks a folder as a corpus and remembers its books."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict

from llmnet.errors import LlmnetError
from llmnet.options import BuildOptions
from llmnet.output.folder import MANIFEST, check_destination, finish_move, holds_result
from llmnet.output.paths import portable, resolved

FORMAT = 1
STATE = ".llmnet-state"


class Manifest(BaseModel):
    """`books` holds each book's name by its file. `former` holds those whose files have gone, in case they return.

    `problems` says, by name, why the last extraction gave a book no result.
    """

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    title: str
    books: dict[str, str]
    former: dict[str, str] = {}
    problems: dict[str, str] = {}
    other_files: tuple[str, ...] = ()
    options: BuildOptions = BuildOptions()
    metadata: Path | None = None
    headers: dict[str, dict[str, str]] = {}
    group_by: str | None = None


def read_manifest(out: Path) -> Manifest | None:
    """The folder's manifest, or None if it has none."""
    path = out / MANIFEST
    if not path.is_file():
        return None
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise LlmnetError(f"{path} has format {data['format']}, newer than this llmnet reads. Upgrade llmnet.")
        manifest = Manifest.model_validate(data)
        if any(Path(name).name != name or name in ("", "..") for name in (manifest.books | manifest.former).values()):
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise LlmnetError(f"{path} is damaged, or is not llmnet's. Restore it, or give -o a new folder.") from None
    return manifest.model_copy(update={"metadata": manifest.metadata and resolved(manifest.metadata, out)})


def write_manifest(out: Path, manifest: Manifest) -> None:
    """Replace the manifest in one step."""
    data = manifest.model_dump() | {"metadata": manifest.metadata and portable(manifest.metadata, out)}
    draft = out / STATE / MANIFEST
    draft.write_bytes(json.dumps(data, indent=2).encode() + b"\n")
    draft.replace(out / MANIFEST)


def check_corpus_destination(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder that holds one book's result or someone else's files."""
    if holds_result(out):
        raise LlmnetError(f"{out} holds one book's result. Give -o a new or empty folder for the corpus.")
    if not (out / MANIFEST).exists():
        check_destination(out, (*inputs, out / STATE))


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Keep other runs out of a corpus folder. The claim ends with the process, however that ends."""
    (out / STATE).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / STATE / "lock").acquire(timeout=0)
    except Timeout:
        raise LlmnetError(f"Another run is writing to {out}. Wait for it, or give -o another folder.") from None
    with lock:
        finish_move(out)
        yield
