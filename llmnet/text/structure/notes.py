"""What is not story but stands within it: captions, footnotes, the notes of authors and translators, and rules."""

import re
from collections.abc import Iterator

from llmnet.text.document import Skipped
from llmnet.text.structure.headings import plain
from llmnet.text.structure.page import Page

_NESTED = r"(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,5000}+"
_WHOSE = r"(?:(?:author|translator|editor)(?:['’]?s|s['’])? notes?|(?-i:[ATE]/N|TL(?:/?N| [Nn]ote)))"
_ASIDE = re.compile(
    rf"(?P<illustration>\[_?(?i:illustration|picture|image|frontispiece|decoration)s?\b{_NESTED}\])"
    rf"|(?P<note>\[_?(?:(?i:footnote|sidenote|transcriber|{_WHOSE})|(?i:note) ?[:\d]|\* ?[^\]\s]){_NESTED}\]"
    rf"|\((?i:{_WHOSE}|(?-i:TN|TL|AN)) ?:(?:[^()]|\([^()]{{0,200}}\)){{0,2000}}+\))"
    r"|(?P<mark>\[(?:\d{1,3}|\*|(?:Pg|Page) ?\w+)\]|\{(?:Endnote |Footnote )?\d{1,3}[a-z]?\})"
)
_NOTE = re.compile(
    r"\[(?:\d{1,3}|\*)\]:? +\S|\{\d{1,3}[a-z]?\} +\S|\* ?(?:NOTE\b|Note[.:])|(?i:footnotes?):$"
    rf"|[_*]*(?i:{_WHOSE}|(?-i:AN|TN))[_*]* ?(?::|\.?[—–]| -)[_* ]*[^_*\s]"
)
_AUTHORS_NOTE = re.compile(r"[_*]*(?:(?i:author)|A/?N)")
_NOTE_HEADING = re.compile(
    rf"(?i)(?:{_WHOSE}|(?:chapter )?(?:end )?notes(?=:)|chapter (?:end )?notes|end notes|(?:chapter )?summary(?=:)"
    r"|chapter summary|a note from .{1,40}|errat(?:a|um)\b.{,30}|see the end of the (?:chapter|work) for .*)\W*"
)
RULE = re.compile(r"(?:[-=~#•·+.⁂—*_] ?){3,}|[#⁂]")
THE_END = re.compile(
    r"(?i)(?:the end|finis|(?:the )?end of (?:the )?(?:\w+ )?(?:vol(?:ume)?|book|part|act|chapter)\.?(?: \w+)?) ?\.?"
)
_LONGEST_NOTE = 1500


def asides(text: str, start: int, end: int) -> list[Skipped]:
    """Captions, notes and note marks in brackets."""
    reasons = {"illustration": "illustration", "note": "note", "mark": "note mark"}
    found = []
    for match in _ASIDE.finditer(text, start, end):
        around = text[max(match.start() - 1, 0) : match.start()] + text[match.end() : match.end() + 1]
        if match.lastgroup != "mark" or around.strip("\r\n"):  # a number alone on its line may be a heading
            found.append(Skipped(reasons[str(match.lastgroup)], *match.span()))
    return found


def notes(page: Page) -> Iterator[Skipped]:
    """Notes that are paragraphs of their own."""
    firsts = list(page.paragraphs(0, len(page.lines)))
    headed = {i for i in firsts if len(page.lines[i].text) < 70 and _NOTE_HEADING.fullmatch(plain(page.lines[i].text))}
    headings = sorted((page.labels.keys() | page.marked.keys()) - headed)
    opens = -1  # the line after the notes that open a chapter
    for i in firsts:
        text, end = page.lines[i].text, 0
        at_top = i == opens or i - 1 in page.labels or i - 1 in page.marked
        if _NOTE.match(text):
            # An author's note near the end of a chapter is all that is left of it. A footnote is not.
            closes = not at_top and i > 0 and _AUTHORS_NOTE.match(text)
            end = (_note_end(page, i, at_top=False) if closes else 0) or page.ends[i]
        elif i in headed and (i + 1 == len(page.lines) or text.lower().lstrip("(").startswith("see")):
            end = i + 1
        elif i in headed and (at_top or len(headed) > 1 or " " in text):  # a lone `Notes:` may be a detective's
            # Before all the chapters or after them, a long note is front or back matter.
            within = at_top or len(headed) > 2 or (headings and headings[0] < i < headings[-1])
            short = _note_end(page, i + 1, at_top=at_top) if within or (headings and headings[0] < i) else 0
            end = page.insets.get(i + 1) or short or (page.ends[i + 1] if within else 0)
        if end:
            opens = end if at_top else opens
            yield page.skip("note", i, end)


def ornaments(page: Page) -> Iterator[Skipped]:
    """Rules between scenes, and `THE END`."""
    for i in page.paragraphs(0, len(page.lines)):
        text = page.lines[i].text
        is_line = page.ends[i] == i + 1 and len(text) < 100
        if is_line and ((RULE.fullmatch(text) and text.strip(". ")) or THE_END.fullmatch(plain(text))):
            yield page.skip("ornament", i, i + 1)


def _note_end(page: Page, start: int, *, at_top: bool) -> int:
    """The rule that soon ends a note or, unless the note opens a chapter, the next heading. Else 0."""
    for i in (*page.paragraphs(page.ends[start], min(start + 100, len(page.lines))), len(page.lines)):
        if page.prose_between(start, i) > _LONGEST_NOTE:
            break
        if i == len(page.lines) or i in page.labels or i in page.marked:
            return 0 if at_top else i
        if RULE.fullmatch(page.lines[i].text):
            return i
    return 0
