"""Where a predicted network departs from the gold, in words."""

from collections import defaultdict
from dataclasses import dataclass, field

from llmnet.evaluation.measures import Edge, Network, counterpart, match_vertices, scaled_weights, shared_aliases

_NOTABLE = 0.25
"""How far apart two weights, each as a share of its graph's largest, must be to be listed."""


@dataclass(frozen=True, slots=True)
class Mistake:
    """One error. `kind` and `what` identify it from run to run, so they use the gold's names wherever they can."""

    kind: str
    what: str
    detail: str = field(default="", compare=False)


def differences(predicted: Network, gold: Network) -> list[Mistake]:
    """The missed, spurious, merged and split characters, then the missed, spurious and misweighted edges."""
    matching = match_vertices(predicted, gold)
    return _characters(predicted, gold, matching) + _edges(predicted, gold, matching)


def _characters(predicted: Network, gold: Network, matching: dict[int, int]) -> list[Mistake]:
    ours, theirs = predicted.vertices, gold.vertices
    matched_to = {v: u for u, v in matching.items()}
    covers, covered_by = defaultdict(list), defaultdict(list)
    for u, v in shared_aliases(predicted, gold):
        alias = ours[u].aliases & theirs[v].aliases
        namesakes = (
            matching.get(u, v) != v
            and v in matched_to
            and alias <= theirs[matching[u]].aliases & ours[matched_to[v]].aliases
        )
        if not namesakes:
            covers[u].append(theirs[v].label)
            covered_by[v].append(ours[u].label)
    return [
        *(Mistake("missed character", vertex.label) for v, vertex in enumerate(theirs) if v not in covered_by),
        *(Mistake("spurious character", vertex.label) for u, vertex in enumerate(ours) if u not in covers),
        *(
            Mistake("merged characters", " + ".join(people), f"as {ours[u].label}")
            for u, people in covers.items()
            if len(people) > 1
        ),
        *(
            Mistake("split character", theirs[v].label, f"into {' + '.join(parts)}")
            for v, parts in sorted(covered_by.items())
            if len(parts) > 1
        ),
    ]


def _edges(predicted: Network, gold: Network, matching: dict[int, int]) -> list[Mistake]:
    labels = [gold.vertices[matching[u]].label if u in matching else v.label for u, v in enumerate(predicted.vertices)]
    ours, theirs = scaled_weights(predicted), scaled_weights(gold)
    found = {counterpart(edge, matching): edge for edge in ours}

    def gold_name(edge: Edge) -> str:
        return " – ".join(gold.vertices[end].label for end in edge)

    return [
        *(Mistake("missed edge", gold_name(e), f"weight {w:g}") for e, w in gold.edges.items() if e not in found),
        *(
            Mistake("spurious edge", " – ".join(sorted(labels[end] for end in edge)), f"weight {weight:g}")
            for edge, weight in predicted.edges.items()
            if counterpart(edge, matching) not in theirs
        ),
        *(
            Mistake("misweighted edge", gold_name(edge), f"{ours[found[edge]]:.2f} of the heaviest, not {share:.2f}")
            for edge, share in theirs.items()
            if edge in found and abs(ours[found[edge]] - share) >= _NOTABLE
        ),
    ]
