"""Bytes as text."""

from pathlib import Path

from llmnet.errors import LlmnetError


def decode(data: bytes, name: Path | str, encoding: str | None = None) -> str:
    """A file's text, with `\\n` line ends and no byte-order mark. `name` is for error messages."""
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            raise LlmnetError(f"{name} is not valid {encoding}. Name another --encoding, or leave it out.") from None
    else:
        from charset_normalizer import from_bytes

        match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        text = "\0" if match is None else str(match)
    if "\0" in text:
        raise LlmnetError(
            f"{name} is binary, or text in an encoding other than UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8 text, or name a book's encoding with --encoding."
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
