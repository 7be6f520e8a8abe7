"""An LLM's decisions about the cast, as entries like a user's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from llmnet.annotations import Decision
from llmnet.corrections.model import Entry, Selector, flattened
from llmnet.corrections.records import selector_of
from llmnet.lang import alias_key


def entries_of(decision: Decision) -> Iterator[Entry]:
    """The entries that a decision stands for."""
    action, names = decision.action, list(decision.names)
    chapters = decision.value.split(",") if decision.value else []
    if action in ("merge", "split") and names:
        yield Entry(action, names)
    elif action == "narrator" and names:
        own = {decision.value: names[0]} if decision.value else names[0]
        yield Entry(action, own, Selector(chapters=tuple(chapters)))
    elif action in ("assign", "cut"):
        data: dict[str, Any] = {"name": names[0] if action == "cut" or len(names) == 1 else names} if names else {}
        data |= {"from": decision.holder} if decision.holder else {}
        ranges = [int(typed) if typed.isdecimal() else typed for typed in chapters]
        data |= {"chapters": ranges if ranges[1:] else ranges[0]} if ranges else {}
        data |= {"into": names[1:]} if action == "cut" else {"new" if decision.new else "to": decision.to or None}
        yield Entry("assign", data, selector_of(data))
    else:
        values = {"gender": decision.value, "rename": decision.to}
        yield from (Entry(action, {name: values[action]} if action in values else name) for name in names)


def reversal(entry: Entry) -> Entry:
    """The `assign` that leaves with their holder the words that one of an LLM's takes away."""
    data = {key: entry.data[key] for key in ("name", "from", "chapters") if key in entry.data}
    return replace(entry, data=data | {"to": entry.selector.holder})


def from_decisions(decisions: Sequence[Decision], own: Sequence[Entry]) -> list[Entry]:
    """The decisions, less those of which the user's `own` entries say the opposite."""
    groups = [(e.section, set(map(alias_key, flattened(e.data)))) for e in own if e.section in ("merge", "split")]

    def is_overruled(decision: Decision) -> bool:
        keys = set(map(alias_key, decision.names))
        if decision.action in ("assign", "cut"):
            (proposed,) = entries_of(decision)
            return any(entry == reversal(proposed) for entry in own)
        return any({section, decision.action} == {"merge", "split"} and keys <= group for section, group in groups)

    return [entry for decision in decisions if not is_overruled(decision) for entry in entries_of(decision)]
