"""Times llmnet's whole default command beside Renard's names-only pipeline, on the same text.

    python benchmarks/speed.py renard-venv

renard_names.py says how to make that environment. Run this on a quiet machine: other work slows Renard's threads
far more than llmnet's, which would inflate the ratio. Otherwise the comparison favours Renard, which is handed its
tokens and whose start-up is left out, while llmnet's counts.
"""

import argparse
import os
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

from measuring import LLMNET, RESULTS, first_words, machine, measure, novels, publish, table

from llmnet.text import parse_text


def sentence_lines(text: str) -> str:
    """The text with one sentence per line and spaces between its tokens."""
    document = parse_text(text)
    bounds = pairwise([*document.sentences.tolist(), len(document.words)])
    return "".join(" ".join(document.words[first:last]) + "\n" for first, last in bounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("renard", type=Path, help="a virtual environment that holds Renard")
    parser.add_argument("--book", type=Path, help="a UTF-8 text (default: Emma, from LLMNET_DATA)")
    parser.add_argument("--words", type=int, default=40_000)
    parser.add_argument("--repeats", type=int, default=3, help="runs of llmnet, of which the median counts")
    parser.add_argument("--out", type=Path, default=RESULTS / "speed.md")
    args = parser.parse_args()
    for limit in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # they would hold back Renard's torch alone
        os.environ.pop(limit, None)
    text = first_words(args.book.read_text(encoding="utf-8"), args.words) if args.book else novels(args.words)
    words = len(text.split())

    with tempfile.TemporaryDirectory() as scratch:
        book, tokens = Path(scratch, "book.txt"), Path(scratch, "tokens.txt")
        book.write_text(text, encoding="utf-8")
        tokens.write_text(sentence_lines(text), encoding="utf-8")
        ours = [measure(*LLMNET, "extract", book, "-o", Path(scratch, f"out{n}")) for n in range(args.repeats)]
        script = Path(__file__).with_name("renard_names.py")
        theirs = measure(args.renard / "bin" / "python", script, Path(scratch, "renard.json"), tokens)

    version, working = theirs.output.splitlines()[-1].split()
    seconds = median(run.seconds for run in ours)
    rows = [
        ("llmnet extract: coreference, speakers, places, report, start-up", seconds, max(r.megabytes for r in ours)),
        (f"Renard {version}, names only, dslim/bert-base-NER, start-up left out", float(working), theirs.megabytes),
        ("The same with start-up", theirs.seconds, theirs.megabytes),
    ]
    cells = [(name, f"{taken:.1f}", f"{words / taken:,.0f}", f"{memory:,.0f}") for name, taken, memory in rows]
    publish(
        args.out,
        f"# Speed\n\n{words:,} words of {args.book.name if args.book else 'Emma'}. {machine()}.\n\n"
        + table(("Pipeline", "Seconds", "Words a second", "Peak MB"), cells)
        + f"\nllmnet reads {float(working) / seconds:.1f} times as many words a second as Renard without its start-up. "
        + f"Its runs took {', '.join(f'{run.seconds:.1f}' for run in ours)} seconds.\n",
    )


if __name__ == "__main__":
    main()
