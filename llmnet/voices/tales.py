"""What the story around a tale says of who tells it."""

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang.en import cues
from llmnet.voices.book import Book
from llmnet.voices.tables import picked, table, weighted
from llmnet.voices.utterances import Level
from llmnet.voices.words import SAYING, at, count, nearest

_REACH, _FADING = 700, 60


def _around(book: Book, level: Level) -> tuple[csr_array, csr_array]:
    """How near each mention stands before each tale, and how near after it."""
    starts, tales, sides = book.mentions.starts, np.flatnonzero(level.is_tale), []
    for edge, low, high in ((level.starts, -_REACH, 0), (level.ends, 0, _REACH)):
        near = [np.arange(*starts.searchsorted([edge[tale] + low, edge[tale] + high])) for tale in tales]
        rows, columns = np.repeat(tales, [len(own) for own in near]), np.concatenate([tales[:0], *near])
        nearness = 1 / (1 + (np.abs(starts[columns] - edge[rows]) / _FADING) ** 2)
        sides.append(table(rows, columns, nearness, (level.size, len(starts))))
    return sides[0], sides[1]


def tale_tables(book: Book, level: Level, beliefs: csr_array, speakers: csr_array) -> dict[str, csr_array]:
    """Tables by utterance and person, which are empty but for tales. `speakers` holds the beliefs so far."""
    words, mentions = book.words, book.mentions
    told = ~level.spoken[mentions.starts]
    accounts = count(words.among(cues.ACCOUNTS), mentions.ends, mentions.ends + 5) > 0
    speaks = count(words.among(SAYING | cues.GOING_ON), mentions.ends, mentions.ends + 3) > 0
    cued = {"tells": told & (accounts | (speaks & mentions.subject)), "acts": told & mentions.subject}
    before, after = _around(book, level)
    last, _ = nearest(level.is_tale, np.arange(level.size))
    lately = level.is_tale / (1 + np.abs(level.starts - at(level.ends, last)) / _REACH)
    tables = {"told the last tale": picked(speakers, last, lately)}
    for name, marked in cued.items():
        own = weighted(beliefs, marked)
        tables |= {f"{name} before tale": (before @ own).sqrt(), f"{name} after tale": (after @ own).sqrt()}
    return tables
