"""An LLM's decisions about the cast, as entries like a user's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from llmnet.annotations import Decision
from llmnet.corrections.model import Entry, flattened
from llmnet.corrections.records import selector_of
from llmnet.lang import alias_key
from llmnet.lang.en.pronouns import NARRATOR


def entries_of(decision: Decision) -> Iterator[Entry]:
    """The entries that a decision stands for."""
    action, names = decision.action, list(decision.names)
    chapters = [int(typed) if typed.isdecimal() else typed for typed in decision.value.split(",") if typed]
    if action in ("merge", "split") and names:
        yield Entry(action, names)
    elif action in ("assign", "cut", "narrator") and names:
        data: dict[str, Any] = {"name": names[0] if action == "cut" or not names[1:] else names}
        data = ({} if action == "narrator" else data) | ({"from": decision.holder} if decision.holder else {})
        data |= {"chapters": chapters if chapters[1:] else chapters[0]} if chapters else {}
        target = names[0] if action == "narrator" else decision.to or None
        data |= {"into": names[1:]} if action == "cut" else {"new" if decision.new else "to": target}
        yield Entry("narrator" if action == "narrator" else "assign", data, selector_of(data))
    else:
        yield from (Entry(action, {name: decision.value} if action == "gender" else name) for name in names)


def reversal(entry: Entry) -> Entry:
    """The entry that leaves with its holder what one of an LLM's takes away."""
    data = {key: entry.data[key] for key in ("name", "from", "chapters") if key in entry.data}
    return replace(
        entry, data=data | {"to": entry.selector.holder or (NARRATOR if entry.section == "narrator" else None)}
    )


def vetoes(decisions: Sequence[Decision]) -> list[Entry]:
    """The entries with which a user stops those decisions that have a selector."""
    selecting = (decision for decision in decisions if decision.action in ("assign", "cut", "narrator"))
    return [reversal(entry) for decision in selecting for entry in entries_of(decision)]


def from_decisions(decisions: Sequence[Decision], own: Sequence[Entry]) -> list[Entry]:
    """The decisions, less those of which the user's `own` entries say the opposite."""
    groups = [(e.section, set(map(alias_key, flattened(e.data)))) for e in own if e.section in ("merge", "split")]

    def is_overruled(decision: Decision) -> bool:
        keys = set(map(alias_key, decision.names))
        if any(veto in own for veto in vetoes([decision])):
            return True
        return any({section, decision.action} == {"merge", "split"} and keys <= group for section, group in groups)

    return [entry for decision in decisions if not is_overruled(decision) for entry in entries_of(decision)]
