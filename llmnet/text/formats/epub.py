"""An EPUB's text, in reading order."""

import posixpath
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from llmnet.errors import LlmnetError
from llmnet.text.decoding import decode
from llmnet.text.formats.html import TextWriter
from llmnet.text.source import Source, check_size

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(path: Path, encoding: str | None) -> Source:
    """Read the pages that the package lists. Pictures and fonts are never unpacked."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _Package(path, archive, encoding).read()
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.XMLSyntaxError) as error:
        raise _broken(path, " ".join(str(error).split())) from None


def _broken(path: Path, cause: str) -> LlmnetError:
    return LlmnetError(f"{path} is a broken EPUB ({cause}). Download it again, or convert it to plain text.")


def _resolve(base: str, link: str) -> str:
    """The archive's name for the file that a link in the file `base` points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0]))).lstrip("/")


class _Package:
    def __init__(self, path: Path, archive: zipfile.ZipFile, encoding: str | None) -> None:
        self.path, self.archive, self.encoding = path, archive, encoding
        self.members = {member.filename: member for member in archive.infolist()}
        self.unpacked = 0

    def read(self) -> Source:
        if _CONTAINER not in self.members and self.path.suffix.lower() != ".epub":
            raise LlmnetError(
                f"{self.path} is a zip archive or a word processor's file. "
                "Unpack it, or save the book as plain text, HTML or EPUB."
            )
        name = next((each.get("full-path", "") for each in self._xml(_CONTAINER).iterfind(".//{*}rootfile")), "")
        package = self._xml(name)
        items = {item.get("id"): item for item in package.iterfind(".//{*}manifest/{*}item")}
        spine = package.findall(".//{*}spine/{*}itemref")
        if not spine or any(ref.get("idref") not in items for ref in spine):
            raise _broken(self.path, "its list of pages is empty or names a missing page")
        pages = [
            _resolve(name, item.get("href", ""))
            for item, ref in ((items[ref.get("idref")], ref) for ref in spine)
            if ref.get("linear") != "no" and not item.get("media-type", "").startswith("image/")
        ]
        self._refuse_locked(pages)
        check_size(f"{self.path}, unpacked,", sum(self._member(page).file_size for page in pages))

        # A guide may point into a file that also holds story, so only a short file is taken to be all of one kind.
        kinds = {
            page: reference.get("type", "")
            for reference in package.iterfind(".//{*}guide/{*}reference")
            if (page := _resolve(name, reference.get("href", ""))) in pages and "#" not in reference.get("href", "")
            if len(pages) > 2 and self.members[page].file_size < 6000
        }
        writer = TextWriter()
        offsets = {}
        for page in pages:
            offsets[page, ""] = writer.length
            if data := self._bytes(page):
                writer.add(decode(data, f"{self.path}: {page}", self.encoding), kinds.get(page, ""))
                offsets |= {(page, anchor): offset for anchor, offset in writer.anchors.items()}
        entries = self._contents(name, list(items.values()))
        sections = tuple((offsets[target], title) for target, title in entries if target in offsets)
        title = " ".join(package.findtext(".//{*}metadata//{*}title", "").split())
        return replace(writer.source(), title=title, sections=sections)

    def _contents(self, base: str, items: list[etree._Element]) -> list[tuple[tuple[str, str], str]]:
        """The file, anchor and title of each entry in the table of contents. A book can be read without them."""
        for item in items:
            is_ncx = item.get("media-type") == "application/x-dtbncx+xml"
            name = _resolve(base, item.get("href", ""))
            if name not in self.members or not (is_ncx or "nav" in item.get("properties", "").split()):
                continue
            try:
                root = self._xml(name)
            except etree.XMLSyntaxError:
                continue
            if is_ncx:
                points = root.iterfind(".//{*}navPoint/{*}content")
                links = [(each.get("src", ""), each.getparent().findtext(".//{*}text", "")) for each in points]
            else:
                navigation = next(root.iterfind(".//{*}nav"), root)
                links = [(each.get("href", ""), "".join(each.itertext())) for each in navigation.iterfind(".//{*}a")]
            return [((_resolve(name, link), link.partition("#")[2]), " ".join(title.split())) for link, title in links]
        return []

    def _refuse_locked(self, pages: list[str]) -> None:
        """Many free EPUBs encrypt their fonts, so only encrypted pages count."""
        listed = self._xml(_ENCRYPTION).iterfind(".//{*}CipherReference") if _ENCRYPTION in self.members else ()
        if not {_resolve("", each.get("URI", "")) for each in listed}.isdisjoint(pages):
            raise LlmnetError(f"{self.path} is locked by DRM, so its text cannot be read. Use a DRM-free edition.")

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self.members:
            raise _broken(self.path, f"{name!r} is missing")
        member = self.members[name]
        if member.flag_bits & 1:
            raise LlmnetError(f"{self.path} is locked by a password or DRM. Use a DRM-free edition.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _broken(self.path, f"{name!r} is compressed in a way that EPUB does not allow")
        return member

    def _bytes(self, name: str) -> bytes:
        member = self._member(name)
        self.unpacked += member.file_size
        check_size(f"{self.path}, unpacked,", self.unpacked)
        with self.archive.open(member) as file:
            return file.read(member.file_size)

    def _xml(self, name: str) -> etree._Element:
        return etree.fromstring(self._bytes(name), etree.XMLParser(resolve_entities=False, no_network=True))
