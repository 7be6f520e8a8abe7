"""Finds the letters and tales that are set inside a story, with or without quotation marks."""

from dataclasses import dataclass

import numpy as np

from llmnet.lang.en import cues
from llmnet.text.document import Indices
from llmnet.trees import Classifier, Features
from llmnet.voices.model import Kind
from llmnet.voices.words import SAYING, Words, at, count, nearest, shifted

LIKELY, GOES_ON = 0.45, 0.2
"""The probability from which a block is a letter, and that from which a letter runs on into it or it is a tale."""
_OF_NEIGHBOURS = (
    *("length", "quoted", "first", "second", "third", "present", "saying", "capitals", "salutation"),
    *("closing", "signature", "dated", "documents", "opens chapter", "framed"),
)


@dataclass(frozen=True, slots=True)
class Inset:
    """A letter or a tale as a span of whole paragraphs, in tokens. It is `quoted` if it stands in quotation marks."""

    start: int
    end: int
    kind: Kind
    quoted: bool


def blocks_of(words: Words) -> Indices:
    """The edges of the book's blocks. A block is a paragraph, or the paragraphs that one quotation runs through."""
    continuing = words.paragraph[[quote.start for quote in words.document.quotes if quote.continues]]
    return np.delete(words.paragraph_edges, continuing[continuing > 0])


def _own_features(words: Words, edges: Indices) -> dict[str, np.ndarray]:
    starts, ends, length = edges[:-1], edges[1:], np.diff(edges)
    spoken, marks = words.document.spoken(), words.among("“”")
    told = ~spoken & ~marks
    first_end = words.paragraph_edges[words.paragraph[starts] + 1]
    last_start = words.paragraph_edges[words.paragraph[ends - 1]]
    head, tail = np.minimum(starts + 6, ends), np.maximum(ends - 16, starts)
    plain = ~words.capital & ~words.punctuation
    last_plain, _ = nearest(plain, ends)
    signed = np.maximum(last_plain + 1, starts)
    first, second = words.among(cues.FIRST_PERSON), words.among(cues.SECOND_PERSON)
    shares = {
        "quoted": ~told,
        "first": first,
        "second": second,
        "third": words.among(cues.THIRD_PERSON),
        "first unquoted": first & told,
        "second unquoted": second & told,
        "present": words.among(cues.PRESENT),
        "present unquoted": words.among(cues.PRESENT) & told,
        "past": words.among(cues.PAST),
        "capitals": words.capital,
        "questions": words.among("?!"),
        "contractions": words.among({"n't", "'ll", "'m", "'ve", "'re"}),
        "inner marks": words.among("‘"),
    }
    shouted = words.where(lambda word: word.isupper() and len(word) > 2)
    return {name: count(marked, starts, ends) / length for name, marked in shares.items()} | {
        "length": length,
        "paragraphs": words.paragraph[ends - 1] - words.paragraph[starts] + 1,
        "first length": first_end - starts,
        "last length": ends - last_start,
        "quotations": count(words.among("”"), starts, ends),
        "framed": marks[starts] + 2 * marks[ends - 1],
        "saying": count(words.among(SAYING) & told, starts, ends),
        "writes": count(words.among(cues.WRITING | cues.READING) & told, starts, ends),
        "documents": count(words.among(cues.DOCUMENTS) & told, starts, ends),
        "of writing": count(words.among(cues.WRITING | cues.DOCUMENTS), starts, ends),
        "salutation": count(words.among(cues.SALUTATIONS), starts, head) * (1 + (first_end - starts < 10)),
        "dash in head": count(words.among({"--", ":"}), starts, np.minimum(starts + 9, ends)),
        "shouted head": count(shouted, starts, head),
        "shouted tail": count(shouted, tail, ends),
        "dated": count(words.among(cues.DATES) | words.where(lambda word: word[:1].isdigit()), starts, head + 4),
        "closing": count(words.among(cues.CLOSINGS), np.maximum(ends - 25, starts), ends),
        "signature": count(words.capital, signed, ends) * (1 + (signed <= last_start)) * at(words.punctuation, signed),
        "bare name": (count(plain, last_start, ends) == 0) * count(words.capital, last_start, ends),
        "ends in comma": at(words.among({",", ":", "--"}), ends - 1 - marks[ends - 1]),
        "opens chapter": words.chapter[starts] != at(words.chapter, starts - 1),
    }


def inset_features(words: Words, edges: Indices) -> Features:
    """What each block, its neighbours and its book show."""
    own, starts, ends = _own_features(words, edges), edges[:-1], edges[1:]
    features = dict(own)
    for step in (-2, -1, 1, 2):
        features |= {f"{name} {step:+}": shifted(own[name], step) for name in _OF_NEIGHBOURS}
    told = ~words.document.spoken()
    _, opening = nearest(~told, starts)
    opening = np.where(opening < ends, opening, starts)
    lists = {"document": cues.DOCUMENTS, "writing": cues.WRITING, "reading": cues.READING}
    for name, listed in (lists | {"announcing": cues.ANNOUNCING, "account": cues.ACCOUNTS, "saying": SAYING}).items():
        marked = words.among(listed)
        features[f"since {name}"] = np.minimum(opening - nearest(marked & told, opening)[0], 2000)
        features[f"until {name}"] = np.minimum(nearest(marked & told, ends)[1] - ends, 2000)
        features[f"{name} before"] = count(marked, opening - 150, opening)
    announced = shifted(own["ends in comma"], -1).astype(bool)
    events = {
        "announced": announced & (features["since document"] < 80),
        "salutation": (own["salutation"] > 1) | ((own["salutation"] > 0) & (own["dash in head"] > 0)),
        "closing": (own["closing"] > 0) & ((own["bare name"] > 0) | (own["last length"] < 12)),
        "bare name": own["bare name"] > 0,
        "dialogue": (own["saying"] > 0) & (own["quotations"] > 0),
        "impersonal": (own["first"] + own["second"] == 0) & (own["length"] > 20),
        "chapter": own["opens chapter"],
    }
    blocks = np.arange(len(starts))
    for name, marked in events.items():
        features[f"blocks since {name}"] = np.minimum(blocks - nearest(marked, blocks + 1)[0], 60)
        features[f"blocks until {name}"] = np.minimum(nearest(marked, blocks)[1] - blocks, 60)
    for name in ("announced", "salutation"):
        ended = np.minimum.reduce([features[f"blocks since {end}"] for end in ("dialogue", "impersonal", "chapter")])
        features[f"open since {name}"] = ended - features[f"blocks since {name}"]
    for name in ("closing", "bare name"):
        begun = np.minimum(features["blocks until dialogue"], features["blocks until impersonal"])
        features[f"open until {name}"] = begun - features[f"blocks until {name}"]
    for name, listed in (("first", cues.FIRST_PERSON), ("second", cues.SECOND_PERSON)):
        marked = words.among(listed) & told
        features[f"{name} in book"] = np.full(len(starts), marked.sum() / max(told.sum(), 1))
        features[f"{name} around"] = count(marked, starts - 3000, ends + 3000) / (
            count(told, starts - 3000, ends + 3000) + 1
        )
    return features | {"announced": announced}


def with_neighbours(features: Features, letter: np.ndarray) -> Features:
    """The features, and a first opinion on whether the blocks around each one belong to a letter."""
    return {**features, **{f"letter {step:+}": shifted(letter, step) for step in (-3, -2, -1, 0, 1, 2, 3)}}


def find_insets(words: Words, first_look: Classifier, letters: Classifier, tales: Classifier) -> list[Inset]:
    """The letters and tales in text order. A tale can run on through several chapters."""
    edges = blocks_of(words)
    features = inset_features(words, edges)
    chances = letters.predict(with_neighbours(features, first_look.predict(features)))
    runs = np.cumsum(chances < GOES_ON)
    is_letter = (chances >= GOES_ON) & np.isin(runs, runs[chances > LIKELY])
    is_tale = (tales.predict(features) > GOES_ON) & (features["paragraphs"] > 1)
    signed = shifted(features["bare name"] * features["closing"], -1) > 0
    fresh = features["opens chapter"] | (signed & (features["salutation"] + features["dated"] > 0))
    insets: list[Inset] = []
    for block in np.flatnonzero(is_letter | is_tale).tolist():
        start, end = edges[block : block + 2].tolist()
        kind: Kind = "letter" if is_letter[block] else "tale"
        framed, share = features["framed"][block], features["quoted"][block]
        led_in = features["quotations"][block] == 1 and features["first unquoted"][block] == 0 and framed == 2
        quoted = bool(kind == "tale" or share > 0.6 or led_in)
        last = insets[-1] if insets and (insets[-1].end, insets[-1].kind) == (start, kind) else None
        if last and (not fresh[block] if kind == "letter" else framed % 2 and features["framed"][block - 1] != 0):
            # A signature or a dateline often stands outside the marks, and a letter can hold dialogue.
            start, quoted = last.start, last.quoted if last.end - last.start > end - start else quoted
            insets.pop()
        insets.append(Inset(start, end, kind, quoted))
    return insets
