"""Rebuilds the bundled model: gathers the examples, trains and exports."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from llmnet.cascade.inputs import Vocabulary
from llmnet.cascade.model import FILES
from llmnet.datasets.litbank import TEST_BOOKS, Split, load_excerpts
from llmnet.datasets.mobility import LabelledPair, load_pairs
from llmnet.errors import LlmnetError, UsageError
from llmnet.output.folder import ANNOTATIONS
from llmnet.progress import Progress, silent
from llmnet.training.distillation import distil
from llmnet.training.examples import Complete, Example, contemporary, from_excerpt, from_labels, from_pair, model_labels
from llmnet.training.export import export
from llmnet.training.lessons import Text
from llmnet.training.loop import fit
from llmnet.training.network import Network
from llmnet.training.recipe import Recipe
from llmnet.training.replies import from_replies
from llmnet.training.tuning import RETUNING_PASSES, read, tune

CHECKPOINT, STUDENT = "checkpoint.pt", "student.pt"
OTHER_EDITIONS = (2946, 42671, 45721)
"""Project Gutenberg numbers under which mobility-books holds text of LitBank's test novels."""
_MODEL_LABELLED: dict[Complete, str] = {"people": "passages.jsonl.gz", "names": "snippets.jsonl.gz"}


def usable_pairs(mobility: Path, split: Split) -> list[LabelledPair]:
    """A split's labelled pairs, less those from LitBank's test novels."""
    held_out = {str(book) for book in (*TEST_BOOKS, *OTHER_EDITIONS)}
    return [pair for pair in load_pairs(mobility, split) if pair.book not in held_out]


def public_examples(litbank: Path, mobility: Path, split: Split = "train") -> list[Example]:
    """A split's excerpts and labelled pairs, and the model-labelled passages and snippets of its books."""
    pairs = {record["excerpt"]: record["pairs"] for record in model_labels("excerpt-pairs.jsonl.gz")}
    examples = [from_excerpt(excerpt, pairs.get(excerpt.id, [])) for excerpt in load_excerpts(litbank, split)]
    rows = {pair.id: pair for pair in usable_pairs(mobility, split)}
    examples += map(from_pair, rows.values())

    @cache
    def novel(book: str) -> str:
        return (litbank / "original" / f"{book}.txt").read_text(encoding="utf-8-sig")

    def text(record: dict[str, Any]) -> str:
        return rows[record["row"]].text if "row" in record else novel(record["book"])[record["start"] : record["end"]]

    for complete, name in _MODEL_LABELLED.items():
        examples += [from_labels(r, text(r), complete) for r in model_labels(name) if r["split"] == split]
    return examples + (contemporary() if split == "train" else [])


def own_examples(folder: Path) -> list[Example]:
    """A user's annotations: files laid out like LitBank's, and the output folders of books that an LLM has read."""
    examples = [from_excerpt(excerpt, []) for excerpt in load_excerpts(folder, "train", "dev", "test")]
    examples += [example for path in sorted(folder.rglob(ANNOTATIONS)) for example in from_replies(path.parent)]
    if not examples:
        raise LlmnetError(
            f"{folder} holds no annotations. Put NAME.txt and NAME.ann files in its coref/tsv folder, "
            "or name the output folder of `llmnet extract --model`."
        )
    return examples


def train(
    examples: Sequence[Example], out: Path, recipe: Recipe, progress: Progress = silent, texts: Sequence[Text] = ()
) -> None:
    """Train on the examples and write the weights to `out`, going on from the checkpoints there if there are any.

    The pruned network imitates the whole one on `texts`, or else on the texts of the examples.
    """
    if out.exists() and not (out / CHECKPOINT).exists() and (out.is_file() or any((out / f).exists() for f in FILES)):
        raise LlmnetError(f"{out} already holds other weights, or is a file. Choose another folder.")
    torch.manual_seed(recipe.seed)
    try:
        bert = AutoModel.from_pretrained(recipe.encoder, use_safetensors=True)
        vocabulary = Vocabulary(AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer)
    except (OSError, ValueError) as error:
        raise LlmnetError(f"The encoder {recipe.encoder} cannot be loaded. Check its name and the network.") from error
    if bert.config.model_type != "bert" or bert.config.num_hidden_layers < recipe.layers:
        raise UsageError(f"{recipe.encoder} is not a BERT of at least {recipe.layers} layers. Choose another encoder.")
    network = Network(bert, recipe.layers)
    out.mkdir(parents=True, exist_ok=True)
    fit(network, vocabulary, examples, recipe, out / CHECKPOINT, progress)
    tune(network.pairs, read(network, vocabulary, examples, progress), recipe.seed)
    if recipe.keep < 1:
        texts = texts or [Text(each.document) for each in examples if each.complete not in ("names", "none")]
        network = distil(network, vocabulary, examples, texts, recipe, out / STUDENT, progress)
        tune(network.pairs, read(network, vocabulary, examples, progress), recipe.seed, RETUNING_PASSES)
    export(network, vocabulary, out)
