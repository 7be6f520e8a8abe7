"""What the live page knows beyond the report: the doubts with their answers, and what a reader may point at."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from llmnet.annotations import Span
from llmnet.cast.model import Character
from llmnet.lang import alias_key
from llmnet.output.answers import answers
from llmnet.output.evidence import excerpts_at
from llmnet.output.report_data import report_data
from llmnet.result import Result
from llmnet.workbench.desk import Desk

DOUBTS_SENT = 40
PASSAGES_EACH = 3


def page_data(desk: Desk) -> dict[str, Any]:
    """All the data that a correction may change."""
    result = desk.result
    data, uses = report_data(result, live=True), _uses(result)
    for character in data["characters"]:
        own = uses[character["id"]].items()
        chapters = ((alias, result.document.chapter_at([start for start, _ in spans])) for alias, spans in own)
        character["uses"] = {alias: sorted(Counter(numbers.tolist()).items()) for alias, numbers in chapters}
    return data | {
        "version": desk.version,
        "revision": desk.revision,
        "textHash": result.text_hash,
        "problem": desk.problem,
        "undo": desk.undoable(),
        "found": [(m.start, m.end, int(m.kind == "pronoun")) for m in result.annotations.mentions],
        "dropped": [{"name": each.name, "entries": _drops(result, each)} for each in result.cast.dropped],
        "doubtCount": len(result.cast.doubts),
        "doubts": _doubts(result, uses),
    }


def _drops(result: Result, character: Character) -> list[int]:
    """The indices of the entries that drop a character."""
    names = set(map(alias_key, (character.name, *character.aliases)))
    names |= {f"@{mention.start}" for mention in character.mentions}
    drops = ((index, entry.data) for index, entry in enumerate(result.corrections.entries) if entry.section == "drop")
    return [index for index, name in drops if names & {alias_key(name), "".join(name.rpartition("@")[1:])}]


def _uses(result: Result) -> dict[str, dict[str, list[Span]]]:
    """For each character's id, where each of their names is used."""
    uses: dict[str, dict[str, list[Span]]] = {}
    for character in result.cast.characters:
        aliases = {alias_key(alias): alias for alias in reversed(character.aliases)}
        spelled = defaultdict(list)
        for mention in character.mentions:
            if mention.kind != "pronoun":
                spelled[result.document.phrase(mention.start, mention.end)].append((mention.start, mention.end))
        own: dict[str, list[Span]] = {alias: [] for alias in character.aliases if aliases[alias_key(alias)] == alias}
        for phrase, spans in spelled.items():
            if alias := aliases.get(alias_key(phrase)):
                own[alias] = sorted(own[alias] + spans)
        uses[character.id] = own
    return uses


def _doubts(result: Result, uses: dict[str, dict[str, list[Span]]]) -> list[dict[str, Any]]:
    """Each as a question whose `yes` means that two names are one person's, or that a shared name was read right."""
    bearers: dict[str, tuple[str, list[Span]]] = {}
    for id, own in uses.items():
        for alias, spans in own.items():
            if alias_key(alias) not in bearers or len(spans) > len(bearers[alias_key(alias)][1]):
                bearers[alias_key(alias)] = id, spans
    doubts = []
    for doubt in result.cast.doubts[:DOUBTS_SENT]:
        reverse, confirm = answers(result, doubt)
        named: list[tuple[str | None, list[Span]]] = [bearers.get(alias_key(name), (None, [])) for name in doubt.names]
        doubts.append(
            {
                "kind": doubt.kind,
                "names": doubt.names,
                "reason": doubt.reason,
                "weight": doubt.weight,
                "percent": round(100 * doubt.probability),
                "yes": reverse if doubt.kind == "apart" else confirm,
                "no": confirm if doubt.kind == "apart" else reverse,
                "evidence": _passages(result, doubt.evidence),
                "bearers": [id for id, _ in named],
                "uses": [_passages(result, spans[:: -(-len(spans) // PASSAGES_EACH) or 1]) for _, spans in named],
            }
        )
    return doubts


def _passages(result: Result, spans: Iterable[Span]) -> list[dict[str, Any]]:
    return [
        {"start": p.start, "end": p.end, "chapter": p.chapter, "marks": [{"start": a, "end": b} for a, b in p.marks]}
        for p in excerpts_at(result.document, sorted(spans))
    ]
