"""How close the shares of speech by gender come to those that PDNC's labels give.

python benchmarks/speech.py DATA [--split dev]
"""

import argparse
import csv
from ast import literal_eval
from dataclasses import replace
from pathlib import Path

import llmnet
from llmnet.cast.model import Cast, Character, Speech
from llmnet.datasets import pdnc
from llmnet.text import parse_text

SHARES = ("word_share", "same_gender_share")


def labelled_cast(folder: Path, novel: pdnc.Novel) -> Cast:
    """PDNC's people and quotations. As in llmnet, words to several people have no addressee."""
    ids = {alias: person.name for person in reversed(list(novel.people.values())) for alias in person.aliases}
    ids |= {name: name for name in novel.people}
    speeches = []
    with (folder / "data" / novel.id / "quotation_info.csv").open(encoding="utf-8-sig", newline="") as file:
        for turn, row in enumerate(csv.DictReader(file)):
            hearers = literal_eval(row["addressees"] or "[]")
            pair = ids.get(row["speaker"].strip()), ids.get(hearers[0].strip()) if len(hearers) == 1 else None
            speeches += [Speech(start, end, turn, *pair) for start, end in literal_eval(row["quoteByteSpans"])]
    people = (
        Character(person.name, person.name, person.aliases, person.gender, ()) for person in novel.people.values()
    )
    return Cast(tuple(people), tuple(speeches))


def womens_shares(result: llmnet.Result) -> list[str]:
    """The `SHARES` of the row `female`, as percentages."""
    table = result.tables()["speech_by_gender"]
    return [f"{100 * table[share][0]:.1f}" for share in SHARES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    print("| Novel | Women's words | By the labels | Talk between women | By the labels |\n|---|--:|--:|--:|--:|")
    for name in pdnc.TEST_NOVELS if options.split == "test" else pdnc.DEV_NOVELS:
        novel = pdnc.load_novel(options.data / "pdnc", name)
        found = llmnet.extract(parse_text(novel.text), places=False)
        labelled = replace(found, cast=labelled_cast(options.data / "pdnc", novel))
        cells = (cell for pair in zip(womens_shares(found), womens_shares(labelled), strict=True) for cell in pair)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
