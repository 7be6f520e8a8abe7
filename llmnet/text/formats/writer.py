"""A tree of elements as plain text, with a blank line between paragraphs. Each format says what its elements mean."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from llmnet.text.document import Skipped
from llmnet.text.source import Kind, Source, Span

LINE, PARAGRAPH = "\n", "\n\n"
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡])[\])]?")
_LONGEST_HEADING = 700


class Role(NamedTuple):
    """What an element means for the text."""

    gap: str = ""
    """What separates it from its neighbours: nothing, a space, a `LINE` or a `PARAGRAPH`."""
    unseen: bool = False
    matter: str = ""
    """Why it is not story, if it is not."""
    level: int = 0
    """Its level as a heading."""
    kind: Kind | None = None
    name: str = ""
    anchor: str = ""
    preformatted: bool = False
    raised: bool = False
    """Whether a number in it is the mark of a note."""
    before: str = ""
    after: str = ""
    """Text that the markup implies, such as the quotation marks around speech."""
    initial: str = ""
    """A picture of the next word's first letter."""
    breaks: bool = False
    """Whether it is a line break, of which two in a row part paragraphs."""
    joins: bool = False
    """Whether it stands within a word."""


class _Open(NamedTuple):
    element: Element
    children: Iterator[Element]
    role: Role
    start: int


class TextWriter:
    """Collects the text of one or more trees."""

    def __init__(self) -> None:
        self.length = 0
        self.anchors: dict[str, int] = {}
        """The offset of each anchor in the last tree."""
        self._pieces: list[str] = []
        self._gap = self._initial = self._opening = ""
        self._joining = False
        self._headings: list[tuple[int, int]] = []
        self._skipped: list[Skipped] = []
        self._spans: list[Span] = []

    def add(self, root: Element, role_of: Callable[[Element, Element], Role]) -> None:
        """Append what `root` holds. `role_of` is given each element and its parent."""
        self.anchors, self._gap = {}, PARAGRAPH
        stack = [_Open(root, iter(root), Role(), self.length)]  # unclosed tags nest too deeply for recursion
        self._write(root.text, Role())
        while stack:
            parent = stack[-1]
            child = next(parent.children, None)
            if child is None:
                self._close(stack.pop())
                if stack:
                    self._write(parent.element.tail, stack[-1].role)
                continue
            role = _inherit(role_of(child, parent.element), parent.role)
            if role.anchor:
                self.anchors.setdefault(role.anchor, self.length)
            if role.unseen:
                self._write(child.tail, parent.role)
            else:
                stack.append(_Open(child, iter(child), role, self.length))
                self._enter(role)
                self._write(child.text, role)

    def source(self) -> Source:
        """Everything that was added."""
        text = "".join(self._pieces) + "\n"
        space = re.compile(r"\s*")

        def visible(offset: int) -> int:
            return space.match(text, offset).end()  # type: ignore[union-attr]

        # Around most of the text, a class such as `toc` or `cover` is the style of a web page.
        skipped = tuple(
            Skipped(each.reason, visible(each.start), each.end)
            for each in self._skipped
            if each.reason not in ("contents", "title page") or each.end - each.start < 0.9 * self.length
        )
        spans = tuple(span._replace(start=visible(span.start)) for span in reversed(self._spans))
        return Source(text, "", tuple(self._headings), skipped, spans)

    def _enter(self, role: Role) -> None:
        self._gap = PARAGRAPH if role.breaks and self._gap == LINE else self._wider(role.gap)
        self._initial = role.initial or self._initial
        self._opening += role.before
        if role.joins:
            self._gap, self._joining = "", True

    def _wider(self, gap: str) -> str:
        return max(self._gap, gap, key=("", " ", LINE, PARAGRAPH).index)

    def _close(self, closed: _Open) -> None:
        role = closed.role
        self._gap = self._wider(role.gap)
        if closed.start == self.length:
            self._opening = self._opening.removesuffix(role.before)
            return
        self._pieces.append(role.after)
        self.length += len(role.after)
        if role.matter:
            self._skipped.append(Skipped(role.matter, closed.start, self.length))
        if role.kind:
            self._spans.append(Span(role.kind, closed.start, self.length, role.name))
        if role.level and self.length - closed.start > _LONGEST_HEADING:
            while self._headings and self._headings[-1][0] >= closed.start:
                self._headings.pop()

    def _write(self, text: str | None, role: Role) -> None:
        if not text or (role.raised and LINE not in self._gap and _NOTE_MARK.fullmatch(text)):
            return
        if self._initial and text.strip():
            text, self._initial = _with_initial(self._initial, text), ""
        if text[:1].isspace() and not self._joining:
            self._gap = self._gap or " "
        if shown := text if role.preformatted else " ".join(text.split()):
            gap = self._gap if self.length else ""
            if role.level and (gap == PARAGRAPH or not self.length):
                self._headings.append((self.length + len(gap), role.level))
            self._pieces += [gap, self._opening, shown]
            self.length += len(gap) + len(self._opening) + len(shown)
            self._gap = " " if text[-1].isspace() and not role.preformatted else ""
            self._opening, self._joining = "", False


def text_of(element: Element) -> str:
    """An element's text on one line."""
    return " ".join("".join(element.itertext()).split())


def quoted(element: Element) -> Role:
    """Speech, which gains quotation marks unless the text has its own, inside the element or around it."""
    inside, after = text_of(element), (element.tail or "").lstrip(" ,.!?")
    marked = inside[:1] in "\"'“‘„«「『—–-" or after.startswith(("”", "’", '"', "»"))
    return Role() if marked else Role(before="“", after="”")


def direction(element: Element, gap: str = " ") -> Role:
    """A stage direction, which stands in brackets as it does in print."""
    own = text_of(element).startswith(("[", "(")) or (element.tail or "").lstrip(" .").startswith(("]", ")"))
    return Role(gap) if own else Role(gap, before="[", after="]")


def _inherit(role: Role, parent: Role) -> Role:
    if not (parent.level or parent.preformatted or parent.raised):
        return role
    return role._replace(
        level=0 if role.matter else role.level or parent.level,
        preformatted=role.preformatted or parent.preformatted,
        raised=role.raised or (parent.raised and role.gap != PARAGRAPH),
    )


def _with_initial(initial: str, text: str) -> str:
    """The text after a picture of its first letter, which some editions also print, for readers without pictures."""
    rest = text.lstrip()
    if rest.lstrip('"“‘').startswith(initial[-1]):
        return rest
    return initial + (text if initial[-1] in "AIO" and text[0] == " " else rest)
