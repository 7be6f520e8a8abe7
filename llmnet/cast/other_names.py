"""Joins people whose names have nothing in common, on the evidence of chains, of who answers, or of a wedding."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from llmnet.cast.evidence import Usage
from llmnet.cast.groups import Group, Question, opposite
from llmnet.cast.sorts import Sort
from llmnet.cast.uses import Use
from llmnet.names.parsing import Name, compatible, rivals
from llmnet.text.document import Indices

_WEDDING = frozenset("marry marries married marrying marriage wedding wedded wife bride engaged engagement".split())
WEDDING_REACH = 35


class _Proposal(NamedTuple):
    one: Group
    other: Group
    sure: bool
    reason: str
    names: tuple[Name, Name] | None = None
    tokens: Sequence[int] = ()


class _Joiner:
    def __init__(self, uses: Sequence[Use], usage: Usage, sorts: dict[Name, Sort], people: list[Group]) -> None:
        self.uses, self.usage, self.sorts, self.people = uses, usage, sorts, people
        self.owner = {index: person for person in people for index in person.members.tolist()}

    def _parts(self, person: Group) -> set[str]:
        """The parts of a name that a person is known by."""
        parts = {Sort.FULL: {"first", "last"}, Sort.FIRST: {"first"}}
        if 2 * sum(self.uses[index].before == "the" for index in person.members[:50]) > len(person.members[:50]):
            return {"description"}
        usual = [name for name, count in person.names.items() if count > 1 or len(person.members) < 30]
        if not any(name.titles or len(name.words) > 1 for name in usual):
            return {"first"}
        return {part for name in usual if name.words for part in parts.get(self.sorts[name], {"last"})}

    def _complementary(self, one: Group, other: Group) -> bool:
        """Whether one lacks what the other has, as "Lucy" and "Miss Honeychurch" do."""
        return not self._parts(one) & self._parts(other)

    def linked(self) -> Iterator[_Proposal]:
        """People whose names share most of the chains that they could share."""
        chains: dict[int, dict[Group, None]] = defaultdict(dict)
        for index, use in enumerate(self.uses):
            if use.chain is not None:
                chains[use.chain][self.owner[index]] = None
        spread = Counter(person for bearers in chains.values() for person in bearers)
        rank = {person: number for number, person in enumerate(self.people)}
        small = (sorted(bearers, key=rank.__getitem__) for bearers in chains.values() if len(bearers) < 8)
        for (one, other), count in Counter(
            pair for bearers in small for pair in combinations(bearers, 2)
        ).most_common():
            share = count / min(spread[one], spread[other])
            if share <= 0.1:
                continue
            evidence = self.usage.compare(one.members, other.members)
            always = evidence.linked == evidence.near and evidence.against <= evidence.linked
            if not always and (evidence.linked < 0.5 * evidence.near or evidence.against > 0.2 * evidence.linked):
                continue
            pairs = [(a, b) for a in one.names for b in other.names]
            described = [self._parts(one), self._parts(other)].count({"description"})
            if described == 2 or (described and count < 3):
                continue
            if any(rivals(a, b) for a, b in pairs):
                sure = always and count >= 3
            elif any(compatible(a, b) for a, b in pairs):
                sure = always and share >= 0.5  # the rules have weighed these chains, and found more against
            else:
                slight = always and min(len(one.members), len(other.members)) < 3
                sure = count >= 3 or (share >= 0.5 and (slight or self._complementary(one, other)))
            yield _Proposal(one, other, sure, "coreference links the two names")

    def answering(self) -> Iterator[_Proposal]:
        """People who are called by one name and answer under another."""
        for called in self.people:
            hearers = self.usage.hearers[called.members]
            answers = Counter(self.owner[hearer] for hearer in hearers[hearers >= 0].tolist())
            # A name that is only ever called, and never told of, needs little to find its bearer.
            fleeting = len(hearers) <= 8 and all(self.uses[index].spoken for index in called.members)
            for hearer, count in answers.most_common(2):
                if hearer is called or count < max(2 - fleeting, 0.4 * answers.total(), min(15, 2 * answers[called])):
                    continue
                evidence = self.usage.compare(called.members, hearer.members)
                if self._complementary(called, hearer) and "description" not in self._parts(called) | self._parts(
                    hearer
                ):
                    alike = called.gender == hearer.gender != "unknown"
                    sure = count >= 3 or (fleeting and alike and count > 0.6 * answers.total() and not evidence.against)
                elif count > 1:
                    sure = count >= 8 and evidence.against <= 0.35 * evidence.answered + 0.05 * evidence.linked
                else:
                    continue
                if evidence.against <= 0.6 * evidence.answered:
                    yield _Proposal(called, hearer, sure, "when the first name is called, the second person answers")

    def _styled(self, person: Group, station: str) -> tuple[Name, Indices] | None:
        name = next((name for name, _ in person.names.most_common() if name.station == station and name.words), None)
        return (name, np.array([i for i in person.members if self.uses[i].name == name])) if name else None

    def namesakes(self) -> Iterator[_Proposal]:
        """Women with one first name and two surnames, of which the first gives way to one that is also a Mrs."""
        women = defaultdict(list)
        for person in self.people:
            full = next((name for name, n in person.names.most_common() if len(name.words) > 1 and n >= 3), None)
            if full and person.gender == "female":
                women[full.words[0]].append(
                    (np.array([i for i in person.members if self.uses[i].name == full]), person)
                )
        for (early, maiden), (late, wife) in (pair for same in women.values() for pair in permutations(same[:5], 2)):
            gives_way = np.quantile(early, 0.7) < np.quantile(late, 0.3)
            if gives_way and self._styled(wife, "married") and not self._styled(maiden, "married"):
                sure = len(early) >= 5 and not self.usage.compare(maiden.members, wife.members).together
                names = self.uses[early[0]].name, self.uses[late[0]].name
                yield _Proposal(
                    maiden, wife, sure, "the first name stays and the surname changes, as in marriage", names
                )

    def _weddings(self, words: list[str], maidens: Container[Group]) -> dict[str, dict[Group, list[int]]]:
        """By surname, the tokens at which it stands near each maiden and a word of marriage."""
        weddings: dict[str, dict[Group, list[int]]] = defaultdict(lambda: defaultdict(list))
        for token in (token for token, word in enumerate(words) if word in _WEDDING):
            around = range(*np.searchsorted(self.usage.tokens, [token - WEDDING_REACH, token + WEDDING_REACH]))
            for bride in dict.fromkeys(self.owner[index] for index in around if self.owner[index] in maidens):
                for surname in dict.fromkeys(word for index in around for word in self.uses[index].name.words[-1:]):
                    weddings[surname][bride].append(token)
        return weddings

    def brides(self, words: list[str]) -> Iterator[_Proposal]:
        """A Miss who is named with a man and a wedding, and no longer called Miss once there is a Mrs. of his name."""
        maidens = {person: styled for person in self.people if (styled := self._styled(person, "unmarried"))}
        weddings, ranked = self._weddings(words, maidens), []
        for wife in self.people:
            if wife in maidens or not (styled := self._styled(wife, "married")):
                continue
            married, as_wife = styled
            settled = np.quantile(as_wife, 0.2)
            for bride, tokens in weddings[married.words[-1]].items():
                maiden, as_maiden = maidens[bride]
                earlier, evidence = (as_maiden < settled).mean(), self.usage.compare(bride.members, wife.members)
                if maiden.words[-1] == married.words[-1] or earlier <= 0.5 or evidence.against > 2 + len(as_wife) / 50:
                    continue
                # Her first name may live on beside the new one, but then their use must show it.
                gone = (bride.members < settled).mean() > 0.7
                alike = evidence.against < evidence.answered + evidence.linked
                often = len(as_maiden) >= 5 and len(as_wife) >= 10 and len(tokens) >= 2
                sure = bool(earlier > 0.7 and often and (gone or alike))
                reason = "the first name gives way to the second, and is used in talk of that marriage"
                ranked.append(
                    (sure, earlier * len(tokens), _Proposal(bride, wife, sure, reason, (maiden, married), tokens[:2]))
                )
        taken: set[Group] = set()
        for *_, proposal in sorted(ranked, key=lambda entry: entry[:2], reverse=True):
            if taken.isdisjoint(proposal[:2]):
                taken.update((proposal.one, proposal.other))
                yield proposal


def join_other_names(
    words: list[str], uses: Sequence[Use], usage: Usage, sorts: dict[Name, Sort], people: list[Group]
) -> tuple[list[Group], list[Question]]:
    """The people after these merges, and every such merge that was made or considered."""
    questions = []
    for propose in _Joiner.linked, _Joiner.answering, lambda joiner: joiner.brides(words), _Joiner.namesakes:
        into: dict[Group, Group] = {}
        for proposal in list(propose(_Joiner(uses, usage, sorts, people))):
            names = proposal.names or (proposal.one.main, proposal.other.main)
            one, other = sorted(proposal[:2], key=lambda person: -len(person.members))
            # A lesser name joins one person only, so that it cannot become a bridge between two.
            joined = (name for earlier, into_whom in into.items() if into_whom is one for name in earlier.names)
            if one in into or other in into or opposite(one, other) or any(rivals(n, other.main) for n in joined):
                continue
            questions.append(
                Question("merged" if proposal.sure else "apart", names, proposal.reason, tuple(proposal.tokens))
            )
            if proposal.sure:
                one.absorb(other)
                into[other] = one
        people = [person for person in people if person not in into]
    return people, questions
