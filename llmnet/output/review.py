"""`review.md`: where ten minutes of checking the cast do the most good."""

import re
from collections.abc import Iterable, Iterator

from llmnet.annotations import Decision, Span
from llmnet.cast.model import Doubt
from llmnet.corrections.yaml_text import one_line
from llmnet.lang import alias_key
from llmnet.output.evidence import excerpts_at
from llmnet.result import Result

MAIN_CHARACTERS = 20
DOUBTS_WITH_EVIDENCE = 15
DOUBTS_LISTED = 200
PASSAGES_EACH = 3

_REMEDIES = {
    "merged": "If they are different people:",
    "apart": "If they are one person:",
    "shared": "If these uses mean the second, and with other offsets from `llmnet show --offsets` for more:",
}
_HOW = (
    "To correct something, paste its line at the end of `cast.yaml`, change it if need be, and run `llmnet build` on "
    "this folder. This page is rewritten on every build."
)


def review(result: Result) -> str:
    """The page, as Markdown."""
    blocks = [f"# Review of the cast: {_plain(result.document.layout.title)}", _HOW]
    if result.notices:
        blocks += ["## Notices", "\n".join(f"- {_plain(notice)}" for notice in result.notices)]
    if result.characters:
        blocks += [*_main_characters(result), *_doubts(result)]
    blocks += _decisions(result)
    return "\n\n".join(blocks) + "\n"


def _main_characters(result: Result) -> Iterator[str]:
    yield "## Main characters"
    yield "Look for an alias of someone else, one person in two rows, and anything that is not a character."
    rows = [
        (c.name, c.gender, f"{sum(result.presence[c.id].values()):,}", ", ".join(c.aliases))
        for c in result.cast.characters[:MAIN_CHARACTERS]
    ]
    columns = ("Name", "Gender", "Mentions" if result.has_positions else "Passages", "Aliases")
    yield _table(columns, (map(_plain, row) for row in rows))


def _doubts(result: Result) -> Iterator[str]:
    doubts = result.cast.doubts
    yield "## Doubtful merges and splits"
    yield "Those that are most likely wrong and have most at stake come first." if doubts else "None was found."
    for number, doubt in enumerate(doubts[:DOUBTS_WITH_EVIDENCE], 1):
        yield f"### {number}. {_heading(doubt)}"
        stakes = f"Chance of a mistake: {doubt.probability:.0%}. Uses at stake: {doubt.weight:,}."
        yield f"{_sentence(doubt.reason)} {stakes}"
        yield from _passages(result, doubt.evidence or _first_uses(result, doubt.names))
        yield _REMEDIES[doubt.kind]
        yield _block(_reversal(result, doubt))
    if rest := doubts[DOUBTS_WITH_EVIDENCE:DOUBTS_LISTED]:
        yield "### Smaller doubts"
        yield "\n".join(
            f"- {_heading(doubt)}. {_sentence(doubt.reason)} {_code(_reversal(result, doubt))}"
            for doubt in rest
            if doubt.kind != "shared"
        )
    if len(doubts) > DOUBTS_LISTED:
        yield f"These are the first {DOUBTS_LISTED} of {len(doubts):,}. In Python, `result.cast.doubts` holds them all."


def _heading(doubt: Doubt) -> str:
    if doubt.kind == "shared":
        return _plain(f"{doubt.names[0]} may sometimes mean {doubt.names[1]}")
    verdict = "taken for one person" if doubt.kind == "merged" else "kept apart"
    return f"{_plain(' and '.join(doubt.names))} were {verdict}"


def _reversal(result: Result, doubt: Doubt) -> str:
    if doubt.kind == "shared":
        moves = one_line({"mentions": {start: doubt.names[1] for start, _ in sorted(doubt.evidence)}})
        return f"{one_line({'text': result.text_hash})}\n{moves}"
    return one_line({"split" if doubt.kind == "merged" else "merge": [list(doubt.names)]})


def _decisions(result: Result) -> Iterator[str]:
    decisions = [decision for decision in result.annotations.decisions if decision.names]
    if decisions:
        yield "## The LLM's decisions"
        yield "These were applied to the cast, except where `cast.yaml` says otherwise."
    for decision in decisions:
        value = f" ({'chapters ' if decision.action == 'narrator' else ''}{decision.value})" if decision.value else ""
        yield f"### {decision.action.capitalize()}: {_plain(', '.join(decision.names) + value)}"
        if decision.reason:
            yield f"Its reason: {_sentence(decision.reason)}"
        yield from _passages(result, _first_uses(result, decision.names))
        yield "To overrule it:"
        yield _block(one_line(_overruling(decision)))


def _overruling(decision: Decision) -> dict[str, object]:
    name = decision.names[0]
    match decision.action:
        case "merge" | "split":
            return {"split" if decision.action == "merge" else "merge": [list(decision.names)]}
        case "gender":
            return {"gender": {name: "female" if decision.value == "male" else "male"}}
        case "narrator":
            return {"narrator": {decision.value: "Narrator"} if decision.value else "Narrator"}
    return {"rename": {kept: kept for kept in decision.names}}


def _first_uses(result: Result, names: Iterable[str]) -> list[Span]:
    wanted = set(map(alias_key, names))
    spans = []
    for mention in result.annotations.mentions:
        if not wanted:
            break
        if mention.kind == "name" and (key := alias_key(result.document.phrase(mention.start, mention.end))) in wanted:
            wanted.remove(key)
            spans.append((mention.start, mention.end))
    return spans


def _passages(result: Result, spans: Iterable[Span]) -> Iterator[str]:
    for excerpt in excerpts_at(result.document, sorted(list(spans)[:PASSAGES_EACH])):
        pieces = (f"**{_plain(text)}**" if start is not None else _plain(text) for text, start in excerpt.pieces())
        yield f"> Chapter {excerpt.chapter}, {excerpt.start}-{excerpt.end}: {''.join(pieces)}"


def _plain(text: str) -> str:
    """Text on one line that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>|&#~$]", r"\\\g<0>", re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text))


def _sentence(text: str) -> str:
    text = _plain(text).strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def _table(columns: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows))


def _block(line: str) -> str:
    return f"```yaml\n{line}\n```"


def _code(line: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{ticks}{line}{ticks}"
