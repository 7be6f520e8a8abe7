"""All that the models are told of "the source is the target's parent", and likewise for the other roles.

Every table has a row for each source and a column for each target.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from llmnet.annotations import Role
from llmnet.lang.en import kin
from llmnet.lang.en.kin import INVERSE
from llmnet.relations.cues import LINKS, Cue
from llmnet.relations.names import Names
from llmnet.relations.people import NOBODY, People
from llmnet.sites import is_address
from llmnet.voices.mentions import SIGN

ROLES: tuple[Role, ...] = ("parent", "spouse", "sibling", "aunt or uncle", "grandparent", "cousin")
"""The roles that are predicted. Others follow from them."""
Tables = dict[str, np.ndarray]

_NEAR, _SCENE = 40, 400
_ENDING = 0.9


class Evidence:
    """A book's cues, names and ways of address, summed for each person and each pair."""

    def __init__(self, people: People, cues: Sequence[Cue]) -> None:
        self.people, self.cues, self._names = people, cues, Names(people)
        self._mentions = np.bincount(people.owner, minlength=people.size) + 1.0
        self._company = self._companions()
        self.roles = self._by_role()
        self.pairs = self._names.pairs | self._speech() | self._weddings() | self._groups()
        self.pairs |= {"company": self._company, "company rank": _share_of_best(self._company * self._mentions, 1)}
        self.traits = self._names.traits | {"gender": people.gender, "mentions": np.log(self._mentions)}
        self.traits["narrates"] = np.array([character.narrator for character in people.characters])
        self.traits["bride"] = self._brides()
        for role in ("parent", "child", "spouse", "sibling"):
            self.traits[f"has a {role}"] = self.roles[role]["any"][0] / (self._mentions + 20)
            meant = [cue.relative for cue in cues if cue.term.role == role and cue.relative != NOBODY]
            self.traits[f"is a {role}"] = np.bincount(meant, minlength=people.size) / (self._mentions + 20)

    def _closeness(self, tokens: np.ndarray, reach: int) -> np.ndarray:
        return np.exp(-self.people.distances(tokens, self.people.named) / reach)

    def _companions(self) -> np.ndarray:
        """How near the source's name is to the target's mentions, on average."""
        people = self.people
        blocks = people.starts // (_SCENE // 4)
        present = np.zeros((blocks.max(initial=0) + 1, people.size))
        np.add.at(present, (blocks, people.owner), 1)
        company = self._closeness((np.arange(len(present)) + 0.5) * (_SCENE // 4), _SCENE).T @ present
        np.fill_diagonal(company, 0)
        return company / self._mentions

    def _by_role(self) -> dict[str, Tables]:
        """For each role, what the target's kin terms, such as "her father", say of the source."""
        people, cues = self.people, [cue for cue in self.cues if cue.possessor != NOBODY]
        tokens, possessor, relative, certain = (
            np.array([getattr(cue, field) for cue in cues], dtype=int)
            for field in ("token", "possessor", "relative", "certain")
        )
        roles, links = np.array([c.term.role for c in cues], dtype=str), np.array([c.link for c in cues], dtype=str)
        plural = np.array([cue.term.plural for cue in cues], dtype=bool)
        owned = np.eye(people.size)[possessor]
        fits = np.outer([SIGN[cue.term.gender] for cue in cues], people.gender) >= 0
        fits = fits * (1 - owned)
        distances = people.distances(tokens, people.named)
        near, scene = np.exp(-distances / _NEAR) * fits, np.exp(-distances / _SCENE) * fits
        near /= near.sum(axis=1, keepdims=True) + 0.2
        found = {}
        for role in INVERSE:
            own = roles == role
            tables = {link: people.tally(relative, possessor, own & (links == link)) for link in LINKS}
            explicit = own & np.isin(links, LINKS[:3])
            tables["explicit"] = people.tally(relative, possessor, explicit * (1 + certain) / 2)
            own &= links != "courted"
            tables["linked"] = linked = people.tally(relative, possessor, own)
            tables["certain"] = people.tally(relative, possessor, own * certain)
            tables["uses"] = uses = fits[own & ~plural].T @ owned[own & ~plural]
            tables["plural"] = near[own & plural].T @ owned[own & plural]
            tables["any"] = np.tile(owned[own].sum(axis=0), (people.size, 1))
            tables["rate"] = uses / (self._mentions + 20)
            tables["share"] = linked / (uses + 1)
            tables["share of source"] = linked / (linked.sum(axis=1, keepdims=True) + 1)
            tables["near"] = near[own].T @ owned[own]
            tables["near share"] = tables["near"] / (uses + 2)
            expected = (fits[own].T @ owned[own]) * self._company
            tables["lift"] = (scene[own].T @ owned[own] + 0.5) / (expected + 0.5)
            found[role] = tables | self._unowned(role)
        return found

    def _unowned(self, role: str) -> Tables:
        """Who is named near "the mother" or "their father", when that means the source."""
        cues = [c for c in self.cues if c.term.role == role and c.possessor == NOBODY and c.relative != NOBODY]
        meant = np.eye(self.people.size)[[cue.relative for cue in cues]]
        near = self._closeness(np.array([c.token for c in cues]), 2 * _NEAR)
        table = meant.T @ (near * (1 - meant))
        return {"unowned": table, "unowned share": table / (meant.sum(axis=0)[:, None] + 1)}

    def _groups(self) -> Tables:
        """How often the two are listed, as in "Ann and Tom", and named near "the sisters" or "their mother"."""
        people = self.people
        first = np.flatnonzero(
            people.named & np.isin([people.words[end] for end in people.ends.tolist()], ["and", ","])
        )
        second = people.opening[people.ends[first] + 1]
        listed = people.tally(people.owner[first[second != NOBODY]], people.owner[second[second != NOBODY]])
        listed += listed.T
        tables = {"listed": listed, "listed share": listed / (np.minimum.outer(self._mentions, self._mentions) + 20)}
        groups = {
            "siblings": [cue.token for cue in self.cues if cue.term.plural and cue.term.role == "sibling"],
            "children": [cue.token for cue in self.cues if cue.term.plural and cue.term.role == "child"],
            "their parent": [
                cue.token
                for cue in self.cues
                if cue.term.role == "parent" and cue.possessor == NOBODY and people.words[cue.token - 1] != "the"
            ],
        }
        for name, tokens in groups.items():
            near = self._closeness(np.array(tokens), 2 * _NEAR)
            tables[f"among {name}"] = together = near.T @ near
            tables[f"among {name} share"] = together / (np.sqrt(np.outer(self._mentions, self._mentions)) + 20)
        return tables

    def _brides(self) -> np.ndarray:
        """For each man, how far into the book a Mrs. with his surname is usually spoken of."""
        people, places = self.people, defaultdict(list)
        for token, word in enumerate(people.words):
            if word in ("mrs.", "mrs"):
                places[people.called(f"mr {people.words[token + 1]}")].append(token / len(people.words))
        return np.array([np.median(places.get(person, 0)) for person in range(people.size)])

    def _speech(self) -> Tables:
        """What the target calls the source. Nobody calls a parent by name, or a sister by title."""
        people, plain = self.people, self._names.plain
        voice = people.voice[people.starts]
        tables = {
            "first name": people.tally(people.owner, voice, plain),
            "formal name": people.tally(people.owner, voice, people.named & ~plain),
            "words to": people.tally(people.hearer, people.voice),
        }
        tables["familiarity"] = (tables["first name"] + 0.5) / (tables["first name"] + tables["formal name"] + 1)
        said = np.bincount(voice[(voice != NOBODY) & people.named], minlength=people.size)
        tables["naming"] = (tables["first name"] + tables["formal name"] + 0.5) / (said * self._company / 4 + 0.5)
        calls = frozenset().union(*kin.CALLS.values())
        tokens = [at for at in np.flatnonzero(people.hearer != NOBODY).tolist() if people.words[at] in calls]
        tokens = [at for at in tokens if is_address(people.document.words, at, at + 1)]
        for name, words in kin.CALLS.items():
            own = [at for at in tokens if people.words[at] in words]
            tables[f"calls {name}"] = people.tally(people.hearer[own], people.voice[own])
        return tables

    def _weddings(self) -> Tables:
        """How often the two are named where there is talk of marriage, in all and towards the end."""
        people, words = self.people, kin.WEDDING | kin.MARRIED
        tokens = np.array([at for at, word in enumerate(people.words) if word in words], dtype=int)
        near = np.exp(-people.distances(tokens, np.ones_like(people.named)) / 15)
        late = near[tokens > _ENDING * len(people.words)]
        opposite = np.outer(people.gender, people.gender) < 0
        talk, ending = near.T @ near * opposite, late.T @ late * opposite
        ranks = _share_of_best(talk, 0), _share_of_best(ending, 0)
        return {"wedding": talk, "wedding rank": ranks[0], "late wedding": ending, "late wedding rank": ranks[1]}


def _share_of_best(table: np.ndarray, axis: int) -> np.ndarray:
    return table / (table.max(axis=axis, keepdims=True, initial=0) + 0.01)


def _both_ways(tables: Mapping[str, np.ndarray]) -> Tables:
    return {**tables, **{f"{name}, back": table.T for name, table in tables.items()}}


def _barred_by_name(evidence: Evidence, role: str) -> np.ndarray:
    """Mrs. Hurst is no sister or daughter of a Mr. Hurst. Nor is a Wickham a Darcy's father or brother, unless the
    text says so outright more than once. Too few such pairs have other evidence for a model to learn this.
    """
    pairs, traits, male = evidence.pairs, evidence.traits, evidence.people.gender < 0
    wed = (pairs["married name"] > 0.5) & (pairs["maiden name"] == 0) & np.outer(traits["titled married"] > 0.3, male)
    forth, back = (evidence.roles[own]["explicit"] + evidence.roles[own]["called"] for own in (role, INVERSE[role]))
    born_so = male | ((traits["titled unmarried"] > 0) & (traits["titled married"] == 0))
    unlike = (pairs["other surname"] == 1) & (forth + back.T < 2)
    if role == "parent":
        return wed.T | (unlike & np.outer(male, born_so))
    return (wed | wed.T | (unlike & np.outer(born_so, born_so))) & (role == "sibling")


def candidates(evidence: Evidence, role: str) -> np.ndarray:
    """Whether anything at all speaks for each pair."""
    pairs, sides = evidence.pairs, ("linked", "near", "plural", "unowned", "courted")
    hints = sum(evidence.roles[role][name] + evidence.roles[INVERSE[role]][name].T for name in sides)
    hints += (role == "sibling") * (pairs["among their parent"] + pairs["among siblings"]) / 2
    named = np.maximum.reduce([pairs[name] for name in ("surname", "patronymic", "same patronymic")])
    wedded = pairs["late wedding"] * (role == "spouse") > 0.5
    return ((hints > 0.4) | (named > 0) | wedded) & ~_barred_by_name(evidence, role)


def first_tables(evidence: Evidence, role: str) -> Tables:
    """The evidence on each pair by itself."""
    size, roles = evidence.people.size, evidence.roles
    forth, back = roles[role], {name: table.T for name, table in roles[INVERSE[role]].items()}
    tables = {**forth, **{f"{name}, back": table for name, table in back.items()}}
    for name in ("explicit", "linked", "certain", "called", "near", "share", "unowned"):
        both = {other: roles[other][name] + roles[INVERSE[other]][name].T for other in INVERSE}
        tables[f"all {name}"] = own = both.pop(role)
        tables[f"otherwise {name}"] = others = np.maximum.reduce(list(both.values()))
        tables[f"{name} margin"] = (own + 0.2) / (own + others + 0.4)
    tables["mutual"] = np.minimum(forth["share"], back["share"])
    tables["mutual near"] = np.minimum(forth["near share"], back["near share"])
    tables |= _both_ways(evidence.pairs)
    tables |= _both_ways({name: np.broadcast_to(t[:, None], (size, size)) for name, t in evidence.traits.items()})
    tables["opposite"] = -np.outer(evidence.people.gender, evidence.people.gender)
    return tables | {f"is {other}": np.full((size, size), other == role) for other in ROLES}


def _through(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The likeliest way from each source to each target by way of a third person."""
    table = np.zeros_like(first)
    for middle in np.flatnonzero((first.max(axis=0) > 0.05) & (second.max(axis=1) > 0.05)):
        np.maximum(table, np.outer(first[:, middle], second[middle]), out=table)
    np.fill_diagonal(table, 0)
    return table


def _best_other(table: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """For each source and target, the best score of any of the source's `rivals` for the same target."""
    return _through(rivals * (1 - np.eye(len(table))), table)


def family_tables(evidence: Evidence, beliefs: Mapping[Role, np.ndarray]) -> dict[Role, Tables]:
    """For each role, what the first `beliefs` about the rest of the family say of each pair."""
    parent, spouse, sibling, uncle = (beliefs[role] for role in ROLES[:4])
    alike = (np.outer(evidence.people.gender, evidence.people.gender) >= 0) * 1.0
    paths = {
        "parent's spouse": _through(spouse, parent),
        "sibling's parent": _through(parent, sibling),
        "child's parent": _through(parent, parent.T),
        "parent's child": _through(parent.T, parent),
        "sibling's sibling": _through(sibling, sibling),
        "parent's parent": _through(parent, parent),
        "parent's sibling": _through(sibling, parent),
        "aunt's spouse": _through(spouse, uncle),
        "sibling's aunt": _through(uncle, sibling),
        "aunt's child": _through(parent.T, uncle),
        "spouse's parent": _through(parent, spouse),
        "spouse's sibling": _through(sibling, spouse),
    }
    implied = {
        "parent": ("parent's spouse", "sibling's parent"),
        "spouse": ("child's parent",),
        "sibling": ("parent's child", "sibling's sibling"),
        "aunt or uncle": ("parent's sibling", "aunt's spouse", "sibling's aunt"),
        "grandparent": ("parent's parent",),
        "cousin": ("aunt's child",),
    }
    shared = _both_ways(paths | {f"may be {role}": beliefs[role] for role in ROLES})
    found = {}
    for role in ROLES:
        own, symmetric = beliefs[role], INVERSE[role] == role
        others = [table for other in ROLES for table in (beliefs[other], beliefs[other].T) if other != role]
        rival = _best_other(own, alike)
        found[role] = shared | {
            "belief": own,
            "implied": np.maximum.reduce([paths[name] for name in implied[role]]),
            "other role": np.maximum.reduce(others + [own.T] * (not symmetric)),
            "rival": rival,
            "rival, back": _best_other(own.T, alike).T,
            "lead": own - rival,
        }
    return found
