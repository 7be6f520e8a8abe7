"""The features of clusters of forms, and of the pairs of them that may be one person."""

from functools import cached_property

import numpy as np
from scipy import sparse

from llmnet.identity.evidence import COLUMNS, PASSAGES, PERIODS, SPANS, Evidence, membership
from llmnet.identity.spelling import RESEMBLANCES
from llmnet.identity.usage import RELATIONS, SIGNS_OF_ONE, SIGNS_OF_TWO
from llmnet.text.document import Indices

Table = dict[str, np.ndarray]

LEADING = 24
"""So many of the most named clusters are compared with each other even if nothing links them."""
MOST_HINTED = 16_000
"""The most ordered pairs that are compared for a hint, so that thousands of like names do not take all memory."""
_HINTS = (
    "apposed",
    "renamed",
    "chained",
    "linked by trusted chain",
    "both called",
    "introduces self as",
    *RESEMBLANCES,
)
"""Any one of these makes two clusters a candidate pair."""
_WEAK_HINTS = ("passages for one", "answers to", "may answer to", "called again", "near a wedding")
_AKIN = ("fit", "same words", "joined by a full name", "nickname", "familiar form", "spelt alike", "same role")
_COUNTED = ("fit", "same first name", "same surname", "joined by a full name", "other first name", "other surname")
_WITH_FAMILY = (("near a wedding",), ("listed", "near a kin term"), ("calls", "may call"), ("scene",))
_COMPANY = (
    "same company",
    *(f"with the husband: {columns[0]}{how}" for columns in _WITH_FAMILY for how in ("", ", of all")),
    "one is a Mrs.",
    "both are a Mrs.",
    "a Mrs. and a first name",
)
_CONTESTED = ("answers to", "may answer to", "chained", "subject next", "near a wedding", "scene", "passages for one")


def distinct(ones: Indices, others: Indices) -> np.ndarray:
    """Whether clusters with these `marks` are different people, whatever else is known."""
    return (ones[..., :2] * others[..., :2] < 0).any(axis=-1) | (ones[..., 2] != others[..., 2])


def _agreement(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.sign(one * other) * np.minimum(abs(one), abs(other))


class Clusters:
    """A partition of the forms. Each form's label is the index of a form in its cluster."""

    def __init__(self, evidence: Evidence, labels: Indices) -> None:
        self.evidence, self.labels, self.size = evidence, labels, len(labels)
        self._members = membership(labels, self.size)
        self.uses = self._members @ evidence.forms.counts
        self.totals = dict(zip(evidence.traits, (self._members @ evidence.totals).T, strict=True))
        self._periods = (self._members @ evidence.periods.reshape(self.size, -1)).reshape(evidence.periods.shape)
        ones, others = labels[evidence.pairs].T
        self._keys, rows = np.unique(ones * self.size + others, return_inverse=True)
        self._counts = membership(rows, len(self._keys) + 1) @ evidence.counts

    def _between(self, ones: Indices, others: Indices) -> Table:
        wanted = ones * self.size + others
        rows = np.searchsorted(self._keys, wanted).clip(max=len(self._keys) - 1)
        rows[self._keys[rows] != wanted] = len(self._keys)  # the last row is empty
        return dict(zip(COLUMNS, self._counts[rows].toarray().T, strict=True))

    @cached_property
    def _own(self) -> Table:
        return self._between(np.arange(self.size), np.arange(self.size))

    @cached_property
    def _margins(self) -> tuple[Table, Table]:
        """How often each cluster is the first, and how often the second, in each relation."""
        sides = (membership(side, self.size) @ self._counts[:-1] for side in np.divmod(self._keys, self.size))
        first, second = (dict(zip(COLUMNS, side.toarray().T, strict=True)) for side in sides)
        return first, second

    @cached_property
    def marks(self) -> Indices:
        """For each label, what `distinct` compares: the sign of its titles' gender and of its generation; its story."""
        forms = self.evidence.forms.forms
        generation = self._members @ np.array(
            [(form.generation == "heir") - (form.generation == "elder") for form in forms]
        )
        gender = self.totals["female title"] - self.totals["male title"]
        return np.stack([np.sign(gender), np.sign(generation), [form.story for form in forms]], axis=1)

    def candidates(self) -> tuple[Indices, Indices]:
        """The pairs worth scoring: the less named cluster of each, and the more named."""
        ones, others = np.divmod(self._keys, self.size)
        strength = np.array([1 if name in _HINTS else 0.5 * (name in _WEAK_HINTS) for name in COLUMNS])
        hinted = sparse.csr_array((self._counts[:-1] @ strength, (ones, others)), shape=(self.size, self.size))
        hints = (hinted + hinted.T).tocoo()
        strongest = np.argsort(-hints.data, kind="stable")[: max(MOST_HINTED, 4 * self.size)]
        strongest = strongest[hints.data[strongest] >= 1]
        ones, others = hints.row[strongest], hints.col[strongest]
        rank = np.argsort(np.argsort(-self.uses, kind="stable"))
        leading = np.flatnonzero((rank < LEADING) & (self.uses > 0))
        described = np.flatnonzero(self.totals["description"] + self.totals["bare title"] > self.uses / 2)
        more = [np.meshgrid(leading, leading), np.meshgrid(described, leading), np.meshgrid(leading, described)]
        ones, others = (
            np.concatenate([side, *(grid[n].ravel() for grid in more)]) for n, side in enumerate((ones, others))
        )
        keep = (rank[ones] > rank[others]) & ~distinct(self.marks[ones], self.marks[others])
        return np.divmod(np.unique(ones[keep].astype(np.int64) * self.size + others[keep]), self.size)

    @cached_property
    def features(self) -> Table:
        """A row for each label."""
        totals, uses = self.totals, np.maximum(self.uses, 1)
        periods = self._periods[:, 0] / uses[:, None]
        women = 3 * totals["she follows"] + 0.5 * totals["read as female"] + 2 * totals["female title"]
        men = 3 * totals["he follows"] + 0.5 * totals["read as male"] + 2 * totals["male title"]
        answered = totals["the narrator answers"]
        return {name: total / uses for name, total in totals.items()} | {
            "uses": self.uses,
            "share of all uses": self.uses / self.uses.sum(),
            "forms": self._members.sum(axis=1),
            "log odds of a woman": np.log((women + 1) / (men + 1)),
            "log odds of she": np.log((totals["she follows"] + 1) / (totals["he follows"] + 1)),
            "log odds of a woman's title": np.log((totals["female title"] + 1) / (totals["male title"] + 1)),
            "share of calls that the narrator answers": answered / (answered + totals["someone else answers"] + 1),
            "first period": (periods.cumsum(axis=1) < 0.05).mean(axis=1),
            "last period": (periods.cumsum(axis=1) < 0.95).mean(axis=1),
            "spread": 1 / (PERIODS * (periods**2).sum(axis=1) + 1e-9),
            "uses in an episode": self._own["episode"] / uses,
            "speaks when called": self._own["answers to"] / (self._margins[1]["answers to"] + 1),
            "names itself": (self._own["mentions"] + self._own["calls"] + self._own["talks with"]) / uses,
        }

    def pair_features(self, lesser: Indices, greater: Indices) -> Table:
        """A row for each pair. Some features weigh a pair against the others, so give all the candidates at once."""
        own = {f"lesser: {name}": values[lesser] for name, values in self.features.items()}
        own |= {f"greater: {name}": values[greater] for name, values in self.features.items()}
        forward, back = self._between(lesser, greater), self._between(greater, lesser)
        both = {name: forward[name] + back[name] for name in (*RELATIONS, *PASSAGES)} | {
            name: forward[name] for name in SPANS
        }
        pairs = self.uses[lesser] * self.uses[greater]
        spelling: Table = {name: forward[name] / pairs for name in RESEMBLANCES}
        features = own | spelling | {f"{name}, in uses": forward[name] / self.uses[greater] for name in _COUNTED}
        features |= self._of_use(lesser, greater, forward, back, both) | self._of_time(lesser, greater)
        features |= self._of_company(lesser, greater)
        fit = np.sqrt(np.maximum(spelling["fit"], spelling["joined by a full name"]))
        rivalry = {name: both[name] for name in _CONTESTED} | {
            "fit": fit > 0,
            "fit in scenes": fit * (both["episode"] + 0.1),
        }
        for name, values in rivalry.items():
            total = np.bincount(lesser, values, self.size) + np.bincount(greater, values, self.size)
            features[f"lesser's share of {name}"] = values / (total[lesser] + 1e-9)
            features[f"greater's share of {name}"] = values / (total[greater] + 1e-9)
        for name in ("fit", "same surname", "same first name", "same role"):
            bears = spelling[name] > 0
            total = np.bincount(lesser, bears * self.uses[greater], self.size) + np.bincount(
                greater, bears * self.uses[lesser], self.size
            )
            features[f"lesser's rivals by {name}"] = (total[lesser] - bears * self.uses[greater]) / self.uses[greater]
            features[f"greater's rivals by {name}"] = (total[greater] - bears * self.uses[lesser]) / self.uses[lesser]
        named = {part: self.features[part] + self.features["full name"] for part in ("first name", "surname")}
        shown = self.features["log odds of she"] + self.features["log odds of a woman's title"]
        odds, narrating = (
            self.features["log odds of a woman"],
            self.features["share of calls that the narrator answers"],
        )
        return features | {
            **{
                f"two of {part}": np.minimum(has[lesser], has[greater]) * (spelling[f"same {part}"] == 0)
                for part, has in named.items()
            },
            "first name and surname": np.maximum(
                *(
                    self.features["first name"][a] * self.features["surname"][b]
                    for a, b in ((lesser, greater), (greater, lesser))
                )
            ),
            "any kinship of spelling": np.maximum.reduce([spelling[name] for name in _AKIN]),
            "genders agree": _agreement(odds[lesser], odds[greater]),
            "pronouns and titles agree": _agreement(shown[lesser], shown[greater]),
            "the narrator answers to both": np.minimum(narrating[lesser], narrating[greater]),
            "difference in speech": abs(own["lesser: spoken"] - own["greater: spoken"]),
            "ratio of uses": self.uses[lesser] / self.uses[greater],
            "uses in the book": np.full(len(lesser), self.uses.sum()),
            "chains are weak": np.full(len(lesser), len(self.evidence.links["chained"]) > 0),
        }

    def _of_use(self, lesser: Indices, greater: Indices, forward: Table, back: Table, both: Table) -> Table:
        first, second = self._margins
        features: Table = {}
        name: str
        for name in RELATIONS:
            features[name] = both[name]
            features[f"{name}, of the lesser's"] = both[name] / (first[name][lesser] + second[name][lesser] + 1)
            features[f"{name}, per scene"] = both[name] / (both["scene"] + 1)
        for name in ("answers to", "may answer to"):
            features[f"greater {name} lesser"] = back[name] / (second[name][lesser] + 1)
            features[f"lesser {name} greater"] = forward[name] / (second[name][greater] + 1)
        against, towards = (np.sum([both[name] for name in signs], axis=0) for signs in (SIGNS_OF_TWO, SIGNS_OF_ONE))
        linked, parted = both["linked by trusted chain"], both["parted by trusted chains"]
        odds, passages = both["log odds from passages"], both["passages"]
        features |= {name: both[name] for name in PASSAGES}
        features |= {f"{name}, per passage": both[name] / (passages + 3) for name in PASSAGES[1:]}
        features |= {
            "standard score from passages": odds / np.sqrt(passages + 1),
            "share of the lesser's passages": passages / (first["passages"][lesser] + second["passages"][lesser] + 1),
            "signs of two": against,
            "signs of two, per scene": (against + 0.3) / (both["scene"] + 1),
            "signs of two, per use": against / self.uses[lesser],
            "signs of one, per use": towards / self.uses[lesser],
            "signs of one against two": np.log((towards + 1) / (against + 1)),
            "trusted chains": np.log((linked + 0.5) / (parted + 0.5)),
        }
        for name in SPANS:
            own = self._own[name]
            features[name] = both[name]
            features[f"{name}: cosine"] = both[name] / np.sqrt(own[lesser] * own[greater])
            features[f"{name}: per use"] = both[name] / self.uses[lesser]
            features[f"{name}: density"] = both[name] / self.uses[lesser] * self.uses[greater] / own[greater]
            features[f"{name}: lift"] = both[name] / first[name][lesser] / first[name][greater] * first[name].sum()
        return features

    def _matrix(self, *columns: str) -> sparse.csr_array:
        """The sum of some columns for every two different clusters, in either direction."""
        ones, others = np.divmod(self._keys, self.size)
        values = (self._counts[:-1] @ np.isin(COLUMNS, columns)) * (ones != others)
        some = values > 0
        matrix = sparse.csr_array((values[some], (ones[some], others[some])), shape=(self.size, self.size))
        return matrix + matrix.T

    def _of_company(self, lesser: Indices, greater: Indices) -> Table:
        """Whether two clusters keep the same company, and what each has to do with the men of the other's surname."""
        if not len(lesser):
            return dict.fromkeys(_COMPANY, lesser)
        leading = np.argsort(-self.uses, kind="stable")[:LEADING]
        company = self._matrix("scene")[:, leading].toarray() / np.sqrt(self.uses[leading] + 1)
        one, other = (
            company[side] * (leading != lesser[:, None]) * (leading != greater[:, None]) for side in (lesser, greater)
        )
        values = [(one * other).sum(axis=1) / (np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1) + 1e-9)]
        odds = self.features["log odds of a woman"]
        husbands = (self._matrix("same surname") > 0).multiply((odds < 0)[:, None]).tocsr()
        married = self.features["married"] + self.features["lady"]
        wife = np.where(married[lesser] > married[greater], lesser, greater)
        woman, applies = lesser + greater - wife, married[wife] > 0
        for columns in _WITH_FAMILY:
            matrix = self._matrix(*columns)
            count = (matrix @ husbands)[woman, wife] * applies * (odds[woman] > 0)
            values += [count, count / (matrix.sum(axis=1)[woman] + 2)]
        values += [married[wife], married[woman], self.features["first name"][woman] * applies]
        return dict(zip(_COMPANY, values, strict=True))

    def _of_time(self, lesser: Indices, greater: Indices) -> Table:
        shares = self._periods / np.maximum(self._periods.sum(axis=2, keepdims=True), 1)
        order = np.sign(np.arange(PERIODS) - np.arange(PERIODS)[:, None])
        leads = shares @ order

        def precedes(ones: Indices, style: int, others: Indices, other_style: int) -> np.ndarray:
            """From -1, where all uses of the one come after those of the other, to 1."""
            return (leads[ones, style] * shares[others, other_style]).sum(axis=1)

        return {
            "overlap in time": np.minimum(shares[lesser, 0], shares[greater, 0]).sum(axis=1),
            "lesser comes first": precedes(lesser, 0, greater, 0),
            "Miss comes before Mrs.": precedes(lesser, 1, greater, 2) + precedes(greater, 1, lesser, 2),
            "the other comes before Mrs.": precedes(lesser, 0, greater, 2) + precedes(greater, 0, lesser, 2),
            "Miss comes before the other": precedes(lesser, 1, greater, 0) + precedes(greater, 1, lesser, 0),
        }
