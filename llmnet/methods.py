"""The one place that chooses among the cascade, LLM-Coref, LLM-E2E and the hybrid method."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Protocol, get_args

from llmnet import cascade
from llmnet.annotations import Annotations, Mention
from llmnet.checking import checked
from llmnet.errors import UsageError
from llmnet.llm.errors import Outstanding
from llmnet.llm.settings import LLMSettings
from llmnet.llm.usage import Usage
from llmnet.options import BuildOptions, Method
from llmnet.progress import Progress, silent
from llmnet.text import Document, is_english

if TYPE_CHECKING:
    from llmnet.llm.prompts import Template
    from llmnet.llm.reader import Reader
    from llmnet.llm.tasks.hybrid.question import Entry

Places = bool | Literal["llm"]
"""Whether to ground characters in places: by the bundled classifier (`True`), not at all, or by asking the LLM."""

_DEFAULT_OPTIONS = BuildOptions()
_bundled_model = threading.Lock()
"""It uses every core that it is given, so documents that wait on an LLM together take turns with it."""


class Extractor(Protocol):
    """Anything that annotates a document. Write your own to benchmark it, or to build networks from it."""

    def __call__(self, document: Document, /) -> Annotations: ...


@dataclass(frozen=True)
class Provenance:
    """What made some annotations. `weights` identifies the bundled model, and `prompts` holds each file's SHA-256.

    `settings` are the LLM options that a replay must repeat, and `cache_keys` the entries that it needs.
    """

    method: str
    model: str | None = None
    weights: str | None = None
    prompt: str | None = None
    prompts: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str | float | bool] = field(default_factory=dict)
    cache_keys: tuple[str, ...] = ()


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
    if places not in (True, False, "llm"):
        raise UsageError(f"places cannot be {places!r}. Choose True, False or 'llm'.")
    if llm is None and (method != "cascade" or places == "llm"):
        needs = "--places llm" if method == "cascade" else f"--method {method}"
        raise UsageError(f"{needs} needs an LLM. Name one with --model PROVIDER/NAME.")
    if llm and method == "cascade" and places != "llm":
        raise UsageError("--method cascade asks no LLM. Drop --model, add --places llm, or use --method hybrid.")
    if method == "llm-e2e" and (places == "llm" or not coref):
        option = "--places llm" if coref else "--no-coref"
        raise UsageError(f"{option} needs mentions, which LLM-E2E does not give. Use --method llm-coref.")
    return method


def annotate(
    document: Document,
    *,
    method: str | Extractor | None = None,
    llm: LLMSettings | None = None,
    coref: bool = True,
    places: Places = True,
    options: BuildOptions = _DEFAULT_OPTIONS,
    threads: int | None = None,
    progress: Progress = silent,
) -> Extraction:
    """Run one method on a document.

    With an LLM, it raises `DryRun` for a dry run, and `IncompleteError` while requests are outstanding. Settings that
    belong to a `Session` raise `Outstanding` for both, and leave the total to the session.
    """
    if callable(method):
        name = getattr(method, "__name__", type(method).__name__)
        return Extraction(checked(method(document), document), Usage(), Provenance(name))
    method = choose_method(method, llm, coref=coref, places=places)
    job = _Job(document, method, coref, places, options, threads, progress)
    if llm is None:
        return Extraction(job.by_cascade(), Usage(), Provenance(method, weights=cascade.model_id()))

    from llmnet.llm.calls.client import Client
    from llmnet.llm.prompts import load_template
    from llmnet.llm.reader import Reader
    from llmnet.llm.session import Session

    names = job.prompts(llm)
    templates = {name: load_template(name, llm.prompts) for name in names}
    with Session(None) as session, Client(session.join(llm)) as client:
        annotations = job.by_llm(Reader(document, client, progress), templates)
    given: dict[str, str | int | None] = {"api_base": llm.public_api_base, "passage_words": llm.passage_words}
    replay = {name: value for name, value in given.items() if value} | llm.sampling
    provenance = Provenance(
        method,
        llm.model,
        weights=cascade.model_id() if method != "llm-e2e" and is_english(document) else None,
        prompt=names[0] if method == "llm-coref" else None,
        prompts={name: template.sha256 for name, template in templates.items()},
        settings=replay,
        cache_keys=tuple(sorted(client.keys)),
    )
    return Extraction(annotations, client.usage, provenance)


def annotate_many(
    documents: Sequence[Document],
    *,
    method: str | Extractor | None = None,
    llm: LLMSettings | None = None,
    coref: bool = True,
    places: Places = True,
    options: BuildOptions = _DEFAULT_OPTIONS,
    threads: int | None = None,
    progress: Progress = silent,
) -> list[Extraction]:
    """Run one method on many short documents, with their requests in flight together.

    It raises as `annotate` does, but only after every document has added its requests to the total.
    """
    from llmnet.llm.calls.together import together
    from llmnet.llm.session import Session

    def one(document: Document) -> Extraction:
        return annotate(
            document, method=method, llm=session.llm, coref=coref, places=places, options=options, threads=threads
        )

    with Session(llm) as session:
        workers = llm.workers if llm else 1
        return together(one, documents, workers, lambda done, total: progress("reading excerpts", done, total))


@dataclass(frozen=True)
class _Job:
    document: Document
    method: str
    coref: bool
    places: Places
    options: BuildOptions
    threads: int | None
    progress: Progress

    def prompts(self, llm: LLMSettings) -> list[str]:
        """The prompts that the job needs, the method's own first."""
        english = is_english(self.document)
        if self.method == "llm-e2e":
            if self.options.window_rule != "distance":
                raise UsageError("LLM-E2E is told the distance rule alone. Drop --window-rule, or use llm-coref.")
            return ["e2e"]
        if not english and (self.method != "llm-coref" or self.places == "llm" or llm.prompt == "marked"):
            raise UsageError(
                "This text is not English, so the bundled model cannot read it. Use --method llm-coref or llm-e2e, "
                "without --prompt marked or --places llm."
            )
        own: dict[str, list[str]] = {
            "llm-coref": [llm.prompt or ("marked" if english else "inline")],
            "hybrid": ["hybrid"],
        }
        return own.get(self.method, []) + ["spatial"] * (self.places == "llm")

    def by_cascade(self) -> Annotations:
        with _bundled_model:
            return cascade.annotate(
                self.document, coref=self.coref, places=bool(self.places), threads=self.threads, progress=self.progress
            )

    def by_llm(self, reader: "Reader", templates: Mapping[str, "Template"]) -> Annotations:
        if self.method == "llm-e2e":
            return reader.graphs(templates["e2e"], self.options.window, self.options.unit)
        try:
            annotations = self._people(reader, templates)
        except Outstanding:
            if "spatial" in templates and reader.client.llm.dry_run:
                with suppress(Outstanding):  # the cascade's pairs stand in for those that the replies will give
                    reader.places(templates["spatial"], self.by_cascade())
            raise
        return reader.places(templates["spatial"], annotations) if "spatial" in templates else annotations

    def _people(self, reader: "Reader", templates: Mapping[str, "Template"]) -> Annotations:
        if self.method != "llm-coref":
            annotations = self.by_cascade()
            if self.method == "hybrid":
                entries = cast_entries(self.document, annotations, self.options)
                return reader.review(templates["hybrid"], annotations, entries)
            return annotations
        found = reader.coreference(templates.get("marked") or templates["inline"], self._candidates)
        mentions = tuple(mention for mention in found.mentions if self.coref or mention.kind == "name")
        if not is_english(self.document):
            return replace(found, mentions=mentions)
        with _bundled_model:
            whole = cascade.annotate_given(
                self.document, mentions, places=bool(self.places), threads=self.threads, progress=self.progress
            )
        return replace(whole, gaps=found.gaps)

    def _candidates(self) -> Sequence[Mention]:
        with _bundled_model:
            return cascade.candidates(self.document, threads=self.threads, progress=self.progress)


def cast_entries(
    document: Document, annotations: Annotations, options: BuildOptions = _DEFAULT_OPTIONS
) -> list["Entry"]:
    """The cast as the hybrid method shows it. A user's corrections are not in it, so they never cost a new request."""
    from llmnet.cast import build_cast
    from llmnet.llm.tasks.hybrid.question import make_entry

    cast = build_cast(document, annotations, rules=options.rules)
    doubts = {doubt.names[0]: doubt.evidence[0] for doubt in reversed(cast.doubts) if doubt.evidence}
    return [make_entry(document, c.aliases, c.gender, c.mentions, c.narrator, doubts) for c in cast.characters]
