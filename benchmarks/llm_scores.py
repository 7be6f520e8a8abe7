"""Produces the LLM scores in the docs from the replies in benchmarks/replies/, with no key and no request.

    python benchmarks/llm_scores.py [litbank] [memorisation] [pdnc] [spatial]

Each benchmark leaves its tables in benchmarks/results/llm-NAME.md. The replies are model-labelled.
"""

import argparse
import csv
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from measuring import LLMNET, RESULTS, measure, publish, table

from llmnet import cascade

REPLIES = Path(__file__).parent / "replies"
MODEL = ("--model", "openai/model-labelled", "--offline")
BENCHMARKS = {
    "litbank": "litbank --split test",
    "memorisation": "litbank --split test --system llm-coref-marked --memorisation",
    "pdnc": "pdnc --novel DaisyMiller,AlicesAdventuresInWonderland --system cascade,hybrid,llm-coref-marked",
    "spatial": "spatial --split test",
}


def tables(folder: Path) -> str:
    """A run's tables, with the size of its replies in place of its cost: the seconds of a replay mean nothing."""
    sizes: Counter[str] = Counter()
    with (folder / "replies.jsonl").open(encoding="utf-8") as lines:
        for exchange in map(json.loads, lines):
            sizes[exchange["system"]] += sum(map(len, exchange["replies"]))
    with (folder / "costs.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["system"], row["tokens"], sizes[row["system"]]) for row in csv.DictReader(file)]
    scores = re.sub(r"### Cost\n\n(\|.*\n)+\n?", "", (folder / "tables.md").read_text(encoding="utf-8"))
    return f"{scores.rstrip()}\n\n### Size\n\n{table(('system', 'tokens', 'characters in replies'), rows)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="Default: all")
    parser.add_argument("--out", type=Path, default=RESULTS)
    args = parser.parse_args()
    if unknown := set(args.names) - set(BENCHMARKS):
        parser.error(f"there is no {unknown.pop()}: choose from {', '.join(BENCHMARKS)}")
    with tempfile.TemporaryDirectory() as scratch:
        cache = "--cache", Path(scratch, "cache")
        measure(*LLMNET, "cache", "import", *sorted(REPLIES.glob("*.jsonl")), *cache)
        for name in args.names or BENCHMARKS:
            command, folder = (*BENCHMARKS[name].split(), *MODEL), Path(scratch, name)
            measure(*LLMNET, "bench", *command, *cache, "-o", folder)
            made = f"`llmnet bench {' '.join(command)}`, with weights {cascade.model_id()[:12]}."
            publish(args.out / f"llm-{name}.md", f"{made}\n\n{tables(folder)}")


if __name__ == "__main__":
    main()
