import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet.cast.names import shown_name
from llmnet.identity.uses import Use
from llmnet.lang import alias_key, slug, unique_ids
from llmnet.lang.en.names import Name, compatible, parse_name

WORDS = st.sampled_from("Mr. Mrs. Miss Dr. Sir Lady John J. Jack Anne de Vere Smith of York Jr. the M. Esq. ,".split())
ALIASES = st.lists(WORDS, min_size=1, max_size=5).map(" ".join)


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("MR DARCY", Name(("mr",), ("darcy",))),
        ("Mr. King", Name(("mr",), ("king",))),
        ("Lady Catherine de Vere", Name(("lady",), ("catherine", "de vere"))),
        ("Captain Carter of Virginia", Name(("captain",), ("carter",))),
        ("M. St. Aubert", Name(("monsieur",), ("st aubert",))),
        ("John Smith, Jr.", Name((), ("john", "smith"), "jr")),
        ("Old Cotter", Name((), ("cotter",))),
    ],
)
def test_a_name_is_taken_apart(alias, name):
    assert parse_name(alias) == name


@pytest.mark.parametrize(
    ("one", "other", "fits"),
    [
        ("Mr. Holt", "Mrs. Holt", False),
        ("Miss Holt", "Mrs. Holt", False),
        ("Anne Holt", "Mary Holt", False),
        ("John Holt Jr.", "John Holt Sr.", False),
        ("Lizzy", "Elizabeth Holt", True),
        ("J. Holt", "Dr. John Holt", True),
        ("Mr. H.", "Mr. Holt", True),
    ],
)
def test_names_that_can_be_one_persons(one, other, fits):
    assert compatible(parse_name(one), parse_name(other)) is fits


@given(ALIASES, ALIASES)
def test_compatibility_is_symmetric(one, other):
    assert compatible(parse_name(one), parse_name(other)) == compatible(parse_name(other), parse_name(one))


@given(st.text())
def test_any_text_parses_and_has_an_id(text):
    assert all(parse_name(text).words)
    assert slug(text)
    assert " " not in slug(text)


@given(st.lists(st.sampled_from(["Ann", "ann", "Ann 2", "Ann-2", "?", "Brontë"])))
def test_ids_are_unique(names):
    assert len(set(unique_ids(names))) == len(names)


def test_typed_names_match_loosely():
    assert alias_key("MRS  Brontë") == alias_key("Mrs. Bronte")


@pytest.mark.parametrize(
    ("uses", "shown"),
    [
        ({"Ada": [0, 10, 20], "Miss Ada Vale": [30]}, "Ada Vale"),
        ({"Ada": [0, 10, 20], "Ada King": [5000]}, "Ada"),
        ({"Ada": [0, 10, 20, 30], "Ada Vale": [5, 6], "Ada Marsh": [25, 26, 27]}, "Ada Vale"),
        ({"Mr. Vale": [0, 10], "HUGH VALE": [20]}, "Mr. Vale"),
        ({"the doctor": [0, 10, 20, 30, 40], "Dr. Vale": [50]}, "Dr. Vale"),
    ],
)
def test_a_character_is_shown_under_the_name_that_a_reader_would_use(uses, shown):
    found = [
        Use(alias, parse_name(alias), 0, token, token + 1, proper=not alias.islower(), described=alias.islower())
        for alias, tokens in uses.items()
        for token in tokens
    ]
    assert shown_name(sorted(found, key=lambda use: use.token)) == shown
