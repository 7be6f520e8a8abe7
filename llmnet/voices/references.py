"""Gives every mention that is not a name to its person: through chains, the narrator and who is speaking."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from llmnet.annotations import Quotation
from llmnet.sites import Sites
from llmnet.voices.narrator import UNNAMED
from llmnet.voices.speakers import Guess, Turn

STRAY = 2000
"""Tokens beyond which a name used once or twice has more likely captured a chain than kept it."""

Owners = list[int | None]
"""The person of each mention. Numbers below `UNNAMED` stand for people who are no characters."""


def through_chains(sites: Sites, named: Owners, *, by_majority: bool) -> Owners:
    """Each mention goes to the nearest earlier name in its chain, or else the first; or to the chain's main person."""
    names: dict[int | None, list[int]] = defaultdict(list)
    for index, mention in enumerate(sites.mentions):
        if named[index] is not None and mention.chain is not None:
            names[mention.chain].append(index)
    main = {chain: Counter(named[i] for i in own).most_common(1)[0][0] for chain, own in names.items()}
    owners, uses = list(named), Counter(named)
    for index, mention in enumerate(sites.mentions):
        if owners[index] is None and mention.chain in names and not mention.plural:
            own = names[mention.chain]
            nearest = own[max(bisect_left(own, index) - 1, 0)]
            stray = uses[named[nearest]] < 3 and abs(sites.starts[index] - sites.starts[nearest]) > STRAY
            owners[index] = main[mention.chain] if by_majority else None if stray else named[nearest]
    return owners


def through_narrators(sites: Sites, owners: Owners, narrators: dict[int, int], *, overrule: set[int]) -> Owners:
    """Each "I" of the narration, and what is chained to it, goes to its chapter's narrator.

    One that a chain has given to somebody else stays so, except in the chapters of `overrule`.
    """
    own = sites.narrating.tolist()
    chains = {mention.chain for mention, narrates in zip(sites.mentions, own, strict=True) if narrates} - {None}
    return [
        narrators.get(chapter, owner)
        if (narrates and chapter in overrule) or (owner is None and (narrates or mention.chain in chains))
        else owner
        for mention, owner, narrates, chapter in zip(sites.mentions, owners, own, sites.chapter, strict=True)
    ]


def speaker_guesses(
    sites: Sites, owners: Owners, quotations: Sequence[Quotation], tags: Sequence[int | None]
) -> list[Guess | None]:
    """Each quotation's likeliest speaker: whoever its "I" is chained to, or else its speaker mention."""
    guesses: list[Guess | None] = []
    for quotation, tag in zip(quotations, tags, strict=True):
        if tag is None:
            guesses.append(None)
        elif (owner := owners[tag]) is not None:
            guesses.append((owner, quotation.confidence))
        else:
            chain = sites.mentions[tag].chain
            stranger = UNNAMED - 1 - (2 * tag if chain is None else 2 * abs(chain) + 1)
            # An unlinked "he" or "she" is more likely one of those talking than somebody new.
            guesses.append((stranger, quotation.confidence * (0.3 if sites.pronoun[tag] else 0.7)))
    for owner, person, quote in zip(owners, sites.pronoun, sites.quote, strict=True):
        if person == "I" and quote >= 0 and owner is not None:
            guesses[quote] = (owner, 1.0)
    return guesses


def through_turns(sites: Sites, owners: Owners, turns: Sequence[Turn]) -> Owners:
    """In speech, an unlinked "I" goes to the speaker, and "you" or "my dear" to the one spoken to."""
    turn_of = [turn for turn in turns for _ in turn.quotes]
    owners = list(owners)
    for index, (mention, person, quote) in enumerate(zip(sites.mentions, sites.pronoun, sites.quote, strict=True)):
        if quote >= 0 and owners[index] is None and (mention.chain is None or not person):
            turn = turn_of[quote]
            if person == "I":
                owners[index] = turn.speaker
            elif person == "you" or sites.address[index]:
                owners[index] = turn.addressee
    return owners
