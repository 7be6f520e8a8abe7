"""Adds an entry to the text of a `cast.yaml`, or takes one out. Comments and all other lines stay as they are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from llmnet.corrections.file import parse_cast_file, question_of, read_entries
from llmnet.corrections.model import Entry, nested
from llmnet.corrections.yaml_text import compose, items, one_line, tidied
from llmnet.errors import LlmnetError

_LINE_END = re.compile(r"\r\n|\r|\n")

Member = tuple[Node, ...]
"""An item of a list, or a key and its value."""


def with_entry(source: str, section: str, data: Any, text_hash: str = "") -> str:
    """The text with one more entry at its end. It replaces an earlier answer about the same name or mention.

    >>> with_entry("drop: [Heaven]  # no one\\n", "rename", {"Emma": "Emma Woodhouse"})
    'drop: [Heaven]  # no one\\nrename: {Emma: Emma Woodhouse}\\n'
    """
    lines = [one_line(nested(section, data))]
    (entry,) = parse_cast_file(lines[0]).corrections.entries
    file = parse_cast_file(source)
    kept = list(file.corrections.entries)
    for earlier in reversed(file.corrections.entries):
        if question_of(entry) and question_of(earlier) == question_of(entry):
            source = without_entry(source, earlier)
            kept.remove(earlier)
    if entry.has_offsets and text_hash and file.text_hash != text_hash:
        if any(other.has_offsets for other in kept):
            raise LlmnetError("The offsets in cast.yaml were made for another text. Check its `text` line.")
        lines.insert(0, one_line({"text": text_hash}))
    end = _line_end(source)
    source += end if source and not source.endswith(("\n", "\r")) else ""
    added = "".join(line + end for line in lines)
    with suppress(LlmnetError):
        if parse_cast_file(source + added).corrections.entries == (*kept, entry):
            return source + added
    source += f"---{end}{added}"  # a file in braces, or an indented one, goes on only as a second document
    parse_cast_file(source)
    return source


def without_entry(source: str, entry: Entry) -> str:
    """The text without one of its entries. Of equal ones, that on the entry's line goes, or else the last.

    >>> without_entry("drop: [Heaven, Hartfield]  # no one\\n", Entry("drop", "Heaven"))
    'drop: [Hartfield]  # no one\\n'
    """
    entries = list(parse_cast_file(source).corrections.entries)
    equal = [index for index, other in enumerate(entries) if other == entry]
    if not equal:
        raise LlmnetError(f"cast.yaml no longer has `{entry}`.")
    index = max(equal, key=lambda index: (entries[index].line == entry.line, index))
    documents = list(compose(source))
    _, node = read_entries(documents)[0][index]
    typed = _LINE_END.split(source)
    tidy = "\n".join(tidied(typed))
    start, end, rest = _cut(tidy, next(filter(None, (_path(top, node) for top in documents))), entry)
    first, last = tidy.count("\n", 0, start), tidy.count("\n", 0, end)
    left = tidy[tidy.rfind("\n", 0, start) + 1 : start] + rest + tidy[end:].partition("\n")[0]
    typed[first : last + 1] = [line.rstrip() for line in left.split("\n") if line.strip()]
    edited = _line_end(source).join(typed)
    with suppress(LlmnetError):
        if list(parse_cast_file(edited).corrections.entries) == entries[:index] + entries[index + 1 :]:
            return edited
    raise LlmnetError(f"`{entry}` cannot be taken out of line {first + 1} of cast.yaml safely. Delete it in an editor.")


def _line_end(source: str) -> str:
    return found[0] if (found := _LINE_END.search(source)) else "\n"


def _members(node: Node) -> list[Member]:
    if isinstance(node, SequenceNode):
        return [(item,) for item in node.value]
    return list(node.value) if isinstance(node, MappingNode) else []


def _path(node: Node, wanted: Node) -> list[tuple[Node, Member]]:
    """Each collection around a node, the innermost first, with the member that leads to it.

    A name in `drop: A, B` has no node of its own, and is known by where its list starts.
    """
    for member in _members(node):
        if any(part.start_mark is wanted.start_mark and type(part) is type(wanted) for part in member):
            return [(node, member)]
        if inner := _path(member[-1], wanted):
            return [*inner, (node, member)]
    return []


def _leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, ScalarNode):
        yield node
    for member in _members(node):
        for part in member:
            yield from _leaves(part)


def _end(member: Member) -> int:
    """A block's own end lies beyond the comments that follow it, and so does that of a value left empty."""
    node = member[-1]
    if isinstance(node, ScalarNode) and not node.value and not node.style and len(member) > 1:
        return member[0].end_mark.index
    block = not isinstance(node, ScalarNode) and not getattr(node, "flow_style", True)
    return _end(_members(node)[-1]) if block else node.end_mark.index


def _cut(text: str, path: list[tuple[Node, Member]], entry: Entry) -> tuple[int, int, str]:
    """The span to replace, which takes in any section that would be left empty, and what remains of it."""
    own = path[0][1][-1]
    if entry.section.endswith("drop") and len(names := [item.value for item in items(own, "")]) > 1:
        names.remove(entry.data)
        return own.start_mark.index, own.end_mark.index, ", ".join(names)
    holder, member = next((step for step in path if len(_members(step[0])) > 1), path[-1])
    start, end = member[0].start_mark.index, _end(member)
    if colon := re.compile(r" *:").match(text, end):
        end = colon.end()
    edges = [start, *(mark.index for p in member for leaf in _leaves(p) for mark in (leaf.start_mark, leaf.end_mark))]
    gaps = (text[low : min(high, end)] for low, high in zip(edges[::2], [*edges[1::2], end], strict=True))
    comments = "".join(f"\n{comment}\n" for gap in gaps for comment in re.findall("#.*", gap))
    if not getattr(holder, "flow_style", False):
        dash = re.search(r"-\s+\Z", text[:start]) if isinstance(holder, SequenceNode) else None
        start = dash.start() if dash else start
    elif comma := re.compile(r"\s*, *").match(text, end):
        end = comma.end()
    elif comma := re.search(r", *\Z", text[:start]):
        start = comma.start()
    if not text[text.rfind("\n", 0, start) + 1 : start].strip():
        end += len(text[end:]) - len(text[end:].lstrip(" "))
    return start, end, comments
