"""A row's JSON Schema, as the fields that are asked for and the portable reply that holds them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, create_model

from llmnet.annotations import FieldKind

Schema = Mapping[str, Any]

_TYPES = {"string": str, "integer": int, "number": FiniteFloat, "boolean": bool}
_KINDS: dict[object, FieldKind] = {"character": "character", "quote": "quote"}
_IN_WORDS = {
    "character": "a character's name, as the cast spells it if they are in it",
    "quote": "an unbroken stretch of the passage, copied word for word",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}
_LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "pattern")
_DEEPEST = 10


@dataclass(frozen=True)
class RowField:
    """One field of a row. `item` is the schema of its value, or of each value if it has `many`."""

    name: str
    item: Schema
    description: str
    many: bool
    optional: bool

    @property
    def kind(self) -> FieldKind:
        return _KINDS.get(self.item.get("format"), "value")

    @property
    def annotation(self) -> Any:
        one: Any = Literal[tuple(self.item["enum"])] if "enum" in self.item else _TYPES[self.item["type"]]
        whole: Any = list[one] if self.many else one
        return whole | None if self.optional else whole

    def __str__(self) -> str:
        """The field as a prompt describes it, since not every server shows the schema to the model."""
        if "enum" in self.item:
            form = "one of " + ", ".join(json.dumps(label, ensure_ascii=False) for label in self.item["enum"])
        else:
            form = _IN_WORDS[self.item["type"] if self.kind == "value" else self.kind]
        form += "".join(f", {limit} {self.item[limit]}" for limit in _LIMITS if limit in self.item)
        form = ("a list, each item " if self.many else "") + form + (", or null" if self.optional else "")
        return f'- "{self.name}": {form}. {" ".join(self.description.split())}'.rstrip()


def row_fields(schema: Schema) -> list[RowField]:
    """The fields of a flat object. Raises `ValueError` for what cannot be a column."""
    row = _plain(schema, schema)[0]
    if not row.get("properties"):
        raise ValueError("the schema must describe one row: an object with `properties`")
    fields = []
    for name, given in row["properties"].items():
        whole, nullable = _plain(given, schema)
        many = whole.get("type") == "array"
        item = _plain(whole.get("items", {}), schema)[0] if many else whole
        _check(name, item)
        optional = nullable or ("required" in row and name not in row["required"]) or "default" in whole
        fields.append(RowField(name, item, whole.get("description", ""), many, optional))
    return fields


def _plain(node: Any, root: Schema, depth: int = 0) -> tuple[dict[str, Any], bool]:
    """A schema without its reference and without null, and whether it allowed null."""
    if not isinstance(node, Mapping) or depth > _DEEPEST:
        return {}, False
    own = dict(node)
    if reference := own.pop("$ref", None):
        target = (root.get("$defs") or root.get("definitions") or {}).get(reference.rpartition("/")[2])
        inner, nullable = _plain(target, root, depth + 1)
        return inner | own, nullable
    if options := own.pop("anyOf", None) or own.pop("oneOf", None):
        others = [option for option in options if option != {"type": "null"}]
        return (_plain(others[0], root, depth + 1)[0] if len(others) == 1 else {}) | own, len(others) < len(options)
    if "const" in own:
        own["enum"] = [own["const"]]
    types = own["type"] if isinstance(own.get("type"), list) else [own.get("type")]
    nullable = "null" in types or None in own.get("enum", ())
    others = [kind for kind in types if kind != "null"]
    own["type"] = others[0] if len(others) == 1 else None
    if "enum" in own:
        own["enum"] = [label for label in own["enum"] if label is not None]
    return own, nullable


def _check(name: object, item: Schema) -> None:
    labels = item.get("enum", ())
    if not isinstance(name, str) or (item.get("type") != "boolean" and any(isinstance(v, bool) for v in labels)):
        raise ValueError(f"a word such as yes, no or on, at the field {name}, was read as true or false: quote it")
    if item.get("type") == "string" and not all(isinstance(label, str) for label in labels):
        raise ValueError(f"the field {name} is a string, so quote each label in its `enum`")
    if not (all(isinstance(v, str | int | float) for v in labels) and (labels or item.get("type") in _TYPES)):
        raise ValueError(f"the field {name} must be a {', '.join(_TYPES)} or a list of one of these, as a row is flat")
    if item.get("format") in _KINDS and item.get("type") != "string":
        raise ValueError(f"the field {name} has the format {item['format']}, so its type must be string")


def reply_schema(fields: Sequence[RowField]) -> type[BaseModel]:
    """A list of rows in a form that every provider accepts. Aliases let a field have any name."""
    columns: dict[str, Any] = {
        f"field_{number}": (field.annotation, Field(None if field.optional else ..., alias=field.name))
        for number, field in enumerate(fields)
    }
    row: Any = create_model("Row", **columns)
    return create_model("Rows", rows=(list[row], ...))
