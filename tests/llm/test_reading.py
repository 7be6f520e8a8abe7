"""From passages to prompts, and from replies to mentions and graphs. No server is needed."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support_llm import unmarked

from llmnet.annotations import Mention
from llmnet.llm.prompts import load_template
from llmnet.llm.reading.align import align
from llmnet.llm.reading.chains import Chains, join_passages
from llmnet.llm.reading.passages import bracketed, cut, nested
from llmnet.llm.tasks.e2e.question import GraphQuestion, GraphReply
from llmnet.llm.tasks.inline.question import InlineQuestion, InlineReply, unwrap
from llmnet.llm.tasks.marked.question import MarkedQuestion, MarkedReply, marks_in
from llmnet.llm.usage import Usage
from llmnet.text import parse_text

PIECES = ["Anne", "Mr.", "she", "don't", "Zoë's", "[x]", "—", ",", ". ", "?", '"', "\n", "\n\n", " ", " ", "_", "李"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=200).map(lambda pieces: "It " + " ".join(pieces))
spans = st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)))


@given(texts, st.integers(20, 60))
def test_passages_cover_every_token_once_and_lead_back_to_it(text, limit):
    document = parse_text(text)
    passages = cut(document, limit)
    for parts in (passages, [half for passage in passages for half in passage.halves() or [passage]]):
        assert [i for part in parts for i in range(part.first, part.last)] == list(range(len(document.words)))
    for passage in passages:
        assert passage.context <= passage.first < passage.last <= passage.first + limit
        for index in range(passage.context, passage.last):
            span = int(document.starts[index]), int(document.ends[index])
            assert not document.words[index].isalpha() or passage.in_book(passage.in_text(span)) == span


def test_passages_end_at_paragraphs_and_are_even():
    document = parse_text("\n\n".join(["She came in. He went out, and it rained."] * 30))
    passages = cut(document, 100)
    assert all(passage.first in document.paragraphs for passage in passages)
    assert {passage.last - passage.first for passage in passages} <= {84, 96}


def test_one_endless_paragraph_is_cut_at_sentences():
    document = parse_text("She came in. He went out, and it rained. " * 300)
    assert all(
        passage.first in document.sentences and passage.last - passage.first <= 100 for passage in cut(document, 100)
    )


@given(spans)
def test_brackets_are_read_back(wanted):
    text, marks = "abcdefghijklmnopqrst", nested(wanted)
    plain, wrapped = unwrap(bracketed(text, [(span, number) for number, span in enumerate(marks)]))
    assert (plain, sorted(wrapped, key=lambda mark: mark[1])) == (text, [(span, n) for n, span in enumerate(marks)])


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")))
def test_aligned_words_are_equal_and_in_order(source, copy):
    pairs = list(align(source, copy).items())
    assert all(copy[there] == source[here] for there, here in pairs)
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(pairs))


@given(st.sets(st.integers(0, 299), max_size=30), st.sets(st.integers(0, 299), max_size=30))
def test_alignment_finds_every_word_that_was_kept(dropped, doubled):
    source = [str(number) for number in range(300)]
    copy = [word for n in range(300) if n not in dropped for word in ([str(n), "added"] if n in doubled else [str(n)])]
    assert set(align(source, copy).values()) == set(range(300)) - dropped


def test_alignment_of_a_long_repetitive_text():
    source = ["she", "said", "no"] * 50_000
    assert len(align(source, [word if n % 50 else "yes" for n, word in enumerate(source)])) > 0.9 * len(source)


def marked(text, *characters):
    """The mentions for a text written with its marks and a reply of (names, numbers), and what was dropped."""
    plain, marks = unmarked(text)
    document = parse_text(plain)
    (passage,) = cut(document)
    task = MarkedQuestion(passage, marks_in(passage, sorted(marks.values())), load_template("marked"))
    reply = {"characters": [{"names": names, "gender": "female", "mentions": own} for names, own in characters]}
    return shown(document, task.read(MarkedReply(**reply)))


def shown(document, chains):
    return [(document.text[m.start : m.end], m.kind, m.chain) for m in chains.mentions], chains.dropped


def test_a_name_mention_spans_the_name_with_its_title():
    text = "[Poor Miss Vane]0 saw [[Anne]2's father]1, Mr. [Orde]3, and [the Hatter]4. [She]5 left [Dr. Pell]6."
    people = (["Miss Vane"], [0, 5]), (["Anne's"], [2]), (["Mr Orde"], [1, 3]), (["the Hatter"], [4]), (["Pell"], [6])
    assert marked(text, *people) == (
        [
            ("Miss Vane", "name", 0),
            ("Anne", "name", 1),
            ("Anne's father", "nominal", 2),
            ("Mr. Orde", "name", 2),
            ("Hatter", "name", 3),
            ("She", "pronoun", 0),
            ("Dr. Pell", "name", 4),
        ],
        Usage(),
    )


def test_what_does_not_fit_the_passage_is_dropped_and_counted():
    mentions, dropped = marked(
        "[Anne]0 met [her]1 aunt.", (["Anne", "Mrs. Ashby", "her", "aunt", ""], [0, 7, -1]), ([], [0, 1])
    )
    assert mentions == [("Anne", "name", 0), ("her", "pronoun", 1)]
    assert dropped == Usage(dropped_names=4, dropped_numbers=3)


def test_a_name_that_the_marks_missed_is_found_at_each_place_where_it_is_one():
    text = "Then Will came, and Will sat. Will you go? I will. So Mrs. Orde met Orde at Orde Hall."
    mentions, _ = marked(text, (["Will"], []), (["Orde"], []))
    assert mentions == [("Will", "name", 0), ("Will", "name", 0), ("Orde", "name", 1)]


def test_a_shared_name_goes_by_its_marks_and_a_mark_passed_over_stays_out():
    mentions, _ = marked("So [Lee]0 met [Lee]1 in [Lee]2, said Lee.", (["Lee"], [0]), (["Lee"], [1]))
    assert [chain for *_, chain in mentions] == [0, 1, None]


def inline(source, text, *names, pronouns=()):
    document = parse_text(source)
    characters = [{"id": number, "names": [name], "gender": "unknown"} for number, name in enumerate(names)]
    reply = InlineReply(characters=characters, text=text, pronouns=pronouns)
    return shown(document, InlineQuestion(cut(document)[0], load_template("inline")).read(reply))


def test_inline_ignores_what_the_model_changed():
    source = "“Come—now,” said Mr.\nOrde to _Anne_, and in the end she came to the old door of the mill."
    copy = '"Come, now" [he]0 said [Mr Orde]0 too [Anne]1 and in the end [she]1 came to [the]9 old door of the [mill'
    mentions, dropped = inline(source, copy, "Mr. Orde", "Anne")
    assert mentions == [("Mr.\nOrde", "name", 0), ("Anne", "name", 1), ("she", "pronoun", 1)]
    assert dropped == Usage(dropped_numbers=2)


@pytest.mark.parametrize(
    ("source", "copy", "name", "pronoun"),
    [
        (
            "Il crut qu'Hélène dormait, mais elle lisait.",
            "Il crut qu'[Hélène]0 dormait, mais [elle]0 lisait.",
            "Hélène",
            "elle",
        ),
        ("那天宝玉来了，他很高兴。", "那天[宝玉]0来了，[他]0很高兴。", "宝玉", "他"),
        ("Пришла Анна, и она села.", "Пришла [Анна]0, и [она]0 села.", "Анна", "она"),
    ],
)
def test_inline_in_other_languages(source, copy, name, pronoun):
    assert inline(source, copy, name, pronouns=[pronoun])[0] == [(name, "name", 0), (pronoun, "pronoun", 0)]


@pytest.mark.parametrize("kept", [0, 200, 900])
def test_a_copy_that_leaves_much_out_is_invalid(kept):
    words = [f"w{number}" for number in range(1000)]
    with pytest.raises(ValueError, match="whole passage"):
        inline(" ".join(words), " ".join(words[:kept]) + " ...")


def chains_of(*passages):
    """The joined chain at each position, from passages of (start, {position: (kind, chain)})."""
    parts = [Chains(start, [Mention(at, at + 1, *own[at]) for at in own], Usage()) for start, own in passages]
    mentions = join_passages(parts)
    assert len({mention.start for mention in mentions}) == len(mentions)
    numbers = {}
    return [numbers.setdefault(mention.chain, len(numbers)) for mention in mentions]


def test_chains_continue_through_the_context_but_a_pronoun_fuses_no_two_names():
    name, pronoun = ("name", 0), ("pronoun", 0)
    first = (0, {1: name, 5: pronoun})
    assert chains_of(first, (10, {12: pronoun})) == [0, 0, 1]
    assert chains_of(first, (10, {5: pronoun, 12: pronoun})) == [0, 0, 0]
    assert chains_of(first, (10, {1: name, 12: name})) == [0, 0, 0]
    assert chains_of(first, (10, {5: pronoun, 12: name})) == [0, 0, 1]
    assert chains_of(first, (10, {5: pronoun, 12: pronoun}), (20, {12: pronoun, 22: name})) == [0, 0, 0, 1]


def test_a_graph_keeps_only_what_fits_the_passage():
    document = parse_text("I saw ANNE and Mr Orde at the gate, and they were talking of the rain.")
    vertices = [
        (7, ["Anne", "Anne Shirley"], False),
        (8, ["Mr. Orde"], False),
        (9, ["Mrs. Ashby"], False),
        (1, [], True),
    ]
    edges = [(8, 7, 3), (7, 8, 3), (7, 9, 1), (7, 7, 1), (7, 5, 1), (8, 1, 0), (8, 1, 10**9), (1, 7, 2)]
    reply = GraphReply(
        characters=[{"id": n, "names": names, "gender": "unknown", "narrator": own} for n, names, own in vertices],
        edges=[dict(zip(("source", "target", "weight"), edge, strict=True)) for edge in edges],
    )
    graph, dropped = GraphQuestion(cut(document)[0], load_template("e2e"), 32, "tokens").read(reply)
    assert [character.aliases for character in graph.characters] == [("ANNE",), ("Mr Orde",), ()]
    assert (graph.edges, dropped) == (((0, 1, 3), (0, 2, 2)), Usage(dropped_names=2, dropped_edges=6))
