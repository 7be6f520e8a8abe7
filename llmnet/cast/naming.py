"""Decides which mentions name a character: not families or bare titles, but people known as "the Hatter"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from llmnet.annotations import Mention
from llmnet.names.parsing import parse_name
from llmnet.names.pronouns import person_of
from llmnet.names.titles import RECURRING, title_of
from llmnet.pairs import token_spans
from llmnet.text.document import Document

_ARTICLES = frozenset({"the", "a", "an", "every", "some", "any", "no"})
_NO_NAMES = frozenset({"sir", "madam", "miss", "mr", "mrs", "ma'am", "master", "lord", "monsieur", "mademoiselle"})


_PLURAL_TITLES = frozenset({"misses", "messrs", "messrs.", "messieurs", "mesdames"})
_POWERS = frozenset("god lord christ jesus almighty heaven providence jove gad gawd lor devil satan allah".split())


def _is_family(word: str, surnames: set[str]) -> bool:
    return word.endswith("s") and (word[:-1] in surnames or word.removesuffix("es") in surnames)


def _may_name(words: tuple[str, ...], before: str, spoken: bool) -> bool:
    """Whether capitalised words without "the" could be a name: "Mother" in narration, or "Good" in mid-sentence."""
    if title_of(words[0]):
        return not spoken and title_of(words[-1]) not in _NO_NAMES
    return len(words) == 1 and before not in _ARTICLES and (before.isalpha() or before == ",")


def _stands_alone(words: tuple[str, ...], before: str) -> bool:
    """Whether a name is one whatever the rest of the book says: "a Miss Hawkins" is, but not "a Dowell"."""
    name = parse_name(" ".join(words))
    alone = before not in _ARTICLES or (before == "a" and bool(name.titles))
    return alone and bool(name.words) and not person_of(" ".join(words))


def within_story(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that hold a token. One in a heading or in other skipped matter holds none."""
    firsts, lasts = document.token_at([m.start for m in mentions]), document.token_after([m.end for m in mentions])
    return list(compress(mentions, (firsts < lasts).tolist()))


def settle_names(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions in text order, with the kind `name` on those alone that are a character's alias."""
    words, spoken = document.words, document.spoken()
    spans = token_spans(document, [(mention.start, mention.end) for mention in mentions]).tolist()
    names = [words[start:end] for mention, (start, end) in zip(mentions, spans, strict=True) if mention.kind == "name"]
    surnames, forms = {name[-1] for name in names}, Counter(tuple(map(str.lower, name)) for name in names)
    groups = (span for mention, span in zip(mentions, spans, strict=True) if mention.kind == "name" and mention.plural)
    plurals = Counter(tuple(map(str.lower, words[start:end])) for start, end in groups)
    ordinary = {*words, "o"}
    settled: list[Mention] = []
    described: list[tuple[Mention, Mention, tuple[str, ...]]] = []
    for mention, (start, end) in zip(mentions, spans, strict=True):
        first = start + (mention.kind == "nominal" and words[start].lower() == "the" and end - start > 1)
        article = words[first - 1].lower() if first else ""
        key = tuple(word.lower() for word in words[first:end])
        plain = replace(mention, kind="nominal") if mention.kind == "name" else mention
        if mention.kind == "name" and mention.plural and article != "the" and 3 * plurals[key] < forms[key]:
            mention, plain = replace(mention, plural=False), replace(plain, plural=False)  # a man called Monks
        if mention.kind == "pronoun" or (mention.kind == "nominal" and not words[first][0].isupper()):
            settled.append(mention)
        elif _POWERS.issuperset(key):
            settled.append(plain)
        elif mention.plural or key[0] in _PLURAL_TITLES or (article == "the" and _is_family(words[end - 1], surnames)):
            settled.append(replace(plain, plural=True))
        elif mention.kind == "name" and _stands_alone(key, article):
            opens = not article[:1].isalnum() and forms[key] == 1 and key[0] in ordinary and not title_of(key[0])
            # In "Naughty Cecil!" the first word has its capital only because it opens the sentence.
            trim = opens and key[1:] in forms
            settled.append(replace(mention, start=int(document.starts[start + 1])) if trim else mention)
        elif words[end - 1][0].isupper() and (article == "the" or _may_name(key, article, spoken[start])):
            described.append((plain, replace(mention, start=int(document.starts[first]), kind="name"), key))
        else:
            settled.append(plain)
    counts = Counter(key for *_, key in described)
    capitals = Counter(word.lower() for word in words if word[:1].isupper())
    named = {parse_name(document.phrase(m.start, m.end)).words for m in settled if m.kind == "name"}
    for plain, name, key in described:
        parsed = parse_name(" ".join(key))
        titled = bool(parsed.words and (parsed.titles or (parsed.words in named and not capitals[f"{key[-1]}s"])))
        # Where there are many Hurons, "the Huron" is now one and now another.
        recurs = counts[key] >= RECURRING and (titled or 4 * capitals[f"{key[-1]}s"] < counts[key])
        settled.append(name if recurs or (titled and counts[key] > 1) else plain)
    return sorted({(m.start, m.end): m for m in settled}.values(), key=lambda mention: (mention.start, mention.end))
