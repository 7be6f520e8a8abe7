"""Who meets whom in two novels, by Donald Knuth, from the Stanford GraphBase."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations
from pathlib import Path

from llmnet.errors import LlmnetError

NOVELS = {"david": "766_david_copperfield", "anna": "leo-tolstoy_anna-karenina"}
"""Each of his files, with the novel's name among the labelled casts."""


@dataclass(frozen=True)
class Encounters:
    """The pairs of codes who meet anywhere in a novel, and for each code that the text names, such a name."""

    pairs: frozenset[frozenset[str]]
    names: dict[str, str]


def load_encounters(data: Path, novel: str) -> Encounters:
    """One file of the folder `sgb`. After its cast, each line is a chapter's groups, as in `3:CP,DC;CP,HP,DC`."""
    path = data / "sgb" / f"{novel}.dat"
    if not path.is_file():
        raise LlmnetError(f"{path} is missing. docs/scenes.md says where to get it.")
    chapters = path.read_text(encoding="ascii").partition("\n\n")[2].splitlines()
    groups = (group for line in chapters if not line.startswith("*") for group in line.partition(":")[2].split(";"))
    pairs = frozenset(frozenset(pair) for group in groups for pair in combinations(set(group.split(",")), 2))
    names = tomllib.loads((files("llmnet.datasets") / "labels" / "knuth.toml").read_text(encoding="utf-8"))
    return Encounters(pairs, names[novel])
