"""Checks what a user's own extractor returns."""

from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from llmnet.annotations import Annotations
from llmnet.errors import UsageError
from llmnet.text.document import Document


def checked(annotations: object, document: Document) -> Annotations:
    """A user's annotations as tuples of valid values. A misspelt `kind` would otherwise only give a wrong result."""
    if not isinstance(annotations, Annotations):
        raise UsageError(f"An extractor returns Annotations, not {type(annotations).__name__}.")
    given = {f.name: value for f in fields(annotations) if (value := getattr(annotations, f.name)) is not None}
    whole: dict[str, Any] = {
        name: tuple(value) if isinstance(value, Iterable) else value for name, value in given.items()
    }
    try:
        valid = TypeAdapter(Annotations).validate_python(asdict(Annotations(**whole)))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise UsageError(f"The extractor's {where} is {first['input']!r}. {first['msg']}") from None
    for start, end in [(m.start, m.end) for m in valid.mentions] + [(m.start, m.end) for m in valid.places]:
        if not 0 <= start < end <= len(document.text):
            raise UsageError(f"The extractor's mention from {start} to {end} does not lie within the text.")
    return replace(valid, mentions=tuple(sorted(valid.mentions, key=lambda mention: (mention.start, mention.end))))
