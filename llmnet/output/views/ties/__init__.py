"""For the report: the other kinds of tie, colour by gender, and who speaks to whom in which chapter."""

from dataclasses import asdict, replace
from typing import Any, get_args

from llmnet.network.speech import words_by_chapter
from llmnet.options import TieKind
from llmnet.output.palette import GENDERS
from llmnet.result import Result


def data(result: Result, *, passages: bool = True) -> dict[str, Any]:
    """`words` has a row for each speaker and addressee: their ids, and pairs of a chapter and its sure words."""
    kinds = [kind for kind in get_args(TieKind) if kind != result.options.ties and result.has_positions]
    return {
        "kinds": {kind: _ties(replace(result, options=result.options.changed(ties=kind)), passages) for kind in kinds},
        "genders": [{"gender": gender, **asdict(group)} for gender, group in GENDERS.items()],
        "words": [(*pair, sorted(words.items())) for pair, words in words_by_chapter(result.turns).items()],
    }


def live_data(result: Result) -> dict[str, Any]:
    return data(result, passages=False)


def _ties(result: Result, passages: bool) -> dict[str, Any]:
    from llmnet.output.report_data import tie_rows

    return {
        "title": result.options.ties.replace("cooccurrence", "co-occurrence").capitalize(),
        "counts": result.options.describe(),
        "rows": tie_rows(result, result.ties, passages=passages) or None,
    }
