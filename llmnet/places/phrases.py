"""Takes a place mention apart: is it a name, someone's, a common noun, or only a pointer?"""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from llmnet.annotations import Span
from llmnet.places.lexicon import WORDS, compound_class, noun_class

Form = Literal["pointer", "name", "owned", "definite", "indefinite", "bare"]

_TOKEN = re.compile(r"['’][sS]\b|[^\W_]+(?:(?:-\s*|['’](?![sS]\b))[^\W_]+)*|--|[,;:(—]|(?<=s)['’]|(?<=s )['’](?= )")
_LONGEST = 24
_OPENERS = WORDS["determiners"] | WORDS["indefinite"] | WORDS["possessives"]


class _Word(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def is_genitive(self) -> bool:
        return self.lower in ("'s", "'")


@dataclass(frozen=True, slots=True)
class Phrase:
    """What a place mention says.

    `words` identify the place, in lower case: a whole name, or a head noun without its descriptive adjectives.
    `shown` spans the words to display, `owner` the possessor, and `group` is the head noun's class. `anchor` is the
    name that locates a common noun, as in "the kitchen at Green Gables".
    """

    form: Form
    shown: Span
    words: tuple[str, ...] = ()
    group: str = ""
    owner: Span | None = None
    anchor: tuple[str, ...] = ()


def parse_phrase(text: str, span: Span, vocabulary: Container[str]) -> Phrase:
    """Read the mention at a span. The book's `vocabulary` tells whether a capitalised word is an ordinary one."""
    words = [_Word(m.group(), *m.span()) for m in islice(_TOKEN.finditer(text, *span), _LONGEST)]
    return _parse(words, span, vocabulary)


def _parse(words: list[_Word], span: Span, vocabulary: Container[str]) -> Phrase:
    while len(words) > 1 and _is_lead_in(words[0], words[1]):
        words = words[1:]
    core, rest = _cut(words)
    while core and not (core[-1].text[0].isalnum() or core[-1].is_genitive):
        core = core[:-1]
    if all(word.lower in _OPENERS - WORDS["pointers"] or not word.text[0].isalnum() for word in core):
        return Phrase("pointer", span)
    phrase = _parse_core(core, vocabulary)
    if len(rest) < 2 or rest[0].lower not in ("of", "at", "in"):
        return phrase
    inner, head, is_of = _parse(rest[1:], span, vocabulary), core[-1].lower, rest[0].lower == "of"
    if is_of and head in WORDS["titles"] and inner.form == "name":
        return replace(inner, group=phrase.group)
    if phrase.form == "name":
        return phrase
    if is_of and (head in WORDS["parts"] or head in WORDS["indefinite"] or (inner.group and not phrase.group)):
        return inner
    if inner.form != "name" or phrase.form in ("pointer", "owned"):
        return phrase
    owner = inner.shown if is_of else None
    return replace(phrase, shown=(phrase.shown[0], inner.shown[1]), owner=owner, anchor=inner.words)


def _is_lead_in(word: _Word, following: _Word) -> bool:
    """Whether a mention's first word is one that it could do without, as in "at sea" or "all England"."""
    return (
        not word.text[0].isalnum()
        or word.lower in WORDS["lead_ins"]
        or (word.text.islower() and following.lower in ("the", "a"))
    )


def _cut(words: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """Split a mention after its head noun."""
    for i, word in enumerate(words[1:], 1):
        before, after = words[i - 1], words[i + 1 : i + 3]
        if before.lower in _OPENERS or word.is_genitive:
            continue
        inside_name = before.text[0].isupper() and any(w.text[0].isupper() for w in after)
        if inside_name and word.lower in ("of", "and") and not (word.lower == "of" and before.lower in WORDS["titles"]):
            continue
        after_noun = bool(noun_class(_parts([before]))) or before.text[0].isupper()
        if word.lower in (",", "and", "but", "or"):
            ends = after_noun or not any(noun_class(_parts([w])) for w in words[i + 1 : i + 5])
        elif word.lower in WORDS["links"] or not word.text[0].isalnum():
            ends = not (word.lower == "the" and before.lower == "of")
        else:
            is_participle = word.text.islower() and word.lower.endswith(("ed", "ing", "ly"))
            ends = after_noun and is_participle and not any(noun_class(_parts([w])) for w in words[i : i + 2])
        if ends:
            return words[:i], words[i:]
    return words, []


def _parts(words: list[_Word]) -> tuple[str, ...]:
    return tuple(part.strip() for word in words if word.text[0].isalnum() for part in word.lower.split("-"))


def _noun(words: list[_Word]) -> list[_Word]:
    """The head noun, with the modifiers that tell it from others of its kind."""
    start = len(words) - 1
    while start > 0 and (words[start - 1].lower in WORDS["distinctive"] or words[start - 1].lower in WORDS["naming"]):
        start -= 1
    return words[start:]


def _parse_core(core: list[_Word], vocabulary: Container[str]) -> Phrase:
    first, last = core[0], core[-1]
    shown = (first.start, last.end)
    body = core[1:] if first.lower in _OPENERS and len(core) > 1 else core
    group = noun_class(_parts(body)) or compound_class(last.text)
    if len(body) == 1 and last.lower in WORDS["media"]:
        return Phrase("pointer", shown)
    capitals = [word for word in body if word.text[0].isupper()]
    if first.lower in WORDS["indefinite"] or (capitals == [first] and _is_ordinary(core, vocabulary)):
        capitals = []

    genitives = [i for i, word in enumerate(core) if word.is_genitive and i > 0]
    if not last.text[0].isupper() or not capitals:
        if genitives:
            owner, possessed = (first.start, core[genitives[-1] - 1].end), core[genitives[-1] + 1 :]
            return Phrase("owned", shown, _parts(_noun(possessed)) if possessed else (), group, owner)
        if first.lower in WORDS["possessives"] and len(core) > 1:
            return Phrase("owned", shown, _parts(_noun(body)), group, (first.start, first.end))

    if capitals:
        name = core[core.index(capitals[0]) : core.index(capitals[-1]) + 1]
        start = first.start if first.lower == "the" and core[1] == name[0] else name[0].start
        if name[-1] == last or last.lower in WORDS["name_ends"]:
            words = _parts(core[core.index(name[0]) :])
            return Phrase("name", (start, last.end), words, _name_class(words))
        if not _is_adjective(name[-1]):
            return Phrase(
                "definite", shown, _parts(_noun(core[core.index(name[-1]) + 1 :])), group, anchor=_parts(name)
            )

    if (not group and last.lower in WORDS["pointers"]) or (core == [last] and last.lower in WORDS["pointers"]):
        return Phrase("pointer", shown, (last.lower,))
    if last.lower in WORDS["everywhere"] or (core == [last] and last.lower == "earth"):
        return Phrase("pointer", shown)
    form: Form = "bare" if body is core else "indefinite" if first.lower in WORDS["indefinite"] else "definite"
    return Phrase(form, shown, _parts(_noun(body)), group)


def _name_class(words: tuple[str, ...]) -> str:
    """The class of a name's head noun, which comes first in "the Gulf of Mexico". A Hall is a whole building."""
    head = words[:1] if words[0] in WORDS["name_starts"] else words[: words.index("of")] if "of" in words else words
    group = noun_class(head)
    return "building" if group == "room" and words[-1] != "room" else group


def _is_ordinary(core: list[_Word], vocabulary: Container[str]) -> bool:
    """Whether a mention's one capital, on its first word, may only be that of a sentence's start."""
    word = core[0].lower
    if len(core) > 1:
        return word in vocabulary and not core[1].is_genitive and core[-1].lower not in WORDS["name_ends"]
    return word in WORDS["pointers"] or word in WORDS["unique"] or (word in vocabulary and bool(noun_class([word])))


def _is_adjective(word: _Word) -> bool:
    return word.lower.endswith(("ish", "ian", "ese", "can", "man", "ean", "ench", "utch", "ic", "ern"))
