"""Fits the networks that choose speakers and referents, each on the answers of those before it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from llmnet.training.voices.novels import Novel
from llmnet.training.voices.writers import fit_writers, written_in
from llmnet.voices import network
from llmnet.voices.fitted import Finders, Networks
from llmnet.voices.mentions import NOBODY
from llmnet.voices.model import Person
from llmnet.voices.network import MOVES, NEIGHBOURS, Weights
from llmnet.voices.pronouns import open_mentions
from llmnet.voices.reading import Reading
from llmnet.voices.tables import Question
from llmnet.voices.turns import Places

HIDDEN, DROPOUT, RATE, DECAY, EPOCHS = 64, 0.15, 4e-3, 0.1, 10
NOTES = 12
"""How many numbers pass from a person in one item to the same person in a neighbour."""
CHAINS, CHAIN = 16, 32
"""The runs of items in a batch, and the items in each."""
INSET_WEIGHT, ADDRESSEE_WEIGHT = 3.0, 0.6

Tensors = dict[str, torch.Tensor]


class Items(NamedTuple):
    """Arrays by item. `truth` marks the right candidate for each output, if it is there, with the label's weight."""

    shared: np.ndarray
    own: np.ndarray
    candidates: np.ndarray
    truth: np.ndarray


def _items(
    reading: Reading, question: Question, items: np.ndarray, labels: Sequence[Mapping[int, Person | None]]
) -> Items:
    """Someone whom the reader never found counts as nobody."""
    rows, candidates = reading.book.mentions.row, question.candidates[items]
    people = np.array([[rows.get(own[i], NOBODY) if i in own else -1 for own in labels] for i in items.tolist()])
    truth = (candidates[..., None] == people[:, None]) & question.valid[items, :, None]
    shared, own = question.arrays(items)
    return Items(shared, own.astype(np.float16), candidates, truth.astype(np.float32))


def _with_neighbours(items: np.ndarray, size: int) -> np.ndarray:
    return np.unique(np.add.outer(items, [0, *NEIGHBOURS]).clip(0, size - 1))


def speaker_items(novel: Novel, reading: Reading) -> Iterator[Items]:
    """The labelled utterances with those around them, in text order."""
    level = reading.book.outer
    speakers, addressees = (
        {number: own[start] for number, start in enumerate(level.starts.tolist()) if start in own}
        for own in (novel.speakers, novel.addressees)
    )
    weights = np.ones(level.size, dtype=np.float32)
    for span, inset in novel.insets:
        held = np.arange(*level.starts.searchsorted(span))
        held = held[~level.is_letter[held]]
        for number in held[np.argsort(level.starts[held] - level.ends[held])[:1]].tolist():
            weights[number] = INSET_WEIGHT
            speakers |= {} if inset.voice == "unsure" else {number: inset.voice}
            addressees |= {} if inset.addressee == "unsure" else {number: inset.addressee}
    if speakers:
        items = _with_neighbours(np.array(list(speakers)), level.size)
        found = _items(reading, reading.ask_speakers(level), items, (speakers, addressees))
        yield found._replace(truth=found.truth * weights[items, None, None] * np.array([1, ADDRESSEE_WEIGHT], "f4"))


def reference_items(novel: Novel, reading: Reading) -> Iterator[Items]:
    """The labelled mentions, and the "he" of each "he said" whose speaker is labelled."""
    level, places = reading.book.outer, Places(reading.book, reading.book.outer)
    tags = np.flatnonzero(places.tag_after & places.says)
    tagged = zip(tags.tolist(), level.starts[places.last[tags]].tolist(), strict=True)
    labels = {tag: novel.speakers[start] for tag, start in tagged if start in novel.speakers} | novel.references
    undecided = np.flatnonzero(open_mentions(reading.book))
    if len(labelled := np.flatnonzero(np.isin(undecided, list(labels)))):
        yield _items(
            reading, reading.ask_references(), undecided[_with_neighbours(labelled, len(undecided))], (labels,)
        )


def _initial(items: Items, *, chained: bool) -> Tensors:
    shared, own, outputs = items.shared.shape[-1], items.own.shape[-1], items.truth.shape[-1]
    shapes = {"own": (own, HIDDEN), "shared": (shared, HIDDEN), "second": (HIDDEN, HIDDEN), "context": (HIDDEN, HIDDEN)}
    shapes |= {"out": (HIDDEN, outputs), "direct": (own, outputs)}
    shapes |= {"notes": (HIDDEN, NOTES * len(NEIGHBOURS)), "neighbours": (NOTES * len(NEIGHBOURS), HIDDEN)}
    sizes = {"bias": HIDDEN, "second bias": HIDDEN}
    if chained:
        shapes |= {"move": (shared, HIDDEN // 2), "move out": (HIDDEN // 2, len(MOVES))}
        sizes |= {"move bias": HIDDEN // 2, "move prior": len(MOVES)}
    weights = {name: 0.7 * torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {name: torch.zeros(size) for name, size in sizes.items()}
    if chained:
        weights["move prior"] += torch.tensor([1.0, 2.0, -1.0, -1.0, -1.0, -1.0, -3.0])
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def answer(weights: Weights, batch: Sequence[torch.Tensor], drop: Callable = lambda values: values) -> torch.Tensor:
    """The probabilities, shaped like `truth`. Chains have the utterance and the chain as their first axes."""
    shared, own, candidates, _ = batch
    valid = network.is_valid(candidates, torch)
    logits = network.scores(weights, shared, own.float(), candidates, torch, drop)
    chances = network.softmax(logits.movedim(-1, 0), valid, torch)
    if "move" in weights:
        odds = network.move_odds(weights, shared, torch)
        chances = torch.stack(network.take_turns(chances[0], chances[1], candidates, odds, torch))
    return chances.movedim(0, -1)


def fit_network(parts: Sequence[Items], *, chained: bool, epochs: int, seed: int = 0) -> Weights:
    """Minimise the log loss of the probabilities that are finally reported, so that they are calibrated."""
    torch.manual_seed(seed)
    items = Items(*map(np.concatenate, zip(*parts, strict=True)))
    weights, tensors = _initial(items, chained=chained), [torch.from_numpy(array) for array in items]
    steps = epochs * max(-(-len(items.shared) // (CHAINS * CHAIN)), 2)
    optimiser = torch.optim.AdamW(weights.values(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        rows = (torch.randint(len(items.shared), (CHAINS,)) + torch.arange(CHAIN)[:, None]) % len(items.shared)
        batch = [tensor[rows] for tensor in tensors]
        chances = answer(
            weights, batch, lambda values: values * (torch.rand_like(values[..., :1, :]) > DROPOUT) / (1 - DROPOUT)
        )
        loss = -(batch[-1] * torch.log(chances + 1e-4)).sum() / rows.numel()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def fit_networks(novels: Sequence[Novel], unread: Iterable[Novel], finders: Finders, epochs: int = EPOCHS) -> Networks:
    """Fit the networks in the order in which they run. The `unread` novels, with names alone, add to the letters."""
    readings = [(novel, Reading(novel.book(finders))) for whole in novels for novel in whole.variants()]
    writers = fit_writers([own for novel in chain(novels, unread) for own in written_in(novel, novel.book(finders))])
    fitted = []
    for last in (False, True):
        parts = [items for novel, reading in readings for items in speaker_items(novel, reading)]
        fitted.append(fit_network(parts, chained=True, epochs=epochs))
        for _, reading in readings:
            reading.hear(reading.book.outer, fitted[-1], writers)
            if last:
                reading.hear(reading.book.inner, fitted[0], writers)
        parts = [items for novel, reading in readings for items in reference_items(novel, reading)]
        fitted.append(fit_network(parts, chained=False, epochs=epochs))
        for _, reading in [] if last else readings:
            reading.refer(fitted[-1])
    return Networks(writers, *fitted)
