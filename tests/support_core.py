"""A tiny book with annotations made by rule, so that these tests need no model."""

import csv
import re

from typer.testing import CliRunner

from llmnet.annotations import (
    Annotations,
    GraphCharacter,
    Mention,
    Pair,
    PairLabels,
    PassageGraph,
    PlaceMention,
    Quotation,
)
from llmnet.cli import app

_WEATHER = (
    "The rain went on all day, and the road was deep in mud, so that no cart could pass the ford, and there was "
    "nothing at all to be done about it but to sit by the fire and wait until the morning came."
)
BOOK = f"""Chapter 1

Miss Avery was at Thornby when Mr. Finch came in. She gave him the letter.

"Read it, Mr. Finch," said Miss Avery.

"I will, Miss Avery," said Mr. Finch.

{_WEATHER}

Chapter 2

{_WEATHER}

Zoë met Mr. Finch in Norwich, and Zoë laughed. They spoke of Dr. Quill.

{_WEATHER}

Chapter 3

Mrs. Rudd came home to Thornby. Mr. Finch bowed to Mrs. Rudd.

{_WEATHER}
"""
PEOPLE = {"Miss Avery": "female", "Mr. Finch": "male", "Zoë": "female", "Mrs. Rudd": "female", "Dr. Quill": "male"}
IN = PairLabels("VALID", "IN", "PUNCTUAL", "ONGOING")


def spans(text, pattern):
    return [found.span(found.lastindex or 0) for found in re.finditer(pattern, text)]


def by_rule(document, people=PEOPLE):
    text = document.text
    mentions = [
        Mention(*span, "name", chain, gender)
        for chain, (name, gender) in enumerate(people.items())
        for span in spans(text, re.escape(name))
    ]
    mentions += [Mention(*span, "pronoun", 0, "female") for span in spans(text, r"\bShe\b")]
    mentions += [Mention(*span, "pronoun", 1, "male") for span in spans(text, r"\bhim\b")]
    places = [PlaceMention(*span, "FAC", 0) for span in spans(text, "Thornby")]
    places += [PlaceMention(*span, "GPE", 1) for span in spans(text, "Norwich")]
    speeches = re.finditer(r'"(.+?)" said (Miss Avery|Mr\. Finch)', text)
    placed = re.finditer(r"(Miss Avery|Mrs\. Rudd|Mr\. Finch) (?:was at|came home to|in) (Thornby|Norwich)", text)
    return Annotations(
        tuple(sorted(mentions, key=lambda mention: mention.start)),
        tuple(sorted(places, key=lambda mention: mention.start)),
        tuple(Quotation(*found.span(1), found.span(2), 1.0) for found in speeches),
        tuple(Pair(found.span(1), found.span(2), IN) for found in placed),
    )


def as_graphs(document):
    """What LLM-E2E stores: one graph for each chapter."""
    avery, finch, zoe = (GraphCharacter((name,), PEOPLE[name]) for name in list(PEOPLE)[:3])
    graphs = [((avery, finch), ((0, 1, 5),)), ((finch, zoe, avery), ((0, 1, 2), (2, 0, 1)))]
    chapters = document.layout.chapters
    return Annotations(
        graphs=tuple(PassageGraph(c.start, c.end, *graph) for c, graph in zip(chapters, graphs, strict=False))
    )


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], prog_name="llmnet")


def refusal(*arguments, status=1):
    """The one line with which a command fails."""
    outcome = run(*arguments)
    assert (outcome.exit_code, outcome.stdout) == (status, ""), outcome.output
    (line,) = outcome.stderr.splitlines()
    return line


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
