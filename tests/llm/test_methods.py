"""Each method from a book to its result, with the real bundled model unless a test replaces it."""

import pytest
from support_llm import MODEL, by_titles, completion, in_full
from support_llm_gold import straight, through_server

import llmnet
from llmnet import cascade
from llmnet.annotations import Annotations, Decision, Mention
from llmnet.datasets.litbank_gold import load_gold
from llmnet.errors import UsageError
from llmnet.llm.session import DryRun
from llmnet.llm.settings import LLMSettings
from llmnet.llm.tasks.spatial.texts import label_pairs
from llmnet.methods import annotate, choose_method
from llmnet.text import parse_text

GERMAN = "Als Miss Vane nach Hause kam, war es schon dunkel, und sie fand Mr. Orde nicht mehr in der Stube. " * 20


@pytest.fixture
def options(server):
    return {"model": MODEL, "api_base": server.url}


def test_llm_coref_writes_the_same_files_as_the_cascade(story, options, server, tmp_path):
    server.answer = in_full
    llmnet.extract(story, tmp_path / "cascade")
    result = llmnet.extract(story, tmp_path / "llm", **options)
    assert {path.name for path in (tmp_path / "llm").iterdir()} == {
        path.name for path in (tmp_path / "cascade").iterdir()
    }
    assert {"Mr. Harcourt", "Mrs. Harcourt"} <= {character.name for character in result.cast.characters}
    assert result.annotations.gaps == ()
    assert result.weights and result.geography.places
    assert (result.run["method"], result.run["prompt"], result.run["model"]) == ("llm-coref", "marked", MODEL)


def test_llm_e2e_adds_up_the_passages_graphs_and_tells_the_window(book, options, server):
    book.write_text(book.read_text("utf-8").replace("Mr. Pell", "Mr. Orde"), "utf-8")
    result = llmnet.extract(book, method="llm-e2e", window=17, **options)
    assert {frozenset(pair): weight for pair, weight in result.weights.items()} == {
        frozenset({"mrs-ashby", "mr-orde"}): 2,
        frozenset({"miss-vane", "mr-orde"}): 4,
    }
    assert "at most 17 tokens" in server.calls[0].prompt


def test_another_language_gets_the_inline_prompt_and_no_bundled_model(options, server):
    result = llmnet.extract(parse_text(GERMAN), **options)
    assert [call.kind for call in server.calls] == ["inline"] and len(result.weights) == 1
    assert result.run["weights"] is None
    for wrong in ({"prompt": "marked"}, {"method": "hybrid"}, {"places": "llm"}):
        with pytest.raises(UsageError, match="not English"):
            llmnet.extract(parse_text(GERMAN), **options, **wrong)


def test_without_coreference_only_names_are_kept(book, options, plain_cascade):
    assert {mention.kind for mention in llmnet.extract(book, coref=False, **options).annotations.mentions} == {"name"}


@pytest.mark.parametrize(
    ("method", "model", "more"),
    [
        ("llm", "m", {}),
        ("hybrid", None, {}),
        ("cascade", "m", {}),
        (None, None, {"places": "llm"}),
        ("llm-e2e", "m", {"places": "llm"}),
        ("llm-e2e", "m", {"coref": False}),
    ],
)
def test_options_that_disagree_are_refused(method, model, more):
    with pytest.raises(UsageError):
        choose_method(method, model and LLMSettings(model=model), **more)


def test_a_users_own_extractor_is_run():
    def nobody(document):
        return Annotations()

    assert annotate(parse_text("It rained."), method=nobody).provenance.method == "nobody"


@pytest.mark.parametrize("words", [None, 400], ids=["whole", "merged"])
def test_the_plumbing_loses_little_of_the_gold(data, monkeypatch, words):
    monkeypatch.setattr(cascade, "annotate_given", lambda document, mentions, **options: Annotations(mentions))
    golds = load_gold(data / "litbank", "dev")
    bound = straight(golds)
    inline, inline_size = through_server(golds, prompt="inline", sloppy=True, passage_words=words)
    marked, marked_size = through_server(golds, prompt="marked", passage_words=words)
    assert inline >= bound - 2 and marked >= bound - 10
    assert inline_size >= 5 * marked_size


def test_places_are_asked_for_only_on_request_with_one_request_for_a_passage(story, options, server):
    server.answer = in_full
    bundled = llmnet.extract(story, **options)
    passages = len(server.calls) - 1
    assert [call.kind for call in server.calls] == ["marked"] * passages + ["hybrid"]
    with pytest.raises(DryRun, match=f"{2 * passages + 1} requests"):
        llmnet.extract(story, places="llm", dry_run=True, prompt="inline", **options)
    asked = llmnet.extract(story, places="llm", **options)
    assert [call.kind for call in server.calls[passages + 1 :]] == ["spatial"] * passages
    assert [(p.person, p.place) for p in asked.annotations.pairs] == [
        (p.person, p.place) for p in bundled.annotations.pairs
    ]
    assert {pair.labels.relation for pair in asked.annotations.pairs} == {"IN"}
    assert set(asked.run["prompts"]) == {"marked", "hybrid", "spatial"}


def test_pairs_are_marked_split_asked_again_and_left_uncovered(options, server):
    pairs = [((0, 3), (11, 20)), ((11, 14), (11, 20))]

    def answer(call):
        if "Leeds" in call.passage:
            return {"pairs": []}
        return completion("{", "length") if "1. " in call.part("pairs") else by_titles(call)

    server.answer = answer
    items = [("Ann was in her house.", pairs), ("No one.", []), ("Tom left Leeds.", [((0, 3), (9, 14))])]
    labels, usage = label_pairs(items, LLMSettings(concurrency=1, **options))
    assert server.calls[0].passage == "[Ann]P0 was in [[her]P1 house]L0."
    assert [[label and label.relation for label in own] for own in labels] == [["IN", "IN"], [], [None]]
    assert usage.requests == len(server.calls) == 5
    assert "these ids have none: 0" in server.calls[-1].body["messages"][-1]["content"]


def change(action, *names, gender=None, chapters=None):
    return {"reason": "It is  so.", "action": action, "names": names, "gender": gender, "chapters": chapters}


@pytest.fixture
def names_alone(plain_cascade, monkeypatch):
    def names(document, **options):
        spans = [(m.start, m.end) for m in cascade.candidates(document) if m.end - m.start > 3]
        return Annotations(tuple(Mention(*span, "name") for span in spans))

    monkeypatch.setattr(cascade, "annotate", names)


def test_hybrid_reviews_the_cast_in_one_request_and_the_user_has_the_last_word(
    book, options, server, names_alone, tmp_path
):
    changes = [change("merge", "miss vane", "Mrs Ashby"), change("drop", "Mr. Pell", "Mr. Nobody")]
    changes += [
        change("merge", "Mr. Orde", "Colm"),
        change("gender", "Mr. Orde"),
        change("narrator", "Mr. Orde", chapters="2-9"),
    ]
    server.answer = lambda call: {"changes": changes}
    result = llmnet.extract(book, tmp_path / "out", method="hybrid", **options)
    (call,) = server.calls
    assert "* Miss Vane (2, ch. 2-3) | female | 2" in call.part("cast") and "[Mrs. Ashby] met" in call.part("cast")
    assert result.annotations.decisions == (
        Decision("merge", ("Miss Vane", "Mrs. Ashby"), "", "It is so."),
        Decision("drop", ("Mr. Pell",), "", "It is so."),
    )
    assert (result.run["usage"]["dropped_names"], result.run["usage"]["dropped_numbers"]) == (2, 2)
    assert len(result.cast.characters) == 2 and "It is so." in (tmp_path / "out" / "review.md").read_text("utf-8")

    (tmp_path / "out" / "cast.yaml").write_text("split: [[Miss Vane, Mrs. Ashby]]\n", encoding="utf-8")
    assert len(llmnet.extract(book, tmp_path / "out", method="hybrid", **options).cast.characters) == 3
    assert len(server.calls) == 1


def test_a_refused_review_leaves_the_cascades_cast_and_says_so(book, options, server, names_alone):
    server.answer = lambda call: completion(None, "content_filter")
    result = llmnet.extract(book, method="hybrid", **options)
    assert len(result.cast.characters) == 4 and [gap["step"] for gap in result.run["not_covered"]] == ["cast review"]


def test_hybrid_sends_at_most_a_tenth_of_llm_corefs_tokens_even_with_a_huge_cast(options, server, names_alone):
    surnames = [f"{a}{b}{c}ton" for a in "BDFGHKLMNP" for b in "aeiou" for c in "lmnrst"]
    line = "And then Mr. {} came to the door of the house, and he said that it was a very fine day for a walk."
    document = parse_text("\n\n".join(line.format(surnames[n % 300]) for n in range(2400)))
    sent = []
    for method in ("hybrid", "llm-coref"):
        with pytest.raises(DryRun) as dry:
            annotate(document, method=method, llm=LLMSettings(dry_run=True, **options))
        words = str(dry.value).replace(",", "").split()
        sent.append(int(words[words.index("input") - 1]) + int(words[words.index("output") - 1]))
    assert 10 * sent[0] <= sent[1]
