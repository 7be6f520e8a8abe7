"""From the characters that a model found in each passage to the mentions and chains of a book."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from llmnet.annotations import Gender, Mention, MentionKind, Span
from llmnet.llm.names import NameFinder
from llmnet.llm.passages import Passage
from llmnet.llm.usage import Usage
from llmnet.names.pronouns import person_of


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


def read_chains(passage: Passage, found: Sequence[Found], misfits: int, pronouns: Collection[str] = ()) -> Chains:
    """The mentions of each character, and its names wherever the text has them. Chains are indices into `found`.

    A mention that holds or overlaps one of its character's names, as "poor Miss Taylor" does, becomes that name.
    `misfits` counts the mentions that were dropped before.
    """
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

    names, replaced = _names(finder, bearers, owners)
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
    return Chains(passage.span[0], mentions, Usage(dropped_names=absent, dropped_numbers=misfits))


def _names(
    finder: NameFinder, bearers: dict[Span, set[int]], owners: dict[Span, int]
) -> tuple[dict[Span, int | None], set[Span]]:
    """Each name mention with its chain, and the marked mentions that they replace. Of overlapping names one stays."""
    marks = sorted(owners)
    widest = max((end - start for start, end in marks), default=0)
    names: dict[Span, int | None] = {}
    replaced: set[Span] = set()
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
            names[span] = min(bearers[span]) if len(bearers[span]) == 1 else None
        else:
            continue
        done = span[1]
    return names, replaced


def join_passages(passages: Sequence[Chains]) -> tuple[Mention, ...]:
    """The book's mentions, each once, with chains numbered across passages.

    A passage's context is the end of the one before, so two replies can share mentions. A chain without a name is
    joined through them to the chain that continues it. Two named chains never are: that is for unification to decide.
    """
    parents: list[int] = []
    named: list[bool] = []
    mentions: list[Mention] = []
    chain_at: dict[Span, int] = {}

    def root(chain: int) -> int:
        while parents[chain] != chain:
            parents[chain] = parents[parents[chain]]
            chain = parents[chain]
        return chain

    for passage in passages:
        numbers: dict[int, int] = {}
        shared: Counter[tuple[int, int]] = Counter()
        for mention in passage.mentions:
            span, own = (mention.start, mention.end), mention.start >= passage.start
            if mention.chain is None:
                mentions += [mention] * own
                continue
            chain = numbers.setdefault(mention.chain, len(parents))
            if chain == len(parents):
                parents.append(chain)
                named.append(False)
            if own:
                mentions.append(replace(mention, chain=chain))
                chain_at[span] = chain
                named[chain] |= mention.kind == "name"
            elif span in chain_at:
                shared[chain_at[span], chain] += 1
        linked: set[int] = set()
        for pair, _ in shared.most_common():
            earlier, later = map(root, pair)
            if linked.isdisjoint(pair) and not (named[earlier] and named[later]):
                parents[later], named[earlier] = earlier, named[earlier] or named[later]
            linked.update(pair)
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    return tuple(m if m.chain is None else replace(m, chain=root(m.chain)) for m in mentions)
