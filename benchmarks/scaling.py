"""Wall time and peak memory of the commands and Python calls, from a story to a million words.

    python benchmarks/scaling.py

Each figure is one fresh process, start-up included, and a Python call on a result includes `llmnet.load`. The texts are
LitBank's whole novels, from LLMNET_DATA. No LLM is called. Run this on a quiet machine.
"""

import argparse
import csv
import random
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import LLMNET, RESULTS, Measured, machine, measure, novels, publish, table

_NAMES = 5000
_CALLS = (
    "llmnet.load(out)",
    "llmnet.load(out).network",
    "llmnet.load(out).networks_by_chapter(cumulative=True)",
    "llmnet.load(out).itineraries",
    "llmnet.load(out).draw()",
    "llmnet.show(out, first, second)",
    "llmnet.build(out)",
)


def many_names(text: str) -> str:
    """The text with each surname after a title drawn afresh from thousands."""
    chance = random.Random(0)
    syllables = [start + end for start in "bcdfghlmnprstvw" for end in ("al", "en", "ing", "or", "ul", "ar")]
    names = ["".join(chance.choices(syllables, k=2)).title() + "ton" for _ in range(_NAMES)]
    return re.sub(r"\b((?:Mrs?\.?|Miss)\s+)[A-Z][a-z]+", lambda found: found[1] + chance.choice(names), text)


def on_one_book(book: Path, out: Path, python_extract: bool) -> Iterator[tuple[str, Measured]]:
    yield "llmnet chapters", measure(*LLMNET, "chapters", book)
    yield "llmnet extract", measure(*LLMNET, "extract", book, "-o", out)
    with (out / "edges.csv").open(encoding="utf-8-sig", newline="") as file:
        heaviest = next(csv.DictReader(file))
    first, second = heaviest["source"], heaviest["target"]
    llm = ("--model", "openai/gpt-4o-mini", "--prompt", "inline", "--cache", out.with_name("cache"), "--dry-run")
    commands: dict[str, tuple[object, ...]] = {
        "extract --prompt inline --dry-run": ("extract", book, "-o", out.with_name("unused"), *llm),
        "show NAME": ("show", out, first),
        "show NAME NAME": ("show", out, first, second),
        "figures": ("figures", out),
        "score": ("score", out, out / "network.gexf"),
        "build --rules paper": ("build", out, "--rules", "paper"),
        "build --ties conversation": ("build", out, "--rules", "default", "--ties", "conversation"),
        "build": ("build", out, "--ties", "cooccurrence"),
    }
    for name, arguments in commands.items():
        yield f"llmnet {name}", measure(*LLMNET, *arguments)
    for call in [*_CALLS, *["llmnet.extract(book)"] * python_extract]:
        code = f"import sys, llmnet; book, out, first, second = sys.argv[1:]; {call}"
        yield call, measure(sys.executable, "-c", code, book, out, first, second)


def without_one_book(scratch: Path, words: int) -> Iterator[tuple[str, Measured]]:
    for command in ("--help", "extract --help", "prompts list", f"cache show --cache {scratch / 'cache'}"):
        yield f"llmnet {command.partition(' --cache')[0]}", measure(*LLMNET, *command.split())
    text = novels(words)
    for count in (4, 16):
        shelf = scratch / f"shelf{count}"
        shelf.mkdir()
        for number in range(count):
            (shelf / f"{number}.txt").write_text(f"{text}\n\nThe end of part {number}.\n", encoding="utf-8")
        run = measure(*LLMNET, "extract", shelf, "-o", scratch / f"corpus{count}")
        yield f"llmnet extract FOLDER, {count} books of {words:,} words", run


def cell(run: Measured) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=int, nargs=3, default=[2000, 100_000, 1_000_000], metavar="N")
    parser.add_argument("--only", nargs="+", choices=["story", "novel", "long", "paragraph", "names", "other"])
    parser.add_argument("--out", type=Path, default=RESULTS / "scaling.md")
    args = parser.parse_args()
    story, novel, long = args.words
    texts: dict[str, tuple[str, Callable[[], str]]] = {
        "story": (f"{story:,} words", lambda: novels(story)),
        "novel": (f"{novel:,} words", lambda: novels(novel)),
        "long": (f"{long:,} words", lambda: novels(long)),
        "paragraph": (f"{long:,} as one paragraph", lambda: novels(long).replace("\n", " ")),
        "names": (f"{long:,} with thousands of names", lambda: many_names(novels(long))),
    }
    wanted = args.only or [*texts, "other"]
    columns: dict[str, dict[str, str]] = {}
    page = f"# Time and memory\n\nWall time and peak memory of one fresh process. {machine()}.\n"
    with tempfile.TemporaryDirectory() as scratch:
        # First, since a child's peak memory is never reported below this script's own.
        others = list(without_one_book(Path(scratch), max(story, novel // 10))) if "other" in wanted else []
        for key, (title, make) in texts.items():
            if key in wanted:
                book = Path(scratch, f"{key}.txt")
                book.write_text(make(), encoding="utf-8")
                columns[title] = {}
                for name, run in on_one_book(book, Path(scratch, key), python_extract=key in ("story", "novel")):
                    columns[title][name] = cell(run)
                    print(f"{title}: {name}: {cell(run)}", file=sys.stderr)
        if names := list(next(iter(columns.values()), ())):
            rows = [(f"`{name}`", *(column.get(name, "") for column in columns.values())) for name in names]
            page += "\n" + table(("Call", *columns), rows)
        if others:
            page += "\n" + table(("Call", "Time and memory"), [(f"`{name}`", cell(run)) for name, run in others])
    publish(args.out, page)


if __name__ == "__main__":
    main()
