"""Produces every accuracy figure in the docs, by running `llmnet bench`.

    python benchmarks/accuracy.py --renard renard.json

renard_names.py makes that file of predictions. Each benchmark leaves its tables, its summary as CSV and its plot in
benchmarks/results/, and findings.md sets the claims of Amalvy, Labatut and Dufour (2025) beside what was measured.
"""

import argparse
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import correlation

from measuring import LLMNET, RESULTS, machine, measure, publish, table

from llmnet import cascade
from llmnet.evaluation.comparison import Scores
from llmnet.evaluation.degradation import ERRORS, condition
from llmnet.evaluation.intervals import mean_interval
from llmnet.evaluation.measures import HEADLINE
from llmnet.evaluation.saving import read_record
from llmnet.evaluation.systems import LOCAL

_STAGES = (
    "cascade,cascade+gold-names,cascade+gold-chains,cascade+gold-names+gold-chains,"
    "gold,gold+no-coref,gold+paper,gold+paper+no-coref"
)
_RATE = 25
_COST = re.compile(r"^#+ Cost\n\n(\|.*\n)+\n?", re.MULTILINE)
"""Times are left to speed.py, which needs a quiet machine."""


def benchmarks(split: str, renard: Path | None, novels: list[str]) -> dict[str, list[str]]:
    """The arguments of `llmnet bench` for each result."""
    litbank = ["litbank", "--split", split]
    beside = ["--predictions", str(renard)] if renard else []
    return {
        "litbank": [*litbank, "--system", ",".join(LOCAL), *beside],
        "stages": [*litbank, "--system", _STAGES],
        "memorisation": [*litbank, "--system", "cascade", "--memorisation"],
        "degrade": ["degrade", "--split", split],
        "spatial": ["spatial", "--split", split],
        "pdnc-dev": ["pdnc", *(["--novel", ",".join(novels)] if novels else ["--split", "dev"])],
    } | ({f"{name}-test": [name, "--split", "test"] for name in ("pdnc", "cast")} if split == "test" else {})


def findings(systems: Scores, degraded: Scores) -> Iterator[tuple[str, str, str]]:
    """Each claim, its evidence, and whether the 95% interval bears it out."""
    scores = systems | degraded

    def column(system: str, name: str) -> list[float]:
        return [found[name] for found in scores[system].values()]

    def claim(words: str, name: str, system: str, other: str, sign: int) -> tuple[str, str, str]:
        gap = mean_interval([a - b for a, b in zip(column(system, name), column(other, name), strict=True)])
        low, high = sorted((sign * gap.low, sign * gap.high))
        verdict = "yes" if low > 0 else "no" if high < 0 else "unclear"
        return words, f"{name} of `{system}` less `{other}`: {gap.signed.rstrip('*')}", verdict

    names = column("cascade", "name_F1")
    yield "Name recognition varies by novel", f"Name F1 runs from {min(names):.1f} to {max(names):.1f}", ""
    link = correlation(names, column("cascade", "F1_V"))
    yield "Name recognition decides the vertices", f"Name F1 and F1_V correlate at r = {link:.2f}", ""
    yield claim("The same: gold names raise them", "F1_V", "cascade+gold-names", "cascade", +1)
    yield claim("The same: more than gold chains do", "F1_V", "cascade+gold-names", "cascade+gold-chains", +1)
    yield claim("Names alone miss many ties", "Rec_E", "gold+paper+no-coref", "gold+paper", -1)
    for rules, system in (("paper's", "cascade+paper"), ("default", "cascade")):
        for name, sign in (("F1_V", -1), ("F1_E", -1), ("Rec_E", +1), ("WF1_E", +1)):
            words = f"Predicted coreference {'raises' if sign > 0 else 'lowers'} {name}, under the {rules} rules"
            yield claim(words, name, system, f"{system}+no-coref", sign)


def losses(degraded: Scores) -> Iterator[tuple[str, ...]]:
    """What each kind of error costs the headline measures at one rate."""
    for error in ERRORS:
        pairs = list(
            zip(degraded[condition(error, _RATE)].values(), degraded[condition(error, 0)].values(), strict=True)
        )
        yield error, *(mean_interval([a[m] - b[m] for a, b in pairs]).signed.rstrip("*") for m in HEADLINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--renard", type=Path, help="Renard's predictions for the split")
    parser.add_argument("--only", nargs="+", choices=list(benchmarks("test", None, [])))
    parser.add_argument("--novel", nargs="+", default=[], help="PDNC novels in place of the 11")
    parser.add_argument("--out", type=Path, default=RESULTS)
    args = parser.parse_args()
    context = f"{machine()}. Weights {cascade.model_id()[:12]}."
    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in benchmarks(args.split, args.renard, args.novel).items():
            if args.only and name not in args.only:
                continue
            folder = Path(scratch, name)
            measure(*LLMNET, "bench", *arguments, "-o", folder)
            command = " ".join(Path(word).name if word == str(args.renard) else word for word in arguments)
            tables = _COST.sub("", (folder / "tables.md").read_text(encoding="utf-8"))
            publish(args.out / f"{name}.md", f"`llmnet bench {command}`. {context}\n\n{tables}")
            rows = (folder / "summary.csv").read_text(encoding="utf-8").splitlines(keepends=True)
            (args.out / f"{name}.csv").write_text("".join(row for row in rows if ",seconds," not in row), "utf-8")
            shutil.copy(folder / "plot.svg", args.out / f"{name}.svg")
            scores[name] = read_record(folder).scores
    if {"litbank", "stages", "degrade"} <= scores.keys():
        claims = list(findings(scores["litbank"] | scores["stages"], scores["degrade"]))
        publish(
            args.out / "findings.md",
            f"LitBank, {args.split} split. Paired differences with 95% bootstrap intervals. {context}\n\n"
            + table(("Claim", "Measured", "Holds"), claims)
            + f"\nWhat {_RATE} errors per hundred gold items cost, under the paper's rules:\n\n"
            + table(("Error", *HEADLINE), list(losses(scores["degrade"]))),
        )


if __name__ == "__main__":
    main()
