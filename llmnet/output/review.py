"""`review.md`: where ten minutes of checking the cast do the most good."""

import re
from collections.abc import Iterable, Iterator

from llmnet.annotations import Decision, Span
from llmnet.cast.model import Doubt
from llmnet.corrections.chapters import chapter_name
from llmnet.corrections.decisions import entries_of, reversal
from llmnet.corrections.model import Entry, Selector
from llmnet.corrections.records import selector_of
from llmnet.corrections.yaml_text import one_line
from llmnet.lang import alias_key
from llmnet.output.answers import Answer, answers
from llmnet.output.evidence import excerpts_at
from llmnet.result import Result

MAIN_CHARACTERS = 20
DOUBTS_WITH_EVIDENCE = 15
DOUBTS_LISTED = 200
PASSAGES_EACH = 3

_REMEDIES = {
    "merged": "If they are different people:",
    "apart": "If they are one person:",
    "shared": "If these uses went to the wrong one:",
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
    blocks += _changes(result)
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
        yield from _by_chapters(result, doubt)
    if rest := doubts[DOUBTS_WITH_EVIDENCE:DOUBTS_LISTED]:
        yield "### Smaller doubts"
        yield f"A line with @ needs this one too: {_code(one_line({'text': result.text_hash}))}"
        yield "\n".join(
            f"- {_heading(doubt)}. {_sentence(doubt.reason)} {_code(_reversal(result, doubt).splitlines()[-1])}"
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


def _lines(result: Result, entries: Iterable[Answer]) -> str:
    lines = [
        Entry(section, data, selector_of(data) if section == "assign" else Selector()) for section, data in entries
    ]
    text = [one_line({"text": result.text_hash})] * any(entry.has_offsets for entry in lines)
    return "\n".join([*text, *map(str, lines)])


def _reversal(result: Result, doubt: Doubt) -> str:
    return _lines(result, answers(result, doubt)[0])


def _by_chapters(result: Result, doubt: Doubt) -> Iterator[str]:
    """For a shared name, a line that settles all its uses in the chapters of the passages shown."""
    chapters = sorted(set(result.document.chapter_at([start for start, _ in doubt.evidence]).tolist()))
    if (
        doubt.kind == "shared"
        and chapters
        and (rival := result.cast.handles.get(result.cast.find(doubt.names[1]) or ""))
    ):
        yield f"If it always means {_plain(doubt.names[1])} in these chapters, or in a range such as 4-9:"
        yield _block(_lines(result, [("assign", {"name": doubt.names[0], "chapters": chapters, "to": rival})]))


def _changes(result: Result) -> Iterator[str]:
    if changes := result.changes:
        yield "## What your corrections did"
        yield "\n".join(f"- Line {c.entry.line}, {_code(str(c.entry))}: {_plain(c.text)}" for c in changes)


def _decisions(result: Result) -> Iterator[str]:
    decisions = [one for one in result.annotations.decisions_under(result.options.rules) if one.names]
    if decisions:
        yield "## The LLM's decisions"
        yield "These were applied to the cast, except where `cast.yaml` says otherwise."
    for decision in decisions:
        yield f"### {decision.action.capitalize()}: {_plain(_summary(decision))}"
        if decision.reason:
            yield f"Its reason: {_sentence(decision.reason)}"
        yield from _passages(result, _first_uses(result, decision.names))
        yield "To overrule it:"
        yield _block(_lines(result, _overruling(decision)))


def _summary(decision: Decision) -> str:
    names = ", ".join(decision.names)
    if decision.action == "cut":
        names = f"{decision.names[0]} into {', '.join(decision.names[1:])}"
    value = f" ({'' if decision.action == 'gender' else 'chapters '}{decision.value})" if decision.value else ""
    return names + value + f" to {decision.to or 'nobody'}" * (decision.action == "assign")


def _overruling(decision: Decision) -> list[Answer]:
    names = list(decision.names)
    match decision.action:
        case "merge" | "split":
            return [("split" if decision.action == "merge" else "merge", names)]
        case "gender":
            return [("gender", {names[0]: "female" if decision.value == "male" else "male"})]
        case "assign" | "cut" | "narrator":
            return [(entry.section, reversal(entry).data) for entry in entries_of(decision)]
    return [("rename", {kept: kept for kept in names})]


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
        chapter = _plain(chapter_name(result.document.layout, excerpt.chapter))
        yield f"> {chapter}, {excerpt.start}-{excerpt.end}: {''.join(pieces)}"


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
