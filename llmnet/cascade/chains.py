"""Turns the model's guesses at antecedents into chains.

Each mention holds a belief: how likely it is to refer to each entity. It inherits the beliefs of its likely
antecedents, so one doubtful pronoun does not drag all the later ones with it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import exp, log

from llmnet.annotations import Gender, Span
from llmnet.cascade.inputs import ANTECEDENTS, FAC, FEMALE, MALE, NAME, PLURAL
from llmnet.cascade.reading import Found, Guesses
from llmnet.lang.en.names import Name, compatible, parse_name, rivals
from llmnet.lang.en.pronouns import PRONOUN_GENDER, Person, person_of
from llmnet.lang.en.titles import RECURRING

SURE = 0.4
"""The belief from which a pronoun joins a chain. A nominal needs `SURE_NOMINAL`."""
SURE_NOMINAL = 0.55
UNLIKE = 0.3
"""How much a link between names with no part in common is discounted."""
NARRATOR = -1
_CERTAIN = 6.0
_ODDS = {"female": _CERTAIN, "male": -_CERTAIN, "unknown": 0.0}

Belief = dict[int, float]


@dataclass(frozen=True, slots=True)
class Reference:
    """A person mention as the linker sees it. `odds` is the log of the odds that it is a woman."""

    found: Found
    name: Name | None
    pronoun: Person | None
    odds: float

    @property
    def plural(self) -> bool:
        return self.pronoun in ("we", "they") or (self.pronoun is None and self.found.traits[PLURAL] > 0.5)

    @property
    def gender(self) -> Gender:
        return "unknown" if abs(self.odds) < 1.1 or self.plural else "female" if self.odds > 0 else "male"


@dataclass
class _Entity:
    odds: float
    plural: bool
    names: set[Name] = field(default_factory=set)


def _model_odds(found: Found) -> float:
    return log((found.traits[FEMALE] + 0.02) / (found.traits[MALE] + 0.02))


def _is_description(words: list[str], mention: Found) -> bool:
    """Whether a nominal has the shape of "the Hatter", which holds its pronouns as firmly as a name if it recurs."""
    article, *rest = words[slice(*mention.span)]
    return mention.label != NAME and article.lower() == "the" and bool(rest) and all(word.istitle() for word in rest)


def references(words: list[str], mentions: list[Found]) -> list[Reference]:
    """The person mentions, each name with the gender that its title or all its uses in the book suggest."""
    people = [m for m in mentions if m.label < FAC]
    names = {m.span: parse_name(" ".join(words[slice(*m.span)])) for m in people if m.label == NAME}
    described = {m.span: " ".join(words[slice(*m.span)][1:]) for m in people if _is_description(words, m)}
    counts = Counter(described.values())
    names |= {span: parse_name(text) for span, text in described.items() if counts[text] >= RECURRING}
    pronouns = {m.span: person_of(words[m.span[0]]) for m in people if m.span[1] - m.span[0] == 1 and m.label != NAME}
    readings: dict[Name, list[float]] = defaultdict(list)
    votes: dict[Name, dict[Gender, float]] = defaultdict(lambda: {"female": 1.0, "male": 1.0})
    for mention in people:
        if mention.span in names:
            readings[names[mention.span]].append(_model_odds(mention))
        elif gender := PRONOUN_GENDER.get(pronouns.get(mention.span)):
            for span, probability in mention.antecedents:
                if span in names:
                    votes[names[span]][gender] += probability
    odds = {
        name: _ODDS[name.gender] or sum(own) / len(own) + log(votes[name]["female"] / votes[name]["male"])
        for name, own in readings.items()
    }
    found = []
    for mention in people:
        name, pronoun = names.get(mention.span), pronouns.get(mention.span)
        own = odds[name] if name else _ODDS[PRONOUN_GENDER.get(pronoun, "unknown")] if pronoun else _model_odds(mention)
        found.append(Reference(mention, name, pronoun, max(-_CERTAIN, min(_CERTAIN, own))))
    return found


def _agreement(reference: Reference, entity: _Entity) -> float:
    if reference.name and not all(compatible(reference.name, name) for name in entity.names):
        if any(rivals(reference.name, name) for name in entity.names):
            return 0.0
        return UNLIKE * _gender_agreement(reference, entity)
    if reference.plural != entity.plural and reference.name not in entity.names:
        return 0.05
    return _gender_agreement(reference, entity)


def _gender_agreement(reference: Reference, entity: _Entity) -> float:
    own, other = (1 / (1 + exp(-odds)) for odds in (reference.odds, entity.odds))
    return min(1.0, 2 * (own * other + (1 - own) * (1 - other)))


def inherited(guesses: Guesses, beliefs: dict[Span, Belief]) -> Belief:
    """The candidates' beliefs, weighted by the candidates' probabilities."""
    belief: Belief = defaultdict(float)
    for span, probability in guesses:
        for entity, share in beliefs.get(span, {}).items() if span else ():
            belief[entity] += probability * share
    return belief


def link_people(people: list[Reference], narration: set[Span]) -> dict[Span, Belief]:
    """Each mention's belief, the likeliest entity first. `narration` holds the mentions outside quotations."""
    entities = {NARRATOR: _Entity(0.0, False)}
    latest: dict[Name, tuple[int, int]] = {}
    beliefs: dict[Span, Belief] = {}
    for own, reference in enumerate(people):
        span, guesses = reference.found.span, reference.found.antecedents
        if reference.pronoun == "I" and span in narration:
            beliefs[span] = {NARRATOR: 1.0}
            continue
        belief = {
            entity: share * _agreement(reference, entities[entity])
            for entity, share in inherited(guesses, beliefs).items()
            if entity != NARRATOR or reference.pronoun in ("I", "you")
        }
        alone = sum(probability for other, probability in guesses if other is None)
        belief[own] = alone * (0.5 if reference.pronoun in PRONOUN_GENDER else 1) + 0.01
        total = sum(belief.values())
        belief = {entity: belief[entity] / total for entity in sorted(belief, key=lambda e: -belief[e])[:4]}
        best = next(iter(belief))
        if reference.name:
            best = best if belief[best] > 0.5 else own
            before, namesake = latest.get(reference.name, (-ANTECEDENTS, own))
            if own - before < ANTECEDENTS and (best == own or not entities[best].names):
                best = namesake
            latest[reference.name], belief = (own, best), {best: 1.0}
        entities[own] = _Entity(0.0, reference.plural)
        entity = entities[best]
        if reference.name or not entity.names:
            entity.odds = max(-_CERTAIN, min(_CERTAIN, entity.odds + reference.odds * belief[best]))
        entity.names |= {reference.name} if reference.name else set()
        if best != own:
            entities[own].odds = reference.odds
        beliefs[span] = belief
    return beliefs


def chain_of(reference: Reference, belief: Belief) -> int | None:
    """The chain that a mention joins. "I" and "you" join none: they follow from who speaks."""
    entity, share = next(iter(belief.items()))
    sure = share >= (SURE if reference.pronoun else SURE_NOMINAL)
    return entity if sure and reference.pronoun not in ("I", "you") else None


def link_places(places: list[Found]) -> list[int]:
    """A chain for each place mention."""
    beliefs: dict[Span, Belief] = {}
    for own, place in enumerate(places):
        belief = inherited(place.antecedents, beliefs)
        beliefs[place.span] = {next((entity for entity, share in belief.items() if share > 0.5), own): 1.0}
    return [next(iter(belief)) for belief in beliefs.values()]


def speaker_of(guesses: Guesses, beliefs: dict[Span, Belief]) -> tuple[Span | None, float]:
    """The best mention of the likeliest speaker, and how likely that speaker is."""
    belief = inherited(guesses, beliefs)
    ranked = [(belief[next(iter(beliefs[span]))], chance, span) for span, chance in guesses if span in beliefs]
    confidence, _, span = max(ranked, default=(0.0, 0.0, None))
    return span, round(confidence, 2)
