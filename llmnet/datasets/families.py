"""The model-labelled families of whole novels. The head of `labels/families.txt` explains its notation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations, permutations, product

from llmnet.datasets.casts import LabelledCast, labelled_casts
from llmnet.datasets.litbank import Split

Fact = tuple[int, str, int]
"""A person is another's parent, or the like. A tie that is the same both ways stands in both orders."""

_MORE_DEV = ("158_emma", "2641_a_room_with_a_view", "208_daisy_miller_a_study")


@dataclass(frozen=True)
class LabelledFamily:
    """Who is whose kin, by index into the cast's people. `unsure` holds pairs, and single people, not to be scored."""

    cast: LabelledCast
    facts: frozenset[Fact]
    unsure: frozenset[frozenset[int]]

    @property
    def split(self) -> Split:
        """The cast's split, but three more novels are kept for reading errors."""
        return "dev" if self.cast.book in _MORE_DEV else self.cast.split

    def is_scored(self, one: int, other: int) -> bool:
        return self.unsure.isdisjoint(map(frozenset, ({one}, {other}, {one, other})))


def _facts(line: str, number: dict[str, int]) -> Iterator[Fact]:
    def people(names: str, mark: str) -> list[int]:
        return [number[name.strip()] for name in names.split(mark) if name.strip() not in ("", "?")]

    if " = " in line:
        sources, role, targets = line.split(" = ")
        yield from product(people(sources, ";"), [role], people(targets, ";"))
        return
    couple, _, children = line.partition(" > ")
    yield from product(people(couple.replace(" & ", " + "), " + "), ["parent"], people(children, ";"))
    yield from ((one, "sibling", other) for one, other in permutations(people(children, ";"), 2))
    if " + " in couple:
        yield from ((one, "spouse", other) for one, other in permutations(people(couple, " + "), 2))


def _family(cast: LabelledCast, lines: Sequence[str]) -> LabelledFamily:
    number = {person.name: index for index, person in enumerate(cast.people)}
    groups = [[number[name] for name in line[2:].split("; ")] for line in lines if line[0] == "~"]
    unsure = {frozenset(pair) for group in groups for pair in (combinations(group, 2) if group[1:] else [group])}
    facts = {fact for line in lines if line[0] != "~" for fact in _facts(line, number)}
    children = [(parent, child) for parent, role, child in facts if role == "parent"]
    facts |= {(a, "sibling", b) for (one, a), (other, b) in permutations(children, 2) if one == other}
    facts |= {(target, role, source) for source, role, target in facts if role == "cousin"}
    return LabelledFamily(cast, frozenset(facts), frozenset(unsure))


@cache
def labelled_families() -> tuple[LabelledFamily, ...]:
    """All the labelled novels."""
    casts = {cast.book: cast for cast in labelled_casts()}
    text = (files("llmnet.datasets") / "labels" / "families.txt").read_text(encoding="utf-8")
    blocks = (block.strip().splitlines() for block in text.split("\n[")[1:])
    return tuple(_family(casts[head.removesuffix("]")], lines) for head, *lines in blocks)
