"""Reads an entry that has named fields, such as `{name: Catherine, chapters: 18-34, to: Cathy Linton}`."""

import math
import re
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from llmnet.corrections.model import Selector
from llmnet.corrections.sections import Kind, Record
from llmnet.corrections.yaml_text import Mistake, choice, is_empty, is_nobody, items, line_of, pairs, word

_SELECTOR = ("name", "from", "chapters", "within", "at")
_OFFSETS = re.compile("([0-9]{1,12})(?: ?[-–—] ?([0-9]{1,12}))?")


def read_record(section: str, record: Record, node: Node) -> tuple[dict[str, Any], Selector]:
    """The fields of an entry, and the selector that some of them make."""
    example = f"{section.rpartition('.')[2]}: [{record.example}]"
    if not isinstance(node, MappingNode):
        raise Mistake(line_of(node), f"Expected an entry in braces, as in `{example}`.")
    data: dict[str, Any] = {}
    known = (*(_SELECTOR if record.selects else ()), *record.fields)
    for key, value in pairs(node, example):
        if is_empty(value) and not value.value and str(key.value).lower() not in known:
            remedy = "Put brackets around several values, and quotation marks around one with a comma in it."
            raise Mistake(line_of(key), f"“{word(key, 'a field')}” stands alone. {remedy}")
        if (name := choice(key, known)) in data:
            raise Mistake(line_of(key), f"This entry has `{name}` twice. Start each entry with a dash.")
        data[name] = _value(record.fields[name], value) if name in record.fields else _selecting(name, value)
    if missing := [name for name in record.required if name not in data]:
        raise Mistake(line_of(node), f"This entry needs `{missing[0]}`, as in `{example}`.")
    if record.either and sum(name in data for name in record.either) != 1:
        listed = " or ".join(f"`{name}`" for name in record.either)
        raise Mistake(line_of(node), f"This entry needs exactly one of {listed}, as in `{example}`.")
    if data.keys().isdisjoint(record.fields) and record.fields:
        raise Mistake(line_of(node), f"This entry does not say what to change. Write it as `{example}`.")
    if record.selects and section != "narrator" and data.keys().isdisjoint(_SELECTOR):
        raise Mistake(line_of(node), f"Say what is meant, with {', '.join(_SELECTOR[:-1])} or at, as in `{example}`.")
    if section == "assign" and data.keys().isdisjoint(("name", "from", "at")):
        raise Mistake(line_of(node), f"Say which mentions are meant, with name, from or at, as in `{example}`.")
    if "to" in data and "new" in data:
        raise Mistake(line_of(node), "Keep either `to` or `new`.")
    return data, selector_of(data) if record.selects else Selector()


def selector_of(data: dict[str, Any]) -> Selector:
    """The selector among the fields of an entry that has been read."""

    def several(value: Any) -> tuple[str, ...]:
        return tuple(map(str, value if isinstance(value, list) else [value]))

    def offsets(key: str) -> Any:
        found = _OFFSETS.fullmatch(str(data.get(key, "")))
        return found and (int(found[1]), found[2] and int(found[2]))

    names, chapters = several(data.get("name", [])), several(data.get("chapters", []))
    return Selector(names, data.get("from", ""), chapters, offsets("within"), offsets("at"))


def _selecting(key: str, node: Node) -> Any:
    if key == "from":
        return word(node, "one name")
    if key == "name":
        names = _value("characters", node)
        return names if isinstance(node, SequenceNode) or len(names) > 1 else names[0]
    if key == "chapters":
        if isinstance(node, SequenceNode) and node.value:
            return [word(member, "chapters, such as 4-9") and _selecting(key, member) for member in node.value]
        typed = word(node, "chapters, such as 4-9 or Chapter 21")
        if re.fullmatch(r"[0-9 ,–—-]+", typed) and "," in typed:
            return [part.value for part in items(node, "[3, 5-7]")]
        return int(typed) if re.fullmatch("[0-9]{1,9}", typed) else typed
    found = _OFFSETS.fullmatch(typed := word(node, "offsets, such as 1204-1210"))
    if not found or (int(found[2]) <= int(found[1]) if found[2] else key == "within"):
        raise Mistake(line_of(node), f"“{typed}” is not a span. Write its start and its end, as in 1204-1210.")
    return f"{int(found[1])}-{int(found[2])}" if found[2] else int(found[1])


def _value(kind: Kind, node: Node) -> Any:
    if isinstance(kind, tuple):
        return choice(node, kind)
    if kind == "characters":
        return [item.value for item in items(node, "[Kitty, Miss Lowe]")] or word(node, "a name or a list of names")
    if kind in ("someone", "somewhere") and is_nobody(node) and node.value:
        return None
    typed = word(node, {"number": "a number", "text": "some text"}.get(kind, "one name"))
    if kind != "number":
        return typed
    if not re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?", typed) or not math.isfinite(float(typed)):
        raise Mistake(line_of(node), f"“{typed}” is not a number. Write it as 51.5 or -0.12.")
    return float(typed)


def read_coordinates(node: Node) -> list[float]:
    """A latitude and a longitude in degrees, in brackets or as a web map copies them: `51.3, -0.33`."""
    example = "Write the latitude and the longitude in brackets, as in [51.3, -0.33], with a minus for south and west."
    typed = [member.value for member in node.value] if isinstance(node, SequenceNode) else str(node.value).split(",")
    try:
        latitude, longitude = (float(str(part).replace("−", "-")) for part in typed)
    except ValueError:
        raise Mistake(line_of(node), f"These are not coordinates. {example}") from None
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise Mistake(line_of(node), f"A latitude lies within ±90, and a longitude within ±180. {example}")
    return [latitude, longitude]
