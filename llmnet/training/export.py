"""Writes a trained network as the ONNX graphs that extraction runs."""

import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from llmnet.cascade import inputs
from llmnet.training.losses import tensors
from llmnet.training.network import WORD, Network

_QUANTISED = {"encoder": None, "spans": ["LSTM"]}
"""The graphs with weights in 8 bits, and which of their operators, if not all."""


def _samples(network: Network, vocabulary: inputs.Vocabulary) -> dict[str, dict[str, np.ndarray]]:
    words = "Ann said “ Come here ” and she went in .".split()
    one = np.ones(len(words), dtype=np.int64)
    passage = inputs.Passage(words, one, one, -one, inputs.as_spans([(3, 5)]))
    spans, classes = inputs.as_spans([(0, 1), (4, 5), (7, 8)]), np.array([inputs.NAME, inputs.FAC, inputs.PERSON])
    vectors = {"words": np.zeros((len(words), WORD), dtype=np.float32)}
    return {
        "encoder": vars(vocabulary.windows(passage)[0]),
        "spans": {"encoded": np.zeros((len(words), network.encoder.size), dtype=np.float32)},
        "links": vectors | inputs.link_inputs(passage, spans, classes),
        "pairs": vectors | inputs.pair_inputs(len(words), spans[[0, 2]], spans[[1, 1]]),
    }


def export(network: Network, vocabulary: inputs.Vocabulary, folder: Path) -> None:
    """Write the four graphs and the tokenizer into `folder`."""
    network.eval()
    logging.disable(logging.WARNING)
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch, warnings.catch_warnings(action="ignore"):
            for name, arrays in _samples(network, vocabulary).items():
                path = Path(scratch) / f"{name}.onnx"
                torch.onnx.export(
                    getattr(network, name),
                    tuple(tensors(arrays).values()),
                    path,
                    input_names=list(arrays),
                    dynamic_axes={key: {0: f"{key}_rows"} for key in arrays},
                    opset_version=20,
                    dynamo=False,
                )
                if name in _QUANTISED:
                    # Seven-bit weights cannot overflow on processors without VNNI.
                    quantize_dynamic(
                        path, path, _QUANTISED[name], weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
                    )
                path.replace(folder / path.name)
    finally:
        logging.disable(logging.NOTSET)
    vocabulary.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
