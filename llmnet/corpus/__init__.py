"""Many books: workers, resuming, combined tables and comparisons."""

from llmnet.corpus.model import Corpus, Outcome
from llmnet.corpus.run import build_corpus, extract_corpus

__all__ = ["Corpus", "Outcome", "build_corpus", "extract_corpus"]
