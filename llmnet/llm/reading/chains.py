"""From the characters that a model found in each passage to the mentions and chains of a book."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from llmnet.annotations import Annotations, Gender, Mention, MentionKind, Quotation, ReadPassage, Span
from llmnet.lang.en.pronouns import person_of
from llmnet.llm.reading.names import NameFinder
from llmnet.llm.reading.passages import Passage
from llmnet.llm.reading.thin import check_mentions, check_misfits, check_named
from llmnet.llm.usage import Usage


@dataclass(frozen=True)
class Found:
    """A character as a reply gives it, with its mentions as spans of the passage's text."""

    names: Sequence[str]
    gender: Gender
    spans: Sequence[Span]


@dataclass(frozen=True)
class Chains:
    """A passage's mentions by their offsets in the book. Those before `start` are in its context."""

    start: int
    mentions: list[Mention]
    dropped: Usage
    quotations: Sequence[Quotation] = ()
    passage: ReadPassage | None = None


def read_chains(
    passage: Passage,
    found: Sequence[Found],
    misfits: int,
    *,
    offered: Collection[Span] | None,
    pronouns: Collection[str] = (),
) -> Chains:
    """The mentions of each character. Chains are indices into `found`; `misfits` counts mentions dropped before.

    A mention that holds or overlaps one of its character's names, as "poor Miss Taylor" does, becomes that name.
    `offered` are the spans that the model could choose from, if it was not free. A name outside them is added.
    """
    total = misfits + sum(len(character.spans) for character in found)
    check_misfits(misfits, total, "mentions must use the numbers of marks or of listed characters")
    finder = NameFinder(passage.text)
    owners: dict[Span, int] = {}
    for chain, character in enumerate(found):
        misfits += sum(owners.setdefault(span, chain) != chain for span in character.spans)
    bearers: dict[Span, set[int]] = defaultdict(set)
    absent = 0
    for chain, character in enumerate(found):
        for name in set(character.names):
            absent += not (places := finder.find(name))
            for span in places:
                bearers[span].add(chain)

    names, replaced = _names(finder, bearers, owners, offered)
    check_named(passage, names)
    # A name that was found for the model is no sign that it read so far.
    check_mentions(passage, owners, filter(finder.stands_alone, bearers), offered)
    kinds: dict[Span, tuple[MentionKind, int | None]] = {}
    for span, chain in owners.items():
        phrase = passage.text[slice(*span)].casefold()
        if span not in replaced:
            kinds[span] = "pronoun" if person_of(phrase) or phrase in pronouns else "nominal", chain
    kinds |= {span: ("name", bearer) for span, bearer in names.items()}
    mentions = [
        Mention(*passage.in_book(span), kind, bearer, "unknown" if bearer is None else found[bearer].gender)
        for span, (kind, bearer) in sorted(kinds.items())
    ]
    dropped = Usage(dropped_names=absent, dropped_numbers=misfits)
    return Chains(passage.span[0], mentions, dropped, passage=ReadPassage(*passage.span))


def _names(
    finder: NameFinder, bearers: dict[Span, set[int]], owners: dict[Span, int], offered: Collection[Span] | None
) -> tuple[dict[Span, int | None], set[Span]]:
    """Each name mention with its chain, and the marked mentions that they replace. Of overlapping names one stays."""
    marks = sorted(owners)
    widest = max((end - start for start, end in marks), default=0)
    names: dict[Span, int | None] = {}
    replaced: set[Span] = set()
    unclaimed: list[Span] = []
    done = 0
    for span in sorted(bearers, key=lambda span: (span[0], -span[1])):
        if span[0] < done:
            continue
        near = marks[bisect_left(marks, (span[0] - widest, 0)) : bisect_left(marks, (span[1], 0))]
        near = [mark for mark in near if mark[1] > span[0]]
        chain = owners.get(span)
        if chain is None:
            own = [mark for mark in near if owners[mark] in bearers[span]]
            chain = owners[min(own, key=lambda mark: mark[1] - mark[0])] if own else None
        if chain is not None:
            own = [mark for mark in near if owners[mark] == chain]
            replaced.update(own, (mark for mark in near if span[0] <= mark[0] and mark[1] <= span[1]))
            names[finder.with_titles(span, max(done, own[0][0]))] = chain
        elif finder.stands_alone(span):
            unclaimed.append(span)
        else:
            continue
        done = span[1]
    named = set(names.values())
    for span in unclaimed:
        # Where the model passed a name over, it means something else there, unless it is the character's only one.
        if (offered is not None and span not in offered) or named.isdisjoint(bearers[span]):
            names[span] = min(bearers[span]) if len(bearers[span]) == 1 else None
    return names, replaced


def join_passages(passages: Sequence[Chains]) -> tuple[Mention, ...]:
    """The book's mentions, each once, with chains numbered across passages.

    A passage's context is the end of the one before, so two replies can share mentions. A chain continues the earlier
    one with which it shares most, but two named chains need a name in common: a pronoun alone fuses no two people.
    """
    forest = _Forest()
    mentions: list[Mention] = []
    earlier: dict[Span, Mention] = {}
    for passage in passages:
        own = [mention for mention in passage.mentions if mention.start >= passage.start]
        named = {mention.chain for mention in own if mention.kind == "name"}
        chains = dict.fromkeys(mention.chain for mention in passage.mentions if mention.chain is not None)
        numbers: dict[int | None, int] = {chain: forest.add(chain in named) for chain in chains}
        shared: dict[tuple[int, int], list[bool]] = defaultdict(list)
        for mention in passage.mentions:
            before = earlier.get((mention.start, mention.end))
            if before and before.chain is not None and mention.chain is not None:
                shared[before.chain, numbers[mention.chain]].append(before.kind == mention.kind == "name")
        linked: set[int] = set()
        for pair, by_name in sorted(shared.items(), key=lambda item: (-sum(item[1]), -len(item[1]))):
            roots = set(map(forest.root, pair))
            if linked.isdisjoint(roots) and (any(by_name) or not all(forest.named[root] for root in roots)):
                forest.join(*pair)
            linked |= roots
        mentions += (renumbered := [replace(mention, chain=numbers.get(mention.chain)) for mention in own])
        earlier |= {(mention.start, mention.end): mention for mention in renumbered}
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    return tuple(m if m.chain is None else replace(m, chain=forest.root(m.chain)) for m in mentions)


class _Forest:
    """Chains as disjoint sets, each of which knows whether it holds a name."""

    def __init__(self) -> None:
        self._parents: list[int] = []
        self.named: list[bool] = []

    def add(self, named: bool) -> int:
        self._parents.append(len(self._parents))
        self.named.append(named)
        return self._parents[-1]

    def root(self, chain: int) -> int:
        while self._parents[chain] != chain:
            chain = self._parents[chain]
        return chain

    def join(self, earlier: int, later: int) -> None:
        first, second = self.root(earlier), self.root(later)
        self._parents[second] = first
        self.named[first] |= self.named[second]


def collect_chains(passages: Sequence[Chains]) -> tuple[Annotations, Usage]:
    """A book's mentions, chains and voices from those of its passages, and all that was dropped."""
    annotations = Annotations(
        join_passages(passages),
        quotations=tuple(quotation for chains in passages for quotation in chains.quotations),
        passages=tuple(chains.passage for chains in passages if chains.passage),
    )
    return annotations, sum((chains.dropped for chains in passages), Usage())
