"""`corpus.html`: the findings and the list of books, on one page with no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import floor, log10
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from llmnet import __version__
from llmnet.corpus import analyses, groups, measures
from llmnet.corpus.analyses import Finding
from llmnet.corpus.groups import GroupMean
from llmnet.corpus.manifest import Manifest
from llmnet.corpus.model import Corpus
from llmnet.network import MAIN_CAST
from llmnet.network.speech import SURE
from llmnet.output.report import ASSETS
from llmnet.places.movement import SAMPLE

_OWN_ASSETS = Path(__file__).parent / "assets"


@dataclass(frozen=True)
class Scale:
    """The axis of one measure, which reaches equally far from its `middle`, and the precision of its figures."""

    reach: float
    percent: bool
    middle: float = 0
    whole: bool = False

    def x(self, value: float) -> str:
        """A value's position across the plot."""
        return f"{50 + 47 * (value - self.middle) / self.reach:.2f}%"

    def show(self, value: float | None, sign: str = "") -> str:
        if value is None:
            return "–"
        digits = 1 if self.percent or self.whole else max(2, 1 - floor(log10(self.reach)))
        return f"{value * (100 if self.percent else 1):{sign}.{digits}f}".replace("-", "−")


def scale_of(findings: Sequence[Finding]) -> Scale:
    """A scale that holds every book of some findings about one measure."""
    reach = max((abs(value) for finding in findings for value in finding.differences.values()), default=0)
    analysis = findings[0].comparison.analysis
    return Scale(reach or 1, analysis == "indoor share", whole=analysis == "distance")


def _scale_of_books(means: Sequence[GroupMean]) -> Scale:
    """A scale from the lowest book to the highest."""
    values = [value for mean in means for value in mean.values.values()] or [0]
    low, high, measure = min(values), max(values), means[0].measure
    return Scale((high - low) / 2 or 1, measure in groups.SPEECH, (low + high) / 2, measure == "characters")


def write_page(path: Path, corpus: Corpus, books: Mapping[str, Mapping[str, object]], manifest: Manifest) -> None:
    """Write the page. `books` holds the rows of `books.csv`, with each book's `title` and `group`."""
    methods = {" with ".join(str(row[key]) for key in ("method", "model") if row.get(key)) for row in books.values()}
    sections: dict[str, list[tuple[Scale, list[Finding]]]] = {}
    for comparison, run in groupby(corpus.findings, lambda finding: finding.comparison):
        findings = list(run)
        sections.setdefault(comparison.analysis, []).append((scale_of(findings), findings))
    by_measure = {measure: list(run) for measure, run in groupby(corpus.groups, lambda mean: mean.measure)}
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
        means={measure: (_scale_of_books(own), own) for measure, own in by_measure.items()},
        main=MAIN_CAST,
        sure=SURE,
        manifest=manifest,
        methods=sorted(methods - {""}),
        version=__version__,
        analyses=analyses,
        measures=measures,
        sample=SAMPLE,
    )
    path.write_text(page, encoding="utf-8", errors="replace", newline="\n")
