"""Other tools' files, written here from the same labels as the gold, must score as the gold does."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_evaluation import EXCERPTS, llmnet, scores

from llmnet.evaluation.formats.conll import read_conll

pytestmark = pytest.mark.usefixtures("no_plots")


def labelled(name, split=r"\S+"):
    """The words, and each mention's first and last word, chain and form."""
    words, mentions = [], []
    for phrase, chain, word in re.findall(r"\[([^]]+)\](\d+)|(\S+)", EXCERPTS[name]):
        first = len(words)
        words += re.findall(split, phrase or word)
        form = "PRON" if phrase.lower() in ("he", "him", "she", "her") else "NOM" if phrase[:1].islower() else "PROP"
        mentions += [(first, len(words) - 1, chain, form)] * bool(phrase)
    return words, mentions


def booknlp(folder, name):
    """With tokens of its own: a title's full stop is one, and a stray quotation mark comes first."""
    words, mentions = labelled(name, r"\w+|\S")
    tokens, offset = ["paragraph_ID\tword\tbyte_onset\tbyte_offset"], 0
    for word in ['"', *words]:
        offset += word != "."
        tokens.append(f"0\t{word}\t{offset}\t{(offset := offset + len(word))}")
    entities = ["COREF\tstart_token\tend_token\tprop\tcat\ttext", "99\t7\t7\tPROP\tFAC\tmill"]
    entities += [f"{chain}\t{first + 1}\t{last + 1}\t{form}\tPER\t" for first, last, chain, form in mentions]
    (folder / name).mkdir(parents=True)
    for suffix, lines in (("tokens", tokens), ("entities", entities)):
        (folder / name / f"{name}.{suffix}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / name


def conll(name, entities=False, separator="\t"):
    words, mentions = labelled(name)
    lines = [f"#begin document ({name}_brat); part 0"]
    for index, word in enumerate(words):
        near = [(index == a, chain, index == b, form) for a, b, chain, form in mentions if index in (a, b)]
        chains = "|".join("(" * opens + chain + ")" * closes for opens, chain, closes, _ in near)
        tags = ("(PERSON" * opens + "*" + ")" * closes for opens, _, closes, form in near if form == "PROP")
        tag = next(tags, "*") if entities else "_"
        lines.append(separator.join([name, "0", str(index), word, *"______", tag, chains or "-" * entities]))
    return "\n".join([*lines, "", "#end document", ""])


def score(*arguments):
    return json.loads(llmnet("score", *arguments, "--json"))


def bench(tiny, tmp_path, path):
    llmnet("bench", "litbank", "--data", tiny, "--predictions", path, "-o", tmp_path / "out")
    return scores(tmp_path / "out")[path.stem]


def test_booknlps_output_is_aligned_with_litbanks_tokens(tiny, tmp_path):
    for name in EXCERPTS:
        booknlp(tmp_path / "booknlp", name)
    found = bench(tiny, tmp_path, tmp_path / "booknlp")
    assert len(found) == 2 and {value for own in found.values() for value in own.values()} == {100}


def test_conll_scores_as_the_gold_that_it_holds(tiny, tmp_path):
    path = tmp_path / "all.conll"
    path.write_text("".join(conll(name, True, "   ") for name in EXCERPTS), encoding="utf-8")
    assert {value for own in bench(tiny, tmp_path, path).values() for value in own.values()} == {100}
    assert "holds 2 documents" in llmnet("score", path, path, status=1)


def test_predictions_for_another_text_are_refused(tiny, tmp_path):
    path = tmp_path / "wrong.conll"
    path.write_text(conll("768_ferry").replace("768_ferry", "36_mill"), encoding="utf-8")
    assert "another text" in llmnet("bench", "litbank", "--data", tiny, "--predictions", path, status=1)


def test_an_edge_list_names_its_excerpts(tiny, tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("excerpt,source,target\n768_ferry,Mrs. Hale,Mr. Hale\n36_mill,Clara,\n", encoding="utf-8")
    found = bench(tiny, tmp_path, path)
    assert (found["768_ferry"]["WF1_E"], found["36_mill"]["Pre_V"], found["36_mill"]["F1_E"]) == (100, 100, 0)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("source,target,weight\nMrs. Hale,Mr. Hale,4\n", "utf-8"),
        ("Source;Target;Type;Weight\r\nMr. Hale; Mrs. Hale;Undirected;0,5\r\n;;;\r\n", "utf-8-sig"),
        ('From\tTo\r\n"Mrs. Hale"\tMr. Hale\r\n', "utf-16"),
        ("source,target,weight,source_name,target_name\nmrs-hale,mr-hale,4,Mrs. Hale,Mr. Hale\n", "utf-8-sig"),
    ],
)
def test_score_reads_every_format(tmp_path, text, encoding):
    (tmp_path / "gold.csv").write_bytes(text.encode(encoding))
    (tmp_path / "ferry.conll").write_bytes(conll("768_ferry").replace("\n", "\r\n").encode(encoding))
    folder = booknlp(tmp_path, "768_ferry")
    for path in (tmp_path / "ferry.conll", folder, folder / "768_ferry.entities"):
        assert set(score(path, tmp_path / "gold.csv").values()) == {100}
    assert score(folder, tmp_path / "gold.csv", "--window", 1)["Rec_E"] == 0


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Anne,Mary,3\n", "line 1: the first row"),
        ("a.csv", "source,target,weight\nAnne,Mary,many\n", "line 2: the weight many"),
        ("a.csv", "source,target\nElliot, Anne,Mary\n", "line 2: it has more cells"),
        ("a.csv", "source;target;weight\nAnne;Mary;1,234\n", "line 2: the weight 1,234"),
        ("a.csv", "source;target;weight\nAnne;Mary;1.234\n", "two readings"),
        ("a.csv", "source,target,weight\nAnne,Mary,2\nTotal,,2\n", "line 3: it has a weight"),
        ("a.conll", "Anne B-PER\n", "line 1: it needs the word"),
        ("a.conll", "d 0 0 Anne -\nd 0 1 Elliot 3)\n", "line 2: it closes"),
        ("a.conll", "d 0 0 Anne (3\nd 0 1 Elliot -\n", "line 1: it opens"),
        ("a.entities", "COREF\n", "Keep BookNLP's"),
    ],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert cause in " ".join(llmnet("score", tmp_path / name, tmp_path / name, status=1).split())


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(0, 99), st.lists(st.integers(0, 5), min_size=2, max_size=2).map(sorted)))
def test_nested_and_crossing_mentions_are_read_back(tmp_path_factory, mentions):
    def cell(index):
        near = ((index == a, chain, index == b) for chain, (a, b) in mentions.items() if index in (a, b))
        return "|".join(f"{'(' * opens}{chain}{')' * closes}" for opens, chain, closes in near) or "-"

    path = tmp_path_factory.getbasetemp() / "mentions.conll"
    path.write_text("".join(f"d 0 {index} word {cell(index)}\n" for index in range(6)), encoding="utf-8")
    read = [span for chain in read_conll(path)["mentions"].chains for span in chain.mentions]
    assert sorted(read) == sorted((first, last + 1) for first, last in mentions.values())
