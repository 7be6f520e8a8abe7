"""From a book or an output folder to a result. Each function here is the command of the same name."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from llmnet import Notice
from llmnet.annotations import Annotations
from llmnet.cast import correct, infer
from llmnet.corrections.check import Names, check_against_text, faults_of, names_of
from llmnet.corrections.file import CastFile, read_cast_file
from llmnet.corrections.inferred import Inferred
from llmnet.corrections.model import Corrections
from llmnet.errors import LlmnetError, UsageError
from llmnet.options import BuildOptions, PlaceLevel, Rules, TieKind, Unit, WindowRule
from llmnet.output.files import write_folder
from llmnet.output.folder import CAST, check_destination, locked, stale_corpus, stray_cast_files
from llmnet.output.lookup import Evidence, find_evidence
from llmnet.output.paths import portable
from llmnet.output.presented import Result
from llmnet.output.replacement import check_coverage, check_text, earlier_result, with_earlier_tasks
from llmnet.output.stored import Stored, describe_run, read_stored
from llmnet.output.upgrade import upgrade_notices
from llmnet.places import build_geography, enclose
from llmnet.progress import Progress, silent
from llmnet.relations.referents import with_kin
from llmnet.result import text_hash
from llmnet.scenes import Scene, find_scenes, nesting
from llmnet.scenes.edits import correct_scenes, scene_faults
from llmnet.text import Document, read_book
from llmnet.text.books import is_unpacked_epub

if TYPE_CHECKING:
    from llmnet.llm.settings import LLMSettings
    from llmnet.methods import Extractor, Places

AnyPath = str | os.PathLike[str]


def extract(
    book: AnyPath | Document,
    out: AnyPath | None = None,
    *,
    method: "str | Extractor | None" = None,
    coref: bool = True,
    places: "Places" = True,
    relations: Literal["bundled", "llm"] | None = None,
    scenes: Literal["bundled", "llm"] | None = None,
    window: int | None = None,
    unit: Unit | None = None,
    window_rule: WindowRule | None = None,
    rules: Rules | None = None,
    ties: TieKind | None = None,
    place_level: PlaceLevel | None = None,
    encoding: str | None = None,
    chapters: str | None = None,
    task: AnyPath | Sequence[AnyPath] | None = None,
    one_book: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Progress = silent,
    llm: "LLMSettings | None" = None,
    **llm_options: Any,
) -> Result:
    """Find a book's characters, ties and places. With `out`, apply the `cast.yaml` there and write the output folder.

    The options are those of `llmnet extract`, with `_` for `-`. `model`, `api_base` and the other options for an LLM
    may instead be given together as `llm`. Options, folder and corrections are checked before any model runs.
    """
    from llmnet import methods
    from llmnet.llm.settings import llm_settings

    if llm and llm_options:
        raise UsageError(f"Give either llm or {next(iter(llm_options))}, not both.")
    llm = llm or llm_settings(**llm_options)
    options = BuildOptions().changed(
        window=window, unit=unit, window_rule=window_rule, rules=rules, ties=ties, place_level=place_level
    )
    tasks = methods.task_files(task)
    details = methods.asked_of_llm(relations=relations, scenes=scenes)
    if not callable(method):
        method = methods.choose_method(
            method, llm, coref=coref, places=places, options=options, tasks=tasks, details=details
        )
    if threads is not None and threads < 1:
        raise UsageError(f"--threads cannot be {threads}. Give 1 or more.")
    if isinstance(book, str) and ("\n" in book or len(book) > 4096):
        raise UsageError("`book` is a file's path. For a text in memory, give llmnet.text.parse_text(text).")
    source = None if isinstance(book, Document) else _path(book)
    if source and not one_book and os.path.isdir(source) and not is_unpacked_epub(source):  # noqa: PTH112 (too long)
        raise UsageError(f"{source} is a folder. Use llmnet.extract_corpus for books, or one_book=True for chapters.")
    folder = None if out is None else _path(out)
    if folder:
        check_destination(folder, [path for path in (source, llm.batch if llm else None, *tasks) if path])

    progress("reading", 0, 1)
    if isinstance(book, Document):
        document = book
    else:
        document = read_book(_path(book), encoding=encoding, chapters=chapters, one_book=one_book)
    name = source.name if source else None
    if folder:
        _check_replacement(folder, document, None, name, overwrite)
        if chapters and os.path.isfile(chapters):  # noqa: PTH113 (the expression may be too long for a name)
            chapters = portable(Path(chapters), folder)
    file = _corrections_before_extraction(folder, document)
    extraction = methods.annotate(
        document,
        method=method,
        llm=llm,
        coref=coref,
        places=places,
        options=options,
        threads=threads,
        tasks=tasks,
        details=details,
        progress=progress,
    )
    progress("building the cast", 0, 1)
    late_mistakes = []
    try:  # the user may have saved the file while the model ran
        file = _corrections_before_extraction(folder, document)
    except LlmnetError as mistake:
        late_mistakes.append(f"Changes made during this run were not applied. {mistake}")
    run = {
        "book": name,
        **asdict(extraction.provenance),
        "options": {"coref": coref, "places": places, "encoding": encoding, "chapters": chapters}
        | dict.fromkeys(details, "llm"),
        "usage": asdict(extraction.usage),
    }
    strays = stray_cast_files(folder) if folder else []
    stored, outdated = with_earlier_tasks(Stored(document, extraction.annotations, options, run), folder)
    removed = [f"{path.name} was for another text, and is removed. Run its --task again." for path in outdated]
    result = Opened(stored).result(file, late_mistakes + strays + removed, checked=True)
    if folder:
        with locked(folder, create=True):  # another run may have written here while the model ran
            _check_replacement(folder, document, stored.annotations, name, overwrite)
            write_folder(result, folder, progress)
            for path in outdated:
                path.unlink(missing_ok=True)
    return _announced(result, folder)


def build(
    folder: AnyPath,
    *,
    window: int | None = None,
    unit: Unit | None = None,
    window_rule: WindowRule | None = None,
    rules: Rules | None = None,
    ties: TieKind | None = None,
    place_level: PlaceLevel | None = None,
    progress: Progress = silent,
) -> Result:
    """Rewrite an output folder from its annotations and `cast.yaml`. Options that are not given stay as they were."""
    progress("building the cast", 0, 1)
    folder = _path(folder)
    with locked(folder):
        result = _open(
            folder, window=window, unit=unit, window_rule=window_rule, rules=rules, ties=ties, place_level=place_level
        )
        write_folder(result, folder, progress)
    return _announced(result, folder)


def load(folder: AnyPath, **options: Any) -> Result:
    """The result that `build` would give with the same options, without writing it."""
    return _announced(_open(_path(folder), **options))


def show(
    source: AnyPath | Result, name: str, other: str | None = None, *, chapter: int | str | None = None
) -> Evidence:
    """The passages behind a character, a place, a tie, or a character in a place. Any alias or id will do."""
    return find_evidence(source if isinstance(source, Result) else load(source), name, other, chapter)


def assemble(
    document: Document,
    annotations: Annotations,
    options: BuildOptions | None = None,
    corrections: Corrections | None = None,
    inferred: Inferred | None = None,
    *,
    scenes: bool = True,
) -> Result:
    """Everything that follows from the annotations. It does not read the book again, and touches no file.

    Without `scenes`, they are found only if the ties need them.
    """
    options, corrections = options or BuildOptions(), corrections or Corrections()
    cast = correct(inferred or _infer(document, annotations, options), corrections)
    geography = build_geography(document, annotations, cast, corrections)
    found: tuple[Scene, ...] = ()
    if scenes or options.ties == "scene":
        found = find_scenes(document, cast, geography, annotations.scenes)
        found = correct_scenes(found, document, cast, geography, corrections)
        geography = enclose(geography, nesting(found, geography))
    return Result(document, annotations, cast, geography, corrections, options, scenes=found)


def _infer(document: Document, annotations: Annotations, options: BuildOptions) -> Inferred:
    inferred = infer(document, annotations, options.rules)
    return inferred if options.rules == "paper" else with_kin(inferred)


@dataclass(frozen=True)
class Opened:
    """What a folder stores and all that is inferred from it, kept so that new corrections take a moment."""

    stored: Stored

    @classmethod
    def read(cls, folder: AnyPath) -> "Opened":
        return cls(read_stored(_path(folder)))

    @cached_property
    def inferred(self) -> Inferred:
        return _infer(self.stored.document, self.stored.annotations, self.stored.options)

    @cached_property
    def text_hash(self) -> str:
        return text_hash(self.stored.document.text)

    def _assemble(self, corrections: Corrections) -> Result:
        return assemble(self.stored.document, self.stored.annotations, self.stored.options, corrections, self.inferred)

    def names(self) -> Names:
        """The names of the characters and places before any correction."""
        return _names(self._assemble(Corrections()))

    def result(self, file: CastFile, notices: Sequence[str] = (), *, checked: bool = False) -> Result:
        """The result with some corrections. Unless they are `checked`, a mistake in them raises an error."""
        if not checked:
            check_against_text(file, self.stored.document, self.text_hash, self.names)
        result = self._assemble(file.corrections)
        faults = [
            *faults_of(file.corrections, result.changes, lambda: _names(result)),
            *scene_faults(file.corrections, result.cast, result.geography),
        ]
        faults += result.relationships.faults if file.corrections.of("relations", "attitudes") else ()
        brief = replace(file, path=Path(file.path.name))
        unused = [*notices, *(brief.at(line, message.strip()) for line, message in sorted(set(faults)))]
        return replace(result, run=describe_run(result, self.stored.run, unused))


def _open(folder: Path, **changes: object) -> Result:
    stored = read_stored(folder)
    options = stored.options.changed(**changes)
    if stored.annotations.graphs is not None:
        from llmnet.methods import NEEDS_POSITIONS

        for name in ("ties", "unit", "window", "window_rule"):
            if getattr(options, name) != getattr(stored.options, name):
                option = f"--{name.replace('_', '-')} {getattr(options, name)}"
                raise UsageError(f"{option} {NEEDS_POSITIONS}. Extract the book again, with it or by another method.")
    result = Opened(replace(stored, options=options)).result(read_cast_file(folder / CAST), stray_cast_files(folder))
    changed = upgrade_notices(folder, stored.run.get("llmnet", ""), result.cast.characters)
    return replace(result, run={**result.run, "changed_by_upgrade": changed})


def _check_replacement(
    folder: Path, document: Document, annotations: Annotations | None, file: str | None, overwrite: bool
) -> None:
    if (earlier := earlier_result(folder)) and not overwrite:
        check_text(folder, earlier, document, file)
        if annotations is not None:
            check_coverage(folder, earlier, document, annotations)


def _corrections_before_extraction(folder: Path | None, document: Document) -> CastFile:
    if folder is None:
        return CastFile()

    def names_found_earlier() -> Names:
        try:
            earlier = read_stored(folder)
        except LlmnetError:
            return {"character": (), "place": ()}
        return Opened(earlier).names() if earlier.document.text == document.text else {"character": (), "place": ()}

    file = read_cast_file(folder / CAST)
    check_against_text(file, document, text_hash(document.text), names_found_earlier)
    return file


def _names(result: Result) -> Names:
    return {"character": names_of(result.cast.characters), "place": names_of(result.geography.places)}


def _announced(result: Result, written: Path | None = None) -> Result:
    for notice in result.notices + (stale_corpus(written) if written else []):
        warnings.warn(notice, Notice, stacklevel=3)
    return result


def _path(path: AnyPath) -> Path:
    return Path(path).expanduser()
