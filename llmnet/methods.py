"""The one place that chooses among the cascade, LLM-Coref, LLM-E2E and the hybrid method."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, Protocol, get_args

from llmnet import cascade
from llmnet.annotations import Annotations
from llmnet.errors import UsageError
from llmnet.llm.session import Session
from llmnet.llm.settings import LLMSettings
from llmnet.llm.usage import Usage
from llmnet.options import BuildOptions
from llmnet.progress import Progress, silent
from llmnet.text.document import Document

Method = Literal["cascade", "llm-coref", "llm-e2e", "hybrid"]
Places = bool | Literal["llm"]
"""Whether to ground characters in places: by the bundled classifier (`True`), not at all, or by asking the LLM."""


class Extractor(Protocol):
    """Anything that annotates a document. Write your own to benchmark it, or to build networks from it."""

    def __call__(self, document: Document, /) -> Annotations: ...


@dataclass(frozen=True)
class Provenance:
    """What made some annotations. `weights` identifies the bundled model, and `prompts` holds each file's SHA-256."""

    method: str
    model: str | None = None
    weights: str | None = None
    prompt: str | None = None
    prompts: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str | float | bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Extraction:
    """Annotations, with what they cost and what made them. Passages that were not covered are `annotations.gaps`."""

    annotations: Annotations
    usage: Usage
    provenance: Provenance


def choose_method(method: str | None, llm: LLMSettings | None, *, coref: bool = True, places: Places = True) -> str:
    """The method to run, after checking that the options agree: by default the cascade, or LLM-Coref with a model."""
    method = method or ("llm-coref" if llm else "cascade")
    if method not in get_args(Method):
        raise UsageError(f"There is no method called {method}. Choose from {', '.join(get_args(Method))}.")
    if llm is None and (method != "cascade" or places == "llm"):
        needs = "--places llm" if method == "cascade" else f"--method {method}"
        raise UsageError(f"{needs} needs an LLM. Name one with --model PROVIDER/NAME.")
    return method


def annotate(
    document: Document,
    *,
    method: str | Extractor | None = None,
    llm: LLMSettings | None = None,
    coref: bool = True,
    places: Places = True,
    options: BuildOptions = BuildOptions(),  # noqa: B008
    threads: int | None = None,
    progress: Progress = silent,
) -> Extraction:
    """Run one method on a document."""
    if callable(method):
        return Extraction(method(document), Usage(), Provenance(getattr(method, "__name__", type(method).__name__)))
    method = choose_method(method, llm, coref=coref, places=places)
    if llm is not None:
        raise NotImplementedError
    annotations = cascade.annotate(document, coref=coref, places=bool(places), threads=threads, progress=progress)
    return Extraction(annotations, Usage(), Provenance(method, weights=cascade.model_id()))


def annotate_many(
    documents: Sequence[Document],
    *,
    method: str | Extractor | None = None,
    llm: LLMSettings | None = None,
    coref: bool = True,
    places: Places = True,
    options: BuildOptions = BuildOptions(),  # noqa: B008
    threads: int | None = None,
    progress: Progress = silent,
) -> list[Extraction]:
    """Run one method on many short documents, with their requests in flight together.

    It raises as `annotate` does, but only after every document has added its requests to the total.
    """

    def one(document: Document) -> Extraction:
        return annotate(
            document, method=method, llm=shared, coref=coref, places=places, options=options, threads=threads
        )

    with Session(llm) as session, ThreadPoolExecutor(llm.concurrency if llm else 1) as pool:
        shared = session.llm
        return list(pool.map(one, documents))
