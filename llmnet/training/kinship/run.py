"""From the labelled families to the two files of weights."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from llmnet.annotations import Annotations, Mention, Quotation
from llmnet.cast import build_cast
from llmnet.datasets.casts import LabelledCast
from llmnet.datasets.families import LabelledFamily
from llmnet.lang.en.cues import NOUN_GENDER
from llmnet.lang.en.pronouns import PRONOUN_GENDER, person_of
from llmnet.lang.en.words import KIN, POSSESSIVES
from llmnet.progress import Progress, silent
from llmnet.relations.kinship import STAGES
from llmnet.text.document import Document
from llmnet.training.identity.books import listed_names
from llmnet.training.identity.run import LONGEST_READ
from llmnet.training.kinship.fit import Example, example, fit_models
from llmnet.training.readings import kept_reading


def rough_reading(document: Document, cast: LabelledCast) -> Annotations:
    """A reading with no model: the labelled names, and pronouns and kin terms by their words alone.

    The cast's own models then decide whom they mean, less well than after the bundled model but in a few seconds.
    """
    names = listed_names(document, cast, np.random.default_rng(0)).mentions
    mentions, ends, words = {(m.start, m.end): m for m in names}, {m.end for m in names}, document.words
    for token, word in enumerate(words[:-1]):
        if (person := person_of(word)) in ("I", "you", "he", "she"):
            span = document.offsets(token, token + 1)
            mentions.setdefault(span, Mention(*span, "pronoun", gender=PRONOUN_GENDER.get(person, "unknown")))
        elif word.lower() in KIN | {"papa", "mamma", "mama"} and not words[token + 1][0].isupper():
            span = document.offsets(token - (words[token - 1].lower() in POSSESSIVES | {"the"}), token + 1)
            if span[1] not in ends:
                mentions.setdefault(span, Mention(*span, "nominal", gender=NOUN_GENDER.get(word.lower(), "unknown")))
    quotations = tuple(Quotation(*document.offsets(q.start, q.end)) for q in document.quotes if q.start < q.end)
    return Annotations(tuple(mentions[span] for span in sorted(mentions)), quotations=quotations, weak_chains=True)


def train_kin(
    families: Sequence[LabelledFamily], data: Path, out: Path, *, read: int, progress: Progress = silent
) -> None:
    """Fit the models and write them to `out`. The bundled model reads the first `read` short novels outside LitBank."""
    examples: list[Example] = []
    for family in families:
        progress("reading novels", len(examples), len(families))
        document = family.cast.read(data)
        if read and family.cast.source != "litbank" and len(document.words) < LONGEST_READ:
            annotations, read = kept_reading(document, out / "readings"), read - 1
        else:
            annotations = rough_reading(document, family.cast)
        examples.append(example(document, build_cast(document, annotations), family))
    progress("fitting", 0, 1)
    out.mkdir(parents=True, exist_ok=True)
    for stage, trees in zip(STAGES, fit_models(examples), strict=True):
        trees.save(out / f"{stage}.npz")
