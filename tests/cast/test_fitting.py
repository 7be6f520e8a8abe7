import json

import pytest
from support_cast import cast_of, groups, sets

from llmnet.datasets.casts import choose_casts
from llmnet.errors import LlmnetError
from llmnet.identity.resolver import Models


def test_models_fitted_to_a_few_novels_load_and_join_names(data, tmp_path, monkeypatch):
    pytest.importorskip("lightgbm", reason="needs the extra `train`")
    from llmnet.training.identity.run import train_cast

    novels = choose_casts("train", ["18950 cross", "daisy miller", "18951 ward", "charlotte temple", "19181 west"])
    train_cast(novels, data, tmp_path, read=1)
    (reading,) = (tmp_path / "readings").iterdir()
    assert json.loads(reading.read_bytes())["weak_chains"]
    assert {path.stem for path in tmp_path.glob("*.npz")} == set(Models._fields)
    monkeypatch.setenv("LLMNET_CAST_WEIGHTS", str(tmp_path))
    cast = cast_of("[Hugh Vale|1m] met [Mrs. Marsh|2]. Then [Hugh|1m] left. " * 5)
    assert groups(cast) == sets("Hugh Vale|Hugh", "Mrs. Marsh")


def test_a_folder_without_the_weights_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("LLMNET_CAST_WEIGHTS", str(tmp_path))
    with pytest.raises(LlmnetError, match=r"lacks passages\.npz"):
        cast_of("[Hugh] came.")
