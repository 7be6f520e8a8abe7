"""Runs the notebook in examples/, as Jupyter would: its code cells in order, from its own folder."""

import json


def test_the_notebook_answers_its_questions(story, monkeypatch):
    monkeypatch.chdir(story.parent)
    found = {}
    for cell in json.loads((story.parent / "questions.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), found)
    assert "spouse" in set(found["kin"]["relation"])
    assert found["course"]["weight"].sum() == found["tables"]["edges"]["weight"].max()
    assert len(found["tables"]["addresses"]) > 2
    assert 0 < found["shares"].loc["female", "word_share"] < 1
    first, second = found["comparison"].loc["characters"]
    assert first == second > 3
    assert found["comparison"].loc["density"].between(0, 1).all()
