"""Asks who wrote each letter, and to whom. The last few words before a letter, and its signature, say the most."""

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang.en import cues
from llmnet.text.document import Indices
from llmnet.voices.book import Book
from llmnet.voices.letters import signatures
from llmnet.voices.tables import Feature, Question, cell, picked
from llmnet.voices.utterances import Level
from llmnet.voices.words import at, count, nearest

_AS_FOR_SPEECH = (
    *("guess", "narrates", "nobody", "fame", "tag", "calls", "names", "speaks -1", "closing agrees", "is told of"),
    *("signed", "initialled", "greeted", "from before", "owns before", "writes before", "reads before"),
    *("gives before", "owns after"),
)
_ALSO_AFTER = ("owner", "subject", "name")
_NEAR, _SAME_LETTER = 70, 300


def _doers(book: Book, verbs: frozenset[str]) -> np.ndarray:
    """Whether each mention is the subject of one of some verbs."""
    words, mentions = book.words, book.mentions
    tokens = np.flatnonzero(words.among(verbs))
    following = mentions.starts.searchsorted(tokens)
    last, _ = nearest(mentions.subject, following)
    inverted = (at(mentions.starts, following) == tokens + 1) & at(words.punctuation, tokens - 1)
    near = at(words.sentence, at(mentions.starts, last)) == words.sentence[tokens]
    return np.isin(np.arange(mentions.size), np.where(inverted, following, last)[inverted | near])


def _last_words(book: Book, beliefs: csr_array) -> dict[str, csr_array]:
    """The nearest mention of each of some sorts, before each utterance and after its start."""
    words, mentions, level = book.words, book.mentions, book.outer
    starts, ends = mentions.starts, mentions.ends
    outside = ~(level.spoken[starts] & at(level.is_letter, level.last_begun(starts)))
    owns = mentions.possessive & (count(words.among(cues.DOCUMENTS | cues.HANDWRITING), ends, ends + 3) > 0)
    sorts = {
        "from": (count(words.among({"from", "by"}), starts - 2, starts) > 0) & ~mentions.possessive,
        "to": at(words.among({"to"}) | words.among(cues.WRITING), starts - 1) & ~mentions.possessive,
        "owner": owns & mentions.named,
        "holder": owns & ~mentions.named,
        "writer": _doers(book, cues.WRITING | {"sent", "answered"}),
        "reader": _doers(book, cues.READING),
        "giver": _doers(book, cues.GIVING),
        "subject": mentions.subject & ~level.spoken[starts],
        "name": mentions.named,
    }
    tables, first = {}, starts.searchsorted(level.starts)
    for name, marked in sorts.items():
        before, after = nearest(marked & outside, first)
        sides = {"last": (before, level.starts - at(starts, before))}
        if name in _ALSO_AFTER:
            sides["next"] = after, np.maximum(at(starts, after) - level.ends, 0)
        for side, (rows, gap) in sides.items():
            tables[f"{side} {name}"] = picked(beliefs, rows, level.is_letter / (1 + (gap / _NEAR) ** 2))
    return tables


def _follows(level: Level) -> tuple[Indices, np.ndarray]:
    """For each letter, the letter before it, and how closely it follows on that."""
    earlier, _ = nearest(level.is_letter, np.arange(level.size))
    return earlier, level.is_letter / (1 + ((level.starts - at(level.ends, earlier)) / _SAME_LETTER) ** 2)


def last_writer(level: Level, speakers: csr_array) -> Feature:
    """How likely each candidate is to have written the letter just before."""
    return cell(picked(speakers, *_follows(level)))


def ask_writers(book: Book, beliefs: csr_array, as_speech: Question) -> Question:
    """The question of who speaks, put anew for letters. One that the story interrupts goes on in the same hand."""
    level = book.outer
    signed = signatures(book, level)["signed in full"]
    later = nearest(level.is_letter, np.arange(level.size) + 1)[1]
    fresh = count(book.words.among(cues.SALUTATIONS), level.starts, level.starts + 12) > 0
    goes_on = at(_follows(level)[1] * ~fresh, later) * (signed.sum(axis=1) == 0)
    tables = _last_words(book, beliefs) | {"signed in full": signed, "signs later": picked(signed, later, goes_on)}
    own = {name: as_speech.own[name] for name in _AS_FOR_SPEECH} | {name: cell(t) for name, t in tables.items()}
    return Question(as_speech.candidates, as_speech.shared, own)
