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

_CHAPTER = "chapter|chapt|chap|ch|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава"
_OTHER = "letter|stave|canto|adventure|episode|ep|story|tale|scene|scena|scène"
_PART = (
    "book|part|volume|vol|section|act|actus|arc|phase|period|narrative"
    "|livre|partie|tome|acte|teil|buch|parte|libro|часть"
)
DATES = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_WORD = "|".join(sorted(_NUMBERS, key=lambda word: (-len(word), word)))
_NUMBER = (
    r"(?:(?:(?P<major>\d{1,3})[.-](?=\d))?(?P<arabic>\d{1,5})(?:st|nd|rd|th)?"
    r"|(?P<roman>(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4}))"
    rf"|(?:the )?(?P<word>(?:{_WORD})(?:(?:-| | and )(?:{_WORD}))*|last|premier))"
)
_RUNS_ON = r"[\w'’]|-[a-z]\b|[.,:-]\d|(?<!\d)-\w"
_GLUED_TITLE = r"(?-i:(?<=\d)(?=[A-Z][a-z])|(?<=[IVX])(?=-[A-Z][a-z]{3}))"
_REST = rf"(?:(?!{_RUNS_ON})|{_GLUED_TITLE})(?P<title>.*)"
_KEYWORD = rf"(?P<keyword>{_CHAPTER}|{_OTHER}|{_PART})"
_ANY_KEYWORD = rf"(?!(?:{DATES}|page|the|no)\b)(?P<keyword>(?-i:[^\W\da-z_])[^\W\d_]{{2,}})"
_FORMS = [
    re.compile(form + _REST, re.IGNORECASE)
    for form in (
        rf"{_NUMBER}\.? {_KEYWORD}",
        rf"(?:{_KEYWORD} ?[.:-]? ?(?:no\. ?)?)?[#(]?{_NUMBER}",
        rf"{_ANY_KEYWORD} #?{_NUMBER}",
        rf"(?:the |my )(?=[a-z]+ ){_NUMBER} {_ANY_KEYWORD}",
    )
]
_CJK = re.compile(r"第 ?(\d{1,5}|[〇零一二三四五六七八九十百千]+) ?[章回話话](.{0,60})")
_AFTER_PREFIX = re.compile(r"(?i)(?:[-–—:,.|]|\d|\b[ivx]+|\b(?:one|two|three)) (?=(?:chapter|chap\.|ch\.?|scene) ?\w)")
_NAMED = re.compile(
    r"(?:the |an? )?(?:(?P<opening>prologue|prolog|prelude|induction|introduction|introductory|foreword)"
    r"|(?P<closing>epilogue|epilog|conclusion|finale|postscript|coda)"
    r"|interlude|intermission|intermezzo|side story|(?:bonus|extra) (?:chapter|story))\b(?: \d+\b)?(?P<title>.*)",
    re.IGNORECASE,
)
_ORNAMENT = " #=*~[]【】§—–-"
_MINOR = frozenset({
    "a", "an", "and", "as", "at", "but", "by", "de", "for", "from", "in", "into", "is", "of", "on", "or", "the", "to",
    "upon", "with",
})  # fmt: skip


Level = Literal["chapter", "other", "part", "bare", "unknown", "opening", "closing", "interlude"]
"""`other` keywords, such as `Letter`, often head chapters. `unknown` ones, such as `Day`, do if they count upwards."""


class Label(NamedTuple):
    """A heading taken apart. Its `family` is its keyword, or the kind of numeral where it has none."""

    level: Level
    family: str
    number: int
    title: str
    major: int = 0
    """The 2 of `2.5`, whose `number` is 5."""


def plain(text: str) -> str:
    """A line without italics, ornaments or extra spaces."""
    return " ".join(text.replace("_", "").replace("\ufeff", "").replace("\u2060", "").split()).strip(_ORNAMENT)


def key(text: str) -> str:
    """The form by which a heading is compared with its entry in a list."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def is_title(text: str) -> bool:
    """Whether a line is set in capitals or title case, or is a short phrase with no stop. Speech is not a title."""
    text = plain(text)
    if not text or text[0] in "「『" or (text[0] in "\"“'‘" and not re.search(r"\w ?[\"”'’](?!\w)", text)):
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
    if (
        text[:1].islower()
        and len(text.split()) > 2
        and not re.match(rf"(?:{_CHAPTER})\W{{0,2}}\d+(?:\W+[A-Z]|: | [-–] )", text)
    ):
        return None
    if named := _NAMED.fullmatch(text):
        level: Level = "opening" if named["opening"] else "closing" if named["closing"] else "interlude"
        title = _title(named["title"])
        return None if title is None or (title and not is_title(title)) else Label(level, level, 0, title)
    if eastern := _CJK.fullmatch(text):
        return Label("chapter", "chapter", _eastern_value(eastern[1]), eastern[2].strip())
    label = _numbered(text)
    # A volume or the book's title may stand before the chapter, as in `Volume 2, Chapter 1`.
    if (not label or label.level in ("part", "unknown")) and (prefix := _AFTER_PREFIX.search(text, 0, 80)):
        inner = _numbered(text[prefix.end() :])
        before = text[: prefix.end()].rstrip()
        is_set_off = label is not None or (before[-1] in "-–—:|" and text[prefix.end()].isupper())
        if inner and inner.level in ("chapter", "other") and is_set_off and is_title(before.rstrip(",:")):
            return inner
    return label


def _numbered(text: str) -> Label | None:
    match = next((found for form in _FORMS if (found := form.fullmatch(text))), None)
    if not match or (title := _title(match["title"])) is None:
        return None
    keyword = (match["keyword"] or "").lower()
    numeral = next(name for name in ("arabic", "roman", "word") if match[name] is not None)
    if not match[numeral]:
        return None
    number, major = _value(numeral, match[numeral].lower()), int(match["major"] or 0)
    if re.fullmatch(_CHAPTER, keyword):
        return Label("chapter", "chapter", number, title, major)
    if re.fullmatch(f"{_PART}|{_OTHER}", keyword) and not major:
        return Label("part" if re.fullmatch(_PART, keyword) else "other", keyword, number, title)
    if number == LAST:
        return None
    if major or not keyword:
        return Label("bare", "dotted" if major else numeral, number, title, major)
    return Label("unknown", keyword, number, title) if not title or match["title"].lstrip()[0] in ".:—–-" else None


def _title(rest: str) -> str | None:
    """What follows a heading's number, or None if the line simply runs on."""
    title = rest.lstrip(" .:)]—–-~|")
    runs_on = title[:1].islower() and not rest.startswith((": ", " - ", " – "))
    return None if runs_on or title[:1] in (",", ";", "!", "?") else title


def _eastern_value(text: str) -> int:
    total = digit = 0
    for sign in text.replace("零", "〇"):
        if sign in "十百千":
            total, digit = total + (digit or 1) * 10 ** (1 + "十百千".index(sign)), 0
        else:
            digit = digit * 10 + (int(sign) if sign.isdecimal() else "〇一二三四五六七八九".index(sign))
    return total + digit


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
