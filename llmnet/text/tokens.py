"""Words and punctuation, split as LitBank splits them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

TITLES = ("Mr", "Mrs", "Ms", "Messrs", "Dr", "St", "Mme", "Mlle", "Mdlle", "Capt", "Lt", "Sgt", "Revd")
"""Abbreviations that are the same word with or without their full stop."""
ABBREVIATIONS = (
    *("Rev", "Hon", "Prof", "Col", "Gen", "Lieut", "Maj", "Gov", "Esq", "Jr", "Sr", "Co", "Bros", "Mt", "Ste", "MS"),
    *("Feb", "Aug", "Sept", "Oct", "Nov", "Dec", "etc", "viz", "vs"),
)

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad]|[\u200b\u2060](?=[^\W_]))"
_SPACE = r"(?:[ \u00a0]|\r?\n[ \t]*)?"
_END = r"(?![\u00ad\u200b\u2060]?[^\W_]|[\u0300-\u036f])"
_CLITIC = rf"(?i:['’ʼ](?:s|d|m|ll|re|ve|em)){_END}(?!['’]\w)"
_NOT = rf"(?i:n['’ʼ]t){_END}"


def _either_case(words: Iterable[str]) -> str:
    return "|".join(form for word in words for form in (word, word.upper()))


_TOKEN = re.compile(
    rf"""(?=\S)(
    (?!(?i:cannot)|{_either_case(TITLES)})[A-Za-z]{{2,}}+(?=[,;!?\r\n]|\ (?!\.))
    | (?:{_either_case(TITLES)})(?:\ ?\.(?!\ ?\.)|{_END}(?![-'’]))
    | (?:{_either_case(ABBREVIATIONS)})\ ?\.(?!\ ?\.)
    | No\.(?=\s+\d)
    | (?:[A-Za-z]\.){{2,}}(?!\w)
    | [A-HJ-Z]\.(?!\.\.)
    | \d+(?:[,:.]\d+)+
    | (?i:can(?=not{_END}))
    | {_NOT}
    | (?!(?<!\w)'[MD]\.){_CLITIC}
    | ['’](?i:t(?=\ ?(?:is|was|were|will|would)(?:n['’]t)?{_END}))
    | (?=\w){_LETTER}+?(?={_NOT})
    | (?=\w){_LETTER}+(?:(?:[-‐‑](?:\r?\n[ \t]*)?|(?!{_CLITIC})['’ʼ]){_LETTER}+)*
    | -{{2,}}|[‒–—―⸺⸻]+
    | (?:\.(?:{_SPACE}\.){{2}}|(?:\.{_SPACE})?…)(?:{_SPACE}[.…])*
    | ``|(?<!\S)'{{2}}(?!\S)
    | [^\s_*|\x00-\x1f\ufeff\u200b-\u200f\u2060\u00ad]
    )""",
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
    forms: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for start, end in stretches:
        pieces = _TOKEN.split(text[start:end])  # gaps and tokens by turns, which is far lighter than a match for each
        offsets = list(accumulate(map(len, pieces), initial=start))
        forms += pieces[1::2]
        starts += offsets[1:-1:2]
        ends += offsets[2::2]
    normal = {form: _normalise(form) for form in set(forms)}
    tokens = Tokens([normal[form] for form in forms], starts, ends)
    if broken := {form for form in normal if "\n" in form and form[0].isalnum()}:
        _mend_line_ends(tokens.words, forms, broken)
    if "t" in normal or "s" in normal:
        _restore_apostrophes(text, tokens)
    return tokens


_SAME = {form: f"{form}." for title in TITLES for form in (title, title.upper())} | {"``": "“", "''": "”", "-": "--"}
_PLAIN = str.maketrans(
    {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\u00ad\u200b\u2060", "")
)


def _normalise(form: str) -> str:
    if form.startswith(("--", "‒", "–", "—", "―", "⸺", "⸻")):
        return "--"
    if form[0] == "…" or (form[0] == "." and len(form) > 1):
        return "..."
    if form not in "’‘":
        form = unicodedata.normalize("NFC", "".join(form.translate(_PLAIN).split()))
    return _SAME.get(form, form)


def _mend_line_ends(words: list[str], forms: list[str], broken: set[str]) -> None:
    """Drop a hyphen at a line's end if it is the typesetter's (`con-cerning`), going by the rest of the book."""
    known = Counter(word.lower() for word, form in zip(words, forms, strict=True) if form not in broken)
    halves = {form: _normalise(re.sub(r".\r?\n", "/", form)).lower().split("/") for form in broken}
    lead = {form: known["".join(parts)] - known["-".join(parts)] for form, parts in halves.items()}
    typeset = sum(count > 0 for count in lead.values()) > sum(count < 0 for count in lead.values())
    joined = {
        form: _normalise(re.sub(r".\r?\n", "", form))
        for form, parts in halves.items()
        if lead[form] > 0 or (lead[form] == 0 and typeset and not all(known[part] for part in parts))
    }
    words[:] = [joined.get(form, word) for word, form in zip(words, forms, strict=True)]


_NEGATED = re.compile(
    r"(?i:(?:do|does|did|is|was|were|are|ai|ca|wo|sha|could|would|should|must|need|have|has|had|might|dare|ought)n)"
)
_CLITICS = frozenset({"s", "t", "d", "m", "ll", "re", "ve"})


def _restore_apostrophes(text: str, tokens: Tokens) -> None:
    """Read `isn t` and `Emma s` as meant, in a text where some conversion has turned apostrophes into spaces."""
    words, starts, ends = tokens.words, tokens.starts, tokens.ends
    loose = [i for i, word in enumerate(words) if word in _CLITICS and i and words[i - 1][-1].isalpha()]
    if len(loose) <= words.count("n't") + words.count("'s"):
        return
    for i in loose:
        if words[i] != "t":
            words[i] = f"'{words[i]}"
        elif _NEGATED.fullmatch(text, starts[i - 1], ends[i - 1]):
            words[i - 1], words[i] = words[i - 1][:-1], "n't"
            starts[i] = ends[i - 1] = ends[i - 1] - 1
