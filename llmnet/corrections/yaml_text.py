"""YAML as people type it, read into nodes that know their line. Every scalar stays text, so `No` is a name."""

import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.representer import SafeRepresenter

from llmnet.corrections.sections import SECTIONS

_QUOTED = re.compile(
    r"""(?P<before> ^\ * | [\[{,:]\ * | -\ + )
    (?: "(?:[^"\\]|\\.)*" | '(?:[^']|'')*' | [“”„‘] (?P<curly> [^“”„‘]+? ) [”“’] )
    (?= \ * (?: [\]},:\#] | $ ) )""",
    re.VERBOSE,
)
_SECTION = re.compile(rf" ?(?:{'|'.join(SECTIONS)}) *:", re.IGNORECASE)


class Mistake(Exception):
    """What is wrong, and on which line, counted from 1."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def compose(source: str) -> Iterator[Node]:
    """The top node of each YAML document that is not empty."""
    typed = re.split(r"\r\n|\r|\n", source)
    lines = list(tidied(typed))
    tidy = "\n".join(lines)
    try:
        yield from (node for node in YAML(typ="base", pure=True).compose_all(tidy) if not is_empty(node))
    except ReaderError as error:
        raise Mistake(tidy.count("\n", 0, error.position) + 1, "Delete the invisible control character.") from None
    except MarkedYAMLError as error:
        unclosed = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        line = min(mark.line, len(lines) - 1) if mark else 0
        mixed = {own[:1] for own in typed[max(line - 1, 0) : line + 1]} == {" ", "\t"} and not unclosed
        remedy = "Indent it as the line above: one has a tab, and the other spaces." if mixed else _remedy(error)
        raise Mistake(line + 1, f"Cannot read `{lines[line].strip()[:60]}`. {remedy}") from None
    except RecursionError:
        raise Mistake(1, "There are too many brackets inside each other.") from None


def tidied(lines: Iterable[str]) -> Iterator[str]:
    """Undo what editors do: tabs, fixed spaces, curly quotes, typographic dashes, and the space left by a deleted #."""
    under_places = False
    for line in lines:
        line = re.sub("[\xa0\u202f\u3000\x85\u2028\u2029]", " ", line.replace("\ufeff", "").replace("\u200b", ""))
        line = re.sub("^ *```.*|^%YAML .*", "", line)  # a fence is pasted from review.md with the rest
        line = re.sub("^( *)[–—•*] ", r"\1- ", line.expandtabs(4))
        line = _QUOTED.sub(_straightened, line)
        if _SECTION.match(line) and not (under_places and line.startswith(" ")):
            under_places = re.match(r"places *: *(#|$)", line, re.IGNORECASE) is not None
            line = re.sub(r"^ ?(\w+) *:(?=\S)", r"\1: ", line).lstrip(" ")
        yield line


def _straightened(found: re.Match[str]) -> str:
    return found["before"] + json.dumps(found["curly"], ensure_ascii=False) if found["curly"] else found[0]


def _remedy(error: MarkedYAMLError) -> str:
    context = error.context or ""
    if "simple key" in context:
        return "Put a colon and a space after the first name or word, or start the line with # to make it a comment."
    if "flow" in context or "quoted" in context:
        return "Close each bracket and quotation mark, and put quotation marks around a name with ? : [ or { in it."
    return "Start sections at the margin and indent their lines alike. Put quotation marks around a name with a symbol."


def line_of(node: Node) -> int:
    """The line on which a node starts."""
    return node.start_mark.line + 1


def is_empty(node: Node) -> bool:
    """Whether nothing was typed, or YAML's word for nothing."""
    return isinstance(node, ScalarNode) and not node.style and node.value in ("", "~", "null")


def is_nobody(node: Node) -> bool:
    """Whether a node says that a mention is no one's."""
    return is_empty(node) or node.value in ("Null", "NULL", "None", "none", "nobody", "nowhere")


def word(node: Node, expected: str) -> str:
    """The text of a node that must be one name or value."""
    if not isinstance(node, ScalarNode) or not node.value.strip():
        raise Mistake(line_of(node), f"Expected {expected}.")
    # JSON escapes a rare letter as two halves, which YAML leaves apart.
    joined = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", " ".join(joined.split()))


def choice(node: Node, choices: tuple[str, ...]) -> str:
    """One of a few words, in any letter case."""
    listed = f"{', '.join(choices[:-1])} or {choices[-1]}"
    typed = word(node, listed)
    if typed.lower() not in choices:
        guess = "".join(f" Did you mean “{near}”?" for near in get_close_matches(typed.lower(), choices, 1))
        raise Mistake(line_of(node), f"“{typed}” is not known here.{guess} Use {listed}.")
    return typed.lower()


def items(node: Node, example: str) -> list[ScalarNode]:
    """The names in a list, with or without its brackets."""
    members = node.value if isinstance(node, SequenceNode) else [node]
    found = []
    for member in members:
        if member.value == "":
            continue
        typed = word(member, f"a list of names, as in `{example}`")
        parts = (
            [typed] if getattr(member, "style", None) else [part.strip() for part in typed.split(",") if part.strip()]
        )
        found += [ScalarNode(member.tag, part, member.start_mark, member.end_mark) for part in parts]
    return found


def pairs(node: Node, example: str) -> list[tuple[Node, Node]]:
    """The keys and values of a mapping, repeated keys included. Its lines may start with dashes."""
    found = []
    for member in node.value if isinstance(node, SequenceNode) else [node]:
        if isinstance(member, MappingNode):
            found += member.value
        elif not is_empty(member):
            raise Mistake(line_of(member), f"Expected a colon and a space between two things, as in `{example}`.")
    for key, value in found:
        if isinstance(key, ScalarNode) and not key.style and value.value == "":
            key.value = key.value.removesuffix(":")  # `{1204:}` is a key without a value
        if isinstance(key, ScalarNode) and ":" in key.value and not key.style and value.value == "":
            raise Mistake(line_of(key), f"Put a space after the colon, as in `{example}`.")
    return found


def one_line(data: dict[str, object]) -> str:
    """A section as a line to paste, with quotation marks where a name needs them.

    >>> one_line({"merge": [["Dr. No", "Smith, Jr."]]})
    "merge: [[Dr. No, 'Smith, Jr.']]"
    """
    yaml, line = YAML(typ="safe", pure=True), io.StringIO()
    yaml.Representer, yaml.default_flow_style, yaml.width = _Representer, True, 2**30
    yaml.dump(data, line)
    return line.getvalue().strip()[1:-1]


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_mapping(self, tag: Any, mapping: Any, flow_style: Any = None) -> MappingNode:
        self.sort_base_mapping_type_on_output = False
        return super().represent_mapping(tag, mapping, flow_style)

    def represent_scalar(self, tag: Any, value: str, style: str | None = None, anchor: Any = None) -> ScalarNode:
        """Curly quotation marks in a name must not be taken for ones around it, nor ? and : for YAML's own."""
        return super().represent_scalar(tag, value, "'" if re.search("[“”„‘?:]", value) else style, anchor)
