"""A story whose scenes are plain to any reader, with its mentions and speakers given."""

import re

from llmnet.annotations import Annotations, Mention, Pair, PairLabels, PlaceMention, Quotation
from llmnet.corrections.file import parse_cast_file
from llmnet.options import BuildOptions
from llmnet.pipeline import assemble
from llmnet.text import parse_text

PEOPLE = ["Anne", "Basil", "Clara", "Denis"]


def talk(first, second, absent):
    return (
        f"“Have you heard from {absent}?” said {first}.\n\n"
        f"“Not a word,” said {second}, and looked at the fire. “I believe {absent} is still in Rome.”\n\n"
        f"{first} smiled, and poured out the tea. {second} took a cup and sat down by the window.\n\n"
    ) * 4


TEXT = (
    f"Chapter 1\n\nAnne arrived at Orley in the evening. Basil met Anne at Orley.\n\n{talk('Anne', 'Basil', 'Denis')}"
    f"Chapter 2\n\n{talk('Anne', 'Basil', 'Denis')}"
    "Chapter 3\n\nThe next morning Anne took the coach, and after a long journey Anne arrived at Bath. "
    f"Clara received Anne in Bath.\n\n{talk('Anne', 'Clara', 'Denis')}"
    f"Chapter 4\n\nAnne stayed in Bath.\n\n{talk('Clara', 'Anne', 'Basil')}"
)


def read(document):
    """An extractor. Each place is paired with the last person before it, as IN."""
    text = document.text
    people = [Mention(*m.span(), "name", PEOPLE.index(m[0])) for m in re.finditer("|".join(PEOPLE), text)]
    places = [PlaceMention(*m.span(), "GPE") for m in re.finditer("Orley|Bath|Rome", text)]
    before = [[m for m in people if m.end < place.start][-1] for place in places]
    labels = PairLabels("VALID", "IN", "PUNCTUAL", "ONGOING")
    pairs = [Pair((m.start, m.end), (p.start, p.end), labels) for m, p in zip(before, places, strict=True)]
    spans = [document.offsets(quote.start, quote.end) for quote in document.quotes]
    tags = [m.span(1) for m in re.finditer(r"said (\w+)", text)]
    quotations = [
        Quotation(*span, min(tags, key=lambda tag: abs(tag[0] - span[1]) + 20 * (tag[0] < span[0])), 0.9)
        for span in spans
    ]
    return Annotations(tuple(people), tuple(places), tuple(quotations), tuple(pairs))


def staged(corrections="", annotations=None, **options):
    document = parse_text(TEXT)
    found = annotations or read(document)
    return assemble(document, found, BuildOptions(**options), parse_cast_file(corrections).corrections)


def outline(result):
    return [(scene.chapter, scene.place, " ".join(sorted(scene.present))) for scene in result.scenes]
