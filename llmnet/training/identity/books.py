"""The books that the identity models learn from, as several kinds of extractor would annotate them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from llmnet.annotations import Annotations, Gender, Mention, MentionKind
from llmnet.cascade.inputs import NAME, PERSON
from llmnet.datasets.casts import LabelledCast
from llmnet.identity.forms import Shape, find_forms
from llmnet.identity.survey import Survey, survey
from llmnet.lang.en.titles import title_of
from llmnet.sites import find_phrases
from llmnet.text.document import Document, Quote
from llmnet.training.identity.fit import Example, label, true_bearers
from llmnet.trees import Trees

GENDER_READINGS = (0.82, 0.12, 0.03, 0.03)
"""How often a made-up extractor reads a name's gender rightly, not at all, or as female or male whatever it is."""
EXCERPTS = (600, 2500, 15_000)
"""The lengths in tokens of the parts that are cut from each book, so that short texts are learnt too."""


def listed_names(
    document: Document, cast: LabelledCast, random: np.random.Generator, passages: Sequence[dict[str, Any]] = ()
) -> Annotations:
    """What an extractor would give that finds just the labelled phrases, with the chains of model-labelled passages."""
    chains: dict[tuple[int, int], int] = {}
    ends = {
        passage["start"] + end: chains.setdefault((number, chain), len(chains))
        for number, passage in enumerate(passages)
        for _, end, kind, chain, *_ in sorted(passage["mentions"])
        if kind in (NAME, PERSON) and chain >= 0
    }
    ordinary = {word for word in document.words if not title_of(word)}
    aliases = [
        alias
        for alias in cast.bearers
        if alias.partition(" ")[2] not in cast.bearers or alias.split()[0].lower() not in ordinary or alias.islower()
    ]
    phrases = [*aliases, *cast.unsure, *(phrase for phrase in cast.others if phrase.islower())]
    genders: dict[str, Gender] = {}
    for phrase, bearers in cast.bearers.items():
        own = cast.people[random.choice(bearers)].gender
        genders[phrase] = (own, "unknown", "female", "male")[random.choice(4, p=GENDER_READINGS)]
    mentions = []
    for first, last, phrase in find_phrases(document.words, phrases):
        start, end = document.offsets(first, last)
        if not (first and document.words[first - 1][0].isupper() and title_of(document.words[first - 1])):
            kind: MentionKind = "nominal" if phrase.islower() else "name"
            mentions.append(Mention(start, end, kind, ends.get(end), genders.get(phrase, "unknown")))
    return Annotations(tuple(mentions))


def excerpt(document: Document, annotations: Annotations, first: int, last: int) -> tuple[Document, Annotations]:
    """The tokens from `first` up to `last` as a document of their own, with their annotations."""
    start, end = document.offsets(first, last)
    sentences, paragraphs = (
        np.union1d(0, x[(x >= first) & (x < last)] - first) for x in (document.sentences, document.paragraphs)
    )
    quotes = [
        Quote(q.start - first, q.end - first, q.continues) for q in document.quotes if first < q.start and q.end < last
    ]
    tokens = document.words[first:last], document.starts[first:last], document.ends[first:last]
    part = Document(document.text, document.layout, *tokens, sentences, paragraphs, tuple(quotes))
    mentions = tuple(m for m in annotations.mentions if start <= m.start and m.end <= end)
    return part, replace(
        annotations,
        mentions=mentions,
        quotations=tuple(q for q in annotations.quotations if start < q.start and q.end < end),
    )


def surveys_of(
    document: Document,
    annotations: Annotations,
    random: np.random.Generator,
    starts: Sequence[int] = (),
) -> Iterator[Survey]:
    """A whole book and some excerpts, which begin at the offsets `starts` if there are any."""
    parts = [(document, annotations)]
    for length in (length for length in EXCERPTS if 2 * length < len(document.words)):
        first = document.token_at(random.choice(starts)) if starts else random.choice(document.paragraphs)
        first = min(int(first), len(document.words) - length)
        parts.append(excerpt(document, annotations, first, first + length))
    for part in parts:
        if (surveyed := survey(*part)).uses:
            yield surveyed


def with_namesakes(survey: Survey, bearers: np.ndarray, cast: LabelledCast, random: np.random.Generator) -> Survey:
    """A survey in which two main characters have each taken a first name or a surname from another."""
    words: dict[int, Counter[tuple[str, Shape]]] = defaultdict(Counter)
    forms = find_forms(survey)
    for use, form, bearer in zip(survey.uses, forms.of_use.tolist(), bearers.tolist(), strict=True):
        if 0 <= bearer < len(cast.people) and forms.shapes[form] in ("first name", "surname"):
            words[bearer][use.name.words[0], forms.shapes[form]] += 1
    main = sorted(
        (person for person in words if words[person].total() >= 10), key=lambda person: -words[person].total()
    )[:12]
    renamed: dict[int, dict[str, str]] = {}
    for one, other in random.permutation(list(permutations(main, 2))).tolist():
        old, shape = words[one].most_common(1)[0][0]
        new = next((word for (word, its), _ in words[other].most_common() if its == shape), None)
        if (
            new
            and len(words[one]) > 1
            and cast.people[one].gender == cast.people[other].gender
            and len(renamed) < 4
            and not {one, other} & renamed.keys()
        ):
            renamed |= {one: {old: new}, other: {}}
    uses = [
        replace(
            use, name=replace(use.name, words=tuple(renamed.get(bearer, {}).get(word, word) for word in use.name.words))
        )
        for use, bearer in zip(survey.uses, bearers.tolist(), strict=True)
    ]
    return replace(survey, uses=uses)


def examples_of(
    surveys: Sequence[Survey], cast: LabelledCast, passages: Trees, random: np.random.Generator
) -> Iterator[Example]:
    """The labelled surveys of one book, the whole one first, and that one again with namesakes.

    The cascade's chains follow the true names and would give the namesakes away, so its readings get none.
    """
    for one in surveys:
        bearers = true_bearers(one, cast)
        yield label(one, bearers, cast, passages)
        if one is surveys[0] and not one.weak_chains:
            yield label(with_namesakes(one, bearers, cast, random), bearers, cast, passages)
