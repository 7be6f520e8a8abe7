"""The tables of relations and attitudes."""

from collections.abc import Iterator

from llmnet.annotations import Span
from llmnet.output.csv_file import Table
from llmnet.result import Result

_NAMES = ("source_name", "target_name")


def relation_tables(result: Result) -> dict[str, Table]:
    """The tables by name."""
    relations = ("source", "target", "relation", "confidence", "start", "end", "text", "basis", "chapters", *_NAMES)
    attitudes = ("source", "target", "chapter", "warmth", "start", "end", "text", *_NAMES)
    return {"relations": Table(relations, _relations(result)), "attitudes": Table(attitudes, _attitudes(result))}


def _quoted(result: Result, passage: Span | None) -> tuple[object, ...]:
    return (*passage, " ".join(result.document.text[slice(*passage)].split())) if passage else (None, None, None)


def _relations(result: Result) -> Iterator[tuple[object, ...]]:
    for r in result.relations:
        names, chapters = (result.characters[key].name for key in (r.source, r.target)), "|".join(map(str, r.chapters))
        yield r.source, r.target, r.relation, r.confidence, *_quoted(result, r.passage), r.basis, chapters, *names


def _attitudes(result: Result) -> Iterator[tuple[object, ...]]:
    for a in result.attitudes:
        names = (result.characters[key].name for key in (a.source, a.target))
        yield a.source, a.target, a.chapter, a.warmth, *_quoted(result, a.passage), *names
