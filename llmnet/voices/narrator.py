"""Finds who says "I" outside quotations, chapter by chapter.

A narrator is the person whom others call by name, and whom the narration itself hardly ever names.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from llmnet.lang import alias_key
from llmnet.sites import Sites
from llmnet.text.document import Document

UNNAMED = -1
"""The number of the narrator whom the text does not name."""
FIRST_PERSON = 0.008
"""The share of narration that is "I", "me" or "my" in a chapter told by someone in the story."""
CHANGE = 6.0
"""The evidence that a change of narrator needs."""
_INTRODUCTIONS = [
    tuple(p.split()) for p in ("my name is", "my name was", "call me", "called me", "called myself", "i was called")
]
_CLOSINGS = frozenset({"yours", "affectionate", "loving", "obedient", "dutiful", "faithful", "humble"})
_ACCOUNTS = frozenset({"journal", "diary", "narrative", "account", "statement"})

Evidence = dict[int, dict[int, float]]
"""By chapter, how much speaks for each person as its narrator."""


def _first_person_chapters(document: Document, sites: Sites) -> list[int]:
    size = len(document.layout.chapters) + 1
    narration = np.bincount(document.chapter_at(document.starts[sites.narration]), minlength=size)
    counts = np.bincount(np.array(sites.chapter, dtype=np.int64)[sites.narrating], minlength=size)
    told = counts > FIRST_PERSON * narration
    share = narration[told].sum() / max(narration.sum(), 1)
    # A letter or an author's aside does not make a narrator. A narrator who steps back for a chapter is still there.
    return [] if share < 0.15 else np.flatnonzero(counts if share > 0.7 else told).tolist()


def _is_introduced(words: list[str], start: int) -> bool:
    before = tuple(word.lower() for word in words[max(start - 3, 0) : start])
    return any(before[-len(phrase) :] == phrase for phrase in _INTRODUCTIONS)


def _weight(words: list[str], sites: Sites, index: int, by_narrator: set[int]) -> float:
    """How much one mention speaks for its person as the narrator."""
    quote, start = sites.quote[index], sites.starts[index]
    if sites.mentions[index].kind != "name":
        return float(sites.narrating[index])
    if quote >= 0 and quote not in by_narrator:
        return sites.address[index] * (1.5 if by_narrator & {quote - 1, quote + 1} else 0.7)
    if _is_introduced(words, start):
        return CHANGE
    end = sites.ends[index]
    return CHANGE if _heads(words, end) or (quote < 0 and _signs(words, start, end)) else -0.8


def _signs(words: list[str], start: int, end: int) -> bool:
    """Whether a name signs a letter, as in "Your affectionate brother, R. Walton"."""
    before = [word.lower() for word in words[max(start - 5, 0) : start]]
    closes = before[-1:] == [","] and words[end : end + 1] != [","]
    return closes and bool({"your", "yours"}.intersection(before)) and not _CLOSINGS.isdisjoint(before)


def _heads(words: list[str], end: int) -> bool:
    """Whether the name before `end` heads a document within the story, as in "Mina Murray's Journal"."""
    return words[end : end + 1] == ["'s"] and any(
        word[0].isupper() and word.lower() in _ACCOUNTS for word in words[end + 1 : end + 2]
    )


def _evidence(document: Document, sites: Sites, owners: Sequence[int | None], by_narrator: set[int]) -> Evidence:
    evidence: Evidence = defaultdict(lambda: defaultdict(float))
    bearers: dict[str, Counter[int]] = defaultdict(Counter)
    for index, owner in enumerate(owners):
        if owner is not None:
            evidence[sites.chapter[index]][owner] += _weight(document.words, sites, index, by_narrator)
            if sites.mentions[index].kind == "name":
                bearers[alias_key(" ".join(document.words[sites.starts[index] : sites.ends[index]]))][owner] += 1
    for chapter in document.layout.chapters:
        title = alias_key(chapter.title).replace("'s", "").split()
        for end in (end for end, word in enumerate(title) if word in _ACCOUNTS):
            names = (" ".join(title[start:end]) for start in range(end))
            if name := next((name for name in names if name in bearers), None):
                evidence[chapter.number][bearers[name].most_common(1)[0][0]] += 2 * CHANGE
    return evidence


def _best_path(chapters: list[int], evidence: Evidence, needed: float) -> list[int]:
    """The narrators with the most evidence in all, less the cost of each change. A name has `needed` to make up."""
    support: dict[int, float] = defaultdict(float)
    for chapter in chapters:
        for person, weight in evidence[chapter].items():
            support[person] += max(weight, 0)
    paths: dict[int, tuple[float, list[int]]] = {UNNAMED: (0.0, [])}
    paths |= {person: (-needed, []) for person in sorted(support, key=lambda person: -support[person])[:12]}
    for chapter in chapters:
        best, route = max(paths.values(), key=lambda path: path[0])
        for person, (score, path) in paths.items():
            score, path = (score, path) if score >= best - CHANGE else (best - CHANGE, route)
            paths[person] = (score + evidence[chapter][person], [*path, person])
    return max(paths.values(), key=lambda path: path[0])[1]


def find_narrators(
    document: Document, sites: Sites, owners: Sequence[int | None], tags: Sequence[int | None]
) -> dict[int, int]:
    """The narrator of each chapter that has one, given each mention's person and each quotation's speaker mention."""
    chapters = _first_person_chapters(document, sites)
    if not chapters:
        return {}
    by_narrator = {quote for quote, tag in enumerate(tags) if tag is not None and sites.narrating[tag]}
    needed = min(1 + len(document.words) / 20_000, 4)
    path = _best_path(chapters, _evidence(document, sites, owners, by_narrator), needed)
    return dict(zip(chapters, path, strict=True))
