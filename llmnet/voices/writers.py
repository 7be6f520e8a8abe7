"""Decides who wrote each letter, and to whom, by a conditional logit over everyone in the book.

A first answer comes from each letter and the story around it. A second also sees the first, for that letter and its
neighbours: a letter that the story interrupts goes on in the same hand, and a reply turns the last letter round.
"""

from functools import cached_property
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from llmnet.lang.en import cues
from llmnet.lang.en.words import ROLES
from llmnet.text.document import Indices
from llmnet.voices.book import Book
from llmnet.voices.correspondents import find_roles
from llmnet.voices.mentions import NOBODY, UNNAMED
from llmnet.voices.network import Weights
from llmnet.voices.signatures import ONE_INITIAL, Signatures
from llmnet.voices.tables import listed, spread, table, weighted
from llmnet.voices.words import at, count, nearest, shifted

Tables = dict[str, np.ndarray]
"""For each feature, a value for each letter and person."""

ROUNDS = ("first", "second")
_NEAR, _FAR, _SAME_LETTER = 50, 500, 400
"""The tokens over which a cue fades, at two scales, and those over which one letter bears on the next."""
_IN_TURN = {
    word: writers
    for greeted, writers in (
        ("mother father", "son daughter"),
        ("son daughter", "mother father"),
        ("brother sister", "brother sister"),
        ("uncle aunt", "nephew niece"),
        ("nephew niece", "uncle aunt"),
        ("husband", "wife"),
        ("wife", "husband"),
    )
    for word in greeted.split()
}
"""What the writer is to someone whom they greet as a relative."""


class Letters:
    """A book's letters, and all about them that does not depend on whom the pronouns mean."""

    def __init__(self, book: Book) -> None:
        level, mentions = book.outer, book.mentions
        self.book, self.rows = book, np.flatnonzero(level.is_letter)
        frames = [level.utterances[row].frame for row in self.rows.tolist()]
        self.starts, self.ends = level.starts[self.rows], level.ends[self.rows]
        self.signatures = Signatures(book.words, mentions, frames)
        self.inside = level.spoken[mentions.starts] & at(level.is_letter, level.last_begun(mentions.starts))
        self.holder = self.starts.searchsorted(mentions.starts, side="right") - 1
        self.closes, self.greets = np.array([(e.closes, e.greets) for e in self.signatures.ends]).T

    def _held(self, marked: np.ndarray) -> csr_array:
        """A table by letter and mention of the marked mentions that each letter holds."""
        size = self.book.mentions.size
        return table(self.holder.clip(min=0), np.arange(size), marked * self.inside, (len(self.rows), size))

    def _nearest(self, marked: np.ndarray, scale: float, *, after: bool = False) -> csr_array:
        """A table by letter and mention of the three nearest marked ones outside the letters, fading with distance."""
        mentions, outside = self.book.mentions, np.flatnonzero(marked & ~self.inside)
        tokens, ranks = mentions.starts[outside], np.arange(3)
        # What stands between a letter's first marks, as in: "Dear Anne," wrote Diana, "...", comes before it.
        edge = tokens.searchsorted(np.minimum(self.starts + 60, self.ends))[:, None]
        places = edge + ranks if after else edge - 1 - ranks
        gaps = at(tokens, places) - self.ends[:, None] if after else self.starts[:, None] - at(tokens, places)
        lengths = np.append(0, (self.ends - self.starts).cumsum())  # other letters do not count as distance
        gaps -= abs(lengths[self.starts.searchsorted(at(tokens, places))] - lengths[after:][: len(self.rows), None])
        weights = ((places >= 0) & (places < len(tokens))) * 0.4**ranks / (1 + (gaps.clip(min=0) / scale) ** 2)
        shape = (len(self.rows), mentions.size)
        return table(np.arange(len(self.rows))[:, None], at(outside, places), weights, shape)

    def _relatives(self, roles: list[str]) -> csr_array:
        """A table by letter and mention of the mentions around each letter whose noun is its word for a relative."""
        words, mentions = self.book.words, self.book.mentions
        cells: list[tuple[int, int, float]] = []
        for letter, role in enumerate(roles):
            if role:
                nouns = words.among({*role.split(), *(word for word, first in ROLES.items() if first in role.split())})
                own = np.flatnonzero(nouns[mentions.head] & ~self.inside)
                weights = 1 / (1 + (self._gaps(letter, own) / _FAR) ** 2)
                cells += zip(repeat(letter), own.tolist(), (weights / (weights.sum() + 0.1)).tolist())
        return listed(cells, (len(roles), mentions.size))

    def _gaps(self, letter: int, some: Indices) -> Indices:
        """How many tokens before or after a letter some mentions stand."""
        starts = self.book.mentions.starts[some]
        return np.maximum(self.starts[letter] - starts, starts - self.ends[letter]).clip(min=0)

    def _presence(self, scale: float) -> np.ndarray:
        """How much each person is named around each letter."""
        mentions = self.book.mentions
        named = np.flatnonzero(mentions.named & ~self.inside)
        sums = [
            np.bincount(mentions.known[named], np.exp(-self._gaps(letter, named) / scale), self.book.size)
            for letter in range(len(self.rows))
        ]
        return np.log1p(3 * np.array(sums)) / 3

    @cached_property
    def by_mention(self) -> dict[str, csr_array]:
        """The features that are weights on mentions."""
        book, mentions, ends = self.book, self.book.mentions, self.signatures.ends
        tables = {}
        for name, marked in find_roles(book).items():
            tables[f"{name}, just before"] = self._nearest(marked, _NEAR)
            tables[f"{name}, before"] = self._nearest(marked, _FAR)
            tables[f"{name}, after"] = self._nearest(marked, 3 * _NEAR, after=True)
        words, offset = book.words, mentions.starts - at(self.starts, self.holder)
        greeted = words.covered([own.greeted for own in ends if own.greeted])[mentions.ends - 1]
        named = mentions.named & ~self.signatures.signing
        called = named & (book.address | greeted)
        # "Miss Fairfax's compliments", and "Petronius to Vinicius"
        leads = named & ~called & (offset == 0) & (count(words.among({"to"}), mentions.ends, mentions.ends + 1) > 0)
        formal = count(words.among({"compliments", "presents", "begs", "regrets"}), mentions.ends, mentions.ends + 3)
        leads |= named & (offset < 4) & (formal > 0)
        leads |= named & at(words.among({"i"}), mentions.starts - 2) & at(words.among({",", "am"}), mentions.starts - 1)
        return tables | {
            "bears the signature": self._held(mentions.named & self.signatures.signing),
            "called": self._held(called | (named & (offset < 6) & at(words.among({"to"}), mentions.starts - 1))),
            "named first": self._held(leads),
            "named inside": self._held(named & ~called & ~leads),
            "is that relative": self._relatives([own.signs_as or _IN_TURN.get(own.greets_as, "") for own in ends]),
            "is greeted as that relative": self._relatives([own.greets_as for own in ends]),
        }

    @cached_property
    def by_person(self) -> Tables:
        """The features that the names and the letters' own words give."""
        book, ends = self.book, self.signatures.ends
        people, shape = np.arange(book.size), (len(self.rows), book.size)
        signed = np.stack([self.signatures.fits(own.signature) for own in ends])
        greeted = np.stack([self.signatures.fits(own.greeted) for own in ends])
        unknown = np.array([own.signature is not None and not own.signs_as for own in ends]) & ~signed.any(axis=1)
        stranger = np.array([own.greeted is not None and not own.greets_as for own in ends]) & ~greeted.any(axis=1)
        sign = {"female": 1, "male": -1}
        genders = {
            "closing": [sign.get(cues.NOUN_GENDER.get(own.signs_as, ""), 0) for own in ends],
            "greeting": [sign.get(cues.NOUN_GENDER.get(own.greets_as, ""), 0) for own in ends],
        }
        words, nobody = book.words, people == NOBODY
        personal = count(words.among(cues.FIRST_PERSON | cues.SECOND_PERSON), self.starts, self.ends)
        printed = count(words.among(cues.PRINTED), self.starts - 100, self.starts) > 0
        narrator = book.narrator[words.paragraph[self.starts]]
        tables = {
            "signs": signed,
            "is greeted": greeted,
            **{f"named within {scale}": self._presence(scale) for scale in (300, 5000)},
            **{f"{name} agrees": np.outer(own, book.sounds) for name, own in genders.items()},
            "fame": book.fame,
            "narrates": (people == narrator[:, None]) & ~nobody,
            "is absent": (people == UNNAMED) & (narrator != UNNAMED)[:, None],
            "nobody": nobody,
            "nobody, and an unknown signature": np.outer(unknown, nobody),
            "nobody, and an unknown greeting": np.outer(stranger, nobody),
            "nobody, and impersonal": np.outer(personal == 0, nobody),
            "nobody, and printed": np.outer(printed & ~self.closes & ~self.greets, nobody),
            "nobody, and ungreeted": np.outer(~self.greets, nobody),
        }
        return {name: np.broadcast_to(values, shape) for name, values in tables.items()}

    def first_tables(self, beliefs: csr_array) -> Tables:
        """All that each letter and the story around it show."""
        tables = {name: np.minimum((weights @ beliefs).toarray(), 1) for name, weights in self.by_mention.items()}
        for values in tables.values():
            values[:, NOBODY] = 0
        signs, bears = self.by_person["signs"], tables.pop("bears the signature")
        tables["signs"] = np.maximum(signs, bears * (signs.max(axis=1, keepdims=True) < ONE_INITIAL))
        tables["is greeted"] = np.maximum(self.by_person["is greeted"], tables.pop("called"))
        # The "she" of "she wrote to Virginia" is not Virginia, whatever the pronoun seemed to mean.
        for name in ("writer, just before", "writer, before", "sender, just before", "actor, just before"):
            tables[name] *= (1 - tables["to, just before"]) * (1 - tables["is greeted"])
        # Whoever acts is the writer in a scene of writing, and the addressee in one of reading.
        words, told = self.book.words, ~self.book.outer.spoken
        edge = np.minimum(self.starts + 30, self.ends)
        since = [
            self.starts - nearest(words.among(verbs) & told, edge)[0]
            for verbs in (cues.WRITING - {"written", "writing"} | cues.SENDING, cues.READING | {"came", "brought"})
        ]
        writing = ((since[0] < since[1]) & (since[0] < 3 * _NEAR))[:, None]
        for name in ("actor, just before", "actor, after", "holder, just before"):
            tables[f"{name}, in writing"], tables[name] = tables[name] * writing, tables[name] * ~writing
        return self.by_person | tables

    def second_tables(self, first: Tables, answers: np.ndarray) -> Tables:
        """The same, with the first `answers`: the probabilities of each letter's writers, and of its addressees."""
        gaps = self.starts - shifted(self.ends, -1)
        near = (np.arange(len(gaps)) > 0) / (1 + (gaps / _SAME_LETTER) ** 2)
        goes_on = near * ~self.greets * ~shifted(self.closes, -1)
        order = np.arange(len(gaps))
        # The pieces of one letter, each of which goes on from the one before.
        depth = np.log(goes_on + 1e-9).cumsum()
        pieces = np.exp(-abs(depth[:, None] - depth)) * (order[:, None] != order)
        others = (order[:, None] != order) / (1 + ((self.starts[:, None] - self.starts) / 20_000) ** 2)
        known = answers * (np.arange(answers.shape[-1]) != NOBODY)
        same_addressee = (known[1] @ known[1].T) * (order[:, None] != order)
        tables = {"writes to that addressee": np.minimum(same_addressee @ known[0], 1)}
        tables["is answered"] = np.minimum(((known[1] @ known[0].T) * others) @ known[1], 1)
        for role, chances, sure in zip(("writer", "addressee"), known, answers**2, strict=True):
            tables[role] = chances
            tables[f"{role} of another piece"] = np.minimum(pieces @ sure, 1)
            tables[f"{role} of the last letter"] = (near - goes_on)[:, None] * np.roll(chances, 1, axis=0)
            tables[f"{role} of other letters"] = np.minimum(others @ chances, 1)
        return first | tables

    def chances(self, beliefs: csr_array, weights: Weights) -> np.ndarray:
        """The probabilities by role (writer, addressee), letter and person."""
        first = self.first_tables(beliefs)
        return answer(weights, ROUNDS[1], self.second_tables(first, answer(weights, ROUNDS[0], first)))

    def decided(
        self, talk: list[csr_array], beliefs: csr_array, weights: Weights, settled: np.ndarray
    ) -> list[csr_array]:
        """The speakers and addressees of all utterances, with the letters' put in, but for `settled` speakers."""
        level, sides = self.book.outer, []
        everyone = np.tile(np.arange(self.book.size), (len(self.rows), 1))
        spread_out = table(self.rows, np.arange(len(self.rows)), 1.0, (level.size, len(self.rows)))
        open_ = level.is_letter & ~settled, level.is_letter
        for side, chances, written in zip(talk, self.chances(beliefs, weights), open_, strict=True):
            sides.append(
                weighted(side, ~written) + weighted(spread_out @ spread(everyone, chances, self.book.size), written)
            )
        return sides


def answer(weights: Weights, round_: str, tables: Tables) -> np.ndarray:
    """The probabilities of each letter's writers, and of its addressees."""
    values = np.stack([tables[name] for name in weights[f"{round_} features"].tolist()], axis=-1, dtype=np.float32)
    return softmax(np.moveaxis(values @ weights[round_], -1, 0), axis=-1)
