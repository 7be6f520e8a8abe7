"""Which reader a file needs, going by what it holds before what it is called."""

import codecs
import re
from pathlib import Path

from llmnet.errors import LlmnetError
from llmnet.text.decoding import decode_book
from llmnet.text.source import MAX_BYTES, Source, check_size

_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
_XML = (".xml", ".tei")
_ZIPPED = {".epub": "EPUB", ".docx": "Word file"}
BOOK_SUFFIXES = (".txt", ".text", *_MARKDOWN, *_HTML, *_ZIPPED, *_XML)

_MAX_ZIPPED_BYTES = 10 * MAX_BYTES  # leaves room for pictures
_CONVERT = "Convert it to plain text, HTML or EPUB, as with `pandoc`."
_OTHER_FILES = {
    rb"\s*%PDF-": "a PDF. Use the book's EPUB or plain text, or convert it, as with `pdftotext`.",
    rb"\s*\{\\rtf|\xd0\xcf\x11\xe0": "an RTF, old or locked Word file. Save it from a word processor as .docx or .txt.",
    rb"(?s:.{60})BOOKMOBI": "a Kindle book. Use the book's EPUB or plain text, or convert it to one of them.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar": "an archive. Unpack it.",
    rb"bplist00|(?i:(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version:|Content-Type: *multipart/))": (
        "a web archive or an e-mail. Open it, and save it as HTML alone or as plain text."
    ),
}
_LIGHT_MARKUP = (".rst", ".adoc", ".asciidoc", ".org", ".wiki", ".mediawiki", ".textile", ".typ", ".tex", ".bbcode")
_OTHER_MARKUP = {
    r"(?m)^\s{0,8}\\(?:documentclass|begin\{document\}|chapter\*?\{)": f"LaTeX. {_CONVERT}",
    r'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\A\s*\[\s*"[^"\n]*"\s*,\s*"': "JSON. Save the book as plain text.",
    r"\A%!PS": "PostScript. Use the book's EPUB or plain text.",
    r"\AWEBVTT|\A\s*1\n\d\d:\d\d:\d\d,\d+ -->": "a file of subtitles. Save the words alone as plain text.",
    r"\A\s*\{\{[Hh]eader\b": f"wiki markup. {_CONVERT}",
}
_ROOT = re.compile(r"(?s)(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:\w+:)?([\w.-]+)[\s>/]")


def is_unpacked_epub(path: Path) -> bool:
    """Whether a folder is one book, as Apple Books keeps them, and not a folder of books."""
    return (path / "META-INF" / "container.xml").is_file()


def read_file(path: Path, encoding: str | None) -> Source:
    """The text of one file or unpacked EPUB. Markup that has no reader is refused, never read as prose."""
    suffix = path.suffix.lower()
    if path.is_dir():
        return _read_archive(path, "EPUB", encoding)
    check_size(str(path), path.stat().st_size, _MAX_ZIPPED_BYTES if suffix in _ZIPPED else MAX_BYTES)
    with path.open("rb") as file:
        data = file.read(1024 if suffix in _ZIPPED else MAX_BYTES + 1)  # a pipe has no size to check beforehand
    check_size(str(path), len(data))
    if not data:
        return Source("")
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, data[:4096].removeprefix(codecs.BOM_UTF8)):
            raise LlmnetError(f"{path} is {what}")
    if suffix in _ZIPPED or data.startswith(b"PK\x03\x04"):
        return _read_archive(path, _ZIPPED.get(suffix, "zip archive"), encoding)
    return _read_text(decode_book(data, path, encoding), path)


def _read_archive(path: Path, kind: str, encoding: str | None) -> Source:
    from llmnet.text.formats.archive import open_archive
    from llmnet.text.formats.docx import is_docx, read_docx
    from llmnet.text.formats.epub import CONTAINER, read_epub

    with open_archive(path, kind) as archive:
        if CONTAINER in archive.sizes or kind == "EPUB":
            return read_epub(archive, encoding)
        if is_docx(archive):
            return read_docx(archive)
    raise LlmnetError(
        f"{path} is a zip archive or another word processor's file. "
        "Unpack it, or save the book as .docx, plain text, HTML or EPUB."
    )


def _read_text(text: str, path: Path) -> Source:
    suffix, start = path.suffix.lower(), text[:20_000]
    if suffix in _LIGHT_MARKUP:
        raise LlmnetError(f"{path} is in a markup that llmnet does not read. {_CONVERT}")
    for signature, what in _OTHER_MARKUP.items():
        if re.search(signature, start):
            raise LlmnetError(f"{path} is {what}")
    root = match[1] if (match := _ROOT.match(start)) else ""
    paragraphs = len(re.findall(r"(?i)</p>|<p>|<br ?/?>", start)) > 3
    if not (root or paragraphs or suffix in (*_HTML, *_MARKDOWN, *_XML) or start.lstrip().startswith(("<!", "<?xml"))):
        return Source(text)

    from llmnet.text.formats import html, markdown, repair, tei, trees

    if root in tei.ROOTS:
        return tei.read_tei(text, path)
    if suffix in _MARKDOWN:
        return markdown.read_markdown(text, path)
    foreign = root.lower() not in repair.TAGS and (f"{root}>" in text[-200:] if root else suffix in _XML)
    if root.lower() != "html" and (foreign or (suffix in _XML and not paragraphs) or start.startswith("<?xml")):
        trees.checked(text, path)
        raise LlmnetError(f"{path} is XML, but not TEI{f' (its root is <{root}>)' * bool(root)}. {_CONVERT}")
    if (
        suffix in _HTML
        or paragraphs
        or root.lower() == "html"
        or (root.lower() in repair.TAGS and text.rstrip()[-1] == ">")
    ):
        return html.read_html(text, path)
    return Source(text)
