"""What the benchmark scripts share: timing a process, naming the machine, and texts of a given length."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

RESULTS = Path(__file__).parent / "results"
LLMNET = (sys.executable, "-m", "llmnet")


@dataclass(frozen=True)
class Measured:
    """A finished process. `megabytes` is the peak resident memory of its largest member."""

    seconds: float
    megabytes: float
    output: str


def measure(*command: object) -> Measured:
    """Run a command to its end, start-up included. If it fails, so does the script."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}:\n{output[-2000:]}")
    return Measured(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def machine() -> str:
    """The processor, the cores in use and the Python version."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text(encoding="utf-8")) if info.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{named[1] if named else platform.machine()}, {cores} cores, Python {platform.python_version()}"


def novels(words: int) -> str:
    """So many words of LitBank's whole novels, starting with Emma and going on to others as needed."""
    folder = Path(os.environ.get("LLMNET_DATA", "")) / "litbank" / "original"
    parts = []
    for path in sorted(folder.glob("*.txt"), key=lambda path: (not path.name.startswith("158_"), path.name)):
        parts.append(first_words(path.read_text(encoding="utf-8"), words))
        words -= len(parts[-1].split())
        if words <= 0:
            return "\n\n".join(parts)
    sys.exit("Set LLMNET_DATA to a folder that holds a clone of LitBank as litbank/.")


def first_words(text: str, words: int) -> str:
    """The text up to the end of so many words."""
    last = next(islice(re.finditer(r"\S+", text), words - 1, None), None)
    return text[: last.end()] if last else text


def table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A Markdown table."""
    rule = ["---", *["---:"] * (len(columns) - 1)]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [columns, rule, *rows])


def publish(path: Path, page: str) -> None:
    """Write a page of results, and print it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
    print(page)
