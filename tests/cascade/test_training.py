from copy import deepcopy

import pytest
from support_llm import MODEL, Server
from typer.testing import CliRunner

import llmnet
from llmnet import cascade
from llmnet.annotations import PairLabels
from llmnet.cascade.inputs import FEMALE, MALE, NAME, Vocabulary
from llmnet.cascade.model import FILES, weights_folder
from llmnet.cli import app
from llmnet.datasets.litbank import TEST_BOOKS, split_of
from llmnet.datasets.mobility import LabelledPair, load_pairs
from llmnet.datasets.pdnc import DEV_NOVELS
from llmnet.errors import LlmnetError
from llmnet.progress import silent
from llmnet.text import parse_text, read_book
from llmnet.training.examples import contemporary, from_pair, model_labels, name_within
from llmnet.training.recipe import Recipe

TEXT = "Poor Miss Vale went into the garden , and she sat down there .\nThen Hugh came , and he was glad of it .\n"
ANNOTATIONS = """\
MENTION\tT1\t0\t0\t0\t2\tPoor Miss Vale\tPER\tPROP
MENTION\tT2\t0\t5\t0\t6\tthe garden\tFAC\tNOM
MENTION\tT3\t0\t9\t0\t9\tshe\tPER\tPRON
MENTION\tT4\t1\t1\t1\t1\tHugh\tPER\tPROP
MENTION\tT5\t1\t5\t1\t5\the\tPER\tPRON
COREF\tT1\tVale-0
COREF\tT3\tVale-0
COREF\tT4\tHugh-1
COREF\tT5\tHugh-1
"""


@pytest.fixture(scope="module")
def run():
    pytest.importorskip("torch", reason="needs the extra `train`")
    pytest.importorskip("onnx", reason="needs the extra `train`")
    return pytest.importorskip("llmnet.training.run", reason="needs the extra `train`")


@pytest.fixture(scope="module")
def encoder(run, tmp_path_factory):
    """A tiny BERT with random weights and the bundled vocabulary."""
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    config = BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    BertModel(config).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_file=str(weights_folder() / "tokenizer.json")).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def own(tmp_path):
    folder = tmp_path / "mine" / "coref" / "tsv"
    folder.mkdir(parents=True)
    (folder / "tale.txt").write_text(TEXT, encoding="utf-8")
    (folder / "tale.ann").write_text(ANNOTATIONS, encoding="utf-8")
    return tmp_path / "mine"


def test_a_model_learns_a_users_annotations(encoder, own, tmp_path, monkeypatch):
    options = ["--annotations", own, "--only-mine", "--encoder", encoder, "--layers", 1, "--epochs", 120]
    options += ["--texts", own / "coref", "--keep", 0.6]
    result = CliRunner().invoke(app, ["train", "-o", str(tmp_path / "weights"), *map(str, options)])
    assert result.exit_code == 0, result.output
    monkeypatch.setenv("LLMNET_WEIGHTS", str(tmp_path / "weights"))
    chains = {TEXT[m.start : m.end]: m.chain for m in cascade.annotate(parse_text(TEXT)).mentions}
    assert chains["Miss Vale"] == chains["she"] != chains["Hugh"] == chains["he"]


@pytest.mark.parametrize(("stop", "rest"), [("Epoch 2 of 3", [2, 1, 2, 0, 1, 2]), ("Distilling", [0, 2])])
def test_an_interrupted_run_ends_with_the_same_weights(run, encoder, own, tmp_path, monkeypatch, stop, rest):
    def interrupt(step, done, total):
        if (step, done) == (stop, 1):
            raise KeyboardInterrupt

    monkeypatch.setattr("llmnet.training.checkpoint.SECONDS", 0)
    examples, recipe, steps = run.own_examples(own) * 4, Recipe(encoder, layers=1, epochs=3, keep=0.5), []
    run.train(examples, tmp_path / "whole", recipe)
    with pytest.raises(KeyboardInterrupt):
        run.train(examples, tmp_path / "resumed", recipe, interrupt)
    with pytest.raises(LlmnetError, match="other data or settings"):
        run.train(examples, tmp_path / "resumed", Recipe(encoder, layers=1, epochs=3, seed=1))
    run.train(examples, tmp_path / "resumed", recipe, lambda step, done, total: steps.append(done))
    assert steps == rest
    assert all((tmp_path / "whole" / name).read_bytes() == (tmp_path / "resumed" / name).read_bytes() for name in FILES)


def test_broken_annotations_are_named(run, own):
    (own / "coref" / "tsv" / "tale.ann").write_text("MENTION\tT1\t7\t0\t7\t2\tx\tPER\tPROP\n", encoding="utf-8")
    with pytest.raises(LlmnetError, match=r"tale\.ann"):
        run.own_examples(own)


def test_a_name_is_found_within_its_mention():
    assert name_within("the late Madame de Vere , who sang".split()) == (2, 5)
    assert name_within("her aunt".split()) is None


def test_no_test_novel_and_no_whole_novel_benchmark_is_trained_on():
    books = {
        record["book"]
        for name in ("passages", "snippets")
        for record in model_labels(f"{name}.jsonl.gz")
        if "book" in record
    }
    excerpts = {record["excerpt"] for record in model_labels("excerpt-pairs.jsonl.gz")}
    assert {split_of(book) for book in books | excerpts} == {"train", "dev"}
    assert not [
        book
        for book in books
        for novel in DEV_NOVELS
        if book.replace("_", "").lstrip("0123456789").startswith(novel.lower())
    ]


def test_the_shipped_labels_fit_the_public_texts(run, data):
    examples = run.public_examples(data / "litbank", data / "mobility-books", "dev")
    names = [e.document.words[m.end - 1] for e in examples for m in e.mentions if m.label == NAME]
    assert {example.complete for example in examples} == {"all", "people", "names", "none"}
    assert sum(name[0].isupper() for name in names) > 0.98 * len(names) > 500


def test_no_snippet_comes_from_a_test_row_or_a_test_novel(run, data):
    rows = {
        split: {pair.id: pair.book for pair in load_pairs(data / "mobility-books", split)} for split in ("train", "dev")
    }
    books = {rows[r["split"]][r["row"]] for r in model_labels("snippets.jsonl.gz") if "row" in r}
    assert len(books) > 1000
    assert books.isdisjoint(map(str, (*TEST_BOOKS, *run.OTHER_EDITIONS)))


def test_the_pair_head_learns_peoples_labels(run, encoder, own, tmp_path, monkeypatch):
    text, person, place = "She sat in the hall .", (0, 3), (11, 19)
    labels = {"validity": "VALID", "relation": "THRU", "temporal_span": "HABITUAL", "narrative_tense": "ONGOING"}
    pairs = [from_pair(LabelledPair("1", "1", text, person, place, labels))] * 200
    run.train(run.own_examples(own) + pairs, tmp_path / "weights", Recipe(encoder, layers=1, epochs=1))
    monkeypatch.setenv("LLMNET_WEIGHTS", str(tmp_path / "weights"))
    assert cascade.label_pairs(parse_text(text), [(person, place)]) == [PairLabels(**labels)]


@pytest.fixture
def teacher(run):
    """A small network with random weights, large enough to make its layers matter, and its vocabulary."""
    import torch
    from tokenizers import Tokenizer
    from transformers import BertConfig, BertModel

    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=32, num_hidden_layers=2, num_attention_heads=4, intermediate_size=64, initializer_range=0.15
    )
    vocabulary = Vocabulary(Tokenizer.from_file(str(weights_folder() / "tokenizer.json")))
    return run.Network(BertModel(config), 2).eval(), vocabulary


def test_pruning_removes_the_heads_and_units_that_do_nothing(teacher):
    from llmnet.training.batches import crop
    from llmnet.training.lessons import Lesson, Text
    from llmnet.training.losses import encode
    from llmnet.training.pruning import prune

    network, vocabulary = teacher
    for layer in network.encoder.layers:
        layer.attention.output.dense.weight.data[:, :24] = 0
        layer.output.dense.weight.data[:, 16:] = 0
    *seen, last = [Lesson(Text(example.document), 0, crop(example, 0, 200).passage) for example in contemporary()]
    student, unseen = prune(network, vocabulary, seen, 0.25), last.passage
    for layer in student.encoder.layers:
        assert (layer.attention.self.query.out_features, layer.intermediate.dense.out_features) == (8, 16)
    assert encode(student, vocabulary, [unseen])[0].allclose(encode(network, vocabulary, [unseen])[0], atol=1e-3)


def test_distillation_brings_the_student_nearer_to_its_teacher(run, teacher, story, tmp_path, monkeypatch):
    from llmnet.training.batches import crop
    from llmnet.training.losses import encode

    monkeypatch.setattr("llmnet.training.batches.CROP", 60)
    monkeypatch.setattr("llmnet.training.distillation.PRUNING_PASSAGES", 2)
    monkeypatch.setattr("llmnet.training.distillation.EXAMPLES", 0)
    (network, vocabulary), (*examples, unseen) = teacher, contemporary()
    passages = [crop(unseen, 0, 200).passage]

    def error(steps):
        recipe, texts = Recipe(keep=0.3, student_steps=steps, student_rate=3e-3), [run.Text(read_book(story))]
        student = run.distil(deepcopy(network), vocabulary, examples, texts, recipe, tmp_path / f"{steps}.pt", silent)
        return (encode(student, vocabulary, passages)[0] - encode(network, vocabulary, passages)[0]).square().mean()

    assert error(30) < error(0)


def test_texts_that_are_no_books_are_refused(run, own, tmp_path):
    options = ["-o", tmp_path / "weights", "--annotations", own, "--only-mine", "--texts", tmp_path / "none"]
    assert "--keep below 1" in CliRunner().invoke(app, ["train", *map(str, options)]).output
    result = CliRunner().invoke(app, ["train", "--keep", "0.3", *map(str, options)])
    assert result.exit_code == 2
    assert "folder of books" in result.output


def test_the_contemporary_passages_are_fully_labelled():
    for example in contemporary():
        assert not set(example.document.text) & set("[]|{}")
        assert len(example.speakers) == len(example.document.quotes) > 0
        assert set(example.speakers.values()) <= {mention.chain for mention in example.mentions}


def test_an_llms_replies_become_labels(run, tmp_path):
    def answer(call):
        text = "[Miss Vale]0 met [Hugh]1 and the others. “[I]0 am late,” [she]0 said. “Never mind,” said [Hugh]1."
        people = [{"id": 0, "names": ["Miss Vale"], "gender": "female"}, {"id": 1, "names": ["Hugh"], "gender": "male"}]
        return {"characters": people, "text": text, "pronouns": ["I", "she"]}

    book = tmp_path / "tale.txt"
    book.write_text("Miss Vale met Hugh and the others. “I am late,” she said. “Never mind,” said Hugh.", "utf-8")
    with Server(answer) as server:
        llmnet.extract(book, tmp_path / "read" / "tale", model=MODEL, api_base=server.url, prompt="inline")
    (example,) = run.own_examples(tmp_path / "read")
    labels = {" ".join(example.document.words[m.start : m.end]): m for m in example.mentions}
    assert {text: m.label == NAME for text, m in labels.items()} == {
        "Miss Vale": True,
        "Hugh": True,
        "I": False,
        "she": False,
    }
    assert labels["Miss Vale"].chain == labels["she"].chain != labels["Hugh"].chain
    assert (labels["she"].trait, labels["Hugh"].trait) == (FEMALE, MALE)
    assert example.speakers == {0: labels["she"].chain}

    llmnet.extract(book, tmp_path / "read" / "by-cascade")
    with pytest.raises(LlmnetError, match="by-cascade holds no LLM's"):
        run.own_examples(tmp_path / "read")
