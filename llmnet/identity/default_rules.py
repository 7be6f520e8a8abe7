"""The default unification: from the fullest names to the barest, each joins a person whom nothing sets it apart from.

Full names found the people. First names, then surnames with a title, then bare surnames each join the likeliest of
the people they fit, or found one more. A name that fits several goes to each where that one is on the scene.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from math import log

import numpy as np

from llmnet.identity.evidence import Evidence, Usage
from llmnet.identity.groups import Group, Question, by_name, group_of, opposite
from llmnet.identity.sorts import Sort
from llmnet.identity.uses import Use
from llmnet.lang.en.names import Name, clash, compatible, familiar, first_name_keys, is_initial

MAX_NAMESAKES, MAX_CANDIDATES = 60, 12
DOUBTFUL = 1.0
"""A decision whose log odds are nearer to zero than this is listed for review."""
REACH = 40
"""How near another bearer must be named, in tokens, to take a name from its usual bearer."""
_CROWNS = frozenset({"king", "queen", "emperor", "empress", "pope", "saint"})


def _keys(name: Name) -> list[str]:
    return [*name.words, *(first_name_keys(name.words[0]) if name.words else name.titles)]


def _part_of(part: Name, whole: Name) -> bool:
    return part.words in (whole.words[: len(part.words)], whole.words[-len(part.words) :])


class _Unifier:
    def __init__(self, uses: Sequence[Use], usage: Usage, sorts: dict[Name, Sort]) -> None:
        self.uses, self.usage, self.sorts = uses, usage, sorts
        elders = Counter(use.name for use in uses if use.before in ("old", "elder"))
        self._elders = {name for name, count in elders.items() if count > 1}
        self._children = Counter(use.name for use in uses if use.before == "little")
        self._womens = {word for name in sorts if name.gender == "female" for word in name.words}
        self.people: list[Group] = []
        self.questions: list[Question] = []
        self._index: dict[str, dict[Group, None]] = defaultdict(dict)

    def _fits(self, form: Group, person: Group) -> bool:
        name = form.main
        same = any(other.words == name.words and len(name.words) > 1 for other in person.names)
        if opposite(form, person) and not self._gender_is_guessed(form, person, same):
            return False
        grown = name.station in ("mr", "master") and self._untold(form, person)
        if not same and not grown and self._clashes(name, person):
            return False
        if len(name.words) > 1:
            full = [other for other in person.names if len(other.words) > 1]
            # "Long John" and "John Silver" are both parts of "Long John Silver".
            wholes = [whole for whole in full if _part_of(name, whole)]
            return same or all(compatible(name, o) or any(_part_of(o, whole) for whole in wholes) for o in full)
        return any(compatible(name, other) for other in person.names)

    def _gender_is_guessed(self, form: Group, person: Group, same: bool) -> bool:
        """Whether a name's gender rests on too little to keep it from a person who may have the `same` full name."""
        name, uses = form.main, len(form.members)
        if self.sorts[name] != Sort.SURNAME or not name.words:
            return same and not any(other.titles for other in (name, *person.names))
        mans = person.gender == "male" and (uses < 10 or self._womens.isdisjoint(name.words))
        return mans or self._sole_bearer(name, person, uses)

    def _sole_bearer(self, name: Name, person: Group, uses: int) -> bool:
        """Whether a seldom used bare surname can only be this much-named person's, as a housekeeper's may be."""
        return len(self._index[name.words[0]]) == 1 and len(person.members) >= max(10, 2 * uses)

    def _untold(self, form: Group, person: Group) -> bool:
        """Whether both look like a narrator, who may well be Master as a boy and Mr. as a man."""
        return self.usage.untold(form.members) and self.usage.untold(person.members)

    def _clashes(self, name: Name, person: Group) -> bool:
        """Servants call a grown man Master Tom and a wife Miss Anne, so titles before first names prove little."""
        if name.station and any(other.station == name.station for other in person.names):
            return False
        return any(
            clash(name, other)
            and (Sort.FIRST not in (self.sorts[name], self.sorts[other]) or "sir" in (name.station, other.station))
            for other in person.names
        )

    def _prior(self, name: Name, person: Group, evidence: Evidence) -> float:
        """The log odds that a name is a person's, from their names alone."""
        sort, names = self.sorts[name], person.names
        if sort == Sort.FULL:
            return 4.0 if any(other.words == name.words for other in names) else 1.5
        if not name.words:
            return 1.0 if evidence.near else -0.5
        word = name.words[0]
        if _CROWNS.intersection(name.titles) and not any(other.titles == name.titles for other in names):
            return -1.0
        if not any(word in other.words for other in names):
            formal = [other.words[0] for other in names if other.words and familiar(word, other.words[0])]
            if len(word) == 1 or (evidence.near and any(word[:3] in first for first in formal)):
                return 0.5
            return -0.05 if formal else -9.0
        last = any(other.words[-1:] == name.words for other in names)
        if sort == Sort.FIRST:
            return 3.0 if any(other.words[:1] == name.words for other in names) else 0.7 if last else -0.5
        if sort == Sort.SURNAME:
            unusual = person.gender == "female" and not self._sole_bearer(name, person, 0)
            return (2.0 if last else -0.5) - 2.5 * unusual
        return self._titled_prior(name, person, evidence) - 4 * (not last)

    def _as_relative(self, name: Name, person: Group, evidence: Evidence) -> float:
        """The log odds, below zero, if a titled surname looks like that of a person's elder. Otherwise zero."""
        # Whoever is usually "Mr. John Knightley" is called so because the short form is an elder's.
        full = sum(n for other, n in person.names.items() if other.titles == name.titles and len(other.words) > 1)
        size = len(person.members)
        if full >= 8 and full > 0.2 * size and evidence.near < 0.6 * size:
            return -9.0
        if name in self._elders and not self._elders.intersection(person.names):
            return -2.5 - evidence.against
        little = sum(self._children[other] for other in person.names)
        return -2.5 * (little > 0.2 * size and name.station not in ("unmarried", "master"))

    def _titled_prior(self, name: Name, person: Group, evidence: Evidence) -> float:
        if odds := self._as_relative(name, person, evidence):
            return odds
        styled = sum(n for other, n in person.names.items() if other.titles == name.titles)
        if styled:
            return 1.5 if styled < 5 or name.station != "unmarried" else 0.5
        surnamed = any(self.sorts[other] == Sort.TITLED_SURNAME for other in person.names)
        if name.station == "married":
            return 0.0 if evidence.near >= 4 and not evidence.against else -0.6
        return (0.0 if surnamed else 1.0) - 0.7 * (
            name.station in ("lady", "lord") or name.titles[-1] in ("uncle", "aunt")
        )

    def _add(self, person: Group, part: Group) -> None:
        if person is not part:
            person.absorb(part)
        for key in [*_keys(part.main), *part.main.titles]:
            self._index[key][person] = None

    def place(self, form: Group) -> None:
        """Give a name's uses to the people it belongs to."""
        name = form.main
        keys = (
            [*_keys(name), *name.titles * is_initial(name)] if len(name.words) < 2 else [name.words[-1], name.words[1]]
        )
        known = dict.fromkeys(person for key in keys for person in islice(self._index[key], MAX_NAMESAKES))
        fitting = sorted((p for p in known if self._fits(form, p)), key=lambda p: -len(p.members))[:MAX_CANDIDATES]
        evidence = {person: self.usage.compare(form.members, person.members) for person in fitting}
        odds = {
            person: self._prior(name, person, evidence[person]) + evidence[person].odds + 2 * self._untold(form, person)
            for person in fitting
        }
        likely = [person for person in fitting if odds[person] > 0]
        likely.sort(key=lambda p: -(min(odds[p], 5) + log(1 + evidence[p].near) + 0.5 * log(len(p.members))))
        for person in fitting:
            if abs(odds[person]) < DOUBTFUL and (person in likely[:1] or not likely):
                reason = "the names fit, but their use hardly shows whether they are one person's"
                self.questions.append(Question("merged" if likely else "apart", (name, person.main), reason))
        if self.sorts[name] == Sort.TITLED_SURNAME:
            unlinked = (p for p in fitting if evidence[p].against or not evidence[p].linked)
            for person in unlinked:
                if self._as_relative(name, person, evidence[person]):
                    person.relatives.add(name)
        if not likely:
            self.people.append(form)
            self._add(form, form)
            return
        usual = likely[0]
        if len(likely) > 1 and len(likely[1].members) > 0.2 * len(usual.members):
            self.questions.append(Question("merged", (name, usual.main), "the name fits more than one person"))
        distances = np.array([self.usage.distances(form.members, person.members) for person in likely])
        # The more a rival for a first name is named, the farther its presence is felt.
        most = 40 if self.sorts[name] == Sort.FIRST else 0.5
        reach = np.array([REACH * min(len(person.members), most) for person in likely])[:, None]
        distances[1:] = np.where(distances[1:] < reach[1:], 2 * distances[1:], np.inf)
        if len(name.words) > 1:
            distances[1:] = np.inf
        choice = distances.argmin(axis=0)
        for number in np.unique(choice).tolist():
            self._add(likely[number], group_of(self.uses, form.members[choice == number]))


def unify(uses: Sequence[Use], usage: Usage, sorts: dict[Name, Sort]) -> tuple[list[Group], list[Question]]:
    """The people that the uses name, and the decisions worth a second look."""
    unifier = _Unifier(uses, usage, sorts)
    forms = by_name(uses, range(len(uses)))
    first_names = {form.main.words: form for form in forms if not form.main.titles}
    for form in forms:
        # A rare full name takes the gender of its first name, for which there is more evidence.
        if len(form.main.words) > 1 and (first := first_names.get(form.main.words[:1])):
            form.votes += Counter({gender: min(count, 5 * len(form.members)) for gender, count in first.votes.items()})

    def order(form: Group) -> tuple[int, ...]:
        name = form.main
        return not name.words, sorts[name], name.station == "married", -min(len(name.words), 3)

    for form in sorted(forms, key=order):
        unifier.place(form)
    return unifier.people, unifier.questions
