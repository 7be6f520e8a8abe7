"""Writes an output folder."""

from collections.abc import Callable
from pathlib import Path

from llmnet.output.all_tables import write_tables
from llmnet.output.cast_template import template
from llmnet.output.folder import CAST, corpus_of, replacing
from llmnet.output.geojson import write_geojson
from llmnet.output.graph_files import write_gexf, write_graphml, write_timeline
from llmnet.output.report import write_report
from llmnet.output.review import review
from llmnet.output.stored import write_stored
from llmnet.places import place_graph
from llmnet.progress import Progress, silent
from llmnet.result import Result


def write_folder(result: Result, folder: Path, progress: Progress = silent) -> None:
    """Write all the files or none. An existing `cast.yaml` and the user's own files are left alone."""
    steps: list[Callable[[Result, Path], None]] = [
        write_stored,
        write_tables,
        _write_graphs,
        _write_for_readers,
        lambda result, draft: write_report(result, draft / "report.html", in_corpus=bool(corpus_of(folder))),
    ]
    with replacing(folder) as draft:
        for done, step in enumerate(steps):
            progress("writing", done, len(steps))
            step(result, draft)
    progress("writing", len(steps), len(steps))


def _write_graphs(result: Result, folder: Path) -> None:
    write_gexf(result.network, folder / "network.gexf")
    write_graphml(result.network, folder / "network.graphml")
    write_gexf(result.speech_network, folder / "speech.gexf")
    write_timeline(result.network, result.presence, result.ties.by_chapter, folder / "timeline.gexf")
    write_gexf(place_graph(result.cast, result.geography), folder / "places.gexf")
    write_geojson(result, folder)


def _write_for_readers(result: Result, folder: Path) -> None:
    places = [place.name for place in sorted(result.geography.places, key=lambda place: place.scope != "name")[:2]]
    (folder / CAST).write_bytes(template(result.cast, places, result.text_hash).encode("utf-8"))
    (folder / "review.md").write_bytes(review(result).encode("utf-8"))
