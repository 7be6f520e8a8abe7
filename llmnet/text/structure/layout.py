"""Deciding a book's title, its chapters and what to skip."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from llmnet.text.document import Chapter, Layout, Skipped
from llmnet.text.lines import split_lines
from llmnet.text.source import Source
from llmnet.text.structure import matter, notes
from llmnet.text.structure.chapters import Heading, division_headings, make_headings
from llmnet.text.structure.checks import heading_doubts
from llmnet.text.structure.contents import CONTENTS, contents_lists, listed_titles
from llmnet.text.structure.divisions import marked_divisions
from llmnet.text.structure.drama import find_speeches, find_turns
from llmnet.text.structure.furniture import find_furniture
from llmnet.text.structure.headings import is_title, key, plain
from llmnet.text.structure.overrides import given_headings
from llmnet.text.structure.page import Page, read_page, visible
from llmnet.text.structure.series import Candidates, choose
from llmnet.text.structure.stories import number_stories

_TITLE = re.compile(r"(?m)^[ \t]*Title: +(\S.*)")
_CLAIMABLE = ("preface", "front matter", "back matter")


def find_layout(source: Source, chapters: str | None = None) -> Layout:
    """The layout of a text. `chapters` is `none`, a file of headings or a regular expression, if they are given."""
    text = source.text
    # The user's own headings may claim a preface or an appendix for the story.
    claimable = [each for each in source.skipped if chapters and each.reason in _CLAIMABLE]
    page, skipped, end = _story_page(source, [each for each in source.skipped if each not in claimable])
    turns = find_turns(source, page)

    headings, last = _divided(source, page) if chapters is None else ([], 0)
    is_marked = bool(headings)
    contents = [each for each in contents_lists(page) if not is_marked or each.stop <= headings[0].first]
    listed = {i for entries in contents for i in entries}
    titles = list(listed_titles(page, contents))
    if not is_marked:
        last = matter.back_matter(page, 0)
        if chapters is None:
            headings = _guessed(source, page, last, listed | {turn.line for turn in turns}, titles)
        elif chapters.lower() != "none":
            headings = given_headings(page, chapters, listed)
            last = matter.back_matter(page, headings[-1].start + 1)

    first = headings[0].first if headings else min([last, *(turn.line for turn in turns[:1])])
    sizes = [page.prose_between(a, b) for a, b in pairwise([*(heading.first for heading in headings), last])]
    opens_play = bool(turns) and not headings and page.prose[first] < page.prose[last] / 10
    front = matter.front_matter(page, first, contents, max(median(sizes), 1) if sizes else int(opens_play))
    skipped += [*(page.skip(CONTENTS, each.start, each.stop) for each in contents), *front, *notes.ornaments(page)]
    starts = [page.lines[heading.start].start for heading in headings]
    skipped += [each for each in claimable if not any(each.start <= start < each.end for start in starts)]
    heads = [h for each in headings for h in (*each.above, each) if h.start < h.end]
    skipped += [page.skip("heading", h.start, h.end) for h in heads]
    bylines = [h.end for h in headings if h.end < last and matter.is_byline(page.lines[h.end].text)]
    skipped += [page.skip("heading", i, i + 1) for i in bylines if page.ends[i] == i + 1]
    if last < len(page.lines):
        skipped.append(page.skip("back matter", last, len(page.lines)))
        end = page.lines[last].start
    skipped = _disjoint(text, skipped)

    title = source.title or _title(text, page, front)
    stories = number_stories(source, page, headings, title, signed=len(bylines) > 1)
    return Layout(
        title,
        _chapters(text, page, headings, stories, skipped, end),
        tuple(skipped),
        tuple(find_speeches(source, page, turns, {h.start for h in heads} | {last})),
        dict(source.metadata),
        tuple(heading_doubts(source, page, headings, titles, is_marked=is_marked)) if chapters is None else (),
        tuple((span.start, span.end) for span in source.marked("inset")),
    )


def _story_page(source: Source, skipped: list[Skipped]) -> tuple[Page, list[Skipped], int]:
    """The lines that are left once licences, notes and page heads are skipped, those, and where the book ends."""
    text = source.text
    licence = matter.gutenberg_matter(text)
    start = licence[0].end if licence and licence[0].start == 0 else 0
    end = max(start, licence[-1].start if licence and licence[-1].end == len(text) else len(text))
    skipped = [*licence, *skipped, *notes.asides(text, start, end)]
    lines = visible(split_lines(text, start, end), (each for each in skipped if each.reason != "note mark"))
    furniture = [] if source.marked("chapter") else find_furniture(text, lines)
    page = read_page(source, visible(lines, furniture))
    if found := list(notes.notes(page)):
        page = read_page(source, visible(page.lines, found))
    return page, [*skipped, *furniture, *found], end


def _divided(source: Source, page: Page) -> tuple[list[Heading], int]:
    """The headings of the markup's own divisions if they can be trusted, and the line where back matter starts."""
    divisions, last = marked_divisions(source, page), len(page.lines)
    while divisions and divisions[0].span.kind != "chapter" and matter.is_essay(page, *divisions[0][:2]):
        del divisions[0]
    while (
        divisions and divisions[-1].span.kind != "chapter" and matter.is_paratext(page.lines[divisions[-1].start].text)
    ):
        last = divisions.pop().start
    # Files and divisions may each hold many chapters.
    numbered = [i for i, label in page.labels.items() if label.level == "chapter" and i < last]
    told = sum(page.prose_between(a, b) > 500 for a, b in pairwise([*numbered, last]))
    if len(divisions) < 2 or told > 1.5 * len(divisions):
        return [], last
    if divisions[-1].span.kind == "file":
        last = min(last, matter.back_matter(page, divisions[-1].start + 1))
    return division_headings(page, divisions), last


def _guessed(source: Source, page: Page, last: int, excluded: set[int], titles: list[str]) -> list[Heading]:
    """The headings before line `last`, going by how the lines look."""
    entries = {page.line_at(span.start): span.name for span in source.marked("entry")}
    lines = frozenset(
        i for i in range(matter.last_credit(page) + 1, last) if i not in excluded and not matter.is_front_line(page, i)
    )
    candidates = Candidates(page, lines, last, frozenset(map(key, titles)), sorted(lines & entries.keys()))
    sign, chosen = choose(candidates)
    if sign == "entry":
        return [Heading(i, i + (key(page.lines[i].text) == key(entries[i])), entries[i]) for i in chosen]
    headings = make_headings(page, chosen, candidates.labels, last, key(" ".join(titles))) if chosen else []
    while len(headings) > 1 and matter.is_essay(page, headings[0].start, headings[1].first):
        del headings[0]
    return headings


def _chapters(
    text: str, page: Page, headings: list[Heading], stories: list[int], skipped: list[Skipped], end: int
) -> tuple[Chapter, ...]:
    if not headings:
        return (Chapter(1, "", 0, len(text)),)
    starts = [(page.lines[h.first].start, h.title, story) for h, story in zip(headings, stories, strict=True)]
    gaps = zip([0, *(each.end for each in skipped)], [*(each.start for each in skipped), len(text)], strict=True)
    word = re.compile(r"[^\W_]")
    opening = next((a for a, b in gaps if a < starts[0][0] and word.search(text, a, min(b, starts[0][0]))), None)
    if opening is not None:
        starts.insert(0, (len(text) - len(text[opening:].lstrip()), "", 0))
    ends = [*(start for start, _, _ in starts[1:]), end]
    return tuple(Chapter(n + 1, title, start, ends[n], story) for n, (start, title, story) in enumerate(starts))


def _disjoint(text: str, skipped: Iterable[Skipped]) -> list[Skipped]:
    """The same stretches in order and without overlaps. A contents list keeps its name inside other matter."""
    found: list[Skipped] = []
    for each in sorted(skipped, key=lambda each: (each.start, -each.end)):
        if not found or each.start >= found[-1].end:
            found.append(each)
        elif each.end > found[-1].end:
            found.append(replace(each, start=found[-1].end))
        elif each.reason == CONTENTS:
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
