"""What stands in a book but is not its story: licence, title page, contents, captions and notes."""

import re
from collections.abc import Iterator
from itertools import pairwise

from llmnet.text.document import Skipped
from llmnet.text.lines import ends_sentence
from llmnet.text.structure.headings import LAST, is_title, key, plain
from llmnet.text.structure.page import Page

LICENCE = "Project Gutenberg's text"
CONTENTS = "contents"

_START = re.compile(
    r"(?im)^[ \t]*(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}|\*END\*? ?THE SMALL PRINT).*"
)
_END = re.compile(r"(?im)^[ \t]*(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG")
_NESTED = r"(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,5000}+"
_ASIDE = re.compile(
    rf"(?P<illustration>\[_?(?i:illustration|picture|image|frontispiece|decoration)s?\b{_NESTED}\])"
    rf"|(?P<note>\[_?(?:(?i:footnote|sidenote|transcriber|editor.s note)|(?i:note) ?[:\d]|\* ?[^\]\s]){_NESTED}\])"
    r"|(?P<mark>\[(?:\d{1,3}|\*|(?:Pg|Page) ?\w+)\]|\{(?:Endnote |Footnote )?\d{1,3}[a-z]?\})"
)
_NOTE = re.compile(r"\[(?:\d{1,3}|\*)\]:? +\S|\{\d{1,3}[a-z]?\} +\S|\* ?(?:NOTE\b|Note[.:])|(?i:footnotes?):$")
_RULE = re.compile(r"(?:[-=~#•·+.⁂—] ?){3,}|[#⁂]")
_CONTENTS = re.compile(r"(?i)(?:table of |list of )?(?:contents|illustrations)(?: of .{,30})?\W*")
_BACK = re.compile(
    r"(?i)(?:(?:original )?transcriber['’ ]?s?['’]? notes?\b.*|appendix\b.{,60}|(?:foot|end) ?notes?(?: 1)?|notes"
    r"|about the (?:author|publisher)|acknowledge?ments?|(?:also|other books) by\b.{,60}|glossary|colophon|errata)\W*"
)
_THE_END = re.compile(r"(?i)(?:the end|finis|end of (?:the )?(?:\w+ )?(?:vol(?:ume)?|book|part)\.?(?: \w+)?) ?\.?")
_PREFACE = re.compile(
    r"(?i)(?:the |an? )?(?:(?:author|editor|translator|publisher|transcriber)['’ ]?s (?:preface|note|introduction)s?"
    r"|preface(?: to .{,60})?|dedication|acknowledge?ments?|about the author)\W*"
)
_CREDIT = re.compile(
    r"(?i)(?:(?:this )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed|scanned|digiti[sz]ed) (?:by|from)\b"
    r"|(?:title|author|release date|language|transcriber['’]?s notes?) ?:|copyright\b|©|all rights reserved|isbn\b"
    r"|(?:first |originally )?(?:published|printed) (?:in|by|\d)|(?:translated|illustrated|edited) (?:by|from)\b"
)
_IMPRINT = re.compile(r"(?i)\b(?:project gutenberg|e-?book|e-?text|this edition|the text is|work of fiction)\b|https?:")
_SHORT_ENTRY = 400


def gutenberg_matter(text: str) -> list[Skipped]:
    """Everything outside Project Gutenberg's start and end markers."""
    found = []
    outside: int | None = 0 if _START.search(text) else None
    for marker in sorted([*_START.finditer(text), *_END.finditer(text)], key=lambda match: match.start()):
        if marker.re is _END:
            outside = marker.start() if outside is None else outside
        elif outside is not None:
            found.append(Skipped(LICENCE, outside, marker.end()))
            outside = None
    return found if outside is None else [*found, Skipped(LICENCE, outside, len(text))]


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
    """Footnotes that are paragraphs of their own, rules between scenes, and `THE END`."""
    for i in page.paragraphs(0, len(page.lines)):
        text = page.lines[i].text
        if _NOTE.match(text):
            yield page.skip("note", i, page.ends[i])
        elif page.ends[i] == i + 1 and len(text) < 100:
            is_rule = _RULE.fullmatch(text) and text.strip(". ")
            if is_rule or _THE_END.fullmatch(plain(text)):
                yield page.skip("ornament", i, i + 1)


def contents_lists(page: Page) -> list[range]:
    """Lists of chapters: under their own heading, or known by numbered headings with no story between them."""
    titles = {i for i, line in enumerate(page.lines) if len(line.text) < 60 and _CONTENTS.fullmatch(plain(line.text))}
    found: list[range] = []
    for start in sorted(titles | page.labels.keys()):
        if found and start < found[-1].stop:
            continue
        titled = start in titles and bool(page.lines[start].after)
        follows = bool(found) and not page.prose_between(found[-1].stop, start)
        entries = _numbered_entries(page, start + titled)
        empty = sum(not page.prose_between(a, b) for a, b in pairwise(entries))
        # Entries can be whole sentences. They are then far shorter than the chapters that they stand for.
        brief = bool(entries) and page.prose_between(start, entries[-1]) * 10 < page.prose[-1]
        in_front = titled or follows or page.prose[start] < page.prose[-1] / 20
        likely = len(entries) > 1 and page.prose[-1] > 0 and (in_front or page.labels[entries[0]].level == "chapter")
        if likely and (empty > (len(entries) - 1) / 2 or (brief and (titled or follows))):
            end = entries[-1] + 1 if entries[-1] + 1 in page.labels else page.ends[entries[-1]]
            found.append(range(found.pop().start if follows else start, end))
        elif titled:
            found.append(range(start, _titles_end(page, start + 1)))
    return found


def _numbered_entries(page: Page, start: int) -> list[int]:
    """The lines from here on whose numbers count upwards with little between them."""
    entries: list[int] = []
    last = start
    for i in range(start, len(page.lines)):
        if page.prose_between(last, i) > _SHORT_ENTRY or i - last > 12:
            break
        label = page.labels.get(i)
        if label is None or (entries and label.family != page.labels[entries[0]].family):
            if label and label.level in ("chapter", "bare") and label.number == 1:
                break
        elif label.number and (label.level != "part" or i == start):
            if entries and LAST != label.number <= page.labels[last].number:
                break
            entries.append(last := i)
    return entries


def _titles_end(page: Page, start: int) -> int:
    """Where a list of titles ends: when the first comes again, or with the last line that cannot head the story."""
    end = start
    while end < len(page.lines) and not page.prose_between(end, end + 1):
        if end > start and key(page.lines[end].text) == key(page.lines[start].text):
            return end
        end += 1
    heading = next((i for i in range(max(start, end - 3), end) if i in page.labels or i in page.marked), None)
    return max(start, end - 1) if heading is None else heading


def back_matter(page: Page, after: int) -> int:
    """The line where notes and appendices start, or the number of lines."""
    last_chapter = max((i for i, label in page.labels.items() if label.level == "chapter"), default=0)
    for i in page.paragraphs(after, len(page.lines)):
        if page.prose[i] > page.prose[-1] * 0.6 and len(page.lines[i].text) < 100:
            text = plain(page.lines[i].text)
            transcriber = "transcriber" in text.lower() and page.prose[i] > page.prose[-1] * 0.9
            if not _BACK.fullmatch(text) or not (transcriber or is_title(page.paragraph(i))) or i - 1 in page.labels:
                continue
            if transcriber or i > last_chapter:
                return i
    return len(page.lines)


def front_matter(page: Page, end: int, contents: list[range], *, headed: bool) -> list[Skipped]:
    """The title page and prefaces among the first lines. `headed` says that a chapter heading comes at `end`."""
    listed = {i for entries in contents for i in entries}
    firsts = [i for i in page.paragraphs(0, end) if i not in listed]
    story = end
    for i, following in pairwise([*firsts, end]):
        if headed and _PREFACE.fullmatch(plain(page.lines[i].text)):
            return [*([page.skip("title page", 0, i)] if i else []), page.skip("preface", i, end)]
        if not _on_title_page(
            page, i, following, headed=headed or any(i < entries.start < end for entries in contents)
        ):
            story = i
            break
    return [page.skip("title page", 0, story)] if story and (headed or story < end) else []


def _on_title_page(page: Page, at: int, following: int, *, headed: bool) -> bool:
    text = plain(page.paragraph(at))
    if not text or is_credit(text) or at in page.marked or (at in page.labels and not page.labels[at].title):
        return True
    byline = re.fullmatch(r"(?i)by\b.{,60}", text) and is_title(text.title()) and is_title(text[3:] or "By")
    if not headed:
        set_off = following < len(page.lines) and (page.lines[following].blanks > 0 or len(text) < 50)
        return bool(byline) or (set_off and is_title(text) and not ends_sentence(text) and text[-1] not in ",;")
    lines = page.lines[at : page.ends[at]]
    verse = len(lines) > 1 and not any(line.text[0].islower() for line in lines)
    verse = verse and any(not ends_sentence(line.text) and len(line.text) < 90 for line in lines[:-1])
    signed = re.match(r"--|—", page.lines[following].text if following < len(page.lines) else "")
    epigraph = bool(signed) and is_title(page.paragraph(following)) and len(text) < _SHORT_ENTRY
    unstopped = len(text) < 100 and text[-1].isalnum()
    dedication = len(text) < 100 and re.match(r"(?:To|For) (?:my|[A-Z])", text) and following == page.ends[at]
    return bool(byline or verse or epigraph or unstopped or dedication or is_title(text) or _IMPRINT.search(text[:500]))


def is_credit(text: str) -> bool:
    """Whether a line says who made or owns the edition."""
    return _CREDIT.match(text) is not None
