"""A tiny corpus in LitBank's layout, and a way to run the benchmarks on it."""

import csv
import re
from collections import defaultdict

from typer.testing import CliRunner

from llmnet.cli import app

# [words]chain marks a person. The file names put both in the dev split.
EXCERPTS = {
    "36_mill": """[Mr. Garrow]1 walked to the mill in the rain , and there [he]1 met [Miss Tull]2 .
[She]2 had a letter for [him]1 from [Mrs. Onslow]3 , who was ill .
[Clara]4 read it aloud to [the Miller]5 , and [she]4 was not pleased with what it said .""",
    "768_ferry": """[Mrs. Hale]1 was waiting at the ferry when [Mr. Hale]2 came down the road .
[He]2 gave [her]1 the basket , and it was full of apples from [the gardener]3 .""",
}
_MARK = re.compile(r"\[([^]]+)\](\d+)|(\S+)")


def write_litbank(folder):
    """Write the excerpts under `folder`, and return it."""
    for layer in ("coref", "entities"):
        (folder / "litbank" / layer / "tsv").mkdir(parents=True)
    for name, marked in EXCERPTS.items():
        lines, rows, tags = [], [], []
        for number, sentence in enumerate(marked.splitlines()):
            words = []
            for phrase, chain, word in _MARK.findall(sentence):
                first, added = len(words), (phrase or word).split()
                words += added
                form = (
                    "PRON" if phrase.lower() in ("he", "him", "she", "her") else "NOM" if phrase.islower() else "PROP"
                )
                tagged = phrase and form != "PRON"
                tags += [f"{w}\t{('I-PER' if i else 'B-PER') if tagged else 'O'}\tO\t" for i, w in enumerate(added)]
                if phrase:
                    key = f"T{len(rows)}"
                    rows.append(f"MENTION\t{key}\t{number}\t{first}\t{number}\t{len(words) - 1}\t{phrase}\tPER\t{form}")
                    rows.append(f"COREF\t{key}\tperson-{chain}")
            lines.append(" ".join(words))
            tags.append("")
        for path, content in (("coref/tsv/{}.txt", lines), ("coref/tsv/{}.ann", rows), ("entities/tsv/{}.tsv", tags)):
            (folder / "litbank" / path.format(f"{name}_brat")).write_text("\n".join(content) + "\n", encoding="utf-8")
    return folder


def llmnet(*arguments, status=0):
    """Run the command line, check its exit status, and return what it printed."""
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == status, result.output
    return result.output


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(folder):
    """scores.csv by system, document and measure."""
    found = defaultdict(lambda: defaultdict(dict))
    for row in rows(folder / "scores.csv"):
        found[row["system"]][row["document"]][row["measure"]] = float(row["value"])
    return found
