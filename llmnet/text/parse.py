"""From a text to a `Document`."""

import numpy as np

from llmnet.text.document import Chapter, Document, Layout, Quote
from llmnet.text.tokens import tokenize


def parse_text(text: str, *, title: str = "", chapters: str | None = None) -> Document:
    """Read a story that is already in memory."""
    return make_document(text, Layout(title, (Chapter(1, "", 0, len(text)),), ()))


def make_document(text: str, layout: Layout) -> Document:
    """Tokenise a text whose layout is known."""
    tokens = tokenize(text, [(0, len(text))])
    source = tokens.words
    singles = source.count("‘") + sum(a == "'" and b[0].isupper() for a, b in zip(source, source[1:], strict=False))
    single = singles > source.count('"') / 2 + source.count("“")
    blank_lines = "\n\n" in text.replace("\r", "").strip()
    words: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    sentences, paragraphs, quotes = [], [], []
    opened: int | None = None
    dashed = inner = False

    def add(word: str, start: int, end: int) -> None:
        words.append(word)
        starts.append(start)
        ends.append(end)

    def close(start: int, end: int) -> None:
        nonlocal opened, dashed, inner
        if opened is None:
            opened = quotes[-1].end + 1 if quotes else 0
        if opened < len(words):
            quotes.append(Quote(opened, len(words)))
        add("”", start, end)
        opened, dashed, inner = None, False, False

    for i, (word, start, end) in enumerate(zip(source, tokens.starts, tokens.ends, strict=True)):
        last = ends[-1] if ends else 0
        breaks = text.count("\n", last, start) if i else 2
        before, after = source[i - 1] if i else ".", source[i + 1] if i + 1 < len(source) else ""
        line_ends = not after or "\n" in text[end : tokens.starts[i + 1]]
        mark = word in ("'‘’`" if single else '"“”')
        opens = word in "“‘`" or (word in "\"'" and not line_ends and (opened is None or breaks > 0))
        if mark and word in "'’" and before.isalpha() and before[-1] in "sno":
            mark = False
        elif mark and word == "'" and opens and not after[:1].isupper() and before != ",":
            mark = False
        dash = word == "--" and text[start] != "-" and (breaks > 0 or before == ":") and after[:1].isupper()
        if opened is not None and (breaks > 1 or (mark and opens) or (dashed and breaks) or dash):
            close(last, last)
        if breaks > 1 or (breaks and not blank_lines and opened is None):
            paragraphs.append(len(words))
            sentences.append(len(words))
        elif (words[-1] in ".!?" or (words[-1] in "”’)" and words[-2:-1] in (["."], ["!"], ["?"]))) and (
            word[0].isupper() or (mark and opens)
        ):
            sentences.append(len(words))
        if dash or (mark and opens):
            add("“", start, end)
            opened, dashed = len(words), dash
        elif mark:
            close(start, end)
        elif word in "‘“" or (word == '"' and not inner):
            add("‘", start, end)
            inner = True
        elif word in '’”"' and inner:
            add("’", start, end)
            inner = False
        else:
            add("'" if word == "’" else word, start, end)
    if opened is not None:
        close(ends[-1], ends[-1])
    arrays = (np.array(values, dtype=np.int64) for values in (starts, ends, sentences, paragraphs))
    return Document(text, layout, words, *arrays, tuple(quotes))  # type: ignore[call-arg]
