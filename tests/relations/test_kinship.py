"""Kinship from the text."""

import pytest
from support_cast import annotated
from support_core import table
from support_relations import FAMILY, STORY, by_rule, facts

import llmnet
from llmnet.cast import build_cast
from llmnet.relations.cues import find_cues
from llmnet.relations.people import People
from llmnet.text import parse_text

KNOWN = "[Ann|1f] met [Jane|2f] and [Tom|3m]. Then [Ann|1f] left [Jane|2f] with [Tom|3m]. "


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Ann|1f] called [her|1f] dear sister [Jane|2f].", ("Ann", "sibling", "Jane", "name")),
        ("[Tom|3m], [Ann|1f]'s father, came in.", ("Ann", "parent", "Tom", "apposed")),
        ("[Tom|3m] kissed [his|3m] wife, [Jane|2f], and left.", ("Tom", "spouse", "Jane", "apposed")),
        ("[Jane|2f] was the eldest daughter of [Tom|3m].", ("Tom", "child", "Jane", "stated")),
        ("[Tom|3m] had married [Jane|2f].", ("Tom", "spouse", "Jane", "married")),
        ("[Tom|3m] would never marry [Jane|2f].", ("Tom", "spouse", "Jane", "courted")),
        ("[Ann|1f] loved [Jane|2f] like [her|1f] own sister.", None),
        ("[Jane|2f] was not [Tom|3m]'s wife.", None),
        ("[Ann|1f] told [her|1f] mother [Tom|3m] was ill.", None),
    ],
)
def test_a_phrase_joins_the_right_two(marked, expected):
    document, annotations = annotated(KNOWN + marked)
    people = People(document, build_cast(document, annotations))
    names = [character.name for character in people.characters]
    found = [(names[c.possessor], c.term.role, names[c.relative], c.link) for c in find_cues(people) if c.link]
    assert found == [expected] * bool(expected)


def test_a_family_is_found_with_its_passages(tmp_path):
    result = llmnet.extract(parse_text(STORY), tmp_path, method=by_rule)
    assert facts(result) == FAMILY
    rows = table(tmp_path / "relations.csv")
    assert list(rows[0])[:6] == ["source", "target", "relation", "confidence", "start", "end"]
    words = {
        "parent": ("father", "mother", "son", "daughter"),
        "spouse": ("wife", "husband", "married"),
        "sibling": ("sister", "brother"),
    }
    for row in rows:
        assert 0.5 <= float(row["confidence"]) < 1
        assert any(word in STORY[int(row["start"]) : int(row["end"])].lower() for word in words[row["relation"]]), row
    assert len(rows) == len(FAMILY)


def test_strangers_are_no_kin():
    text = "[Miss Avery|1f] met [Mr. Finch|2m] at the gate. [Mr. Finch|2m] bowed to [Miss Avery|1f]. " * 5
    assert llmnet.pipeline.assemble(*annotated(text)).relations == ()
