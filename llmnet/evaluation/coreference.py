"""Coreference scores. A side is a list of chains, singletons included, and no mention is in two chains."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from math import comb
from statistics import fmean

from llmnet.evaluation.matching import best_total
from llmnet.evaluation.measures import precision_recall_f1

COREFERENCE = ("MUC", "B3", "CEAF", "BLANC", "LEA")

Chains = Sequence[Collection[Hashable]]
Overlaps = Counter[tuple[int, int]]


def coreference_scores(predicted: Chains, gold: Chains) -> dict[str, tuple[float, ...]]:
    """Precision, recall and F1, as percentages, under each of the five scores.

    >>> [round(value) for value in coreference_scores(["ab", "cd", "fghi"], ["abc", "defg"])["B3"]]
    [50, 42, 45]
    """
    chain_of = {mention: index for index, chain in enumerate(gold) for mention in chain}
    overlaps = Counter((p, chain_of[m]) for p, chain in enumerate(predicted) for m in chain if m in chain_of)
    sizes = [len(chain) for chain in predicted], [len(chain) for chain in gold]
    scorers = (_muc, _b_cubed, _ceaf, _blanc, _lea)
    return {name: scorer(overlaps, *sizes) for name, scorer in zip(COREFERENCE, scorers, strict=True)}


def _muc(overlaps: Overlaps, predicted: list[int], gold: list[int]) -> tuple[float, ...]:
    """Vilain et al. (1995): the fewest links that hold each chain together."""
    right = overlaps.total() - len(overlaps)
    return precision_recall_f1(right, sum(predicted) - len(predicted), right, sum(gold) - len(gold))


def _b_cubed(overlaps: Overlaps, predicted: list[int], gold: list[int]) -> tuple[float, ...]:
    """Bagga and Baldwin (1998): for each mention, the share of its chain that the other side has with it."""
    right = sum(count**2 / predicted[p] for (p, _), count in overlaps.items())
    found = sum(count**2 / gold[g] for (_, g), count in overlaps.items())
    return precision_recall_f1(right, sum(predicted), found, sum(gold))


def _ceaf(overlaps: Overlaps, predicted: list[int], gold: list[int]) -> tuple[float, ...]:
    """Luo (2005), entity-based: the best one-to-one matching of chains by their Dice similarity."""
    total = best_total({(p, g): 2 * count / (predicted[p] + gold[g]) for (p, g), count in overlaps.items()})
    return precision_recall_f1(total, len(predicted), total, len(gold))


def _blanc(overlaps: Overlaps, predicted: list[int], gold: list[int]) -> tuple[float, ...]:
    """Luo et al. (2014): the mean over coreferent and non-coreferent pairs, less a kind that neither side has."""
    rows: Counter[int] = Counter()
    columns: Counter[int] = Counter()
    for (p, g), count in overlaps.items():
        rows[p] += count
        columns[g] += count
    together = _links(overlaps.values())
    apart = comb(overlaps.total(), 2) - _links(rows.values()) - _links(columns.values()) + together
    kinds = [
        (together, _links(predicted), _links(gold)),
        (apart, comb(sum(predicted), 2) - _links(predicted), comb(sum(gold), 2) - _links(gold)),
    ]
    kinds = [kind for kind in kinds if any(kind)] or [(overlaps.total(), sum(predicted), sum(gold))]
    scores = [precision_recall_f1(right, ours, right, theirs) for right, ours, theirs in kinds]
    return tuple(map(fmean, zip(*scores, strict=True)))


def _lea(overlaps: Overlaps, predicted: list[int], gold: list[int]) -> tuple[float, ...]:
    """Moosavi and Strube (2016): each chain's share of right links, weighted by its size. A singleton links itself."""
    alone = sum(predicted[p] == gold[g] == 1 for p, g in overlaps)
    linked = [(predicted[p], gold[g], comb(count, 2)) for (p, g), count in overlaps.items() if count > 1]
    right = alone + sum(size * links / comb(size, 2) for size, _, links in linked)
    found = alone + sum(size * links / comb(size, 2) for _, size, links in linked)
    return precision_recall_f1(right, sum(predicted), found, sum(gold))


def _links(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)
