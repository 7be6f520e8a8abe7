"""The figure of two characters through the book: one panel for each side of their relationship."""

from collections import Counter
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from llmnet.cast.model import Character
from llmnet.errors import LlmnetError
from llmnet.network import tie
from llmnet.network.speech import words_by_chapter
from llmnet.output.figures_chapters import chapter_axis, settled
from llmnet.output.figures_style import RULE, SOFT, WIDTH, Picture, house_style, label
from llmnet.output.lookup import named
from llmnet.output.palette import COLOURS
from llmnet.result import Result

Panel = Callable[[Axes], None]


def find_pair(result: Result, first: str, second: str) -> tuple[Character, Character]:
    """Two different characters, each by any alias or id."""
    pair = []
    for name in (first, second):
        found = named(result, name)
        pair.append(next((subject for subject in found if isinstance(subject, Character)), None))
        if pair[-1] is None:
            raise LlmnetError(f"{found[0].name} is a place. Give two characters.")
    one, other = filter(None, pair)
    if one.id == other.id:
        raise LlmnetError(f"Both names are {one.name}. Give two characters.")
    return one, other


def draw_pair(result: Result, first: str, second: str, *, font: str | None = None) -> Picture:
    """The weight of two characters' tie in each chapter and, if known, each one's words to and warmth for the other."""
    one, other = find_pair(result, first, second)
    panels = [panel for find in (_weights, _words, _warmth) if (panel := find(result, one, other))]
    with house_style(font):
        figure = Picture(figsize=(WIDTH, 0.7 + 1.55 * len(panels)), layout="constrained")
        for axes, panel in zip(figure.subplots(len(panels), squeeze=False, sharex=True)[:, 0], panels, strict=True):
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
            panel(axes)
            chapter_axis(axes, len(result.document.layout.chapters))
            axes.grid(axis="y", color=RULE, linewidth=0.4)
            axes.set_axisbelow(True)
        figure.axes[0].set_title(f"{label(one.name)} and {label(other.name)}", loc="left", size=10, style="italic")
        figure.axes[-1].set_xlabel("Chapter")
        figure.align_ylabels()
        return settled(figure, result)


def _weights(result: Result, one: Character, other: Character) -> Panel:
    weights = {chapter: own.get(tie(one.id, other.id), 0) for chapter, own in result.ties.by_chapter.items()}
    counted = result.options.describe() if result.has_positions else "co-occurrences as the LLM reported them"

    def draw(axes: Axes) -> None:
        axes.bar(list(weights), list(weights.values()), color=SOFT)
        axes.set(ylabel="Weight", ylim=(0, 1.05 * max([1, *weights.values()])))
        axes.set_title(counted.capitalize() if any(weights.values()) else "No tie", loc="right", size=7.5, color=SOFT)

    return draw


def _words(result: Result, one: Character, other: Character) -> Panel | None:
    spoken = words_by_chapter(result.turns)
    sides = [(a, b, spoken.get((a.id, b.id), Counter())) for a, b in ((one, other), (other, one))]

    def draw(axes: Axes) -> None:
        for sign, colour, (speaker, addressee, words) in zip((1, -1), COLOURS, sides, strict=False):
            name = f"{label(speaker.name)} to {label(addressee.name)}"
            axes.bar([0, *words], [0, *(sign * count for count in words.values())], color=colour, label=name)
        axes.axhline(0, color=SOFT, linewidth=0.5)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):,.0f}"))
        axes.set_ylabel("Words spoken")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0, labelcolor=SOFT)

    return draw if any(words for *_, words in sides) else None


def _warmth(result: Result, one: Character, other: Character) -> Panel | None:
    ways = ((one, other), (other, one))
    sides = [{x.chapter: x.warmth for x in result.attitudes if (x.source, x.target) == (a.id, b.id)} for a, b in ways]

    def draw(axes: Axes) -> None:
        for (source, target), warmths, colour, marker, apart in zip(
            ways, sides, COLOURS, "os", (0.06, -0.06), strict=False
        ):
            name, values = f"{label(source.name)} towards {label(target.name)}", [w + apart for w in warmths.values()]
            axes.plot(list(warmths), values, color=colour, marker=marker, markersize=2.5, linewidth=0.9, label=name)
        axes.axhline(0, color=SOFT, linewidth=0.5)
        axes.set(ylabel="Warmth", ylim=(-2.3, 2.3))
        axes.set_yticks(range(-2, 3), ["hostile", "cool", "neutral", "warm", "loving"])
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0, labelcolor=SOFT)

    return draw if any(sides) else None
