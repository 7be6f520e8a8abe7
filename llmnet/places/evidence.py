"""The passage that a placement rests on."""

from collections.abc import Sequence

import numpy as np

from llmnet.annotations import Span
from llmnet.places.model import Placement
from llmnet.text.document import Document

_MARGIN = 15


def evidence_spans(document: Document, placements: Sequence[Placement]) -> list[Span]:
    """For each placement, the sentences that hold its two mentions, cut to 15 tokens on either side of them."""
    first = document.token_at([min(p.character_span[0], p.place_span[0]) for p in placements])
    after = document.token_after([max(p.character_span[1], p.place_span[1]) for p in placements])
    bounds = np.append(document.sentences, len(document.words))
    starts = np.maximum(bounds[np.searchsorted(bounds, first, side="right") - 1], first - _MARGIN)
    ends = np.minimum(bounds[np.searchsorted(bounds, after)], after + _MARGIN)
    return list(zip(document.starts[starts].tolist(), document.ends[ends - 1].tolist(), strict=True))
