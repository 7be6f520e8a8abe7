"""The parts of a personal name, and whether two names can belong to one person."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from llmnet.annotations import Gender
from llmnet.lang.en.diminutives import DIMINUTIVES
from llmnet.lang.en.titles import BYNAMES, EPITHETS, PARTICLES, TITLE_GENDER, title_of
from llmnet.lang.keys import alias_key

_SUFFIXES = {"jr": "jr", "junior": "jr", "jun": "jr", "sr": "sr", "senior": "sr"}
_HONORIFIC = re.compile(r"(?<=\w\w)-(?:san|sama|kun|chan|sensei|senpai|dono|ssi|nim|ji)$")
_NICKNAME = re.compile(r"""(?<= )["“‘']([^"“”‘']+)["”'](?= )""")
_PATRONYMIC = re.compile(r"..(?:ovi?t?ch|evi?t?ch|[iy]t?ch|ovna|evna|ichna|inishna|sdatter|sdottir)$")
_LETTERS_AFTER = frozenset({"esq", "esquire", "md", "mp", "bart", "rn", "dd", "ma", "qc", "kc"})
# Titles of one group can be borne by one person at one time. Any other title goes with any.
_STATIONS = {
    "miss": "unmarried", "mademoiselle": "unmarried", "signorina": "unmarried", "fraulein": "unmarried",
    "mrs": "married", "madame": "married", "signora": "married", "frau": "married", "widow": "married",
    "lady": "lady", "mr": "mr", "master": "master", "sir": "sir", "lord": "lord",
}  # fmt: skip


def without_honorific(word: str) -> str:
    """A word in lower case, less a suffix such as the "-san" of "minase-san"."""
    return _HONORIFIC.sub("", word)


def meant_keys(name: str) -> list[str]:
    """The keys of the aliases that a user may mean by a name, the closest first.

    >>> meant_keys("the Hatter")[:3]
    ['the hatter', 'hatter', 'old hatter']
    """
    key = alias_key(name)
    bare = key.removeprefix("the ")
    return [key, bare, *(f"{byname.lower()} {bare}" for byname in BYNAMES)]


@dataclass(frozen=True)
class Name:
    """A name in lower case: its titles, the words after them, and `jr` or `sr`."""

    titles: tuple[str, ...]
    words: tuple[str, ...]
    suffix: str = ""

    @cached_property
    def gender(self) -> Gender:
        return next((TITLE_GENDER[t] for t in self.titles if TITLE_GENDER[t] != "unknown"), "unknown")

    @cached_property
    def station(self) -> str | None:
        """What sets a Miss apart from a Mrs., or a Mr. from a Lord."""
        return next((_STATIONS[title] for title in self.titles if title in _STATIONS), None)


@lru_cache(maxsize=100_000)
def parse_name(alias: str) -> Name:
    """Take a name apart.

    >>> parse_name("Dr. John H. Watson, M.D.")
    Name(titles=('doctor',), words=('john', 'h', 'watson'), suffix='')
    """
    head, _, tail = _NICKNAME.sub(r"\1", alias).partition(",")
    words = [without_honorific(word) for word in alias_key(head).split()]
    words += [word for word in alias_key(tail).split() if word in _SUFFIXES]
    titles = ["monsieur"] if len(words) > 1 and alias.startswith("M. ") and words.pop(0) else []
    while words and ((title := title_of(words[0])) or (len(words) > 1 and words[0] in EPITHETS - {"o", "a"})):
        if title and titles and len(words) == 1 and titles[0] in _STATIONS and titles[0] not in ("lord", "lady"):
            break  # Mr. King
        titles += [title] if title else []
        words.pop(0)
    suffix = ""
    while len(words) > 1 and (words[-1] in _SUFFIXES or words[-1] in _LETTERS_AFTER):
        suffix = _SUFFIXES.get(words.pop(), suffix)
    if "of" in words[1:]:
        words = words[: words.index("of", 1)]
    for position in range(len(words) - 2, -1, -1):
        if words[position] in PARTICLES or words[position] == "st":
            words[position : position + 2] = [" ".join(words[position : position + 2])]
    return Name(tuple(titles), tuple(words), suffix)


def nickname_in(alias: str) -> Name | None:
    """The name that stands in quotation marks inside another.

    >>> nickname_in('Lemuel "Sparks" Dunmore').words
    ('sparks',)
    """
    found = _NICKNAME.search(alias)
    return parse_name(found[1]) if found else None


@cache
def _nicknames() -> dict[str, set[str]]:
    from nicknames import NickNamer

    english = NickNamer().nickname_lookup
    return {name: english.get(name, set()) | DIMINUTIVES.get(name, set()) for name in (*english, *DIMINUTIVES)}


@cache
def _first_names() -> set[str]:
    return set(_nicknames()).union(*_nicknames().values())


def nicknames_of(name: str) -> set[str]:
    """The familiar forms of a first name."""
    return _nicknames().get(name, set())


def is_first_name(word: str) -> bool:
    """Whether a word is a well-known first name."""
    return word in _first_names()


def is_patronymic(word: str) -> bool:
    """Whether a word is formed from a father's name, as Petrovna is."""
    return bool(_PATRONYMIC.search(word))


def first_name_keys(word: str) -> list[str]:
    """Keys of which any two `familiar` names share one."""
    return [word[:3], _stem(word), *sorted(_nickname_stems(word))]


@lru_cache(maxsize=100_000)
def _nickname_stems(word: str) -> frozenset[str]:
    return frozenset(map(_stem, nicknames_of(word)))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(ie|ey|y|i|(?<=c)e)$", "", word))


def familiar(one: str, other: str) -> bool:
    """Whether one first name is a familiar form of the other, as "Lizzy" is of "Elizabeth"."""
    a, b = _stem(one), _stem(other)
    short, long = sorted((one, other), key=len)
    clipped = 2 < len(short) < len(long) and long.startswith(short) and short not in _nicknames()
    return a in _nickname_stems(other) or b in _nickname_stems(one) or (a == b and one != other) or clipped


def same_first(one: str, other: str) -> bool:
    """Whether two first names or initials can be one person's."""
    return one == other or (min(len(one), len(other)) == 1 and one[0] == other[0]) or familiar(one, other)


def is_initial(name: Name) -> bool:
    """Whether a name is a title and one letter, like "Mr. E."."""
    return bool(name.titles) and [len(word) for word in name.words] == [1]


def clash(one: Name, other: Name) -> bool:
    """Whether titles alone show that two names are two people's."""
    return (
        {one.gender, other.gender} == {"female", "male"}
        or {one.suffix, other.suffix} == {"jr", "sr"}
        or (None not in (one.station, other.station) and one.station != other.station)
    )


@lru_cache(maxsize=100_000)
def compatible(one: Name, other: Name) -> bool:
    """Whether two names share a part and nothing tells them apart."""
    short, long = sorted((one.words, other.words), key=len)
    if clash(one, other) or not short:
        return not clash(one, other) and bool(set(one.titles) & set(other.titles))
    if len(short) == 1:
        if is_initial(one) != is_initial(other) and one.titles == other.titles:
            return short[0][0] == long[-1][0]
        return short[0] in long or familiar(short[0], long[0])
    return short == long[: len(short)] or (short[-1] == long[-1] and any(same_first(short[0], w) for w in long[:-1]))


def rivals(one: Name, other: Name) -> bool:
    """Whether two names differ in the same part, as "Miss Taylor" and "Miss Woodhouse" or two full names do."""
    if clash(one, other) or compatible(one, other):
        return clash(one, other)
    return min(len(one.words), len(other.words)) > 1 or (one.station is not None and one.station == other.station)
