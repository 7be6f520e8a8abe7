"""BookNLP's output: the files `ID.entities` and `ID.tokens`."""

import csv
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path

from llmnet.annotations import Span
from llmnet.errors import LlmnetError
from llmnet.evaluation.formats.tagged import Chain, Tagged
from llmnet.text.decoding import decode

SUFFIXES = (".entities", ".tokens", ".book")


def read_booknlp(path: Path) -> Tagged:
    """The people of the book that any of its files stands for. Their names are their `PROP` mentions."""
    tokens = _table(path.with_suffix(".tokens"), ("word", "byte_onset", "byte_offset"))
    words = [
        word + ("" if after and after[1] == end else " ") for (word, _, end), after in zip_longest(tokens, tokens[1:])
    ]
    mentions: dict[str, list[Span]] = defaultdict(list)
    names: dict[str, list[Span]] = defaultdict(list)
    entities = path.with_suffix(".entities")
    for chain, first, last, form, kind in _table(entities, ("COREF", "start_token", "end_token", "prop", "cat")):
        if not (first.isdecimal() and last.isdecimal() and int(first) <= int(last) < len(words)):
            raise LlmnetError(f"{entities} has a mention from {first} to {last}, which does not fit its .tokens file.")
        if kind == "PER":
            mentions[chain].append((int(first), int(last) + 1))
            names[chain] += mentions[chain][-1:] * (form == "PROP")
    return Tagged(words, [Chain(spans, names[chain]) for chain, spans in mentions.items()])


def _table(path: Path, columns: tuple[str, ...]) -> list[list[str]]:
    if not path.is_file():
        raise LlmnetError(f"There is no {path}. Keep BookNLP's .entities and .tokens files together.")
    lines = decode(path.read_bytes(), path).split("\n")
    rows = csv.DictReader(filter(str.strip, lines), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := [column for column in columns if column not in (rows.fieldnames or ())]:
        raise LlmnetError(f"{path} has no column {missing[0]}. Give the file as BookNLP for Python wrote it.")
    return [[row[column].strip() for column in columns] for row in rows]
