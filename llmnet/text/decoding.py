"""Bytes as text."""

import codecs
import re
from pathlib import Path

from llmnet.errors import LlmnetError

_DECLARED = re.compile(
    rb"""\A\s*<\?xml[^<>]*encoding\s*=\s*["']([\w:.-]+)|<meta\s[^<>]*charset\s*=\s*["']?\s*([\w:.-]+)""", re.IGNORECASE
)
_TRAIL = "[\u00a1-\u00aa\u00ac-\u00ba\u00bc-\u00bf€‚ƒ„†‡ˆ‰Š‹ŒŽ˜™šœžŸ]"
# What other encodings look like when they are taken for Windows-1252, and no prose does.
_GARBLED = re.compile(
    rf"â€|ï»¿|ï¿½|[ÂÃÄÅÐÑ]{_TRAIL}|[a-z]Ã|Ã«|Â[«»\u00a0]"  # UTF-8
    r"|[a-z][ÒÓÔÕÑÐÉŽ](?![a-z]{4})|[a-z][,.!?][ÓÕ](?!\w)|(?<!\w)[ÒÔ][A-Z][a-z]"  # Mac Roman
    r"|[À-ÖØ-öø-ÿ]{6}|[a-z][³¹±¶¼¾‚„ƒ†‡ˆ‰][a-z]|(?:[^\x00-\x7f]?[ƒ‚¤¥£Ž][^\x00-\x7f]){4}"  # other code pages
    r"|[\ufffd\x80-\x84\x86-\x9f]"
)
_MOST_GARBLED = 1 / 1000


def decode(data: bytes, name: Path | str, encoding: str | None = None) -> str:
    """A file's text, with `\\n` line ends and no byte-order mark. `name` is for error messages."""
    return _decode(data, name, encoding, "cp1252")[0]


def decode_book(data: bytes, name: Path | str, encoding: str | None = None) -> str:
    """As `decode`, but in the charset that HTML or XML declares, and refusing a result that is not prose."""
    declared = _declared(data)
    text, used = _decode(data, name, encoding, declared)
    if encoding or declared == used != "cp1252":
        return text
    # A Unicode file is decoded rightly, so a few blemishes in it are the edition's own.
    signs = list(_GARBLED.finditer(text))
    if len(signs) > (max(len(text) * _MOST_GARBLED, 5) if used.startswith("utf") else len(text) // 200_000):
        at = signs[0].start()
        sample, line = " ".join(text[max(at - 12, 0) : at + 14].split()), text.count("\n", 0, at) + 1
        raise LlmnetError(
            f"{name} reads as garbled text, such as {sample!r} in line {line}. "
            "Name its encoding, as in --encoding mac-roman or --encoding utf-8, or save it again as UTF-8."
        )
    return text


def _declared(data: bytes) -> str:
    """The charset to try if a file is not Unicode. As in browsers, ASCII and Latin-1 stand for Windows-1252."""
    match = _DECLARED.search(data, 0, 4096)
    try:
        name = codecs.lookup((match[1] or match[2]).decode().lower().removeprefix("x-")).name if match else "ascii"
        "".encode(name)
    except (LookupError, UnicodeError):
        return "cp1252"
    return "cp1252" if name.startswith("utf") or name in ("ascii", "iso8859-1") else name.replace("-", "_")


def _decode(data: bytes, name: Path | str, encoding: str | None, legacy: str) -> tuple[str, str]:
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise LlmnetError(
                f"{name} is not valid {encoding} in line {line}. Mend that line, or name another --encoding."
            ) from None
    else:
        from charset_normalizer import from_bytes

        match = from_bytes(
            data,
            cp_isolation=["utf_8", "utf_16", legacy],
            preemptive_behaviour=False,
            threshold=0.2 if legacy == "cp1252" else 1.0,
        ).best()
        text, encoding = ("\0", "") if match is None else (str(match), match.encoding)
    if "\0" in text:
        raise LlmnetError(
            f"{name} is binary, or text in an encoding other than UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8 text, or name a book's encoding with --encoding."
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding
