"""What LLM-Coref's plumbing loses, and how many tokens each method takes. No figure here is an LLM's.

    python benchmarks/llm_plumbing.py

A loopback server answers from LitBank's gold labels. The tokens are `--dry-run` estimates for whole PDNC novels.
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from measuring import RESULTS, publish, table

from llmnet import cascade
from llmnet.datasets.litbank_gold import load_gold
from llmnet.datasets.pdnc import load_novel
from llmnet.llm.session import DryRun
from llmnet.llm.settings import LLMSettings
from llmnet.methods import annotate
from llmnet.text import Document, parse_text

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support_llm_gold import straight, through_server

PROMPTS: dict[str, dict[str, Any]] = {
    "`inline`": {"prompt": "inline"},
    "`inline`, copy with small changes": {"prompt": "inline", "sloppy": True},
    "`marked`": {"prompt": "marked"},
}
METHODS: dict[str, tuple[str, Any]] = {
    "LLM-Coref, `marked`": ("llm-coref", "marked"),
    "LLM-Coref, `inline`": ("llm-coref", "inline"),
    "LLM-E2E": ("llm-e2e", None),
    "Hybrid": ("hybrid", None),
}


def gold_table(data: Path, split: Any) -> str:
    golds = load_gold(data / "litbank", split)
    rows: list[list[object]] = [["Gold chains, straight to unification", *[f"{straight(golds):.1f}"] * 2, ""]]
    for name, options in PROMPTS.items():
        with tempfile.TemporaryDirectory() as cache:
            whole, size = through_server(golds, cache=cache, **options)
            short, _ = through_server(golds, cache=cache, passage_words=400, **options)
        rows.append([name, f"{whole:.1f}", f"{short:.1f}", f"{size:,}"])
    return table([f"LitBank {split}", "F1_E", "F1_E, passages of 400", "Characters in replies"], rows)


def estimate(document: Document, method: str, prompt: Any) -> list[int]:
    """The requests, input tokens and output tokens of a dry run."""
    with tempfile.TemporaryDirectory() as cache:
        try:
            llm = LLMSettings(model="openai/any", prompt=prompt, dry_run=True, cache=Path(cache))
            annotate(document, method=method, llm=llm, places=False)
        except DryRun as dry:
            return [int(number) for number in re.findall(r"\d+", str(dry).replace(",", ""))[:3]]
    raise AssertionError("a dry run gives no result")


def token_table(data: Path, novels: list[str]) -> str:
    rows = []
    for novel in novels:
        document = parse_text(load_novel(data / "pdnc", novel).text)
        counts = {name: estimate(document, *method) for name, method in METHODS.items()}
        default = sum(next(iter(counts.values()))[1:])
        book = f"{novel}, {len(document.text.split()):,} words"
        rows += [
            [book, name, *(f"{n:,}" for n in own), f"{sum(own[1:]) / default:.0%}"] for name, own in counts.items()
        ]
    return table(["Novel", "Method", "Requests", "Input tokens", "Output tokens", "Share of `marked`"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["train", "dev"])
    parser.add_argument("--novels", nargs="*", default=["AlicesAdventuresInWonderland", "Emma"])
    parser.add_argument("--out", type=Path, default=RESULTS / "llm_plumbing.md")
    arguments = parser.parse_args()
    data = Path(os.environ.get("LLMNET_DATA") or sys.exit("Set LLMNET_DATA to the folder with litbank/ and pdnc/."))
    page = (
        f"Made by `python benchmarks/llm_plumbing.py`, with weights {cascade.model_id()}. A scripted server answers "
        f"from the gold labels: these are not an LLM's scores.\n\n{gold_table(data, arguments.split)}\n"
        f"Estimates by `--dry-run`, without reasoning.\n\n{token_table(data, arguments.novels)}"
    )
    publish(arguments.out, page)


if __name__ == "__main__":
    main()
