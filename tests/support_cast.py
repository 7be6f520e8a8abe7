"""Annotations from marked-up text: `[Emma|1f]` is a mention with a chain and a gender, `*` marks a speech tag."""

import re

from llmnet.annotations import Annotations, Mention, Quotation
from llmnet.cast import build_cast
from llmnet.corrections.file import parse_cast_file
from llmnet.lang.en.pronouns import person_of
from llmnet.text import parse_text

PAUSE = " The rain went on for a long time, and nothing happened at all." * 30 + " "
MARK = re.compile(r"\[([^|\]]+)(?:\|(\d*)([fmp]?)(\*?))?\]")


def annotated(marked, **more):
    text, mentions, tags, at = "", [], [], 0
    for match in MARK.finditer(marked):
        text += marked[at : match.start()]
        words, chain, trait, tag = match.groups("")
        kind = "pronoun" if person_of(words) else "name" if words[0].isupper() else "nominal"
        gender = {"f": "female", "m": "male"}.get(trait, "unknown")
        span = len(text), len(text) + len(words)
        mentions.append(Mention(*span, kind, int(chain) if chain else None, gender, trait == "p"))
        tags += [span] if tag else []
        text, at = text + words, match.end()
    document = parse_text(text + marked[at:])
    quotations = []
    for quote in document.quotes:
        start, end = int(document.starts[quote.start]), int(document.ends[quote.end - 1])
        tag = next((t for t in tags if t[0] >= end and "\n" not in document.text[end : t[0]]), None)
        quotations.append(Quotation(start, end, tag, 0.95 if tag else 0.0))
    return document, Annotations(tuple(mentions), quotations=tuple(quotations), **more)


def corrections_of(source):
    return parse_cast_file(source).corrections


def cast_of(marked, decisions=(), weak_chains=False, yaml="", **options):
    options["corrections"] = corrections_of(yaml)
    return build_cast(*annotated(marked, decisions=tuple(decisions), weak_chains=weak_chains), **options)


def groups(cast):
    return {frozenset(character.aliases) for character in cast.characters}


def sets(*people):
    return {frozenset(person.split("|")) for person in people}


def named(cast, alias):
    return next(character for character in cast.characters if alias in (character.name, *character.aliases))
