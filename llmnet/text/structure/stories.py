"""Telling a collection of independent stories from a novel, so that namesakes in different stories stay apart."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise
from statistics import median

from llmnet.text.source import Source
from llmnet.text.structure.chapters import Heading
from llmnet.text.structure.page import Page

_WORD = re.compile(r"[^\W\d_]{2,}")
_WITHIN_SENTENCE = re.compile(r"(?:(?<=[a-z,;]\s)|(?<=Mr\.\s)|(?<=Mrs\.\s)|(?<=,[\"”’']\s))[^\W\da-z_][^\W\d_]+")
_NO_NAME = frozenset("Mr Mrs Ms Miss Dr Sir Lady Lord God English London Sunday Christmas".split())
_COLLECTION = re.compile(r"(?i)\b(?:stories|tales|anthology|sketches|fables|novellas)\b")
_LEADING = 6
# The share of a story's leading names that the story most like it also has. In a novel it is seldom under 0.7.
_MOST_SHARED, _MOST_SHARED_IF_TITLED = 0.5, 0.67
_MOST_STORIES = 500


def number_stories(source: Source, page: Page, headings: list[Heading], title: str, *, signed: bool) -> list[int]:
    """For each heading, the number of its story from 0.

    The markup may say which they are. Otherwise the book must be divided by titles, and its parts must have different
    people: tales of one detective are left as one story. `signed` says that several headings have a byline.
    """
    offsets = [page.lines[heading.start].start for heading in headings]
    marked = [span.start for span in source.marked("story")]
    owners = [max(bisect_right(marked, offset), 1) for offset in offsets]
    if len(set(owners)) > 1:
        return list(accumulate((a != b for a, b in pairwise(owners)), initial=0))
    opens = [n == 0 or _opens_story(page, heading) for n, heading in enumerate(headings)]
    firsts = [heading.first for heading, is_first in zip(headings, opens, strict=True) if is_first]
    front = [line.text for line in page.lines[: min([*firsts, 4])]]
    titled = signed or bool(_COLLECTION.search(" ".join([title, *front])))
    if (2 if titled else 3) <= len(firsts) <= _MOST_STORIES:
        casts = _casts(source.text, [page.lines[i].start for i in firsts])
        if len(casts) > 0.7 * len(firsts) and _are_apart(casts, _MOST_SHARED_IF_TITLED if titled else _MOST_SHARED):
            return [count - 1 for count in accumulate(opens)]
    return [0] * len(headings)


def _opens_story(page: Page, heading: Heading) -> bool:
    """Whether a chapter, or a heading above it, has a title that a story could have."""
    for each in (*heading.above, heading):
        label = page.labels.get(each.start)
        if not label or (label.family in ("story", "tale")):
            return each.start < each.end or each is heading
    titled = bool(label and label.level == "bare" and (label.title or heading.end > heading.start + 1))
    return titled and not heading.above


def _casts(text: str, starts: list[int]) -> list[Counter[str]]:
    """How often each part uses each name, for the parts that name anyone."""
    common = Counter(word for word in _WORD.findall(text) if word.islower())
    casts = []
    for start, end in pairwise([*starts, len(text)]):
        names = {name for name in _WITHIN_SENTENCE.findall(text, start, end) if name not in _NO_NAME}
        counts = Counter(word for word in _WORD.findall(text, start, end) if word in names and not word.isupper())
        casts.append(Counter({name: count for name, count in counts.items() if common[name.lower()] < count}))
    return [cast for cast in casts if cast]


def _are_apart(casts: list[Counter[str]], most_shared: float) -> bool:
    leading = [dict(cast.most_common(_LEADING)) for cast in casts]
    shares = [
        max(sum(names[name] for name in names if name in other) for other in casts if other is not cast)
        / sum(names.values())
        for names, cast in zip(leading, casts, strict=True)
    ]
    has_hero = max(Counter(name for names in leading for name in names).values()) > max(len(casts) / 2, 3)
    return median(shares) <= most_shared and not has_hero
