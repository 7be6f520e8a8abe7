"""The sections of `cast.yaml`. Those whose entries have named fields are described in one table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from llmnet.annotations import Role

Kind = Literal["character", "characters", "someone", "place", "somewhere", "text", "number"] | tuple[str, ...]
"""What a field holds. `someone` and `somewhere` may be new, or `null`. A tuple lists the words to choose from."""


@dataclass(frozen=True)
class Record:
    """An entry's fields. It needs all that are `required`, and exactly one of `either`. `selects` adds a selector."""

    example: str
    fields: Mapping[str, Kind]
    required: tuple[str, ...] = ()
    either: tuple[str, ...] = ()
    selects: bool = False


_TARGET: dict[str, Kind] = {"to": "someone", "new": "text"}
_TWO: dict[str, Kind] = {"source": "character", "target": "character"}
RECORDS = {
    "assign": Record(
        "{name: Catherine, chapters: 18-34, to: Cathy Linton}",
        _TARGET | {"into": "characters"},
        either=("to", "new", "into"),
        selects=True,
    ),
    "speaker": Record("{at: 1204, to: Emma}", _TARGET | {"addressee": "someone"}, selects=True),
    "narrator": Record("{chapters: 4-9, to: Nelly}", _TARGET, either=("to", "new"), selects=True),
    "relations": Record(
        "{source: Mrs. Bennet, target: Jane, relation: parent}",
        _TWO | {"relation": (*get_args(Role), "child", "none"), "not": (*get_args(Role), "child")},
        required=tuple(_TWO),
        either=("relation", "not"),
    ),
    "attitudes": Record(
        "{source: Elizabeth, target: Darcy, chapters: 34, warmth: -2}",
        _TWO | {"warmth": ("-2", "-1", "0", "1", "2", "none")},
        required=(*_TWO, "warmth"),
        selects=True,
    ),
    "scenes": Record(
        "{chapters: 8-11, place: Netherfield, absent: [Wickham]}",
        {"present": "characters", "absent": "characters", "place": "somewhere", "cut": ("start", "join")},
        selects=True,
    ),
    "places.assign": Record("{name: the house, chapters: 4, to: Randalls}", {"to": "somewhere"}, ("to",), selects=True),
}

_SHORT_FORMS = ("merge", "split", "rename", "drop", "mentions")
PEOPLE_SECTIONS = (*_SHORT_FORMS, "gender", "assign", "speaker", "narrator")
SECTIONS = tuple(dict.fromkeys(["format", "text", *PEOPLE_SECTIONS, *(name.split(".")[0] for name in RECORDS)]))
PLACE_SECTIONS = (
    *_SHORT_FORMS,
    "setting",
    "within",
    "coordinates",
    *(name.split(".")[1] for name in RECORDS if name.startswith("places.")),
)
