"""Where a predicted network departs from the gold, in words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from llmnet.annotations import Span
from llmnet.evaluation.measures import (
    Edge,
    Network,
    Vertex,
    counterpart,
    match_vertices,
    scaled_weights,
    shared_aliases,
)
from llmnet.evaluation.passages import passage_around

_FARTHEST = 400
_NOTABLE = 0.25
"""How far apart two weights, each as a share of its graph's largest, must be to be listed."""


@dataclass(frozen=True, slots=True)
class Mistake:
    """One error. `kind` and `what` identify it from run to run, so they use the gold's names wherever they can."""

    kind: str
    what: str
    detail: str = field(default="", compare=False)
    start: int | None = field(default=None, compare=False)
    end: int | None = field(default=None, compare=False)
    passage: str = field(default="", compare=False)


def differences(predicted: Network, gold: Network, text: str = "") -> list[Mistake]:
    """The missed, spurious, merged and split characters, then the missed, spurious and misweighted edges.

    Given the text, each has the passage where the character is first named, or where the two come closest.
    """
    matching = match_vertices(predicted, gold)
    found = _characters(predicted, gold, matching) + _edges(predicted, gold, matching)
    return [_located(mistake, vertices, text) if text else mistake for mistake, vertices in found]


def _located(mistake: Mistake, vertices: Sequence[Vertex], text: str) -> Mistake:
    def names(vertex: Vertex) -> list[Span]:
        known = [span for span in vertex.spans if text[slice(*span)] in vertex.aliases]
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(vertex.aliases, reverse=True)))})(?!\w)"
        return known or [use.span() for use in re.finditer(pattern, text)]

    pairs = product(*(vertex.spans or names(vertex) for vertex in vertices)) if len(vertices) == 2 else ()
    spans = [(min(one[0], other[0]), max(one[1], other[1])) for one, other in pairs]
    closest = min(spans, key=lambda span: span[1] - span[0], default=None)
    span = closest if closest and closest[1] - closest[0] <= _FARTHEST else next(iter(names(vertices[-1])), None)
    return replace(mistake, start=span[0], end=span[1], passage=passage_around(text, span)) if span else mistake


_Found = list[tuple[Mistake, Sequence[Vertex]]]
"""Each error with the one or two characters that show it."""


def _characters(predicted: Network, gold: Network, matching: dict[int, int]) -> _Found:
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
            covers[u].append(theirs[v])
            covered_by[v].append(ours[u])
    return [
        *(
            (Mistake("missed character", vertex.label), [vertex])
            for v, vertex in enumerate(theirs)
            if v not in covered_by
        ),
        *((Mistake("spurious character", vertex.label), [vertex]) for u, vertex in enumerate(ours) if u not in covers),
        *(
            (Mistake("merged characters", _together(people), f"as {ours[u].label}"), people[:2])
            for u, people in covers.items()
            if len(people) > 1
        ),
        *(
            (Mistake("split character", theirs[v].label, f"into {_together(parts)}"), parts[:2])
            for v, parts in sorted(covered_by.items())
            if len(parts) > 1
        ),
    ]


def _together(vertices: Sequence[Vertex]) -> str:
    return " + ".join(vertex.label for vertex in vertices)


def _edges(predicted: Network, gold: Network, matching: dict[int, int]) -> _Found:
    labels = [gold.vertices[matching[u]].label if u in matching else v.label for u, v in enumerate(predicted.vertices)]
    ours, theirs = scaled_weights(predicted), scaled_weights(gold)
    found = {counterpart(edge, matching): edge for edge in ours}

    def of_gold(kind: str, edge: Edge, detail: str) -> tuple[Mistake, list[Vertex]]:
        ends = [gold.vertices[end] for end in edge]
        return Mistake(kind, " – ".join(end.label for end in ends), detail), ends

    def spurious(edge: Edge, weight: float) -> tuple[Mistake, list[Vertex]]:
        mistake = Mistake("spurious edge", " – ".join(sorted(labels[end] for end in edge)), f"weight {weight:g}")
        return mistake, [predicted.vertices[end] for end in edge]

    return [
        *(of_gold("missed edge", edge, f"weight {w:g}") for edge, w in gold.edges.items() if edge not in found),
        *(spurious(edge, w) for edge, w in predicted.edges.items() if counterpart(edge, matching) not in theirs),
        *(
            of_gold("misweighted edge", edge, f"{ours[found[edge]]:.2f} of the heaviest, not {share:.2f}")
            for edge, share in theirs.items()
            if edge in found and abs(ours[found[edge]] - share) >= _NOTABLE
        ),
    ]
