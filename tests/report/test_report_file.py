import os
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from support_report import crowd_result, make_result

import llmnet
from llmnet.options import BuildOptions
from llmnet.output.method import ACCURACY, method_paragraph
from llmnet.output.report import ASSETS, write_report
from llmnet.output.report_data import PAGE_LENGTH, book_data, report_data

WRITE = """
import sys
from pathlib import Path
from support_report import crowd_result
from llmnet.output.report import write_report

result, folder = crowd_result(40, 300), Path(sys.argv[1])
write_report(result, folder / "report.html")
assert "matplotlib" not in sys.modules
from llmnet.output.figures import write_figures
write_figures(result, folder, dpi=60)
"""


def test_every_run_gives_the_same_bytes_and_the_report_needs_no_matplotlib(tmp_path):
    runs = []
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        varied = {"PYTHONHASHSEED": seed, "SOURCE_DATE_EPOCH": seed * 9, "PYTHONPATH": str(Path(__file__).parents[1])}
        subprocess.run([sys.executable, "-c", WRITE, folder], env=os.environ | varied, check=True)
        runs.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(runs[0]) == 7
    assert runs[0] == runs[1]


def test_the_page_carries_the_librarys_licence_and_a_policy_that_allows_no_request(tmp_path):
    write_report(make_result(), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (ASSETS / "vendor" / "d3.LICENSE").read_text(encoding="utf-8") in page
    policy = page.split('"Content-Security-Policy" content="')[1].split('"')[0].replace("&#39;", "'")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy


def test_a_novel_stays_under_five_megabytes_even_with_a_wide_window(tmp_path):
    result = replace(crowd_result(300, 3800), options=BuildOptions(window=1500))
    assert len(result.document.text.split()) > 160_000
    write_report(result, tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 5_000_000


def test_a_ties_passages_and_chapters_both_add_up_to_its_weight():
    result = crowd_result(30, 200)
    ids = list(result.characters)
    ties = report_data(result)["ties"]
    assert len(ties) == result.network.number_of_edges()
    for first, second, chapters, passages in ties:
        weight = result.network[ids[first]][ids[second]]["weight"]
        assert sum(count for _, count in chapters) == sum(passage[3] for passage in passages) == weight


def test_pages_cover_a_long_paragraph_and_break_at_sentences():
    result = crowd_result(10, 900, separator=" ")
    data = book_data(result.document)
    pages = data["pages"]
    assert (pages[0][0], pages[-1][1]) == (0, len(result.document.text))
    assert len(pages) > 2
    assert all(before[1] == after[0] and after[0] in data["sentences"] for before, after in pairwise(pages))
    assert all(end - start <= 1.2 * PAGE_LENGTH for start, end, _ in pages)


def test_the_method_paragraph_quotes_the_published_figures():
    published = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
    assert [name for name, score in ACCURACY.items() if f"**{score}**" not in published] == []
    assert str(ACCURACY["ties"]) in method_paragraph(make_result(run={"method": "cascade"}))
    by_llm = method_paragraph(make_result(run={"method": "llm-coref", "model": "acme/large"}))
    assert "acme/large" in by_llm and "has not been measured" in by_llm


@pytest.mark.parametrize("options", [BuildOptions(), BuildOptions(unit="paragraphs")])
def test_a_ties_passages_are_those_of_show_and_none_repeats_another(options):
    result = replace(crowd_result(6, 40, separator=" "), options=options)
    ids = list(result.characters)
    for first, second, _, passages in report_data(result)["ties"]:
        spans = [(p.start, p.end) for p in llmnet.show(result, ids[first], ids[second]).passages]
        assert [row[:2] for row in passages] == spans
        assert all(before[1] <= after[0] for before, after in pairwise(spans))
