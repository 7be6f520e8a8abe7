"""What a single line looks like: a numbered heading, a title or prose."""

import re
from typing import Literal, NamedTuple

from llmnet.text.lines import ends_sentence

_UNITS = "one two three four five six seven eight nine ten eleven twelve".split()
_UNITS += [f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")]
_TENS = [f"{stem}ty" for stem in ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine")]
_CARDINALS = dict(zip(_UNITS + _TENS, [*range(1, 20), *range(20, 100, 10)], strict=True)) | {"hundred": 100}
_IRREGULAR = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_NUMBERS = _CARDINALS | {re.sub("y$", "ie", word) + "th": value for word, value in _CARDINALS.items()} | _IRREGULAR
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500}
LAST = -1
"""The number of `Chapter the last`."""

_CHAPTER = "chapter|chap|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава"
_OTHER = "letter|stave|canto|adventure|section|episode|story|tale"
_PART = "book|part|volume|vol|phase|period|narrative|livre|partie|tome|teil|buch|parte|libro|часть"
_WORD = "|".join(sorted(_NUMBERS, key=lambda word: (-len(word), word)))
_NUMBER = (
    rf"(?:(?P<arabic>\d{{1,3}})(?:st|nd|rd|th)?|(?P<roman>(?=[ivxlc])c{{0,3}}(?:xc|xl|l?x{{0,3}})(?:ix|iv|v?i{{0,4}}))"
    rf"|(?:the )?(?P<word>(?:{_WORD})(?:(?:-| | and )(?:{_WORD}))*|last|premier))"
)
_REST = r"(?![\w'’]|-\w|[.,:]\d)(?P<title>.*)"
_KEYWORD = rf"(?P<keyword>{_CHAPTER}|{_OTHER}|{_PART})"
_KEYWORD_FIRST = re.compile(rf"(?:{_KEYWORD} ?\.? ?)?{_NUMBER}{_REST}", re.IGNORECASE)
_NUMBER_FIRST = re.compile(rf"{_NUMBER}\.? {_KEYWORD}{_REST}", re.IGNORECASE)
_NAMED = re.compile(
    r"(?:the )?(?:(?P<opening>prologue|prolog|prelude|introduction|introductory|foreword)"
    r"|(?P<closing>epilogue|epilog|conclusion|finale|postscript|afterword|coda)|interlude)\b(?P<title>.*)",
    re.IGNORECASE,
)
_ORNAMENT = " #=*~[]§—–-"
_MINOR = frozenset({
    "a", "an", "and", "as", "at", "but", "by", "de", "for", "from", "in", "into", "is", "of", "on", "or", "the", "to",
    "upon", "with",
})  # fmt: skip


class Label(NamedTuple):
    """A heading taken apart. Its `family` is its keyword, or the kind of numeral where it has none."""

    level: Literal["chapter", "other", "part", "bare", "opening", "closing", "interlude"]
    family: str
    number: int
    title: str


def plain(text: str) -> str:
    """A line without italics, ornaments or extra spaces."""
    return " ".join(text.replace("_", "").replace("\ufeff", "").split()).strip(_ORNAMENT)


def key(text: str) -> str:
    """The form by which a heading is compared with its entry in a list."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def is_title(text: str) -> bool:
    """Whether a line is set in capitals or title case, or is a short phrase with no stop. Speech is not a title."""
    text = plain(text)
    if not text or (text[0] in "\"“'‘" and not re.search(r"\w ?[\"”'’](?!\w)", text)):
        return False
    if text.isupper():
        return len(text) < 300
    words = re.findall(r"[^\W\d_][\w'’]*", text)
    if len(text) > 250 or not words or words[0].islower() or text[-1] in ",;:":
        return False
    lower = sum(word.islower() and word not in _MINOR for word in words)
    return lower <= len(words) // 12 or (len(text) < 80 and not ends_sentence(text))


def parse_label(text: str) -> Label | None:
    """The heading that a line would be, going by its start. What follows the number may still be prose."""
    if len(text) > 300:
        return None
    text = plain(text)
    if text[:1].islower() and len(text.split()) > 2:
        return None
    if named := _NAMED.fullmatch(text):
        level: Literal["opening", "closing", "interlude"]
        level = "opening" if named["opening"] else "closing" if named["closing"] else "interlude"
        title = _title(named["title"])
        return None if title is None or (title and not is_title(title)) else Label(level, level, 0, title)
    match = _NUMBER_FIRST.fullmatch(text) or _KEYWORD_FIRST.fullmatch(text)
    if not match or (title := _title(match["title"])) is None:
        return None
    keyword = (match["keyword"] or "").lower()
    numeral = next(name for name in ("arabic", "roman", "word") if match[name] is not None)
    number = _value(numeral, match[numeral].lower())
    if not keyword:
        return None if number == LAST or not match[numeral] else Label("bare", numeral, number, title)
    if re.fullmatch(_CHAPTER, keyword):
        return Label("chapter", "chapter", number, title)
    return Label("part" if re.fullmatch(_PART, keyword) else "other", keyword, number, title)


def _title(rest: str) -> str | None:
    """What follows a heading's number, or None if the line simply runs on."""
    title = rest.lstrip(" .:)]—–-")
    return None if title[:1].islower() or title[:1] in (",", ";", "!", "?") else title


def _value(numeral: str, text: str) -> int:
    if numeral == "arabic":
        return int(text)
    if numeral == "roman":
        values = [_ROMAN.get(letter, 1) for letter in text]
        return sum(-v if v < following else v for v, following in zip(values, [*values[1:], 0], strict=False))
    if text in ("last", "premier"):
        return LAST if text == "last" else 1
    total = 0
    for word in re.split(r" and |[- ]", text):
        value = _NUMBERS.get(word, 0)
        total = max(total, 1) * 100 if value == 100 else total + value
    return total
