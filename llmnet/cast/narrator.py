"""Finds who says "I" outside quotations, chapter by chapter.

A narrator is the person whom others call by name, and whom the narration itself hardly ever names.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from llmnet.cast.uses import Sites
from llmnet.names.parsing import alias_key
from llmnet.text.document import Document

UNNAMED = -1
"""The number of the narrator whom the text does not name."""
FIRST_PERSON = 0.008
"""The share of narration that is "I", "me" or "my" in a chapter told by someone in the story."""
CHANGE = 9.0
"""The evidence that a change of narrator needs."""
_INTRODUCTIONS = [("my", "name", "is"), ("my", "name", "was"), ("call", "me"), ("called", "me"), ("called", "myself")]


def _first_person_chapters(document: Document, sites: Sites) -> list[int]:
    size = len(document.layout.chapters) + 1
    narration = np.bincount(document.chapter_at(document.starts[sites.narration]), minlength=size)
    own = [
        c
        for c, person, quote in zip(sites.chapter, sites.pronoun, sites.quote, strict=True)
        if person == "I" and quote < 0
    ]
    counts = np.bincount(np.array(own, dtype=np.int64), minlength=size)
    told = counts > FIRST_PERSON * narration
    share = narration[told].sum() / max(narration.sum(), 1)
    # A letter or an author's aside does not make a narrator. A narrator who steps back for a chapter is still there.
    return [] if share < 0.15 else np.flatnonzero(counts if share > 0.7 else told).tolist()


def _evidence(
    document: Document, sites: Sites, owners: Sequence[int | None], by_narrator: set[int]
) -> dict[int, Counter[int]]:
    """For each chapter, how much speaks for each person as its narrator."""
    evidence: dict[int, Counter[int]] = defaultdict(Counter)
    words = document.words
    for index, (mention, owner) in enumerate(zip(sites.mentions, owners, strict=True)):
        quote, start = sites.quote[index], sites.starts[index]
        if owner is None:
            continue
        weight = 0.0
        if mention.kind != "name":
            weight = 1.0 * (sites.pronoun[index] == "I" and quote < 0)
        elif (quote < 0 or quote in by_narrator) and any(
            tuple(word.lower() for word in words[start - len(phrase) : start]) == phrase for phrase in _INTRODUCTIONS
        ):
            weight = 4.0
        elif quote < 0 or quote in by_narrator:
            weight = -0.6
        elif sites.address[index]:
            weight = 1.5 if by_narrator & {quote - 1, quote + 1} else 0.7
        evidence[sites.chapter[index]][owner] += weight  # type: ignore[assignment]
    names = {(owner, sites.ends[i] - 1) for i, owner in enumerate(owners) if sites.mentions[i].kind == "name"}
    bearers = {words[token].lower(): owner for owner, token in sorted(names, key=lambda n: n[1]) if owner is not None}
    for chapter in document.layout.chapters:
        title = alias_key(chapter.title).replace("'s", "").split()
        for word, following in zip(title, title[1:], strict=False):
            if word in bearers and following in ("journal", "diary", "narrative", "story", "account"):
                evidence[chapter.number][bearers[word]] += 8
    return evidence


def _best_path(chapters: list[int], evidence: dict[int, Counter[int]]) -> list[int]:
    """The narrators with the most evidence in all, less the cost of each change."""
    support: Counter[int] = sum((+evidence[chapter] for chapter in chapters), Counter())
    paths = {UNNAMED: (0.0, []), **{person: (-1.0, []) for person, _ in support.most_common(12)}}  # type: ignore[var-annotated]
    for chapter in chapters:
        best, route = max(paths.values(), key=lambda path: path[0])
        for person, (score, path) in paths.items():
            score, path = (score, path) if score >= best - CHANGE else (best - CHANGE, route)
            paths[person] = (score + evidence[chapter][person], [*path, person])
    return max(paths.values(), key=lambda path: path[0])[1]


def find_narrators(
    document: Document, sites: Sites, owners: Sequence[int | None], by_narrator: set[int]
) -> dict[int, int]:
    """The narrator of each chapter that has one. `by_narrator` holds the quotations whose speech tag says "I"."""
    chapters = _first_person_chapters(document, sites)
    if not chapters:
        return {}
    return dict(zip(chapters, _best_path(chapters, _evidence(document, sites, owners, by_narrator)), strict=True))
