"""A book's mentions as arrays, and the roster of people whom they may mean."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from llmnet.annotations import Link, Span
from llmnet.lang import alias_key
from llmnet.lang.en import cues
from llmnet.lang.en.names import Name, parse_name
from llmnet.lang.en.pronouns import PRONOUN_GENDER
from llmnet.sites import Sites
from llmnet.text.document import Indices
from llmnet.voices.model import Person, Unnamed
from llmnet.voices.tables import listed
from llmnet.voices.words import SAYING, Words, at, nearest

ALWAYS: tuple[Person | None, ...] = (None, Unnamed.NARRATOR)
"""The first rows of every roster: anyone who is no character, and the unnamed narrator."""
NOBODY, UNNAMED = ALWAYS.index(None), ALWAYS.index(Unnamed.NARRATOR)
SIGN = {"female": 1.0, "male": -1.0, "unknown": 0.0}
"""Gender as a number, so that a product says whether two agree."""
_AFTER_HEAD = frozenset("of who whom whose which that in with at from , --".split())


def through_chains(sites: Sites, named: Sequence[Person | None], *, by_majority: bool) -> list[Person | None]:
    """Each mention goes to the nearest earlier name in its chain, or else the first; or to the chain's main person."""
    names: dict[int | None, list[int]] = defaultdict(list)
    for index, mention in enumerate(sites.mentions):
        if named[index] is not None and mention.chain is not None:
            names[mention.chain].append(index)
    main = {chain: Counter(named[i] for i in own).most_common(1)[0][0] for chain, own in names.items()}
    owners = list(named)
    for index, mention in enumerate(sites.mentions):
        if owners[index] is None and mention.chain in names and not mention.plural:
            own = names[mention.chain]
            owners[index] = main[mention.chain] if by_majority else named[own[max(bisect_left(own, index) - 1, 0)]]
    return owners


class Mentions:
    """Arrays that run parallel to the mentions. People are rows of the roster, `people`.

    `known` is the person of each mention that came with one. `head` is the token of a description's noun.
    """

    def __init__(self, words: Words, sites: Sites, owners: Sequence[Person | None], others: Iterable[Person]) -> None:
        self.sites, self.size = sites, len(sites.mentions)
        self.people = list(dict.fromkeys([*ALWAYS, *owners, *others]))
        self.row = {person: row for row, person in enumerate(self.people)}
        self.known = np.array([self.row[owner] for owner in owners], dtype=np.int64)
        self.starts, self.ends = np.array(sites.starts, dtype=np.int64), np.array(sites.ends, dtype=np.int64)
        kinds = np.array([mention.kind for mention in sites.mentions], dtype=str)
        self.person = np.array([person or "" for person in sites.pronoun], dtype=str)
        self.is_name, self.is_pronoun = kinds == "name", self.person != ""
        self.is_first, self.is_second = self.person == "I", self.person == "you"
        self.is_third = np.isin(self.person, ["he", "she"])
        self.plural = np.array([mention.plural for mention in sites.mentions], dtype=bool)
        self.is_description = ~self.is_name & ~self.is_pronoun & ~self.plural
        self.named = (self.known != NOBODY) & ~self.is_pronoun
        self.read_gender = np.array([SIGN[mention.gender] for mention in sites.mentions])
        self.head = np.minimum(nearest(words.among(_AFTER_HEAD), self.starts + 1)[1], self.ends) - 1
        plain, _ = nearest(~words.among(cues.ENDEARMENTS), self.starts)
        pause = words.punctuation & ~words.among({"'", "-", "("})
        self.set_off = at(pause, plain) & at(pause, self.ends) & (self.ends - self.starts < 6)
        self.set_off &= ~self.is_pronoun & ~self.plural
        self.address = np.array(sites.address, dtype=bool)
        self.gender = self._stated_gender(words)
        self.subject, self.possessive = self._roles(words)
        self.names, self.bearers = self._names(words)
        self._by_span = {(None, m.end): index for index, m in enumerate(sites.mentions) if self.named[index]} | {
            (m.start, m.end): index for index, m in enumerate(sites.mentions)
        }

    def _stated_gender(self, words: Words) -> np.ndarray:
        """The gender that a pronoun or a noun states."""
        gender = np.zeros(self.size)
        for sex in ("female", "male"):
            nouns = words.among([noun for noun, own in cues.NOUN_GENDER.items() if own == sex])
            pronouns = np.isin(self.person, [person for person, own in PRONOUN_GENDER.items() if person and own == sex])
            gender[pronouns | (self.is_description & nouns[self.head])] = SIGN[sex]
        return gender

    def _roles(self, words: Words) -> tuple[np.ndarray, np.ndarray]:
        """Whether each mention looks like a subject, and whether like a possessor."""
        starts, ends = self.starts, self.ends
        possessive = at(words.among({"'s"}), ends) | (self.is_pronoun & words.among(cues.DETERMINERS)[starts])
        opens = at(words.among(cues.CLAUSE_OPENERS), starts - 1) | np.isin(starts, words.sentence_edges)
        inverted = at(words.among(SAYING), starts - 1) & at(words.punctuation, starts - 2)
        subject = np.where(self.is_pronoun, words.among(cues.SUBJECTS)[starts], (opens | inverted) & ~possessive)
        return subject & ~self.address, possessive

    def _names(self, words: Words) -> tuple[list[Counter[Name]], dict[str, int]]:
        """Each person's names with their counts, and the usual bearer of each alias."""
        uses = Counter(
            (" ".join(words.document.words[self.sites.starts[index] : self.sites.ends[index]]), int(self.known[index]))
            for index in np.flatnonzero(self.named & (self.is_name | (self.ends - self.starts < 4))).tolist()
        )
        names: list[Counter[Name]] = [Counter() for _ in self.people]
        for (alias, person), number in uses.items():
            names[person][parse_name(alias)] += number
        return names, {alias_key(alias): person for (alias, person), _ in reversed(uses.most_common())}

    def appositions(self, words: Words) -> tuple[Indices, Indices]:
        """The descriptions that stand in apposition to a name, as in "Dr. Lee, our teacher, waved", and those names."""
        names = np.flatnonzero(self.is_name & self.named & ~self.address)
        ending = np.full(words.size + 1, -1)
        ending[self.ends[names]] = names
        before, comma = at(ending + 1, self.starts - 1) - 1, words.among(",")
        closed = at(words.among(",.;"), self.ends) & ~at(words.among({"and", "or"}), self.ends + 1)
        opens = words.among({"the", "a", "an", *cues.DETERMINERS})[self.starts]
        own = np.flatnonzero(self.is_description & (before >= 0) & at(comma, self.starts - 1) & opens & closed)
        return own, before[own]

    def find(self, span: Span) -> int | None:
        """The mention with some offsets. A name may have gained or lost its first word since they were stored."""
        return self._by_span.get(span, self._by_span.get((None, span[1])))

    def links(self, links: Iterable[Link], sources: Mapping[Span, int] | None = None, size: int = 0) -> csr_array:
        """The links' probabilities, with a column for each mention, and a row for each mention or each of `sources`."""
        source = self.find if sources is None else sources.get
        found = [(source(link.source), self.find(link.target), link.probability) for link in links]
        cells = [(row, column, chance) for row, column, chance in found if row is not None and column is not None]
        return listed(cells, (self.size if sources is None else size, self.size))
