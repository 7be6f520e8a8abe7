"""Rejecting a valid reply that leaves out much of what its passage plainly holds.

Each check raises `ValueError`, whose message the model sees. `benchmarks/thin_replies.py` measures how many good
replies they refuse and how many thin ones they catch.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from llmnet.annotations import Span
from llmnet.lang.en.pronouns import person_of
from llmnet.lang.en.titles import title_of
from llmnet.llm.reading.passages import Passage
from llmnet.text import is_english

LEAST_SHARE = 0.65
"""Of the plain mentions, which a reply must cover."""
FEW = 8
"""So many plain mentions may be missing from any reply: a "he" can be anyone."""
LONGEST_RUN = 25
"""Of plain mentions in a row, all missing."""
LEAST_NAMED = 0.5
"""Of the uses of plain names, which a graph's characters must bear."""
LEAST_TIED = 1 / 3
"""Of the pairs that are named together again and again, which must have an edge."""

_TITLED = re.compile(r"\b(?:Mr\.|Mrs\.|Miss) [A-Z][a-z]+|(?<=” said )[A-Z][a-z]+")
_WORD = re.compile(r"[^\W\d_]+")
_OPENS_CLAUSE = re.compile(r"(?:[.!?”,;:] |[“\n]|--)$")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?”:] |[“‘(\n]|--)$")
_ACTS = re.compile(r" (?:[a-z]{2,}ed|said|had|did|came|went|saw|knew|felt|thought|took|made|stood|sat|gave|could)\b")
_GOVERNED = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Ii]n|[Aa]t|of|to|from|on) (?:[A-Z]\w+ )?$")
_INVOKED = frozenset({
    "God", "Heaven", "Providence", "Christ", "Jesus", "Nature", "Fate", "Fortune",
    "Dieu", "Gott", "Dios", "Dio", "Deus",
})  # fmt: skip
_VESSEL = re.compile(r"\b(?:(?:air)?ship|vessel|boat|craft|brig|schooner|steamer|yacht|cruiser|hull|deck|mast)s?\b")
_SEVERAL = 3
_MANY_MISFITS = 5
_is_english = lru_cache(maxsize=2)(is_english)


def plain_names(passage: Passage) -> list[Span]:
    """Where the passage surely names someone: "Mr. Orde", "said Anne", and each use of a recurring name."""
    titled = [found.span() for found in _TITLED.finditer(passage.text, passage.body)]
    return sorted(titled + [span for span in _recurring(passage) if not _overlaps(span, titled)])


def _recurring(passage: Passage) -> list[Span]:
    """Words that always have a capital, and often open a clause or act. A place or a German noun seldom does either."""
    text, uses = passage.text, defaultdict(list)
    for use in _WORD.finditer(text, passage.body):
        uses[use[0]].append(use.span())
    found = []
    for word, spans in uses.items():
        if len(spans) < _SEVERAL or len(word) < 3 or not word.istitle() or word.lower() in uses:
            continue
        before = [text[max(0, start - 30) : start] for start, _ in spans]
        within = sum(not _OPENS_SENTENCE.search(words) for words in before)
        opening = sum(bool(_OPENS_CLAUSE.search(words)) for words in before)
        ends = (end for (_, end), words in zip(spans, before, strict=True) if not _GOVERNED.search(words))
        acting = sum(bool(_ACTS.match(text, end)) for end in ends)
        plain = (len(spans) >= 5 and within >= 2 and opening >= 2) or (within >= 1 and acting >= 2)
        group = word.endswith("s") and sum(words.lower().endswith("the ") for words in before) >= 2
        if plain and not (group or word in _INVOKED or person_of(word) or title_of(word)):
            found += spans
    return found


def _plain_pronouns(passage: Passage) -> list[Span]:
    if not _is_english(passage.document):
        return []
    words = _WORD.finditer(passage.text, passage.body)
    persons = ("he", "I") if len(_VESSEL.findall(passage.text)) >= _SEVERAL else ("he", "she", "I")
    return [word.span() for word in words if person_of(word[0]) in persons]


def check_misfits(misfits: int, total: int, rule: str) -> None:
    """Reject a reply most of whose numbers, edges or names lead nowhere: the rest may fit by chance."""
    if misfits >= _MANY_MISFITS and misfits > total / 2:
        raise ValueError(f"{rule}, but {misfits} of {total} do not")


def check_named(passage: Passage, names: Iterable[Span], least: float = 0) -> None:
    """Reject a reply whose names, given by where they occur, are none or under `least` of those that are plain."""
    found, plain = _outermost(names), plain_names(passage)
    missed = [span for span in plain if not _overlaps(span, found)]
    if len(missed) >= (FEW if found else _SEVERAL) and (not found or len(missed) > (1 - least) * len(plain)):
        name = Counter(passage.text[slice(*span)] for span in missed).most_common(1)[0][0]
        raise ValueError(f"characters must list everyone whom the passage names, such as {name}")


def check_mentions(
    passage: Passage, mentions: Collection[Span], names: Iterable[Span], offered: Collection[Span] | None
) -> None:
    """Reject a reply that misses much of the plain mentions, or a long stretch of them.

    They are the plain names, the reply's own `names` wherever they occur, and in English "he", "she" and "I" in all
    their forms. Only those that were `offered` count, if the model had to choose.
    """
    named = _outermost([*plain_names(passage), *(span for span in names if span[0] >= passage.body)])
    pronouns = _plain_pronouns(passage)
    if offered is not None:
        marks = _outermost(offered)
        named, pronouns = [s for s in named if _overlaps(s, marks)], [s for s in pronouns if s in offered]
    found = _outermost(mentions)
    plain = sorted({*named, *pronouns})
    missed = [span for span in plain if not _overlaps(span, found)]
    runs = (list(run) for is_missed, run in groupby(plain, set(missed).__contains__) if is_missed)
    longest = max(runs, key=len, default=[])
    if len(longest) > LONGEST_RUN or (len(missed) > FEW and len(missed) > (1 - LEAST_SHARE) * len(plain)):
        words = " ".join(passage.text[longest[0][0] :].split()[:6])
        raise ValueError(
            f"give every mention to the passage's end: {len(missed)} of {len(plain)} names and pronouns have no "
            f"character, as from “{words}”"
        )


def check_quotations(numbers: Sequence[int], covered: Collection[int]) -> None:
    """Reject a reply that passes over much of the numbered quotations."""
    missed = [number for number in numbers if number not in covered]
    if len(missed) > FEW and len(missed) > (1 - LEAST_SHARE) * len(numbers):
        raise ValueError(
            f"speech must cover every quotation: {len(missed)} of {len(numbers)} are missing, such as q{missed[0]}"
        )


def check_edges(passage: Passage, uses: Mapping[Span, int], edges: Collection[Span], window: int, unit: str) -> None:
    """Reject a graph that lacks the edges between characters whose very names share a window.

    `uses` has the character that each name stands for, and an edge is two characters in rising order.
    """
    document = passage.document
    spans = [span for span in _outermost(uses) if span in uses and span[0] >= passage.body]
    places = document.token_at([passage.in_book(span)[0] for span in spans])
    if unit != "tokens":
        places, window = getattr(document, unit).searchsorted(places, side="right"), window - 1
    ends = places.searchsorted(places + window, side="right").tolist()
    together: Counter[Span] = Counter()
    for index, (span, end) in enumerate(zip(spans, ends, strict=True)):
        one, others = uses[span], {uses[later] for later in spans[index:end]}
        together.update((min(one, other), max(one, other)) for other in others - {one})
    often = [pair for pair, count in together.items() if count >= _SEVERAL]
    tied = sum(pair in edges for pair in often)
    if (together and not edges) or (len(often) >= _SEVERAL and tied < LEAST_TIED * len(often)):
        pair = next(pair for pair, _ in together.most_common() if pair not in edges)
        first, second = (next(passage.text[slice(*span)] for span in spans if uses[span] == own) for own in pair)
        raise ValueError(f"edges must join every two characters who co-occur, such as {first} and {second}")


def _outermost(spans: Iterable[Span]) -> list[Span]:
    """The stretches that some spans cover, in order."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _overlaps(span: Span, stretches: Sequence[Span]) -> bool:
    before = bisect_left(stretches, (span[1], 0))
    return before > 0 and stretches[before - 1][1] > span[0]
