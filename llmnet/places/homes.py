"""Whose home a bare "home" is."""

from collections.abc import Iterable, Sequence

import numpy as np

from llmnet.annotations import Mention, Span
from llmnet.places.lexicon import WORDS
from llmnet.text.document import Document

_REACH = 6
"""The most tokens between a person and their "home"."""


def home_owners(document: Document, homes: Iterable[int], people: Sequence[Mention]) -> dict[int, Span]:
    """For the offset of each "home", the last person before it in its clause: "Anne ran home", "he took her home".

    The person may be no character, as in "they went home". Figures of speech such as "felt at home" have no owner.
    """
    spans = sorted(((m.start, m.end) for m in people), key=lambda span: (span[1], -span[0]))
    ends = np.array([end for _, end in spans])
    owners = {}
    for home in homes:
        if count := int(np.searchsorted(ends, home, side="right")):
            first, last = int(document.token_after(ends[count - 1])), int(document.token_at(home))
            between = [word.lower() for word in document.words[first : min(last, first + _REACH + 1)]]
            nearby = {word.lower() for word in document.words[max(last - 4, 0) : last]}
            is_idiom = between[-1:] == ["at"] and not nearby.isdisjoint(WORDS["at_ease"])
            is_noun = not WORDS["determiners"].union(WORDS["indefinite"]).isdisjoint(between[-1:])
            if len(between) <= _REACH and WORDS["clause_ends"].isdisjoint(between) and not (is_idiom or is_noun):
                owners[home] = spans[count - 1]
    return owners
