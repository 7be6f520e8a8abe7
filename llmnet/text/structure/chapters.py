"""Whole headings from their first lines: with their titles below, and their volumes above."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from llmnet.text.lines import ends_sentence
from llmnet.text.structure.divisions import LONGEST_SUMMARY, Division
from llmnet.text.structure.headings import Label, is_title, key, plain
from llmnet.text.structure.notes import THE_END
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


def make_headings(page: Page, chosen: list[int], labels: Mapping[int, Label], end: int, listed: str) -> list[Heading]:
    """The headings that start at the chosen lines, with those among the `labels` that frame and group them.

    `listed` is the `key` of the contents list.
    """
    chosen = sorted({*chosen, *_named(page, labels, chosen)})
    parts = sorted(set(_parts(page, labels, chosen)) - set(chosen))
    titled = _with_titles(page, chosen, [*chosen, *parts], end, listed) + _with_titles(
        page, parts, [*chosen, *parts], end
    )
    # A part may also be headed by a title alone, on the line above a chapter that starts the count again.
    taken = {i for heading in titled for i in range(heading.start, heading.end)}
    restarts = [i - 1 for i in chosen[1:] if i in labels and labels[i].number == 1 and i - 1 not in taken]
    titled += [
        Heading(i, i + 1, title_of(page, i, i + 1))
        for i in restarts
        if page.lines[i].blanks > 1
        and is_title(page.lines[i].text)
        and page.lines[i].text.isupper()
        and not THE_END.fullmatch(plain(page.lines[i].text))
    ]
    return _with_parts(page, sorted(titled), end)


def division_headings(page: Page, divisions: list[Division]) -> list[Heading]:
    """The heading of each division: the lines that are marked so, or else a first line that looks like one."""
    bare = [each for each in divisions if each.start not in page.marked]
    likely = [
        each.start
        for each in bare
        if each.start in page.labels or (is_heading_like(page, each.start) and each.start + 1 < each.end)
    ]
    limits = sorted({*(each.start for each in divisions), *(each.end for each in divisions)} - {len(page.lines)})
    guessed = {heading.start: heading for heading in _with_titles(page, likely, limits, len(page.lines))}

    def heading(start: int, limit: int, name: str = "") -> Heading:
        end = start
        while end < limit and end in page.marked:
            end = min(page.ends[end], limit)
        return Heading(start, end, title_of(page, start, end)) if end > start else Heading(start, end, name)

    found = []
    for each in divisions:
        above = tuple(heading(start, limit) for start, limit in pairwise([*each.above, each.start]))
        own = guessed.get(each.start) or heading(each.start, each.opening, each.span.name)
        found.append(own._replace(above=above))
    return _with_part_names(page, found)


def is_heading_like(page: Page, at: int) -> bool:
    """Whether a line is a short title that stands alone, and no sentence or speech."""
    text = plain(page.lines[at].text)
    if page.ends[at] != at + 1 or not (page.lines[at].after or not at) or not 1 < len(text) < 70 or not is_title(text):
        return False
    if text.isupper():
        return text[-1] not in ",;:-—" and not (text[0] in "\"“'‘" and ends_sentence(text))
    return text[0].isalnum() and (
        not ends_sentence(text)
        or (text[-1] in ".?!" and (page.lines[at].blanks > 1 or (text.count(" ") > 2 and text[-1] == ".")))
    )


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
        if i <= chosen[-1] and page.prose_between(i, chosen[bisect_left(chosen, i)]) < LONGEST_SUMMARY
    }
    return [i for i in parts if labels[i].family in families]


def _with_titles(page: Page, lines: list[int], headings: list[int], end: int, listed: str = "") -> list[Heading]:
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
        if len(texts[i]) < LONGEST_SUMMARY and texts[i][:1].isalnum()
    }
    # So is one that the contents list gives.
    apart |= {i for i, text in texts.items() if len(text) < 100 and key(text)[:20] and key(text)[:20] in listed}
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
    joined: list[Heading] = []
    above: list[Heading] = []
    for heading, following in pairwise([*headings, Heading(end, end, "")]):
        label, below = page.labels.get(heading.start), page.labels.get(following.start)
        story = page.prose_between(heading.end, following.start)
        if _is_part(page, heading):
            leads_in = (
                story < LONGEST_SUMMARY
                and following.start < end
                and bool(label)
                and not (below and label and label.family == below.family)
            )
        else:
            leads_in = not story and not (label and label.level == "chapter" and heading.end < following.start)
        if leads_in:
            above.append(heading)
        else:
            joined.append(heading._replace(above=tuple(above)))
            above = []
    return _with_part_names(page, joined)


def _with_part_names(page: Page, headings: list[Heading]) -> list[Heading]:
    """Where the numbers start again, put the volume, act or story before each chapter's title."""
    labels = [page.labels.get(heading.start) for heading in headings]
    firsts = [label for label in labels if label and label.number == 1 and label.level != "part"]
    if len(firsts) < 2 and not any(label.family == "scene" for label in firsts):
        return headings
    named, part = [], ""
    for heading, label in zip(headings, labels, strict=True):
        if not heading.above and (not label or label.number == 1 or label.level == "part"):
            part = ""
        for above in heading.above:
            own = page.labels.get(above.start)
            if own or not part or above is heading.above[0]:
                line = plain(page.lines[above.start].text) if above.start < above.end else ""
                part = line.removesuffix(own.title if own else "").rstrip(" .:—–-")
        repeats = heading.title.startswith(part)
        named.append(
            heading if repeats or not label or not label.number else heading._replace(title=f"{part}, {heading.title}")
        )
    return named


def _is_part(page: Page, heading: Heading) -> bool:
    return heading.start in page.labels and page.labels[heading.start].level == "part"
