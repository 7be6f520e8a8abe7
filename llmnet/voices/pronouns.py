"""Asks whom each "he", "she" and description means: the candidates, and all that the network is told of them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang.en import cues
from llmnet.lang.en.words import ROLES
from llmnet.text.document import Indices
from llmnet.voices.book import Book
from llmnet.voices.mentions import NOBODY
from llmnet.voices.tables import (
    Question,
    cell,
    elsewhere,
    listed,
    on_scene,
    picked,
    presence,
    ranked,
    shortlist,
    table,
    trait,
    weighted,
)
from llmnet.voices.turns import Places, Talk
from llmnet.voices.words import at, count, nearest, shifted

CANDIDATES = 7
_KEPT = 3
_FORMS = {
    "object": "him her",
    "reflexive": "himself herself",
    "definite": "the",
    "indefinite": "a an any some no every another one such",
    "pointing": "this that",
    "mine": "my our",
    "yours": "your",
}


def open_mentions(book: Book) -> np.ndarray:
    """Whether each mention is one that the network decides."""
    return (book.mentions.is_third | book.mentions.is_description) & ~book.settled & (not book.trusted)


def inherited(book: Book) -> csr_array:
    """First beliefs: each mention inherits those of its likely antecedents, as far as their genders agree."""
    beliefs: list[dict[int, float]] = [{person: 1.0} for person in book.person.tolist()]
    leaning = ((book.stated + book.sounds) / 2).tolist()
    bounds, targets, chances = (
        part.tolist() for part in (book.antecedents.indptr, book.antecedents.indices, book.antecedents.data)
    )
    genders = book.mentions.gender.tolist()
    for index in np.flatnonzero(open_mentions(book)).tolist():
        belief: dict[int, float] = defaultdict(float)
        own = slice(bounds[index], bounds[index + 1])
        belief[NOBODY] = max(1 - sum(chances[own]), 0) / 2 + 0.01
        for target, chance in zip(targets[own], chances[own], strict=True):
            for person, share in beliefs[target].items():
                belief[person] += chance * share * (1.02 + min(genders[index] * leaning[person], 0))
        total = sum(belief.values())
        beliefs[index] = {p: belief[p] / total for p in sorted(belief, key=belief.__getitem__, reverse=True)[:_KEPT]}
    rows = np.repeat(np.arange(len(beliefs)), [len(belief) for belief in beliefs])
    people, shares = [p for belief in beliefs for p in belief], [s for belief in beliefs for s in belief.values()]
    return table(rows, people, shares, (len(beliefs), book.size))


def _by_name(book: Book) -> tuple[csr_array, csr_array, dict[str, np.ndarray]]:
    """Who shares a surname with whom; who has each word as a title or name; and who bears certain titles."""
    vocabulary, surnames = book.words.vocabulary, []
    synonyms = defaultdict(list)
    for word, role in ROLES.items():
        synonyms[role].append(word)
    called: set[tuple[int, int]] = set()
    titled = {station: np.zeros(book.size) for station in ("married", "unmarried", "mr")}
    for person, names in enumerate(book.mentions.names):
        for name in names:
            parts = (*name.titles, *name.words[-1:])
            alike = {word for part in parts for word in (part, *synonyms.get(ROLES.get(part, ""), ()))}
            called |= {(vocabulary[word], person) for word in alike if word in vocabulary}
            if name.words and name.words[-1] in vocabulary and (name.station or len(name.words) > 1):
                surnames.append((vocabulary[name.words[-1]], person))
            if name.station in titled:
                titled[name.station][person] = 1
    bearing, calling = (
        listed([(*pair, 1.0) for pair in sorted(pairs)], (len(vocabulary), book.size)) for pairs in (surnames, called)
    )
    family = (bearing.T @ bearing).sign().tocsr()
    family.setdiag(0)
    return family, calling, titled


def _nearest_such(marked: np.ndarray) -> tuple[Indices, Indices]:
    """For each mention, the nearest marked one before it, and that after it."""
    order = np.arange(len(marked))
    return nearest(marked, order)[0], nearest(marked, order + 1)[1]


def _nearby(book: Book, beliefs: csr_array) -> dict[str, csr_array]:
    """The beliefs of the nearest mentions of some kinds in the same voice, fading with distance."""
    mentions = book.mentions
    spoken = book.outer.spoken[mentions.starts]
    gender = np.where(mentions.is_description & (mentions.gender == 0), mentions.read_gender, mentions.gender)
    sure = np.where(mentions.named, np.sign(book.stated + book.sounds)[mentions.known], gender)
    third = ~mentions.is_first & ~mentions.is_second & ~mentions.plural & ~book.address
    kinds = {"pronoun": mentions.is_third, "subject": third & mentions.subject, "name": third & mentions.named}
    tables = {}
    for name, marked in kinds.items():
        sides = np.zeros((2, mentions.size), dtype=np.int64)
        for voice in (spoken, ~spoken):
            for sign in (-1, 0, 1):
                own = voice & (gender == sign)
                sides[:, own] = np.array(_nearest_such(marked & voice & (sure * sign >= 0)))[:, own]
        for side, others in zip(("last", "next"), sides, strict=True):
            distance = np.abs(at(mentions.starts, others) - mentions.starts)
            tables[f"{side} {name}"] = picked(beliefs, others, 1 / (1 + distance / 60))
    last, _ = _nearest_such(mentions.subject)
    unbroken = count(book.words.punctuation, at(mentions.ends, last), mentions.starts) == 0
    return tables | {"own subject": picked(beliefs, last, unbroken & ~mentions.subject)}


def _relations(book: Book, beliefs: csr_array) -> tuple[dict[str, csr_array], dict[str, np.ndarray]]:
    """What a description's own words say: "the doctor", "her father", "his wife, Ann"."""
    words, mentions = book.words, book.mentions
    starts, ends, described = mentions.starts, mentions.ends, mentions.is_description
    family, calling, titled = _by_name(book)
    holder, _ = nearest(mentions.possessive, np.arange(mentions.size))
    _, held = nearest(mentions.possessive, np.arange(mentions.size) + 1)
    holder = np.where(at(starts, holder) == starts, holder, held)
    possessor = picked(
        beliefs, holder, described & (at(starts, holder) >= starts) & (at(ends, holder) <= mentions.head)
    )
    whose, chance = (column[:, 0] for column in ranked(possessor, 1))
    roles = [words.vocabulary.get(ROLES.get(word, word), number) for word, number in words.vocabulary.items()]
    noun = np.array(roles, dtype=np.int64)[words.ids[mentions.head]]
    phrase = noun * len(roles) + words.ids[np.maximum(mentions.head - 1, starts)]
    following = starts.searchsorted(ends)
    comma = words.among({",", "--"})
    before = np.arange(mentions.size) - 1 - shifted(mentions.possessive, -1)
    unowned = described & (chance == 0) & ~words.among(_FORMS["indefinite"].split())[starts]
    return {
        "possessor": possessor,
        "possessor's family": possessor @ family,
        "so called": picked(calling, words.ids[mentions.head], described),
        "same relation": elsewhere(beliefs, noun * book.size + whose, described * chance * (whose != NOBODY)),
        "same noun": elsewhere(beliefs, noun, described),
        "same phrase": elsewhere(beliefs, phrase, unowned),
        "same noun here": elsewhere(beliefs, noun * (words.chapter.max() + 1) + words.chapter[starts], unowned),
        "named next": picked(
            beliefs, following, at(mentions.named, following) & (at(starts, following) - ends <= at(comma, ends))
        ),
        "named before": picked(
            beliefs, before, at(mentions.named, before) & (starts - at(ends, before) == 1) & at(comma, starts - 1)
        ),
        "named within": picked(beliefs, following - 1, at(mentions.named, following - 1) & described),
    }, titled


def _describe(book: Book, places: Places) -> dict[str, np.ndarray]:
    words, mentions = book.words, book.mentions
    starts, described = mentions.starts, mentions.is_description
    return {
        **{name: words.among(forms.split())[starts] for name, forms in _FORMS.items()},
        **{name: words.among(nouns)[mentions.head] & described for name, nouns in cues.ROLE_WORDS.items()},
        "pronoun": mentions.is_third,
        "gendered": mentions.gender != 0,
        "subject": mentions.subject,
        "possessive": mentions.possessive,
        "possessed": described & (count(words.among(cues.DETERMINERS), starts, mentions.head) > 0),
        "address": book.address,
        "spoken": ~places.told,
        "in inset": at(book.outer.is_letter | book.outer.is_tale, places.last) & ~places.told,
        "tag": places.tag_after | places.tag_before,
        "says": places.says,
        "length": np.log(mentions.ends - starts),
        "capital": words.capital[mentions.head] & described,
        "predicate": at(words.among({"is", "was", "be", "been", "am", "are", "as", "like", "'s", "'m"}), starts - 1),
        "linked": book.antecedents.sum(axis=1),
        "linked to": np.log1p(book.antecedents.sum(axis=0)),
        "opens paragraph": np.isin(starts, words.paragraph_edges),
        "stored": np.full(mentions.size, bool(book.annotations.antecedents)),
    }


def ask_references(book: Book, first: csr_array, beliefs: csr_array, talks: Sequence[Talk]) -> Question:
    """`first` holds the `inherited` beliefs, and `talks` the speakers of the outer and the inner level."""
    mentions, outer = book.mentions, Places(book, book.outer)
    starts, links = mentions.starts, book.antecedents
    relations, titled = _relations(book, beliefs)
    chains = np.array([mention.chain or 0 for mention in mentions.sites.mentions], dtype=np.int64)
    chained = np.array([mention.chain is not None for mention in mentions.sites.mentions], dtype=bool)
    tables = _nearby(book, beliefs) | relations
    tables |= {"anaphors": links.T.tocsr() @ beliefs, "chain": elsewhere(beliefs, chains, chained)}
    tables["narrates"] = table(
        np.arange(mentions.size), book.narrator[book.words.paragraph[starts]], 1.0, beliefs.shape
    )
    for role in ("speakers", "addressees"):
        parts: dict[str, list[csr_array]] = defaultdict(list)
        for level, talk in zip((book.outer, book.inner), talks, strict=True):
            places, people = outer if level is book.outer else Places(book, level), getattr(talk, role)
            near = {
                "of": (places.last, places.inside),
                "tagged": (np.where(places.tag_after, places.last, places.next), places.tag_after | places.tag_before),
                "before": (places.last, 1 / (1 + places.behind + places.stops_behind / 2)),
                "after": (places.next, 1 / (1 + places.ahead + places.stops_ahead / 2)),
            }
            for name, (rows, weights) in near.items():
                parts[name].append(picked(people, rows, weights))
        tables |= {f"{role} {name}": one + other for name, (one, other) in parts.items()}
    tables["called"] = weighted(tables["addressees of"], book.address)
    sharp = {"inherited": first, "antecedents": links @ beliefs, "so far": beliefs}
    third = ~mentions.is_first & ~mentions.is_second & ~book.address
    tracks = {
        "is named": (weighted(beliefs, outer.told & mentions.named), starts),
        "is told of": (weighted(beliefs, outer.told), starts),
        "is spoken of": (weighted(beliefs, ~outer.told & third), starts),
        "speaks": (talks[0].speakers, book.outer.starts),
    }
    gender = np.where(mentions.gender != 0, mentions.gender, mentions.read_gender / 2)
    here = on_scene(weighted(beliefs, np.where(mentions.named, 1, 0.3)), starts, starts, CANDIDATES + 2).tocoo()
    agreeing = 1.05 + np.minimum(gender[here.row] * book.stated[here.col], 0)
    scene = table(here.row, here.col, here.data * agreeing, beliefs.shape)
    scene += 6 * (
        beliefs + sharp["antecedents"] + tables["called"] + tables["speakers tagged"] + tables["same relation"]
    )
    scene += 2 * (tables["same phrase"] + tables["named next"] + tables["anaphors"] + tables["addressees before"])
    scene += 2 * (tables["possessor's family"] + tables["so called"]).multiply(book.fame)
    own = {
        **{name: cell(values, sharp=True) for name, values in sharp.items()},
        **{name: cell(values) for name, values in tables.items()},
        **{name: presence(*track, starts, mentions.ends) for name, track in tracks.items()},
        **{name: trait(values) for name, values in titled.items()},
        "nobody": trait(np.arange(book.size) == NOBODY),
        "fame": trait(book.fame),
        "agrees": trait(book.stated, gender),
        "sounds right": trait(book.sounds, gender),
    }
    return Question(shortlist(scene, CANDIDATES), _describe(book, outer), own)
