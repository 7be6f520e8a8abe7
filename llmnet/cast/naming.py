"""Decides which mentions name a character: not families or bare titles, but people known as "the Hatter"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Mention
from llmnet.names.parsing import parse_name
from llmnet.names.pronouns import person_of
from llmnet.names.titles import title_of
from llmnet.pairs import token_spans
from llmnet.text.document import Document

RECURRING = 4
"""How often a description such as "the Hatter" must be used to count as a name."""
_ARTICLES = frozenset({"the", "a", "an", "every", "some", "any", "no"})
_NO_NAMES = frozenset({"sir", "madam", "miss", "mr", "mrs", "ma'am", "master", "lord", "monsieur", "mademoiselle"})


_PLURAL_TITLES = frozenset({"misses", "messrs", "messrs.", "messieurs", "mesdames"})
_POWERS = frozenset("god lord christ jesus almighty heaven providence jove gad gawd lor devil satan allah".split())


def _is_family(word: str, surnames: set[str]) -> bool:
    return word.endswith("s") and (word[:-1] in surnames or word.removesuffix("es") in surnames)


def _is_title(words: tuple[str, ...]) -> bool:
    return bool(title_of(words[0])) and title_of(words[-1]) not in _NO_NAMES


def settle_names(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions in text order, with the kind `name` on those alone that are a character's alias."""
    words, spoken = document.words, document.spoken()
    spans = token_spans(document, [(mention.start, mention.end) for mention in mentions]).tolist()
    surnames = {words[end - 1] for mention, (_, end) in zip(mentions, spans, strict=True) if mention.kind == "name"}
    settled: list[Mention] = []
    described: list[tuple[Mention, Mention, tuple[str, ...]]] = []
    for mention, (start, end) in zip(mentions, spans, strict=True):
        first = start + (mention.kind == "nominal" and words[start].lower() == "the" and end - start > 1)
        article = words[first - 1].lower() if first else ""
        key = tuple(word.lower() for word in words[first:end])
        plain = replace(mention, kind="nominal") if mention.kind == "name" else mention
        if mention.kind == "pronoun" or (mention.kind == "nominal" and not words[first][0].isupper()):
            settled.append(mention)
        elif _POWERS.issuperset(key):
            settled.append(plain)
        elif mention.plural or key[0] in _PLURAL_TITLES or (article == "the" and _is_family(words[end - 1], surnames)):
            settled.append(replace(plain, plural=True))
        elif mention.kind == "name" and article not in _ARTICLES and parse_name(" ".join(key)).words:
            settled.append(plain if end - start == 1 and person_of(key[0]) else mention)
        elif words[end - 1][0].isupper() and (article == "the" or (_is_title(key) and not spoken[start])):
            described.append((plain, replace(mention, start=int(document.starts[first]), kind="name"), key))
        else:
            settled.append(plain)
    counts = Counter(key for *_, key in described)
    named = {parse_name(document.phrase(m.start, m.end)).words for m in settled if m.kind == "name"}
    for plain, name, key in described:
        parsed = parse_name(" ".join(key))
        titled = bool(parsed.words and (parsed.titles or parsed.words in named))
        settled.append(name if counts[key] >= RECURRING or (titled and counts[key] > 1) else plain)
    return sorted({(m.start, m.end): m for m in settled}.values(), key=lambda mention: (mention.start, mention.end))
