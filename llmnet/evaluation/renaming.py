"""Excerpts with every name replaced, so that a model cannot lean on having read the book."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, product

from llmnet.annotations import Gender, Span
from llmnet.datasets.litbank import Labelled
from llmnet.datasets.litbank_gold import Gold
from llmnet.lang.en.pronouns import PRONOUN_GENDER, person_of
from llmnet.lang.en.titles import EPITHETS, PARTICLES, TITLE_GENDER, title_of
from llmnet.places.lexicon import noun_class

_GIVEN: dict[Gender, str] = {
    "female": """
        Adelina Althea Annika Bettina Calista Carina Cordula Delphine Elvira Fenella Giselda Greta Hermina Ilona Isolde
        Jessamy Junia Leonie Linnea Lisbeth Marisa Melina Mirela Nerissa Odile Oriana Petra Philippa Renata Romilda
        Sabina Saskia Sidonie Tamsin Thea Ulrica Verena Viveca Xanthe Zelda""",
    "male": """
        Alaric Anselm Barnaby Bastian Casper Conrad Cosmo Crispin Dietrich Dunstan Elias Emeric Fabian Fergus Florian
        Gideon Hector Ignatius Ivor Jerome Lambert Leander Linus Lorcan Magnus Milo Nestor Orson Osbert Piers Quentin
        Rufus Severin Silvan Tancred Tobias Urban Wendell Wilbur Zebulon""",
}
_STEMS = "Ald Brack Cald Dorn Elv Farn Gald Harn Ilk Jarr Keld Lorn Marl Nesk Orl Pell Quarr Rusk Seld Tarn Vell Wend"
_ENDINGS = "acre bury combe cott dale ering ford gate ham ick ley more over ridge shaw stead ton wick worth"
_TITLES_OF_SURNAMES = frozenset({"mr", "mrs", "miss", "doctor", "captain", "colonel", "major", "professor", "judge"})


def renamed(gold: Gold, seed: int = 0) -> Gold:
    """The same labels over a text in which each word of a proper name has one new word.

    Given names keep the gender that the labels show. Titles, initials and words such as "Street" stay, and so does
    the number of tokens.
    """
    excerpt = gold.excerpt
    words = [excerpt.text[start:end] for start, end in excerpt.tokens]
    names = _name_tokens(gold, words)
    new = _new_words(gold, words, names, random.Random(f"{seed} {excerpt.id}"))
    inside, ordinary = {index for tokens in names.values() for index in tokens}, set(words)
    for index, word in enumerate(words):
        key = word.lower()
        if key in new and word != key and (index in inside or key not in ordinary):
            words[index] = new[key].upper() if word.isupper() else new[key]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    tokens = tuple((start, start + len(word)) for start, word in zip(starts, words, strict=False))
    moved = {old: at for pair in zip(excerpt.tokens, tokens, strict=True) for old, at in zip(*pair, strict=True)}
    text = "".join(word + excerpt.text[end : end + 1] for word, (_, end) in zip(words, excerpt.tokens, strict=True))

    def span(old: Span) -> Span:
        return moved[old[0]], moved[old[1]]

    def mentions(old: tuple[Labelled, ...]) -> tuple[Labelled, ...]:
        return tuple(replace(mention, start=moved[mention.start], end=moved[mention.end]) for mention in old)

    speakers = tuple((span(quotation), chain) for quotation, chain in excerpt.speakers)
    excerpt = replace(excerpt, text=text, tokens=tokens, mentions=mentions(excerpt.mentions), speakers=speakers)
    return Gold(excerpt, tuple(map(span, gold.names)), tuple(map(mentions, gold.characters)))


def _name_tokens(gold: Gold, words: list[str]) -> dict[Span, list[int]]:
    """For each gold name and each proper mention, the tokens to replace. A capitalised common noun has none."""
    index_at = {offset: index for index, token in enumerate(gold.excerpt.tokens) for offset in token}
    proper = [(m.start, m.end) for m in gold.excerpt.mentions if m.form == "PROP"]
    common = {(m.start, m.end) for m in gold.excerpt.mentions if m.form != "PROP"}
    ordinary, found = set(words), {}
    for start, end in [*gold.names, *proper]:
        tokens = [index for index in range(index_at[start], index_at[end] + 1) if _could_name(words[index])]
        if (start, end) not in gold.names:
            rare = [i for i in tokens if words[i].lower() not in ordinary and not noun_class([words[i].lower()])]
            tokens = rare or tokens[:-1]
        found[start, end] = [] if (start, end) in common else tokens
    return found


def _could_name(word: str) -> bool:
    key = word.lower()
    grammar = title_of(word) or person_of(word) or key in PARTICLES | EPITHETS | {"and", "st."}
    return word != key and not grammar and not word.endswith(".") and bool(word.strip("IVX")) and len(word) > 1


def _new_words(gold: Gold, words: list[str], names: dict[Span, list[int]], chance: random.Random) -> dict[str, str]:
    """A new word for each lower-cased word of a name. None of them occurs in the text."""
    taken = {word.lower() for word in words}
    surnames = [stem + ending for stem, ending in product(_STEMS.split(), _ENDINGS.split())]

    def unused(pool: list[str]) -> Iterator[str]:
        return (word for word in chance.sample(pool, len(pool)) if word.lower() not in taken)

    pools = {gender: unused(given.split()) for gender, given in _GIVEN.items()} | {"unknown": unused(surnames)}
    genders = _given_names(gold, words, names)
    new: dict[str, str] = {}
    for key in sorted({words[index].lower() for tokens in names.values() for index in tokens}):
        if key.endswith("s") and key[:-1] in new and key not in genders:
            new[key] = new[key[:-1]] + "s"
        else:
            new[key] = next(pools[genders.get(key, "unknown")], "") or next(pools["unknown"])
    return new


def _given_names(gold: Gold, words: list[str], names: dict[Span, list[int]]) -> dict[str, Gender]:
    """The gender of each word that is a given name and never a surname, by its bearers' pronouns and titles."""
    votes: defaultdict[str, Counter[Gender]] = defaultdict(Counter)
    surnames = set()
    for chain in gold.characters:
        phrases = {(m.start, m.end): gold.excerpt.text[m.start : m.end] for m in chain}
        titles = {span: title_of(phrase.split()[0]) or "" for span, phrase in phrases.items() if span in gold.names}
        hints = [PRONOUN_GENDER.get(person_of(phrase), "unknown") for phrase in phrases.values()]
        hints += [TITLE_GENDER.get(title, "unknown") for title in titles.values()]
        for span, title in titles.items():
            keys = [words[index].lower() for index in names[span]]
            if len(keys) > 1 or (keys and title in _TITLES_OF_SURNAMES):
                surnames.add(keys.pop())
            for key in keys:
                votes[key].update(hint for hint in hints if hint != "unknown")
    return {key: count.most_common(1)[0][0] for key, count in votes.items() if count and key not in surnames}
