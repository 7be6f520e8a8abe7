"""Joins people whose names have nothing in common: a bride's two surnames, or names that chains keep linking."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from llmnet.cast.evidence import Usage
from llmnet.cast.groups import Group, Question, opposite
from llmnet.cast.uses import Use
from llmnet.names.parsing import Name, compatible
from llmnet.text.document import Indices

_WEDDING = frozenset("marry marries married marrying marriage wedding wedded wife bride engaged engagement".split())
WEDDING_REACH = 25


def _rivals(one: Group, other: Group) -> bool:
    """Whether both have a name of the same shape, such as Miss and a surname, and these differ."""
    return any(
        (len(a.words) > 1 and len(b.words) > 1 and a.words[0] != b.words[0])
        or (a.station is not None and a.station == b.station and not compatible(a, b))
        for a in one.names
        for b in other.names
    )


def _linked(uses: Sequence[Use], usage: Usage, people: list[Group]) -> Iterator[tuple[Group, Group, bool, Question]]:
    chains: dict[int, dict[Group, None]] = defaultdict(dict)
    for person in people:
        for chain in (uses[index].chain for index in person.members):
            if chain is not None:
                chains[chain][person] = None
    spread = Counter(person for bearers in chains.values() for person in bearers)
    shared = Counter(pair for bearers in chains.values() if len(bearers) < 8 for pair in combinations(bearers, 2))
    for (one, other), count in shared.most_common():
        evidence = usage.compare(one.members, other.members)
        if opposite(one, other) or evidence.linked < 0.75 * evidence.near:
            continue
        enough = count >= 3 or (not _rivals(one, other) and 2 * count >= min(spread[one], spread[other]))
        # Where the names are alike, the rules have already weighed these chains.
        alike = any(compatible(a, b) for a in one.names for b in other.names)
        merge = enough and (not alike or evidence.linked == evidence.near)
        reason = "coreference links the two names"
        yield one, other, merge, Question("merged" if merge else "apart", (one.main, other.main), reason)


def _styled(uses: Sequence[Use], person: Group, station: str) -> tuple[Name, Indices] | None:
    name = next((name for name, _ in person.names.most_common() if name.station == station and name.words), None)
    return name and (name, np.array([index for index in person.members if uses[index].name == name]))


def _brides(
    words: list[str], uses: Sequence[Use], usage: Usage, people: list[Group]
) -> Iterator[tuple[Group, Group, bool, Question]]:
    """A Miss who is named with a man and a wedding, and is no longer called Miss once there is a Mrs. of his name."""
    owner = {int(index): person for person in people for index in person.members}
    maidens = {person: styled for person in people if (styled := _styled(uses, person, "unmarried"))}
    weddings: dict[str, dict[Group, list[int]]] = defaultdict(lambda: defaultdict(list))
    for token in (token for token, word in enumerate(words) if word in _WEDDING):
        around = range(*np.searchsorted(usage.tokens, [token - WEDDING_REACH, token + WEDDING_REACH]))
        for bride in dict.fromkeys(owner[index] for index in around if owner[index] in maidens):
            for surname in dict.fromkeys(word for index in around for word in uses[index].name.words[-1:]):
                weddings[surname][bride].append(token)
    for wife in people:
        if wife in maidens or not (styled := _styled(uses, wife, "married")):
            continue
        married, as_wife = styled
        ranked = []
        for bride, tokens in weddings[married.words[-1]].items():
            maiden, as_maiden = maidens[bride]
            earlier = float((as_maiden < np.quantile(as_wife, 0.15)).mean())
            evidence = usage.compare(bride.members, wife.members)
            if maiden.words[-1] != married.words[-1] and earlier > 0.5 and evidence.together <= 1 + 0.1 * evidence.near:
                sure = earlier > 0.7 and len(tokens) >= 2 and min(len(as_maiden), len(as_wife)) >= 5
                ranked.append((earlier * len(tokens), sure, bride, maiden, tokens))
        ranked.sort(key=lambda entry: -entry[0])
        for score, sure, bride, maiden, tokens in ranked[:1]:
            merge = sure and all(score > 1.5 * rival[0] for rival in ranked[1:])
            reason = "the first name gives way to the second, and is used in talk of that marriage"
            yield (
                bride,
                wife,
                merge,
                Question("merged" if merge else "apart", (maiden, married), reason, (*tokens[:2],)),
            )


def join_other_names(
    words: list[str], uses: Sequence[Use], usage: Usage, people: list[Group]
) -> tuple[list[Group], list[Question]]:
    """The people after these merges, and every such merge that was made or considered."""
    into: dict[Group, Group] = {}

    def final(person: Group) -> Group:
        return final(into[person]) if person in into else person

    questions = []
    for one, other, merge, question in [*_linked(uses, usage, people), *_brides(words, uses, usage, people)]:
        questions.append(question)
        one, other = sorted((final(one), final(other)), key=lambda person: -len(person.members))
        if merge and one is not other and not opposite(one, other):
            one.absorb(other)
            into[other] = one
    return [person for person in people if person not in into], questions
