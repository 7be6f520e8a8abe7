"""A speaker's label, as in a play, says who speaks more surely than any model."""

from dataclasses import replace

import numpy as np

from llmnet.annotations import Annotations, Mention, Quotation
from llmnet.text.document import Document

_PRONOUNS = frozenset({"he", "she", "i"})
_GROUPS = frozenset({"all", "both", "omnes", "chorus", "voices", "crowd", "together", "others", "the others"})
_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})


def with_labels(document: Document, annotations: Annotations) -> Annotations:
    """The annotations, with each label as one mention of a name and as the speaker of its speeches."""
    speeches = {document.offsets(q.start, q.end): document.offsets(*q.label) for q in document.quotes if q.label}
    if not speeches:
        return annotations
    labels = set(speeches.values())
    in_label, in_speech = np.zeros((2, len(document.text)), dtype=bool)
    for (start, end), label in speeches.items():
        in_speech[start:end] = in_label[slice(*label)] = True

    found = {(mention.start, mention.end): mention for mention in annotations.mentions}
    mentions = [_label(document, found.get(span) or Mention(*span, "name")) for span in labels]
    for span, mention in found.items():
        if not in_label[slice(*span)].any():
            is_speaker = in_speech[mention.start] and document.phrase(*span).lower() in _FIRST_PERSON
            mentions.append(replace(mention, chain=None) if is_speaker else mention)
    kept = {(mention.start, mention.end) for mention in mentions}
    quotations = [Quotation(*span, label, 1.0) for span, label in speeches.items()]
    quotations += [
        each if each.speaker in kept else Quotation(each.start, each.end)
        for each in annotations.quotations
        if (each.start, each.end) not in speeches
    ]
    places = tuple(place for place in annotations.places if not in_label[place.start : place.end].any())
    kept |= {(place.start, place.end) for place in places}
    return replace(
        annotations,
        mentions=tuple(sorted(mentions, key=lambda mention: (mention.start, mention.end))),
        quotations=tuple(sorted(quotations, key=lambda quotation: quotation.start)),
        places=places,
        pairs=tuple(pair for pair in annotations.pairs if {pair.person, pair.place} <= kept),
    )


def _label(document: Document, mention: Mention) -> Mention:
    text = document.phrase(mention.start, mention.end).lower()
    if text in _PRONOUNS:
        return replace(mention, kind="pronoun")
    if text in _GROUPS:
        return replace(mention, kind="nominal", chain=None, plural=True)
    return replace(mention, kind="name", plural=False)
