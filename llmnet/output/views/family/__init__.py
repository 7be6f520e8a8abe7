"""The Family tab, and the relations and warmth of a pair."""

from dataclasses import asdict
from typing import Any

from llmnet.annotations import Span
from llmnet.relations.model import CATEGORY, MUTUAL
from llmnet.relations.tree import family_trees
from llmnet.result import Result

_GENDERED = {
    "parent": ("mother", "father"),
    "child": ("daughter", "son"),
    "spouse": ("wife", "husband"),
    "sibling": ("sister", "brother"),
    "grandparent": ("grandmother", "grandfather"),
    "grandchild": ("granddaughter", "grandson"),
    "aunt or uncle": ("aunt", "uncle"),
    "niece or nephew": ("niece", "nephew"),
    "parent-in-law": ("mother-in-law", "father-in-law"),
    "child-in-law": ("daughter-in-law", "son-in-law"),
    "sibling-in-law": ("sister-in-law", "brother-in-law"),
    "head of the house": ("mistress", "master"),
}
_IN_RETURN = {
    "parent": "child",
    "grandparent": "grandchild",
    "aunt or uncle": "niece or nephew",
    "parent-in-law": "child-in-law",
    "guardian": "ward",
    "admirer": "beloved",
    "servant": "head of the house",
    "employer": "subordinate",
    "teacher": "pupil",
    "client": "provider",
}


def data(result: Result) -> dict[str, Any]:
    """`words` are what the source is to the target, and the target to the source."""

    def word(role: str, key: str) -> str:
        return dict(zip(("female", "male"), _GENDERED.get(role, ()), strict=False)).get(
            result.characters[key].gender, role
        )

    def located(passage: Span | None) -> list[int] | None:
        return [*passage, int(result.document.chapter_at(passage[0]))] if passage else None

    relations = [
        {
            **asdict(r),
            "passage": located(r.passage),
            "category": CATEGORY[r.relation],
            "words": [word(r.relation, r.source), word(_IN_RETURN.get(r.relation, r.relation), r.target)],
        }
        for r in result.relations
    ]
    return {
        "relations": relations,
        "attitudes": [[a.source, a.target, a.chapter, a.warmth, located(a.passage)] for a in result.attitudes],
        "trees": [list(map(asdict, tree)) for tree in family_trees(result.relations, list(result.characters))],
        "roles": [[role, role in MUTUAL] for role in CATEGORY],
    }
