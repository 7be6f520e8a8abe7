"""`cast.yaml`: the user's corrections, from text to `Corrections` and back to plain data."""

import re
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from typing import Any, Literal, get_args

from yaml import Node, ScalarNode, SequenceNode

from llmnet.annotations import Gender
from llmnet.corrections.model import Corrections, Edits, Narration
from llmnet.corrections.yaml_text import SECTIONS, Mistake, choice, compose, is_empty, items, line_of, pairs, word
from llmnet.errors import LlmnetError
from llmnet.lang import alias_key
from llmnet.text.decoding import decode

FORMAT = 1
PLACE_SECTIONS = ("merge", "split", "rename", "drop", "mentions", "setting")

Subject = Literal["character", "place"]


@dataclass(frozen=True)
class CastFile:
    """Corrections, with the line of everything that must be checked against the book."""

    path: Path = Path("cast.yaml")
    corrections: Corrections = field(default_factory=Corrections)
    text_hash: str = ""
    names: tuple[tuple[int, Subject, str], ...] = ()
    offsets: tuple[tuple[int, Subject, int], ...] = ()
    chapters: tuple[tuple[int, int], ...] = ()

    def at(self, line: int, message: str) -> str:
        """A message about one line."""
        return f"{self.path}, line {line}: {message}"


def read_cast_file(path: Path) -> CastFile:
    """Read the corrections. Where there is no file, there are none."""
    if not path.exists():
        return CastFile(path)
    try:
        source = decode(path.read_bytes(), path)
    except LlmnetError:  # its remedy, --encoding, is for books
        source = None
    if source is None or source.startswith("{\\rtf"):
        raise LlmnetError(f"{path} is not plain text. Save it as plain text, in UTF-8.")
    return parse_cast_file(source, path)


def parse_cast_file(source: str, path: Path = Path("cast.yaml")) -> CastFile:
    """Read the text of a `cast.yaml`. A section may come several times, so that lines can be pasted at the end.

    >>> parse_cast_file("drop: [No]\\ndrop: Hartfield").corrections.people.drop
    ('No', 'Hartfield')
    """
    people, places = _Reader("character"), _Reader("place")
    text_hash = ""
    try:
        sections = [pair for top in compose(source) for pair in pairs(top, "drop: [Hartfield]")]
        for key, value in sections:
            if str(key.value).lower() == "format":
                _check_format(value)
        for key, value in sections:
            if key.value == "setting":
                raise Mistake(
                    line_of(key), "`setting` belongs under `places`, as in `places: {setting: {NAME: indoor}}`."
                )
            section = choice(key, SECTIONS)
            if section == "text" and not is_empty(value):
                text_hash = word(value, "the text's hash")
            elif section == "places":
                for inner, content in pairs(value, "places: {drop: [Heaven]}"):
                    places.read(choice(inner, PLACE_SECTIONS), content)
            else:
                people.read(section, value)
        people.check_splits()
        places.check_splits()
    except Mistake as mistake:
        raise LlmnetError(CastFile(path).at(mistake.line, str(mistake))) from None
    corrections = Corrections(
        people.edits(), people.values("gender"), tuple(people.narrators), places.edits(), places.values("setting")
    )
    names, offsets = sorted(people.names + places.names), sorted(people.offsets + places.offsets)
    return CastFile(path, corrections, text_hash, tuple(names), tuple(offsets), tuple(people.chapters))


def _check_format(node: Node) -> None:
    version = word(node, f"`format: {FORMAT}`")
    if version.isdecimal() and float(version) > FORMAT:
        raise Mistake(line_of(node), f"Format {version} is newer than this llmnet reads ({FORMAT}). Upgrade llmnet.")
    if version != str(FORMAT):
        raise Mistake(line_of(node), f"Expected `format: {FORMAT}`.")


class _Reader:
    """Gathers the sections about people, or those about places."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.names: list[tuple[int, Subject, str]] = []
        self.offsets: list[tuple[int, Subject, int]] = []
        self.chapters: list[tuple[int, int]] = []
        self.narrators: list[Narration] = []
        self._groups: dict[str, dict[tuple[str, ...], int]] = {"merge": {}, "split": {}}
        self._dropped: list[str] = []
        self._values: dict[tuple[str, str], tuple[Any, Any, int]] = {}

    def read(self, section: str, node: Node) -> None:
        if is_empty(node):
            return
        if section in self._groups:
            self._read_groups(section, node)
        elif section == "drop":
            self._dropped += [self._name(item) for item in items(node, "drop: [Hartfield, Heaven]")]
        elif section == "rename":
            for old, new in pairs(node, "rename: {Emma: Emma Woodhouse}"):
                if is_empty(new):
                    raise Mistake(line_of(old), "Expected the new name. To remove the old one, use `drop`.")
                self._set(section, old, self._name(old), word(new, "the new name"))
        elif section in ("gender", "setting"):
            choices = get_args(Gender) if section == "gender" else ("indoor", "outdoor", "unknown")
            for name, value in pairs(node, f"{section}: {{NAME: {choices[0]}}}"):
                self._set(section, name, self._name(name), choice(value, choices))
        elif section == "mentions":
            self._read_mentions(node)
        elif section == "narrator":
            self._read_narrators(node)

    def _name(self, node: Node) -> str:
        name = word(node, "one name")
        self.names.append((line_of(node), self.subject, name))
        return name

    def _set(self, section: str, node: Node, key: str | int, value: str | None) -> None:
        _, earlier, line = self._values.setdefault((section, alias_key(str(key))), (key, value, line_of(node)))
        if earlier != value:
            raise Mistake(line_of(node), f"`{section}` already has another answer for {key} on line {line}. Keep one.")

    def _read_groups(self, section: str, node: Node) -> None:
        example = f"{section}: [[Miss Taylor, Mrs. Weston]]"
        members = node.value if isinstance(node, SequenceNode) else [node]
        is_flat = all(
            isinstance(member, ScalarNode) and (member.style or "," not in member.value) for member in members
        )
        if is_flat and isinstance(node, SequenceNode) and not node.flow_style and len(members) > 2:
            raise Mistake(
                line_of(node), "Put the names that belong together on one line, as in `- [Kitty, Miss Lowe]`."
            )
        for member in [node] if is_flat else members:
            group = tuple(self._name(item) for item in items(member, example))
            if len(group) == 1 or (section == "split" and len(set(map(alias_key, group))) == 1):
                raise Mistake(line_of(member), f"`{section}` needs two names or more, as in `{example}`.")
            if group:
                self._groups[section].setdefault(group, line_of(member))

    def _read_mentions(self, node: Node) -> None:
        for key, value in pairs(node, "mentions: {1204: Emma}"):
            if not re.fullmatch("[0-9]{1,12}", offset := word(key, "a number")):
                raise Mistake(line_of(key), f"“{offset}” is not an offset. Copy the mention's `start` from the table.")
            self.offsets.append((line_of(key), self.subject, int(offset)))
            nobody = is_empty(value) or value.value in ("Null", "NULL", "None", "none", "nobody", "nowhere")
            self._set("mentions", key, int(offset), None if nobody else self._name(value))

    def _read_narrators(self, node: Node) -> None:
        example = "narrator: {1-3: Lockwood, 4-9: Nelly}"
        for key, value in [(None, node)] if isinstance(node, ScalarNode) else pairs(node, example):
            narration = Narration(self._name(value), _chapters(key) if key else None)
            line = line_of(key or value)
            if any(earlier != narration and _overlap(earlier, narration) for earlier in self.narrators):
                raise Mistake(line, f"These chapters already have a narrator. Give each range one, as in `{example}`.")
            if narration.chapters:
                self.chapters.append((line, narration.chapters[1]))
            if narration not in self.narrators:
                self.narrators.append(narration)

    def check_splits(self) -> None:
        """Refuse to keep apart two names that the merges join, directly or through other names."""
        joined: list[tuple[set[str], int]] = []
        for group, line in self._groups["merge"].items():
            keys = set(map(alias_key, group))
            touched = [other for other, _ in joined if other & keys]
            joined = [entry for entry in joined if not entry[0] & keys] + [(keys.union(*touched), line)]
        for (group, line), (keys, merge_line) in product(self._groups["split"].items(), joined):
            for one, other in combinations([name for name in group if alias_key(name) in keys], 2):
                raise Mistake(line, f"“{one}” and “{other}” are split here but merged on line {merge_line}. Keep one.")

    def values(self, section: str) -> dict[Any, Any]:
        return {key: value for (owner, _), (key, value, _) in self._values.items() if owner == section}

    def edits(self) -> Edits:
        merge, split = tuple(self._groups["merge"]), tuple(self._groups["split"])
        return Edits(merge, split, self.values("rename"), tuple(dict.fromkeys(self._dropped)), self.values("mentions"))


def _chapters(node: Node) -> tuple[int, int]:
    typed = word(node, "a range of chapters")
    found = re.fullmatch("([0-9]{1,9})(?: ?(?:[-–—]|to) ?([0-9]{1,9}))?", typed)
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise Mistake(line_of(node), f"“{typed}” is not a range of chapters. Write it as 4 or 4-9.")
    return int(found[1]), int(found[2] or found[1])


def _overlap(one: Narration, other: Narration) -> bool:
    if one.chapters is None or other.chapters is None:
        return True
    return one.chapters[0] <= other.chapters[1] and other.chapters[0] <= one.chapters[1]


def as_data(corrections: Corrections, text_hash: str) -> dict[str, Any]:
    """The corrections in the shape of `cast.yaml`, without the sections that are empty."""
    narrators = {"{}-{}".format(*n.chapters): n.name for n in corrections.narrators if n.chapters}
    throughout = corrections.narrators[0].name if corrections.narrators else None
    data = {
        "format": FORMAT,
        **_edits_data(corrections.people),
        "gender": dict(corrections.gender),
        "narrator": narrators or throughout,
        "places": _filled(_edits_data(corrections.places) | {"setting": dict(corrections.setting)}),
        "text": text_hash if corrections.people.mentions or corrections.places.mentions else None,
    }
    return _filled(data)


def _edits_data(edits: Edits) -> dict[str, Any]:
    return {
        "merge": [list(group) for group in edits.merge],
        "split": [list(group) for group in edits.split],
        "rename": dict(edits.rename),
        "drop": list(edits.drop),
        "mentions": dict(edits.mentions),
    }


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value}
