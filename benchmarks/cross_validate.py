"""Cross-validates the last step of training, in which the pair head is tuned on people's labels.

    llmnet train -o weights
    python benchmarks/cross_validate.py weights/checkpoint.pt

The checkpoint has seen none of those labels. Its head is tuned on four fifths of the train and dev rows of
mobility-books and scored on the rest, five times over. Other pairs in the train rows' contexts are among the
model-labelled data, which flatters the figures a little.
"""

import argparse
import os
from copy import deepcopy
from pathlib import Path
from statistics import fmean

import torch
from measuring import RESULTS, publish, table
from transformers import AutoModel, AutoTokenizer

from llmnet.cascade.inputs import Vocabulary
from llmnet.pairs import STAGES
from llmnet.progress import silent
from llmnet.training import tuning
from llmnet.training.examples import UNKNOWN, from_pair
from llmnet.training.losses import pair_scores
from llmnet.training.network import Network, Pairs
from llmnet.training.run import usable_pairs

FOLDS = 5
SETTINGS = [(0, 0.0), (3, 3e-4), (6, 3e-4), (3, 1e-3), (6, 1e-3)]


def accuracies(head: Pairs, texts: list[tuning.Read], passes: int, rate: float) -> list[float]:
    right: list[list[bool]] = [[] for _ in STAGES]
    for fold in range(FOLDS):
        tuned = deepcopy(head)
        tuning.tune(tuned, [text for number, text in enumerate(texts) if number % FOLDS != fold], 0, passes, rate)
        crops, words = zip(*texts[fold::FOLDS], strict=True)
        with torch.no_grad():
            for marks, (scores, labels) in zip(right, pair_scores(tuned, torch.cat(words), crops), strict=True):
                marks += (scores.argmax(1) == labels)[labels != UNKNOWN].tolist()
    stages = [100 * fmean(marks) for marks in right]
    return [*stages, fmean(stages)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--data", type=Path, default=os.environ.get("LLMNET_DATA", "."), help="holds mobility-books")
    args = parser.parse_args()
    state = torch.load(args.checkpoint, weights_only=True)
    encoder, layers = state["identity"]["encoder"], state["identity"]["layers"]
    network = Network(AutoModel.from_pretrained(encoder), layers).eval()
    network.load_state_dict(state["network"])
    vocabulary = Vocabulary(AutoTokenizer.from_pretrained(encoder).backend_tokenizer)
    folder = args.data / "mobility-books"
    examples = [from_pair(pair) for split in ("train", "dev") for pair in usable_pairs(folder, split)]
    texts = tuning.read(network, vocabulary, examples, silent)
    rows = [
        (str(passes), f"{rate:g}", *(f"{score:.1f}" for score in accuracies(network.pairs, texts, passes, rate)))
        for passes, rate in SETTINGS
    ]
    heading = f"Accuracy in {FOLDS}-fold cross-validation on {len(texts):,} train and dev rows of mobility-books.\n\n"
    publish(RESULTS / "spatial-cross-validation.md", heading + table(("Passes", "Rate", *STAGES, "mean"), rows))


if __name__ == "__main__":
    main()
