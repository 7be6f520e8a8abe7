"""Checking a reply's evidence against its passage."""

from llmnet.annotations import Span
from llmnet.llm.reading.align import Words
from llmnet.llm.reading.passages import Passage


class Quotes:
    """Finds a reply's quotes by their words alone, since models change case and punctuation freely."""

    def __init__(self, passage: Passage) -> None:
        self._passage, self._words, self._latest = passage, Words.of(passage.text), passage.body

    def find(self, quote: str) -> Span | None:
        """The offsets in the book. Rows come in order, so of several places the next after the last quote is meant."""
        wanted, forms, spans = Words.of(quote).forms, self._words.forms, self._words.spans
        starts = (i for i, form in enumerate(forms) if wanted and form == wanted[0])
        places = [(spans[i][0], spans[i + len(wanted) - 1][1]) for i in starts if forms[i : i + len(wanted)] == wanted]
        if not places:
            return None
        start, end = next((place for place in places if place[0] >= self._latest), places[-1])
        self._latest = max(start, self._passage.body)
        return self._passage.in_book((start, end))
