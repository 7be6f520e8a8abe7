"""From a book to its result."""

from llmnet.annotations import Annotations
from llmnet.cast import build_cast
from llmnet.cast.corrections import Corrections
from llmnet.options import BuildOptions
from llmnet.places import build_geography
from llmnet.result import Result
from llmnet.text.document import Document


def assemble(
    document: Document,
    annotations: Annotations,
    options: BuildOptions | None = None,
    corrections: Corrections | None = None,
) -> Result:
    """Everything that follows from the annotations. It loads no model and touches no file."""
    options, corrections = options or BuildOptions(), corrections or Corrections()
    cast = build_cast(document, annotations, rules=options.rules, corrections=corrections)
    geography = build_geography(document, annotations, cast, corrections)
    return Result(document, annotations, cast, geography, corrections, options)
