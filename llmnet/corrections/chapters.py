"""Chapters as people name them: by their numbers in `chapters.csv`, or as the book prints them."""

import re
from functools import lru_cache

from llmnet.errors import LlmnetError
from llmnet.lang import alias_key
from llmnet.text.document import Layout
from llmnet.text.structure.headings import parse_label

NUMBERS = re.compile("([0-9]{1,9})(?: ?(?:[-–—]|to) ?([0-9]{1,9}))?")
_THROUGH = re.compile(r" ?[-–—] ?| to ")
_SHORT = {"ch": "chapter", "chap": "chapter", "vol": "volume", "bk": "book", "pt": "part"}
_SHORT |= {f"{word}s": word for word in ("chapter", "letter", "volume", "book", "part")}

Words = tuple[str | int, ...]


@lru_cache(maxsize=10_000)
def _words(title: str) -> Words:
    """A heading's words, with each numeral as its value.

    >>> _words("Vol. II, CHAPTER THE THIRD")
    ('volume', 2, 'chapter', 3)
    """
    words: list[str | int] = []
    for word in re.findall(r"[^\W_]+(?:-[^\W\d_]+)?", alias_key(title)):
        if label := parse_label(f"Chapter {word.upper()}"):
            words.append(label.number)
        elif word != "the":
            words.append(_SHORT.get(word, word))
    return tuple(words)


def _matches(layout: Layout, wanted: Words) -> list[int]:
    """The chapters whose heading is the words, or else starts with them, or else holds them."""
    titles = {c.number: _words(c.title or f"Chapter {c.number}") for c in layout.chapters}
    # A book may print a bare numeral for what everyone calls "Chapter 3".
    for words in filter(None, (wanted, tuple(word for word in wanted if word != "chapter"))):
        starts = {n: [i for i in range(len(own)) if own[i : i + len(words)] == words] for n, own in titles.items()}
        if words != wanted:
            starts = {n: [i for i in own if i == 0 or isinstance(titles[n][i - 1], int)] for n, own in starts.items()}
        whole = [number for number, own in titles.items() if own == words]
        if found := whole or [n for n, own in starts.items() if 0 in own] or [n for n, own in starts.items() if own]:
            return found
    return []


def _run(layout: Layout, typed: str, numbers: list[int]) -> tuple[int, int]:
    """Several chapters that follow each other are a volume. Any others only share a number."""
    if numbers[-1] - numbers[0] >= len(numbers):
        one, other = (f"“{layout.chapters[n - 1].title}” ({n})" for n in (numbers[0], numbers[-1]))
        raise LlmnetError(f"“{typed}” fits both {one} and {other}. Give more of the heading, or the number.")
    return numbers[0], numbers[-1]


def find_chapters(layout: Layout, typed: str) -> tuple[int, int]:
    """The first and last number of `21`, `4-9`, `Chapter 21`, `Chapters XI-XVI` or `Letter 4 to Chapter 2`."""
    if found := NUMBERS.fullmatch(typed):
        first, last = int(found[1]), int(found[2] or found[1])
        if last > len(layout.chapters):
            raise LlmnetError(f"There is no chapter {last}: the last in chapters.csv is {len(layout.chapters)}.")
    elif not re.search(r"\d[-–—]\d", typed) and (numbers := _matches(layout, _words(typed))):
        first, last = _run(layout, typed, numbers)
    else:
        first, last = _between(layout, typed)
    if not 1 <= first <= last:
        raise LlmnetError(f"“{typed}” is not a range of chapters. Write it as 4 or 4-9.")
    return first, last


def misread_number(layout: Layout, typed: str) -> str:
    """A hint where plain numbers mean other chapters than those that the book prints with them, or else nothing."""
    if not (found := NUMBERS.fullmatch(typed)) or len(numbers := _matches(layout, ("chapter", int(found[1])))) != 1:
        return ""
    if numbers == [int(found[1])]:
        return ""
    meant = chapter_name(layout, int(found[1]))
    return f" Number {found[1]} in chapters.csv is {meant}. For the book's own numbers, write `Chapter {typed}`."


def _between(layout: Layout, typed: str) -> tuple[int, int]:
    for dash in _THROUGH.finditer(typed):
        opening, closing = _words(typed[: dash.start()]), _words(typed[dash.end() :])
        # In "Volume 2, Chapter 3-5" the end takes its first words from the start.
        fuller = opening[: max(len(opening) - len(closing), 0)] + closing
        firsts, lasts = _matches(layout, opening), _matches(layout, fuller) or _matches(layout, closing)
        if firsts and lasts and closing:
            return _run(layout, typed[: dash.start()], firsts)[0], _run(layout, typed[dash.end() :], lasts)[1]
    example = next((f", such as “{c.title}”," for c in layout.chapters[len(layout.chapters) // 2 :] if c.title), "")
    raise LlmnetError(f"No chapter is headed “{typed}”. Give a heading{example} or a number from chapters.csv.")


def chapter_name(layout: Layout, number: int) -> str:
    """What the book calls a chapter, without any title that follows its number."""
    title = layout.chapters[number - 1].title
    label = title.partition(":")[0]
    if not label:
        return f"Chapter {number}"
    return f"Chapter {label}" if len(words := _words(label)) == 1 and isinstance(words[0], int) else label
