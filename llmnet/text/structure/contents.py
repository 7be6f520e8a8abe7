"""Lists of chapters, which are no story but say what the chapters are."""

import re
from collections.abc import Iterator
from itertools import pairwise

from llmnet.text.structure.headings import LAST, key, parse_label, plain
from llmnet.text.structure.page import Page

CONTENTS = "contents"

_TITLE = re.compile(r"(?i)(?:table of |list of )?(?:contents|illustrations)(?: of .{,30})?\W*")
_PAGE_NUMBER = re.compile(r"(?:\s{2,}|\t|(?: ?\.){2,} ?)(?:\d{1,4}|[ivx]+)$")
_NUMBER = re.compile(r"(?i:chap(?:ter|\.) )?(?:[IVXLC]+|\d{1,4})(?:[.:)]|\s\s)")
_SHORT_ENTRY = 400


def contents_lists(page: Page) -> list[range]:
    """Lists of chapters: under their own heading, or known by numbered headings with no story between them."""
    titles = {i for i, line in enumerate(page.lines) if len(line.text) < 60 and _TITLE.fullmatch(plain(line.text))}
    found: list[range] = []
    numbered = {i for i, label in page.labels.items() if label.level != "unknown"}
    passed = 0  # a long run of short chapters is weighed once, and not again from each of them
    for start in sorted(titles | numbered):
        if (found and start < found[-1].stop) or start < passed:
            continue
        titled = start in titles and bool(page.lines[start].after)
        follows = bool(found) and not page.prose_between(found[-1].stop, start)
        entries = _numbered_entries(page, start + titled)
        empty = sum(not page.prose_between(a, b) for a, b in pairwise(entries))
        # Entries can be whole sentences. They are then far shorter than the chapters that they stand for.
        brief = bool(entries) and page.prose_between(start, entries[-1]) * 10 < page.prose[-1]
        in_front = titled or follows or page.prose[start] < page.prose[-1] / 20
        likely = len(entries) > 1 and page.prose[-1] > 0 and (in_front or page.labels[entries[0]].level == "chapter")
        if likely and (empty > (len(entries) - 1) / 2 or (brief and (titled or follows))):
            end = entries[-1] + 1 if entries[-1] + 1 in page.labels else page.ends[entries[-1]]
            found.append(range(found.pop().start if follows else start, _extended(page, end)))
        elif titled:
            listed = _extended(page, start + 1)
            found.append(range(start, listed if listed > start + 1 else _titles_end(page, start + 1)))
        elif len(entries) > 50:
            passed = entries[-1]
    return found


def listed_titles(page: Page, lists: list[range]) -> Iterator[str]:
    """Each line of the lists of chapters, without its page number."""
    for entries in lists:
        if "contents" in page.lines[entries.start].text.lower() or (len(entries) > 5 and entries.start in page.labels):
            lines = (plain(_PAGE_NUMBER.sub("", page.lines[i].text)) for i in entries)
            yield from (line for line in lines if key(line) and not _TITLE.fullmatch(line))


def count_numbered(titles: list[str]) -> int:
    """How many of the lines of a list stand for numbered chapters."""
    labels = [parse_label(title) for title in titles]
    chapters = (label.level in ("chapter", "bare", "other") for label in labels if label and label.family != "word")
    return sum(chapters) + sum(
        bool(_NUMBER.match(title)) for title, label in zip(titles, labels, strict=True) if not label
    )


def _numbered_entries(page: Page, start: int) -> list[int]:
    """The lines from here on whose numbers count upwards with little between them."""
    entries: list[int] = []
    last = start
    for i in range(start, len(page.lines)):
        if page.prose_between(last, i) > _SHORT_ENTRY or i - last > 12:
            break
        label = page.labels.get(i)
        if label is None or (entries and label.family != page.labels[entries[0]].family):
            if label and label.level in ("chapter", "bare") and label.number == 1:
                break
        elif label.number and (label.level != "part" or i == start):
            previous = page.labels[last] if entries else None
            if previous and label.number != LAST and (label.major, label.number) <= (previous.major, previous.number):
                break
            entries.append(last := i)
    return entries


def _extended(page: Page, end: int) -> int:
    """Past the paragraphs after a list that go on with it: those with page numbers, or with several numbered lines."""
    at = end
    while at < len(page.lines) and at - end < 4:
        lines = [line.text for line in page.lines[at : page.ends[at]]]
        if any(map(_PAGE_NUMBER.search, lines)) or sum(bool(_NUMBER.match(line)) for line in lines) > 1:
            end = page.ends[at]
        elif page.prose_between(at, page.ends[at]) > 80:
            break
        at = page.ends[at]
    return end


def _titles_end(page: Page, start: int) -> int:
    """Where a list of titles ends: when the first comes again, or with the last line that cannot head the story."""
    first = key(page.lines[start].text) if start < len(page.lines) else ""
    end = start
    while end < len(page.lines) and len(page.lines[end].text) < 100 and page.prose_between(start, end) < _SHORT_ENTRY:
        if end > start and key(page.lines[end].text) == first:
            return end
        end += 1
    end = start
    while end < len(page.lines) and not page.prose_between(end, end + 1):
        end += 1
    heading = next((i for i in range(max(start, end - 3), end) if i in page.labels or i in page.marked), None)
    return max(start, end - 1) if heading is None else heading
