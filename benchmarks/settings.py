"""Checks the settings of places against a model-labelled sample.

    python benchmarks/settings.py

settings_sample.csv holds 200 places drawn at random from what llmnet found in passages of 50 of LitBank's non-test
novels, one mention each. A language model labelled them in context without seeing the rule's answer, and the rules
were not tuned on them. They were scored twice, before and after rules for outdoor places came from other mentions.
`no place` marks a figure of speech or a wrong span, for which only `unknown` is right.
"""

import argparse
import csv
import os
from collections import Counter
from pathlib import Path
from typing import Any

from measuring import RESULTS, publish, table

from llmnet.annotations import Annotations, PlaceMention
from llmnet.cast.model import Cast
from llmnet.evaluation.intervals import mean_interval
from llmnet.places import build_geography
from llmnet.text import parse_text

SETTINGS = ("indoor", "outdoor", "unknown")
_CONTEXT = 4000


def setting_of(row: dict[str, Any], novels: Path) -> str:
    """The rule's answer for one mention by itself."""
    text = (novels / f"{row['book']}.txt").read_text(encoding="utf-8")
    start, end = int(row["start"]), int(row["end"])
    document = parse_text(text[start - _CONTEXT : end + _CONTEXT])
    mention = PlaceMention(_CONTEXT, _CONTEXT + end - start, row["kind"])
    if document.phrase(mention.start, mention.end) != row["text"]:
        raise SystemExit(f"{row['book']} is not LitBank's file.")
    places = build_geography(document, Annotations(places=(mention,)), Cast()).places
    return places[0].setting if places else "unknown"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("LLMNET_DATA", "."), help="holds litbank/original")
    novels = parser.parse_args().data / "litbank" / "original"
    if not novels.is_dir():
        parser.error("set --data or LLMNET_DATA to a folder that holds a clone of LitBank as litbank/")
    with Path(__file__).with_name("settings_sample.csv").open(encoding="utf-8", newline="") as file:
        answers = [(row["label"], setting_of(row, novels)) for row in csv.DictReader(file)]
    shares = {
        "Accuracy": [said == label.replace("no place", "unknown") for label, said in answers],
        "Accuracy where the rule says indoor or outdoor": [
            said == label for label, said in answers if said != "unknown"
        ],
        "Share that the rule leaves unknown": [said == "unknown" for _, said in answers],
    }
    figures = [(name, len(hits), mean_interval([100 * hit for hit in hits])) for name, hits in shares.items()]
    counts = Counter(answers)
    confusion = [(label, *(counts[label, said] for said in SETTINGS)) for label in (*SETTINGS, "no place")]
    tables = table(("Measure", "Places", "% [95%]"), figures), table(("Label / rule", *SETTINGS), confusion)
    publish(RESULTS / "settings.md", "# Settings of places, against model labels\n\n" + "\n".join(tables))


if __name__ == "__main__":
    main()
