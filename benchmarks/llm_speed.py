"""How busy LLM-Coref keeps a slow server, and how long a fully cached novel takes, start-up included.

python benchmarks/llm_speed.py
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

from measuring import LLMNET, RESULTS, machine, measure, novels, publish, table

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support_llm import Call, Server, in_full

IN_FLIGHT = 16
WITHOUT_BUNDLED_PASS = """
from llmnet import annotations, cascade, cli
cascade.annotate_given = lambda document, mentions, **options: annotations.Annotations(mentions)
cli.main()
"""


def busy(calls: list[Call], until: float) -> float:
    """The share of the server's slots that were in use from the first request until a given time."""
    used = sum(min(call.ended, until) - call.started for call in calls)
    return used / (IN_FLIGHT * (until - min(call.started for call in calls)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--out", type=Path, default=RESULTS / "llm_speed.md")
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch, Server(in_full, delay=1.0) as server:
        book = Path(scratch, "novel.txt")
        book.write_text(novels(arguments.words), encoding="utf-8")
        extract = ["extract", book, "-o", Path(scratch, "out"), "--cache", Path(scratch, "cache"), *server.options]
        for prompt in ("marked", "inline"):
            server.calls.clear()
            command = [*extract, "--prompt", prompt, "--concurrency", IN_FLIGHT]
            measure(sys.executable, "-c", WITHOUT_BUNDLED_PASS, *command)
            calls = list(server.calls)
            alone = measure(sys.executable, "-c", WITHOUT_BUNDLED_PASS, *command)
            whole = measure(*LLMNET, *command)
            assert server.calls == calls
            most = len(calls) / (IN_FLIGHT * math.ceil(len(calls) / IN_FLIGHT))
            overall = f"{busy(calls, max(call.ended for call in calls)):.0%} of a possible {most:.0%}"
            queued = f"{busy(calls, max(call.started for call in calls)):.0%}"
            rows.append([f"`{prompt}`", len(calls), overall, queued, f"{alone.seconds:.1f}", f"{whole.seconds:.1f}"])
    columns = [
        "Prompt",
        "Requests",
        "Server busy",
        "Until the last request",
        "Cached, seconds",
        "With speakers and places",
    ]
    page = (
        f"Made by `python benchmarks/llm_speed.py` on {machine()}: {arguments.words:,} words, {IN_FLIGHT} requests in "
        f"flight, and a scripted server that takes 1 s a reply. Busy is the share of its {IN_FLIGHT} slots in use from "
        f"the first request to the last reply; the last round of requests cannot fill them.\n\n{table(columns, rows)}"
    )
    publish(arguments.out, page)


if __name__ == "__main__":
    main()
