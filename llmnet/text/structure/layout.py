"""Deciding a book's title, its chapters and what to skip."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from llmnet.text.document import Chapter, Layout, Skipped
from llmnet.text.source import Source
from llmnet.text.structure import matter
from llmnet.text.structure.chapters import Heading, find_headings, title_of
from llmnet.text.structure.divisions import marked_divisions
from llmnet.text.structure.headings import is_title, plain
from llmnet.text.structure.overrides import given_headings
from llmnet.text.structure.page import Page, read_page

_TITLE = re.compile(r"(?m)^[ \t]*Title: +(\S.*)")


def find_layout(source: Source, chapters: str | None = None) -> Layout:
    """The layout of a text. `chapters` is `none`, a file of headings or a regular expression, if they are given."""
    text = source.text
    licence = matter.gutenberg_matter(text)
    start = licence[0].end if licence and licence[0].start == 0 else 0
    end = max(start, licence[-1].start if licence and licence[-1].end == len(text) else len(text))
    # The user's own headings may claim a preface for the story.
    prefaces = {each for each in source.skipped if chapters and each.reason == "preface"}
    skipped = [*licence, *(each for each in source.skipped if each not in prefaces), *matter.asides(text, start, end)]
    page = read_page(source, start, end, (each for each in skipped if each.reason != "note mark"))

    contents = matter.contents_lists(page)
    listed = {i for entries in contents for i in entries}
    last = matter.back_matter(page, 0)
    if chapters is None:
        headings = _divided(source, page)
        if headings:
            last, contents = len(page.lines), []
        else:
            headings = find_headings(page, last, listed) or _sections(source, page, last)
    else:
        headings = [] if chapters.lower() == "none" else given_headings(page, chapters, listed)
        last = matter.back_matter(page, headings[-1].start + 1) if headings else last

    front = matter.front_matter(page, headings[0].first if headings else last, contents, headed=bool(headings))
    lists = [page.skip(matter.CONTENTS, entries.start, entries.stop) for entries in contents]
    skipped += [*lists, *front, *matter.notes(page)]
    skipped += [
        each for each in prefaces if not any(each.start <= page.lines[h.start].start < each.end for h in headings)
    ]
    skipped += [
        page.skip("heading", h.start, h.end) for each in headings for h in (*each.above, each) if h.start < h.end
    ]
    if last < len(page.lines):
        skipped.append(page.skip("back matter", last, len(page.lines)))
        end = page.lines[last].start
    skipped = _disjoint(text, skipped)
    title = source.title or _title(text, page, front)
    return Layout(title, _chapters(text, page, headings, skipped, end), tuple(skipped), metadata=dict(source.metadata))


def _divided(source: Source, page: Page) -> list[Heading]:
    """Chapters from the divisions that the markup gives."""

    opened = [page.line_at(span.start) for span in source.marked("chapter", "section")]

    def heading(start: int, limit: int, name: str = "") -> Heading:
        end = start
        limit = min([limit, *(i for i in opened[bisect_right(opened, start) :][:1])])
        while end < limit and end in page.marked:
            end = page.ends[end]
        return Heading(start, end, title_of(page, start, end) if end > start else name)

    found = [
        heading(each.start, each.end, each.span.name)._replace(above=tuple(heading(i, each.start) for i in each.above))
        for each in marked_divisions(source, page)
    ]
    return found if len(found) > 1 else []


def _sections(source: Source, page: Page, end: int) -> list[Heading]:
    """Chapters from an EPUB's own table of contents, for a book that shows no headings."""
    titles = {page.line_at(offset): title for _, offset, _, title in source.marked("entry")}
    lines = sorted(i for i in titles if i < end)
    found = [
        Heading(i, i + (plain(page.lines[i].text) == titles[i]), titles[i])
        for i, following in pairwise([*lines, end])
        if page.prose_between(i, following)
    ]
    return found if len(found) > 1 else []


def _chapters(text: str, page: Page, headings: list[Heading], skipped: list[Skipped], end: int) -> tuple[Chapter, ...]:
    if not headings:
        return (Chapter(1, "", 0, len(text)),)
    starts = [(page.lines[heading.first].start, heading.title) for heading in headings]
    gaps = zip([0, *(each.end for each in skipped)], [*(each.start for each in skipped), len(text)], strict=True)
    word = re.compile(r"[^\W_]")
    opening = next((a for a, b in gaps if a < starts[0][0] and word.search(text, a, min(b, starts[0][0]))), None)
    if opening is not None:
        starts.insert(0, (len(text) - len(text[opening:].lstrip()), ""))
    ends = [*(start for start, _ in starts[1:]), end]
    return tuple(Chapter(n + 1, title, start, ends[n]) for n, (start, title) in enumerate(starts))


def _disjoint(text: str, skipped: Iterable[Skipped]) -> list[Skipped]:
    """The same stretches in order and without overlaps. A contents list keeps its name inside other matter."""
    found: list[Skipped] = []
    for each in sorted(skipped, key=lambda each: (each.start, -each.end)):
        if not found or each.start >= found[-1].end:
            found.append(each)
        elif each.end > found[-1].end:
            found.append(replace(each, start=found[-1].end))
        elif each.reason == matter.CONTENTS:
            outer = found.pop()
            pieces = (replace(outer, end=each.start), each, replace(outer, start=each.end))
            found += [piece for piece in pieces if text[piece.start : piece.end].strip()]
    return found


def _title(text: str, page: Page, front: list[Skipped]) -> str:
    """The title in a header, or the first line of a title page."""
    if stated := _TITLE.search(text, 0, 3000):
        return stated[1].strip()
    first = plain(page.lines[0].text) if front and front[0].reason == "title page" else ""
    return first if is_title(first) and not matter.is_credit(first) and 0 not in page.labels else ""
