"""Renard's names-only pipeline on texts that are already split into sentences of tokens.

Renard is not a dependency of llmnet. Run this with the Python of an environment of its own:

    python3 -m venv renard-venv
    renard-venv/bin/pip install torch==2.13.0 renard-pipeline==0.7.2 "nameparser<2"
    renard-venv/bin/python benchmarks/renard_names.py renard.json LITBANK/coref/tsv/*.txt

Each text has one sentence per line and spaces between tokens. The output is a file for `llmnet bench litbank
--predictions`. The last line printed gives Renard's version, and its seconds with model loading left out.
"""

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

from renard.pipeline import Pipeline
from renard.pipeline.character_unification import GraphRulesCharacterUnifier
from renard.pipeline.graph_extraction import CoOccurrencesGraphExtractor
from renard.pipeline.ner import BertNamedEntityRecognizer
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL = "dslim/bert-base-NER"


def main(out: Path, *texts: Path) -> None:
    model, tokenizer = AutoModelForTokenClassification.from_pretrained(MODEL), AutoTokenizer.from_pretrained(MODEL)
    steps = [
        BertNamedEntityRecognizer(model, tokenizer=tokenizer, device="cpu"),
        GraphRulesCharacterUnifier(),
        CoOccurrencesGraphExtractor(co_occurrences_dist=(32, "tokens")),
    ]
    pipeline = Pipeline(steps, progress_report=None, warn=False)
    predictions = {}
    started = time.perf_counter()
    for path in texts:
        sentences = [line.split(" ") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
        state = pipeline(tokens=[token for sentence in sentences for token in sentence], sentences=sentences)
        predictions[path.stem.removesuffix("_brat")] = [
            {"names": sorted(character.names), "mentions": sorted([m.start_idx, m.end_idx] for m in character.mentions)}
            for character in state.characters
        ]
    seconds = time.perf_counter() - started
    out.write_text(json.dumps(predictions), encoding="utf-8")
    print(version("renard-pipeline"), seconds)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
