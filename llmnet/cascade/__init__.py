"""The bundled model: names, mentions, coreference, speakers and places, with no key and no download."""

from llmnet.cascade.annotator import annotate, annotate_given, candidates, label_pairs
from llmnet.cascade.model import model_id

__all__ = ["annotate", "annotate_given", "candidates", "label_pairs", "model_id"]
