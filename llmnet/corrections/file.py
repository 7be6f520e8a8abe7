"""`cast.yaml`: the user's corrections, from text to `Corrections` and back to plain data."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from typing import Any, Literal, get_args

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from llmnet.annotations import Gender
from llmnet.corrections.chapters import NUMBERS
from llmnet.corrections.model import ANSWERS, Corrections, Entry, Selector, flattened, is_record, nested
from llmnet.corrections.records import read_coordinates, read_record
from llmnet.corrections.sections import PLACE_SECTIONS, RECORDS, SECTIONS
from llmnet.corrections.yaml_text import Mistake, choice, compose, is_empty, is_nobody, items, line_of, pairs, word
from llmnet.errors import LlmnetError
from llmnet.lang import alias_key
from llmnet.text.decoding import decode

FORMAT = 1

Subject = Literal["character", "place"]
_WHEREABOUTS: dict[str, tuple[str, Callable[[Node], Any]]] = {
    "within": ("within: {Randalls: Highbury}", lambda node: word(node, "the place around it, or null")),
    "coordinates": ("coordinates: {Highbury: [51.3, -0.33]}", read_coordinates),
}
Found = tuple[Entry, Node]
"""An entry and its node: for a pair such as `Emma: female`, the key."""


@dataclass(frozen=True)
class CastFile:
    """Corrections, with the file that they come from and the text that their offsets count in."""

    path: Path = Path("cast.yaml")
    corrections: Corrections = field(default_factory=Corrections)
    text_hash: str = ""

    def at(self, line: int, message: str) -> str:
        """A message about one line."""
        return f"{self.path}, line {line}: {message}"


def read_source(path: Path) -> str:
    """The text of a `cast.yaml`, which is empty where there is no file."""
    if not path.exists():
        return ""
    try:
        source = decode(path.read_bytes(), path)
    except LlmnetError:  # its remedy, --encoding, is for books
        source = None
    if source is None or source.startswith("{\\rtf"):
        raise LlmnetError(f"{path} is not plain text. Save it as plain text, in UTF-8.")
    return source


def read_cast_file(path: Path) -> CastFile:
    """Read the corrections. Where there is no file, there are none."""
    return parse_cast_file(read_source(path), path)


def parse_cast_file(source: str, path: Path = Path("cast.yaml")) -> CastFile:
    """Read the text of a `cast.yaml`. A section may come several times, so that lines can be pasted at the end.

    >>> [entry.data for entry in parse_cast_file("drop: [No]\\ndrop: Hartfield").corrections.entries]
    ['No', 'Hartfield']
    """
    try:
        found, text_hash = read_entries(list(compose(source)))
        entries = tuple(entry for entry, _ in found)
        _check_answers(entries)
        _check_narrators(entries)
        _check_splits(entries)
        _check_rings(entries)
    except Mistake as mistake:
        raise LlmnetError(CastFile(path).at(mistake.line, str(mistake))) from None
    return CastFile(path, Corrections(entries), text_hash)


def read_entries(documents: Sequence[Node]) -> tuple[list[Found], str]:
    """The entries in a file's nodes, and its `text` line."""
    sections = [pair for top in documents for pair in pairs(top, "drop: [Hartfield]")]
    for key, value in sections:
        if str(key.value).lower() == "format":
            _check_format(value)
    found: list[Found] = []
    text_hash = ""
    for key, value in sections:
        if key.value == "setting":
            raise Mistake(line_of(key), "`setting` belongs under `places`, as in `places: {setting: {NAME: indoor}}`.")
        section = choice(key, SECTIONS)
        if section == "text" and not is_empty(value):
            text_hash = word(value, "the text's hash")
        elif section == "places":
            for inner, content in pairs(value, "places: {drop: [Heaven]}"):
                found += _read(f"places.{choice(inner, PLACE_SECTIONS)}", content)
        elif section != "format":
            found += _read(section, value)
    return found, text_hash


def _check_format(node: Node) -> None:
    version = word(node, f"`format: {FORMAT}`")
    if version.isdecimal() and float(version) > FORMAT:
        raise Mistake(line_of(node), f"Format {version} is newer than this llmnet reads ({FORMAT}). Upgrade llmnet.")
    if version != str(FORMAT):
        raise Mistake(line_of(node), f"Expected `format: {FORMAT}`.")


def _read(section: str, node: Node) -> Iterator[Found]:
    def found(data: Any, own: Node, selector: Selector | None = None) -> Found:
        return Entry(section, data, selector or Selector(), line_of(own)), own

    kind = section.removeprefix("places.")
    if is_empty(node):
        return
    if kind in ("merge", "split"):
        yield from (found(group, own) for group, own in _groups(section, node))
    elif kind == "drop":
        yield from (found(item.value, item) for item in items(node, "drop: [Hartfield, Heaven]"))
    elif kind == "rename":
        for old, new in pairs(node, "rename: {Emma: Emma Woodhouse}"):
            if is_empty(new):
                raise Mistake(line_of(old), "Expected the new name. To remove the old one, use `drop`.")
            yield found({word(old, "one name"): word(new, "the new name")}, old)
    elif kind in ("gender", "setting"):
        choices = get_args(Gender) if kind == "gender" else ("indoor", "outdoor", "unknown")
        for name, value in pairs(node, f"{kind}: {{NAME: {choices[0]}}}"):
            yield found({word(name, "one name"): choice(value, choices)}, name)
    elif kind in ("within", "coordinates"):
        example, read = _WHEREABOUTS[kind]
        for name, value in pairs(node, example):
            yield found({word(name, "one name"): None if is_nobody(value) and value.value else read(value)}, name)
    elif kind == "mentions":
        for key, value in pairs(node, "mentions: {1204: Emma}"):
            if not re.fullmatch("[0-9]{1,12}", offset := word(key, "a number")):
                raise Mistake(line_of(key), f"“{offset}” is not an offset. Copy the mention's `start` from the table.")
            target = None if is_nobody(value) else word(value, "one name")
            yield found({int(offset): target}, key, Selector(at=(int(offset), None)))
    elif kind == "narrator" and isinstance(node, ScalarNode):
        yield found(word(node, "one name"), node)
    else:
        for member in node.value if isinstance(node, SequenceNode) else [node]:
            if kind == "narrator" and not _has_fields(member):
                for key, value in pairs(member, "narrator: {1-3: Lockwood, 4-9: Nelly}"):
                    chapters = word(key, "a range of chapters")
                    yield found({chapters: word(value, "one name")}, key, Selector(chapters=(chapters,)))
            elif not is_empty(member):
                data, selector = read_record(section, RECORDS[section], member)
                yield found(data, member, selector)


def _has_fields(node: Node) -> bool:
    keys = {str(key.value).lower() for key, _ in node.value} if isinstance(node, MappingNode) else set()
    return not keys.isdisjoint(("to", "new", "chapters", "within", "at", "from", "name"))


def _groups(section: str, node: Node) -> Iterator[tuple[list[Any], Node]]:
    """In a split of people, a member of a group may be a list: the names that go to one of them."""
    kind = section.removeprefix("places.")
    example = f"{kind}: [[Miss Taylor, Mrs. Weston]]"
    members = node.value if isinstance(node, SequenceNode) else [node]
    is_flat = all(isinstance(member, ScalarNode) and (member.style or "," not in member.value) for member in members)
    if is_flat and isinstance(node, SequenceNode) and not node.flow_style and len(members) > 2:
        raise Mistake(line_of(node), "Put the names that belong together on one line, as in `- [Kitty, Miss Lowe]`.")
    for member in [node] if is_flat else members:
        group: list[Any] = []
        for side in member.value if section == "split" and isinstance(member, SequenceNode) else [member]:
            names = [item.value for item in items(side, example)]
            group += [names] if names and side is not member and isinstance(side, SequenceNode) else names
        if len(group) == 1 or (kind == "split" and len(set(map(alias_key, flattened(group)))) == 1):
            raise Mistake(line_of(member), f"`{kind}` needs two names or more, as in `{example}`.")
        if group:
            yield group, member


def question_of(entry: Entry) -> tuple[str, str] | None:
    """The section and the name or offset, for an entry that must be the only answer about it."""
    if entry.section.removeprefix("places.") not in ANSWERS:
        return None
    return entry.section, alias_key(str(next(iter(entry.data))))


def _check_answers(entries: Sequence[Entry]) -> None:
    answers: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        if question := question_of(entry):
            earlier, ((key, value),) = answers.setdefault(question, entry), entry.data.items()
            if value not in earlier.data.values():
                section = entry.section.removeprefix("places.")
                message = f"`{section}` already has another answer for {key} on line {earlier.line}. Keep one."
                raise Mistake(entry.line, message)


def _check_narrators(entries: Sequence[Entry]) -> None:
    """Ranges of numbers in the short form must not overlap. In the long form, the later entry wins."""
    ranges: list[tuple[int, float, Entry]] = []
    for entry in entries:
        if entry.section != "narrator" or is_record(entry.data):
            continue
        first, last = 1, float("inf")
        for typed in entry.selector.chapters:
            found = NUMBERS.fullmatch(typed)
            first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, -1)
            if found and not 1 <= first <= last:
                raise Mistake(entry.line, f"“{typed}” is not a range of chapters. Write it as 4 or 4-9.")
        for low, high, other in ranges:
            same = (low, high, narrator_of(other)) == (first, last, narrator_of(entry))
            if max(low, first) <= min(high, last) and not same:
                example = "narrator: {1-3: Lockwood, 4-9: Nelly}"
                message = f"These chapters already have a narrator. Give each range one, as in `{example}`."
                raise Mistake(entry.line, message)
        ranges.append((first, last, entry))


def narrator_of(entry: Entry) -> str:
    """The name in a `narrator` entry of the short form."""
    return entry.data if isinstance(entry.data, str) else next(iter(entry.data.values()))


def _check_splits(entries: Sequence[Entry]) -> None:
    """Refuse to keep apart two names that the merges join, directly or through other names."""
    for prefix in ("", "places."):
        joined: list[tuple[set[str], int]] = []
        for entry in (entry for entry in entries if entry.section == f"{prefix}merge"):
            keys = set(map(alias_key, entry.data))
            touched = [other for other, _ in joined if other & keys]
            joined = [group for group in joined if not group[0] & keys] + [(keys.union(*touched), entry.line)]
        for entry, (keys, line) in product([entry for entry in entries if entry.section == f"{prefix}split"], joined):
            sides = [[name for name in flattened([side]) if alias_key(name) in keys] for side in entry.data]
            for (one, *_), (other, *_) in combinations(filter(None, sides), 2):
                raise Mistake(entry.line, f"“{one}” and “{other}” are split here but merged on line {line}. Keep one.")


def _check_rings(entries: Sequence[Entry]) -> None:
    """Refuse to put a place inside itself, directly or through others."""
    around: dict[str | None, str | None] = {}
    for entry in (entry for entry in entries if entry.section == "places.within"):
        ((inner, outer),) = entry.data.items()
        reached = around[alias_key(inner)] = outer and alias_key(outer)
        while reached:
            if reached == alias_key(inner):
                raise Mistake(entry.line, f"This puts “{inner}” inside itself. Write the smaller place first.")
            reached = around.get(reached)


def as_data(corrections: Corrections, text_hash: str) -> dict[str, Any]:
    """The corrections in the shape of `cast.yaml`, with the entries of each section together."""
    data: dict[str, Any] = {"format": FORMAT}
    long = any(is_record(entry.data) for entry in corrections.of("narrator"))
    for entry in corrections.entries:
        own = entry.data
        if long and entry.section == "narrator" and not is_record(own):
            own = ({"chapters": entry.selector.chapters[0]} if entry.selector.chapters else {}) | {
                "to": narrator_of(entry)
            }
        _gather(data, nested(entry.section, own))
    return data | ({"text": text_hash} if any(entry.has_offsets for entry in corrections.entries) else {})


def _gather(data: dict[Any, Any], more: dict[Any, Any]) -> None:
    for key, value in more.items():
        if key == "coordinates" and isinstance(value, dict):  # each list is one answer
            data[key] = data.get(key, {}) | value
        elif isinstance(value, dict) and isinstance(data.setdefault(key, {}), dict):
            _gather(data[key], value)
        elif isinstance(value, list):
            data[key] = [*data.get(key, ()), *(member for member in value if member not in data.get(key, ()))]
        else:
            data[key] = value
