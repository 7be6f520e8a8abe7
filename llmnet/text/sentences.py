"""Sentences, and paragraphs where the text does not mark them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from llmnet.text.tags import starts_tag

_STOPS = frozenset({".", "!", "?", "...", "--"})
_CLOSERS = frozenset({"”", "’", ")", "]", '"', "!", "?", "."})
_OPENERS = frozenset({"“", "‘", "(", "[", "'", "--", "..."})


def sentence_starts(words: list[str], paragraphs: Iterable[int]) -> list[int]:
    """The first token of each sentence. Only the words decide, so line breaks make no difference."""
    starts = set(paragraphs)
    at = 0
    for stop in [i for i, word in enumerate(words) if word in _STOPS]:
        if stop < at:
            continue
        at = stop + 1
        while at < len(words) and words[at] in _CLOSERS:
            at += 1
        quoted = at > stop + 1
        first = next((word for word in words[at : at + 4] if word not in _OPENERS), "")
        if not first or first[0].islower() or not first[0].isalnum() or (words[stop] == "--" and not quoted):
            continue
        if words[stop] == "..." and not quoted and first == "I":
            continue
        if not (quoted and words[stop] != "." and starts_tag(words, at)):
            starts.add(at)
    return sorted(starts)


def infer_paragraphs(words: list[str], candidates: Iterable[int], sentences: Sequence[int]) -> list[int]:
    """Those of the candidate tokens that probably start a paragraph. Each turn of a dialogue has its own."""
    marks = [i for i, word in enumerate(words) if word in ("“", "”")]
    found = []
    for at in candidates:
        marks_before = bisect_right(marks, at - 1)
        if not at or marks_before % 2:
            continue
        sentence = bisect_right(sentences, at - 1)
        starts_sentence = sentence < len(sentences) and sentences[sentence] == at
        tagged = marks_before > 0 and marks[marks_before - 1] >= sentences[sentence - 1]
        if words[at - 1] == "”":
            new = words[at] == "“" or starts_sentence
        elif words[at] == "“":
            new = not tagged or not _goes_on(words, marks, marks_before)
        else:
            new = tagged and starts_sentence and not _resumes(words, marks, marks_before, sentences, sentence)
        if new:
            found.append(at)
    return found


def _goes_on(words: list[str], marks: list[int], opening: int) -> bool:
    """After `“Yes,” he said.` the next speech is still his, unless it has a tag of its own or answers a question."""
    closing = marks[opening + 1]
    return not starts_tag(words, closing + 1) and words[marks[opening - 1] - 1] != "?"


def _resumes(words: list[str], marks: list[int], opening: int, sentences: Sequence[int], sentence: int) -> bool:
    """Whether the speaker goes on after a single sentence of narration."""
    follows = opening < len(marks) and sentence + 1 < len(sentences) and sentences[sentence + 1] == marks[opening]
    return follows and words[sentences[sentence]] in ("He", "She") and _goes_on(words, marks, opening)
