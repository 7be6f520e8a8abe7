"""The work on one book, the same in a local worker and on a cluster, and the stamps that tell when it is done."""

import hashlib
import json
import os
import socket
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from llmnet import Notice, __version__, cascade, pipeline
from llmnet.corpus.manifest import STATE
from llmnet.corpus.model import Outcome, Status
from llmnet.corpus.shelf import files_of
from llmnet.corpus.tables import COMBINED, OPTIONAL
from llmnet.errors import IncompleteError, LlmnetError, is_out_of_memory
from llmnet.llm.session import ModelError
from llmnet.llm.settings import LLMSettings
from llmnet.llm.usage import Usage, counted
from llmnet.methods import has_positions
from llmnet.options import BuildOptions
from llmnet.output.folder import ANNOTATIONS, BOOKS, CAST, MANIFEST, RUN, TEXT, holds_result
from llmnet.output.paths import resolved

_STORED = (TEXT, ANNOTATIONS)
_BUILT = (CAST, RUN, "report.html", *(f"{name}.csv" for name in ("chapters", "measures", *COMBINED, *OPTIONAL)))
_NOT_BUILDING = {"cascade", "cli", "corpus", "datasets", "evaluation", "llm", "training"}
_LIMITS = {
    "api_key_env", "batch", "cache", "concurrency", "dry_run", "ledger", "max_cost", "offline", "price", "prompts",
    "requests_per_minute", "retries", "timeout", "tokens_per_minute",
}  # fmt: skip
"""The settings that change no reply. The prompts count by their content."""


class ClusterError(LlmnetError):
    """The workers are set up wrongly, so the whole run should end."""


@dataclass(frozen=True)
class Job:
    """One book to extract from `source` with the options in `extraction`, or without a source, to build again.

    `recipe` stands for everything but the book that shapes its annotations. If empty, they are never reused.
    """

    name: str
    file: str
    out: Path
    options: BuildOptions
    source: Path | None = None
    extraction: Mapping[str, Any] = field(default_factory=dict)
    recipe: str = ""
    host: str = field(default_factory=socket.gethostname)
    version: str = __version__

    @property
    def folder(self) -> Path:
        return self.out / BOOKS / self.name

    @property
    def stamp(self) -> Path:
        return self.out / STATE / f"{self.name}.stamp"

    def outcome(self, status: Status, problem: str = "", **more: Any) -> Outcome:
        return Outcome(self.name, self.file, status, problem, **more)


def recipe_of(extraction: Mapping[str, Any], options: BuildOptions) -> str:
    """A digest of the options, weights and prompts. A user's own extractor cannot be told from its next version."""
    method, llm = extraction["method"], extraction["llm"]
    if callable(method):
        return ""
    parts = {name: value for name, value in extraction.items() if name not in ("llm", "threads", "overwrite")}
    if not has_positions(method):
        parts["window"] = options.window, options.unit, options.window_rule
    else:
        parts["weights"] = cascade.model_id()
    if tasks := extraction.get("task"):
        parts["task"] = [(path.name, _digest([path])) for path in tasks]
    if method == "hybrid" or tasks:
        parts["rules"] = options.rules
    if llm:
        folders = filter(None, (Path(str(files("llmnet.prompts"))), llm.prompts))
        prompts = {path.name: path for folder in folders for path in sorted(folder.glob("[!._]*")) if path.is_file()}
        settings = llm.model_dump(exclude=_LIMITS, exclude_defaults=True)
        parts["llm"] = settings, llm.endpoint, _digest(prompts.values())
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def needed(job: Job) -> Literal["extract", "build", "nothing"]:
    """What is left to do for a book. Changed corrections or build options need no model."""
    stamp, run = _read(job.stamp), _read(job.folder / RUN)
    if job.source and not (run and job.recipe and stamp.get("extracted") == _extracted(job, _book_digest(job.source))):
        return "extract"
    if job.source and run.get("not_covered"):
        return "extract"
    same_options = job.options.model_dump().items() <= run.get("options", {}).items()
    return "nothing" if same_options and stamp.get("built") == _built(job) else "build"


def run_job(job: Job) -> Outcome:
    """Bring one book's folder up to date. Raises only what should end the whole run."""
    try:
        _check_worker(job)
        with warnings.catch_warnings(action="ignore", category=Notice):
            return _run(job)
    except (ModelError, ClusterError):
        raise
    except Exception as error:
        return job.outcome("waiting" if isinstance(error, IncompleteError) else "failed", _problem(job, error))


def _problem(job: Job, error: Exception) -> str:
    """Why a book has no new result. The tables are published, so this holds no key and none of this machine's paths."""
    if isinstance(error, LlmnetError):
        return str(error).replace(f"{job.out}{os.sep}", "").replace(str(job.source or job.file), job.file)
    if is_out_of_memory(error):
        return "Out of memory. Run again with more, or with fewer --jobs."
    if isinstance(error, OSError):
        return f"{error.strerror}. Check the book, its output folder and the free space."
    remedy = "Extract this book alone with LLMNET_DEBUG=1, and report the output."
    return f"Unexpected {type(error).__name__}, a bug in llmnet. {remedy}"


def with_earlier_result(job: Job, outcome: Outcome) -> Outcome:
    """A book that got no new result keeps its rows in the tables, if its folder holds all that they need."""
    tables = (job.folder / f"{name}.csv" for name in ("chapters", *COMBINED))
    if outcome.has_result or not (_read(job.folder / RUN) and all(map(Path.is_file, tables))):
        return outcome
    return replace(outcome, problem=f"{outcome.problem} The tables hold its earlier result.".lstrip(), kept=True)


def describe(job: Job, work: str = "skipped") -> Outcome:
    """The outcome of a book that has a result, from its `run.json`."""
    run = _read(job.folder / RUN)
    gaps = len(run["not_covered"])
    problem = f"{counted(gaps, 'passage')} not covered; its run.json lists them. Run again to retry." if gaps else ""
    usage = Usage(**run["usage"]) if work == "extracted" else Usage()
    notes = (*run.get("reading_doubts", ()), *run["unused_corrections"])
    return job.outcome("incomplete" if gaps else "complete", problem, work=work, usage=usage, notes=notes)


def _run(job: Job) -> Outcome:
    options = job.options.model_dump()
    stamp = _read(job.stamp)
    if job.source and needed(job) == "extract":
        source, own = _book_digest(job.source), _own_reading(job, stamp)
        extraction = {**job.extraction, **own}
        if "chapters" in own and os.path.isfile(headings := resolved(own["chapters"], job.folder)):  # noqa: PTH113
            extraction["chapters"] = str(headings)
        pipeline.extract(job.source, None if _is_dry(job) else job.folder, **extraction, **options)
        if _is_dry(job):
            return job.outcome("waiting")
        stamp["extracted"], stamp["own"], work = _extracted(job, source), own, "extracted"
    elif holds_result(job.folder):
        pipeline.build(job.folder, **options)
        work = "rebuilt"
    else:
        raise LlmnetError("It has no result to build from. Run `llmnet extract` on the folder of books again.")
    job.stamp.write_text(json.dumps(stamp | {"built": _built(job)}), encoding="utf-8")
    return describe(job, work)


def _own_reading(job: Job, stamp: Mapping[str, Any]) -> dict[str, str]:
    """The `--chapters` and `--encoding` with which the user extracted this book alone. They overrule the corpus's."""
    if stamp.get("extracted", [])[2:] == [_digest(job.folder / name for name in _STORED)]:
        return stamp.get("own", {})
    used = _read(job.folder / RUN).get("options", {})
    given = {name: used[name] for name in ("chapters", "encoding") if used.get(name)}
    return {name: value for name, value in given.items() if value != job.extraction.get(name)}


def _is_dry(job: Job) -> bool:
    llm = job.extraction.get("llm")
    return bool(llm and llm.dry_run)


def _check_worker(job: Job) -> None:
    host = socket.gethostname()
    llm: LLMSettings | None = job.extraction.get("llm")
    if not _is_dry(job) and not (job.out / MANIFEST).is_file():
        raise ClusterError(f"The worker on {host} cannot see {job.out}. Put books and output on a shared file system.")
    if job.version != __version__ or (
        host != job.host and job.recipe and job.recipe != recipe_of(job.extraction, job.options)
    ):
        raise ClusterError(f"The worker on {host} has another llmnet, prompts or endpoint. Give it this environment.")
    if llm and host != job.host and not (llm.cache or os.environ.get("LLMNET_CACHE")):
        raise ClusterError(
            f"The cache of the worker on {host} may be on a network file system, which corrupts it. "
            "Give --cache a folder on each node's own disk."
        )


def _extracted(job: Job, source: str) -> list[str]:
    return [job.recipe, source, _digest(job.folder / name for name in _STORED)]


def _built(job: Job) -> list[str]:
    return [__version__, _rules(), _digest(job.folder / name for name in _BUILT)]


@cache
def _rules() -> str:
    """A digest of the code that makes tables of annotations, which changes between releases in a checkout."""
    package = Path(pipeline.__file__).parent
    paths = (path for path in package.rglob("*") if path.relative_to(package).parts[0] not in _NOT_BUILDING)
    return _digest(sorted(path for path in paths if path.suffix != ".pyc"))


def _book_digest(source: Path) -> str:
    return _digest(files_of(source))


def _digest(paths: Iterable[Path]) -> str:
    """A digest of some files' content. One that cannot be read is left out."""
    total = hashlib.sha256()
    for path in paths:
        with suppress(OSError), path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def _read(path: Path) -> dict[str, Any]:
    """A stamp or a `run.json`. One that is missing or was cut short says nothing, so its work is done again."""
    with suppress(OSError, TypeError, ValueError):
        return dict(json.loads(path.read_bytes()))
    return {}
