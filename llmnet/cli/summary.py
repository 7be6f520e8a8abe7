"""What `extract` and `build` print at the end."""

from itertools import islice
from pathlib import Path

import typer

from llmnet.cli.terminal import console, print_table, printable, warn
from llmnet.errors import IncompleteError
from llmnet.llm.usage import Usage, counted
from llmnet.output.folder import stale_corpus
from llmnet.result import Result

CHARACTERS, TIES, GAPS, CHANGES = 10, 5, 20, 40


def conclude(result: Result, folder: Path, *, with_usage: bool = False) -> None:
    """Print the main characters and ties, the cost and the notices. Exit with status 3 if passages were not covered."""
    counts = {"chapter": result.document.layout.chapters, "character": result.characters, "tie": result.weights}
    if result.geography.places:
        counts["place"] = result.geography.places
    listed = ", ".join(counted(len(members), noun) for noun, members in counts.items())
    console.print(printable(f"{result.document.layout.title}: {listed}"), style="bold")
    if result.characters:
        _print_tables(result)
    if not result.has_positions:
        console.print("LLM-E2E gives no positions: there are no mentions, speakers or places, and the window is fixed.")
    for table in result.annotations.tasks:
        console.print(printable(f"{table.name}.csv has {counted(len(table.rows), 'row')} from {table.model}."))
    if with_usage:
        console.print(f"LLM: {Usage(**result.run['usage'])}")
    _print_changes(result)
    console.print(
        printable(f"Wrote {folder}. Open {folder / 'report.html'}; correct the cast with `llmnet open {folder}`.")
    )
    for notice in result.notices + stale_corpus(folder):
        warn(notice)
    if gaps := result.run["not_covered"]:
        for gap in gaps[:GAPS]:
            warn(f"Not covered: chapter {gap['chapter']}, {gap['start']}-{gap['end']} ({gap['step']}): {gap['reason']}")
        more = f"{len(gaps) - GAPS:,} more are in run.json. " if len(gaps) > GAPS else ""
        warn(f"{more}Run the same `llmnet extract` again to ask for these passages alone.")
        raise typer.Exit(IncompleteError.status)


def _print_changes(result: Result) -> None:
    changes = result.changes
    for change in changes[:CHANGES]:
        console.print(printable(f"cast.yaml, line {change.entry.line}: {change.text}"))
    if len(changes) > CHANGES:
        console.print(f"review.md says what the other {len(changes) - CHANGES:,} corrections did.")
    if changes:
        console.print()


def _print_tables(result: Result) -> None:
    console.print()
    print_table(
        ("Character", "Gender", "Mentions" if result.has_positions else "Passages", "Ties"),
        (
            (
                character.name,
                character.gender,
                result.presence[character.id].total(),
                result.network.degree(character.id),
            )
            for character in result.cast.characters[:CHARACTERS]
        ),
    )
    if result.weights:
        console.print()
        print_table(
            ("Tie", "Weight"),
            (
                (" – ".join(result.characters[owner].name for owner in pair), weight)
                for pair, weight in islice(result.weights.items(), TIES)
            ),
        )
    console.print()
