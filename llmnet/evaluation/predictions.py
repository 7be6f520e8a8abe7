"""Another tool's characters for LitBank's excerpts."""

from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError

from llmnet.datasets.litbank import Excerpt
from llmnet.errors import LlmnetError
from llmnet.evaluation.formats.reading import files_in, read_other
from llmnet.evaluation.formats.tagged import Tagged
from llmnet.evaluation.measures import Network
from llmnet.evaluation.networks import span_network
from llmnet.options import BuildOptions
from llmnet.text.decoding import decode

SHAPE = '{"EXCERPT": [{"names": ["Anne"], "mentions": [[3, 5]]}]}'


class Predicted(BaseModel):
    """A character's aliases, and its mentions as indices into LitBank's tokens, end excluded."""

    names: list[str]
    mentions: list[tuple[NonNegativeInt, NonNegativeInt]]


Prediction = list[Predicted] | Tagged | Network
Predictions = dict[str, Prediction]


def read_predictions(path: Path) -> Predictions:
    """The characters of each excerpt, from a file or a folder of them."""
    if not path.exists():
        raise LlmnetError(f"Cannot read {path}: there is no such file. Check the path of the predictions file.")
    found: Predictions = {}
    for file in files_in(path) if path.is_dir() else [path]:
        for name, prediction in (read_other(file) or _read_json(file)).items():
            if (excerpt := name.removesuffix(".txt").removesuffix("_brat")) in found:
                raise LlmnetError(
                    f"{path} holds {excerpt} twice. Keep one system's predictions in each file or folder."
                )
            found[excerpt] = prediction
    return found


def _read_json(path: Path) -> dict[str, list[Predicted]]:
    try:
        return TypeAdapter(dict[str, list[Predicted]]).validate_json(decode(path.read_bytes(), path))
    except OSError as error:
        raise LlmnetError(f"Cannot read {path}: {error.strerror}. Check the path of the predictions file.") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{step}: " for step in first["loc"])
        raise LlmnetError(f"{path}: {where}{first['msg']}. Predictions are shaped like {SHAPE}.") from error


def predicted_network(excerpt: Excerpt, characters: Prediction, options: BuildOptions) -> Network:
    """The network of one excerpt's predicted characters."""
    if isinstance(characters, Network):
        return characters
    if isinstance(characters, Tagged):
        return characters.network_on(excerpt, options)
    tokens = excerpt.tokens
    for first, last in (span for character in characters for span in character.mentions):
        if not first < last <= len(tokens):
            raise LlmnetError(
                f"The mention [{first}, {last}] does not fit the {len(tokens)} tokens of {excerpt.id}. "
                "Give token indices, end excluded."
            )
    spans = [[(tokens[first][0], tokens[last - 1][1]) for first, last in set(c.mentions)] for c in characters]
    return span_network(excerpt, zip((character.names for character in characters), spans, strict=True), options)
