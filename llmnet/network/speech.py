"""Who speaks how much, and to whom. Letters, tales and uncertain speakers are each counted apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import networkx as nx

from llmnet.cast.model import Cast, Speech
from llmnet.network.graph import make_graph
from llmnet.text.document import Document
from llmnet.voices.model import Kind

SURE = 0.7
"""The least confidence of a sure speaker. Below it, about half are wrong on PDNC."""

COUNTS = (
    "words", "turns", "uncertain_words", "uncertain_turns",
    "letters", "letter_words", "uncertain_letter_words", "tale_words", "uncertain_tale_words",
)  # fmt: skip
_WORD = re.compile(r"\w+(?:['’-]\w+)*")

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Turn:
    """One turn of speech, or one letter or tale. `words` are surely the speaker's, and `uncertain_words` are not."""

    speaker: str | None
    addressee: str | None
    kind: Kind
    chapter: int
    words: int
    uncertain_words: int


def find_turns(document: Document, speeches: Sequence[Speech]) -> tuple[Turn, ...]:
    """The turns that hold any word, in text order. One that changes its addressee counts once for each."""
    parts = defaultdict(list)
    for speech, chapter in zip(speeches, document.chapter_at([s.start for s in speeches]).tolist(), strict=True):
        addressee = None if speech.addressee == speech.speaker else speech.addressee
        parts[speech.turn, speech.speaker, addressee, speech.kind].append((speech, chapter))
    turns = []
    for (_, speaker, addressee, kind), members in parts.items():
        words: Counter[bool] = Counter()
        for speech, _ in members:
            is_sure = speaker is not None and (speech.confidence is None or speech.confidence >= SURE)
            words[is_sure] += len(_WORD.findall(document.text, speech.start, speech.end))
        if words.total():
            turns.append(Turn(speaker, addressee, kind, members[0][1], words[True], words[False]))
    return tuple(turns)


def count_speech(turns: Iterable[Turn], key: Callable[[Turn], Key]) -> defaultdict[Key, Counter[str]]:
    """The `COUNTS` for each value of `key`. A turn or a letter is sure if any of its words are."""
    counts: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    for turn in turns:
        own = counts[key(turn)]
        words = "words" if turn.kind == "speech" else f"{turn.kind}_words"
        own[words] += turn.words
        own[f"uncertain_{words}"] += turn.uncertain_words
        if turn.kind == "speech":
            own["turns" if turn.words else "uncertain_turns"] += 1
        elif turn.kind == "letter" and turn.words:
            own["letters"] += 1
    return counts


def count_addresses(turns: Iterable[Turn]) -> dict[tuple[str, str], Counter[str]]:
    """The `COUNTS` of each speaker and addressee, in that order, the pair with the most turns first."""
    pairs = count_speech(turns, lambda turn: (turn.speaker, turn.addressee))
    known = {(speaker, addressee): counts for (speaker, addressee), counts in pairs.items() if speaker and addressee}
    return dict(sorted(known.items(), key=lambda item: (-item[1]["turns"], -item[1]["words"])))


def speech_graph(cast: Cast, turns: Sequence[Turn]) -> nx.DiGraph:
    """An arc from each speaker to whomever they surely address, whose `weight` is its turns. All have the `COUNTS`."""
    graph = nx.DiGraph(make_graph(cast.characters, {}))
    by_speaker = count_speech(turns, lambda turn: turn.speaker)
    for node, values in graph.nodes.items():
        values.update({name: by_speaker[node][name] for name in COUNTS})
    for pair, counts in count_addresses(turns).items():
        if counts["turns"]:
            graph.add_edge(*pair, weight=counts["turns"], **{name: counts[name] for name in COUNTS})
    return graph


def words_by_chapter(turns: Iterable[Turn]) -> dict[tuple[str, str], Counter[int]]:
    """For each speaker and addressee, in that order, the words that are surely spoken in each chapter."""
    words: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for turn in turns:
        if turn.speaker and turn.addressee and turn.kind == "speech" and turn.words:
            words[turn.speaker, turn.addressee][turn.chapter] += turn.words
    return dict(words)
