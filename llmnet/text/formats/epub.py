"""An EPUB's text, in reading order."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from llmnet.errors import LlmnetError
from llmnet.text.decoding import decode_book
from llmnet.text.formats.archive import Archive, BrokenError
from llmnet.text.formats.html import write_html
from llmnet.text.formats.trees import parse_xml
from llmnet.text.formats.writer import TextWriter, text_of
from llmnet.text.source import Source, Span

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_TYPE = "{http://www.idpf.org/2007/ops}type"
_PAGES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document", "application/x-dtbook+xml", "")
_SHORT_PAGE = 6000


def read_epub(archive: Archive, encoding: str | None) -> Source:
    """Read the pages that the package lists."""
    name = next((each.get("full-path", "") for each in _xml(archive, CONTAINER).iter("rootfile")), "")
    package = _xml(archive, name)
    items = {item.get("id", ""): item for item in package.iterfind(".//manifest/item")}
    spine = package.findall(".//spine/itemref")
    if not spine or any(ref.get("idref") not in items for ref in spine):
        raise BrokenError("its list of pages is empty or names a missing page")
    listed = [(_page(items, ref.get("idref", ""), name), ref.get("linear") == "no") for ref in spine]
    pages = [page for page, aside in listed if page and (not aside or page in archive.sizes)]
    _refuse_locked(archive, pages)
    archive.expect(pages)

    entries, landmarks = _navigation(archive, name, list(items.values()))
    landmarks += [(_target(name, each.get("href", "")), each.get("type", "")) for each in package.iter("reference")]
    # A landmark may point into a file that also holds story, so only a short file is taken to be all of one kind.
    kinds = {
        page: kind
        for (page, anchor), kind in landmarks
        if not anchor and len(pages) > 2 and archive.sizes.get(page, 0) < _SHORT_PAGE
    }
    kinds |= {page: "footnotes" for page, aside in listed if aside}
    writer = TextWriter()
    offsets = {}
    for page in pages:
        offsets[page, ""] = writer.length
        if data := archive.read(page):
            where = f"{archive.path}: {page}"
            write_html(writer, decode_book(data, where, encoding), where, kinds.get(page, ""))
            offsets |= {(page, anchor): offset for anchor, offset in writer.anchors.items()}
    source = writer.source()
    spans = [Span("entry", offsets[target], offsets[target], title) for target, title in entries if target in offsets]
    title = " ".join(package.findtext(".//metadata//title", "").split())
    return replace(source, title=title, spans=(*source.spans, *spans))


_Target = tuple[str, str]


def _target(base: str, link: str) -> _Target:
    """The archive's name for the file that a link in the file `base` points to, and the anchor in it."""
    path, _, anchor = link.partition("#")
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(path))).lstrip("/"), unquote(anchor)


def _page(items: dict[str, Element], first: str, base: str) -> str:
    """The file to read for an item: itself or the first of its fallbacks that is a page. A picture has none."""
    chain = [items[first]]
    while (following := items.get(chain[-1].get("fallback", "\0"))) is not None and following not in chain:
        chain.append(following)
    item = next((each for each in chain if each.get("media-type", "") in _PAGES), chain[0])
    kind, name = item.get("media-type", ""), _target(base, item.get("href", ""))[0]
    if kind.startswith(("image/", "audio/", "video/")):
        return ""
    if kind not in _PAGES and not name.endswith(("html", ".htm")):
        raise BrokenError(f"{name!r} is {kind}, and has no fallback in HTML")
    return name


def _navigation(
    archive: Archive, base: str, items: list[Element]
) -> tuple[list[tuple[_Target, str]], list[tuple[_Target, str]]]:
    """The table of contents with its titles, and the landmarks with their types. A book can be read without them."""
    files = [item for item in items if "nav" in item.get("properties", "").split()]
    files += [item for item in items if item.get("media-type") == "application/x-dtbncx+xml"]
    for item in files:
        name = _target(base, item.get("href", ""))[0]
        try:
            root = _xml(archive, name)
        except (SyntaxError, BrokenError):
            continue
        lists: dict[str, list[Element]] = {}
        for nav in root.iter("nav"):
            for kind in nav.get(_TYPE, nav.get("role", "")).replace("doc-", "").split() or [""]:
                lists.setdefault(kind, list(nav.iter("a")))
        links = [(each.get("href", ""), text_of(each)) for each in lists.get("toc", lists.get("", []))]
        for point in root.iter("navPoint"):
            links += [(each.get("src", ""), point.findtext(".//text", "")) for each in point.iterfind("content")]
        if links:
            return (
                [(_target(name, link), " ".join(title.split())) for link, title in links],
                [(_target(name, each.get("href", "")), each.get(_TYPE, "")) for each in lists.get("landmarks", [])],
            )
    return [], []


def _refuse_locked(archive: Archive, pages: list[str]) -> None:
    """Many free EPUBs encrypt their fonts, so only encrypted pages count."""
    listed = _xml(archive, _ENCRYPTION).iter("CipherReference") if _ENCRYPTION in archive.sizes else ()
    if not {_target("", each.get("URI", ""))[0] for each in listed}.isdisjoint(pages):
        raise LlmnetError(f"{archive.path} is locked by DRM, so its text cannot be read. Use a DRM-free edition.")


def _xml(archive: Archive, name: str) -> Element:
    where = f"{archive.path}: {name}"
    return parse_xml(decode_book(archive.read(name) or b" ", where), where)
