"""HTML and Markdown as plain text, with a blank line between paragraphs."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from llmnet.text.document import Skipped
from llmnet.text.source import Source

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset({
    *_LEVELS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt",
    "figcaption", "figure", "footer", "header", "hgroup", "hr", "li", "main", "nav", "ol", "p", "pre", "section",
    "table", "tr", "ul",
})  # fmt: skip
# Each of these is a tag, a class, an id, a role or an EPUB type.
_UNSEEN = frozenset({
    "script", "style", "title", "svg", "template", "noscript", "rt", "rp", "button", "select", "noteref", "fnanchor",
    "footnote-ref", "pagenum", "pageno", "pagebreak",
})  # fmt: skip
_MATTER = {
    **dict.fromkeys(("nav", "toc", "loi", "landmarks"), "contents"),
    **dict.fromkeys(("titlepage", "title-page", "halftitlepage", "copyright-page", "imprint", "cover"), "title page"),
    **dict.fromkeys(("dedication", "acknowledgments", "acknowledgements", "preface"), "preface"),
    **dict.fromkeys(("figcaption", "caption"), "illustration"),
    **dict.fromkeys(("footnote", "footnotes", "endnote", "endnotes", "rearnotes", "sidenote", "transnote"), "note"),
    **dict.fromkeys(("colophon", "uncopyright"), "back matter"),
    "pg-boilerplate": "Project Gutenberg's text",
}
_HIDDEN = re.compile(r"display *: *none", re.IGNORECASE)
_GUTENBERG_TITLE = re.compile(
    r"^The Project Gutenberg e-?(?:book|text)(?: of|,) | \| Project Gutenberg$", re.IGNORECASE
)
_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:]*)((?:\s[^<>]*)?)/>")
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡])[\])]?")
_LONGEST_HEADING = 250


class _Element(NamedTuple):
    tag: str
    unseen: bool
    matter: str
    level: int
    preformatted: bool
    raised: bool
    block: bool
    start: int


class TextWriter:
    """Collects the text of one or more HTML documents. Its methods `start`, `end`, `data` and `close` serve lxml."""

    def __init__(self) -> None:
        self.length = 0
        self.title = ""
        self.anchors: dict[str, int] = {}
        """The offset of each id in the last document."""
        self._pieces: list[str] = []
        self._gap = ""
        self._initial = ""
        self._open: list[_Element] = []
        self._headings: list[tuple[int, int]] = []
        self._skipped: list[Skipped] = []

    def add(self, html: str, kind: str = "") -> None:
        """Append a document. `kind` is its EPUB type, if the package gives one."""
        self.anchors = {}
        self._open = [_Element("", False, "", 0, False, False, True, self.length)]
        self.start("body", {"role": kind})
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        parser.feed(_SELF_CLOSED.sub(r"<\1\2></\1>", html).encode("utf-8", "replace") or b" ")
        parser.close()
        while len(self._open) > 1:
            self.end("")

    def source(self) -> Source:
        """Everything that was added."""
        text = "".join(self._pieces) + "\n"

        def visible(offset: int) -> int:
            return offset + re.match(r"\s*", text[offset : offset + 200]).end()  # type: ignore[union-attr]

        # Around most of the text, a class such as `toc` or `cover` is the style of a web page.
        skipped = tuple(
            Skipped(each.reason, visible(each.start), each.end)
            for each in self._skipped
            if each.reason not in ("contents", "title page") or each.end - each.start < 0.9 * self.length
        )
        return Source(text, _GUTENBERG_TITLE.sub("", " ".join(self.title.split())), tuple(self._headings), skipped)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        roles = " ".join(attributes.get(name) or "" for name in ("epub:type", "role")).lower().replace("doc-", "")
        names = {tag, *roles.split(), *(attributes.get("class") or "").lower().split()}
        names -= {"title", "preface"} - {tag, *roles.split()}  # as classes, these also style chapter headings
        # A page break may be no more than a style on a block of the story.
        unseen = parent.unseen or tag in _UNSEEN or (tag not in _BLOCKS and not names.isdisjoint(_UNSEEN))
        unseen = unseen or "hidden" in attributes or bool(_HIDDEN.search(attributes.get("style") or ""))
        matter = next((_MATTER[name] for name in sorted(names) if name in _MATTER), "") if tag != "a" else ""
        if "epigraph" in roles and tag in ("section", "body"):  # the book's own; a chapter's stays, as in plain text
            matter = "title page"
        elif tag == "footer" and parent.tag == "body":
            matter = matter or "back matter"
        block = tag in _BLOCKS or bool(matter)
        raised = tag == "sup" or parent.raised or (tag == "a" and "#" in (attributes.get("href") or ""))
        level = 0 if matter else _LEVELS.get(tag, parent.level)
        preformatted = tag == "pre" or parent.preformatted
        self._open.append(_Element(tag, unseen, matter, level, preformatted, raised, block, self.length))
        if anchor := attributes.get("id") or attributes.get("name"):
            self.anchors.setdefault(anchor, self.length)
        if block:
            self._gap = "\n\n"
        elif tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag in ("td", "th"):
            self._gap = self._gap or " "
        elif tag == "img" and not unseen and re.fullmatch(r"[\"“‘]?[A-Z]", attributes.get("alt") or ""):
            self._initial = attributes["alt"]

    def end(self, _tag: str) -> None:
        element = self._open.pop()
        if element.block:
            self._gap = "\n\n"
        if element.matter and element.start < self.length:
            self._skipped.append(Skipped(element.matter, element.start, self.length))
        if element.tag in _LEVELS and self.length - element.start > _LONGEST_HEADING:
            while self._headings and self._headings[-1][0] >= element.start:
                self._headings.pop()

    def data(self, text: str) -> None:
        element = self._open[-1]
        if element.tag == "title" and not self.length:
            self.title += text
        if element.unseen or (element.raised and "\n" not in self._gap and _NOTE_MARK.fullmatch(text)):
            return
        if self._initial and text.strip():
            text, self._initial = _with_initial(self._initial, text), ""
        if text[:1].isspace():
            self._gap = self._gap or " "
        if shown := text if element.preformatted else " ".join(text.split()):
            gap = self._gap if self.length else ""
            if element.level and (gap == "\n\n" or not self.length):
                self._headings.append((self.length + len(gap), element.level))
            self._pieces += [gap, shown]
            self.length += len(gap) + len(shown)
            self._gap = " " if text[-1].isspace() and not element.preformatted else ""

    def close(self) -> None:
        self._gap = "\n\n"


def _with_initial(initial: str, text: str) -> str:
    """The text after a picture of its first letter, which some editions also print, for readers without pictures."""
    rest = text.lstrip()
    if rest.lstrip('"“‘').startswith(initial[-1]):
        return rest
    return initial + (text if initial[-1] in "AIO" and text[0] == " " else rest)


def read_html(html: str) -> Source:
    """The text that a page shows."""
    writer = TextWriter()
    writer.add(html)
    return writer.source()


def read_markdown(markdown: str) -> Source:
    """The text that Markdown shows. Indents, dashes and numbers at a line's start are prose, not code or lists."""
    from markdown_it import MarkdownIt

    writer = TextWriter()
    if header := re.match(r"---\n(\w[\w -]*:.*\n(?:.*\n){0,50}?)(?:---|\.\.\.)\n", markdown):
        title = re.search(r"(?m)^title: *(.+)", header[1])
        writer.title = title[1].strip("\"' ") if title else ""
        markdown = markdown[header.end() :]
    markdown = re.sub(r"\[\^[\w-]{1,40}\]", r"\\[\\*\\]", markdown)
    markdown = re.sub(r"(?m)^(#.*\S) +\{[#.-][^{}\n]*\}$", r"\1", markdown)
    writer.add(MarkdownIt("commonmark", {"breaks": True}).disable(["code", "list", "backticks"]).render(markdown))
    return writer.source()
