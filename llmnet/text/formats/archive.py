"""The files of a zipped or unpacked book, read within the size limit."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from llmnet.errors import LlmnetError
from llmnet.text.source import check_size


class BrokenError(Exception):
    """A book's container is damaged. The message says how."""


class Archive:
    """Files by their names inside the book. Those that are never read, such as pictures, are never unpacked."""

    def __init__(self, path: Path, zipped: zipfile.ZipFile | None) -> None:
        self.path, self._zipped, self._unpacked = path, zipped, 0
        if zipped:
            self.sizes = {member.filename: member.file_size for member in zipped.infolist()}
        else:  # a link could lead to any file of the user's
            files = (
                each for each in path.rglob("*") if each.is_file() and each.resolve().is_relative_to(path.resolve())
            )
            self.sizes = {each.relative_to(path).as_posix(): each.stat().st_size for each in files}

    def expect(self, names: list[str]) -> None:
        """Refuse files that are missing or too large together, before any is read."""
        for name in names:
            if name not in self.sizes:
                raise BrokenError(f"{name!r} is missing")
        check_size(f"{self.path}, unpacked,", self._unpacked + sum(self.sizes[name] for name in names))

    def read(self, name: str) -> bytes:
        """A file's bytes, and no more of them than the archive says that it holds."""
        self.expect([name])
        self._unpacked += self.sizes[name]
        if not self._zipped:
            return (self.path / name).read_bytes()
        member = self._zipped.getinfo(name)
        if member.flag_bits & 1:
            raise LlmnetError(f"{self.path} is locked by a password or DRM. Use a DRM-free edition.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BrokenError(f"{name!r} is compressed in a way that the format does not allow")
        with self._zipped.open(member) as file:
            return file.read(member.file_size)


@contextmanager
def open_archive(path: Path, kind: str) -> Iterator[Archive]:
    """Open a zip file or a folder. Damage that shows while it is open is reported as that of a `kind`, such as EPUB."""
    try:
        if path.is_dir():
            yield Archive(path, None)
        else:
            with zipfile.ZipFile(path) as zipped:
                yield Archive(path, zipped)
    except (BrokenError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, SyntaxError) as error:
        cause = " ".join(str(error).split())
        raise LlmnetError(
            f"{path} is a broken {kind} ({cause}). Download it again, or convert it to plain text."
        ) from None
