"""All that is fixed about a book before any speaker or pronoun is decided."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from llmnet.annotations import Annotations, Link
from llmnet.pairs import token_spans
from llmnet.sites import Sites
from llmnet.text.document import Document
from llmnet.voices.fitted import Finders
from llmnet.voices.gender import singular_they, weigh_clues
from llmnet.voices.insets import find_insets
from llmnet.voices.mentions import NOBODY, UNNAMED, Mentions, through_chains
from llmnet.voices.model import Person, Unnamed
from llmnet.voices.narrators import find_narrators, set_inside
from llmnet.voices.stated import tellers, with_tellers
from llmnet.voices.tables import table, weighted
from llmnet.voices.utterances import Level, find_utterances
from llmnet.voices.words import Words

FIRM = 0.5
"""How clearly the text must state a gender, from 0 to 1, for the sound of the name to count no longer."""
CHAINED = 0.9
"""What a link in a chain is taken to be worth, where the reader's own guesses were not stored."""


class Book:
    """`settled` marks the mentions whose person, in `person`, is not in question. The others' is `NOBODY` there.

    `narrator` is given by paragraph, `evidence` of gender by person, and `antecedents` by pair of mentions.
    `stated` is the gender that the text shows, and `heard` that which the reader takes from the name, from -1 to 1.
    Training knows who the `unnamed` narrator is.
    """

    def __init__(
        self,
        document: Document,
        annotations: Annotations,
        sites: Sites,
        owners: Sequence[Person | None],
        finders: Finders,
        unnamed: Person = Unnamed.NARRATOR,
        *,
        by_majority: bool = False,
    ) -> None:
        self.annotations, self.trusted = annotations, by_majority or not annotations.weak_chains
        if self.trusted:
            owners = through_chains(sites, owners, by_majority=by_majority)
        self.words = words = Words(document)
        self.mentions = mentions = Mentions(words, sites, owners, [unnamed])
        self.size = len(mentions.people)
        spans = token_spans(document, [(quotation.start, quotation.end) for quotation in annotations.quotations])
        quotes = [(start, end) for start, end in spans.tolist()] or [(q.start, q.end) for q in document.quotes]
        insets = set_inside(words, find_insets(words, finders.openings, finders.closings, finders.tales))
        self.outer, self.inner = find_utterances(words, [quote for quote in quotes if quote[0] < quote[1]], insets)
        self.address = mentions.address | (
            mentions.set_off & words.covered([(i.start, i.end) for i in insets])[mentions.starts]
        )
        self.narrator = find_narrators(words, mentions, ~self.outer.spoken, finders.narrators)
        self.tellers = tellers(annotations, mentions)
        self.narrator = with_tellers(self.narrator, words, mentions, self.tellers)
        self.narrator[self.narrator == UNNAMED] = mentions.row[unnamed]
        self.evidence = weigh_clues(words, mentions, finders.genders)
        self.stated = np.tanh((self.evidence[:, 0] - self.evidence[:, 1]) / (2 + self.evidence.min(axis=1)))
        uses = np.bincount(mentions.known, mentions.named, self.size)
        self.heard = np.bincount(mentions.known, mentions.read_gender * mentions.named, self.size) / (uses + 0.2)
        self.sounds = np.where(np.abs(self.stated) > FIRM, self.stated, self.heard)
        self.fame = np.log1p(uses) / np.log(2 + uses.max())
        self._settle()
        links = mentions.links(annotations.antecedents) if annotations.antecedents else self._chain_links()
        # The reader learnt from labels that leave appositions unlinked.
        apposed = table(*mentions.appositions(words), CHAINED, links.shape)
        self.antecedents = weighted(links, 1 - apposed.sum(axis=1)) + apposed
        self.speaker_links = {level: self._speaker_links(level) for level in (self.outer, self.inner)}

    def _settle(self) -> None:
        mentions = self.mentions
        narrator = self.narrator[self.words.paragraph[mentions.starts]]
        narrating = mentions.is_first & ~self.outer.spoken[mentions.starts]
        self.person = np.where(narrating & (mentions.known == NOBODY), narrator, mentions.known)
        self.settled = narrating | (mentions.known != NOBODY)
        self.is_they = np.zeros(self.size, dtype=bool)
        if self.trusted:
            chains = [mention.chain for mention in mentions.sites.mentions]
            linked = np.array([chain is not None for chain in chains], dtype=bool)
            own = {chains[index] for index in [*np.flatnonzero(narrating & linked).tolist(), *self.tellers.values()]}
            joins = np.array([chain in own for chain in chains], dtype=bool) & ~self.settled
            self.person[joins] = narrator[joins]
            self.settled |= joins | (linked & (mentions.is_pronoun | ~self.address))
        else:
            for index, person in singular_they(self.words, mentions, self.evidence).items():
                self.person[index], self.settled[index], self.is_they[person] = person, True, True

    def _chain_links(self) -> csr_array:
        chains = defaultdict(list)
        for index, mention in enumerate(self.mentions.sites.mentions):
            chains[mention.chain].append(index)
        chains.pop(None, None)
        sources, targets = [i for own in chains.values() for i in own[1:]], [i for o in chains.values() for i in o[:-1]]
        return table(sources, targets, CHAINED, (self.mentions.size,) * 2)

    def _speaker_links(self, level: Level) -> csr_array:
        """The reader's guesses at the mention that stands for each utterance's speaker."""
        quotations = self.annotations.quotations
        links = self.annotations.speakers or [
            Link((q.start, q.end), q.speaker, q.confidence) for q in quotations if q.speaker
        ]
        numbers = {start: number for number, start in enumerate(level.starts.tolist())}
        firsts = self.words.document.token_at([quotation.start for quotation in quotations]).tolist()
        sources = {(q.start, q.end): numbers[at] for q, at in zip(quotations, firsts, strict=True) if at in numbers}
        return self.mentions.links(links, sources, level.size)
