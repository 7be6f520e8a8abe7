"""How many good LLM replies are refused as thin, and how many thin ones are caught.

    python benchmarks/thin_replies.py

The good replies are made from labels: LitBank's gold, and the model-labelled passages. The thin ones are cut from them.
"""

import argparse
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from measuring import RESULTS, publish, table

from llmnet.annotations import Mention
from llmnet.cascade.inputs import NAME, PLURAL
from llmnet.datasets.litbank_gold import load_gold
from llmnet.evaluation.stages import gold_annotations
from llmnet.text import Document, parse_text
from llmnet.training.examples import model_labels

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support_llm_thin import refusals


def labelled(litbank: Path, split: str, every: int) -> Iterator[tuple[str, Document, list[Mention]]]:
    for gold in load_gold(litbank, split):  # type: ignore[arg-type]
        yield "LitBank", parse_text(gold.excerpt.text), list(gold_annotations(gold).mentions)
    for record in [record for record in model_labels("passages.jsonl.gz") if record["split"] == split][::every]:
        novel = (litbank / "original" / f"{record['book']}.txt").read_text(encoding="utf-8-sig")
        mentions = [
            Mention(
                start, end, "name" if label == NAME else "nominal", None if chain < 0 else chain, plural=trait == PLURAL
            )
            for start, end, label, chain, trait in record["mentions"]
        ]
        yield "Model-labelled", parse_text(novel[record["start"] : record["end"]], chapters="none"), mentions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", nargs="+", default=["train", "dev"], choices=["train", "dev"])
    parser.add_argument("--every", type=int, default=1, help="Use only every Nth model-labelled passage.")
    parser.add_argument("--out", type=Path, default=RESULTS / "thin_replies.md")
    arguments = parser.parse_args()
    data = Path(os.environ.get("LLMNET_DATA") or sys.exit("Set LLMNET_DATA to the folder with litbank/."))
    counts: dict[str, dict[tuple[str, str], Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))
    for split in arguments.splits:
        for source, document, mentions in labelled(data / "litbank", split, arguments.every):
            for prompt, reply, reason in refusals(document, mentions):
                counts[f"{source}, {split}"][prompt, reply][reason is not None] += 1
    kinds = dict.fromkeys(kind for own in counts.values() for kind in own)
    rows = [
        [f"`{kind[0]}`", kind[1], *(f"{c[kind][True]} of {c[kind].total()}" for c in counts.values())] for kind in kinds
    ]
    page = (
        "Made by `python benchmarks/thin_replies.py`. The replies are made from labels, and no LLM was asked. Each "
        "cell counts those that are refused. The marks are the labelled mentions and every pronoun. The limits were "
        f"chosen on `train`.\n\n{table(['Prompt', 'Reply', *counts], rows)}"
    )
    publish(arguments.out, page)


if __name__ == "__main__":
    main()
