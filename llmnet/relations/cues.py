"""Finds the phrases that speak of kin, such as "her sister Jane", and whom each one joins."""

from collections.abc import Iterator
from typing import NamedTuple

from llmnet.lang import alias_key
from llmnet.lang.en import kin
from llmnet.lang.en.kin import TERMS, Term
from llmnet.lang.en.pronouns import person_of
from llmnet.lang.en.titles import title_of
from llmnet.lang.en.words import POSSESSIVES
from llmnet.relations.people import NOBODY, People
from llmnet.sites import is_address

LINKS = ("name", "apposed", "stated", "called", "married", "courted", "guessed")
"""How a cue's relative is known: "her sister Jane"; "Jane, her sister"; "Jane was her sister"; "Yes, papa"; "she
married Tom"; "she will marry Tom"; and by the cast's own guess at "her sister"."""

_COMMAS = (",", "--", "(", ";")
_AFTER_APPOSITION = frozenset(", . ; ) -- ” ! ? : who".split())
_REACH = 7


class Cue(NamedTuple):
    """A kin term at a token, with its possessor and the relative, either of whom may be `NOBODY`.

    `certain` says that the possessor is named or is the speaker, and no mere "his" or "her".
    """

    token: int
    term: Term
    possessor: int
    certain: bool
    relative: int
    link: str


def find_cues(people: People) -> list[Cue]:
    """Every cue of a book, in order."""
    cues: list[Cue] = []
    for token, word in enumerate(people.words):
        if word in TERMS:
            cues += _of_term(people, token, TERMS[word])
        elif word in kin.MARRIED or word in kin.COURTING:
            cues += _of_marriage(people, token)
        elif word in ("mrs.", "mrs") and people.words[token - 1] == "and":
            cues += _of_couple(people, token)
    return cues


def _of_term(people: People, token: int, term: Term) -> Iterator[Cue]:
    words, first, end = people.words, token, token + 1
    while words[first - 1] in kin.ATTRIBUTES:
        first -= 1
    called = people.spoken[token] and is_address(people.document.words, token, end)
    possessor, certain = NOBODY, True
    if words[first - 1] in POSSESSIVES:
        first -= 1
        possessor, certain = people.owner_of(people.ending[first]), words[first] in ("my", "our")
        possessor = people.voice[token] if possessor == NOBODY and certain else possessor
    elif words[first - 1] in ("'s", "'") and (mention := people.ending[first - 2]) != NOBODY:
        possessor, certain, first = people.owner[mention], people.named[mention], people.starts[mention]
    elif words[end] in ("of", "to") and (mention := _name_from(people, end + 1)) != NOBODY:
        possessor, end = people.owner[mention], people.ends[mention]
        first -= words[first - 1] in ("the", "a", "an")
    elif called or (first == token and _is_like_a_name(people, token, term)):
        possessor = people.voice[token]
    if words[first - 1] in kin.UNREAL and words[first - 2] != words[first - 1]:
        return
    links = [] if term.plural else list(_links(people, first, token, end))
    links += [(people.hearer[token], "called")] * bool(called and not term.plural)
    links += [(people.owner_of(people.ending[token]), "guessed")]
    fitting = ((person, link) for person, link in links if person not in (NOBODY, possessor))
    relative, link = next(((p, link) for p, link in fitting if agrees(people, p, term)), (NOBODY, ""))
    yield Cue(token, term, int(possessor), bool(certain), int(relative), link)


def agrees(people: People, person: int, term: Term) -> bool:
    """Whether someone's gender lets a term mean them."""
    return {people.characters[person].gender, term.gender} != {"female", "male"}


def _is_like_a_name(people: People, token: int, term: Term) -> bool:
    """Whether a term with no article means the speaker's own elder, as in "mamma says" and "Aunt Polly"."""
    before, titles = people.words[token - 1], people.document.words[token + 1 : token + 2]
    if term.plural or before in ("the", "a", "an", "and", "or", "no", "any", "every", "that", "this", "of"):
        return False
    if titles and titles[0][0].isupper() and titles[0] != "I":
        return term.role in ("aunt or uncle", "cousin", "grandparent")
    return term.role in ("parent", "aunt or uncle", "grandparent")


def _name_from(people: People, token: int) -> int:
    """The name that starts at a token, or after a few words such as "the late", unless it is a possessor itself."""
    while people.opening[token] == NOBODY and (people.words[token] in kin.ATTRIBUTES or people.words[token] == "the"):
        token += 1
    mention = int(people.opening[token])
    return NOBODY if mention == NOBODY or people.words[people.ends[mention]] in ("'s", "'") else mention


def _links(people: People, first: int, token: int, end: int) -> Iterator[tuple[int, str]]:
    """Who the words around a phrase say that it is."""
    words = people.words
    for mention in (people.opening[token], people.opening[token + 1]):
        if mention != NOBODY and people.ends[mention] > token + 1:
            yield people.owner[mention], "name"
            yield (
                people.called(f"{'mrs' if TERMS[words[token]].gender == 'female' else 'mr'} {words[token + 1]}"),
                "name",
            )
    if (mention := people.ending[token]) != NOBODY and people.named[mention]:
        yield people.owner[mention], "name"
    if words[end] in ("'s", "'"):
        return
    if words[end] in _COMMAS and (mention := _name_from(people, end + 1)) != NOBODY:
        person = people.owner[mention]
        if words[people.ends[mention]] in _AFTER_APPOSITION and person != people.hearer[token]:
            yield person, "apposed"
    if words[end] in kin.BEING and (mention := _name_from(people, end + 1)) != NOBODY:
        yield people.owner[mention], "stated"
    before = first - 2 - 2 * (words[first - 2] == "who")
    if before >= 0 and (mention := people.ending[before]) != NOBODY:
        if words[first - 1] in kin.BEING:
            yield people.owner[mention], "stated"
        elif words[first - 1] in _COMMAS and people.named[mention] and words[end] in _AFTER_APPOSITION:
            yield (NOBODY if people.owner[mention] == people.hearer[token] else people.owner[mention]), "apposed"


def _of_couple(people: People, token: int) -> Iterator[Cue]:
    """The two in "Mr. and Mrs. Gardiner" or "Colonel and Mrs. Forster"."""
    title, surname = people.words[token - 2], people.words[token + 1]
    husband, wife = (people.called(alias_key(f"{own} {surname}")) for own in (title, "mrs"))
    if title_of(title) and NOBODY not in (husband, wife) and husband != wife:
        yield Cue(token, TERMS["wife"], husband, True, wife, "name")


def _of_marriage(people: People, token: int) -> Iterator[Cue]:
    """ "Tom had married Ann", "she was married to him" and "Tom and Ann were married"."""
    words = people.words
    clause = list(range(token - 1, max(token - _REACH, 0) - 1, -1))
    clause = clause[: next((n for n, at in enumerate(clause) if words[at] in (".", "“", "”", "?", "!")), None)]
    unreal = kin.UNREAL.intersection(words[at] for at in clause) - {"were", "been", "as"}
    link = "married" if words[token] in kin.MARRIED and not unreal else "courted"
    subjects = [people.ending[at] for at in clause if people.ending[at] != NOBODY and words[at + 1] != "'s"]
    after = token + 1 + (words[token + 1] == "to")
    partner = people.ending[after] if person_of(words[after]) and words[after + 1] not in TERMS else NOBODY
    partner = _name_from(people, after) if partner == NOBODY else partner
    if partner == NOBODY and len(subjects) > 1 and words[people.starts[subjects[0]] - 1] == "and":
        partner = subjects[1]
    if subjects and partner != NOBODY and people.owner[subjects[0]] != people.owner[partner]:
        certain = bool(people.named[subjects[0]] and people.named[partner])
        one, other = people.owner_of(subjects[0]), people.owner_of(partner)
        yield Cue(token, TERMS["spouse"], one, certain, other, link)
