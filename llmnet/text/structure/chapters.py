"""Which lines head the chapters. The usual sign is a run of short lines that count upwards with story between them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from llmnet.text.lines import ends_sentence
from llmnet.text.structure.headings import LAST, Label, is_title, plain
from llmnet.text.structure.page import Page


class Heading(NamedTuple):
    """The lines that head a chapter, `end` excluded. There may be none."""

    start: int
    end: int
    title: str
    above: tuple["Heading", ...] = ()
    """The headings, such as a volume's, that lead up to this one."""

    @property
    def first(self) -> int:
        """The chapter's first line."""
        return self.above[0].start if self.above else self.start


_LONGEST_TITLE = 150
_LONGEST_SUMMARY = 700


def find_headings(page: Page, end: int, listed: set[int]) -> list[Heading]:
    """The chapter headings before line `end`, leaving out the `listed` lines of a table of contents."""
    labels = {i: label for i, label in page.labels.items() if i < end and i not in listed}
    marked = {i: level for i, level in page.marked.items() if i < end and i not in listed}
    numbered = _numbered(page, labels, end)
    levels = {marked[i] for i in numbered if i in marked}
    siblings = [i for i, level in marked.items() if level in levels and numbered[0] < i]
    chosen = sorted({*numbered, *siblings}) or _by_markup(page, marked, end) or _by_capitals(page, end, listed)
    if not chosen:
        return []
    chosen = sorted({*chosen, *_named(page, labels, chosen)})
    parts = sorted(set(_parts(page, labels, chosen)) - set(chosen))
    titled = _with_titles(page, chosen, [*chosen, *parts], end) + _with_titles(page, parts, [*chosen, *parts], end)
    return _with_parts(page, sorted(titled), end)


def _numbered(page: Page, labels: Mapping[int, Label], end: int) -> list[int]:
    families: dict[tuple[str, str], list[int]] = defaultdict(list)
    for i, label in labels.items():
        if label.number or label.level == "chapter":
            families[label.level, label.family].append(i)
    chapters = families.pop(("chapter", "chapter"), [])
    runs = {family: _runs(page, labels, lines) for family, lines in families.items()}
    series = {family: [i for run in found for i in run] for family, found in runs.items()}
    if len(chapters) > 1 or (chapters and not any(series.values())):
        # Letters before the first chapter or after the last are chapters too. Those between are part of one.
        others = [run for (level, _), found in runs.items() if level == "other" for run in found]
        framing = [i for run in others if run[-1] < chapters[0] or run[0] > chapters[-1] for i in run]
        return sorted(_with_strays(labels, chapters) + framing)
    for level in ("other", "bare", "part"):
        rivals = sorted(
            (family for family in runs if family[0] == level), key=lambda f: -max(map(len, runs[f]), default=0)
        )
        for family in rivals:
            if _covers(page, lines := _with_strays(labels, series[family]), end):
                return lines
    return []


def _runs(page: Page, labels: Mapping[int, Label], lines: list[int]) -> list[list[int]]:
    """The runs that count upwards, without lone numbers and without lists that interrupt another run."""
    runs: list[list[int]] = []
    by_last: dict[int, list[int]] = {}
    for i in lines:
        number = labels[i].number
        waiting = [by_last[n] for n in (number - 1, number - 2) if n in by_last and number != 1]
        run = runs[-1] if number == LAST and runs else max(waiting, key=lambda run: run[-1], default=None)
        if run is None:
            runs.append(run := [])
        else:
            by_last.pop(labels[run[-1]].number, None)
        run.append(i)
        by_last[number] = run
    parts = {i for i, label in labels.items() if label.level == "part"}
    kept: list[list[int]] = []
    for run in runs:
        opens_part = any(i in parts and not page.prose_between(i, run[0]) for i in range(max(run[0] - 4, 0), run[0]))
        if (len(run) > 1 or opens_part) and (not kept or kept[-1][-1] < run[0]):
            kept.append(run)
    return kept


def _with_strays(labels: Mapping[int, Label], lines: list[int]) -> list[int]:
    """Add headings that go on counting in another style, as when `VII.` follows `ADVENTURE VI.`"""
    members, found = set(lines), []
    for i, label in labels.items():
        if i in members:
            found.append(i)
        elif found and label.level == "bare" and label.number == labels[found[-1]].number + 1 and label.title:
            following = lines[bisect_left(lines, i) :][:1]
            if labels[found[-1]].title and (not following or labels[following[0]].number > label.number):
                found.append(i)
    return found


def _covers(page: Page, lines: list[int], end: int) -> bool:
    """Whether these headings divide most of the book, which the stanzas of a poem do not."""
    sizes = [page.prose_between(a, b) for a, b in pairwise([*lines, end])]
    return len(sizes) > 1 and sum(min(size, 6 * median(sizes)) for size in sizes) > page.prose[end] / 2


def _by_markup(page: Page, marked: Mapping[int, int], end: int) -> list[int]:
    """The highest level of heading that divides the book and mostly leads straight into the story."""
    following = dict(pairwise([*marked, end]))
    for level in sorted(set(marked.values())):
        lines = [i for i in marked if marked[i] == level]
        direct = [i for i in lines if page.prose_between(i, following[i])]
        if len(direct) >= len(lines) / 2 and _covers(page, lines, end):
            return lines
    return []


def _by_capitals(page: Page, end: int, listed: set[int]) -> list[int]:
    """Titles in capitals, as in a collection of stories: those set off by extra space, or else all if they differ."""
    capitals = [
        i
        for i in page.paragraphs(0, end - 1)
        if (text := page.lines[i].text).isupper()
        and (page.ends[i] == i + 1 and len(text) < 60 and text[-1].isalnum() and is_title(text))
        and (i not in listed and page.prose_between(i, i + 2))
    ]
    for lines in ([i for i in capitals if page.lines[i].blanks > 1 or not i], capitals):
        sizes = [page.prose_between(a, b) for a, b in pairwise(lines)]
        likely = lines is not capitals or len({page.lines[i].text for i in lines}) == len(lines)
        if len(lines) > 2 and likely and median(sizes) > 1000 and _covers(page, lines, end):
            return lines
    return []


def _named(page: Page, labels: Mapping[int, Label], chosen: list[int]) -> Iterable[int]:
    """A prologue before the chapters, interludes between and an epilogue after, unless one is a chapter's title."""
    for i, label in labels.items():
        place = bisect_left(chosen, i)
        if label.number or (place and not page.prose_between(chosen[place - 1], i)):
            continue
        fitting = "closing" if place == len(chosen) else "interlude" if place else "opening"
        if label.level == fitting and (page.lines[i].blanks or not i or not page.lines[chosen[-1]].blanks):
            yield i


def _parts(page: Page, labels: Mapping[int, Label], chosen: list[int]) -> list[int]:
    """Headings of books and volumes, if one of their kind stands shortly before a chapter."""
    parts = [i for i, label in labels.items() if label.level == "part"]
    families = {
        labels[i].family
        for i in parts
        if i <= chosen[-1] and page.prose_between(i, chosen[bisect_left(chosen, i)]) < _LONGEST_SUMMARY
    }
    return [i for i in parts if labels[i].family in families]


def _with_titles(page: Page, lines: list[int], headings: list[int], end: int) -> list[Heading]:
    """Each heading with the title below it, if it has one."""
    limits = dict(pairwise([*sorted(headings), end]))
    own = {i: _own_end(page, i, limits[i]) for i in lines}
    below = {
        i: j
        for i, j in own.items()
        if j == i + 1
        and i in page.labels
        and not page.labels[i].title
        and j < limits[i]
        and page.ends[j] < limits[i] + (page.labels[i].level != "chapter")
        if not (j in page.labels and page.labels[j].level == "bare" and not page.labels[j].title)
    }
    texts = {i: plain(page.paragraph(j)) for i, j in below.items()}
    titles = {i for i, text in texts.items() if is_title(text) or below[i] in page.marked}
    # A line that could also be a sentence is a title only if most chapters have one, or have one that is set apart.
    apart = {
        i
        for i, j in below.items()
        if page.ends[j] < end and page.lines[page.ends[j]].blanks > 1 and not page.lines[j].indent
        if len(texts[i]) < _LONGEST_SUMMARY and texts[i][:1].isalnum()
    }
    if len(titles | apart) > max(0.7 * len(below), 1):
        titles |= apart if len(apart) > max(0.7 * len(below), 2) else set()
    else:
        single = {i for i in titles if page.ends[below[i]] == below[i] + 1}
        titles = {i for i in titles if texts[i].isupper() or (i in single and not ends_sentence(texts[i]))}
    ends = own | {i: page.ends[below[i]] for i in titles}
    return [Heading(i, ends[i], title_of(page, i, ends[i])) for i in lines]


def _own_end(page: Page, at: int, limit: int) -> int:
    """Past the heading's paragraph, or past its title lines where the story follows with no blank line."""
    end = min(page.ends[at], limit)
    rest = " ".join(line.text for line in page.lines[at + 1 : min(end, at + 8)])
    wrapped = at in page.labels and page.labels[at].title and len(page.lines[at].text) > 50 and end <= at + 4
    if end <= at + 8 and (is_title(rest) or (wrapped and page.lines[at].blanks)):
        return end
    titled = at + 2 < end and is_title(page.lines[at + 1].text) and len(page.lines[at + 1].text) < 40
    return at + 2 if titled and not page.lines[at + 2].text[0].islower() else at + 1


def title_of(page: Page, start: int, end: int) -> str:
    """A heading's lines as one."""
    first, *rest = (plain(line.text) for line in page.lines[start:end])
    numbered = start in page.labels and not page.labels[start].title
    title = " ".join([first + ":" * (bool(rest) and numbered and first[-1:].isalnum()), *rest])
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rsplit(maxsplit=1)[0] + "…"


def _with_parts(page: Page, headings: list[Heading], end: int) -> list[Heading]:
    """Join to each chapter the headings before it that have no story of their own, such as its volume's."""
    restarts = sum(
        h.start in page.labels and page.labels[h.start].number == 1 for h in headings if not _is_part(page, h)
    )
    joined: list[Heading] = []
    above: list[Heading] = []
    part = ""
    for heading, following in pairwise([*headings, Heading(end, end, "")]):
        label = page.labels.get(heading.start)
        story = page.prose_between(heading.end, following.start)
        if _is_part(page, heading):
            below = page.labels.get(following.start)
            leads_in = story < _LONGEST_SUMMARY and bool(label and below and label.family != below.family)
        else:
            leads_in = not story and not (label and label.level == "chapter" and heading.end < following.start)
        if leads_in:
            above.append(heading)
            if label:
                part = plain(page.lines[heading.start].text).removesuffix(label.title).rstrip(" .:—–-")
            continue
        if not above and (not label or label.number == 1 or _is_part(page, heading)):
            part = ""
        title = f"{part}, {heading.title}" if restarts > 1 and part and label and label.number else heading.title
        joined.append(Heading(heading.start, heading.end, title, tuple(above)))
        above = []
    return joined


def _is_part(page: Page, heading: Heading) -> bool:
    return heading.start in page.labels and page.labels[heading.start].level == "part"
