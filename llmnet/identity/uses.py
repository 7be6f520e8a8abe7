"""Each use of a name, with what unification needs to know about it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from llmnet.annotations import Gender, PassageGraph
from llmnet.lang.en.names import Name, parse_name
from llmnet.lang.en.pronouns import PRONOUN_GENDER
from llmnet.lang.en.titles import EPITHETS
from llmnet.sites import Sites
from llmnet.text.document import Document

TELLER = 2**40
"""Stands for a use of the narrator's name where a speech tag says "I"."""


@dataclass(frozen=True, slots=True)
class Use:
    """A name at a token. Two uses share a `clause` when they stand in one sentence and one voice.

    Three fields point to the uses that speech tags give, or are -1: the `speaker` of the quotation that holds this
    name; its `hearer`, if the name calls on someone; and, if this use is itself a tag's, its `partner` in the talk.
    """

    alias: str
    name: Name
    token: int
    clause: int
    chain: int | None
    gender: Gender
    speaker: int = -1
    hearer: int = -1
    partner: int = -1
    before: str = ""
    """The word before the name proper, in lower case."""
    spoken: bool = False
    chapter: int = 0


def majority(votes: Counter[Gender], share: float = 0.75) -> Gender:
    """The gender that most of the known votes agree on, if enough of them do."""
    enough = max(share * (votes["female"] + votes["male"]), 1)
    return "female" if votes["female"] >= enough else "male" if votes["male"] >= enough else "unknown"


def uses_of(document: Document, sites: Sites, names: Sequence[int], voices: Sequence[tuple[int, int]]) -> list[Use]:
    """The uses of the mentions numbered in `names`, given each quotation's speaker and hearer.

    A use of unknown gender takes that of its chain's pronouns.
    """
    pronouns: dict[int | None, Counter[Gender]] = defaultdict(Counter)
    for mention, person in zip(sites.mentions, sites.pronoun, strict=True):
        if mention.chain is not None and person in PRONOUN_GENDER:
            pronouns[mention.chain][PRONOUN_GENDER[person]] += 1
    of_chain = {chain: majority(genders) for chain, genders in pronouns.items()}
    marks = [edge for quote in document.quotes for edge in (quote.start, quote.end)]
    clauses = np.searchsorted(np.union1d(document.sentences, marks), sites.starts, side="right").tolist()
    partners = {speaker: hearer for speaker, hearer in voices if speaker != hearer >= 0}
    uses: list[Use] = []
    for index in names:
        mention = sites.mentions[index]
        alias = document.phrase(mention.start, mention.end)
        gender = of_chain.get(mention.chain, "unknown") if mention.gender == "unknown" else mention.gender
        token, quote = sites.starts[index], sites.quote[index]
        speaker, hearer = voices[quote] if quote >= 0 else (-1, -1)
        before = document.words[token - 1].lower() if token else ""
        first, *rest = alias.lower().split() or [""]
        before = first if rest and first in EPITHETS and before != "the" else before
        context = (speaker, hearer if sites.address[index] else -1, partners.get(len(uses), -1), before, quote >= 0)
        uses.append(
            Use(alias, parse_name(alias), token, clauses[index], mention.chain, gender, *context, sites.chapter[index])
        )
    return uses


def uses_of_graphs(document: Document, graphs: Sequence[PassageGraph]) -> tuple[list[Use], list[tuple[int, int]]]:
    """One use for each alias of each vertex, with a chain for each vertex, and each chain's graph and vertex."""
    uses: list[Use] = []
    vertices: list[tuple[int, int]] = []
    for number, graph in enumerate(graphs):
        token = int(document.token_at(graph.start))
        for index, vertex in enumerate(graph.characters):
            chain = len(vertices)
            uses += [Use(alias, parse_name(alias), token, chain, chain, vertex.gender) for alias in vertex.aliases]
            vertices.append((number, index))
    return uses, vertices
