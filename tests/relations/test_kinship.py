"""Kinship from the text."""

from dataclasses import replace

import pytest
from support_cast import annotated, named
from support_core import table
from support_relations import FAMILY, STORY, by_rule, facts

import llmnet
from llmnet.annotations import Mention
from llmnet.cast import build_cast
from llmnet.cast.build import correct
from llmnet.cast.inference import infer
from llmnet.relations.cues import find_cues
from llmnet.relations.people import People
from llmnet.relations.referents import with_kin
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
        ("[Mr. Lee|3m] and [Mrs. Lee|2f] came, and Mr. and [Mrs. Lee|2f] went.", ("Tom", "spouse", "Jane", "name")),
        ("[Ann|1f] loved [Jane|2f] like [her|1f] own sister.", None),
        ("[Jane|2f] was not [Tom|3m]'s wife.", None),
        ("[Ann|1f] told [her|1f] mother [Tom|3m] was ill.", None),
    ],
)
def test_a_phrase_joins_the_right_two(marked, expected):
    document, annotations = annotated(KNOWN + marked)
    people = People(document, build_cast(document, annotations))
    names = [character.aliases[0] for character in people.characters]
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


def test_known_kin_settle_her_father_and_are_no_evidence_for_themselves():
    document = parse_text(STORY + "\nAgnes missed her father.\n")
    start = document.text.rindex("her father")
    annotations = by_rule(document)
    added = (Mention(start, start + 3, "pronoun", 2, "female"), Mention(start, start + 10, "nominal"))
    inferred = infer(document, replace(annotations, mentions=annotations.mentions + added))
    unresolved = replace(inferred.voices, owners=(*inferred.voices.owners[:-1], None))
    cast = correct(with_kin(replace(inferred, voices=unresolved, annotations=replace(annotations, weak_chains=True))))
    assert added[1] in named(cast, "Mr. Hale").mentions
    assert find_cues(People(document, cast))[-1].link == ""


def test_a_wife_is_not_taken_for_a_sister():
    text = "[Mrs. Hurst|1f] sat by [Mr. Hurst|2m], [her|1f] brother. " * 6
    assert "sibling" not in [relation.relation for relation in llmnet.pipeline.assemble(*annotated(text)).relations]
