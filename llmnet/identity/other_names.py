"""Joins people whom their names alone left apart, on the evidence of chains, of all signs together, or of a wedding."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from llmnet.identity.evidence import Usage
from llmnet.identity.groups import Group, Question, opposite
from llmnet.identity.likeness import CROWD, POSSIBLE, Likeness, chance, distinct, is_enough, reason
from llmnet.identity.sorts import Sort
from llmnet.identity.uses import TELLER, Use
from llmnet.lang.en.names import Name, compatible, rivals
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
        self.uses, self.usage, self.people = uses, usage, people
        self.likeness = Likeness(uses, usage, sorts, people)
        self.owner = self.likeness.owner

    def linked(self) -> Iterator[_Proposal]:
        """People whose names share most of the chains that they could share. This takes the chains on trust."""
        for (one, other), count in self.likeness.shared_chains.most_common():
            share = self.likeness.chain_share(one, other)
            evidence = self.usage.compare(one.members, other.members)
            always = evidence.linked == evidence.near and evidence.against <= evidence.linked
            mostly = evidence.linked >= 0.5 * evidence.near and evidence.against <= 0.2 * evidence.linked
            parts = [self.likeness.parts[one], self.likeness.parts[other]]
            described = parts.count({"description"})
            if share <= 0.1 or not (always or mostly) or described == 2 or (described and count < 3):
                continue
            pairs = [(a, b) for a in one.names for b in other.names]
            if any(rivals(a, b) for a, b in pairs):
                sure = always and count >= 3
            elif any(compatible(a, b) for a, b in pairs):
                sure = always and share >= 0.5  # the rules have weighed these chains, and found more against
            else:
                slight = always and len(one.members) < 3
                sure = count >= 3 or (share >= 0.5 and (slight or not parts[0] & parts[1]))
            yield _Proposal(one, other, sure, "coreference links the two names")

    def narrating(self) -> Iterator[_Proposal]:
        """Names that are said more than narrated, and to which the narrator answers in the same chapters."""
        chapters = defaultdict(list)
        for index, use in enumerate(self.uses):
            if use.hearer == TELLER != use.speaker:
                chapters[self.owner[index]].append(use.chapter)
        names = [
            person
            for person in sorted(chapters, key=lambda person: -len(chapters[person]))
            if len(chapters[person]) >= max(2, 0.4 * self.likeness.calls[person])
            and self.usage.spoken_share(person.members) > 0.6
        ]
        for main, other in combinations(names[:CROWD], 2):
            shared = np.isin(chapters[other], chapters[main])
            if shared.any():
                full_names = len(other.main.words) > 1 and len(main.main.words) > 1
                sure = len(shared) >= 4 and shared.mean() >= 1 / 3 and not full_names and not distinct(other, main)
                yield _Proposal(other, main, bool(sure), "the narrator answers to both names")

    def alike(self) -> Iterator[_Proposal]:
        """People who may be one by all the signs together, the likeliest first."""
        signs = {couple: self.likeness.signs(*couple) for couple in self.likeness.candidates()}
        chances = {couple: chance(own) for couple, own in signs.items()}
        for couple in sorted(chances, key=chances.__getitem__, reverse=True):
            if chances[couple] >= POSSIBLE:
                yield _Proposal(*couple, is_enough(signs[couple]), reason(signs[couple]))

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
                why = "the first name gives way to the second, and is used in talk of that marriage"
                ranked.append(
                    (sure, earlier * len(tokens), _Proposal(bride, wife, sure, why, (maiden, married), tokens[:2]))
                )
        taken: set[Group] = set()
        for *_, proposal in sorted(ranked, key=lambda entry: entry[:2], reverse=True):
            if taken.isdisjoint(proposal[:2]):
                taken.update((proposal.one, proposal.other))
                yield proposal


def join_other_names(
    words: list[str],
    uses: Sequence[Use],
    usage: Usage,
    sorts: dict[Name, Sort],
    people: list[Group],
    *,
    weak_chains: bool,
) -> tuple[list[Group], list[Question]]:
    """The people after these merges, and every such merge that was made or considered."""
    questions = []
    steps: list[Callable[[_Joiner], Iterator[_Proposal]]] = [] if weak_chains else [_Joiner.linked]
    steps += [_Joiner.narrating, _Joiner.alike, lambda joiner: joiner.brides(words), _Joiner.namesakes]
    for propose in steps:
        into: dict[Group, Group] = {}
        for proposal in list(propose(_Joiner(uses, usage, sorts, people))):
            names = proposal.names or (proposal.one.main, proposal.other.main)
            one, other = sorted(proposal[:2], key=lambda person: -len(person.members))
            # A lesser name joins one person only, and no two rivals join the same, so that none becomes a bridge.
            # A narrator, though, is Master as a boy and Mr. as a man.
            joined = [earlier for earlier, into_whom in into.items() if into_whom is one]
            rival = propose is not _Joiner.narrating and any(rivals(n, other.main) for p in joined for n in p.names)
            bridge = rival or any(distinct(other, person) for person in joined)
            if one in into or other in into or opposite(one, other) or bridge:
                continue
            questions.append(
                Question("merged" if proposal.sure else "apart", names, proposal.reason, tuple(proposal.tokens))
            )
            if proposal.sure:
                one.absorb(other)
                into[other] = one
        people = [person for person in people if person not in into]
    return people, questions
