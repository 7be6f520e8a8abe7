"""Makes a trained network fast: prunes its encoder, and trains what is left to read as the whole one did.

The heads stay as they are. The student imitates its teacher on plain text, and now and then learns from labels.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import torch

from llmnet.cascade.inputs import Passage, Vocabulary, passage_of, quote_spans
from llmnet.progress import Progress
from llmnet.text.document import Document
from llmnet.training.batches import cuts, epoch
from llmnet.training.checkpoint import Checkpoint
from llmnet.training.examples import Example
from llmnet.training.imitation import imitation_losses
from llmnet.training.losses import encode, losses
from llmnet.training.network import Network
from llmnet.training.pruning import prune
from llmnet.training.recipe import Recipe

PRUNING_PASSAGES = 64
LABELLED_EVERY, LABELLED_WEIGHT = 5, 0.5
WARM_UP_STEPS = 60


def _passages(texts: Sequence[Document], count: int, rng: random.Random) -> list[Passage]:
    """Up to `count` passages of the texts, drawn at random."""
    spans = [(text, *span) for text in texts for span in cuts(text, rng)]
    chosen = rng.sample(spans, min(count, len(spans)))
    return [passage_of(text, quote_spans(text), start, end) for text, start, end in chosen]


def distil(
    teacher: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    texts: Sequence[Document],
    recipe: Recipe,
    path: Path,
    progress: Progress,
) -> Network:
    """The student, from at most one pass over `texts`. It goes on from the checkpoint at `path` if there is one."""
    torch.manual_seed(recipe.seed)
    passages = _passages(texts, max(recipe.student_steps, PRUNING_PASSAGES), random.Random(recipe.seed))
    progress("Pruning", 0, 1)
    student = prune(teacher, vocabulary, passages[:PRUNING_PASSAGES], recipe.keep)
    for head in (student.spans, student.links, student.pairs):
        head.requires_grad_(False)
    trained = [parameter for parameter in student.parameters() if parameter.requires_grad]
    optimiser = torch.optim.Adam(trained, betas=(0.9, 0.98), fused=True)
    checkpoint = Checkpoint(path, student, optimiser, recipe, sum(len(text.words) for text in texts))
    steps = min(recipe.student_steps, len(passages))
    batches = [batch for step in epoch(examples, 0, recipe) for batch in step]
    labelled = list(islice(cycle(batches), steps // LABELLED_EVERY))
    for step in range(checkpoint.restore()[1], steps):
        optimiser.param_groups[0]["lr"] = recipe.student_rate * min(
            (step + 1) / WARM_UP_STEPS, 1, 1.15 * (1 - step / steps)
        )
        if (step + 1) % LABELLED_EVERY == 0:
            # The pair head is tuned on people's labels by now, and the model-labelled pairs would pull against them.
            batch = [replace(part, pairs=[]) for part in labelled[step // LABELLED_EVERY]]
            found, weight = losses(student, vocabulary, batch), LABELLED_WEIGHT
        else:
            with torch.no_grad():
                taught = encode(teacher, vocabulary, [passages[step]])[0]
            words = encode(student, vocabulary, [passages[step]])[0]
            found, weight = imitation_losses(student, passages[step], words, taught), 1.0
        (weight * torch.stack(list(found.values())).sum()).backward()
        torch.nn.utils.clip_grad_norm_(trained, 8.0)
        optimiser.step()
        optimiser.zero_grad()
        checkpoint.reached(0, step + 1, steps)
        progress("Distilling", step + 1, steps)
    student.pairs.requires_grad_(True)
    return student
