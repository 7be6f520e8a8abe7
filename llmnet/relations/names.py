"""What names and titles say of kinship: a shared surname, a Mrs. beside a Mr., a patronymic."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from llmnet.lang.en.names import Name, is_patronymic, parse_name
from llmnet.relations.people import People

_TITLES = {
    "mr": "mr monsieur herr signor sir lord",
    "married": "mrs madame frau signora lady widow dame countess duchess",
    "unmarried": "miss mademoiselle fraulein signorina master",
    "aunt or uncle": "aunt uncle",
    "parent": "mother father mamma mama papa",
}
_CLASS = {title: name for name, titles in _TITLES.items() for title in titles.split()}
_STEM = 4


class Names:
    """`traits` has a number for each person, and `pairs` for each ordered pair. `plain` marks the mentions that are a
    name with no title, and `surnames` counts the uses of each person's.
    """

    def __init__(self, people: People) -> None:
        spans = zip(people.starts[people.named].tolist(), people.ends[people.named].tolist(), strict=True)
        names = [parse_name(" ".join(people.document.words[start:end])) for start, end in spans]
        self._own: list[Counter[Name]] = [Counter() for _ in range(people.size)]
        for owner, name in zip(people.owner[people.named].tolist(), names, strict=True):
            self._own[owner][name] += 1
        self._totals = np.array([own.total() + 0.5 for own in self._own])
        family = {name.words[-1] for own in self._own for name in own if _has_surname(name)}
        given = {name.words[0] for own in self._own for name in own if len(name.words) > 1}
        self._family = family - {word for word in family & given if is_patronymic(word)}
        self.plain = np.zeros(len(people.owner), dtype=bool)
        self.plain[people.named] = [not name.titles and self._surname(name) is None for name in names]
        self.traits = {f"titled {title}": self._share(partial(_is_titled, title)) for title in _TITLES}
        self.traits["by first name"] = np.bincount(people.owner, self.plain, people.size) / self._totals
        self.traits["by surname"] = self._share(lambda name: not name.titles and bool(self._surname(name)))
        self.traits["by rank"] = self._share(lambda name: bool(name.titles) and not _class_of(name))
        self.pairs = self._compare()

    def _surname(self, name: Name) -> str | None:
        return name.words[-1] if name.words and name.words[-1] in self._family else None

    def _share(self, test: Callable[[Name], bool]) -> np.ndarray:
        return np.array([sum(uses for name, uses in own.items() if test(name)) for own in self._own]) / self._totals

    def _match(self, key: Callable[[Name], object], other: Callable[[Name], object] | None = None) -> np.ndarray:
        """How far one person's names give a `key` that another's give as `other`: 1 if both always do."""
        bearers: list[dict[object, np.ndarray]] = [defaultdict(lambda: np.zeros(len(self._own))) for _ in range(2)]
        for found, read in zip(bearers, (key, other or key), strict=True):
            for person, own in enumerate(self._own):
                for name, uses in own.items():
                    if value := read(name):
                        found[value][person] += uses
        table = np.zeros((len(self._own),) * 2)
        totals = [sum(found.values(), np.full(len(self._own), 0.5)) for found in bearers]
        for value in bearers[0].keys() & bearers[1].keys():
            table = np.maximum(table, np.outer(*(f[value] / t for f, t in zip(bearers, totals, strict=True))))
        np.fill_diagonal(table, 0)
        return table

    def _compare(self) -> dict[str, np.ndarray]:
        def titled(title: str) -> Callable[[Name], object]:
            return lambda name: _class_of(name) == title and self._surname(name)

        def patronymic(name: Name) -> str | None:
            return next((word[:_STEM] for word in name.words[1:] if is_patronymic(word)), None)

        surname = self._match(self._surname)
        self.traits["namesakes"] = (surname > 0.1).sum(axis=1)
        self.traits["has surname"] = self._share(lambda name: bool(self._surname(name)))
        married, known = self._match(titled("married"), self._surname), np.minimum(20 * self.traits["has surname"], 1)
        renamed = np.array([len({self._surname(name) for name in own} - {None}) > 1 for own in self._own])
        return {
            "surname": surname,
            "other surname": np.outer(known, known) * (surname == 0),
            "married name": married,
            "new surname": married * renamed[:, None],
            "maiden name": self._match(titled("unmarried"), self._surname),
            "mrs and mr": self._match(titled("married"), titled("mr")),
            "husband's name": self._match(
                lambda name: _class_of(name) == "married" and name.words,
                lambda name: _class_of(name) != "married" and name.words,
            ),
            "same patronymic": self._match(patronymic),
            "patronymic": self._match(lambda name: len(name.words) > 1 and name.words[0][:_STEM], patronymic),
        }


def _class_of(name: Name) -> str | None:
    return next((_CLASS[title] for title in name.titles if title in _CLASS), None)


def _is_titled(title: str, name: Name) -> bool:
    return _class_of(name) == title


def _has_surname(name: Name) -> bool:
    if len(name.words) > 1:
        return not is_patronymic(name.words[-1]) and "'s" not in name.words[-2]
    return bool(name.words) and name.station in ("mr", "married")
