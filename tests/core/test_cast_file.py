import contextlib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from llmnet.corrections.file import as_data, parse_cast_file, read_cast_file
from llmnet.corrections.model import Corrections
from llmnet.corrections.yaml_text import one_line
from llmnet.errors import LlmnetError
from llmnet.lang import alias_key

EVERYTHING = """\
format: 1
merge:
  - [Miss Taylor, Mrs. Weston]
split:
  - [Mr. Knightley, Mr. John Knightley]
rename: {Zoë: Zoë O’Hara}
drop: [Hartfield]
gender: {Emma: female}
narrator: {1-3: Lockwood, 4: Nelly}
text: 0123
mentions: {1204: Emma, 1377: null}
assign:
  - {name: Catherine, chapters: 18-34, to: Cathy}
  - name: the monster, the fiend
    within: 10 – 90
    new: The Creature
speaker: {at: 1204, to: Emma, addressee: null}
places:
  merge: [[Donwell, the Abbey]]
  setting: {Hartfield: indoor}
"""
EXPECTED = [
    ("merge", ["Miss Taylor", "Mrs. Weston"]),
    ("split", ["Mr. Knightley", "Mr. John Knightley"]),
    ("rename", {"Zoë": "Zoë O’Hara"}),
    ("drop", "Hartfield"),
    ("gender", {"Emma": "female"}),
    ("narrator", {"1-3": "Lockwood"}),
    ("narrator", {"4": "Nelly"}),
    ("mentions", {1204: "Emma"}),
    ("mentions", {1377: None}),
    ("assign", {"name": "Catherine", "chapters": "18-34", "to": "Cathy"}),
    ("assign", {"name": ["the monster", "the fiend"], "within": "10-90", "new": "The Creature"}),
    ("speaker", {"at": 1204, "to": "Emma", "addressee": None}),
    ("places.merge", ["Donwell", "the Abbey"]),
    ("places.setting", {"Hartfield": "indoor"}),
]


def listed(corrections):
    return [(entry.section, entry.data) for entry in corrections.entries]


def parse(source):
    return listed(parse_cast_file(source).corrections)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_section_however_it_is_saved(tmp_path, encoding, line_end):
    (tmp_path / "cast.yaml").write_bytes(EVERYTHING.replace("\n", line_end).encode(encoding))
    file = read_cast_file(tmp_path / "cast.yaml")
    assert (listed(file.corrections), file.text_hash) == (EXPECTED, "0123")
    assert file.corrections.entries[0].line == 3


@pytest.mark.parametrize(
    "source",
    [
        "merge: [Miss Taylor, Mrs. Weston]",
        "merge: Miss Taylor, Mrs. Weston",
        "```yaml\nmerge: [[Miss Taylor, Mrs. Weston]]\n```",
        "merge:[[Miss Taylor,Mrs. Weston]]",
        "merge:\n- Miss Taylor, Mrs. Weston",
        "merge:\n  - Miss Taylor\n  - Mrs. Weston",
        "merge:\n  - - Miss Taylor\n    - Mrs. Weston\n  -",
        "merge:\n\t- [Miss Taylor,\tMrs. Weston]",
        "merge:\n\xa0\xa0– [“Miss Taylor”, ‘Mrs.\xa0Weston’]",
        " Merge: [[Miss  Taylor, Mrs. Weston,]]  # the same woman\ndrop:",
        "---\nmerge: []\n---\nmerge: [[Miss Taylor, Mrs. Weston]]\nmerge: [[Miss Taylor, Mrs. Weston]]",
    ],
)
def test_a_merge_as_people_type_it(source):
    assert parse(source)[0] == parse(source)[-1] == EXPECTED[0]


def test_names_that_yaml_would_take_for_something_else():
    names = ("No", "Yes", "On", "007", "1e3", "Null", "O’Brien", "Smith, Jr.")
    assert parse("drop: [No, Yes, On, 007, 1e3, Null, O’Brien, “Smith, Jr.”]") == [("drop", name) for name in names]


def test_a_repeated_section_adds_to_the_first():
    entries = parse("drop: [A]\nplaces: {drop: [B]}\ndrop: [C]\nplaces:\n drop: [D]\ngender:\n- A: Female")
    assert entries[:4] == [("drop", "A"), ("places.drop", "B"), ("drop", "C"), ("places.drop", "D")]
    assert entries[4:] == [("gender", {"A": "female"})]


def test_a_mention_with_no_value_is_nobodys():
    assert parse("mentions: {12:, 14:}") == [("mentions", {12: None}), ("mentions", {14: None})]


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("drop: [A]\nmrege: [[A, B]]", 2, "Did you mean “merge”"),
        ("places:\n  gender: {A: male}", 2, "“gender” is not known here"),
        ("gender:\n  A: femal", 2, "Did you mean “female”"),
        ("gender: {A:female}", 1, "space after the colon"),
        ("gender:\n  A: female\n  a: male", 3, "another answer for a on line 2"),
        ("rename:\n  A:", 2, "the new name"),
        ("\nmerge: [[A, B]\ndrop: [C]\n", 2, "Close each bracket"),
        ("drop: [A]\nthese are my notes\ndrop: [B]", 2, "start the line with #"),
        ("merge:\n  - [A]", 2, "two names or more"),
        ("merge:\n  - A\n  - B\n  - C\n  - D", 2, "on one line"),
        ("merge: [[A, B], [B, C]]\nsplit: [[C, A]]", 2, "merged on line 1"),
        ("narrator: {1-3: A,\n  3-5: B}", 2, "already have a narrator"),
        ("narrator: {5-3: A}", 1, "not a range"),
        ("mentions: {she: A}", 1, "not an offset"),
        ("drop: [A]\ndrop: [\x07]", 2, "control character"),
        ("colours: {}\nformat: 2", 2, "Upgrade llmnet"),
        ("assign: [{name: A}]", 1, "exactly one of `to` or `new`"),
        ("assign: [{to: A}]", 1, "Say what is meant"),
        ("assign:\n- name: A\n  chapter: 3\n  to: B", 3, "Did you mean “chapters”"),
        ("assign: [{name: A, B, to: C}]", 1, "“B” stands alone"),
        ("assign: [{name: A, within: 9-3, to: C}]", 1, "not a span"),
        ("assign: [A, B]", 1, "an entry in braces"),
        ("speaker: [{at: 12}]", 1, "does not say what to change"),
        ("drop: &loop [*loop]", 1, "a list of names"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(source, line, words):
    with pytest.raises(LlmnetError, match=rf"^cast\.yaml, line {line}: ") as raised:
        parse(source)
    assert words in str(raised.value)
    assert "\n" not in str(raised.value)


def test_as_data_is_the_inverse():
    assert parse(yaml.safe_dump(as_data(parse_cast_file(EVERYTHING).corrections, "0123"), sort_keys=False)) == EXPECTED
    assert as_data(Corrections(), "0123") == {"format": 1}


names = st.text("aNo nul:,#[]{}'\"-*&!?~é1.’“”", min_size=1, max_size=8).map(lambda name: " ".join(name.split()))


@given(st.lists(names.filter(alias_key), min_size=2, max_size=2, unique_by=alias_key))
def test_any_line_offered_for_pasting_reads_back(pair):
    source = "\n".join([one_line({"merge": [pair]}), one_line({"rename": dict([pair])}), one_line({"drop": pair})])
    assert parse(source) == [("merge", pair), ("rename", dict([pair])), *(("drop", name) for name in pair)]


pieces = ["merge", "narrator", "places", "mentions", "gender", "format", ": ", "\n", "  ", "- ", "A", "1", *'[]{},?"&*']
pieces += ["assign", "speaker", "split", "name: ", "to: ", "at: ", "chapters: ", "into: "]


@given(st.lists(st.lists(st.sampled_from(pieces), max_size=12).map("".join), min_size=20, max_size=20))
def test_nothing_typed_crashes_the_parser(sources):
    for source in sources:
        with contextlib.suppress(LlmnetError):
            assert isinstance(parse_cast_file(source).corrections, Corrections)


def test_accents_typed_apart_give_the_same_name():
    (entry,) = parse_cast_file("rename: {Zoe: Zoe\u0308}").corrections.entries
    assert entry.data == {"Zoe": "Zo\u00eb"}


def test_a_tab_among_spaces_is_named():
    with pytest.raises(LlmnetError, match=r"line 3.*one has a tab"):
        parse_cast_file("assign:\n  - name: Ada\n\t\tto: Nora\n")
