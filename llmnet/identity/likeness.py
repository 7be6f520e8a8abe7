"""How likely two people of the cast are one: a logistic regression over their names and the way these are used.

`benchmarks/fit_likeness.py` fits the weights in `likeness.json`.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import combinations
from math import exp, log, log1p

from llmnet.identity.evidence import Usage
from llmnet.identity.groups import Group, opposite
from llmnet.identity.sorts import Sort
from llmnet.identity.uses import TELLER, Use
from llmnet.lang.en.names import Name, compatible, same_first

CROWD = 8
"""The number of people from which sharing a chain or a word says nothing of any two of them."""

POSSIBLE, LIKELY, SURE = 0.2, 0.5, 0.65
"""The chances from which two people are listed for review, joined if little is at stake, and joined otherwise."""

FEW_USES, MANY_CHAINS = 10, 3
_MOTHER_AND_DAUGHTER = ({"married", "unmarried"}, {"lady", "unmarried"})

Signs = dict[str, float]
Couple = tuple[Group, Group]


def distinct(lesser: Group, greater: Group) -> bool:
    """Whether two people are a man and a woman, or relatives, whose names are used much as one person's are."""
    family = [(a, b) for a in lesser.names for b in greater.names if a.words and a.words[-1:] == b.words[-1:]]
    firsts = [same_first(a.words[0], b.words[0]) for a, b in family if len(a.words) > 1 < len(b.words)]
    return (
        opposite(lesser, greater)
        or lesser.main in greater.relatives
        or greater.main in lesser.relatives
        or any({a.station, b.station} in _MOTHER_AND_DAUGHTER for a, b in family)
        or (bool(firsts) and not any(firsts) and len(lesser.members) >= 15)
    )


class Likeness:
    """The signs that two people are one."""

    def __init__(self, uses: Sequence[Use], usage: Usage, sorts: dict[Name, Sort], people: list[Group]) -> None:
        self.uses, self.usage, self.sorts = uses, usage, sorts
        self.owner = {index: person for person in people for index in person.members.tolist()}
        self._rank = {person: (len(person.members), -number) for number, person in enumerate(people)}
        self.parts = {person: self._parts(person) for person in people}
        chains: dict[int, dict[Group, None]] = defaultdict(dict)
        for index, use in enumerate(uses):
            if use.chain is not None:
                chains[use.chain][self.owner[index]] = None
        self._chains = Counter(person for bearers in chains.values() for person in bearers)
        self.shared_chains = Counter(couple for bearers in chains.values() for couple in self._couples(list(bearers)))
        called = [(self.owner[index], use.hearer) for index, use in enumerate(uses) if use.hearer >= 0]
        self._answers = Counter((person, self.owner[hearer]) for person, hearer in called if hearer != TELLER)
        self.calls = Counter(person for person, _ in called)

    def _parts(self, person: Group) -> set[str]:
        """The parts of a name that a person is known by."""
        parts = {Sort.FULL: {"first", "last"}, Sort.FIRST: {"first"}}
        if 2 * sum(self.uses[index].before == "the" for index in person.members[:50]) > len(person.members[:50]):
            return {"description"}
        usual = [name for name, count in person.names.items() if count > 1 or len(person.members) < 30]
        if not any(name.titles or len(name.words) > 1 for name in usual):
            return {"first"}
        return {part for name in usual if name.words for part in parts.get(self.sorts[name], {"last"})}

    def _couples(self, people: Sequence[Group]) -> Iterator[Couple]:
        """Every two of some people, the less named one first."""
        return combinations(sorted(set(people), key=self._rank.__getitem__) if len(people) < CROWD else (), 2)

    @cached_property
    def _turns(self) -> Counter[Couple]:
        """How often one person is named next after another of the same gender."""
        turns: Counter[Couple] = Counter()
        latest: dict[str, Group] = {}
        for index in range(len(self.uses)):
            person = self.owner[index]
            for gender in ("female", "male") if person.gender == "unknown" else (person.gender,):
                if latest.get(gender, person) is not person:
                    turns.update(self._couples([latest[gender], person]))
                latest[gender] = person
        return turns

    def candidates(self) -> list[Couple]:
        """The people who share a chain or a word of a name, or of whom one answers to the other's name."""
        bearers = defaultdict(list)
        for person in self._rank:
            for word in dict.fromkeys(word for name in person.names for word in name.words):
                bearers[word].append(person)
        related = (couple for some in (*self._answers, *bearers.values()) for couple in self._couples(some))
        return [couple for couple in dict.fromkeys([*self.shared_chains, *related]) if not distinct(*couple)]

    def chain_share(self, lesser: Group, greater: Group) -> float:
        """The share that two people have in common of the chains that they could."""
        return self.shared_chains[lesser, greater] / max(min(self._chains[lesser], self._chains[greater]), 1)

    def signs(self, lesser: Group, greater: Group) -> Signs:
        """The inputs of the regression."""
        both, size = (lesser, greater), len(lesser.members)
        evidence = self.usage.compare(lesser.members, greater.members)
        pairs = [(one, other) for one in lesser.names for other in greater.names]
        common = self.parts[lesser] & self.parts[greater]
        described = sum("description" in self.parts[person] for person in both)
        complementary = not common and not described
        answers = max(self._answers[a, b] / (self.calls[a] + 1) for a, b in (both, both[::-1]))
        regularly = evidence.answered >= (3 if complementary else 12) and evidence.against <= 0.6 * evidence.answered
        spoken = [self.usage.spoken_share(person.members) for person in both]
        fitting = any(compatible(*pair) for pair in pairs)
        same_word = any(set(one.words) & set(other.words) for one, other in pairs)
        starts = [{name.words[0][:3] for name in person.names if name.words} for person in both]
        return {
            "always": 1,
            "uses of the lesser": log(size),
            "uses in one scene": log1p(evidence.near),
            "share of uses in turn": min(self._turns[both] / (size + 1), 2),
            "shared chains": log1p(self.shared_chains[both]),
            "always linked": evidence.linked == evidence.near > 0,
            "in one clause": log1p(evidence.together),
            "one says or talks with the other": log1p(evidence.spoken),
            "one answers for the other": log1p(evidence.answered),
            "share of calls so answered": answers,
            "answers against the rest": evidence.answered / (evidence.answered + evidence.against + 1),
            "answers regularly to the other name": answers > 0.4 and regularly,
            "the lesser answers for itself": log1p(self._answers[lesser, lesser]),
            "one is said and the other narrated": abs(spoken[0] - spoken[1]),
            "names fit": fitting,
            "names share a word": same_word,
            "names start alike": bool(starts[0] & starts[1]) and not same_word,
            "two first names": "first" in common,
            "two surnames": "last" in common,
            "a bare title": not all(person.main.words for person in both),
            "two descriptions": described == 2,
            "a Miss and a first name": complementary and any(person.main.station == "unmarried" for person in both),
            "a Mrs. whose name fits": fitting and any(person.main.station == "married" for person in both),
        }


@cache
def _weights() -> Signs:
    return json.loads((files("llmnet.identity") / "likeness.json").read_text(encoding="utf-8"))


def chance(signs: Signs) -> float:
    """The probability that two people with these signs are one."""
    return 1 / (1 + exp(-sum(weight * signs[name] for name, weight in _weights().items())))


def is_enough(signs: Signs) -> bool:
    """Whether to join two people. A wrong join costs more where they are much named, or may be mother and daughter."""
    if signs["a Mrs. whose name fits"]:
        shown = (
            signs["always linked"] or signs["one answers for the other"] or signs["shared chains"] >= log1p(MANY_CHAINS)
        )
        return bool(shown) and chance(signs) >= SURE
    related = signs["names share a word"] or signs["names start alike"]
    cheap = related and signs["uses of the lesser"] < log(FEW_USES)
    return bool(signs["answers regularly to the other name"]) or chance(signs) >= (LIKELY if cheap else SURE)


def reason(signs: Signs) -> str:
    """What speaks most for one person, in words for the review."""
    reasons = {
        "shared chains": "coreference links the two names",
        "one answers for the other": "when one name is called, the bearer of the other answers",
        "names share a word": "the names have a word in common",
    }
    return reasons[max(reasons, key=lambda name: _weights()[name] * signs[name])]
