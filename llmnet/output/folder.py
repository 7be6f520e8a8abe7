"""Replaces the files of an output folder, all or none.

Files are written to a hidden draft folder. One rename then commits them: to the output folder's own name if that is
new, and otherwise to `READY` inside it, from where they are moved over the old ones. Whoever next opens the folder
finishes a move that was cut short. An existing folder is never swapped, so the user's own files stay put.
"""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import NAMESPACE_URL, uuid4, uuid5

from filelock import FileLock

from llmnet.errors import LlmnetError

TEXT, ANNOTATIONS, RUN, CAST = "text.txt", "annotations.json", "run.json", "cast.yaml"
READABLE = (TEXT, "review.md", "report.html")
"""The files of a result that could be taken for a book."""
MANIFEST, BOOKS = "corpus.json", "books"
READY = ".llmnet-ready"
_LOCK = ".llmnet-lock"
_DRAFT = ".llmnet-draft-"
_STRAY_CAST = re.compile(r"cast(?: ?\(\d+\)|[ -]\d)?(?:\.ya?ml|\.txt)+", re.IGNORECASE)
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".ipynb_checkpoints"}


def check_destination(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a folder that cannot be written, or that holds anything but a result, a `cast.yaml` and the inputs."""
    parent = next(path for path in (folder, *folder.absolute().parents) if path.exists() or path.is_symlink())
    if not parent.is_dir():
        raise LlmnetError(f"{parent} is not a folder. Give -o a new or empty folder.")
    try:
        tempfile.TemporaryFile(dir=parent).close()
    except OSError as error:
        raise LlmnetError(f"Cannot write in {parent}: {error.strerror}. Give -o another folder.") from None
    finish_move(folder)
    if not folder.exists() or holds_result(folder):
        return
    allowed = {path.resolve() for path in inputs if path.name.lower() not in READABLE}
    for path in sorted(folder.iterdir()):
        is_ours = path.name in {CAST, *_LITTER} or path.name.startswith((_DRAFT, _LOCK))
        if not is_ours and path.resolve() not in allowed:
            raise LlmnetError(f"{folder} holds other files, such as {path.name}. Give -o a new or empty folder.")


def holds_result(folder: Path) -> bool:
    """Whether llmnet wrote one book's result here, even if part of it has been damaged since."""
    for name in (RUN, ANNOTATIONS):
        with suppress(OSError, ValueError, AttributeError):
            if {"llmnet", "text_sha256"} <= json.loads((folder / name).read_bytes()).keys():
                return True
    return False


def stray_cast_files(folder: Path) -> list[str]:
    """A notice for each file that a browser or an editor saved beside `cast.yaml`, and not in its place."""
    applied = (folder / CAST).read_bytes() if (folder / CAST).is_file() else None
    return [
        f"{path.name} was not applied, since only {CAST} is read. Rename it to that, or move it out of the folder."
        for path in sorted(folder.glob("[cC][aA][sS][tT]*"))
        if _STRAY_CAST.fullmatch(path.name) and path.is_file() and path.read_bytes() != applied
    ]


def corpus_of(folder: Path) -> Path | None:
    """The corpus that a book's folder belongs to, if any."""
    books = folder.resolve().parent
    return books.parent if books.name == BOOKS and (books.parent / MANIFEST).is_file() else None


def stale_corpus(folder: Path) -> list[str]:
    """A notice, if a folder that was just written belongs to a corpus."""
    corpus = corpus_of(folder)
    return [f"corpus.html and the corpus's tables are now out of date. Run `llmnet build {corpus}`."] if corpus else []


@contextmanager
def locked(folder: Path, *, create: bool = False) -> Iterator[None]:
    """Make runs take turns to look at a folder and write it. One that is yet to be created is locked from beside."""
    folder = folder.resolve()
    with ExitStack() as stack:
        if create and not folder.exists():
            stack.enter_context(_lock(folder.with_name(f"{_LOCK}-{_key(folder)}")))
        if folder.is_dir():
            stack.enter_context(_lock(folder / _LOCK))
        yield


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    lock = FileLock(path)
    with suppress(OSError):  # a file system without locks must not cost a finished reading
        lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses, and there filelock removes it
            path.unlink()
        lock.release()


def _key(folder: Path) -> str:
    return uuid5(NAMESPACE_URL, folder.as_uri()).hex[:12]


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Give an empty folder to write in. Its files reach `folder` only if the block ends well."""
    folder = folder.resolve()
    beside = f"{_DRAFT}{_key(folder)}-"
    is_new = not folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = (folder.parent if is_new else folder) / f"{beside}{uuid4().hex[:12]}"
    for stale in [*folder.parent.glob(f"{beside}*"), *folder.glob(f"{_DRAFT}*")]:
        with suppress(OSError):  # renamed first, so that a run still writing there cannot commit half of its files
            shutil.rmtree(stale.rename(stale.with_name(f"{stale.name}~")))
    draft.mkdir()
    try:
        yield draft
        if is_new and not folder.exists():
            draft.rename(folder)
        elif is_new and any((folder / name).exists() for name in (RUN, MANIFEST, READY)):
            raise LlmnetError(f"Another run has just written {folder}. Give -o another folder.")
        else:
            finish_move(folder)
            draft.rename(folder / READY)
            finish_move(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def finish_move(folder: Path) -> None:
    """Move committed files into place. `run.json` is away meanwhile, so a folder that has one is never a mixture."""
    ready = folder / READY
    if not ready.is_dir() or ready.is_symlink():
        return
    try:
        with suppress(FileNotFoundError):  # another process is making the same moves
            if (ready / RUN).exists():
                (folder / RUN).unlink(missing_ok=True)
            for path in sorted(ready.iterdir(), key=lambda path: (path.name == RUN, path.name)):
                if path.name == CAST and (folder / CAST).exists():
                    path.unlink()
                else:
                    path.replace(folder / path.name)
            ready.rmdir()
    except OSError as error:
        where = error.filename2 or error.filename
        remedy = f"Close any program that has it open, then run `llmnet build {folder}`: the result is saved."
        raise LlmnetError(f"Cannot replace {where}: {error.strerror}. {remedy}") from None
