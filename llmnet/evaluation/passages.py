"""The words around an error."""

from llmnet.annotations import Span

_AROUND = 120
_LONGEST = 600


def passage_around(text: str, span: Span) -> str:
    """A span with some words on either side, on one line."""
    start = text.rfind(" ", 0, max(0, span[0] - _AROUND)) + 1 if span[0] > _AROUND else 0
    end = text.find(" ", min(span[1], span[0] + _LONGEST) + _AROUND)
    return " ".join(text[start : end if end > 0 else None].split())
