"""What the story around a letter, and its own first and last words, say of who wrote it and to whom."""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang import alias_key
from llmnet.lang.en import cues
from llmnet.voices.book import Book
from llmnet.voices.tables import listed, table, weighted
from llmnet.voices.utterances import Level
from llmnet.voices.words import at, count, nearest

_REACH, _FADING = 700, 150
_LONGEST_SIGNATURE = 8


def _around(book: Book, level: Level) -> tuple[csr_array, csr_array]:
    """How near each mention stands before each letter or tale, and how near after it."""
    starts, sides = book.mentions.starts, []
    insets = np.flatnonzero(level.is_letter | level.is_tale)
    for edge, low, high in ((level.starts, -_REACH, 0), (level.ends, 0, _REACH)):
        near = [np.arange(*starts.searchsorted([edge[inset] + low, edge[inset] + high])) for inset in insets]
        rows, columns = np.repeat(insets, [len(own) for own in near]), np.concatenate([insets[:0], *near])
        nearness = 1 / (1 + (np.abs(starts[columns] - edge[rows]) / _FADING) ** 2)
        sides.append(table(rows, columns, nearness, (level.size, len(starts))))
    return sides[0], sides[1]


def signatures(book: Book, level: Level) -> dict[str, csr_array]:
    """Whose name or initials the capitalised words at each letter's end are, and those at its start."""
    words, bearers, initials = book.words, defaultdict(set), defaultdict(set)
    for person, names in enumerate(book.mentions.names):
        for name in names:
            for word in name.words:
                bearers[word].add(person)
                initials[word[0]].add(person)
    plain = ~words.capital & ~words.punctuation
    cells: dict[str, list[tuple[int, int, float]]] = {
        "signed": [],
        "initialled": [],
        "greeted": [],
        "signed in full": [],
    }
    for letter in np.flatnonzero(level.is_letter).tolist():
        start, end = level.utterances[letter].frame
        # A postscript may follow the signature, which may also stand apart from the letter.
        edges = words.paragraph_edges[words.paragraph[start] + 1 : words.paragraph[end - 1] + 4].tolist()
        ends = [stop for stop in edges if stop <= end + 16][-7:] or [end]
        signed: list[str] = []
        for stop, last in zip(ends, nearest(plain, np.array(ends))[0].tolist(), strict=True):
            first = max(last + 1, stop - _LONGEST_SIGNATURE, start)
            own = alias_key(" ".join(words.document.words[first:stop]).replace(".", " ")).split()
            own = [word for word in own if word in bearers or (len(word) == 1 and word.isalpha())]
            apart = words.punctuation[first : first + 1].any() or words.paragraph[last] != words.paragraph[stop - 1]
            if own and apart and first > start + 3 and not (stop > end and plain[end:stop].sum() > 5):
                signed = own
        fitting = [bearers[word] if len(word) > 1 else initials[word] for word in signed]
        # The book may never give the first name that an initial stands for.
        spelt = [people for word, people in zip(signed, fitting, strict=True) if len(word) > 1] or fitting
        for person in sorted(set.intersection(*fitting) or set.intersection(*spelt)) if fitting else ():
            cells["signed in full"].append((letter, person, 0.3 if len("".join(signed)) == 1 else 1.0))
        for word in signed:
            key, people = ("signed", bearers[word]) if len(word) > 1 else ("initialled", initials[word])
            cells[key] += [(letter, person, 1 / len(signed) / len(people) ** 0.25) for person in sorted(people)]
        for token in range(start + 1, min(start + 25, end)):
            if words.capital[token] and not cues.SALUTATIONS.isdisjoint(
                word.lower() for word in words.document.words[max(token - 3, start) : token]
            ):
                cells["greeted"] += [
                    (letter, p, 1.0) for p in sorted(bearers.get(alias_key(words.document.words[token]), ()))
                ]
    return {name: listed(own, (level.size, book.size)) for name, own in cells.items()}


def letter_tables(book: Book, level: Level, beliefs: csr_array) -> dict[str, csr_array]:
    """Tables by utterance and person, which are empty but for letters and tales."""
    words, mentions = book.words, book.mentions
    starts, ends = mentions.starts, mentions.ends
    papers = words.among(cues.DOCUMENTS)
    of_papers = count(papers | words.among(cues.WRITING), starts - 14, ends + 10) > 0
    does = ~mentions.possessive
    cued = {
        "from": at(words.among({"from", "by"}), starts - 1) & of_papers,
        "to": at(words.among({"to", "for"}), starts - 1) & of_papers,
        "owns": mentions.possessive & (count(papers | words.among(cues.HANDWRITING), ends, ends + 3) > 0),
        "writes": does & (count(words.among(cues.WRITING), starts - 1, ends + 3) > 0) & mentions.subject,
        "reads": does & (count(words.among(cues.READING), ends, ends + 4) > 0),
        "gives": does & (count(words.among(cues.GIVING), ends, ends + 3) > 0) & of_papers,
        "tells": (count(words.among(cues.ACCOUNTS), ends, ends + 5) > 0) & ~level.spoken[starts],
        "hears": does
        & (count(words.among({"received", "receive", "came", "arrived", "addressed"}), starts - 3, ends + 3) > 0),
        "acts": mentions.subject & ~level.spoken[starts],
    }
    before, after = _around(book, level)
    tables = signatures(book, level)
    del tables["signed in full"]
    for name, marked in cued.items():
        own = weighted(beliefs, marked)
        tables |= {f"{name} before": (before @ own).sqrt(), f"{name} after": (after @ own).sqrt()}
    return tables
