"""From a cast, an LLM's claims and the user's corrections to a book's relations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from llmnet.annotations import Annotations
from llmnet.cast.model import Cast
from llmnet.corrections.model import Corrections
from llmnet.relations.claims import attitudes_of, identified, weigh
from llmnet.relations.edits import Fault, edit_attitudes, edit_relations
from llmnet.relations.kinship import find_kin
from llmnet.relations.model import CATEGORY, Attitude, Relation
from llmnet.text.document import Document


@dataclass(frozen=True)
class Relationships:
    """`faults` has the line of each correction that changed nothing or contradicts another, and what to say of it."""

    relations: tuple[Relation, ...] = ()
    attitudes: tuple[Attitude, ...] = ()
    faults: tuple[Fault, ...] = ()


def build_relationships(
    document: Document, annotations: Annotations, cast: Cast, corrections: Corrections
) -> Relationships:
    """The pairs of the most mentioned come first, and of a pair's relations, kinship and then the best attested."""
    claims = identified(document, cast, annotations.claims)
    read = bool(claims) and not any(gap.step == "relations" for gap in annotations.gaps)
    found = list(weigh(document, claims, find_kin(document, cast), read=read))
    relations, faults = edit_relations(cast, corrections, found)
    attitudes, more = edit_attitudes(document, cast, corrections, attitudes_of(document, claims))
    return Relationships(_in_order(relations, [c.id for c in cast.characters]), tuple(attitudes), (*faults, *more))


def _in_order(relations: Iterable[Relation], ids: Sequence[str]) -> tuple[Relation, ...]:
    rank = {key: number for number, key in enumerate(ids)}

    def turned(relation: Relation) -> Relation:
        back = replace(relation, source=relation.target, target=relation.source)
        return back if back.key == relation.key and rank[back.source] < rank[relation.source] else relation

    def order(r: Relation) -> tuple[object, ...]:
        kind = r.basis != "correction", CATEGORY[r.relation] != "familial", r.relation == "acquaintance"
        return sorted(map(rank.__getitem__, r.pair)), *kind, -len(r.chapters), -r.confidence

    return tuple(sorted(map(turned, relations), key=order))
