"""`corpus.html`: the findings and the list of books, on one page with no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import floor, log10
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from llmnet import __version__
from llmnet.corpus import analyses, measures
from llmnet.corpus.analyses import Finding
from llmnet.corpus.manifest import Manifest
from llmnet.corpus.model import Corpus
from llmnet.output.report import ASSETS
from llmnet.places.movement import SAMPLE

_OWN_ASSETS = Path(__file__).parent / "assets"


@dataclass(frozen=True)
class Scale:
    """The axis of one measure's differences, with zero in the middle, and the precision of its figures."""

    reach: float
    percent: bool

    def x(self, value: float) -> str:
        """A value's position across the plot."""
        return f"{50 + 47 * value / self.reach:.2f}%"

    def show(self, value: float | None, sign: str = "") -> str:
        if value is None:
            return "–"
        digits = 1 if self.percent else max(2, 1 - floor(log10(self.reach)))
        return f"{value * (100 if self.percent else 1):{sign}.{digits}f}".replace("-", "−")


def scale_of(findings: Sequence[Finding]) -> Scale:
    """A scale that holds every book of some findings about one measure."""
    reach = max((abs(value) for finding in findings for value in finding.differences.values()), default=0)
    return Scale(reach or 1, findings[0].comparison.analysis == "indoor share")


def write_page(path: Path, corpus: Corpus, books: Mapping[str, Mapping[str, object]], manifest: Manifest) -> None:
    """Write the page. `books` holds the rows of `books.csv`."""
    methods = {" with ".join(str(row[key]) for key in ("method", "model") if row.get(key)) for row in books.values()}
    sections: dict[str, list[tuple[Scale, list[Finding]]]] = {}
    for comparison, run in groupby(corpus.findings, lambda finding: finding.comparison):
        findings = list(run)
        sections.setdefault(comparison.analysis, []).append((scale_of(findings), findings))
    environment = Environment(
        loader=FileSystemLoader([_OWN_ASSETS, ASSETS]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["segment"] = lambda name: quote(name, safe="")
    page = environment.get_template("corpus.html.jinja").render(
        corpus=corpus,
        books=books,
        sections=sections,
        manifest=manifest,
        methods=sorted(methods - {""}),
        version=__version__,
        analyses=analyses,
        measures=measures,
        sample=SAMPLE,
    )
    path.write_text(page, encoding="utf-8", errors="replace", newline="\n")
