"""Picks the mentions that may name a character: names, and descriptions that recur, such as "the Hatter"."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from llmnet.annotations import Mention, Span
from llmnet.lang.en.names import nickname_in, parse_name
from llmnet.lang.en.pronouns import person_of
from llmnet.lang.en.titles import BYNAMES, EPITHETS, RECURRING, title_of
from llmnet.lang.en.words import ADDRESSES, ARTICLES, KIN, PLURAL_TITLES, POSSESSIVES, POWERS, ROLES
from llmnet.pairs import token_spans
from llmnet.sites import find_phrases
from llmnet.text.document import Document
from llmnet.text.tags import SPEECH_VERBS

_DETERMINERS = ARTICLES | POSSESSIVES | {"the", "this", "that"}
_OPENING_MARKS, _CLOSING_MARKS = frozenset("“‘\"'"), frozenset("”’\"'")
DESCRIBED = 6
"""How often a description in lower case must be used to be considered."""


class Candidate(NamedTuple):
    """A mention as it stands if it names a character, and as it stands if not.

    `proper` marks a name that needs no article. A description in lower case is `nominal` either way.
    """

    accepted: Mention
    rejected: Mention
    proper: bool = False


class _Phrase(NamedTuple):
    """A mention without the "the old" of "the old Hatter": its first token, its lower-case words, the word before."""

    mention: Mention
    first: int
    words: tuple[str, ...]
    before: str


def _phrase(words: list[str], mention: Mention, start: int, end: int) -> _Phrase:
    first = start
    if mention.kind == "nominal" and words[end - 1][0].isupper():
        while first < end - 1 and words[first].lower() in EPITHETS and words[first] not in BYNAMES:
            first += 1
    return _Phrase(mention, first, tuple(map(str.lower, words[first:end])), words[first - 1].lower() if first else "")


def _has_capitals(words: list[str], phrase: _Phrase) -> bool:
    return (
        words[phrase.first][0].isupper()
        and words[phrase.first + len(phrase.words) - 1][0].isupper()
        and phrase.words[0] not in _DETERMINERS
    )


def _describes(words: tuple[str, ...]) -> bool:
    """Whether words may keep meaning one person, as "the old cook" and "my aunt" may, but not "my dear"."""
    if words[0] == "my":
        return len(words) == 2 and (
            words[1] in KIN or words[1] in ROLES or words[1] in ("master", "mistress", "guardian")
        )
    return words[0] == "the" and 1 < len(words) <= 3


def _unnamed(mention: Mention) -> Mention:
    return replace(mention, kind="nominal") if mention.kind == "name" else mention


def _stands_alone(phrase: _Phrase) -> bool:
    """Whether a name is one whatever the rest of the book says: "a Miss Hawkins" is, but not "a Dowell"."""
    name = parse_name(" ".join(phrase.words))
    alone = (phrase.before != "the" and phrase.before not in ARTICLES) or (phrase.before == "a" and bool(name.titles))
    return phrase.mention.kind == "name" and alone and bool(name.words) and not person_of(" ".join(phrase.words))


class _Book:
    """What a whole book shows of its phrases."""

    def __init__(self, document: Document, phrases: Sequence[_Phrase]) -> None:
        self.document, self.words = document, document.words
        names = [phrase for phrase in phrases if phrase.mention.kind == "name"]
        self.surnames = {name.words[-1] for name in names}
        self.forms = Counter(name.words for name in names)
        self.plurals = Counter(name.words for name in names if name.mention.plural)
        self.inner = {
            name.words[n : n + 1]
            for name in names
            for n in range(len(name.words))
            if name.before[:1].isalnum() or name.words[1:]
        }
        self.ordinary = {*self.words, "o"}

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
        bare = (
            last in self.surnames and last.endswith("s") and not last.endswith(("ss", "us")) and not title_of(words[0])
        )
        family = before == "the" and (known or bare)
        return mention.plural or family or words[0] in PLURAL_TITLES

    def bounded(self, phrase: _Phrase) -> Mention:
        """A name with the "Old" of "Old Cotter", and without a word that only a sentence's start has capitalised."""
        mention, first, words, before = phrase
        common = words[0] in self.ordinary and not title_of(words[0]) and self.words[first] not in BYNAMES
        if common and not before[:1].isalnum() and self.forms[words] == 1 and words[1:] in self.forms:
            mention = replace(mention, start=int(self.document.starts[first + 1]))
        elif first and self.words[first - 1] in BYNAMES and not title_of(self.words[first - 2]):
            mention = replace(mention, start=int(self.document.starts[first - 1]))
        return mention

    def is_exclamation(self, phrase: _Phrase) -> bool:
        """Whether a rare word has its capital only from opening a sentence, as in "Unfeeling, heartless man!"."""
        _, _, words, before = phrase
        opens = not before[:1].isalnum() and before != ","
        return (
            len(words) == 1
            and opens
            and self.forms[words] < 3
            and words[0] in self.ordinary
            and words not in self.inner
        )

    def is_capitalised(self, phrase: _Phrase) -> bool:
        """Whether a phrase is written as a name is: "the Hatter", "Captain", or "Good" in mid-sentence."""
        _, _, words, before = phrase
        address = len(words) == 1 and words[0].rstrip(".") in ADDRESSES
        if address or before in ARTICLES or not _has_capitals(self.words, phrase):
            return False
        return bool(title_of(words[0])) or before.isalpha() or before == "," or words[0] not in self.ordinary


def _unmarked(document: Document, phrases: Sequence[_Phrase]) -> list[_Phrase]:
    """The uses that a reader passed over of the phrases, such as "Emperor" or "the fiend", that it marked twice."""
    words = document.words
    counts = Counter(
        " ".join(words[p.first : p.first + len(p.words)]) if _has_capitals(words, p) else " ".join(p.words)
        for p in phrases
        if not p.mention.plural and (_has_capitals(words, p) or (p.words[0] == "the" and 1 < len(p.words) <= 3))
    )
    marked = {(p.first, p.first + len(p.words)) for p in phrases}
    inside = {token for p in phrases if _has_capitals(words, p) for token in range(p.first, p.first + len(p.words))}
    return [
        _phrase(words, Mention(*document.offsets(start, end), "nominal"), start, end)
        for start, end, _ in find_phrases(words, [phrase for phrase, count in counts.items() if count > 1])
        if (start, end) not in marked and inside.isdisjoint(range(start, end))
        if not any(word[0].isupper() and word != "I" for word in words[end : end + 1])
        if not (words[start - 1][0].isupper() and title_of(words[start - 1]))
    ]


def _with_nicknames(document: Document, phrases: list[_Phrase]) -> list[_Phrase]:
    """The phrases, with one in place of any parts of a name such as 'Lemuel "Sparks" Dunmore'."""
    words, whole = document.words, []
    named = {word for phrase in phrases if phrase.mention.kind == "name" for word in phrase.words}
    for mark in (at for at, word in enumerate(words) if word in _OPENING_MARKS and at and words[at - 1].istitle()):
        closing = next((at for at in (mark + 2, mark + 3) if _CLOSING_MARKS.intersection(words[at : at + 1])), mark)
        own = [words[mark - 1], *words[mark + 1 : closing], *words[closing + 1 : closing + 2]]
        if len(own) > 2 and all(word[0].isupper() and word != "I" for word in own):
            span = document.offsets(mark - 1, closing + 2)
            if nickname_in(document.phrase(*span)) and own[-1].lower() in named and own[0].lower() not in words:
                whole.append(_phrase(words, Mention(*span, "name"), mark - 1, closing + 2))
    inside = {token for phrase in whole for token in range(phrase.first, phrase.first + len(phrase.words))}
    return [phrase for phrase in phrases if phrase.first + len(phrase.words) - 1 not in inside] + whole


def _unmarked_first_names(document: Document, phrases: Sequence[_Phrase]) -> list[_Phrase]:
    """The uses that a reader passed over of a rare first name, which it marked both alone and in a full name."""
    words, ordinary = document.words, set(document.words)
    names = [phrase for phrase in phrases if phrase.mention.kind == "name"]
    alone = Counter(words[name.first] for name in names if not name.words[1:])
    firsts = {words[name.first] for name in names if name.words[1:]}
    firsts = {word for word in firsts if 0 < alone[word] < 3 and word.lower() not in ordinary and not title_of(word)}
    marked = {token for phrase in phrases for token in range(phrase.first, phrase.first + len(phrase.words))}
    return [
        _phrase(words, Mention(*document.offsets(token, token + 1), "name"), token, token + 1)
        for token, word in enumerate(words[:-1])
        if word in firsts and token not in marked and not words[token - 1][0].isalnum() and words[token + 1].islower()
    ]


def within_story(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that hold a token. One in a heading or in other skipped matter holds none."""
    firsts, lasts = document.token_at([m.start for m in mentions]), document.token_after([m.end for m in mentions])
    return list(compress(mentions, (firsts < lasts).tolist()))


def find_candidates(
    document: Document, mentions: Sequence[Mention], *, complete: bool
) -> tuple[list[Candidate], list[Mention]]:
    """The mentions that may name a character, and the others, none of which has the kind `name`.

    Unless the mentions are `complete`, the unmarked uses of recurring descriptions are added.
    """
    others = [mention for mention in mentions if mention.kind == "pronoun"]
    rest = [mention for mention in mentions if mention.kind != "pronoun"]
    spans = token_spans(document, [(mention.start, mention.end) for mention in rest]).tolist()
    phrases = [_phrase(document.words, mention, *span) for mention, span in zip(rest, spans, strict=True)]
    phrases = _with_nicknames(document, phrases)
    phrases += [] if complete else _unmarked(document, phrases) + _unmarked_first_names(document, phrases)
    book, candidates, capitalised, described = _Book(document, phrases), [], [], []
    for phrase in map(book.numbered, phrases):
        mention, _, words, _ = phrase
        if book.is_group(phrase):
            others.append(replace(_unnamed(mention), plural=True))
        elif set(words) <= POWERS:
            others.append(_unnamed(mention))
        elif _stands_alone(phrase) and not book.is_exclamation(phrase):
            candidates.append(Candidate(book.bounded(phrase), _unnamed(mention), proper=True))
        elif book.is_capitalised(phrase):
            capitalised.append(phrase)
        elif mention.kind == "nominal" and _describes(words):
            described.append(phrase)
        else:
            others.append(_unnamed(mention))
    named = {parse_name(document.phrase(c.accepted.start, c.accepted.end)).words for c in candidates}
    taken = {candidate.accepted.end for candidate in candidates}
    counts = Counter(phrase.words for phrase in (*capitalised, *described))
    tags = [(p.words, document.words[p.first + 1 : p.first + 2]) for p in capitalised if p.before == "”"]
    speaking = {words for words, after in tags if title_of(words[0]) and not SPEECH_VERBS.isdisjoint(after)}
    for mention, first, words, _ in capitalised:
        name = parse_name(" ".join(words))
        # "The Cheshire Cat" is a name wherever "the Cat" is one, and "the Widow Douglas" needs little, like "Ma asks".
        supported = counts[words[-1:]] >= RECURRING or (name.words and (name.titles or name.words in named))
        if mention.end not in taken and counts[words] >= (2 if supported or words in speaking else RECURRING):
            taken.add(mention.end)
            candidates.append(
                Candidate(replace(mention, start=int(document.starts[first]), kind="name"), _unnamed(mention))
            )
        else:
            others.append(_unnamed(mention))
    for mention, _, words, _ in described:
        if mention.end not in taken and counts[words] >= DESCRIBED:
            candidates.append(Candidate(mention, mention))
        else:
            others.append(mention)
    return sorted(candidates, key=lambda candidate: (candidate.accepted.start, candidate.accepted.end)), others


def by_span(document: Document, mentions: Sequence[Mention]) -> dict[Span, int]:
    """The index of each settled mention by its span, and of each name by those that it may have had before."""
    names = [index for index, mention in enumerate(mentions) if mention.kind == "name"]
    tokens = document.token_at([mentions[index].start for index in names])
    found = {
        (start, mentions[index].end): index
        for step in (-2, -1, 1)
        for index, start in zip(names, document.starts.take(tokens + step, mode="clip").tolist(), strict=True)
        if start < mentions[index].end
    }
    return found | {(mention.start, mention.end): index for index, mention in enumerate(mentions)}
