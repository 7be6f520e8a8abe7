"""XML and HTML as trees, parsed so that no file can make them large or reach outside itself."""

import re
from html.entities import html5
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from llmnet.errors import LlmnetError

MAX_TAGS = 3_000_000
"""Enough for a long novel with a tag on every word."""

_ENTITY = re.compile(r"<!ENTITY\s+(%|[^\s>]+)")
_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")
_SUBSET = re.compile(r"<!DOCTYPE[^<>\[]*\[.{0,100000}?\]\s*>", re.IGNORECASE | re.DOTALL)


def checked(markup: str, name: Path | str, limit: int = MAX_TAGS, so_far: int = 0) -> str:
    """The markup without its own declarations. It may declare only entities that HTML has too, such as `nbsp`."""
    if any(f"{match[1]};" not in html5 for match in _ENTITY.finditer(markup)):
        raise LlmnetError(
            f"{name} declares XML entities, which can hide other files or gigabytes of text. "
            "If you trust it, expand them first, as with `xmllint --noent --dropdtd`."
        )
    if so_far + markup.count("<") > limit:
        raise LlmnetError(f"{name} holds over {limit:,} tags, the limit for a book. Save it as plain text.")
    start = markup.find("<!DOCTYPE")
    if start >= 0 and (subset := _SUBSET.match(markup, start)):
        markup = markup[:start] + "\n" * subset[0].count("\n") + markup[subset.end() :]
    if _ENTITY.search(markup):
        raise LlmnetError(f"{name} declares XML entities in a broken header. Remove its DOCTYPE.")
    return markup


def parse_xml(markup: str, name: Path | str) -> Element:
    """The root, with no namespace in any tag. Raises `SyntaxError` for XML that is not well-formed."""

    def character(reference: re.Match[str]) -> str:
        return "".join(f"&#{ord(each)};" for each in html5.get(reference[1], "")) or reference[0]

    markup = _REFERENCE.sub(character, checked(markup, name)).lstrip()
    builder = _Builder()
    parser = etree.XMLParser(target=builder, encoding="utf-8", resolve_entities=False, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode("utf-8", "replace"), parser)
    for error in parser.error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]):
        raise SyntaxError(f"{error.message}, line {error.line}")
    return root[0]


def parse_html(markup: str) -> Element:
    """An element that holds the page, however deeply its unclosed tags nest."""
    parser = etree.HTMLParser(target=_Builder(), encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode("utf-8", "replace") or b" ")
    return parser.close()


class _Builder:
    """A target for lxml. Its own trees are limited in depth, and allow no attribute named `epub:type`."""

    def __init__(self) -> None:
        self._builder = TreeBuilder()
        self._root = self._builder.start("", {})
        self.data = self._builder.data

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._builder.start(tag.rpartition("}")[2], {key: value or "" for key, value in attributes.items()})

    def end(self, tag: str) -> None:
        self._builder.end(tag.rpartition("}")[2])

    def close(self) -> Element:
        self._builder.start("", {})  # flushes the last text
        return self._root
