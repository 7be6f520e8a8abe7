"""TEI: the text with its divisions, and the header as metadata."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from llmnet.errors import LlmnetError
from llmnet.text.decoding import decode_book
from llmnet.text.formats.trees import parse_xml
from llmnet.text.formats.writer import LINE, PARAGRAPH, Role, TextWriter, direction, quoted, text_of
from llmnet.text.source import Kind, Source

ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")

_HEAD = re.compile(r"<((?:\w+:)?(?:TEI|teiCorpus)(?:\.2)?)[\s>]")
_LONGEST_HEADER = 200_000
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_DIVISIONS = {"div", *(f"div{depth}" for depth in range(8))}
_BLOCKS = {
    *("p", "ab", "lg", "list", "item", "table", "row", "opener", "closer", "dateline", "salute", "signed", "epigraph"),
    *("postscript", "floatingText", "body", "byline", "docTitle", "titlePart", "docAuthor", "docImprint", "castItem"),
}
_UNSEEN = {
    "teiHeader",
    "facsimile",
    "sourceDoc",
    "standOff",
    "fw",
    "del",
    "rdg",
    "index",
    "desc",
    "figDesc",
    "interpGrp",
}
_AS_PRINTED = {"sic", "orig", "abbr"}
_MATTER = {
    **dict.fromkeys(("titlePage", "titlepage", "title_page", "title-page", "halftitle", "imprimatur"), "title page"),
    **dict.fromkeys(("contents", "toc", "castList"), "contents"),
    **dict.fromkeys(("preface", "foreword", "dedication", "ack", "acknowledgements", "acknowledgments"), "preface"),
    **dict.fromkeys(("note", "notes", "footnotes", "endnotes"), "note"),
    **dict.fromkeys(
        ("back", "appendix", "afterword", "errata", "colophon", "advertisement", "glossary"), "back matter"
    ),
    "front": "front matter",
    "figure": "illustration",
    "trailer": "ornament",
}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("chapter", "chap", "scene"), "chapter"),
    **dict.fromkeys(("group", "part", "book", "volume", "vol", "act"), "part"),
    **dict.fromkeys(("story", "shortstory", "short-story", "short_story", "novella"), "story"),
}
_FRAMES = ("prologue", "epilogue")


def read_tei(markup: str, name: Path | str) -> Source:
    """Read a text. The texts of a `teiCorpus` or a `group` are the stories of a collection."""
    try:
        root = parse_xml(markup, name)
    except SyntaxError as error:
        cause = " ".join(error.msg.split())
        raise LlmnetError(f"{name} is not well-formed XML ({cause}). Mend it in an XML editor.") from None
    if next(root.iter("include"), None) is not None:
        raise LlmnetError(f"{name} includes other files. Give their folder, or join them with `xmllint --xinclude`.")
    writer = TextWriter()
    writer.add(root, _Roles(root).of)
    metadata = _metadata(root)
    return replace(writer.source(), title=metadata.get("title", ""), metadata=metadata)


def read_header(path: Path) -> dict[str, str] | None:
    """The metadata of a file, without reading its text. It is None for a file that is not TEI."""
    try:
        with path.open("rb") as file:
            start = file.read(_LONGEST_HEADER)
        start = start[: start.rfind(b"<")] if b"\0" not in start else start  # never within a character
        markup = decode_book(start, path)
    except (OSError, LlmnetError):
        return {}
    if not (found := _HEAD.search(markup)):
        return None
    header = re.search(r"(?s)\A.*?</(?:\w+:)?teiHeader>", markup)
    try:
        return _metadata(parse_xml(f"{header[0]}</{found[1]}>", path)) if header else {}
    except (SyntaxError, LlmnetError):  # reading the book itself will say what is wrong
        return {}


class _Roles:
    def __init__(self, root: Element) -> None:
        # The divisions of a letter or tale that the story quotes are not the book's own.
        self.inner = {
            each for tag in ("floatingText", "quote", "q") for outer in root.iter(tag) for each in outer.iter()
        }
        # A prologue is story wherever it stands, so then the rest of the front is skipped piece by piece.
        self.framing = {
            part for tag in ("front", "back") for part in root.iter(tag) if any(_type(each) in _FRAMES for each in part)
        }
        names = {
            each.get(_ID): text_of(each if each.tag == "role" else next(each.iter("persName"), Element("")))
            for tag in ("person", "role")
            for each in root.iter(tag)
        }
        for turn in root.iter("sp"):
            who = turn.get("who", "").removeprefix("#")
            if turn.find("speaker") is None and who:
                turn.insert(0, speaker := Element("speaker"))
                speaker.text = names.get(who) or who.title()

    def of(self, element: Element, parent: Element) -> Role:
        tag = element.tag
        if tag in _UNSEEN or (parent.tag == "choice" and element is not _chosen(parent)):
            return Role(unseen=True)
        what = _type(element) if tag in _DIVISIONS else tag
        if parent in self.framing and what not in _FRAMES:
            return Role(PARAGRAPH, matter=_MATTER[parent.tag])
        if what in _MATTER and element not in self.framing and not (element in self.inner and tag in ("front", "back")):
            return Role(
                " " if tag in ("note", "figure") and parent.tag not in (*_DIVISIONS, "body", "head") else PARAGRAPH,
                matter=_MATTER[what],
            )
        if tag in _DIVISIONS and element not in self.inner:
            number = element.get("n", "")
            name = f"{what.title()} {number}".strip() if number or what in _FRAMES else ""
            return Role(PARAGRAPH, kind=_KINDS.get(what, "section"), name=name)
        if tag in ROOTS or (tag == "text" and parent.tag == "group"):
            return Role(PARAGRAPH, kind="story", name=_metadata(element).get("title", ""))
        if tag in ("head", "argument") and element not in self.inner and parent.tag in (*_DIVISIONS, "body"):
            return Role(PARAGRAPH, level=1 if parent.tag == "body" else 2)
        return _within_division(element, parent)


def _within_division(element: Element, parent: Element) -> Role:
    tag = element.tag
    blocks = tag in ("q", "said", "quote") and any(each.tag in ("p", "l", "lg") for each in element)
    match tag:
        case "sp":
            return Role(PARAGRAPH, kind="turn")
        case "speaker":
            return Role(LINE, kind="label")
        case "stage":
            return direction(element, PARAGRAPH if parent.tag in (*_DIVISIONS, "body") else " ")
        case "said" if blocks:
            return quoted(element)._replace(gap=PARAGRAPH)
        case "said" | "q" if not blocks:
            role = Role() if element.get("direct") == "false" else quoted(element)
            return role._replace(gap=PARAGRAPH * (parent.tag in _DIVISIONS))
        case "lb" | "pb" | "cb" if element.get("break") == "no":
            return Role(joins=True)
        case "lb":
            return Role(LINE if parent.tag == "head" else " ")
        case "l":
            return Role(LINE)
        case "ref":
            return Role(raised=True)
        case "cell" | "label" | "w" | "s":
            return Role(PARAGRAPH if parent.tag in _DIVISIONS else " " * (element.get("join") is None))
        case "hi" if parent.tag == "head" and (parent.text or "").endswith("."):
            return Role(" ")
    if blocks or (tag == "quote" and parent.tag in _DIVISIONS):
        return Role(PARAGRAPH, kind="inset")
    return Role(PARAGRAPH * (tag in _BLOCKS or tag in _DIVISIONS or tag == "head"))


def _type(element: Element) -> str:
    return element.get("type", "").lower()


def _chosen(choice: Element) -> Element:
    """The editor's reading, as a reader would be given it."""
    return next((each for each in choice if each.tag not in _AS_PRINTED), choice[0])


def _metadata(root: Element) -> dict[str, str]:
    """What the header says of the work, as opposed to its encoding."""
    header = root.find("teiHeader")
    if header is None:
        return {}

    def first(*paths: str) -> Element:
        return next((each for path in paths for each in header.iterfind(path)), Element(""))

    title = first("fileDesc/titleStmt/title[@type='main']", "fileDesc/titleStmt/title")
    date = first(".//sourceDesc//*[@type='firstEdition']//date", "profileDesc/creation//date", ".//sourceDesc//date")
    year = re.search(r"\d{4}", date.get("when") or text_of(date))
    found = {
        "title": re.sub(r"(?i)(?: ?: ELTeC edition)+$", "", text_of(title)),
        "author": "; ".join(
            " ".join(" ".join(each.itertext()).split()) for each in header.iterfind("fileDesc/titleStmt/author")
        ),
        "year": year[0] if year else "",
        "language": first("profileDesc/langUsage/language").get("ident", ""),
    }
    for each in header.iterfind("profileDesc/textDesc/*"):
        found.setdefault(re.sub("(?<=[a-z])(?=[A-Z])", "_", each.tag).lower(), each.get("key", ""))
    return {key: value for key, value in found.items() if value}
