"""`Result.tables` gives what the output folder holds."""

import pandas as pd
import polars as pl
import pytest
from support_core import as_graphs, by_rule, table

import llmnet
from llmnet.annotations import Annotations


@pytest.mark.filterwarnings("ignore::llmnet.Notice")
@pytest.mark.parametrize("method", [by_rule, as_graphs, lambda _: Annotations()])
def test_one_call_gives_every_table_of_the_folder(book, tmp_path, method):
    result = llmnet.extract(book, tmp_path / "out", method=method)
    assert isinstance(result, llmnet.Result)
    tables = result.tables()
    assert set(tables) == {path.stem for path in (tmp_path / "out").glob("*.csv")}, "List it in output/all_tables.py"
    for frame in (pd.DataFrame, pl.DataFrame):
        for name, found in result.tables(frame).items():
            assert list(found.columns) == list(tables[name])
            assert len(found) == len(table(tmp_path / "out" / f"{name}.csv"))
    for name, columns in tables.items():
        for index, row in enumerate(table(tmp_path / "out" / f"{name}.csv")):
            for column, written in row.items():
                cell = columns[column][index]
                assert cell == (type(cell)(written) if written else None)


def test_numbers_are_numbers_and_text_has_no_spreadsheet_guard(out):
    (out / "cast.yaml").write_text("rename:\n  Mr. Finch: =Finch\n", encoding="utf-8")
    characters = llmnet.load(out).tables(pl.DataFrame)["characters"]
    assert characters["name"][0] == "=Finch"
    assert (characters["mentions"].dtype, characters["pagerank"].dtype) == (pl.Int64, pl.Float64)
