"""Rebuilds the bundled model: gathers the examples, trains and exports."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from llmnet.cascade.inputs import Vocabulary
from llmnet.cascade.model import FILES
from llmnet.datasets.litbank import TEST_BOOKS, Split, load_excerpts
from llmnet.datasets.mobility import load_pairs
from llmnet.errors import LlmnetError, UsageError
from llmnet.progress import Progress, silent
from llmnet.training.examples import Example, from_excerpt, from_pair, from_passage, model_labels
from llmnet.training.export import export
from llmnet.training.loop import fit
from llmnet.training.network import Network
from llmnet.training.recipe import Recipe

CHECKPOINT = "checkpoint.pt"


def public_examples(litbank: Path, mobility: Path, split: Split = "train") -> list[Example]:
    """A split's excerpts and labelled pairs, and the model-labelled passages of its novels."""
    pairs = {record["excerpt"]: record["pairs"] for record in model_labels("excerpt-pairs.jsonl.gz")}
    examples = [from_excerpt(excerpt, pairs.get(excerpt.id, [])) for excerpt in load_excerpts(litbank, split)]
    held_out = {str(book) for book in TEST_BOOKS}
    examples += [from_pair(pair) for pair in load_pairs(mobility, split) if pair.book not in held_out]
    records = (record for record in model_labels("passages.jsonl.gz") if record["split"] == split)
    for book, passages in groupby(records, key=lambda record: record["book"]):
        novel = (litbank / "original" / f"{book}.txt").read_text(encoding="utf-8-sig")
        examples += [from_passage(record, novel) for record in passages]
    return examples


def own_examples(folder: Path) -> list[Example]:
    """A user's annotations, laid out like LitBank's."""
    excerpts = load_excerpts(folder, "train", "dev", "test")
    if not excerpts:
        raise LlmnetError(f"{folder} holds no annotations. Put NAME.txt and NAME.ann files in its coref/tsv folder.")
    return [from_excerpt(excerpt, []) for excerpt in excerpts]


def train(examples: Sequence[Example], out: Path, recipe: Recipe, progress: Progress = silent) -> None:
    """Train on the examples and write the weights to `out`, going on from a checkpoint there if there is one."""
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
    export(network, vocabulary, out)
