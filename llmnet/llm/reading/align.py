"""Finding a passage's words in a model's copy of it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from llmnet.annotations import Span

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han: each sign is a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_ANCHOR = 3
_SMALL_GAP = 40


@dataclass(frozen=True)
class Words:
    """A text's words in lower case, with their spans. Punctuation and spacing, which models change freely, are not."""

    forms: list[str]
    spans: list[Span]

    @classmethod
    def of(cls, text: str) -> "Words":
        found = list(_WORD.finditer(text))
        return cls([word[0].casefold() for word in found], [word.span() for word in found])


def align(source: Sequence[str], copy: Sequence[str]) -> dict[int, int]:
    """For each word of the copy that stands for one of the source, that word's index. Order is kept.

    After a difference, both go on from the nearest place where three words agree. The search for it is no longer
    than the stretch that it skips, so the time is nearly linear.

    >>> align("a b c d e".split(), "a c d e f".split())
    {0: 0, 1: 2, 2: 3, 3: 4}
    """
    anchors = defaultdict(list)
    for index in range(len(source) - _ANCHOR + 1):
        anchors[tuple(source[index : index + _ANCHOR])].append(index)
    pairs: dict[int, int] = {}
    here = there = 0
    while here < len(source) and there < len(copy):
        if source[here] == copy[there]:
            pairs[there] = here
            here, there = here + 1, there + 1
            continue
        skipped, added = len(source) - here, len(copy) - there
        for ahead in range(len(copy) - there):
            if ahead >= skipped + added:
                break
            places = anchors.get(tuple(copy[there + ahead : there + ahead + _ANCHOR]), [])
            following = bisect_left(places, here)
            if following < len(places) and places[following] - here + ahead < skipped + added:
                skipped, added = places[following] - here, ahead
        if max(skipped, added) <= _SMALL_GAP:
            matcher = SequenceMatcher(None, source[here : here + skipped], copy[there : there + added], autojunk=False)
            for first, second, size in matcher.get_matching_blocks():
                pairs.update({there + second + step: here + first + step for step in range(size)})
        here, there = here + skipped, there + added
    return pairs
