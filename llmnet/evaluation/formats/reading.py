"""Which reader a file takes."""

from collections.abc import Mapping
from pathlib import Path

from llmnet.evaluation.formats import booknlp, conll, edge_list
from llmnet.evaluation.formats.tagged import Tagged
from llmnet.evaluation.measures import Network


def read_other(path: Path) -> Mapping[str, Tagged | Network] | None:
    """The documents in a file by their names, if it is in one of these formats."""
    if path.suffix.lower() in booknlp.SUFFIXES:
        return {path.stem: booknlp.read_booknlp(path)}
    if path.suffix.lower() in edge_list.SUFFIXES:
        return edge_list.read_edge_list(path)
    return conll.read_conll(path) if conll.is_conll(path) else None


def files_in(folder: Path) -> list[Path]:
    """BookNLP's books below a folder, or else its CoNLL files, or else its edge lists."""
    files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    books = [path for path in files if path.suffix == booknlp.SUFFIXES[0]]
    return books or list(filter(conll.is_conll, files)) or [p for p in files if p.suffix.lower() in edge_list.SUFFIXES]
