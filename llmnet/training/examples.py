"""Labelled texts from every source, in the one form that training reads."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from llmnet.annotations import Span
from llmnet.cascade.inputs import FAC, FEMALE, GPE, LOC, MALE, NAME, PERSON, PLURAL
from llmnet.datasets.litbank import Excerpt, Labelled
from llmnet.datasets.mobility import LabelledPair
from llmnet.lang.en.names import is_first_name
from llmnet.lang.en.pronouns import person_of
from llmnet.lang.en.titles import EPITHETS, PARTICLES, TITLE_GENDER, title_of
from llmnet.pairs import STAGES, token_spans
from llmnet.text import parse_text
from llmnet.text.document import Document

UNKNOWN = -1
Complete = Literal["all", "people", "characters", "names", "none"]
"""The mentions of a text that are all listed: people and places, people, individuals, people's names, or none."""
_PLACES = {"FAC": FAC, "GPE": GPE, "LOC": LOC}
TRAITS = {"she": FEMALE, "female": FEMALE, "he": MALE, "male": MALE, "we": PLURAL, "they": PLURAL}
_MARK = re.compile(r"\[|\|(?P<sort>[a-zA-Z]+)(?P<chain>\d+)\]| \{(?P<speaker>\d+)\}")
_SORTS = {"f": FEMALE, "m": MALE, "p": PLURAL}


class Target(NamedTuple):
    """A mention as a token span, with its class, its chain and its gender or number. The last two may be unknown."""

    start: int
    end: int
    label: int
    chain: int
    trait: int


class PairTarget(NamedTuple):
    """Two token spans, and the index of each stage's label or `UNKNOWN`."""

    person: Span
    place: Span
    labels: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled text. `speakers` has chains by quotation."""

    document: Document
    complete: Complete
    mentions: Sequence[Target] = ()
    speakers: dict[int, int] = field(default_factory=dict)
    pairs: Sequence[PairTarget] = ()


def name_within(words: Sequence[str]) -> Span | None:
    """Where the name lies among the words of a mention such as "poor Miss Taylor , who ..."."""
    start = next((i for i, w in enumerate(words) if w[0].isupper() and w.lower() not in EPITHETS), None)
    if start is None:
        return None
    end = start + 1
    for position in range(end, len(words)):
        if words[position][0].isupper() or words[position].startswith("d'"):
            end = position + 1
        elif words[position] not in PARTICLES:
            break
    return start, end


def _target(words: list[str], mention: Labelled, start: int, end: int) -> Target:
    if mention.entity != "PER":
        return Target(start, end, _PLACES[mention.entity], mention.chain, UNKNOWN)
    name = name_within(words[start:end])
    if name and mention.form != "PRON":
        first, last = start + name[0], start + name[1]
        full = last == end and last - first > 1 and (title_of(words[first]) or is_first_name(words[first].lower()))
        if mention.form == "PROP" or full:
            return Target(first, last, NAME, mention.chain, UNKNOWN)
    return Target(start, end, PERSON, mention.chain, UNKNOWN)


def _with_traits(words: list[str], targets: list[Target]) -> list[Target]:
    """Give each person the gender or number that the pronouns and titles in their chain show."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for start, end, label, chain, _ in targets:
        sign: str | None = person_of(words[start]) if end - start == 1 else None
        if label == NAME:
            family = start and words[start - 1].lower() == "the" and words[end - 1].endswith("s")
            sign = "they" if family else TITLE_GENDER.get(title_of(words[start]) or "")
        if label < FAC and sign in TRAITS:
            votes[chain][TRAITS[sign]] += 1
    return [t._replace(trait=votes[t.chain].most_common(1)[0][0]) if votes[t.chain] else t for t in targets]


def _speakers(document: Document, speakers: Sequence[tuple[Span, int]]) -> dict[int, int]:
    middles = [document.starts[(quote.start + quote.end - 1) // 2] for quote in document.quotes]
    return {i: chain for i, middle in enumerate(middles) for (start, end), chain in speakers if start <= middle < end}


def _pair(document: Document, person: Span, place: Span, labels: dict[str, str]) -> PairTarget:
    indices = tuple(names.index(labels[stage]) if stage in labels else UNKNOWN for stage, names in STAGES.items())
    (a, b), (c, d) = token_spans(document, [person, place]).tolist()
    return PairTarget((a, b), (c, d), indices)


def _model_pairs(document: Document, rows: list[list[Any]]) -> list[PairTarget]:
    return [_pair(document, (a, b), (c, d), dict(zip(STAGES, rest, strict=False))) for a, b, c, d, *rest in rows]


def model_labels(name: str) -> Iterator[dict[str, Any]]:
    """The records of one of the model-labelled files that ship with llmnet."""
    return map(json.loads, gzip.decompress((files("llmnet.training") / "labels" / name).read_bytes()).splitlines())


def from_excerpt(excerpt: Excerpt, pairs: list[list[Any]]) -> Example:
    """A LitBank excerpt, read as any user's text is, with the model-labelled pairs that it holds."""
    document = parse_text(excerpt.text, chapters="none")
    kept = [m for m in excerpt.mentions if m.entity == "PER" or m.entity in _PLACES]
    spans = token_spans(document, [(m.start, m.end) for m in kept]).tolist()
    targets = [
        _target(document.words, mention, start, end)
        for mention, (start, end) in zip(kept, spans, strict=True)
        if document.starts[start] < mention.end
    ]
    targets = sorted({target[:2]: target for target in _with_traits(document.words, targets)}.values())
    return Example(document, "all", targets, _speakers(document, excerpt.speakers), _model_pairs(document, pairs))


def from_pair(pair: LabelledPair) -> Example:
    """One labelled pair in its context."""
    document = parse_text(pair.text, chapters="none")
    return Example(document, "none", pairs=[_pair(document, pair.person, pair.place, pair.labels)])


def from_labels(record: dict[str, Any], text: str, complete: Complete) -> Example:
    """A model-labelled passage or snippet, given the text that its offsets count in."""
    document = parse_text(text, chapters="none")
    spans = token_spans(document, [row[:2] for row in record["mentions"]]).tolist()
    targets = sorted(
        {(a, b): Target(a, b, *row[2:]) for (a, b), row in zip(spans, record["mentions"], strict=True)}.values()
    )
    speakers = _speakers(document, [((start, end), chain) for start, end, chain in record.get("speakers", [])])
    return Example(document, complete, targets, speakers, _model_pairs(document, record["pairs"]))


def from_marked(marked: str) -> Example:
    """A passage of `contemporary.txt`, in which a mention is `[she|f1]`, and ` {1}` gives a paragraph's speaker.

    The number is the chain. The letters are a place's class, or `f`, `m`, `p` (plural) or `x`, a capital for a name.
    """
    opened: list[int] = []
    text, rows, speakers, at = "", [], [], 0
    for mark in _MARK.finditer(marked):
        text, at = text + marked[at : mark.start()], mark.end()
        if sort := mark["sort"]:
            label = _PLACES.get(sort.upper(), NAME if sort.isupper() else PERSON)
            rows.append([opened.pop(), len(text), label, int(mark["chain"]), _SORTS.get(sort.lower(), UNKNOWN)])
        elif mark["speaker"]:
            speakers.append([text.rfind("\n") + 1, int(mark["speaker"])])
        else:
            opened.append(len(text))
    text += marked[at:]
    speakers = [[start, (text + "\n").index("\n", start), chain] for start, chain in speakers]
    return from_labels({"mentions": rows, "speakers": speakers, "pairs": []}, text, "all")


def contemporary() -> list[Example]:
    """Passages written for llmnet, with brands, codes, the present tense and singular "they"."""
    marked = (files("llmnet.training") / "labels" / "contemporary.txt").read_text(encoding="utf-8")
    return [from_marked(passage) for passage in marked.split("***\n")]
