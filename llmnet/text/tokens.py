"""Words and punctuation, split as LitBank splits them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

TITLES = ("Mr", "Mrs", "Ms", "Messrs", "Dr", "St", "Mme", "Mlle", "Mdlle", "Capt", "Lt", "Sgt", "Revd")
"""Abbreviations that are the same word with or without their full stop."""
ABBREVIATIONS = (
    *("Rev", "Hon", "Prof", "Col", "Gen", "Lieut", "Maj", "Gov", "Esq", "Jr", "Sr", "Co", "Bros", "Mt", "Ste", "MS"),
    *("Feb", "Aug", "Sept", "Oct", "Nov", "Dec", "etc", "viz", "vs"),
)

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_END = r"(?![^\W_]|[\u0300-\u036f])"
_CLITIC = rf"(?i:['’ʼ](?:s|d|m|ll|re|ve|em)){_END}(?!['’]\w)"
_NOT = rf"(?i:n['’ʼ]t){_END}"


def _either_case(words: Iterable[str]) -> str:
    return "|".join(form for word in words for form in (word, word.upper()))


_TOKEN = re.compile(
    rf"""
    (?!(?i:cannot)|{_either_case(TITLES)})[A-Za-z]{{2,}}+(?=[ ,;!?\r\n])
    | (?:{_either_case(TITLES)})(?:\.(?!\.\.)|{_END}(?![-'’]))
    | (?:{_either_case(ABBREVIATIONS)})\.(?!\.\.)
    | No\.(?=\s+\d)
    | (?:[A-Za-z]\.){{2,}}(?!\w)
    | [A-HJ-Z]\.(?!\.\.)
    | \d+(?:[,:.]\d+)+
    | (?i:can(?=not{_END}))
    | {_NOT}
    | {_CLITIC}
    | ['’](?i:t(?=\ ?(?:is|was|were|will|would)(?:n['’]t)?{_END}))
    | {_LETTER}+?(?={_NOT})
    | {_LETTER}+(?:(?:[-‐‑](?:\r?\n[ \t]*)?|(?!{_CLITIC})['’ʼ]){_LETTER}+)*
    | -{{2,}}|[‒–—―⸺⸻]+
    | \.(?:[ \u00a0]?\.){{2,}}|…\.?
    | [^\s_\ufeff\u200b-\u200f\u2060\u00ad]
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Tokens:
    """Words with their character offsets."""

    words: list[str]
    starts: list[int]
    ends: list[int]


def tokenize(text: str, stretches: Iterable[tuple[int, int]]) -> Tokens:
    """The tokens in the given stretches of a text. Quotation marks stay as the source has them."""
    matches = [match for start, end in stretches for match in _TOKEN.finditer(text, start, end)]
    forms = [match[0] for match in matches]
    normal = {form: _normalise(form) for form in set(forms)}
    return Tokens([normal[form] for form in forms], [m.start() for m in matches], [m.end() for m in matches])


_STOPPED = {form: f"{form}." for title in TITLES for form in (title, title.upper())}
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\u00ad": None})


def _normalise(form: str) -> str:
    if form.startswith(("--", "‒", "–", "—", "―", "⸺", "⸻")):
        return "--"
    if form[0] == "…" or (form[0] == "." and len(form) > 1):
        return "..."
    if len(form) == 1:
        return form
    word = unicodedata.normalize("NFC", "".join(form.translate(_PLAIN).split()))
    return _STOPPED.get(word, word)
