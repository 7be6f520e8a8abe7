"""A folder of chapter files as one book."""

import re
from dataclasses import replace
from pathlib import Path

from llmnet.errors import LlmnetError
from llmnet.text.document import Skipped
from llmnet.text.formats.files import BOOK_SUFFIXES, read_file
from llmnet.text.source import Source, Span, check_size

_NOT_CHAPTERS = ("readme", "license", "licence", "index", "toc", "contents", "summary", "metadata")
_UNREAD = (".pdf", ".doc", ".rtf", ".odt", ".mht", ".mhtml", ".tex", ".pages")
_ROMAN = re.compile(r"(?:(?<=[\W_])|^)(?=[ivxl])(xl|l?x{0,3})(ix|iv|v?i{0,3})(?=$|[\W_])")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx")


def read_folder(folder: Path, encoding: str | None) -> Source:
    """The files in the order of their names, with numbers in them counted as numbers."""
    files = [
        path
        for path in folder.rglob("*")
        if path.is_file()
        and path.suffix.lower() in (*BOOK_SUFFIXES, *_UNREAD)
        and path.stem.lower() not in _NOT_CHAPTERS
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not any((parent / "run.json").is_file() for parent in path.parents if parent.is_relative_to(folder))
    ]
    if not files:
        raise LlmnetError(f"{folder} holds no chapter. Name a folder with {', '.join(BOOK_SUFFIXES)} files.")
    texts: list[str] = []
    headings: list[tuple[int, int]] = []
    skipped: list[Skipped] = []
    spans: list[Span] = []
    at = 0
    for path in sorted(files, key=lambda path: _order(path.relative_to(folder))):
        source = read_file(path, encoding)
        texts.append(source.text.rstrip() + "\n\n\n")
        headings += [(at + offset, level) for offset, level in source.headings]
        skipped += [replace(each, start=at + each.start, end=at + each.end) for each in source.skipped]
        whole = Span("file", 0, len(texts[-1]), path.stem)
        spans += [each._replace(start=at + each.start, end=at + each.end) for each in (whole, *source.spans)]
        at += len(texts[-1])
        check_size(str(folder), at)
    return Source("".join(texts), folder.resolve().name, tuple(headings), tuple(skipped), tuple(spans))


def _order(path: Path) -> list[tuple[int, list[str | int]]]:
    """`2` comes before `10` and `V` before `IX`. An unnumbered prologue comes first, and an epilogue last."""
    keys = []
    for part in path.with_suffix("").parts:
        name = part.lower()
        if not re.search(r"\d", name):
            name = _ROMAN.sub(lambda m: str(10 * _TENS.index(m[1]) + _UNITS.index(m[2])), name, count=1)
        place = name.startswith(("epilog", "afterword")) - name.startswith(("prolog", "preface", "foreword", "title"))
        pieces = re.split(r"(\d+)", name)
        keys.append((place, [int(piece) if i % 2 else piece.strip(" _-.") for i, piece in enumerate(pieces)]))
    return keys
