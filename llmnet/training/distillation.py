"""Makes a trained network fast: prunes its encoder, and trains what is left to read as the whole one did.

The optimiser is SOAP (Vyas et al., 2024), which mends the harm of pruning in far fewer passages than Adam.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from pytorch_optimizer import SOAP
from torch import Tensor

from llmnet.cascade.inputs import Vocabulary
from llmnet.progress import Progress
from llmnet.training.batches import epoch
from llmnet.training.checkpoint import Checkpoint
from llmnet.training.examples import Example
from llmnet.training.imitation import imitation_losses
from llmnet.training.lessons import Lesson, Text, lessons
from llmnet.training.losses import encode, losses
from llmnet.training.network import Network
from llmnet.training.pruning import prune
from llmnet.training.recipe import Recipe

PRUNING_PASSAGES = 64
LESSONS, EXAMPLES, EXAMPLE_WEIGHT = 6, 2, 0.6
"""The passages of the texts and of the teacher's own examples in each step, and the weight of the latter."""
WARM_UP_STEPS = 10


def distil(
    teacher: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    texts: Sequence[Text],
    recipe: Recipe,
    path: Path,
    progress: Progress,
) -> Network:
    """The student, from at most two passes over `texts`. It goes on from the checkpoint at `path` if there is one."""
    torch.manual_seed(recipe.seed)
    course = lessons(texts, random.Random(recipe.seed))
    progress("Pruning", 0, 1)
    student = prune(teacher, vocabulary, course[:PRUNING_PASSAGES], recipe.keep)
    teacher.requires_grad_(False)
    encoder = [parameter for parameter in student.encoder.parameters() if parameter.requires_grad]
    heads = [*student.spans.parameters(), *student.links.parameters()]
    groups = [{"params": encoder}, {"params": heads}]
    optimiser = SOAP(groups, betas=(0.9, 0.98), weight_decay=0, precondition_frequency=25, max_precondition_dim=800)
    checkpoint = Checkpoint(path, student, optimiser, recipe, sum(len(text.document.words) for text in texts))
    steps = min(recipe.student_steps, -(-2 * len(course) // LESSONS))
    # The pair head is tuned on people's labels by now, and the model-labelled pairs would pull against them.
    batches = [[replace(part, pairs=[]) for part in batch] for step in epoch(examples, 0, recipe) for batch in step]

    def imitate(lesson: Lesson) -> dict[str, Tensor]:
        words, taught = (encode(network, vocabulary, [lesson.passage])[0] for network in (student, teacher))
        return imitation_losses(student, teacher, lesson, words, taught)

    def learn(found: dict[str, Tensor], weight: float) -> None:
        (weight / (LESSONS + EXAMPLES) * torch.stack(list(found.values())).sum()).backward()

    for step in range(checkpoint.restore()[1], steps):
        share = min((step + 1) / WARM_UP_STEPS, 1, 1.5 * (1 - step / steps))
        for group, rate in zip(optimiser.param_groups, (recipe.student_rate, 2 * recipe.student_rate), strict=True):
            group["lr"] = rate * share
        for number in range(step * LESSONS, (step + 1) * LESSONS):
            learn(imitate(course[number % len(course)]), 1.0)
        for number in range(step * EXAMPLES, (step + 1) * EXAMPLES):
            learn(losses(student, vocabulary, batches[number % len(batches)]), EXAMPLE_WEIGHT)
        torch.nn.utils.clip_grad_norm_(encoder + heads, 4.0)
        optimiser.step()
        optimiser.zero_grad()
        checkpoint.reached(0, step + 1, steps)
        progress("Distilling", step + 1, steps)
    return student
