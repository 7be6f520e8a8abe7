"""Speeches under speakers' labels, in plays and in the dramatised chapters of novels."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from llmnet.text.document import Speech
from llmnet.text.source import Source
from llmnet.text.structure.headings import DATES, plain
from llmnet.text.structure.matter import is_paratext
from llmnet.text.structure.page import Page

_TITLE = r"(?:M[rR][sS]?|Ms|D[rR]|S[tT]|M|Mme|MME|Mlle|MLLE|Capt|CAPT|Col|COL|Rev|REV|Prof|PROF)\."
_WORD = rf"(?:{_TITLE}|[^\W\da-z_][\w'’-]*+(?<!_)|[^\W\da-z_][^\W_]*|\d(?:st|nd|rd|th)?(?= ))"
_BRACKETED = r"\[[^\[\]]{0,2000}\]|\([^()]{0,600}\)"
_LABELLED = re.compile(
    rf"[_*]*(?P<name>{_WORD}(?:[ \u00a0](?:(?:of|the|and|de|von|van) )?{_WORD}){{0,3}})"
    rf"(?:[_*]*(?P<stop>[.:]?)[_*]* ?(?P<aside>{_BRACKETED})[_*]*[.:]?"
    r"|[_*]*(?P<mark> ?:|\.?(?:—|--)|\.|(?=\t|  )|$))[_*]*"
)
_NO_NAME = re.compile(
    rf"(?i)(?:{DATES}|{_TITLE[:-2]}|[a-z]|[ivxlc]+|yes|no|oh|ah|well|good|nothing|never|why|what|now|then|later|note|item|ps"
    r"|from|to|cc|re|subject|date|sent|time|place|scene|setting|act|curtain|exit|exeunt|question|answer|query|moral"
    r"|name|level|class|age|status|title|author|first|second|third|morning|noon|evening|night|midnight|the end"
    r"|(?:enter|exit|exeunt|re-enter|scene|act|chapter|quoth|said|says) .*)"
)
_DIRECTION = re.compile(r"\[[^\[\]]*(?:\][.,]?|$)|\(_[^()]*_\.?\)\.?|_\([^()]*\)\.?_|\([^()]*\)\.?")
_STAGE = re.compile(r"[\[(_*]|(?i:enter|re-enter|exit|exeunt|curtain|scene|act)\b")
_PERSONAL = re.compile(r"\b(?:I|me|my|we|[Yy]ou|[Yy]our|[Tt]hou|thee|[Tt]hy)\b")
_SHORTEST_RUN = 4
_WIDEST_GAP = 4


class Turn(NamedTuple):
    """A label's line and offsets, how it is set, and where the words after it start."""

    line: int
    start: int
    end: int
    style: str
    rest: int


def find_turns(source: Source, page: Page) -> list[Turn]:
    """The labels that the markup gives, and the runs of paragraphs in which a few names take turns."""
    sure = {span.start: span for span in source.marked("label")}
    leads = {span.start: span for span in source.marked("lead")}
    turns = []
    for i, line in enumerate(page.lines):
        if span := sure.get(line.start):
            name = re.match(r"[^(\[]*[^\s(\[.:,]", source.text[span.start : span.end])
            if name:
                turns.append(Turn(i, span.start, span.start + name.end(), "marked", span.start + name.end()))
        elif i not in page.labels and (line.after or not i or page.lines[i - 1].text[-1] in ".?!])—-"):
            lead = leads.get(line.start)
            if turn := _labelled(source.text, page, i, min(lead.end, line.end) if lead else 0):
                turns.append(turn)
    found = [turn for turn in turns if turn.style == "marked"]
    paragraph = {first: n for n, first in enumerate(page.paragraphs(0, len(page.lines)))}
    place = {turn: paragraph.get(page.ends[turn.line], len(paragraph)) for turn in turns}
    for style in {turn.style for turn in turns} - {"marked"}:
        alike = [turn for turn in turns if turn.style == style]
        names = {turn: source.text[turn.start : turn.end] for turn in alike}
        counts = Counter(names.values())
        if style.endswith("weak"):  # any short sentence looks like `Ann.`, so it must recur and be no common word
            common = {name for name in counts if counts[name] < 2 or " " not in name}
            words = Counter(re.findall(r"\b[a-z]+\b", source.text)) if len(alike) >= _SHORTEST_RUN else Counter()
            alike = [
                turn
                for turn in alike
                if names[turn] not in common or words[names[turn].split()[-1].lower()] < counts[names[turn]]
            ]
        edges = [
            0,
            *(n + 1 for n, (a, b) in enumerate(pairwise(alike)) if place[b] - place[a] > _WIDEST_GAP),
            len(alike),
        ]
        runs = [alike[a:b] for a, b in pairwise(edges)]
        cast = {names[turn] for run in runs if _is_dialogue([names[turn] for turn in run]) for turn in run}
        for run in runs:
            known = [turn for turn in run if names[turn] in cast]
            found += known if len(known) > 1 or not style.endswith(("weak", "alone")) else []
    return sorted(found)


def _labelled(text: str, page: Page, at: int, lead: int) -> Turn | None:
    line = page.lines[at]
    match = _LABELLED.match(text, line.start, lead or line.end)
    if lead and (not match or match.end() < lead):
        lead, match = 0, _LABELLED.match(text, line.start, line.end)
    if not match or _NO_NAME.fullmatch(match["name"]) or is_paratext(match["name"]):
        return None
    name, rest = match["name"], text[match.end() : line.end].strip()
    mark = (match["mark"] or match["stop"] or "").strip()
    if not rest and (at + 1 == len(page.lines) or (at in page.marked and page.marked[at] < 4)):
        return None
    if not rest and page.lines[at + 1].text.isupper() and len(page.lines[at + 1].text) > 1:  # an inscription
        return None
    if rest[:1].islower() and mark != ":" and not (lead and text[lead : lead + 1] == "\t"):
        return None
    if lead:
        style = "lead"
    elif name.isupper() or re.fullmatch(r"[A-Z][a-z]+\.? [A-Z]{2,}", name):
        style = "capitals" if rest or page.ends[at] > at + 1 else "capitals alone"
    else:
        style = "colon" if mark == ":" or line.text[0] in "_*" else "weak"
    if style == "weak" and not line.after:
        return None
    return Turn(at, *match.span("name"), style, match.start("aside") if match["aside"] else match.end())


def _is_dialogue(names: list[str]) -> bool:
    counts = Counter(names)
    recurring = [name for name in names if counts[name] > 1]
    changes = sum(a != b for a, b in pairwise(names))
    enough = len(names) >= _SHORTEST_RUN and len(set(recurring)) > 1
    return enough and len(recurring) > len(names) / 2 and changes >= len(names) / 2


def find_speeches(source: Source, page: Page, turns: list[Turn], headings: set[int]) -> Iterator[Speech]:
    """What is spoken in each turn: a stretch for each paragraph, without the stage directions."""
    marked = {span.start: span.end for span in source.marked("turn")}
    labelled = sum(page.prose_between(turn.line, page.ends[turn.line]) for turn in turns)
    is_play = labelled > page.prose[-1] / 2
    for turn, limit in zip(turns, [*(turn.line for turn in turns[1:]), len(page.lines)], strict=False):
        extent = marked.get(page.lines[turn.line].start)
        spoken = False
        for first in page.paragraphs(turn.line, limit):
            line = page.lines[first]
            start, end = max(line.start, turn.rest), page.lines[min(page.ends[first], limit) - 1].end
            if first > turn.line:
                if first in headings or (extent is not None and line.start >= extent):
                    break
                if extent is None and _STAGE.match(line.text) and not line.text.startswith(("[", "(")):
                    continue
                # In a novel, the narration takes over. In a play, a long speech goes on.
                goes_on = is_play and (_PERSONAL.search(source.text, start, end) or not plain(line.text)[:1].isalpha())
                if extent is None and spoken and not goes_on:
                    break
            for a, b in _outside_directions(source.text, start, end):
                spoken = True
                yield Speech(a, b, (turn.start, turn.end))


def _outside_directions(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    edges = [start]
    for match in _DIRECTION.finditer(text, start, end):
        # Round brackets in the middle of a sentence are the speaker's own, unless they are in italics.
        before = text[edges[-1] : match.start()].rstrip(" \n_*")
        if match[0][0] != "(" or match[0][1] == "_" or not before[-1:].isalnum():
            edges += match.span()
    for a, b in zip(edges[::2], [*edges[1::2], end], strict=True):
        if (words := re.compile(r"[^\s.:,_*](?s:.*\S)?").search(text, a, b)) and re.search(r"\w", words[0]):
            yield words.span()
