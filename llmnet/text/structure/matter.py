"""What stands before and after the story: licence, title page, prefaces, afterwords and teasers."""

import re
from itertools import pairwise

from llmnet.text.document import LICENCE, Skipped
from llmnet.text.lines import ends_sentence
from llmnet.text.structure.headings import is_title, plain
from llmnet.text.structure.notes import THE_END
from llmnet.text.structure.page import Page

_START = re.compile(
    r"(?im)^[ \t]*(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}|\*END\*? ?THE SMALL PRINT).*"
)
_END = re.compile(r"(?im)^[ \t]*(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG")
_MAKER = r"(?:author|editor|translator|publisher|transcriber)"
_PARATEXT = (
    rf"(?:original )?{_MAKER}(?:['’ ]?s|s['’])? "
    r"(?:preface|note|introduction|foreword|afterword|postscript|dedication|acknowledge?ment|thank)s?\b.{,60}"
    rf"|(?:\w+ )?(?:(?:notes?|word|letter|message) )?(?:by|from|about) the {_MAKER}s?|about this (?:book|edition)"
    r"|(?:prefatory|introductory|historical|biographical) note|notes? (?:on|about|to the reader|to this)\b.{,40}"
    r"|(?:introduction|foreword|afterword|postscript|preface)\W{1,3}by .{,60}|acknowledge?ments?"
    r"|(?:also|(?:other |more )?(?:books|works|novels|titles)) by\b.{,60}|by the same author|praise for .{,60}"
    r"|advertisements?|errat(?:a|um)\b.{,30}|corrigenda"
)
_PREFACE = re.compile(
    rf"(?i)(?:the |an? )?(?:{_PARATEXT}|preface(?: to .{{,60}})?|dedication|epigraph|imprint|note|to the reader"
    r"|dramatis person(?:ae|æ)|(?:list of |cast of )?characters(?: (?:in|of) the \w+)?|persons (?:of|in) the \w+"
    r"|cast)\W*"
)
_TEASER = re.compile(
    r"(?i)(?:(?:read on|keep reading|turn the page|continue reading) (?:for|to)\b|coming (?:soon|next)\b"
    r"|don['’]t miss\b.*\b(?:book|novel|series|sequel)\b|(?:an? |enjoy (?:an?|this) )?(?:\w+ )?"
    r"(?:(?:excerpt|preview|teaser)(?: from\b| of\b|:|$)|sneak pe[ea]k\b)).*"
)
_BACK = re.compile(
    rf"(?i)(?:the |an? )?(?:{_PARATEXT}|(?:afterword|appendi(?:x|ces))\b.{{,60}}|(?:foot|end) ?notes?(?: 1)?|notes"
    r"|glossary|colophon|bibliography|index|corrections|thank(?:s| you) for reading"
    r"|(?:reading group|readers?['’]?s?|discussion|book club) (?:guide|questions))\W*"
)
_NAME = r"(?:[A-Z][\w.'’-]*+,? ?){1,5}"
_BYLINE = re.compile(rf"(?:.{{,80}}\b\d{{4}}\b\W{{,3}})?\s*(?:By|BY|by)(?: (?:{_NAME}|.{{,40}}\b[Aa]uthor of .*))?")
# The words of someone who speaks of a book, and not within one.
_BOOKISH = re.compile(
    r"(?i)\b(?:novel(?:ist)?s?|authors?|readers?|writers?|publi(?:sh\w+|cation)|editions?|translat\w+|litera(?:ry|ture)"
    r"|dedicat\w+|(?<=I am )(?:grateful|indebted)|inscribe|critic\w*|fiction|characters|chapters?|wrote|1[5-9]\d\d"
    r"|(?:this|these|the following|the present|my|his|her) "
    r"(?:little )?(?:books?|stor(?:y|ies)|works?|volumes?|pages|narrative|tales?))\b"
)
_BOOKISH_SHARE = 1 / 1000
"""Per character. Editors' introductions have two or three times as many, and nearly all first chapters far fewer."""
_LONGEST_EPIGRAPH = 1500
_CREDIT = re.compile(
    r"(?i)(?:(?:this )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed|scanned|digiti[sz]ed) (?:by|from)\b"
    r"|(?:title|author|release date|language|transcriber['’]?s notes?) ?:|copyright\b|©|all rights reserved|isbn\b"
    r"|(?:first |originally )?(?:published|printed) (?:in|by|\d)|(?:translated|illustrated|edited) (?:by|from)\b"
)
_IMPRINT = re.compile(r"(?i)\b(?:project gutenberg|e-?book|e-?text|this edition|the text is|work of fiction)\b|https?:")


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


def is_byline(text: str) -> bool:
    """Whether a line names an author, as `By Jane Doe` does."""
    return len(text) < 150 and bool(_BYLINE.fullmatch(plain(text)))


def is_paratext(text: str) -> bool:
    """Whether a heading is that of a preface, an afterword or the like."""
    return len(text) < 100 and bool(_PREFACE.fullmatch(plain(text)) or _BACK.fullmatch(plain(text)))


def back_matter(page: Page, after: int) -> int:
    """The line where afterwords, notes, appendices and teasers start, or the number of lines."""
    total = page.prose[-1]
    firsts = [i for i in page.paragraphs(after, len(page.lines)) if page.prose[i] > total * 0.5]
    texts = {i: plain(page.paragraph(i)) for i in firsts if len(page.lines[i].text) < 150}
    teasers = [i for i, text in texts.items() if len(text) < 200 and _TEASER.fullmatch(text) and text[0].isupper()]
    for i, text in texts.items():
        line, label = plain(page.lines[i].text), page.labels.get(i)
        ended = bool(THE_END.fullmatch(plain(page.lines[i - 1].text)))
        transcriber = "transcriber" in line.lower() and page.prose[i] > total * 0.9
        titled = is_title(text) or i in page.marked or (len(text) < 50 and line.split(" ")[0].isupper())
        if label and label.level == "closing":  # an epilogue is story, unless someone speaks of the book in it
            signed = i + 1 < len(page.lines) and is_byline(page.lines[i + 1].text)
            headed = signed or (ended and is_bookish(page, i, len(page.lines)))
        elif i in teasers:
            headed = titled or ended or any(j in page.labels for j in range(i + 1, i + 6))
        else:
            late = page.prose[i] > total * 0.6 or ended or bool(teasers)
            headed = late and bool(_BACK.fullmatch(line)) and (transcriber or titled or text.endswith("!"))
        if headed and i - 1 not in page.labels and not page.is_quoted(i):
            teaser = next((j for j in teasers if j >= i), len(page.lines))
            if transcriber or not _story_goes_on(page, i, teaser):
                return i
    return len(page.lines)


def _story_goes_on(page: Page, at: int, teaser: int) -> bool:
    """Whether more chapters follow a line. Those of a teaser, and the `Chapter 1` of some endnotes, do not count."""
    last = {label.family: label.number for i, label in page.labels.items() if i < at}
    later = {i: label for i, label in page.labels.items() if i > at}
    for i, label in later.items():
        counts_on = label.number == last.pop(label.family, -9) + 1 and (label.number > 2 or i < teaser)
        if (counts_on and (label.level != "bare" or page.prose_between(at, i) < _LONGEST_EPIGRAPH)) or (
            i < teaser and label.level == "closing"
        ):
            return True
    levels = [label.level for i, label in later.items() if i < teaser]
    rank = page.marked.get(at, 0)
    outranked = any(
        at < i < teaser and level < rank and not is_paratext(page.lines[i].text) for i, level in page.marked.items()
    )
    much = page.prose_between(at, teaser) > page.prose[-1] / 5
    return outranked or (much and ("part" in levels or levels.count("chapter") > 3))


def front_matter(page: Page, end: int, contents: list[range], usual: float) -> list[Skipped]:
    """The title page and prefaces before line `end`. `usual` is the length of a chapter, or 0 if none is headed."""
    listed = {i for entries in contents for i in entries}
    firsts = [i for i in page.paragraphs(0, end) if i not in listed]
    credited = last_credit(page) if usual else -1
    story = end
    for i, following in pairwise([*firsts, end]):
        headed = bool(usual) or any(i < entries.start < end for entries in contents)
        if (usual and is_essay(page, i, end)) or (
            i > credited and not _on_title_page(page, i, following, headed=headed)
        ):
            story = i
            break
    found = [page.skip("title page", 0, story)] if story and (usual or story < end) else []
    if not usual or story == end:
        return found
    preface = next((i for i in firsts if i >= story and is_essay(page, i, end)), end)
    opening = page.prose_between(story, preface)
    # After a title page, a few lines are an epigraph or a dedication. An opening with no heading is longer.
    brief = (bool(found) or preface < end) and opening < min(_LONGEST_EPIGRAPH, usual / 10)
    if preface == story or brief or (found and opening < usual and is_bookish(page, story, preface)):
        return [*found, page.skip("front matter" if preface > story else "preface", story, end)]
    return [*found, page.skip("preface", preface, end)] if preface < end else found


def last_credit(page: Page) -> int:
    """The last byline or credit at the start of a book, or -1. All before it is title page, however it reads."""
    found = -1
    for i in page.paragraphs(0, min(len(page.lines), 200)):
        text, label = plain(page.lines[i].text), page.labels.get(i)
        if page.prose[i] > min(_LONGEST_EPIGRAPH, page.prose[-1] / 50) or (
            label and label.level in ("chapter", "opening")
        ):
            break
        # A story in an anthology has a byline too, but its text follows at once.
        opens_story = page.prose_between(i + 1, page.ends[min(i + 1, len(page.lines) - 1)]) > 150
        if len(text) < 100 and (
            (_BYLINE.fullmatch(text) and not opens_story) or re.match(r"(?i)copyright|©|\(?all rights", text)
        ):
            found = i
    return found


def _is_preface(page: Page, at: int) -> bool:
    text = plain(page.lines[at].text)
    titled = len(text) < 100 and (at in page.marked or is_title(text) or len(text.split()) < 6)
    return titled and bool(_PREFACE.fullmatch(text))


def is_front_line(page: Page, at: int) -> bool:
    """Whether a line belongs to a title page or heads a preface, so that it cannot head a chapter."""
    if page.prose[at] > page.prose[-1] / 3 or len(page.lines[at].text) > 100 or at - 1 in page.labels:
        return False
    text = plain(page.lines[at].text)
    return bool(_BYLINE.fullmatch(text)) or is_credit(text) or (_is_preface(page, at) and at not in page.labels)


def is_essay(page: Page, at: int, end: int) -> bool:
    """Whether the section that starts here is an introduction to the book, and not the start of its story."""
    text = plain(page.lines[at].text)
    if _is_preface(page, at):
        return True
    named = re.match(r"(?i)(?:the |an? )?(?:introduct|foreword)", text) and at in page.labels
    signed = at + 1 < end and is_byline(page.lines[at + 1].text)
    return bool(named) and (signed or is_bookish(page, at, end))


def is_bookish(page: Page, start: int, end: int) -> bool:
    """Whether these lines speak of books and their makers far more often than a story does."""
    text = " ".join(line.text for line in page.lines[start:end])
    return len(_BOOKISH.findall(text)) >= max(len(text) * _BOOKISH_SHARE, 2)


def _on_title_page(page: Page, at: int, following: int, *, headed: bool) -> bool:
    text = plain(page.paragraph(at))
    if (
        not re.search(r"[^\W\d_]", text)
        or is_credit(text)
        or _BYLINE.fullmatch(text)
        or at in page.marked
        or (at in page.labels and not page.labels[at].title)
    ):
        return True
    byline = re.fullmatch(r"(?i)by\b.{,60}", text) and is_title(text.title()) and is_title(text[3:] or "By")
    if not headed:
        set_off = following < len(page.lines) and (page.lines[following].blanks > 0 or len(text) < 50)
        return bool(byline) or (set_off and is_title(text) and not ends_sentence(text) and text[-1] not in ",;")
    lines = page.lines[at : page.ends[at]]
    verse = len(lines) > 1 and not any(line.text[0].islower() for line in lines)
    verse = verse and any(not ends_sentence(line.text) and len(line.text) < 90 for line in lines[:-1])
    signed = re.match(r"--|—", page.lines[following].text if following < len(page.lines) else "")
    epigraph = bool(signed) and is_title(page.paragraph(following)) and len(text) < 400
    unstopped = len(text) < 100 and text[-1].isalnum()
    dedication = len(text) < 100 and re.match(r"(?:To|For) (?:my|[A-Z])", text) and following == page.ends[at]
    return bool(byline or verse or epigraph or unstopped or dedication or is_title(text) or _IMPRINT.search(text[:500]))


def is_credit(text: str) -> bool:
    """Whether a line says who made or owns the edition."""
    return _CREDIT.match(text) is not None
