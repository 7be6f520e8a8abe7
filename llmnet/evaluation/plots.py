"""A comparison's plots. They differ in shape as well as colour, so they read in greyscale."""

from collections.abc import Sequence
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llmnet.evaluation.comparison import Comparison
from llmnet.evaluation.coreference import COREFERENCE
from llmnet.evaluation.degradation import ERRORS, RATES, condition
from llmnet.evaluation.intervals import Estimate
from llmnet.evaluation.measures import HEADLINE
from llmnet.evaluation.stages import NAME_MEASURES
from llmnet.output.figures_style import INK, RULE, WIDTH, Picture, house_style, label
from llmnet.output.palette import COLOURS

_TITLES = {
    "F1_V": "Vertex F1",
    "F1_E": "Edge F1",
    "WF1_E": "Weighted edge F1",
    "other": "Other mentions",
    "B3": "B³",
}
_MOST_DOTS = 100
_MARKERS, _DASHES = "os^DvPX*", ("-", "--", ":", "-.", (0, (5, 1)), "--", ":", "-")


def draw(comparison: Comparison) -> dict[str, Figure]:
    """The figures of a benchmark, by file name."""
    with house_style():
        if comparison.benchmark == "degrade":
            return {"plot": _network_by_task(comparison), "plot-tasks": _tasks_by_rate(comparison)}
        return {"plot": _systems(comparison)}


def _systems(comparison: Comparison) -> Figure:
    """One panel per headline measure: each system's mean and interval, over its documents' own scores."""
    names = [fill(label(name, 100), 34) for name in comparison.scores]
    lines = max(name.count("\n") for name in names) + 1
    figure = Picture(figsize=(WIDTH, 0.75 + len(names) * (0.16 + 0.12 * lines)), layout="constrained")
    panels = figure.subplots(1, len(comparison.headline), sharey=True, gridspec_kw={"wspace": 0.06})
    for axes, measure in zip(panels, comparison.headline, strict=True):
        for row, (system, scores) in enumerate(comparison.scores.items()):
            values = [found[measure] for found in scores.values() if measure in found]
            if 1 < len(values) <= _MOST_DOTS:
                axes.plot(values, [row + 0.2] * len(values), "|", color="#999999", ms=3, mew=0.6, clip_on=False)
            if mean := comparison.estimates[system].get(measure):
                axes.plot([mean.low, mean.high], [row, row], color=COLOURS[0], lw=1.3, solid_capstyle="butt")
                axes.plot(mean.value, row, "o", color=COLOURS[0], ms=3.5, clip_on=False, zorder=4)
                text = axes.annotate(f"{mean.value:.1f}", (mean.value, row), (0, 4), textcoords="offset points")
                text.set(ha="center", size=7, bbox={"color": "white", "pad": 0})
        _frame(axes, _title(measure))
        axes.grid(False, axis="y")
        axes.spines["left"].set_visible(False)
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.7)
    ticks = f"; ticks are single {comparison.unit}s" if 1 < len(comparison.documents) <= _MOST_DOTS else ""
    figure.supxlabel(f"Mean and 95% interval, in percent{ticks}", size=8)
    return figure


def _network_by_task(comparison: Comparison) -> Figure:
    figure, panels = _grid("Network score (%)")
    for axes, (name, error) in zip(panels, ERRORS.items(), strict=False):
        steps = [comparison.estimates[condition(name, rate)] for rate in RATES]
        for style, measure in enumerate(HEADLINE):
            _curve(axes, [step[error.task].value for step in steps], [step[measure] for step in steps], measure, style)
        _frame(axes, name.capitalize())
        axes.set(xlim=(100, 0), xlabel=f"{_title(error.task).removesuffix(' F1')} F1 (%)")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center", title="With 95% intervals")
    return figure


def _tasks_by_rate(comparison: Comparison) -> Figure:
    figure, panels = _grid("Task score (%)")
    for axes, (name, error) in zip(panels, ERRORS.items(), strict=False):
        steps = [comparison.estimates[condition(name, rate)] for rate in RATES]
        for style, measure in enumerate(COREFERENCE + NAME_MEASURES):
            if (measure in COREFERENCE) == (error.task in COREFERENCE):
                _curve(axes, RATES, [step[measure] for step in steps], measure, style)
        _frame(axes, name.capitalize())
        axes.set_xlabel("Error rate (%)")
    panels[0].legend(loc="lower left", fontsize=7)
    panels[-1].legend(*panels[-2].get_legend_handles_labels(), loc="center", title="Coreference F1")
    return figure


def _grid(quantity: str) -> tuple[Figure, list[Axes]]:
    """A panel for each kind of error, and a last one for the legend."""
    figure = Picture(figsize=(WIDTH, 3.7), layout="constrained")
    panels = list(figure.subplots(2, 4, sharey=True, gridspec_kw={"wspace": 0.08, "hspace": 0.06}).flat)
    panels[0].set_ylim(0, 100)
    panels[-1].set_axis_off()
    figure.supylabel(quantity, size=9)
    return figure, panels


def _curve(axes: Axes, x: Sequence[float], y: Sequence[Estimate], measure: str, style: int) -> None:
    colour = (*COLOURS, INK)[style]
    axes.fill_between(x, [e.low for e in y], [e.high for e in y], color=colour, alpha=0.15, lw=0)
    line = {"color": colour, "marker": _MARKERS[style], "ls": _DASHES[style], "ms": 2.8, "lw": 1, "clip_on": False}
    axes.plot(x, [e.value for e in y], label=_title(measure), **line)  # type: ignore[arg-type]


def _frame(axes: Axes, title: str) -> None:
    axes.set_title(title, size=9)
    axes.set(xlim=(0, 100), xticks=range(0, 101, 25), axisbelow=True)
    axes.tick_params(axis="x", labelsize=8)
    axes.grid(color=RULE, lw=0.5)
    axes.spines[["top", "right"]].set_visible(False)


def _title(measure: str) -> str:
    return _TITLES.get(measure) or measure[0].upper() + measure[1:].replace("_", " ")
