"""Where the data sets are: in the user's folder, or else downloaded at a pinned commit and checked file by file."""

import csv
import hashlib
import http.client
import os
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from platformdirs import user_cache_path

from llmnet.errors import LlmnetError
from llmnet.progress import Progress, silent

HOST = "https://github.com"
_LARGEST_FILE = 20 * 2**20
_LARGEST_ARCHIVE = 2 * 2**30
_TIMEOUT = 60


@dataclass(frozen=True)
class Source:
    """A data set's repository. `mark` is a folder by which a clone of it is recognised."""

    name: str
    repository: str
    commit: str
    mark: str

    @property
    def digests(self) -> dict[str, str]:
        """The digest of each file that llmnet reads, by its path in the repository."""
        listing = (files("llmnet.datasets") / "pinned" / f"{self.name}.txt").read_text(encoding="utf-8")
        return {path: value for value, path in (line.split("  ") for line in listing.splitlines())}

    @property
    def remedy(self) -> str:
        return f"Clone {HOST}/{self.repository} at commit {self.commit[:12]} and name the clone with --data."


LITBANK = Source("litbank", "dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8", "coref/tsv")
MOBILITY = Source(
    "mobility-books", "sandeepsoni/mobility-books", "137afdc750cfe4a77c3f5c69f75a92b5b86fd2b8", "data/annotations"
)
PDNC = Source("pdnc", "Priya22/project-dialogism-novel-corpus", "6fda0a78bda5e9da0854f7befb5dab268abefb7e", "data")


def find_data(source: Source, data: Path | None = None, *, offline: bool = False, progress: Progress = silent) -> Path:
    """The data set's folder: under `data` or `LLMNET_DATA`, which may also be the clone itself, or else downloaded."""
    if given := data or os.environ.get("LLMNET_DATA"):
        for folder in (Path(given) / source.name, Path(given)):
            if (folder / source.mark).is_dir():
                return folder
        raise LlmnetError(f"{given} holds no {source.name}/{source.mark}. {source.remedy}")
    folder = Path(os.environ.get("LLMNET_DOWNLOADS") or user_cache_path("llmnet-data")) / source.name
    if wanted := differing(source, folder):
        if offline:
            raise LlmnetError(f"{source.name} has not been downloaded, and --offline forbids it. {source.remedy}")
        _download(source, folder, wanted, progress)
    return folder


def digest(content: bytes) -> str:
    """The SHA-256 of a file with Unix line ends, so that a checkout on Windows is the same data."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def differing(source: Source, folder: Path) -> dict[str, str]:
    """The files that a folder lacks or holds in another form, with the digests that they should have."""
    return {
        path: expected
        for path, expected in source.digests.items()
        if not (folder / path).is_file() or digest((folder / path).read_bytes()) != expected
    }


@contextmanager
def reading(source: Source, folder: Path) -> Iterator[None]:
    """Turn a loader's failure into a message that names the damaged file."""
    try:
        yield
    except (LlmnetError, OSError, ValueError, LookupError, SyntaxError, TypeError, AttributeError, csv.Error) as error:
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, OSError):
            cause = f"{error.filename}: {error.strerror}"
        elif changed := [path for path in differing(source, folder) if (folder / path).exists()]:
            cause = f"{changed[0]} is not the published file"
        elif isinstance(error, LlmnetError):  # about the user's own annotations, which no clone would mend
            raise
        raise LlmnetError(f"The data in {folder} is damaged ({cause}). {source.remedy}") from error


def _download(source: Source, folder: Path, wanted: Mapping[str, str], progress: Progress) -> None:
    """Fetch the wanted files. Whatever the archive holds, only listed paths with the listed content are written."""
    host = os.environ.get("LLMNET_DATA_MIRROR", HOST).rstrip("/")
    address = f"{host}/{source.repository}/archive/{source.commit}.tar.gz"
    missing = dict(wanted)
    progress(f"downloading {source.name}", 0, len(wanted))
    for path, content in _members(source, address, wanted):
        if digest(content) != wanted[path]:
            raise LlmnetError(f"{path} from {address} fails its check, and was not saved. {source.remedy}")
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(folder / path)
        missing.pop(path, None)
        progress(f"downloading {source.name}", len(wanted) - len(missing), len(wanted))
    if missing:
        raise LlmnetError(f"{address} lacks {next(iter(missing))}. {source.remedy}")


def _members(source: Source, address: str, wanted: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    try:
        with (
            urllib.request.urlopen(address, timeout=_TIMEOUT) as response,
            tarfile.open(fileobj=response, mode="r|gz") as archive,
        ):
            for member in archive:
                if member.offset_data + member.size > _LARGEST_ARCHIVE:
                    raise tarfile.TarError("it unpacks to more than 2 GB")
                path = member.name.partition("/")[2]
                fits = path in wanted and member.isfile() and member.size <= _LARGEST_FILE
                if fits and (file := archive.extractfile(member)):
                    yield path, file.read()
    except (OSError, ValueError, EOFError, tarfile.TarError, zlib.error, http.client.HTTPException) as error:
        raise LlmnetError(f"Cannot download {address}: {error}. Try again later, or: {source.remedy}") from error
