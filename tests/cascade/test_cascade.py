import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

import llmnet
from llmnet import cascade
from llmnet.cascade import inputs, reading
from llmnet.cascade.model import FILES, weights_folder
from llmnet.cascade.reading import Found
from llmnet.cascade.vote import settle
from llmnet.errors import LlmnetError
from llmnet.pairs import REACH, candidate_pairs, near_pairs
from llmnet.text import parse_text, read_book


@pytest.fixture(scope="module")
def document(story):
    return read_book(story)


@pytest.fixture(scope="module")
def annotations(document):
    return cascade.annotate(document)


def test_the_weights_are_under_50_mb():
    assert sum((weights_folder() / name).stat().st_size for name in FILES) < 50_000_000


def test_names_are_read_from_context_not_from_capitals():
    text = "Brell opened the door and smiled at his sister. On Monday he had come back from Oxford with a cold."
    found = cascade.annotate(parse_text(text))
    assert [text[m.start : m.end] for m in found.mentions if m.kind == "name"] == ["Brell"]
    assert "Oxford" in [text[place.start : place.end] for place in found.places]


def test_a_pronoun_passes_over_a_nearer_name_of_the_other_gender():
    text = "Margaret had walked all the way from the station with Mr. Dunn, and she was very tired."
    chains = {text[m.start : m.end]: m.chain for m in cascade.annotate(parse_text(text)).mentions}
    assert chains["she"] == chains["Margaret"] != chains["Mr. Dunn"]


def test_without_coreference_only_names_remain(document, annotations):
    names = cascade.annotate(document, coref=False, places=False)
    assert [(m.start, m.end) for m in names.mentions] == [
        (m.start, m.end) for m in annotations.mentions if m.kind == "name"
    ]
    assert not names.places


def test_the_number_of_threads_changes_nothing(document, monkeypatch):
    monkeypatch.setattr(reading, "STRETCH", 500)
    assert cascade.annotate(document, threads=1) == cascade.annotate(document, threads=3)


def test_chains_cross_from_one_stretch_to_the_next(document, annotations, monkeypatch):
    monkeypatch.setattr(reading, "STRETCH", 150)
    pieces = cascade.annotate(document)
    assert len({m.chain for m in pieces.mentions}) < 1.2 * len({m.chain for m in annotations.mentions})


def test_the_same_story_gives_the_same_network_in_any_form(story, tmp_path):
    paragraphs = [" ".join(part.split()) for part in story.read_text(encoding="utf-8").split("\n\n")]
    forms = {
        "utf-16": "\r\n\r\n".join(paragraphs),
        "cp1252": "\n\n".join(textwrap.fill(part, 41, break_on_hyphens=False) for part in paragraphs),
    }
    expected = llmnet.extract(story).weights
    for encoding, text in forms.items():
        (tmp_path / "story.txt").write_bytes(text.encode(encoding))
        assert llmnet.extract(tmp_path / "story.txt").weights == expected


def test_given_mentions_are_kept_and_paired(document, annotations):
    names = [mention for mention in annotations.mentions if mention.kind == "name"]
    given = cascade.annotate_given(document, names)
    assert list(given.mentions) == names
    assert {pair.person for pair in given.pairs} <= {(m.start, m.end) for m in names}
    assert {q.speaker for q in given.quotations} - {None} <= {(m.start, m.end) for m in names}
    assert given.pairs


def test_pairs_are_the_candidates_and_are_labelled_alike_alone(document, annotations):
    people, places = ([(m.start, m.end) for m in part] for part in (annotations.mentions, annotations.places))
    pairs = [(pair.person, pair.place) for pair in annotations.pairs]
    assert set(pairs) == set(candidate_pairs(document, people, places))
    assert cascade.label_pairs(document, pairs) == [pair.labels for pair in annotations.pairs]


def test_text_that_is_not_english_is_refused():
    with pytest.raises(LlmnetError, match="--model"):
        cascade.annotate(parse_text("Der alte Mann ging langsam über die Straße und sah sich nicht um. " * 20))


def test_a_folder_without_weights_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("LLMNET_WEIGHTS", str(tmp_path))
    with pytest.raises(LlmnetError, match="lacks encoder"):
        cascade.model_id()


def test_the_whole_book_decides_what_a_name_is():
    words = "Orley . Orley . Orley . Orley . Orley".split()
    place, person = [0.05, 0, 0, 0.95, 0, 0], [0.2, 0.7, 0, 0.1, 0, 0]
    found = [
        Found((i, i + 1), int(np.argmax(p)), p, [0.5, 0.5, 0], []) for i, p in enumerate([place] * 7) if i % 2 == 0
    ]
    found[0] = found[0]._replace(label=inputs.NAME, classes=person)
    assert [(m.span[0], m.label) for m in settle(words, found)][:4] == [(i, inputs.FAC) for i in (0, 2, 4, 6)]


SPANS = st.lists(st.tuples(st.integers(0, 60), st.integers(1, 6)).map(lambda s: (s[0], s[0] + s[1])), max_size=12)


@given(SPANS, SPANS)
def test_near_pairs_equal_brute_force(people, places):
    expected = {
        (i, j)
        for i, (a, b) in enumerate(people)
        for j, (c, d) in enumerate(places)
        if 0 < c - (b - 1) <= REACH or 0 < a - (d - 1) <= REACH
    }
    assert set(near_pairs(inputs.as_spans(people), inputs.as_spans(places))) == expected


@pytest.fixture(scope="module")
def vocabulary():
    return inputs.Vocabulary(Tokenizer.from_file(str(weights_folder() / "tokenizer.json")))


@given(st.lists(st.tuples(st.text(min_size=1, max_size=60), st.integers(1, 200)), min_size=1, max_size=8))
def test_windows_cover_every_word_once(vocabulary, sentences):
    words = [word for word, length in sentences for _ in range(length)]
    number = np.repeat(np.arange(len(sentences)), [length for _, length in sentences])
    windows = vocabulary.windows(inputs.Passage(words, number, number, number * 0 - 1, inputs.as_spans([])))
    assert sum(len(window.firsts) for window in windows) == len(words)
    assert all(len(window.pieces) == len(window.shapes) <= inputs.WINDOW + 2 for window in windows)


@pytest.mark.parametrize("name", ["Ha-eun", "Pao-ch'ai", "Mori-sensei", "X-203", "al-Mansur", "Agent 12"])
def test_names_of_any_shape_are_found(name):
    text = f'The door opened and {name} came in.\n\n"You are late," said Anna.\n\n"I know," {name} said, and sat down.'
    found = cascade.annotate(parse_text(text)).mentions
    assert [text[m.start : m.end] for m in found if m.kind == "name"] == [name, "Anna", name]


@pytest.mark.parametrize(("whole", "expected"), [(0.3, [[0, 2]]), (0.01, [[0, 1], [1, 2]])])
def test_names_that_touch_are_one_if_the_model_allows_it(whole, expected):
    document, grid = parse_text("Sakaki Noboru ran"), np.zeros((3, inputs.MAX_WIDTH, 6), dtype=np.float32)
    grid[[0, 1, 0], [0, 0, 1], inputs.NAME] = 0.9, 0.7, whole
    grid[..., inputs.NONE] = 1 - grid[..., inputs.NAME]
    stretch = reading.Stretch(inputs.passage_of(document, inputs.as_spans([]), 0, 3), 0, 0, 3)
    assert reading._mentions(stretch, grid, reading.LIKELY, None)[0].tolist() == expected


def _settled(text, *more):
    """The phrases that stand in a text that follows six sure uses of the name Orley."""
    words, sure = ["Orley", "ran"] * 6 + text.split(), [0, 1.0, 0, 0, 0, 0]
    found = [Found((i, i + 1), inputs.NAME, sure, [0, 1, 0], []) for i in range(0, 12, 2)]
    found += [Found((12 + a, 12 + b), int(np.argmax(p[1:])) + 1, p, [0, 1, 0], []) for a, b, p in more]
    return [" ".join(words[slice(*m.span)]) for m in settle(words, found)][6:]


def test_the_vote_finds_the_uses_of_a_name_that_the_model_missed():
    place, doubtful = [0, 0, 0, 1, 0, 0], [0.7, 0.3, 0, 0, 0, 0]
    assert _settled("thanks , Orley-san and ORLEY") == ["Orley-san", "ORLEY"]
    assert _settled("the Tinker Orley", (1, 3, doubtful)) == ["Orley"]
    assert _settled("at Orley 's mill", (1, 4, place)) == ["Orley", "Orley 's mill"]
    assert _settled("at Orley 's Mill", (1, 4, place)) == ["Orley 's Mill"]


def test_a_dash_typed_as_a_hyphen_makes_no_new_name():
    sure = [0, 1.0, 0, 0, 0, 0]
    assert _settled("it was Orley-you know , you do", (2, 3, sure)) == []
    assert _settled("it was Orley-jun you know", (2, 3, sure)) == ["Orley-jun"]
