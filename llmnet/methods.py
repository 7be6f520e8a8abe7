"""The one place that chooses among the cascade, LLM-Coref, LLM-E2E and the hybrid method."""

import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, get_args

from llmnet import cascade
from llmnet.annotations import Annotations, Mention
from llmnet.checking import checked
from llmnet.errors import UsageError
from llmnet.identity.survey import unattributed
from llmnet.llm.errors import Outstanding
from llmnet.llm.settings import LLMSettings
from llmnet.llm.transcript import Exchange
from llmnet.llm.usage import Usage
from llmnet.options import BuildOptions, Method
from llmnet.progress import Progress, silent
from llmnet.text import Document, is_english
from llmnet.voices.labels import with_labels

if TYPE_CHECKING:
    from llmnet.llm.calls.client import Client
    from llmnet.llm.tasks.task import Book, Task
    from llmnet.llm.template import Template

Places = bool | Literal["llm"]
"""Whether to ground characters in places: by the bundled classifier (`True`), not at all, or by asking the LLM."""

NEEDS_POSITIONS = "needs the positions of mentions, which LLM-E2E does not give"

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
    transcript: Sequence[Exchange] = field(default=(), compare=False, repr=False)


def has_positions(method: str | Extractor) -> bool:
    """Whether a method locates mentions in the text. LLM-E2E gives graphs alone."""
    return method != "llm-e2e"


def choose_method(
    method: str | None,
    llm: LLMSettings | None,
    *,
    coref: bool = True,
    places: Places = True,
    options: BuildOptions = _DEFAULT_OPTIONS,
    tasks: Sequence[Path] = (),
    details: Sequence[str] = (),
) -> str:
    """The method to run, after checking that the options agree: by default the cascade, or LLM-Coref with a model."""
    method = method or ("llm-coref" if llm else "cascade")
    _check_tasks(tasks, details, llm)
    if method not in get_args(Method):
        raise UsageError(f"There is no method called {method}. Choose from {', '.join(get_args(Method))}.")
    if places not in (True, False, "llm"):
        raise UsageError(f"places cannot be {places!r}. Choose True, False or 'llm'.")
    if llm is None and (method != "cascade" or places == "llm"):
        needs = "--places llm" if method == "cascade" else f"--method {method}"
        raise UsageError(f"{needs} needs an LLM. Name one with --model PROVIDER/NAME.")
    if llm and method == "cascade" and places != "llm" and not tasks and not details:
        raise UsageError(
            "--method cascade asks no LLM. Drop --model, add --places llm or --task, or use --method hybrid."
        )
    on_mentions = {
        "--places llm": places == "llm",
        "--task": bool(tasks),
        **{f"--{name} llm": True for name in details},
        "--no-coref": not coref,
        f"--ties {options.ties}": options.ties != _DEFAULT_OPTIONS.ties,
        f"--window-rule {options.window_rule}": options.window_rule != "distance",
    }
    if not has_positions(method) and (option := next(filter(on_mentions.get, on_mentions), None)):
        raise UsageError(f"{option} {NEEDS_POSITIONS}. Use --method llm-coref.")
    return method


def _check_tasks(tasks: Sequence[Path], details: Sequence[str], llm: LLMSettings | None) -> None:
    if (tasks or details) and llm is None:
        option = "--task" if tasks else f"--{details[0]} llm"
        raise UsageError(f"{option} needs an LLM. Name one with --model PROVIDER/NAME.")


def asked_of_llm(**options: str | None) -> list[str]:
    """The `details` for `annotate`: those of some options that are "llm" rather than "bundled".

    >>> asked_of_llm(relations="llm", scenes=None)
    ['relations']
    """
    for name, value in options.items():
        if value not in (None, "bundled", "llm"):
            raise UsageError(f"{name} cannot be {value!r}. Choose 'bundled' or 'llm'.")
    return [name for name, value in options.items() if value == "llm"]


def task_files(given: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None) -> list[Path]:
    """The option `task`, which is a file or several."""
    paths = [given] if isinstance(given, str | os.PathLike) else given or []
    return [Path(path).expanduser() for path in paths]


def own_tasks(paths: Sequence[Path], prompts: Path | None = None) -> list[tuple["Task[Any]", "Template"]]:
    """A user's tasks, each with its template. A mistake in any is refused."""
    from llmnet.llm.prompts import load_template
    from llmnet.llm.tasks.custom import TASK, load_tasks

    return load_tasks(paths, load_template(TASK.name, prompts)) if paths else []


def annotate(
    document: Document,
    *,
    method: str | Extractor | None = None,
    llm: LLMSettings | None = None,
    coref: bool = True,
    places: Places = True,
    options: BuildOptions = _DEFAULT_OPTIONS,
    threads: int | None = None,
    tasks: Sequence[Path] = (),
    details: Sequence[str] = (),
    progress: Progress = silent,
) -> Extraction:
    """Run one method on a document, then the LLM tasks named in `details`, and the user's own `tasks`.

    With an LLM, it raises `DryRun` for a dry run, and `IncompleteError` while requests are outstanding. Settings that
    belong to a `Session` raise `Outstanding` for both, and leave the total to the session.
    """
    if callable(method):
        _check_tasks(tasks, details, llm)
        name, weights = getattr(method, "__name__", type(method).__name__), False
        llm = llm if tasks or details else None
    else:
        name = method = choose_method(
            method, llm, coref=coref, places=places, options=options, tasks=tasks, details=details
        )
        weights = llm is None or (has_positions(method) and is_english(document))
    job = _Job(document, method, coref, places, options, threads, progress, details)
    provenance = Provenance(name, weights=cascade.model_id() if weights else None)
    if llm is None:
        return Extraction(job.without_llm(), Usage(), provenance)

    from llmnet.llm.calls.client import Client
    from llmnet.llm.prompts import load_template
    from llmnet.llm.session import Session

    steps = [(task, load_template(task.name, llm.prompts)) for task in job.tasks(llm)]
    steps += own_tasks(tasks, llm.prompts)
    with Session(None) as session, Client(session.join(llm)) as client:
        annotations = job.by_llm(client, steps)
    given: dict[str, str | int | None] = {"api_base": llm.public_api_base, "passage_words": llm.passage_words}
    replay = {name: value for name, value in given.items() if value} | llm.sampling
    provenance = replace(
        provenance,
        model=llm.model,
        prompt=steps[0][0].name if method == "llm-coref" else None,
        prompts={task.name: template.sha256 for task, template in steps},
        settings=replay,
        cache_keys=tuple(sorted(client.keys)),
    )
    return Extraction(annotations, client.usage, provenance, job.transcript)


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
    method: str | Extractor
    coref: bool
    places: Places
    options: BuildOptions
    threads: int | None
    progress: Progress
    details: Sequence[str] = ()
    transcript: list[Exchange] = field(default_factory=list)

    def tasks(self, llm: LLMSettings) -> list["Task[Any]"]:
        """The tasks that the options ask for, in the order in which they run."""
        from llmnet.llm.tasks.registry import TASKS
        from llmnet.llm.tasks.task import Choice

        english = is_english(self.document)
        prompt = (llm.prompt or ("marked" if english else "inline")) if self.method == "llm-coref" else None
        review = prompt is not None and self.options.rules != "paper" and _needs_review(self.document, prompt, llm)
        choice = Choice(str(self.method), prompt, self.places, details=self.details, review=review)
        tasks = [task for task in TASKS.values() if task.wanted(choice)]
        if not (english or (self.method not in ("cascade", "hybrid") and all(task.any_language for task in tasks))):
            raise UsageError(
                "This text is not English, so the bundled model cannot read it. Use --method llm-coref or llm-e2e, "
                "without --prompt marked or --places llm."
            )
        return tasks

    def without_llm(self) -> Annotations:
        """The reading of the user's own extractor, or else the cascade's."""
        if callable(self.method):
            return checked(self.method(self.document), self.document)
        with _bundled_model:
            found = cascade.annotate(
                self.document, coref=self.coref, places=bool(self.places), threads=self.threads, progress=self.progress
            )
        return with_labels(self.document, found)

    def by_llm(self, client: "Client", steps: Sequence[tuple["Task[Any]", "Template"]]) -> Annotations:
        from llmnet.llm.reader import run_task
        from llmnet.llm.tasks.task import Stage

        found: Annotations | None = None
        outstanding = None
        for task, template in steps:
            book = self.book(task, found, client.llm.passage_words, client)
            found = book.found if task.stage >= Stage.CAST else None
            try:
                found = run_task(task, template, book, self.progress, self.transcript)
            except Outstanding as error:
                if task.stage < Stage.DETAILS and not client.llm.dry_run:
                    raise
                outstanding = error  # in a dry run, the cascade's reading stands in for the one to come
                found = found if is_english(self.document) else found or Annotations()
            else:
                found = self._completed(found) if task.stage == Stage.MENTIONS else found
        if outstanding:
            raise outstanding
        assert found is not None
        return found

    def book(
        self, task: "Task[Any]", found: Annotations | None, passage_words: int | None, client: "Client | None" = None
    ) -> "Book":
        """What a task is given. One that builds on a reading gets the cascade's, unless there is another."""
        from llmnet.llm.tasks.task import Book, Stage

        if found is None and task.stage >= Stage.CAST:
            found = self.without_llm()
        return Book(self.document, found or Annotations(), self.options, self._candidates, passage_words, client)

    def _completed(self, found: Annotations) -> Annotations:
        """An LLM's reading, with the bundled model's places, and its speakers if the LLM gave none."""
        document, said = self.document, {quotation.start: quotation for quotation in found.quotations}
        mentions = tuple(mention for mention in found.mentions if self.coref or mention.kind == "name")
        whole = Annotations(mentions)
        if is_english(document) and (self.places or not said):
            with _bundled_model:
                whole = cascade.annotate_given(
                    document, mentions, places=bool(self.places), threads=self.threads, progress=self.progress
                )
        if said:
            whole = replace(whole, quotations=tuple(said.get(q.start, q) for q in unattributed(document)), speakers=())
        return with_labels(document, replace(whole, gaps=found.gaps, passages=found.passages))

    def _candidates(self) -> Sequence[Mention]:
        with _bundled_model:
            return cascade.candidates(self.document, threads=self.threads, progress=self.progress)


def _needs_review(document: Document, prompt: str, llm: LLMSettings) -> bool:
    """Not where one reply sees the whole text, nor after a prompt that asks for chains alone."""
    from llmnet.llm.prompts import load_template
    from llmnet.llm.reading.passages import cut
    from llmnet.llm.reading.speech import asks_for_voices

    return asks_for_voices(load_template(prompt, llm.prompts)) and len(cut(document, llm.passage_words)) > 1


def preview(document: Document, task: "Task[Any]", template: "Template", passage_words: int | None = None) -> list[str]:
    """The prompts that a task would send under the default options. No LLM is called."""
    job = _Job(document, "cascade", True, True, _DEFAULT_OPTIONS, None, silent)
    return [question.request().prompt for question in task.questions(job.book(task, None, passage_words), template)]
