"""From annotations to who each mention is and who says what. No correction is an input here."""

from collections import defaultdict
from dataclasses import replace

from llmnet.annotations import Annotations
from llmnet.cast.characters import gender_of
from llmnet.cast.names import shown_name
from llmnet.corrections.inferred import Inferred
from llmnet.identity.resolver import resolve
from llmnet.identity.survey import survey
from llmnet.identity.uses import Use
from llmnet.options import Rules
from llmnet.text.document import Document
from llmnet.voices import find_voices
from llmnet.voices.model import Person, Voices


def infer(document: Document, annotations: Annotations, rules: Rules = "default", *, speakers: bool = True) -> Inferred:
    """All that follows from the annotations alone, whichever extractor made them."""
    identities = resolve(survey(document, annotations, rules), rules, annotations.places)
    sites, uses = identities.survey.sites, defaultdict[Person, list[Use]](list)
    owners: list[Person | None] = [None] * len(sites.mentions)
    for use, bearer in zip(identities.survey.uses, identities.bearers, strict=True):
        uses[bearer].append(use)
        owners[use.mention] = bearer
    if annotations.graphs is None:
        voices = find_voices(document, annotations, sites, owners, by_majority=rules == "paper", speakers=speakers)
    else:
        voices = Voices(tuple(owners), (), (), {})
    names = {person: shown_name(own) for person, own in uses.items()}
    trusted = annotations.graphs is not None or not annotations.weak_chains
    genders = {
        person: gender_of(uses[person], voices.genders.get(person, "unknown"), trusted=trusted)
        for person in {*uses, *voices.genders}
    }
    return Inferred(
        replace(annotations, decisions=annotations.decisions_under(rules)), identities, voices, names, genders
    )
