import json

import pytest
from support_evaluation import llmnet, rows, scores

from llmnet import cascade
from llmnet.evaluation.comparison import Table
from llmnet.evaluation.measures import MEASURES
from llmnet.evaluation.tables import latex, markdown

EXTRACTOR = """
import re
from llmnet.annotations import Annotations, Mention

def titled(document):
    {}
    found = re.finditer(r"(?:{}) [A-Z][a-z]+", document.text)
    return Annotations(tuple(Mention(*name.span(), "name") for name in found))
"""


def extractor(folder, titles=r"Mr\.|Mrs\.|Miss", first="pass"):
    (folder / "mine.py").write_text(EXTRACTOR.format(first, titles), encoding="utf-8")
    return "--extractor", f"{folder / 'mine.py'}:titled"


def test_one_run_writes_every_form_the_same_each_time(tiny, tmp_path):
    for out in ("a", "b"):
        output = llmnet("bench", "litbank", "--data", tiny, "--system", "gold,gold+no-coref", "-o", tmp_path / out)
    assert "dev split, 2 excerpts" in output
    assert "differs from the pinned litbank" in output
    assert list(rows(tmp_path / "a" / "scores.csv")[0]) == ["system", "document", "measure", "value"]
    found = scores(tmp_path / "a")
    assert list(found["gold"]) == ["36_mill", "768_ferry"]
    assert {found["gold"]["768_ferry"][measure] for measure in [*MEASURES, "name_F1", "LEA"]} == {100}
    assert "LEA" not in found["gold+no-coref"]["36_mill"]
    (gap,) = (row for row in rows(tmp_path / "a" / "differences.csv") if row["measure"] == "WF1_E")
    expected = sum(found["gold+no-coref"][key]["WF1_E"] - found["gold"][key]["WF1_E"] for key in found["gold"]) / 2
    assert (gap["baseline"], float(gap["value"])) == ("gold", pytest.approx(expected, abs=1e-5))
    for name in ("scores.csv", "summary.csv", "errors.md", "changes.md", "plot.pdf", "plot.svg", "plot.png"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    assert "F1\\_V" in (tmp_path / "a" / "tables.tex").read_text(encoding="utf-8")


def test_a_rerun_says_what_got_better_and_worse(tiny, tmp_path, no_plots):
    run = ("bench", "litbank", "--data", tiny, "--system", "gold", "-o", tmp_path / "out")
    llmnet(*run, *extractor(tmp_path, r"Mr\.|Miss"))
    assert "missed character: Mrs. Onslow" in (tmp_path / "out" / "errors.md").read_text(encoding="utf-8")
    assert "from the earlier run" in llmnet(*run, *extractor(tmp_path, r"Mr\.|Mrs\."))
    changes = (tmp_path / "out" / "changes.md").read_text(encoding="utf-8")
    fixed, new = changes.split("against earlier mine:titled")[1].split("### ")[1].split("New:")
    assert "missed character: Mrs. Onslow" in fixed
    assert "missed character: Miss Tull" in new
    assert "window is 32, not 8" in llmnet(*run, "--against", tmp_path / "out", "--window", 8, status=2)


def test_a_failed_excerpt_counts_as_0_and_is_named(tiny, tmp_path, no_plots):
    failing = extractor(tmp_path, first="assert 'ferry' not in document.text, 'no boats'")
    output = llmnet("bench", "litbank", "--data", tiny, "--system", "gold", *failing, "-o", tmp_path / "o", status=3)
    assert "mine:titled scores 0 on 768_ferry: AssertionError: no boats" in output
    found = scores(tmp_path / "o")["mine:titled"]
    assert set(found["768_ferry"].values()) == {0}
    assert found["36_mill"]["name_precision"] == 100
    assert rows(tmp_path / "o" / "costs.csv")[1]["failed"] == "768_ferry"


def test_an_extractors_values_are_checked(tiny, tmp_path, no_plots):
    run = ("bench", "litbank", "--data", tiny, "--system", "gold")
    misspelt = extractor(tmp_path, first="return Annotations((Mention(0, 3, 'PER'),))")
    assert "mentions.0.kind is 'PER'" in llmnet(*run, *misspelt, status=3)
    lazy = "return Annotations(Mention(*m.span(), 'name') for m in re.finditer('Mrs. Onslow', document.text))"
    llmnet(*run, *extractor(tmp_path, first=lazy), "-o", tmp_path / "o")
    assert max(found["name_precision"] for found in scores(tmp_path / "o")["mine:titled"].values()) == 100


def test_renaming_exposes_a_system_that_knows_the_book(tiny, tmp_path, no_plots):
    by_heart = extractor(tmp_path, r"(?:Mr\.|Mrs\.)(?= Hale)")
    llmnet("bench", "litbank", "--data", tiny, "--system", "gold", *by_heart, "--memorisation", "-o", tmp_path / "o")
    gaps = {
        (row["system"], row["baseline"]): float(row["value"])
        for row in rows(tmp_path / "o" / "differences.csv")
        if row["measure"] == "F1_V"
    }
    assert gaps["gold, renamed", "gold"] == 0
    assert gaps["mine:titled, renamed", "mine:titled"] == -50


def test_predictions_are_scored_alone(data, tmp_path, no_plots):
    renard = data.parent / "reference" / "renard-predictions.json"
    output = llmnet("bench", "litbank", "--predictions", renard, "--split", "test", "-o", tmp_path)
    assert all(figure in output for figure in ("58.06", "28.34", "16.43"))
    assert len(rows(tmp_path / "scores.csv")) == 30 * 9
    assert "holds no dev excerpt" in llmnet("bench", "litbank", "--predictions", renard, "--split", "dev", status=2)


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        ({"36_mill": [{"names": ["Clara"], "mentions": [[32, 33]]}]}, 0, "0 on 768_ferry: not in the predictions"),
        ({"36_mill": [{"names": ["Clara"], "mentions": [[32, 900]]}]}, 1, "[32, 900] does not fit"),
        ({"36_mill": [{"names": "Clara", "mentions": []}]}, 1, "36_mill: 0: names"),
        ([], 1, "shaped like"),
    ],
)
def test_faults_in_predictions_are_named(tiny, tmp_path, content, status, message):
    (tmp_path / "p.json").write_text(json.dumps(content), encoding="utf-8-sig")
    assert message in llmnet("bench", "litbank", "--data", tiny, "--predictions", tmp_path / "p.json", status=status)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--system spacy", "no system called 'spacy'"),
        ("--system gold+gold-names", "no variant +gold-names"),
        ("--system llm-e2e", "needs an LLM"),
        ("--system gold --model openai/x", "None of these systems uses --model"),
        ("--system gold --baseline cascade", "not in this run"),
        ("--dry-run", "an option for an LLM"),
        ("--extractor nowhere.py:f", "Cannot load nowhere.py"),
        ("--window 0", "--window cannot be 0"),
    ],
)
def test_wrong_usage(tiny, options, message):
    assert message in llmnet("bench", "litbank", "--data", tiny, *options.split(), status=2)


def test_other_peoples_files_and_newer_runs_are_left_alone(tiny, tmp_path):
    run = ("bench", "litbank", "--data", tiny, "--system", "gold", "-o", tmp_path / "out")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "scores.csv").write_text("mine", encoding="utf-8")
    assert "new or empty folder" in llmnet(*run, status=1)
    (tmp_path / "out" / "bench.json").write_text('{"format": 2}', encoding="utf-8")
    assert "newer llmnet" in llmnet(*run, status=1)
    assert (tmp_path / "out" / "scores.csv").read_text(encoding="utf-8") == "mine"


def test_damaged_data_says_what_to_do(tiny):
    (tiny / "litbank/coref/tsv/36_mill_brat.ann").write_text("MENTION\tT0\t9", encoding="utf-8")
    (line,) = llmnet("bench", "litbank", "--data", tiny, status=1).splitlines()
    assert "36_mill_brat.ann does not fit its text" in line
    for path in list((tiny / "litbank").rglob("36_mill_*")):
        path.rename(path.with_name(path.name.replace("36_mill", "36_the_war_of_the_worlds")))
    (line,) = llmnet("bench", "litbank", "--data", tiny, status=1).splitlines()
    assert "is damaged" in line
    assert "--data" in line


def test_the_cascade_variants_share_one_pass(tiny, tmp_path, monkeypatch, no_plots):
    calls, annotate = [], cascade.annotate
    monkeypatch.setattr(cascade, "annotate", lambda *given, **named: calls.append(1) or annotate(*given, **named))
    llmnet("bench", "litbank", "--data", tiny, "-o", tmp_path / "out")
    assert len(scores(tmp_path / "out")) == 4
    assert len(calls) == 2


def test_gold_replaces_a_stage_of_the_cascade(tiny, tmp_path, no_plots):
    systems = "cascade+gold-names,cascade+gold-names+gold-chains"
    llmnet("bench", "litbank", "--data", tiny, "--system", systems, "-o", tmp_path / "out")
    names, both = (found["36_mill"] for found in scores(tmp_path / "out").values())
    assert (names["name_F1"], both["name_F1"], both["LEA"]) == (100, 100, 100)


def test_the_degradation_study_is_seeded(tiny, tmp_path):
    llmnet("bench", "degrade", "--data", tiny, "--repeats", 2, "-o", tmp_path / "a")
    found = scores(tmp_path / "a")
    assert len(found) == 7 * 6
    assert found["missed names 0%"]["768_ferry"]["F1_V"] == 100
    assert [found["missed names 100%"]["768_ferry"][measure] for measure in ("F1_V", "name_F1", "MUC")] == [0, 0, 100]
    assert found["missed links 100%"]["36_mill"]["MUC"] == 0
    assert {"plot.png", "plot-tasks.pdf"} <= {path.name for path in (tmp_path / "a").iterdir()}
    again, other = (llmnet("bench", "degrade", "--data", tiny, "--seed", seed) for seed in (0, 1))
    assert llmnet("bench", "degrade", "--data", tiny) == again != other


def test_markup_in_a_name_stays_text():
    table = Table("T", ("system", "F1_V"), [("[a|b] _c_ 5% \\d", "-1.50 [-2.0, -1.0]*")])
    assert r"| [a\|b] \_c\_ 5% \\d | -1.50 [-2.0, -1.0]\* |" in markdown([table], "")
    assert r"{[}a\textbar{}b{]} \_c\_ 5\% \textbackslash{}d & " in latex([table], "")
    assert "$-1.50^*$" in latex([table], "")
