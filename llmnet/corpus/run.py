"""A corpus run from start to end."""

import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from llmnet import Notice
from llmnet.corpus.cluster import run_on_cluster
from llmnet.corpus.combine import FILES, combine
from llmnet.corpus.job import Job, describe, needed, recipe_of, run_job, with_earlier_result
from llmnet.corpus.manifest import STATE, Manifest, check_corpus_destination, claimed, read_manifest, write_manifest
from llmnet.corpus.metadata import Metadata, read_metadata
from llmnet.corpus.model import Corpus, Outcome
from llmnet.corpus.resources import share_cores
from llmnet.corpus.shelf import files_of, find_books, header_of, name_books
from llmnet.corpus.workers import run_locally
from llmnet.errors import IncompleteError, LlmnetError, UsageError
from llmnet.llm.session import Session
from llmnet.llm.settings import LLMSettings, llm_settings
from llmnet.methods import asked_of_llm, choose_method, own_tasks, task_files
from llmnet.options import BuildOptions
from llmnet.output.folder import holds_result
from llmnet.pipeline import AnyPath
from llmnet.progress import Progress, silent
from llmnet.text import BOOK_SUFFIXES
from llmnet.text.books import is_unpacked_epub

OnBook = Callable[[Outcome], None]

_EXTRACTION_DEFAULTS = {
    "method": None, "coref": True, "places": True, "encoding": None, "chapters": None, "overwrite": False,
}  # fmt: skip


def extract_corpus(
    folder: AnyPath,
    out: AnyPath,
    *,
    jobs: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    metadata: AnyPath | None = None,
    group_by: str | None = None,
    progress: Progress = silent,
    on_book: OnBook | None = None,
    **options: Any,
) -> Corpus:
    """Extract every book below a folder into `out/books/`, and write the combined tables and the page into `out`.

    `options` are those of `llmnet.extract`. Books that are already done are skipped. One that fails does not stop the
    others: see `Corpus.complete` and `Corpus.books`. `on_book` is called with each book's outcome as it comes.
    """
    for flag, count in (("--jobs", jobs), ("--threads", threads)):
        if count is not None and count < 1:
            raise UsageError(f"{flag} must be at least 1.")
    folder, out = _absolute(folder), _absolute(out)
    build_options = BuildOptions().changed(**{name: options.pop(name, None) for name in BuildOptions.model_fields})
    extraction = _extraction_options(options)
    llm: LLMSettings | None = extraction["llm"]
    table = _absolute(metadata) if metadata else None
    manifest = _survey(folder, out, [path for path in (table, llm and llm.batch, *extraction.get("task", ())) if path])
    manifest = manifest.model_copy(update={"options": build_options, "metadata": table, "group_by": group_by})
    rows = _read_metadata(out, manifest)
    recipe = recipe_of(extraction, build_options)
    is_dry = bool(llm and llm.dry_run)
    if jobs is None and not cluster and llm and llm.is_local:
        jobs = 1  # each worker would load its own copy of the model

    with ExitStack() as stack:
        if not is_dry:
            stack.enter_context(claimed(out))
            write_manifest(out, manifest)
        outstanding = ""
        try:
            with Session(llm, folder=out / STATE if cluster and not is_dry else None) as session:
                shared = extraction | {"llm": session.llm}
                work = [
                    Job(name, file, out, build_options, folder / file, shared, recipe)
                    for file, name in manifest.books.items()
                ]
                if is_dry:
                    work = [job for job in work if needed(job) == "extract"]
                outcomes = _finish(work, jobs, threads, None if is_dry else cluster, progress, on_book)
        except IncompleteError as error:
            outstanding = str(error)
        problems = {book.name: book.problem for book in outcomes if not book.has_result}
        write_manifest(out, manifest.model_copy(update={"problems": problems}))
        progress("combining the tables", 0, 1)
        return _announced(replace(combine(out, manifest, outcomes, rows), outstanding=outstanding))


def build_corpus(
    out: AnyPath,
    *,
    metadata: AnyPath | None = None,
    group_by: str | None = None,
    progress: Progress = silent,
    on_book: OnBook | None = None,
    **options: Any,
) -> Corpus:
    """Apply each book's `cast.yaml`, new options or metadata to a corpus folder. What is not given stays as it was."""
    out = _absolute(out)
    manifest = read_manifest(out)
    if manifest is None:
        raise LlmnetError(f"{out} is not a corpus folder. Make one with `llmnet extract FOLDER -o DIR`.")
    changes = {
        "options": manifest.options.changed(**options),
        "metadata": _absolute(metadata) if metadata else manifest.metadata,
        "group_by": group_by if group_by is not None or metadata else manifest.group_by,
    }
    manifest = manifest.model_copy(update=changes)
    rows = _read_metadata(out, manifest)
    with claimed(out):
        write_manifest(out, manifest)
        work = [Job(name, file, out, manifest.options) for file, name in manifest.books.items()]
        lacking = {job.name: job for job in work if job.name in manifest.problems and not holds_result(job.folder)}
        outcomes = _finish([job for job in work if job.name not in lacking], None, None, None, progress, on_book)
        outcomes += (job.outcome("failed", manifest.problems[name]) for name, job in lacking.items())
        outcomes.sort(key=lambda book: book.file)
        progress("combining the tables", 0, 1)
        return _announced(combine(out, manifest, outcomes, rows))


def _extraction_options(options: dict[str, Any]) -> dict[str, Any]:
    """The options checked and spelled out, with paths that hold in any worker."""
    extraction = {name: options.pop(name, default) for name, default in _EXTRACTION_DEFAULTS.items()}
    relations, scenes = options.pop("relations", None), options.pop("scenes", None)
    llm, tasks = options.pop("llm", None), [_absolute(path) for path in task_files(options.pop("task", None))]
    if llm and options:
        raise UsageError(f"Give either llm or {next(iter(options))}, not both.")
    if llm := llm or llm_settings(**options):
        llm = llm.model_copy(update={name: _absolute(value) for name, value in llm if isinstance(value, Path)})
    details = asked_of_llm(relations=relations, scenes=scenes)
    extraction |= dict.fromkeys(details, "llm")
    if not callable(extraction["method"]):
        extraction["method"] = choose_method(
            extraction["method"],
            llm,
            coref=extraction["coref"],
            places=extraction["places"],
            tasks=tasks,
            details=details,
        )
    if tasks:
        own_tasks(tasks, llm.prompts if llm else None)  # a mistake ends the run before any book is read
        extraction["task"] = tasks
    return extraction | {"llm": llm}


def _survey(folder: Path, out: Path, inputs: Sequence[Path]) -> Manifest:
    """Check both folders, and name the books."""
    if not folder.is_dir():
        raise LlmnetError(f"There is no folder {folder}. Check the path.")
    if is_unpacked_epub(folder):
        raise UsageError(f"{folder} is one book, an unpacked EPUB. Use llmnet.extract.")
    if folder.is_relative_to(out):
        raise UsageError(f"The output folder {out} holds the books themselves. Give -o a new folder.")
    check_corpus_destination(out, inputs)
    files, others = find_books(folder, out)
    files, others = ([file for file in found if folder / file not in inputs] for found in (files, others))
    if not files:
        raise LlmnetError(f"{folder} holds no book. Name a folder with {', '.join(BOOK_SUFFIXES)} files.")
    earlier = read_manifest(out)
    names = name_books(files, earlier.former | earlier.books if earlier else {})
    books = {file: names.pop(file) for file in files}
    headers = {name: header for file, name in books.items() if (header := header_of(folder / file))}
    return Manifest(title=folder.name, books=books, former=names, other_files=tuple(others), headers=headers)


def _read_metadata(out: Path, manifest: Manifest) -> Metadata:
    if manifest.metadata in [out / name for name in FILES]:
        raise UsageError(f"{manifest.metadata} would be overwritten by the table of that name. Move or rename it.")
    metadata = read_metadata(manifest.metadata, manifest.books) if manifest.metadata else Metadata()
    metadata = metadata.with_headers(manifest.headers)
    if manifest.group_by:
        metadata.column(manifest.group_by)
    return metadata


def _finish(
    work: Sequence[Job],
    jobs: int | None,
    threads: int | None,
    cluster: str | None,
    progress: Progress,
    on_book: OnBook | None,
) -> list[Outcome]:
    """Do what is left to do, the longest books first so that no core waits at the end."""
    outcomes = {job.name: describe(job) for job in work if needed(job) == "nothing"}
    left = sorted((job for job in work if job.name not in outcomes), key=_size, reverse=True)
    by_name = {job.name: job for job in left}
    progress("reading the books", len(outcomes), len(work))
    with closing(_dispatch(left, jobs, threads, cluster, progress)) as arriving:
        for outcome in arriving:
            outcomes[outcome.name] = with_earlier_result(by_name[outcome.name], outcome)
            progress("reading the books", len(outcomes), len(work))
            if on_book:
                on_book(outcomes[outcome.name])
    return [outcomes[job.name] for job in work]


def _dispatch(
    work: Sequence[Job], jobs: int | None, threads: int | None, cluster: str | None, progress: Progress
) -> Generator[Outcome, None, None]:
    if not work:
        return
    if callable(work[0].extraction.get("method")) and not cluster:
        yield from map(run_job, work)  # a function from a script or a notebook exists in this process alone
        return
    workers, threads = (1, threads or 1) if cluster else share_cores(len(work), jobs, threads)
    work = [replace(job, extraction={**job.extraction, "threads": threads}) for job in work]
    yield from run_on_cluster(work, cluster, jobs, progress) if cluster else run_locally(work, workers, threads)


def _size(job: Job) -> int:
    return sum(file.stat().st_size for file in files_of(job.source)) if job.source else 0


def _announced(corpus: Corpus) -> Corpus:
    for notice in corpus.notices:
        warnings.warn(notice, Notice, stacklevel=3)
    return corpus


def _absolute(path: AnyPath) -> Path:
    return Path(path).expanduser().resolve()
