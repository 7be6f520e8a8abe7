"""The bundled model's graphs, run by ONNX Runtime."""

import hashlib
import os
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from llmnet.cascade import inputs
from llmnet.errors import LlmnetError
from llmnet.text.document import Indices

Floats = NDArray[np.float32]
FILES = ("encoder.onnx", "spans.onnx", "links.onnx", "pairs.onnx", "tokenizer.json")


def weights_folder() -> Path:
    """The bundled weights, or those that `LLMNET_WEIGHTS` names."""
    folder = Path(os.environ.get("LLMNET_WEIGHTS") or Path(__file__).parent / "weights")
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise LlmnetError(f"{folder} lacks {missing[0]}. Set LLMNET_WEIGHTS to a folder that `llmnet train` wrote.")
    return folder


def model_id() -> str:
    """A short hash of the weights in use."""
    return _digest(weights_folder())


@cache
def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join((folder / name).read_bytes() for name in FILES)).hexdigest()[:16]


def softmax(scores: Floats) -> Floats:
    """Probabilities along the last axis."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


class Model:
    """Each graph runs on its caller's thread, so the result does not depend on the number of cores."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()  # for a program that loaded it before llmnet, and for Windows' tracing
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4  # it would print each error as well as raise it
        self._encoder, self._spans, self._links, self._pairs = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"], enable_fallback=False)
            for name in FILES[:4]
        )
        # These two graphs need hundreds of megabytes for a moment, so threads take turns in each.
        self._in_spans, self._in_links = Lock(), Lock()
        self._vocabulary = inputs.Vocabulary(Tokenizer.from_file(str(folder / FILES[4])))

    def read(self, passage: inputs.Passage) -> tuple[Floats, Floats]:
        """Each word's vector, and the probability of each class for the span at every start and width."""
        windows = [self._encoder.run(None, vars(window))[0] for window in self._vocabulary.windows(passage)]
        with self._in_spans:
            words, scores = self._spans.run(None, {"encoded": np.concatenate(windows)})
        return words, softmax(scores)

    def link(self, words: Floats, arrays: dict[str, Indices]) -> tuple[Floats, Floats]:
        """The probabilities of each row's candidates, after that of none, and of each mention's traits."""
        with self._in_links:
            scores, traits = self._links.run(None, {"words": words, **arrays})
        return softmax(scores), softmax(traits)

    def label(self, words: Floats, people: Indices, places: Indices) -> Floats:
        """The scores of every stage's labels, for each person with the place in the same row."""
        return self._pairs.run(None, {"words": words, **inputs.pair_inputs(len(words), people, places)})[0]


def load_model() -> Model:
    """The model, loaded once in each process."""
    return _load(weights_folder())


_load = cache(Model)
