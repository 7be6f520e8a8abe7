"""Decides which mentions name a character: not families or bare titles, but people known as "the Hatter"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from llmnet.annotations import Mention, Span
from llmnet.lang.en.names import parse_name
from llmnet.lang.en.pronouns import person_of
from llmnet.lang.en.titles import BYNAMES, RECURRING, title_of
from llmnet.pairs import token_spans
from llmnet.text.document import Document

_ARTICLES = frozenset({"the", "a", "an", "every", "some", "any", "no"})
_NO_NAMES = frozenset({"sir", "madam", "miss", "mr", "mrs", "ma'am", "master", "lord"})
_PLURAL_TITLES = frozenset({"misses", "messrs", "messrs.", "messieurs", "mesdames"})
_POWERS = frozenset("god lord christ jesus almighty heaven providence jove gad gawd lor devil satan allah".split())


class _Phrase(NamedTuple):
    """A mention without the "the" of a description: its first token, its words in lower case, and the word before."""

    mention: Mention
    first: int
    words: tuple[str, ...]
    before: str


def _phrase(words: list[str], mention: Mention, start: int, end: int) -> _Phrase:
    first = start + (mention.kind == "nominal" and words[start].lower() == "the" and end - start > 1)
    return _Phrase(mention, first, tuple(map(str.lower, words[first:end])), words[first - 1].lower() if first else "")


def _unnamed(mention: Mention) -> Mention:
    return replace(mention, kind="nominal") if mention.kind == "name" else mention


def _stands_alone(phrase: _Phrase) -> bool:
    """Whether a name is one whatever the rest of the book says: "a Miss Hawkins" is, but not "a Dowell"."""
    name = parse_name(" ".join(phrase.words))
    alone = phrase.before not in _ARTICLES or (phrase.before == "a" and bool(name.titles))
    return phrase.mention.kind == "name" and alone and bool(name.words) and not person_of(" ".join(phrase.words))


class _Book:
    """What a whole book shows of its capitalised phrases."""

    def __init__(self, document: Document, phrases: Sequence[_Phrase]) -> None:
        self.document, self.words, self.spoken = document, document.words, document.spoken()
        names = [phrase for phrase in phrases if phrase.mention.kind == "name"]
        self.surnames = {name.words[-1] for name in names}
        self.forms = Counter(name.words for name in names)
        self.plurals = Counter(name.words for name in names if name.mention.plural)
        self.ordinary = {*self.words, "o"}
        self.capitals = Counter(word.lower() for word in self.words if word[:1].isupper())

    def numbered(self, phrase: _Phrase) -> _Phrase:
        """A phrase with its number put right: a man called Monks is taken for several now and then."""
        mention, _, words, before = phrase
        family = before == "the" and words[-1].endswith("s")
        mistaken = mention.kind == "name" and not family and 3 * self.plurals[words] < self.forms[words]
        return phrase._replace(mention=replace(mention, plural=False)) if mention.plural and mistaken else phrase

    def is_group(self, phrase: _Phrase) -> bool:
        mention, _, words, before = phrase
        last = words[-1]
        known = not self.surnames.isdisjoint({last.removesuffix("s"), last.removesuffix("es")} - {last})
        # "The Martians" are several with no singular in sight, but not "the Duchess" or "the Marquis".
        bare = last in self.surnames and last.endswith("s") and not last.endswith("ss") and not title_of(words[0])
        family = before == "the" and (known or bare)
        return mention.plural or family or words[0] in _PLURAL_TITLES

    def bounded(self, phrase: _Phrase) -> Mention:
        """A name with the "Old" of "Old Cotter", and without a word that only a sentence's start has capitalised."""
        mention, first, words, before = phrase
        common = words[0] in self.ordinary and not title_of(words[0]) and self.words[first] not in BYNAMES
        if common and not before[:1].isalnum() and self.forms[words] == 1 and words[1:] in self.forms:
            mention = replace(mention, start=int(self.document.starts[first + 1]))
        elif first and self.words[first - 1] in BYNAMES and not title_of(self.words[first - 2]):
            mention = replace(mention, start=int(self.document.starts[first - 1]))
        return mention

    def may_name(self, phrase: _Phrase) -> bool:
        """Whether a phrase is a name if it recurs: "the Hatter", "Mother" in narration, or "Good" in mid-sentence."""
        _, first, words, before = phrase
        if not self.words[first + len(words) - 1][0].isupper():
            return False
        if before == "the":
            return True
        if title_of(words[0]):
            return not self.spoken[first] and title_of(words[-1]) not in _NO_NAMES
        return len(words) == 1 and before not in _ARTICLES and (before.isalpha() or before == ",")

    def recurs(self, words: tuple[str, ...], count: int, named: set[tuple[str, ...]]) -> bool:
        """Whether such a phrase is used enough. Where there are many Hurons, "the Huron" is now one and now another."""
        name, plurals = parse_name(" ".join(words)), self.capitals[f"{words[-1]}s"]
        if name.words and (name.titles or (name.words in named and not plurals)):
            return count > 1
        return count >= RECURRING and 4 * plurals < count


def within_story(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that hold a token. One in a heading or in other skipped matter holds none."""
    firsts, lasts = document.token_at([m.start for m in mentions]), document.token_after([m.end for m in mentions])
    return list(compress(mentions, (firsts < lasts).tolist()))


def settle_names(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions in text order, with the kind `name` on those alone that are a character's alias."""
    settled = [mention for mention in mentions if mention.kind == "pronoun"]
    others = [mention for mention in mentions if mention.kind != "pronoun"]
    spans = token_spans(document, [(mention.start, mention.end) for mention in others]).tolist()
    phrases = [_phrase(document.words, mention, *span) for mention, span in zip(others, spans, strict=True)]
    book, undecided = _Book(document, phrases), []
    for phrase in map(book.numbered, phrases):
        mention = phrase.mention
        if (mention.kind == "nominal" and not book.words[phrase.first][0].isupper()) or set(phrase.words) <= _POWERS:
            settled.append(_unnamed(mention))
        elif book.is_group(phrase):
            settled.append(replace(_unnamed(mention), plural=True))
        elif _stands_alone(phrase):
            settled.append(book.bounded(phrase))
        elif book.may_name(phrase):
            undecided.append(phrase)
        else:
            settled.append(_unnamed(mention))
    counts = Counter(phrase.words for phrase in undecided)
    named = {parse_name(document.phrase(m.start, m.end)).words for m in settled if m.kind == "name"}
    recurring = {words for words, count in counts.items() if book.recurs(words, count, named)}
    for mention, first, words, _ in undecided:
        name = replace(mention, start=int(document.starts[first]), kind="name")
        # "The Cheshire Cat" is a name wherever "the Cat" is one.
        fuller = counts[words] > 1 and words[-1:] in recurring
        settled.append(name if fuller or words in recurring else _unnamed(mention))
    return sorted({(m.start, m.end): m for m in settled}.values(), key=lambda mention: (mention.start, mention.end))


def by_span(document: Document, mentions: Sequence[Mention]) -> dict[Span, int]:
    """The index of each settled mention by its span, and of each name by those that it may have had a token away."""
    names = [index for index, mention in enumerate(mentions) if mention.kind == "name"]
    tokens = document.token_at([mentions[index].start for index in names])
    found = {
        (start, mentions[index].end): index
        for step in (-1, 1)
        for index, start in zip(names, document.starts.take(tokens + step, mode="clip").tolist(), strict=True)
        if start < mentions[index].end
    }
    return found | {(mention.start, mention.end): index for index, mention in enumerate(mentions)}
