"""The entries of `cast.yaml` that settle a doubt, one way or the other."""

from typing import Any

from llmnet.annotations import Span
from llmnet.cast.model import Doubt
from llmnet.lang import alias_key
from llmnet.result import Result

Answer = tuple[str, Any]
"""A section of `cast.yaml`, and an entry for it."""


def answers(result: Result, doubt: Doubt) -> tuple[list[Answer], list[Answer]]:
    """The entries that reverse a doubtful decision, and those that confirm it and so move nothing."""
    cast, names = result.cast, list(doubt.names)
    if doubt.kind == "shared":
        return _for_uses(result, doubt)
    bearers = [_bearer(result, doubt, name) for name in names]
    if doubt.kind == "apart":
        # A name that is nobody's yet comes in with all its uses.
        merged = [bearer if cast.find(name) else name for name, bearer in zip(names, bearers, strict=True)]
        return [("merge", merged)], [("split", bearers)]
    # A split would be made before any merge that has joined the names since.
    if bearers != names or any(cast.find(e.data[0]) == cast.find(names[0]) for e in result.corrections.of("merge")):
        parted = {"name": names[0], "from": cast.handles.get(cast.find(names[1]) or "", names[1]), "new": names[0]}
        return [("assign", parted)], [("merge", bearers)]
    return [("split", names)], [("merge", bearers)]


def _bearer(result: Result, doubt: Doubt, name: str) -> str:
    """The name or, where an entry that held it would move some of its uses, one use of it."""
    cast, key = result.cast, alias_key(name)
    own = cast.find(name)
    if not result.has_positions or (own and not any(name in c.aliases for c in cast.characters if c.id != own)):
        return name
    spans = [(m.start, m.end) for m in result.characters[own].mentions] if own else doubt.evidence
    return next((f"{name}@{span[0]}" for span in spans if alias_key(result.document.phrase(*span)) == key), name)


def _for_uses(result: Result, doubt: Doubt) -> tuple[list[Answer], list[Answer]]:
    cast, (name, other), spans = result.cast, doubt.names, sorted(doubt.evidence)
    holders = {(m.start, m.end): c.id for c in cast.characters for m in c.mentions if (m.start, m.end) in spans}
    rival, usual = cast.find(other), cast.find(name)
    if usual == rival:
        usual = next((c.id for c in cast.characters if c.id != rival and name in c.aliases), None)

    def given(span: Span, to: str | None) -> Answer:
        return "assign", {"at": "{}-{}".format(*span), "to": cast.handles.get(to or "")}

    reverse = [given(span, usual if holders.get(span) == rival else rival) for span in spans]
    return reverse, [given(span, holders.get(span)) for span in spans]
