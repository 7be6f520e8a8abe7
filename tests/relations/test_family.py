"""Consistency, inference and the arrangement of trees, on relations given by hand."""

from collections import Counter
from itertools import combinations

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from llmnet.relations import Relation
from llmnet.relations.family import GENERATIONS, settle
from llmnet.relations.tree import family_trees, members

GENDERS = dict.fromkeys("ann bea cat dot".split(), "female") | dict.fromkeys("ed fred guy hal".split(), "male")
pairs = st.lists(st.sampled_from(list(GENDERS)), min_size=2, max_size=2, unique=True)
guesses = st.lists(
    st.builds(
        lambda pair, role, confidence: Relation(*pair, role, confidence),
        pairs,
        st.sampled_from(["parent", "parent", "spouse", "sibling", "aunt or uncle"]),
        st.sampled_from([0.6, 0.8, 0.9, 0.99]),
    ),
    max_size=25,
)


def relations(*facts):
    return [Relation(source, target, role, 0.99) for source, role, target in map(str.split, facts)]


def test_wider_kin_follow():
    given = relations("ann parent bea", "ann parent ed", "bea parent cat", "ed parent fred", "guy spouse bea")
    assert {r.key for r in settle(given, GENDERS) if r.basis == "inferred"} == {
        ("bea", "sibling", "ed"),
        ("ann", "grandparent", "cat"),
        ("ann", "grandparent", "fred"),
        ("ed", "aunt or uncle", "cat"),
        ("bea", "aunt or uncle", "fred"),
        ("guy", "aunt or uncle", "fred"),
        ("cat", "cousin", "fred"),
        ("ann", "parent-in-law", "guy"),
        ("ed", "sibling-in-law", "guy"),
    }


def test_cousins_may_marry_and_a_widow_may_marry_again():
    given = relations("ann cousin ed", "ann spouse ed", "ann spouse fred")
    assert {r.key for r in settle(given, GENDERS)} == {r.key for r in given}


def test_the_surer_of_two_mothers_stays():
    given = [Relation("ann", "cat", "parent", 0.7), Relation("bea", "cat", "parent", 0.9)]
    assert settle(given, GENDERS) == given[1:]


@given(guesses)
def test_any_guesses_give_a_possible_family(offered):
    found = settle(offered, GENDERS)
    assert max(Counter(r.key for r in found).values(), default=1) == 1
    roles = Counter(r.pair for r in found if r.relation != "cousin")
    assert max(roles.values(), default=1) == 1
    descent = nx.DiGraph((r.source, r.target) for r in found if GENERATIONS[r.relation] and "law" not in r.relation)
    assert nx.is_directed_acyclic_graph(descent)
    parents = [(r.source, r.target) for r in found if r.relation == "parent"]
    assert len({(GENDERS[parent], child) for parent, child in parents}) == len(parents)
    married = {r.pair for r in found if r.relation == "spouse"}
    assert not any(a == b and frozenset((x, y)) in married for (a, x), (b, y) in combinations(parents, 2))
    assert set(settle(offered[::-1], GENDERS)) == set(found) or len({r.key for r in offered}) < len(offered)


@given(guesses)
def test_the_trees_show_every_parent_and_spouse(offered):
    found = settle(offered, GENDERS)
    branches = [branch for tree in family_trees(found, list(GENDERS)) for branch in members(tree)]
    couples = {frozenset((branch.person, spouse)) for branch in branches for spouse in branch.spouses}
    descent = {
        (p, child.person) for b in branches for child in b.children for p in (b.person, *b.spouses, *child.parents)
    }
    assert couples == {r.pair for r in found if r.relation == "spouse"}
    assert descent >= {(r.source, r.target) for r in found if r.relation == "parent"}


def test_a_family_is_one_tree_and_not_one_for_each_parent():
    given = relations("ann spouse ed", "ann parent bea", "ed parent bea", "bea spouse fred", "ann sibling guy")
    ((ann, guy),) = family_trees(given, list(GENDERS))
    assert (ann.spouses, guy.person, [(c.person, c.spouses) for c in ann.children]) == (
        ("ed",),
        "guy",
        [("bea", ("fred",))],
    )
