"""llmnet score"""

import json
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, print_table, warn
from llmnet.errors import LlmnetError

_NETWORK = "An output folder, BookNLP's output, or a GEXF, GraphML, CoNLL or CSV file."


def command(
    predicted: Annotated[Path, typer.Argument(help=_NETWORK)],
    gold: Annotated[Path, typer.Argument(help=_NETWORK)],
    errors: Annotated[bool, typer.Option("--errors", help="Also list the wrong characters and edges.")] = False,
    window: Annotated[
        int | None, typer.Option(help="In tokens, for BookNLP's output and CoNLL files. Default: 32.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")] = False,
) -> None:
    """Compare a network with a gold one, by the nine network measures.

    Characters are matched by their aliases: a node's `aliases` attribute, joined by |, or else its name or label.
    """
    from llmnet.evaluation.differences import differences
    from llmnet.evaluation.graph_input import near_misses, read_network
    from llmnet.evaluation.measures import network_scores, shared_aliases
    from llmnet.options import BuildOptions

    options = BuildOptions().changed(window=window)
    ours, truth = read_network(predicted, options), read_network(gold, options)
    if ours.vertices and not truth.vertices:
        raise LlmnetError(f"{gold} has no named characters, so there is nothing to score against. Check the file.")
    scores = network_scores(ours, truth)
    mistakes = differences(ours, truth) if errors else []
    if as_json:
        typer.echo(
            json.dumps(
                scores
                | (
                    {"errors": [{"kind": m.kind, "what": m.what, "detail": m.detail} for m in mistakes]}
                    if errors
                    else {}
                ),
                indent=1,
            )
        )
    else:
        print_table(("measure", "value"), [(measure, f"{value:.2f}") for measure, value in scores.items()])
        if mistakes:
            console.print()
            print_table(("error", "of", "detail"), [(m.kind, m.what, m.detail) for m in mistakes])
    for path in (predicted, gold):
        if gaps := _gaps(path):
            warn(f"The result in {path} is incomplete. Passages not covered: {gaps:,}; run.json lists them.")
    if misses := near_misses(ours, truth):
        pairs = "; ".join(f"“{one}” is not “{other}”" for one, other in misses[:3])
        more = f", and {len(misses) - 3} more" if len(misses) > 3 else ""
        warn(f"Aliases must match exactly: {pairs}{more}. Spell them as the text does, and join them by |.")
    elif ours.vertices and not shared_aliases(ours, truth):
        warn("The two networks share no name. Give each gold node a label, or `aliases` joined by |.")


def _gaps(path: Path) -> int:
    """How many passages the result behind an output folder, or one of its graph files, does not cover."""
    from llmnet.output.folder import RUN

    if not (path.is_dir() or path.stem in ("network", "timeline")):
        return 0
    try:
        return len(json.loads(((path if path.is_dir() else path.parent) / RUN).read_bytes())["not_covered"])
    except (OSError, ValueError, LookupError, TypeError):
        return 0
