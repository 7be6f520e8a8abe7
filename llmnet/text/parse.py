"""From a text to a `Document`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

import numpy as np

from llmnet.text.document import PAGE_HEAD, Document, Indices, Layout, Quote
from llmnet.text.lines import Break, ends_sentence, split_lines
from llmnet.text.sentences import infer_paragraphs, sentence_starts
from llmnet.text.source import Source
from llmnet.text.speech import Quoted, find_quoted, is_speech
from llmnet.text.structure.layout import find_layout
from llmnet.text.tokens import Tokens, tokenize


def parse_text(text: str, *, title: str = "", chapters: str | None = None) -> Document:
    """Read a story that is already in memory. Offsets refer to `text` as given. See `read_book` for `chapters`."""
    return make_document(text, find_layout(Source(text, title), chapters))


def make_document(text: str, layout: Layout) -> Document:
    """Find the tokens, sentences, paragraphs and quotations of a text whose layout is known."""
    tokens = tokenize(text, _story(text, layout))
    breaks = _breaks(text, layout, tokens)
    words, quoted = find_quoted(text, tokens, breaks, layout.speeches)
    marked = _with_all_marks(Tokens(words, tokens.starts, tokens.ends), quoted)
    words = marked.words

    # A mark that was added belongs to the paragraph of the speech that it opens or closes.
    openings = [quote.start for quote in quoted if not quote.opened]
    closings = [quote.end for quote in quoted if not quote.closed]
    moved = {i + bisect_left(openings, i) + bisect_left(closings, i + 1): kind for i, kind in breaks.items()}
    paragraphs = [i for i, kind in moved.items() if kind is Break.PARAGRAPH]
    sentences = sentence_starts(words, paragraphs)
    if inferred := infer_paragraphs(words, (i for i, kind in moved.items() if kind is Break.SENTENCE), sentences):
        paragraphs, sentences = paragraphs + inferred, sorted({*sentences, *inferred})

    marks = [i for i, word in enumerate(words) if word in ("“", "”")]
    quotes: list[Quote] = []
    for quote, opening, closing in zip(quoted, marks[::2], marks[1::2], strict=True):
        continues = quote.continues and bool(quotes) and quotes[-1].end == opening - 1
        if quote.label:
            label = bisect_right(marked.ends, quote.label[0]), bisect_left(marked.starts, quote.label[1])
            quotes.append(Quote(opening + 1, closing, continues, label))
        elif continues or not quote.closed or is_speech(words, opening + 1, closing):
            quotes.append(Quote(opening + 1, closing, continues))
    starts, ends = _array(marked.starts), _array(marked.ends)
    return Document(text, layout, words, starts, ends, _array(sentences), _array(sorted(paragraphs)), tuple(quotes))


def _array(values: list[int]) -> Indices:
    return np.array(values, dtype=np.int64)


def _story(text: str, layout: Layout) -> Iterator[tuple[int, int]]:
    """The stretches that are not skipped."""
    at = 0
    for skipped in sorted(layout.skipped, key=lambda skipped: skipped.start):
        if at < skipped.start:
            yield at, skipped.start
        at = max(at, skipped.end)
    yield at, len(text)


def _breaks(text: str, layout: Layout, tokens: Tokens) -> dict[int, Break]:
    """The line breaks that are more than a wrap, by the token that follows each."""
    if not tokens.words:
        return {}
    lines = split_lines(text, text.rfind("\n", 0, tokens.starts[0]) + 1, tokens.ends[-1])
    offsets = [(line.start, line.after) for line in lines if line.after]
    offsets += [(speech.label[0], Break.PARAGRAPH) for speech in layout.speeches]
    breaks: dict[int, Break] = {}
    for offset, kind in offsets:
        token = bisect_left(tokens.starts, offset)
        breaks[token] = max(kind, breaks.get(token, kind))
    for each in layout.skipped:
        token = bisect_left(tokens.starts, each.start)
        if (
            each.reason == PAGE_HEAD
            and token > 0
            and not ends_sentence("".join(tokens.words[max(token - 3, 0) : token]))
        ):
            breaks.pop(token, None)
    for offset in (0, *(chapter.start for chapter in layout.chapters)):
        breaks[bisect_left(tokens.starts, offset)] = Break.PARAGRAPH
    return {token: breaks[token] for token in sorted(breaks) if token < len(tokens.words)}


def _with_all_marks(tokens: Tokens, quoted: Iterable[Quoted]) -> Tokens:
    """The tokens, with one of no width wherever the source has no mark to open or close a quotation."""
    missing = []
    for quote in quoted:
        if not quote.opened:
            missing.append((quote.start, "“", tokens.starts[quote.start]))
        if not quote.closed:
            missing.append((quote.end, "”", tokens.ends[quote.end - 1]))
    words: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    done = 0
    for token, mark, offset in missing:
        words += [*tokens.words[done:token], mark]
        starts += [*tokens.starts[done:token], offset]
        ends += [*tokens.ends[done:token], offset]
        done = token
    return Tokens(words + tokens.words[done:], starts + tokens.starts[done:], ends + tokens.ends[done:])
