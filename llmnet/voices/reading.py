"""Reads a book with its cast in hand: speakers and references in turn, each in the light of the other."""

import numpy as np
from scipy.sparse import csr_array

from llmnet.voices import network
from llmnet.voices.book import FIRM, Book
from llmnet.voices.fitted import Networks
from llmnet.voices.mentions import NOBODY
from llmnet.voices.network import Weights
from llmnet.voices.pronouns import ask_references, inherited, open_mentions
from llmnet.voices.tables import Question, picked, ranked, spread, table, weighted
from llmnet.voices.turns import Places, Talk, ask_speakers, settled_speakers
from llmnet.voices.utterances import Level
from llmnet.voices.words import at
from llmnet.voices.writers import Letters

CLASH, NAMED, BY_PRONOUN = 0.1, 10.0, 0.7
"""Factors for a candidate of the other gender and for one addressed by name, and the power that softens a tag such as
"he said", whose pronoun may be misread. They were chosen on PDNC's development novels."""
WALK_ON = 500
"""The tokens of a tale that halve the odds that its teller is no character. Long tales are too rare to learn this."""
_ITEMS_AT_ONCE = 2000


def _probabilities(weights: Weights, question: Question, items: np.ndarray) -> np.ndarray:
    """The network's answer for some items, by output, item and candidate."""
    parts, valid = [], question.valid
    for part in np.array_split(items, -(-len(items) // _ITEMS_AT_ONCE)):
        logits = network.scores(weights, *question.arrays(part), question.candidates[part])
        parts.append(network.softmax(np.moveaxis(logits, -1, 0), valid[part]))
    return np.concatenate(parts, axis=1)


def _take_turns(weights: Weights, question: Question, level: Level, possible: np.ndarray) -> np.ndarray:
    """The probabilities of each utterance's `possible` speakers, and those of its addressees."""
    everything, candidates = np.arange(level.size), question.candidates
    speakers, addressees = _probabilities(weights, question, everything)
    called, said_to, tag, by_name = (
        question.own[name](everything, candidates)[0] for name in ("calls", "said to", "tag", "tag by name")
    )
    addressees *= np.where((called * ~level.is_tale[:, None] + said_to >= 1) & (candidates != NOBODY), NAMED, 1)
    speakers[tag.any(axis=1) & ~by_name.any(axis=1)] **= BY_PRONOUN
    speakers[:, NOBODY] /= 1 + level.is_tale * (level.ends - level.starts) / WALK_ON
    speakers = np.where(possible.all(axis=1, keepdims=True), speakers, possible)
    odds = network.move_odds(weights, np.stack(list(question.shared.values()), axis=1, dtype=np.float32))
    chain = network.take_turns(speakers[:, None], addressees[:, None], candidates[:, None], odds[:, None])
    return np.array(chain)[:, :, 0]


class Reading:
    """The beliefs so far: `beliefs` by mention and person, and the `talk` at each level."""

    def __init__(self, book: Book) -> None:
        self.book, self.talk = book, dict[Level, Talk]()
        self.beliefs = self.first = inherited(book)
        self.letters = Letters(book) if book.outer.is_letter.any() else None

    def talk_at(self, level: Level) -> Talk:
        """What is believed of a level's utterances, which is nothing before they are heard."""
        nothing = csr_array((level.size, self.book.size), dtype=np.float32)
        return self.talk.get(level, Talk(nothing, nothing))

    def ask_speakers(self, level: Level) -> Question:
        """Who speaks each utterance of a level, and to whom?"""
        book = self.book
        if level is book.outer:
            narrators = book.narrator[book.words.paragraph[level.starts]]
            tellers = table(np.arange(level.size), narrators, 1.0, (level.size, book.size))
        else:
            tellers = picked(self.talk_at(book.outer).speakers, book.outer.last_begun(level.starts))
        return ask_speakers(book, level, self.beliefs, tellers, self.talk.get(level) if level is book.outer else None)

    def ask_references(self) -> Question:
        """Whom does each mention mean?"""
        talks = [self.talk_at(self.book.outer), self.talk_at(self.book.inner)]
        return ask_references(self.book, self.first, self.beliefs, talks)

    def hear(self, level: Level, weights: Weights, writers: Weights) -> None:
        """Decide a level's speakers and addressees, and with them each "I" and "you" in its utterances."""
        if not level.size:
            return
        book, mentions, question = self.book, self.book.mentions, self.ask_speakers(level)
        candidates = question.candidates
        person, votes = ranked(settled_speakers(book, level), 1)
        settled = (votes > 0) & (candidates == person).any(axis=1, keepdims=True)
        possible = ~settled | (candidates == person)
        chances = _take_turns(weights, question, level, possible)
        sides = [spread(candidates, side, book.size) for side in chances]
        if self.letters and level is book.outer:
            sides = self.letters.decided(sides, self.beliefs, writers, settled[:, 0])
        talk = self.talk[level] = Talk(*sides)
        holder, inside = level.last_begun(mentions.starts), level.spoken[mentions.starts] & ~book.settled
        calls = mentions.is_second | (book.address & ~open_mentions(book))
        self._believe(inside & mentions.is_first, picked(talk.speakers, holder))
        self._believe(inside & calls, picked(talk.addressees, holder))

    def refer(self, weights: Weights) -> None:
        """Decide whom the pronouns of the third person and the descriptions mean."""
        undecided = open_mentions(self.book)
        if undecided.any():
            question = self.ask_references()
            chances = np.zeros(question.candidates.shape, dtype=np.float32)
            chances[undecided] = _probabilities(weights, question, np.flatnonzero(undecided))[0]
            # The reader's links follow the sound of a name, so they can outweigh what the text says of its bearer.
            clash = self.book.mentions.gender[:, None] * self.book.stated[question.candidates] < -FIRM
            clash |= self.book.mentions.is_third[:, None] & self.book.is_they[question.candidates]
            chances[clash] *= CLASH
            chances /= chances.sum(axis=1, keepdims=True) + 1e-9
            self._believe(undecided, spread(question.candidates, chances, self.book.size))

    def _believe(self, chosen: np.ndarray, beliefs: csr_array) -> None:
        self.beliefs = weighted(self.beliefs, ~chosen) + weighted(beliefs, chosen)

    def _hear_again(self, networks: Networks) -> None:
        self.hear(self.book.outer, networks.speakers, networks.writers)
        self.hear(self.book.inner, networks.first_speakers, networks.writers)

    def run(self, networks: Networks) -> None:
        """Read the book through."""
        self.hear(self.book.outer, networks.first_speakers, networks.writers)
        self.refer(networks.first_references)
        self._hear_again(networks)
        self.refer(networks.references)
        self._hear_again(networks)
        # Whoever speaks is the "he" of "he said".
        places = Places(self.book, self.book.outer)
        tags = places.tag_after & places.says & open_mentions(self.book) & ~at(self.book.outer.is_letter, places.last)
        self._believe(tags, picked(self.talk_at(self.book.outer).speakers, places.last))
