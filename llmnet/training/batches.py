"""Cuts examples into the batches of an epoch, with names swapped so that none is learnt by heart."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import cycle, islice, pairwise

import numpy as np

from llmnet.annotations import Span
from llmnet.cascade.inputs import FAC, FEMALE, MALE, NAME, Passage, passage_of, quote_spans
from llmnet.lang.en.titles import title_of
from llmnet.text.document import Document
from llmnet.training.examples import Complete, Example, PairTarget, Target
from llmnet.training.recipe import Recipe

CROP = 700
BATCHES_PER_STEP = 2
MODEL_LABELLED_PER_EPOCH: dict[Complete, int] = {"people": 330, "characters": 330, "names": 2200}
LATE_SHARE = 0.2
SWAPPED, IN_CAPITALS = 0.4, 0.03
WORLD = 0.4
"""The share of swapped names that come from `names.txt`, not from the other examples."""
_NO_PLACE_NAMES = frozenset("the a this that here there it home new st. north south east west".split())

Role = tuple[int, bool]
"""A name's gender, and whether it is a surname."""
SURNAME, PLACE = (0, True), (FAC, False)
NamePool = dict[Role, list[str]]


@dataclass(frozen=True, eq=False)
class Crop:
    """Part of an example, with positions counted from its own start."""

    passage: Passage
    complete: Complete
    mentions: list[Target]
    speakers: dict[int, int]
    pairs: list[PairTarget]


Batch = list[Crop]
"""One long crop, or several short ones, which have no chains."""
Step = list[Batch]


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
    """The words of all names, by role. Surnames serve for places too, so that context has to tell the two apart."""
    pool = defaultdict(set)
    for example in examples:
        for word, role in _name_words(example.document.words, example.mentions).items():
            pool[role].add(word)
    pool[PLACE] |= pool[SURNAME]
    return {role: sorted(words) for role, words in pool.items() if words}


@cache
def _world_names() -> NamePool:
    """Names of many languages and of today, which the labelled novels lack."""
    roles = {"female": (FEMALE, False), "male": (MALE, False), "surname": SURNAME}
    lines = (files("llmnet.training") / "labels" / "names.txt").read_text(encoding="utf-8").splitlines()
    return {roles[role]: names.split() for role, names in (line.split(":") for line in lines)}


def _swap_names(part: Crop, pool: NamePool, rng: random.Random) -> Crop:
    roles = _name_words(part.passage.words, part.mentions)
    swaps = {word: rng.choice(pool[role]) for word, role in roles.items() if role in pool and rng.random() < SWAPPED}
    world = _world_names()
    swaps |= {word: rng.choice(world[roles[word]]) for word in swaps if roles[word] in world and rng.random() < WORLD}
    swaps |= {word: word.upper() for word in roles if rng.random() < IN_CAPITALS}
    return replace(part, passage=replace(part.passage, words=[swaps.get(w, w) for w in part.passage.words]))


def cuts(document: Document, rng: random.Random) -> list[Span]:
    """Runs of sentences of about `CROP` tokens that cover a text."""
    length = len(document.words)
    count = max(1, round(length / CROP))
    sentences = document.sentences
    wanted = [(i + rng.uniform(-0.3, 0.3)) * length / count for i in range(1, count)]
    return list(pairwise(sorted({0, length, *(int(sentences[np.abs(sentences - cut).argmin()]) for cut in wanted)})))


def _length(batch: Batch) -> int:
    return sum(len(part.passage.words) for part in batch)


def _steps(examples: Sequence[Example], rng: random.Random) -> list[Step]:
    """Every example once, in shuffled steps whose batches are equally long, so that no thread waits."""
    pool = _name_pool(examples)
    batches: list[Batch] = []
    short: Batch = []
    for example in rng.sample(examples, len(examples)):
        if example.complete == "names":
            short.append(_swap_names(crop(example, 0, len(example.document.words)), pool, rng))
        else:
            batches += [[_swap_names(crop(example, *cut), pool, rng)] for cut in cuts(example.document, rng)]
        if _length(short) > rng.uniform(0.7, 1.2) * CROP:
            batches.append(short)
            short = []
    batches = sorted(filter(None, [*batches, short]), key=_length)
    steps = [batches[i : i + BATCHES_PER_STEP] for i in range(0, len(batches), BATCHES_PER_STEP)]
    return rng.sample(steps, len(steps))


def epoch(examples: Sequence[Example], number: int, recipe: Recipe) -> list[Step]:
    """The steps of one epoch: all the excerpts that people labelled, and the next share of the model-labelled texts.

    The last epochs see the excerpts twice, so that where the two kinds of label differ, people's prevail.
    """
    late = number >= (1 - LATE_SHARE) * recipe.epochs
    chosen = [example for example in examples if example.complete == "all"] * (2 if late else 1)
    for complete, count in MODEL_LABELLED_PER_EPOCH.items():
        own = [example for example in examples if example.complete == complete]
        chosen += islice(cycle(own), number * count, number * count + min(count, len(own)))
    return _steps(chosen, random.Random(f"{recipe.seed} {number}"))
