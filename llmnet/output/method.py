"""How a result was made, in words fit for a paper."""

from llmnet import __version__
from llmnet.result import Result

ACCURACY = {"characters": 75.7, "ties": 60.8, "main cast": 86.7, "speakers": 80.4}
"""The bundled model's scores. A test holds them to those in docs/results.md."""

_MADE_BY = {
    "cascade": "the bundled model",
    "llm-coref": "LLM-Coref",
    "llm-e2e": "LLM-E2E",
    "hybrid": "the bundled model, with the cast reviewed by an LLM",
}
_BUNDLED = (
    "its bundled model, a neural network built on the e5-small-v2 encoder and trained on LitBank's annotations and on "
    "passages of public-domain novels labelled by a language model"
)
_NETWORKS = (
    "Amalvy, Labatut and Dufour (2025). The Role of Natural Language Processing Tasks in Automatic Literary Character "
    "Network Construction. COLING."
)
_PLACES = "Soni, Sihra, Evans, Wilkens and Bamman (2023). Grounding Characters and Places in Narrative Text. ACL."
_LITBANK = "Bamman and co-authors. LitBank. github.com/dbamman/litbank."
_PDNC = (
    "Vishnubhotla, Hammond and Hirst. The Project Dialogism Novel Corpus (PDNC). "
    "github.com/Priya22/project-dialogism-novel-corpus."
)


def made_by(result: Result) -> str:
    """The method's name, to follow "by"."""
    method = result.run.get("method")
    return _MADE_BY.get(method or "", method or "a custom extractor")


def what_a_weight_counts(result: Result) -> str:
    """A phrase to follow "counts"."""
    return result.options.describe() if result.has_positions else "co-occurrences as the LLM reported them"


def method_paragraph(result: Result) -> str:
    """What read the book, what a tie is, how accurate that is known to be, and whether it was corrected."""
    model = f"the language model {result.run.get('model')}"
    reader = {
        "cascade": _BUNDLED,
        "hybrid": f"{_BUNDLED}, after which {model} reviewed the cast",
        "llm-coref": f"{model}, which resolved the mentions of each passage (LLM-Coref)",
        "llm-e2e": f"{model}, which reported a network for each passage (LLM-E2E)",
    }.get(result.run.get("method", ""), "a custom extractor")
    count = len(result.corrections.entries)
    sentences = [
        f"Characters were identified automatically with llmnet {__version__}, using {reader}.",
        "The network follows Amalvy, Labatut and Dufour (2025): the weight of a tie between two characters counts "
        f"{what_a_weight_counts(result)}, and communities were found by the Louvain method.",
        "Characters were placed by the scheme of Soni et al. (2023)." if result.geography.placements else "",
        _accuracy(result),
        f"The result was then given {count:,} correction{'s' * (count != 1)}, recorded in the file cast.yaml."
        if count
        else "The result has not been corrected.",
    ]
    return " ".join(filter(None, sentences))


def references(result: Result) -> list[str]:
    """The works that the paragraph cites."""
    data = [_LITBANK, _PDNC] if _is_bundled(result) else []
    places = [_PLACES] if result.geography.placements else []
    return sorted([_NETWORKS, *data, *places, f"llmnet, version {__version__}. Software."], key=str.lower)


def _is_bundled(result: Result) -> bool:
    return result.run.get("method") in ("cascade", "hybrid")


def _accuracy(result: Result) -> str:
    if not _is_bundled(result):
        return "The accuracy of this extraction has not been measured."
    version = result.run.get("extracted_by", __version__)
    earlier = "" if version == __version__ else f" This book was read by the model of version {version}."
    return (
        f"With default settings and no corrections, this version's bundled model has an F1 score of "
        f"{ACCURACY['characters']} for characters and {ACCURACY['ties']} for ties on LitBank's test excerpts. In whole "
        f"novels it finds {ACCURACY['main cast']:.0f}% of the main characters without fusing or splitting them "
        f"(against casts labelled by a language model), and gives {ACCURACY['speakers']:.0f}% of quotations to the "
        f"right speaker (on four held-out novels of PDNC). Accuracy varies from novel to novel.{earlier}"
    )
