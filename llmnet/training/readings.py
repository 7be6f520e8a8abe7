"""The bundled model's readings of whole novels, which are kept so that another run need not repeat them."""

from pathlib import Path

from pydantic import TypeAdapter

from llmnet import cascade
from llmnet.annotations import Annotations
from llmnet.result import text_hash
from llmnet.text.document import Document

_ANNOTATIONS = TypeAdapter(Annotations)


def kept_reading(document: Document, folder: Path, *, places: bool = False) -> Annotations:
    """A novel's annotations, from the folder if this model has read it before."""
    path = folder / f"{text_hash(document.text)[:16]}-{cascade.model_id()}{'-places' * places}.json"
    if not path.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_bytes(_ANNOTATIONS.dump_json(cascade.annotate(document, places=places)))
        draft.replace(path)
    return _ANNOTATIONS.validate_json(path.read_bytes())
