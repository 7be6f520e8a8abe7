"""Kinship against the model-labelled families."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from llmnet.cast.model import Cast
from llmnet.datasets.families import Fact, LabelledFamily
from llmnet.evaluation.comparison import Comparison, Table
from llmnet.evaluation.intervals import pooled_shares
from llmnet.evaluation.main_cast import MAIN
from llmnet.relations.family import settle
from llmnet.relations.model import MUTUAL, Relation
from llmnet.result import Result
from llmnet.text.document import Document

CLOSE = ("parent", "spouse", "sibling")
WIDER = ("grandparent", "aunt or uncle", "cousin", "parent-in-law", "sibling-in-law")
GROUPS = {
    "Parents, spouses and siblings among main characters": ("precision", "recall"),
    "Each of them": [f"{role}_{measure}" for role in CLOSE for measure in ("precision", "recall")],
    "Grandparents, aunts and uncles, cousins and in-laws": ("wider_precision", "wider_recall"),
}


@dataclass(frozen=True)
class Identified:
    """The labelled person behind each character id, and how often the text names each person."""

    people: dict[str, int]
    uses: Counter[int]


def identify(document: Document, cast: Cast, family: LabelledFamily) -> Identified:
    """A character is the person whose names and descriptions they hold most of. Narrators count as main characters."""
    ending_at = {
        end: key for _, end, key in sorted((m.start, m.end, c.id) for c in cast.characters for m in c.mentions)
    }
    held: dict[str | None, Counter[int]] = defaultdict(Counter)
    uses: Counter[int] = Counter()
    for match in family.cast.matches(document):
        if match.person is not None:
            held[ending_at.get(int(document.ends[match.end - 1]))][match.person] += 1
            uses[match.person] += 1
    people = {key: counts.most_common(1)[0][0] for key, counts in held.items() if key}
    narrators = [number for number, person in enumerate(family.cast.people) if person.narrator]
    uses.update(dict.fromkeys(narrators, MAIN))
    if len(narrators) == 1:
        people |= {c.id: narrators[0] for c in cast.characters if c.narrator and not c.aliases}
    return Identified(people, uses)


def _once(source: int, role: str, target: int) -> Fact:
    return (target, role, source) if role in MUTUAL and target < source else (source, role, target)


def true_facts(family: LabelledFamily) -> set[Fact]:
    """The labelled facts with all that follow from them, each once."""
    given = [Relation(str(a), str(b), role, 1, basis="correction") for a, role, b in family.facts]  # type: ignore[arg-type]
    genders = {str(number): person.gender for number, person in enumerate(family.cast.people)}
    return {_once(int(r.source), r.relation, int(r.target)) for r in settle(given, genders)}


def compare(
    relations: Iterable[Relation], who: Identified, family: LabelledFamily, roles: Sequence[str] = CLOSE
) -> tuple[set[Fact], set[Fact]]:
    """The facts found and the true ones, among the main characters. A tie of a person with themself is false."""

    def counted(facts: Iterable[Fact]) -> set[Fact]:
        return {
            _once(a, role, b)
            for a, role, b in facts
            if role in roles and min(who.uses[a], who.uses[b]) >= MAIN and family.is_scored(a, b)
        }

    known = (r for r in relations if r.pair <= who.people.keys())
    return counted((who.people[r.source], r.relation, who.people[r.target]) for r in known), counted(true_facts(family))


def compare_families(novels: Iterable[tuple[LabelledFamily, Result]]) -> Comparison:
    """Precision and recall over all the novels' facts together. Errors are listed for all but the novels set aside."""
    counts: dict[str, dict[str, tuple[int, int]]] = {}
    errors: list[Sequence[object]] = []
    splits = set()
    for family, result in novels:
        who, book, own = identify(result.document, result.cast, family), family.cast.book, {}
        splits.add(family.split)
        for prefix, roles in {"": CLOSE, "wider_": WIDER, **{f"{role}_": (role,) for role in CLOSE}}.items():
            found, true = compare(result.relations, who, family, roles)
            own[f"{prefix}precision"], own[f"{prefix}recall"] = ((len(found & true), len(x)) for x in (found, true))
        counts[book] = own
        found, true = compare(result.relations, who, family, CLOSE + WIDER)
        for fact in sorted(found ^ true) if family.split != "test" else ():
            source, target = (family.cast.people[person].name for person in (fact[0], fact[2]))
            errors.append((book, "false" if fact in found else "missed", source, fact[1], target))
    scores, pooled = pooled_shares({"offline": counts})
    rows = [(book, own["recall"][0], own["precision"][1], own["recall"][1]) for book, own in counts.items()]
    return Comparison(
        "families",
        {"split": " and ".join(sorted(splits))},
        "novel",
        GROUPS,
        scores,
        pooled=pooled,
        details=[Table("Parents, spouses and siblings", ("novel", "right", "found", "labelled"), rows)],
        files={"errors.csv": Table("", ("document", "verdict", "source", "relation", "target"), errors)},
    )
