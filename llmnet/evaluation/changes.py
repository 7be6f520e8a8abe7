"""Each document's errors, and what got better or worse, as Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from llmnet.evaluation.comparison import RENAMED, Comparison
from llmnet.evaluation.differences import Mistake
from llmnet.evaluation.tables import escape_markdown
from llmnet.llm.transcript import Exchange


def errors_page(comparison: Comparison) -> str:
    """Every system's errors, document by document."""
    lines = ["# Errors", "", "A character is shown as its aliases, joined by /."]
    for system, documents in comparison.mistakes.items():
        lines += ["", f"## {escape_markdown(system)}"]
        for document, mistakes in documents.items():
            scores = comparison.scores[system][document]
            figures = ", ".join(f"{measure} {scores[measure]:.1f}" for measure in comparison.headline)
            failure = comparison.efforts[system].failures.get(document)
            lines += ["", f"### {escape_markdown(document)}", "", figures, ""]
            lines += [f"Failed: {escape_markdown(failure)}"] if failure else _items(mistakes)
            if failure or mistakes:
                lines += _replies(comparison.efforts[system].transcripts.get(document, ()))
    return "\n".join(lines) + "\n"


def changes_page(comparison: Comparison) -> str:
    """For each pair of systems, the errors that went and came in each document, the worst change first."""
    scores = comparison.earlier | comparison.scores
    mistakes = comparison.earlier_mistakes | comparison.mistakes
    lines = ["# Changes"]
    for system, other in sorted(comparison.pairs, key=lambda pair: pair[1] not in comparison.earlier):
        gaps = {
            document: {m: found[m] - scores[other][document][m] for m in comparison.headline}
            for document, found in scores[system].items()
            if document in scores[other]
        }
        same_names = system != other + RENAMED
        body = list(_changes(gaps, mistakes[system], mistakes[other], same_names))
        lines += ["", f"## {escape_markdown(system)}, against {escape_markdown(other)}", *(body or ["", "No change."])]
    return "\n".join(lines if comparison.pairs else [*lines, "", "There was nothing to compare with."]) + "\n"


def _changes(
    gaps: Mapping[str, Mapping[str, float]],
    now: Mapping[str, Sequence[Mistake]],
    before: Mapping[str, Sequence[Mistake]],
    same_names: bool,
) -> Iterator[str]:
    for document in sorted(gaps, key=lambda document: sum(gaps[document].values())):
        ours, theirs = (Counter(side[document] if same_names else ()) for side in (now, before))
        if ours != theirs or any(gaps[document].values()):
            figures = ", ".join(f"{measure} {gap:+.1f}" for measure, gap in gaps[document].items())
            yield from ["", f"### {escape_markdown(document)}", "", figures]
            for title, changed in (("Fixed", theirs - ours), ("New", ours - theirs)):
                if changed:
                    yield from ["", f"{title}:", "", *_items(changed.elements())]


def _items(mistakes: Iterable[Mistake]) -> Iterator[str]:
    for mistake in mistakes:
        yield f"- {mistake.kind}: {escape_markdown(mistake.what + (f' ({mistake.detail})' if mistake.detail else ''))}"
        if mistake.passage:
            yield f"  > … {escape_markdown(mistake.passage)} …"


def _replies(transcript: Sequence[Exchange]) -> Iterator[str]:
    for exchange in transcript:
        for reply in exchange.replies:
            fence = max(re.findall("`+", f"{reply} ``"), key=len) + "`"
            yield from ["", f"Reply for {exchange.start}-{exchange.end} ({exchange.step}):", "", fence, reply, fence]
