"""Wall time and peak memory of the commands and Python calls, from a story to a million words.

    python benchmarks/scaling.py

The texts are LitBank's whole novels, from LLMNET_DATA, and no LLM is called. Run this on a quiet machine. The page is
rewritten after each part. The last part, `hard`, is a million words as one paragraph and with thousands of names at
once; `paragraph` and `names` take them apart, and run only when --only names them.
"""

import argparse
import csv
import random
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from measuring import LLMNET, RESULTS, Measured, machine, measure, novels, publish, table

PARTS = ("other", "story", "novel", "long", "hard")
_NAMES = 5000
_CALLS = (
    "result = llmnet.load(out)",
    "result.network",
    "result.networks_by_chapter(cumulative=True)",
    "result.itineraries",
    "result.draw()",
    "llmnet.show(out, first, second)",
    "llmnet.build(out)",
)
_TIMER = """
import sys, time, llmnet
book, out, first, second, *calls = sys.argv[1:]
for call in calls:
    started = time.perf_counter()
    exec(call)
    print(f"timed\\t{call}\\t{time.perf_counter() - started:.2f} s")
"""


def many_names(text: str) -> str:
    """The text with each surname after a title drawn afresh from thousands."""
    chance = random.Random(0)
    syllables = [start + end for start in "bcdfghlmnprstvw" for end in ("al", "en", "ing", "or", "ul", "ar")]
    names = ["".join(chance.choices(syllables, k=2)).title() + "ton" for _ in range(_NAMES)]
    return re.sub(r"\b((?:Mrs?\.?|Miss)\s+)[A-Z][a-z]+", lambda found: found[1] + chance.choice(names), text)


def median(runs: list[Measured]) -> Measured:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def after_extracting(book: Path, out: Path, python_extract: bool) -> Iterator[tuple[str, str]]:
    """Each other command in a fresh process, then the Python calls in one."""
    with (out / "edges.csv").open(encoding="utf-8-sig", newline="") as file:
        heaviest = next(csv.DictReader(file))
    first, second = heaviest["source"], heaviest["target"]
    llm = ("--model", "openai/gpt-4o-mini", "--prompt", "inline", "--cache", out.with_name("cache"), "--dry-run")
    commands: dict[str, tuple[object, ...]] = {
        "extract --prompt inline --dry-run": ("extract", book, "-o", out.with_name("unused"), *llm),
        "chapters": ("chapters", book),
        "show NAME NAME": ("show", out, first, second),
        "figures": ("figures", out),
        "score": ("score", out, out / "network.gexf"),
        "build": ("build", out),
    }
    for name, arguments in commands.items():
        yield f"llmnet {name}", cell(measure(*LLMNET, *arguments))
    calls = [*_CALLS, *["llmnet.extract(book)"] * python_extract]
    output = measure(sys.executable, "-c", _TIMER, book, out, first, second, *calls).output
    yield from re.findall(r"timed\t(.+)\t(.+)", output)


def without_one_book(scratch: Path, words: int) -> Iterator[tuple[str, str]]:
    yield "`llmnet --help`", cell(median([measure(*LLMNET, "--help") for _ in range(5)]))
    yield "`llmnet prompts list`", cell(measure(*LLMNET, "prompts", "list"))
    yield "`llmnet cache show`", cell(measure(*LLMNET, "cache", "show", "--cache", scratch / "cache"))
    text = novels(words)
    for count in (4, 16):
        shelf = scratch / f"shelf{count}"
        shelf.mkdir()
        for number in range(count):
            (shelf / f"{number}.txt").write_text(f"{text}\n\nThe end of part {number}.\n", encoding="utf-8")
        run = measure(*LLMNET, "extract", shelf, "-o", scratch / f"corpus{count}")
        yield f"`llmnet extract FOLDER`, {count} books of {words:,} words; memory of the largest process", cell(run)


def cell(run: Measured) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB"


def page(columns: Mapping[str, Mapping[str, str]], others: list[tuple[str, str]], growth: str) -> str:
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [(f"`{name}`", *(column.get(name, "") for column in columns.values())) for name in names]
    parts = [
        f"# Time and memory\n\nWall time and peak memory. {machine()}.\n",
        "Each command is a fresh process, start-up included. The Python calls share one, in this order. `--help` is "
        "the median of five runs, and the shortest extraction of three.\n",
        table(("Call", *columns), rows) if rows else "",
        growth,
        table(("Call", "Time and memory"), others) if others else "",
    ]
    return "\n".join(filter(None, parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=int, nargs=3, default=[2000, 100_000, 1_000_000], metavar="N")
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "paragraph", "names"], default=PARTS)
    parser.add_argument("--out", type=Path, default=RESULTS / "scaling.md")
    args = parser.parse_args()
    story, novel, long = args.words
    texts: dict[str, tuple[str, Callable[[], str]]] = {
        "story": (f"{story:,} words", lambda: novels(story)),
        "novel": (f"{novel:,} words", lambda: novels(novel)),
        "long": (f"{long:,} words", lambda: novels(long)),
        "hard": (f"{long:,}, one paragraph, thousands of names", lambda: many_names(novels(long)).replace("\n", " ")),
        "paragraph": (f"{long:,}, one paragraph", lambda: novels(long).replace("\n", " ")),
        "names": (f"{long:,}, thousands of names", lambda: many_names(novels(long))),
    }
    columns: dict[str, dict[str, str]] = {}
    seconds, growth = {}, ""
    with tempfile.TemporaryDirectory() as scratch:
        # First, since a child's peak memory is never reported below this script's own.
        others = list(without_one_book(Path(scratch), max(story, novel // 20))) if "other" in args.only else []
        publish(args.out, page(columns, others, growth))
        for key in (key for key in texts if key in args.only):
            (title, make), book = texts[key], Path(scratch, f"{key}.txt")
            book.write_text(make(), encoding="utf-8")
            outs = [Path(scratch, f"{key}{number}") for number in range(3 if key == "story" else 1)]
            run = median([measure(*LLMNET, "extract", book, "-o", out) for out in outs])
            columns[title], seconds[key] = {"llmnet extract": cell(run)}, run.seconds
            if key in ("story", "novel", "long"):
                columns[title].update(after_extracting(book, outs[0], python_extract=key == "story"))
            if key == "long" and "novel" in seconds:
                growth = f"{long / novel:g} times the text takes {run.seconds / seconds['novel']:.1f} times as long.\n"
            publish(args.out, page(columns, others, growth))


if __name__ == "__main__":
    main()
