"""Decides which real place a name means, if any, with a model fitted to model-labelled novels."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from llmnet.annotations import Mention
from llmnet.places.draft import Draft
from llmnet.places.gazetteer import Candidate, Entry, look_up
from llmnet.places.lexicon import WORDS
from llmnet.places.model import EARTH_RADIUS
from llmnet.places.usage import Usage, usage_of
from llmnet.text.document import Document
from llmnet.trees import Features, load_trees

WEIGHTS = Path(__file__).parent / "data" / "namesakes.npz"
SURE = 0.6
"""The probability from which a name gets coordinates."""

_MOST_CANDIDATES, _MOST_VOTERS = 8, 500
_NOTED_COUNTRIES = frozenset({"GB", "IE", "US", "FR", "CH", "DE", "CA", "AU", "IN", "ZA", "RU", ""})

Choice = tuple[Draft, Candidate]


def prominence(candidate: Candidate) -> float:
    """How likely a reader is to have heard of a place by this name, on a scale of about 0 to 10."""
    entry = candidate.entry
    if entry.sort == "town":
        known = 0.7 * np.log10(entry.population + 100) + 2 * np.log10(entry.fame + 1) - 0.5
    elif entry.sort == "region":
        known = 2.5 + 2 * candidate.listed + 1.5 * (entry.country in _NOTED_COUNTRIES)
    else:
        known = {"country": 9, "continent": 10, "part": 5}.get(entry.sort, 4 + 2 * candidate.listed)
    return float(known) - 1.5 * (not candidate.exactly) - 0.7 * (not candidate.usual)


def choices_of(drafts: Sequence[Draft]) -> list[Choice]:
    """Each name with each of its likeliest candidates."""
    found = look_up(frozenset(draft.label for draft in drafts))
    ranked = {draft: sorted(found[draft.label], key=prominence, reverse=True) for draft in drafts}
    return [(draft, candidate) for draft in drafts for candidate in ranked[draft][:_MOST_CANDIDATES]]


def _of_name(
    draft: Draft, usage: Usage, vocabulary: Set[str], people: Counter[str], houses: Set[tuple[str, ...]]
) -> dict:
    words, count = draft.phrase.words, len(usage.tokens)
    return {
        "mentions": count,
        "after a locative": usage.after(WORDS["locatives"]) / count,
        "after in": usage.after(("in",)) / count,
        "after at": usage.after(("at",)) / count,
        "after of": usage.after(("of",)) / count,
        "with the": sum(alias.startswith("the ") for alias in draft.mentions.values()) / count,
        "read as built": sum(mention.kind == "FAC" for mention in draft.mentions) / count,
        "read as natural": sum(mention.kind == "LOC" for mention in draft.mentions) / count,
        "letters": len("".join(words)),
        "a word of the book": all(word in vocabulary for word in words),
        "a person of the book": min(people[word] for word in words) / count,
        "names a house": words in houses,
    }


def _of_candidate(draft: Draft, candidate: Candidate) -> dict:
    entry, has_article = candidate.entry, draft.label.startswith("the ")
    return {
        "prominence": prominence(candidate),
        "population": entry.population,
        "fame": entry.fame,
        "radius": entry.location.radius,
        "usual": candidate.usual,
        "exactly": candidate.exactly,
        "listed": candidate.listed,
        "ambiguous": candidate.ambiguous,
        "article fits": entry.sort == "part" or has_article == (entry.sort in ("river", "water") or not entry.country),
        "british": entry.country == "GB",
        **{sort: entry.sort == sort for sort in ("town", "part", "region", "river", "water")},
    }


def _of_company(choices: Sequence[Choice], usages: Mapping[Draft, Usage], known: np.ndarray) -> dict[str, np.ndarray]:
    """What the book's other names say of each candidate. Each counts by how sure its own reading is at first sight."""
    drafts = {draft: number for number, draft in enumerate(dict.fromkeys(draft for draft, _ in choices))}
    name, entries = np.array([drafts[draft] for draft, _ in choices]), [candidate.entry for _, candidate in choices]
    odds = np.exp(1.5 * (known - 4))
    belief = odds / (1 + np.bincount(name, odds)[name])
    firsts = np.searchsorted(name, name)  # a name's candidates stand together, the most prominent first
    rival = np.minimum(np.where(firsts == np.arange(len(name)), firsts + 1, firsts), len(name) - 1)
    rivals = np.where((name[rival] == name) & (rival != np.arange(len(name))), np.maximum(known[rival], 0), 0)
    counts = np.array([len(usages[draft].tokens) for draft in drafts])
    voters = np.argsort(-belief * np.sqrt(counts[name]), kind="stable")[:_MOST_VOTERS]

    north, east, radius = np.array([entry.location for entry in entries]).T
    north, east = np.radians(north), np.radians(east)
    points = np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=1)
    apart = np.arccos(np.clip(points @ points[voters].T, -1, 1)) * EARTH_RADIUS
    apart = np.maximum(apart - np.minimum(radius[voters], 300), 0)
    countries = np.array([entry.country for entry in entries])
    compatriots = countries[:, None] == countries[voters]

    tokens = np.concatenate([usages[draft].tokens for draft in drafts])
    order = np.argsort(tokens)
    tokens, bearer = tokens[order], np.repeat(np.arange(len(drafts)), counts)[order]
    later, earlier = np.hstack([(np.arange(step, len(tokens)), np.arange(len(tokens) - step)) for step in range(1, 7)])
    nearness = np.exp((tokens[earlier] - tokens[later]) / 300)
    beside = csr_array((nearness, (bearer[later], bearer[earlier])), (len(drafts), len(drafts)))
    others = (name[:, None] != name[voters]) * belief[voters]
    in_book = others * np.sqrt(counts[name[voters]])
    in_passage = others * ((beside + beside.T)[:, name[voters]].toarray() / counts[:, None])[name]
    features = {"belief": belief, "lead": known - rivals, "real names": np.full(len(name), belief.sum() / len(usages))}
    features["share of mentions"] = counts[name] / (20 + sum(len(usage.tokens) for usage in usages.values()))
    closeness = {f"{reach} km": np.exp(-apart / reach) for reach in (40, 400)} | {"country": compatriots}
    for scale, close in closeness.items():
        features[f"book, {scale}"] = (in_book * close).sum(axis=1) / (in_book.sum(axis=1) + 1)
        features[f"passage, {scale}"] = (in_passage * close).sum(axis=1) / (in_passage.sum(axis=1) + 0.2)
    support = np.log(0.01 + features["book, 400 km"] + features["passage, 400 km"] + features["passage, 40 km"])
    fitting = np.exp(0.7 * known + support)
    return features | {"share among namesakes": fitting / np.bincount(name, fitting)[name], "fit": known + support}


def features_of(
    document: Document, drafts: Sequence[Draft], choices: Sequence[Choice], mentions: Sequence[Mention]
) -> Features:
    """A row for each choice. `mentions` are those of people."""
    people = Counter(
        word for m in mentions if m.kind == "name" for word in document.text[m.start : m.end].lower().split()
    )
    usages, vocabulary = {draft: usage_of(document, draft) for draft in drafts}, set(document.words)
    houses = {draft.phrase.words[:-1] for draft in drafts if draft.phrase.words[-1] in WORDS["seats"]}
    names = {draft: _of_name(draft, usages[draft], vocabulary, people, houses) for draft in dict(choices)}
    rows = [names[draft] | _of_candidate(draft, candidate) for draft, candidate in choices]
    features = {key: np.array([row[key] for row in rows], dtype=float) for key in rows[0]}
    return features | _of_company(choices, usages, features["prominence"])


def _coincide(first: Entry, second: Entry) -> bool:
    return first.location.overlaps(second.location) or first.number in second.inside or second.number in first.inside


def is_plausible(choices: Sequence[Choice], features: Features) -> np.ndarray:
    """False for two kinds of namesake that are too rare to learn, and too much mentioned to get wrong.

    A book's main setting is invented if only an obscure place bears its name, as Emma's Highbury is. "The Baltimore"
    is a hotel, a ship or a cabaret.
    """
    is_setting = (features["mentions"] >= 15) & (features["share of mentions"] > 0.1)
    is_obscure = (features["prominence"] < 5) & (features["listed"] == 0)
    takes_article = np.array([candidate.entry.name.startswith("The ") for _, candidate in choices])
    return ~(features["town"] > 0) | ~(is_setting & is_obscure | (features["with the"] > 0.7) & ~takes_article)


def choose(choices: Sequence[Choice], probabilities: np.ndarray) -> dict[Draft, Entry]:
    """The entry of each name that has a sure one. Geneva is sooner the city than its canton."""
    rated: dict[Draft, list[tuple[float, Entry]]] = {}
    for (draft, candidate), probability in zip(choices, probabilities.tolist(), strict=True):
        rated.setdefault(draft, []).append((probability, candidate.entry))
    chosen = {}
    for draft, options in rated.items():
        best, entry = max(options, key=lambda option: option[0])
        elsewhere = sum(p for p, other in options if not _coincide(entry, other))
        if best / max(best + elsewhere, 1) >= SURE:
            towns = (
                e
                for p, e in options
                if e.sort == "town" and (p > best / 2 or entry.location.radius < 20) and _coincide(entry, e)
            )
            chosen[draft] = next(towns, entry) if entry.sort == "region" else entry
    return chosen


def locate(document: Document, drafts: Sequence[Draft], mentions: Sequence[Mention]) -> None:
    """Give each name that surely means a real place its entry and its location."""
    if choices := choices_of([draft for draft in drafts if not draft.is_ship]):
        features = features_of(document, drafts, choices, mentions)
        probabilities = load_trees(WEIGHTS).predict(features) * is_plausible(choices, features)
        for draft, entry in choose(choices, probabilities).items():
            draft.entry, draft.location = entry, entry.location
