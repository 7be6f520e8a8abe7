"""The chapters that a book's own markup gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from llmnet.text.source import Source, Span
from llmnet.text.structure.page import Page

LONGEST_SUMMARY = 700
"""Less prose than this under a part's heading is its epigraph or summary, and no chapter."""
_LONGEST_EPIGRAPH = 1500


class Division(NamedTuple):
    """A division's first line and the line just past it, and the first lines of the parts that open with it."""

    start: int
    end: int
    span: Span
    above: tuple[int, ...]
    opening: int
    """Where its heading must end: at the first division inside it."""


@dataclass
class _Node:
    start: int
    end: int
    span: Span
    children: list["_Node"] = field(default_factory=list)
    has_chapters: bool = False


def marked_divisions(source: Source, page: Page) -> list[Division]:
    """The divisions that stand for chapters: those so typed, and any other that holds story but no chapter."""
    root = _Node(0, len(page.lines), Span("part", 0, len(source.text)))
    stack = [root]
    for span in source.marked("file", "story", "part", "chapter", "section"):
        node = _Node(page.line_at(span.start), page.line_at(span.end), span)
        while span.start >= stack[-1].span.end:
            stack.pop()
        if node.start < node.end and len(stack) < 20:
            stack[-1].children.append(node)
            for outer in stack:
                outer.has_chapters |= span.kind in ("chapter", "part")
            stack.append(node)
    found: list[Division] = []
    above: list[int] = []

    def visit(node: _Node) -> None:
        split = _is_split(node, page, alone=root.children == [node])
        own = page.prose_between(node.start, node.children[0].start if split else node.end)
        if split or (node.span.kind == "part" and root.has_chapters and _leads_in(node, root)):
            is_chapter = own > _LONGEST_EPIGRAPH
        else:
            is_chapter = own > 0 or (
                node.span.kind == "chapter" and (node.start in page.labels or node.end - node.start > 2)
            )
        if is_chapter:
            opening = node.children[0].start if node.children else node.end
            found.append(Division(node.start, opening if split else node.end, node.span, tuple(above), opening))
            above.clear()
        else:
            above.append(node.start)
        for child in node.children if split else ():
            visit(child)

    for node in root.children:
        visit(node)
    return found


def _is_split(node: _Node, page: Page, *, alone: bool) -> bool:
    """Whether the divisions inside this one are the chapters, and not the sections of one."""
    if not node.children:
        return False
    if node.span.kind == "chapter":
        return any(child.span.kind == "chapter" for child in node.children)
    if node.has_chapters or alone:
        return True
    label = page.labels.get(node.start)
    if label and label.level != "part":
        return False
    inner = [page.labels.get(child.start) for child in node.children]
    return bool(label) or node.span.kind == "part" or any(each and each.level == "chapter" for each in inner)


def _leads_in(node: _Node, root: _Node) -> bool:
    """Whether a part is only the title page of the chapters that follow, as when each is a file of an EPUB."""
    following = next((each for each in root.children if each.start >= node.end), None)
    return following is not None and (following.span.kind != "part" or following.end - following.start < 10)
