"""Runs systems on documents by the path that users take. Systems that differ only after the model share its pass."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from llmnet import cascade, methods
from llmnet.datasets.litbank_gold import Gold
from llmnet.errors import LlmnetError
from llmnet.evaluation.comparison import Effort
from llmnet.evaluation.stages import gold_annotations, names_only, with_gold_chains
from llmnet.evaluation.systems import System
from llmnet.llm.session import Outstanding, Session
from llmnet.llm.usage import Usage
from llmnet.methods import Extraction, Provenance
from llmnet.options import BuildOptions
from llmnet.pipeline import assemble
from llmnet.progress import Progress
from llmnet.result import Result
from llmnet.text.document import Document


@dataclass(frozen=True, eq=False)
class Texts:
    """Documents by id, with their gold where a system may ask for it."""

    documents: Mapping[str, Document]
    golds: Mapping[str, Gold] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """A system's result for each document in which it did not fail."""

    results: Mapping[str, Result]
    effort: Effort


_Pass = tuple[dict[str, Extraction | Exception], float]
"""What a model gave for each document, and the seconds it took."""


def run_systems(
    trials: Sequence[tuple[System, Texts]], options: BuildOptions, progress: Progress, *, speakers: bool = False
) -> tuple[list[Run], Usage | None]:
    """Each system's run on its texts, and the use of LLMs in all.

    LLMs go first and share one session, so a dry run or a batch file covers them all and waits for nothing else.
    Where `speakers` matter, a system without coreference gets a pass of its own, since it picks them among names.
    """

    def model_of(system: System) -> System:
        return System("", system.method, system.llm, coref=system.coref or not speakers, gold_names=system.gold_names)

    needed = {(model_of(system), texts): system.name for system, texts in reversed(trials)}
    order = list(dict.fromkeys((model_of(system), texts) for system, texts in trials))
    asking = [(model, texts) for model, texts in order if model.llm]
    passes: dict[tuple[System, Texts], _Pass] = {}
    with Session(asking[0][0].llm if asking else None) as session:
        for model, texts in asking:
            with suppress(Outstanding):
                joined = replace(model, name=needed[model, texts], llm=session.join(model.llm))
                passes[model, texts] = _annotate(joined, texts, options, progress)
    usage = sum((_usage(done) for done, _ in passes.values()), Usage()) if asking else None
    for model, texts in order:
        if not model.llm:
            passes[model, texts] = _annotate(replace(model, name=needed[model, texts]), texts, options, progress)
    return [_finish(system, texts, passes[model_of(system), texts], options) for system, texts in trials], usage


def _annotate(system: System, texts: Texts, options: BuildOptions, progress: Progress) -> _Pass:
    started = time.perf_counter()
    done: dict[str, Extraction | Exception] = {}
    if system.llm:
        extractions = methods.annotate_many(
            list(texts.documents.values()),
            method=system.method,
            llm=system.llm,
            options=options,
            progress=lambda _, count, total: progress(system.name, count, total),
        )
        done.update(zip(texts.documents, extractions, strict=True))
    else:
        for key in texts.documents:
            progress(system.name, len(done), len(texts.documents))
            done[key] = _annotate_locally(system, texts, key)
    return done, time.perf_counter() - started


def _annotate_locally(system: System, texts: Texts, key: str) -> Extraction | Exception:
    document = texts.documents[key]
    if system.method == "gold":
        return Extraction(gold_annotations(texts.golds[key]), Usage(), Provenance("gold"))
    if system.gold_names:
        annotations = cascade.annotate(document, names=texts.golds[key].names)
        return Extraction(annotations, Usage(), Provenance("cascade", weights=cascade.model_id()))
    if not callable(system.method):
        return methods.annotate(document, method=system.method, coref=system.coref)
    try:
        return methods.annotate(document, method=system.method)
    except Exception as error:  # the user's own code, which may fail on one document alone
        return error


def _finish(system: System, texts: Texts, model_pass: _Pass, options: BuildOptions) -> Run:
    (done, seconds), started = model_pass, time.perf_counter()
    results, failures, gaps, provenance = {}, {}, 0, {}
    for key, extraction in done.items():
        if isinstance(extraction, Exception):
            failures[key] = ("" if isinstance(extraction, LlmnetError) else f"{type(extraction).__name__}: ") + str(
                extraction
            )
            continue
        annotations, provenance = extraction.annotations, asdict(extraction.provenance)
        if annotations.gaps:
            failures[key] = annotations.gaps[0].reason
            gaps += len(annotations.gaps)
            continue
        if system.gold_chains:
            annotations = with_gold_chains(annotations, texts.golds[key])
        if not system.coref:
            annotations = names_only(annotations)
        results[key] = assemble(texts.documents[key], annotations, options.changed(rules=system.rules), scenes=False)
    transcripts = {key: one.transcript for key, one in done.items() if isinstance(one, Extraction) and one.transcript}
    seconds += time.perf_counter() - started
    return Run(results, Effort(seconds, _usage(done), failures, gaps, provenance, transcripts))


def _usage(done: Mapping[str, Extraction | Exception]) -> Usage:
    return sum((extraction.usage for extraction in done.values() if isinstance(extraction, Extraction)), Usage())
