"""Choosing the lines that head the chapters.

Each way of dividing the book, such as by `Chapter N`, by bare numerals or by titles in capitals, gives a series of
lines. Every series is scored in `score`, and the best one wins.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from statistics import median, median_low
from typing import NamedTuple

from llmnet.text.lines import ends_sentence
from llmnet.text.structure.chapters import is_heading_like
from llmnet.text.structure.counting import counted
from llmnet.text.structure.headings import LAST, Label, key
from llmnet.text.structure.page import Page

# How far each sign is trusted, before the series is seen. A series needs `_LEAST` in all.
_TRUST = {
    "chapter": 9.0,  # `Chapter 1`
    "other": 7.0,  # `Letter I`, `Stave Two`, `Scene 3`
    "bare": 6.0,  # `I`, `2.`, `Three`, `1.4`
    "listed": 5.5,  # titles that the contents list names
    "unknown": 5.0,  # `Day 1`, `Record Two`
    "marked": 4.8,  # `<h2>`, `##` or a Word style
    "part": 4.6,  # `Part I`, `Act II`
    "spaced": 4.0,  # titles with extra space above them
    "entry": 3.8,  # the targets of an EPUB's table of contents
    "capitals": 3.5,
    "titles": 3.2,
}
_LEAST = 2.5
_SHOWN = re.compile(r"\b(?:(?:news)?papers?|headlines?|placards?|posters?|notice|telegram|front page)\b[^.]*\.$")
_TITLE_CASE = re.compile(r"[A-Z]\S* (?:(?:[A-Z\d]\S*|an?|and|at|by|for|from|in|of|on|the|to|with) )*[A-Z\d]\S*")
_GUESSED = ("spaced", "capitals", "titles")
_NUMBERED = ("chapter", "other", "bare", "unknown", "part")
_SHORTEST_STORY, _USUAL_CHAPTER = 1000, 10_000


class Series(NamedTuple):
    """Lines that may head the chapters, and the sign that they share."""

    sign: str
    lines: list[int]


class Candidates(NamedTuple):
    """The lines that may head a chapter at all: those of the story that are no contents entry or speaker's label."""

    page: Page
    lines: frozenset[int]
    end: int
    listed: frozenset[str]
    """The `key` of each title in a contents list."""
    entries: list[int]

    @property
    def labels(self) -> dict[int, Label]:
        """Those that are numbered or named."""
        return {i: label for i, label in self.page.labels.items() if i in self.lines}


def choose(candidates: Candidates) -> Series:
    """The best series, with the headings of other kinds that also start a chapter. It may be empty."""
    page = candidates.page
    rivals = [series for series in _all_series(candidates) if series.lines]
    parts = [i for i, label in candidates.labels.items() if label.level == "part"]
    scores = [score(series, page, candidates.end, parts) for series in rivals]
    if max(scores, default=0) < _LEAST:
        return Series("", [])
    best = rivals[scores.index(max(scores))]
    lines = set(best.lines)
    if best.sign in _NUMBERED:
        lines |= {*_strays(candidates.labels, best.lines), *_framing(best, rivals), *_outer(candidates, best, rivals)}
    else:  # one story of an anthology may have chapters of its own
        for sign, inner in rivals:
            once = sign == "bare" and page.marked.keys() >= set(inner) and page.labels[inner[-1]].number == len(inner)
            lines |= set(inner if len(inner) > 1 and (sign == "chapter" or once) else ())
    return Series(best.sign, sorted(lines))


def score(series: Series, page: Page, end: int, parts: list[int]) -> float:
    """How likely a series is to be the book's chapters."""
    sign, lines = series
    sizes = [page.prose_between(a, b) for a, b in pairwise([*lines, end])]
    if len(lines) == 1:  # an excerpt
        return _LEAST if sign == "chapter" else 0.0
    usual = median_low([size for size in sizes if size] or [0])
    total = _TRUST[sign]
    # It should divide most of the book, which the stanzas of a poem do not.
    covered = sum(min(size, 6 * usual) for size in sizes) / max(page.prose[end], 1)
    total -= (4 if sign == "chapter" else 8) * max(0.9 - covered, 0)
    # Where each part opens with one of its lines, it divides the parts.
    opened = [i for i in parts if i < lines[-1] and page.prose_between(i, lines[bisect_left(lines, i)]) < 300]
    divides = len(parts) > 1 and len(lines) > len(parts) * (2 if sign in _GUESSED else 1.2)
    total += 2 * (sign != "part" and divides and len(opened) >= 0.75 * len(parts))
    if sign in _NUMBERED:
        # It should count upwards. Of two that do, the one that goes further without starting again is the chapters.
        numbers = [page.labels[i].number for i in lines]
        steps = [b in (a + 1, 1, LAST) and a != b for a, b in pairwise(numbers)]
        total -= (
            5
            * (1 - sum(steps) / len(steps))
            * (sign in ("bare", "unknown", "part") and not page.labels[lines[0]].major)
        )
        total += min(len(lines) / max(numbers.count(1), 1), 20) / 40 - 0.3 * (numbers.count(1) > len(parts) + 1)
        total -= 3 * (sign == "unknown" and (len(lines) < 3 or numbers[0] > 1))
    if sign in _GUESSED:
        # Signatures repeat, and notices fall anywhere. Titles differ, stand well apart, and start with the story.
        total -= 3 * (1 - len({page.lines[i].text for i in lines}) / len(lines))
        total -= 3 * sum(size < usual / 8 for size in sizes) / len(sizes)
        total -= 2 * (usual < _SHORTEST_STORY) + (page.prose[lines[0]] > 1.5 * usual) + 1.2 * (len(lines) < 3)
        total += 0.5 * min(usual / _USUAL_CHAPTER, 1)
    return total


def _all_series(candidates: Candidates) -> Iterator[Series]:
    page, labels = candidates.page, candidates.labels
    families: dict[tuple[str, str], list[int]] = defaultdict(list)
    for i, label in labels.items():
        if label.level in _NUMBERED:
            families[label.level, label.family].append(i)
    for (level, _), lines in families.items():
        yield Series(level, lines if level == "chapter" else counted(page, lines))

    marked = [i for i in page.marked if i in candidates.lines]
    following = dict(pairwise([*marked, candidates.end]))
    for depth in sorted(set(page.marked.values())):
        lines = [i for i in marked if page.marked[i] == depth and not page.is_quoted(i)]
        # A level counts if it mostly leads straight into the story, or into a subtitle.
        direct = [i for i in lines if page.prose_between(i, following[i]) or page.marked.get(i + 1) == 6]
        if len(direct) >= len(lines) / 2:
            yield Series("marked", lines)

    alone = [i for i in sorted(candidates.lines) if page.ends[i] == i + 1 and (page.lines[i].after or not i)]
    short = [i for i in alone if len(page.lines[i].text) < 150] if candidates.listed else []
    named = {key(page.lines[i].text): i for i in reversed(short) if _heads_story(page, i, candidates.end)}
    yield Series("listed", sorted(named[title] for title in candidates.listed if title in named))
    entries = candidates.entries
    yield Series("entry", [i for i, j in pairwise([*entries, candidates.end]) if page.prose_between(i, j)])

    titles = [
        i
        for i in alone
        if is_heading_like(page, i) and _heads_story(page, i, candidates.end)
        # A chapter may end by announcing the next one's tale. Headlines are set in capitals.
        if not page.is_quoted(i)
        or (page.lines[i - 1].text[-1] == ":" and page.lines[i].text.istitle() and page.lines[i].text.count(" ") > 2)
        if page.lines[i].text.isupper() or not page.prose[i] or _is_between_stops(page, i)
        if i not in labels or (labels[i].title and labels[i].number > 99) or labels[i].level == "unknown"
    ]
    small = [i for i in titles if not page.lines[i].text.isupper()]
    yield Series("spaced", _unstacked(page, [i for i in titles if page.lines[i].blanks > 1 or not page.prose[i]]))
    yield Series("capitals", _unstacked(page, [i for i in titles if page.lines[i].text.isupper()]))
    yield Series("titles", _unstacked(page, small))
    yield Series("titles", _unstacked(page, [i for i in small if _TITLE_CASE.fullmatch(page.lines[i].text)]))


def _is_between_stops(page: Page, at: int) -> bool:
    """Whether a line stands between finished sentences, and not within a stream of unstopped ones."""
    after = islice(page.paragraphs(at + 1, len(page.lines)), 3)
    before = ends_sentence(page.lines[at - 1].text) or not page.prose_between(at - 1, at)
    return before and any(ends_sentence(page.lines[page.ends[i] - 1].text) for i in after)


def _heads_story(page: Page, at: int, end: int) -> bool:
    return page.prose_between(at + 1, min(at + 4, end)) > 0


def _unstacked(page: Page, lines: list[int]) -> list[int]:
    """One line of each stack of titles: the first, or the last on the title page. None heads a mere scrap."""
    kept: list[int] = []
    for i in lines:
        if not kept or page.prose_between(kept[-1] + 1, i):
            kept.append(i)
        elif not page.prose[kept[-1]] or i > kept[-1] + 2:
            kept[-1] = i
    sizes = [page.prose_between(a, b) for a, b in pairwise([*kept, len(page.lines)])]
    least = median(sizes or [0]) / 30
    return [i for i, size in zip(kept, sizes, strict=True) if size > least]


def _strays(labels: Mapping[int, Label], lines: list[int]) -> Iterator[int]:
    """Headings that go on counting in another style, as when `VII.` follows `ADVENTURE VI.`"""
    members, last = set(lines), None
    for i, label in labels.items():
        if i in members:
            last = label
        elif last and last.title and label.level == "bare" and label.number == last.number + 1 and label.title:
            following = lines[bisect_left(lines, i) :][:1]
            if not following or labels[following[0]].number > label.number:
                last = label
                yield i


def _framing(best: Series, rivals: list[Series]) -> Iterator[int]:
    """Letters before the first chapter or after the last are chapters too. Those between are part of one."""
    for sign, lines in rivals:
        if {best.sign, sign} == {"chapter", "other"}:
            for outside in ([i for i in lines if i < best.lines[0]], [i for i in lines if i > best.lines[-1]]):
                yield from outside if len(outside) > 1 else ()


def _outer(candidates: Candidates, best: Series, rivals: list[Series]) -> Iterator[int]:
    """Unnumbered headings that rank with the numbered ones or above them, such as the titles of other stories."""
    page, lines = candidates.page, best.lines
    numbers = [page.labels[i].number for i in lines]

    def interrupts(at: int) -> bool:
        place = bisect_left(lines, at)
        return 0 < place < len(lines) and numbers[place] == numbers[place - 1] + 1

    def is_own_title(at: int) -> bool:
        return any(i in page.labels and not page.prose_between(i, at) for i in range(max(at - 3, 0), at))

    depth = max((page.marked[i] for i in lines if i in page.marked), default=0)
    for i, level in page.marked.items():
        if i not in candidates.lines or i in page.labels or level > depth or is_own_title(i) or page.is_quoted(i):
            continue
        opens = page.prose_between(i, min(i + 4, candidates.end)) > 0 or page.prose[i] > 0
        headline = page.lines[i].text.endswith("!") or (i + 1 in page.marked and i + 1 not in page.labels)
        headline = headline or (i > 0 and bool(_SHOWN.search(page.lines[i - 1].text[-80:])))
        # Before the first chapter, a heading with little under it is the book's own title.
        if i < lines[0] and page.prose_between(i, lines[0]) < _SHORTEST_STORY and not page.prose[i]:
            continue
        if opens and (level < depth or not (interrupts(i) or headline)):
            yield i
    # In plain text, the other stories' titles are listed, or set like the one above the first numbered chapter.
    usual = median(page.prose_between(a, b) for a, b in pairwise([*lines, candidates.end]))
    for sign, titles in rivals if not depth else ():
        free = [i for i in titles if not interrupts(i) and not is_own_title(i) and i not in page.labels]
        ends = sorted({*free, *lines, candidates.end})
        sizes = {i: page.prose_between(i, ends[bisect_left(ends, i + 1)]) for i in free}
        stories = [i for i in free if sizes[i] > max(_SHORTEST_STORY, usual / 2) and page.lines[i].text[-1] != "!"]
        above = [i for i in free if not sizes[i] and ends[bisect_left(ends, i + 1)] in lines]
        plain_sign = sign in _GUESSED and above and len(stories) > 1 and len(free) > 0.7 * len(titles)
        alike = best.sign == "unknown" and sign in _GUESSED and len(set(lines) & set(titles)) > 0.8 * len(lines)
        if plain_sign or alike or (sign == "listed" and stories):
            yield from (*stories, *above)
