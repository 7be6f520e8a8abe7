"""Gold names and characters from LitBank's layers, by the protocol of Amalvy, Labatut and Dufour (2025)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from llmnet.annotations import Span
from llmnet.datasets.litbank import Excerpt, Labelled, Split, load_excerpts
from llmnet.errors import LlmnetError


@dataclass(frozen=True)
class Gold:
    """An excerpt with its names, as character offsets, and the chains that are characters."""

    excerpt: Excerpt
    names: tuple[Span, ...]
    characters: tuple[tuple[Labelled, ...], ...]


def load_gold(folder: Path, *splits: Split) -> list[Gold]:
    """The gold of the given splits, from a folder laid out like LitBank's repository."""
    return [_gold(folder, excerpt) for excerpt in load_excerpts(folder, *splits)]


def name_within(words: Sequence[str]) -> Span:
    """The words of a mention that can be a name: none of a leading "the", and none from the first comma on.

    >>> name_within(["the", "Lord", "Chancellor", ",", "who", "sat"])
    (1, 3)
    """
    return int(words[0].lower() == "the"), words.index(",") if "," in words else len(words)


def _gold(folder: Path, excerpt: Excerpt) -> Gold:
    path = folder / "entities" / "tsv" / f"{excerpt.id}_brat.tsv"
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
    words = [excerpt.text[start:end] for start, end in excerpt.tokens]
    if [row[0] for row in rows] != words:
        raise LlmnetError(f"{path} does not hold the same tokens as the excerpt in coref/tsv. Restore both files.")
    names = tuple((excerpt.tokens[first][0], excerpt.tokens[last - 1][1]) for first, last in _names(words, rows))
    chains = defaultdict(list)
    for mention in excerpt.mentions:
        chains[mention.chain].append(mention)
    characters = (chain for chain in chains.values() if any((m.start, m.end) in names for m in chain))
    return Gold(excerpt, names, tuple(map(tuple, characters)))


def _person_spans(rows: list[list[str]]) -> Iterator[Span]:
    for layer in range(1, max(map(len, rows))):
        tags = [row[layer] if layer < len(row) else "O" for row in rows]
        for first in (index for index, tag in enumerate(tags) if tag == "B-PER"):
            yield first, next((index for index in range(first + 1, len(tags)) if tags[index] != "I-PER"), len(tags))


def _names(words: list[str], rows: list[list[str]]) -> list[Span]:
    found = set()
    for first, last in _person_spans(rows):
        start, end = name_within(words[first:last])
        name = words[first + start : first + end]
        if name and not any(word[:1].islower() and word not in ("of", "the") for word in name):
            found.add((first + start, first + end))
    # A possessive between two names, as in "Tom 's Aunt Polly", does not make a third: the owner is cut off.
    owned = sorted(first for first, _ in found if words[first - 1] in ("'s", "’s"))
    found = {(max([first, *(start for start in owned if first < start < last)]), last) for first, last in found}
    return sorted(a for a in found if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in found))
