"""Structured pruning: removes the attention heads and feed-forward units that the reading depends on least.

Units are ranked by the squared gradient of a mask on them, and each layer's output is then refitted by least squares,
much as in Kwon et al. (2022), "A Fast Post-Training Pruning Framework for Transformers".
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from llmnet.cascade.inputs import WINDOW, Vocabulary
from llmnet.training.imitation import imitation_losses
from llmnet.training.lessons import Lesson, Text
from llmnet.training.losses import encoder_inputs
from llmnet.training.network import Encoder, Network

NOISE = 0.3
"""The loss has no gradient at the teacher itself, so it is taken this far away."""
RIDGE = 0.02


def _outputs(encoder: Encoder) -> list[Any]:
    """The end of each layer's attention block and of its feed-forward block."""
    return [block for layer in encoder.layers for block in (layer.attention.output, layer.output)]


def _importance(network: Network, vocabulary: Vocabulary, lessons: Sequence[Lesson]) -> list[Tensor]:
    """For each block, how much the loss depends on each of its heads or units."""
    blocks, seen = _outputs(network.encoder), []
    hooks = [block.dense.register_forward_pre_hook(lambda _, given: seen.append(given[0])) for block in blocks]
    sums = [torch.zeros(()) for _ in blocks]
    for lesson in lessons:
        seen.clear()
        encoded = network.encoder(**encoder_inputs(vocabulary, [lesson.passage]))
        taught = network.spans(encoded)[0].detach()
        words = network.spans(encoded + NOISE * encoded.detach().std(0) * torch.randn_like(encoded))[0]
        unlabelled = replace(lesson, text=Text(lesson.text.document))
        loss = torch.stack(list(imitation_losses(network, network, unlabelled, words, taught).values())).sum()
        for number, (units, gradient) in enumerate(zip(seen, torch.autograd.grad(loss, seen), strict=True)):
            effect = (units - units.mean(0)).detach() * gradient
            if number % 2 == 0:
                effect = effect.view(len(effect), -1, network.encoder.head_size).sum(-1)
            sums[number] = sums[number] + effect.square().sum(0)
    for hook in hooks:
        hook.remove()
    return sums


def _choose(encoder: Encoder, importance: list[Tensor], share: float) -> list[Tensor]:
    """For each block, the columns to keep: those that matter most for their cost, in whole heads or as many units."""
    width = encoder.head_size
    # In 8-bit multiplications for each word piece. Attention itself runs in floating point, at about three times that.
    costs = (width * (4 * encoder.size + 6 * WINDOW), width * 2 * encoder.size)
    groups: list[tuple[float, int, Tensor]] = []
    for block, scores in enumerate(importance):
        for number, units in enumerate(scores.argsort(descending=True).split(width if block % 2 else 1)):
            worth = float(scores[units].sum()) / costs[block % 2] if number else torch.inf
            groups.append((worth, block, units if block % 2 else units * width + torch.arange(width)))
    budget = share * sum(costs[block % 2] for _, block, _ in groups)
    kept: list[list[Tensor]] = [[] for _ in importance]
    for _, block, columns in sorted(groups, key=lambda group: -group[0]):
        if budget > 0 or not kept[block]:
            kept[block].append(columns)
            budget -= costs[block % 2]
    return [torch.cat(columns) for columns in kept]


def _assign(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias.contiguous())
    linear.out_features, linear.in_features = weight.shape


def _refit(linear: nn.Linear, kept: Tensor, units: Tensor, target: Tensor) -> None:
    """Make `linear` map the kept units to `target`, by ridge regression towards the weights that it has."""
    weight, centred = linear.weight[:, kept], units - units.mean(0)
    gram = (centred.T @ centred).double()
    ridge = torch.diag(RIDGE * gram.diag() + 1e-6)
    weight = weight + torch.linalg.solve(gram + ridge, (centred.T @ (target - centred @ weight.T)).double()).T.float()
    _assign(linear, weight, target.mean(0) - functional.linear(units.mean(0), weight))


def prune(teacher: Network, vocabulary: Vocabulary, lessons: Sequence[Lesson], share: float) -> Network:
    """A copy of the network whose encoder does about `share` of the work, and reads the passages much as before."""
    kept = _choose(teacher.encoder, _importance(teacher.eval(), vocabulary, lessons[::2]), share)
    student, given = deepcopy(teacher), encoder_inputs(vocabulary, [lesson.passage for lesson in lessons])
    attend = partial(teacher.encoder.attend, sizes=given["sizes"])
    with torch.no_grad():
        taught = own = teacher.encoder.embed(given["pieces"], given["shapes"], given["sizes"])
        for number, (whole, cut) in enumerate(zip(_outputs(teacher.encoder), _outputs(student.encoder), strict=True)):
            layers = teacher.encoder.layers[number // 2], student.encoder.layers[number // 2]
            heads, columns = layers[1].attention.self, kept[number]
            for linear in [layers[1].intermediate.dense] if number % 2 else [heads.query, heads.key, heads.value]:
                _assign(linear, linear.weight[columns], linear.bias[columns])
            all_units, units = (
                layer.intermediate(x) if number % 2 else attend(layer, x)
                for layer, x in zip(layers, (taught, own), strict=True)
            )
            target = taught + whole.dense(all_units)
            _refit(cut.dense, columns, units, target - own)
            taught, own = whole.LayerNorm(target), cut.LayerNorm(own + cut.dense(units))
    return student
