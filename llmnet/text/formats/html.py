"""HTML, alone or as the pages of an EPUB."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from llmnet.text.document import LICENCE
from llmnet.text.formats.repair import repair
from llmnet.text.formats.trees import checked, parse_html
from llmnet.text.formats.writer import LINE, PARAGRAPH, Role, TextWriter, direction, quoted, text_of
from llmnet.text.source import Kind, Source

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset({
    *_LEVELS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt",
    "figcaption", "figure", "footer", "header", "hgroup", "hr", "li", "main", "nav", "ol", "p", "pre", "section",
    "table", "tr", "ul",
})  # fmt: skip
_UNSEEN = frozenset({"script", "style", "title", "svg", "template", "noscript", "rt", "rp", "button", "select"})
# From here on, each name is a tag, a class, a role or an EPUB type.
_MARKS = frozenset({"noteref", "fnanchor", "footnote-ref", "pagenum", "pageno", "pagebreak"})
_MATTER = {
    **dict.fromkeys(("nav", "toc", "loi", "landmarks", "dramatis-personae"), "contents"),
    **dict.fromkeys(("titlepage", "title-page", "halftitlepage", "copyright-page", "imprint", "cover"), "title page"),
    **dict.fromkeys(("dedication", "acknowledgments", "acknowledgements"), "preface"),
    **dict.fromkeys(("figcaption", "caption"), "illustration"),
    **dict.fromkeys(("footnote", "footnotes", "endnote", "endnotes", "rearnotes", "sidenote", "transnote"), "note"),
    **dict.fromkeys(("colophon", "uncopyright"), "back matter"),
    "pg-boilerplate": LICENCE,
}
# As classes these also style parts of the story, so they count only as roles and EPUB types.
_TYPED_MATTER = {
    **dict.fromkeys(("preface", "foreword"), "preface"),
    **dict.fromkeys(("frontmatter", "seriespage", "contributors", "other-credits"), "front matter"),
    **dict.fromkeys(
        ("backmatter", "afterword", "appendix", "glossary", "bibliography", "index", "errata"), "back matter"
    ),
}
_FRAMES = frozenset({"prologue", "epilogue"})
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("short-story", "novella"), "story"),
    **dict.fromkeys(("chapter", "scene"), "chapter"),
    **dict.fromkeys(("part", "volume", "division", "act"), "part"),
    **dict.fromkeys(("prologue", "epilogue", "conclusion", "introduction", "preamble"), "section"),
}
_NOTES = re.compile(r"notes|(?:author|translator|editor|chapter|end)s?[-_]?notes?(?:[-_]\w+)?")
_HIDDEN = re.compile(r"display *: *none", re.IGNORECASE)
_GUTENBERG_TITLE = re.compile(
    r"^The Project Gutenberg e-?(?:book|text)(?: of|,) | \| Project Gutenberg$", re.IGNORECASE
)
_PAGE_NUMBER = re.compile(r"\s*[\[({]?(?:(?:Pg|Page|p)\.? ?)?(?:\d+|[ivxlc]+\b(?=[\])}]))[\])}]?")
_ONWARD = re.compile(r"(?i)\b(?:next|prev|previous|back|top|contents|index|toc|home)\b|[←→«»<>]")
_LONGEST_MARK = 25
_LONGEST_LINKS = 200


def read_html(html: str, name: Path | str) -> Source:
    """The text that a page shows."""
    writer = TextWriter()
    title = write_html(writer, html, name)
    return replace(writer.source(), title=_GUTENBERG_TITLE.sub("", title))


def write_html(writer: TextWriter, html: str, name: Path | str, kind: str = "") -> str:
    """Append a page, and give its title. `kind` is its EPUB type, if the package gives one."""
    html, unclosed = repair(checked(html, name))
    page = parse_html(html)
    page.tag, page.attrib = "section", {"role": kind}
    root = Element("")
    root.append(page)
    writer.add(root, _Roles(page, unclosed).of)
    return next((text_of(each) for each in page.iterfind("*/head/title")), "")


class _Roles:
    def __init__(self, page: Element, unclosed: set[str]) -> None:
        self.unclosed = unclosed
        self.headings = sum(each.tag in _LEVELS for each in page.iter())
        self.story = any(not _types(each).isdisjoint({*_FRAMES, "chapter"}) for each in page.iter("section"))
        self.typed = any("bodymatter" in _types(each) for each in page.iter("body"))

    def of(self, element: Element, parent: Element) -> Role:
        role = self._role(element, parent)
        if (role.unseen or role.matter or role.level) and self._runs_on(element, parent):
            # It was meant to hold its first words or its first block. The parser gave it all that follows.
            if role.unseen and (element.text or "").strip() and len(element.text or "") < _LONGEST_MARK:
                element.text = ""
            role = Role(role.gap)
        anchor = element.get("id") or element.get("name")
        return role._replace(anchor=anchor) if anchor else role

    def _runs_on(self, element: Element, parent: Element) -> bool:
        """Whether an element that was never closed has swallowed the blocks after it."""
        if element.tag not in self.unclosed or element is not parent[-1] or (element.tail or "").strip():
            return False
        blocks = (each for each in element.iter() if each.tag in _BLOCKS and each is not element)
        return next(blocks, None) is not None or (element.tag not in _BLOCKS and len(text_of(element)) > _LONGEST_MARK)

    def _role(self, element: Element, parent: Element) -> Role:
        tag, types = element.tag, _types(element)
        names = {tag, *types, *element.get("class", "").lower().split()}
        if tag in _UNSEEN or "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
            return Role(unseen=True)
        if tag not in _BLOCKS and not names.isdisjoint(_MARKS):  # on a block, a page break is no more than a style
            if len(text_of(element)) < _LONGEST_MARK:
                return Role(unseen=True)
            if number := _PAGE_NUMBER.match(element.text or ""):
                element.text = number.string[number.end() :]
        if matter := self._matter(element, parent, names, types):
            return Role(PARAGRAPH, matter=matter)
        if tag in _BLOCKS:
            return self._block(element, parent, names, types)
        if not names.isdisjoint({"persona", "speaker"}) and (tag in ("td", "th") or _leads(element, parent)):
            return Role(" ", kind="label" if tag in ("td", "th") else "lead")
        if not names.isdisjoint({"stage-direction", "stage", "stagedir", "direction"}):
            return direction(element, "")
        if tag in ("td", "th", "b", "strong", "i", "em", "span") and _leads(element, parent):
            return Role(" " * (tag in ("td", "th")), kind="lead")
        match tag:
            case "br":
                return Role(LINE, breaks=True)
            case "td" | "th":
                return Role(" ")
            case "q":
                return quoted(element)
            case "img" if re.fullmatch(r"[\"“‘]?[A-Z]", element.get("alt", "")):
                return Role(initial=element.attrib["alt"])
        return Role(raised=tag == "sup" or (tag == "a" and "#" in element.get("href", "")))

    def _matter(self, element: Element, parent: Element, names: set[str], types: set[str]) -> str:
        tag = element.tag
        if tag == "a":
            return ""
        if found := [_MATTER[name] for name in sorted(names) if name in _MATTER]:
            return found[0]
        found = [_TYPED_MATTER[name] for name in sorted(types, reverse=True) if name in _TYPED_MATTER]
        if found and types.isdisjoint(_FRAMES) and not (self.story and (tag == "body" or not parent.tag)):
            return found[0]
        if "epigraph" in types and tag in ("section", "body"):  # the book's own; a chapter's stays, as in plain text
            return "title page"
        if tag == "footer" and parent.tag == "body":
            return "back matter"
        if tag in _BLOCKS and (
            any(map(_NOTES.fullmatch, names)) or {"module", "summary"} <= names or {"aside", "note"} <= names
        ):
            return "note"
        return "navigation" if tag in ("p", "div", "center", "tr", "ul") and self._is_navigation(element) else ""

    def _is_navigation(self, element: Element) -> bool:
        """Whether a block holds only links to other pages. A lone link may also be a chapter's heading."""
        if re.search(r"\w{12}|\w+\W+\w+\W+\w+\W+\w", element.text or "") or len(element) > 12:
            return False
        inside = [each for each, _ in zip(element.iter(), range(40), strict=False)]
        links = [each for each in inside if each.tag == "a" and "href" in each.attrib and text_of(each)]
        if not links or len(inside) == 40 or any(each.tag in _LEVELS for each in inside):
            return False
        text = rest = text_of(element)
        for link in links:
            rest = rest.replace(text_of(link), "", 1)
        if len(text) > _LONGEST_LINKS or re.search(r"\w", re.sub(r"(?i)chapter|page", "", _ONWARD.sub("", rest))):
            return False
        elsewhere = not links[0].attrib["href"].startswith("#")
        return len(links) > 1 or self.headings + elsewhere > 1 or (bool(_ONWARD.search(text)) and len(text) < 30)

    def _block(self, element: Element, parent: Element, names: set[str], types: set[str]) -> Role:
        tag = element.tag
        if tag in _LEVELS:
            return Role(PARAGRAPH, level=_LEVELS[tag])
        if parent.tag == "hgroup" or ("bridgehead" in types and parent.tag == "header"):
            return Role(PARAGRAPH, level=6)
        if not names.isdisjoint({"stage-direction", "stage", "stagedir", "direction"}):
            return direction(element, PARAGRAPH)
        kind = next((kind for name, kind in _KINDS.items() if name in types), None)
        if kind is None and self.typed and parent.tag == "body" and tag in ("section", "article"):
            kind = "section"
        elif tag in ("blockquote", "aside"):
            kind = "inset"
        elif tag == "tr" and len(element) > 1:
            kind = "turn"
        elif tag == "dt" or (tag in ("p", "div") and "speaker" in names):
            kind = "lead"
        return Role(PARAGRAPH, kind=kind, name="".join(types & _FRAMES).title(), preformatted=tag == "pre")


def _types(element: Element) -> set[str]:
    """An element's EPUB types and roles, without their prefixes."""
    names = f"{element.get('epub:type', '')} {element.get('role', '')}".lower().split()
    return {name.rpartition(":")[2].removeprefix("doc-") for name in names}


def _leads(element: Element, parent: Element) -> bool:
    return parent.tag in ("p", "div", "tr", "li") and element is parent[0] and not (parent.text or "").strip()
