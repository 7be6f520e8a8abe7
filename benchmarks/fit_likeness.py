"""Fits the weights that say how likely two people of a cast are one, and writes llmnet/cast/likeness.json.

    llmnet extract "$LLMNET_DATA/litbank/original" -o corpus
    python benchmarks/fit_likeness.py corpus

The examples are model-labelled. For whole novels, alias_labels.jsonl.gz groups the frequent names of LitBank's 70
non-test novels by person, and says of some pairs with a rarer name whether they are one person's. For short texts, the
passages that ship with llmnet serve. The novels of LitBank's dev split and of PDNC are held back, and only scored.

A model's chains look too good on passages that it was trained on. The shipped weights were therefore fitted on the
readings of a model trained without them, and a run with the bundled one gives somewhat different weights.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import llmnet
from llmnet.annotations import Annotations
from llmnet.cascade import annotate
from llmnet.cascade.inputs import NAME
from llmnet.identity import default_rules, likeness
from llmnet.identity.evidence import Usage
from llmnet.identity.sorts import sorts_of
from llmnet.identity.survey import survey
from llmnet.text import parse_text
from llmnet.text.document import Document
from llmnet.training.examples import model_labels

WEIGHTS = Path(likeness.__file__).with_suffix(".json")


class Example(NamedTuple):
    signs: likeness.Signs
    same: bool
    fitted: bool


def couples(document: Document, annotations: Annotations) -> Iterator[tuple[str, str, likeness.Signs]]:
    """The most used aliases and the signs of each two people whom the regression is asked about."""
    uses = survey(document, annotations).uses
    usage, sorts = Usage(uses), sorts_of(Counter(use.name for use in uses))
    alike = likeness.Likeness(uses, usage, sorts, default_rules.unify(uses, usage, sorts)[0])
    for couple in alike.candidates():
        one, other = (Counter(uses[index].alias for index in person.members).most_common(1)[0][0] for person in couple)
        yield one, other, alike.signs(*couple)


def of_novel(document: Document, annotations: Annotations, labels: dict) -> Iterator[Example]:
    person = {alias: group[0] for group in labels["people"] for alias in group} | {x: x for x in labels["no_one"]}
    pairs = {frozenset(pair): same for *pair, same in labels["pairs"]}
    for one, other, signs in couples(document, annotations):
        same = person[one] == person[other] if {one, other} <= person.keys() else pairs.get(frozenset((one, other)))
        if same is not None:
            yield Example(signs, same, labels["fit"])


def of_passage(document: Document, annotations: Annotations, labels: dict) -> Iterator[Example]:
    person = {
        document.phrase(a, b): chain for a, b, kind, chain, _ in labels["mentions"] if kind == NAME and chain >= 0
    }
    for one, other, signs in couples(document, annotations):
        yield Example(signs, person.get(one, one) == person.get(other, other), labels["split"] == "train")


def gather(corpus: Path) -> Iterator[Example]:
    for line in gzip.decompress(Path(__file__).with_name("alias_labels.jsonl.gz").read_bytes()).splitlines():
        labels = json.loads(line)
        novel = llmnet.load(corpus / "books" / labels["book"])
        yield from of_novel(novel.document, novel.annotations, labels)
        for passage in model_labels("passages.jsonl.gz"):
            if passage["book"] == labels["book"]:
                document = parse_text(novel.document.text[passage["start"] : passage["end"]])
                yield from of_passage(document, annotate(document, places=False), passage)


def fit(examples: Iterable[Example]) -> None:
    signs, *columns = zip(*examples, strict=True)
    inputs, (same, fitted) = np.array([list(row.values()) for row in signs], dtype=float), np.array(columns)

    def loss(weights: np.ndarray) -> float:
        odds = inputs[fitted] @ weights
        return np.logaddexp(0, np.where(same[fitted], -odds, odds)).sum() + weights[1:] @ weights[1:] / 2

    weights = minimize(loss, np.zeros(inputs.shape[1])).x.round(2)
    WEIGHTS.write_text(json.dumps(dict(zip(signs[0], weights.tolist(), strict=True)), indent=2) + "\n", "utf-8")
    joined = np.array([likeness.is_enough(row) for row in signs])
    for name, rows in ("Fitted", fitted), ("Held back", ~fitted):
        right = (joined & same)[rows].sum()
        print(f"{name}: {right} of {joined[rows].sum()} joins are right, and {same[rows].sum() - right} are missed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the output folder of LitBank's novels")
    fit(gather(parser.parse_args().corpus))
