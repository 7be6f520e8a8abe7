"""Checking the names in a reply against the passage."""

import re
from collections import defaultdict
from functools import cached_property

from llmnet.annotations import Span
from llmnet.lang.en.pronouns import person_of
from llmnet.lang.en.titles import title_of
from llmnet.llm.reading.align import Words

_TRIMMED = re.compile(r"^\s*(?:the\s+(?=\S))?(.*?)(?:\s?['’]s)?\s*$", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(r"[,;:!?“”\n]|--")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)(\.?) $")
_CAPITALISED_AFTER = re.compile(r" (?!I\b)([^\W\d_])")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?”] |[“‘(\n])$")
_LOOK_BACK = 40


class NameFinder:
    """Finds where the names that a model lists occur in a passage's text."""

    def __init__(self, text: str) -> None:
        self.text, self.words = text, Words.of(text)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, form in enumerate(self.words.forms):
            places[form].append(index)
        return dict(places)

    def find(self, name: str) -> list[Span]:
        """Every occurrence, without a leading "the" or a final "'s". A pronoun or a lower-case phrase is no name."""
        name = _TRIMMED.sub(r"\1", name)
        wanted, forms, spans = Words.of(name).forms, self.words.forms, self.words.spans
        if not wanted or (person_of(name) and name.lower() not in ("ye", "yo", "ya")):
            return []
        found = []
        for index in self._places.get(wanted[0], ()):
            if forms[index : index + len(wanted)] == wanted:
                start, end = spans[index][0], spans[index + len(wanted) - 1][1]
                phrase = self.text[start:end]
                hyphenated = re.match(r"-\w", self.text[end : end + 2])
                if not (phrase.islower() or hyphenated) and set(_BREAK.findall(phrase)) <= set(_BREAK.findall(name)):
                    found.append((start, end))
        return found

    def with_titles(self, span: Span, earliest: int) -> Span:
        """A name with the titles that stand before it, back to `earliest` at most."""
        start = span[0]
        while (word := self._word_before(start)) and word.start() >= earliest and _is_title(word[1]):
            start = word.start()
        return start, span[1]

    def stands_alone(self, span: Span) -> bool:
        """Whether an unmarked occurrence is surely the name: neither part of a longer one nor, like "Will", a word."""
        before, after = self._word_before(span[0]), _CAPITALISED_AFTER.match(self.text, span[1])
        if before and (
            _is_title(before[1]) or (before[1].istitle() and not (before[2] or self._opens(before.start())))
        ):
            return False
        if after and after[1].isupper():
            return False
        places = self._places.get(self.text[slice(*span)].casefold(), ())
        return not (self._opens(span[0]) and any(self.text[self.words.spans[i][0]].islower() for i in places))

    def _word_before(self, position: int) -> re.Match[str] | None:
        return _WORD_BEFORE.search(self.text, max(0, position - _LOOK_BACK), position)

    def _opens(self, position: int) -> bool:
        return bool(_OPENS_SENTENCE.search(self.text[max(0, position - 3) : position]))


def _is_title(word: str) -> bool:
    return word[0].isupper() and title_of(word) is not None
