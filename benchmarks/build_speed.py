"""Times `llmnet --help`, `build` and `show` on an output folder, start-up included.

Run: python benchmarks/build_speed.py DIR
"""

import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from llmnet.cast.cast_file_yaml import one_line
from llmnet.output.csv_file import ENCODING

RUNS = 5


def median_seconds(*arguments: str | Path) -> float:
    """The median wall-clock time of a command."""
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "llmnet", *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main(source: Path) -> None:
    """Print a Markdown table. The folder itself is not changed."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(source, Path(scratch) / "out")
        with (folder / "characters.csv").open(encoding=ENCODING, newline="") as file:
            names = [row["name"] for row in csv.DictReader(file)]
        words = len((folder / "text.txt").read_text(encoding="utf-8").split())
        print(f"| Command ({words:,} words, {len(names):,} characters) | Seconds |\n|---|---|")
        print(f"| `llmnet --help` | {median_seconds('--help'):.2f} |")
        print(f"| `llmnet build` | {median_seconds('build', folder):.2f} |")
        print(f"| `llmnet show`, the two main characters | {median_seconds('show', folder, *names[:2]):.2f} |")
        lines = [one_line({"merge": [names[1:3]]}), one_line({"drop": names[3:4]})]
        (folder / "cast.yaml").write_text("\n".join(lines), encoding="utf-8")
        print(f"| `llmnet build` with a merge and a drop | {median_seconds('build', folder):.2f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
