"""Cuts examples into the batches of an epoch, with names swapped so that none is learnt by heart."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from llmnet.cascade.inputs import FAC, NAME, Passage, passage_of, quote_spans
from llmnet.names.titles import title_of
from llmnet.training.examples import Example, PairTarget, Target

CROP = 700
PAIR_CONTEXT = 26
PAIRS_PER_BATCH = 10
LATE_SHARE = 0.59
_NO_PLACE_NAMES = frozenset("the a this that here there it home new st. north south east west".split())

Role = tuple[int, bool]
"""A name's gender, and whether it is a surname."""
SURNAME, PLACE = (0, True), (FAC, False)
NamePool = dict[Role, list[str]]


@dataclass(frozen=True, eq=False)
class Crop:
    """Part of an example, with positions counted from its own start."""

    passage: Passage
    complete: str
    mentions: list[Target]
    speakers: dict[int, int]
    pairs: list[PairTarget]


def crop(example: Example, start: int, end: int) -> Crop:
    """The tokens from `start` to `end`, with the labels that lie wholly inside them."""
    passage = passage_of(example.document, quote_spans(example.document), start, end)
    mentions = [
        m._replace(start=m.start - start, end=m.end - start)
        for m in example.mentions
        if start <= m.start and m.end <= end
    ]
    pairs = [
        p._replace(person=(p.person[0] - start, p.person[1] - start), place=(p.place[0] - start, p.place[1] - start))
        for p in example.pairs
        if start <= min(*p.person, *p.place) and max(*p.person, *p.place) <= end
    ]
    speakers = {quote - passage.first_quote: chain for quote, chain in example.speakers.items()}
    return Crop(passage, example.complete, mentions, speakers, pairs)


def _name_words(words: list[str], mentions: Sequence[Target]) -> dict[str, Role]:
    """Each word of a name, and the first word of each place's name, with its role."""
    found: dict[str, Role] = {}
    for mention in mentions:
        if mention.label == NAME:
            for position in range(mention.start, mention.end):
                word, surname = words[position], mention.start < position == mention.end - 1
                if word.istitle() and word.isalpha() and not title_of(word) and (surname or word not in found):
                    found[word] = SURNAME if surname else (mention.trait, False)
    for mention in mentions:
        name = words[mention.start : mention.end]
        if mention.label >= FAC and all(word.istitle() for word in name) and name[0].lower() not in _NO_PLACE_NAMES:
            found.setdefault(name[0], PLACE)
    return found


def _name_pool(examples: Sequence[Example]) -> NamePool:
    """The words of all names, by the role that they play."""
    pool = defaultdict(set)
    for example in examples:
        for word, role in _name_words(example.document.words, example.mentions).items():
            pool[role].add(word)
    return {role: sorted(words) for role, words in pool.items()}


def _swap_names(part: Crop, pool: NamePool, rng: random.Random) -> Crop:
    roles = _name_words(part.passage.words, part.mentions)
    swaps = {word: rng.choice(pool[role]) for word, role in roles.items() if role in pool and rng.random() < 0.6}
    return replace(part, passage=replace(part.passage, words=[swaps.get(w, w) for w in part.passage.words]))


def _cuts(example: Example, rng: random.Random) -> list[int]:
    length = len(example.document.words)
    count = max(1, round(length / CROP))
    sentences = example.document.sentences
    wanted = [(i + rng.uniform(-0.3, 0.3)) * length / count for i in range(1, count)]
    return sorted({0, length, *(int(sentences[np.abs(sentences - cut).argmin()]) for cut in wanted)})


def _epoch(examples: Sequence[Example], pool: NamePool, rng: random.Random) -> list[list[Crop]]:
    """Every example once, in shuffled batches: one long crop, or several pairs in their contexts."""
    batches, singles = [], []
    for example in examples:
        if example.complete == "none":
            (pair,) = example.pairs
            start = max(0, min(*pair.person, *pair.place) - rng.randint(PAIR_CONTEXT // 2, PAIR_CONTEXT * 3 // 2))
            end = min(len(example.document.words), max(*pair.person, *pair.place) + rng.randint(8, PAIR_CONTEXT))
            singles.append(crop(example, start, end))
        else:
            batches += [[_swap_names(crop(example, *cut), pool, rng)] for cut in pairwise(_cuts(example, rng))]
    rng.shuffle(singles)
    batches += [singles[i : i + PAIRS_PER_BATCH] for i in range(0, len(singles), PAIRS_PER_BATCH)]
    rng.shuffle(batches)
    return batches


def schedule(examples: Sequence[Example], epochs: int, seed: int) -> list[list[Crop]]:
    """The batches of a whole run.

    Its second half sees people's labels twice an epoch, and fewer of a model's. It also gives places other names,
    surnames among them, so that an unknown word is not taken for a person whatever its context.
    """
    pool, batches = _name_pool(examples), []
    places = pool.pop(PLACE, []) + pool.get(SURNAME, [])
    by_people = [example for example in examples if example.complete != "people"]
    by_model = [example for example in examples if example.complete == "people"]
    for number in range(epochs):
        rng = random.Random(f"{seed} {number}")
        if by_model and number >= epochs / 2:
            pool[PLACE] = places
            examples = by_people * 2 + rng.sample(by_model, round(LATE_SHARE * len(by_model)))
        batches += _epoch(examples, pool, rng)
    return batches
