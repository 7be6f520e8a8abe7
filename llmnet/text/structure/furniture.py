"""What printers and web sites put between the lines of a story: running heads, page numbers, signatures and links."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from llmnet.text.document import PAGE_HEAD, Skipped
from llmnet.text.lines import Line, ends_sentence
from llmnet.text.structure.headings import DATES, is_title, key, parse_label

_FOLIO = re.compile(
    r"(?i)[-–—\[( ]*(?:(?:page|pg\.?|p\.) ?)?(?P<alone>\d{1,4})(?: of \d+)?[-–—\]) ]*"
    r"|\[?(?P<left>\d{1,4})\]?(?P<gap>[\s|•·]+)(?P<after>\D.*)|(?P<before>.*?[^\d\s|•·])(?P<space>[\s|•·]+)\[?(?P<right>\d{1,4})\]?"
)
_DATE = re.compile(rf"(?i)\b(?:{DATES})\b")
_SIGNATURE = re.compile(r"(?i:vol)\.? ?(?:[IVX]+|\d)(?:[.,] ?|\s)[\s—–-]*(?:\d ?)?(?:[A-Z]{1,2} ?\d?|\d{1,2}\*?)\.?")
_VOLUME = re.compile(r"(?i:vol)\. ?[IVX]+\.?")
_GATHERING = re.compile(r"[B-HK-UYZ](?: ?[2-6])?|[A-Z] [2-6]")
_LINK = (
    r"(?:(?:next|prev(?:ious)?|last|first)(?: (?:chapter|page|part))?|(?:table of |back to )?contents|toc|index|home)"
)
_LINKS = re.compile(rf"(?i)\W*(?:(?:{_LINK}|chapter \d+)\b\W*){{1,5}}|(?:next|previous)(?: chapter:.*|: chapter .*)")
_ONWARD = re.compile(r"(?i)(?:next|prev(?:ious)?):? (?:chapter|page)|[|←→«»<>]")
_LONGEST = 80
_SHORTEST_PAGE, _LONGEST_PAGE = 250, 12_000


def find_furniture(text: str, lines: list[Line]) -> list[Skipped]:
    """The lines that belong to the page and not to the book."""
    short = [i for i, line in enumerate(lines) if len(line.text) < _LONGEST]
    links = [i for i in short if _LINKS.fullmatch(lines[i].text) and _ONWARD.search(lines[i].text)]
    links = [i for i in links if lines[i].after and (_is_separate(lines, i) or "|" in lines[i].text)]
    heads = set(_signatures(lines, short))
    heads |= _numbered_heads(lines, [i for i in short if i not in heads])
    heads |= set(_plain_heads(text, lines, short, heads))
    reasons = dict.fromkeys(heads, PAGE_HEAD) | dict.fromkeys(links, "navigation")
    return [Skipped(reasons[i], lines[i].start, lines[i].end) for i in sorted(reasons)]


def _is_separate(lines: list[Line], at: int) -> bool:
    return bool(lines[at].after) and (at + 1 == len(lines) or bool(lines[at + 1].after))


def _interrupts(lines: list[Line], at: int) -> bool:
    """Whether a line stands in the middle of a sentence."""
    before = next((line.text for line in reversed(lines[max(at - 2, 0) : at]) if len(line.text) > 35), ".")
    after = next((line.text for line in lines[at + 1 : at + 3] if len(line.text) > 35 or line.text[0].islower()), ".")
    return not ends_sentence(before) and after[0].islower()


def _is_paced(lines: list[Line], found: list[int]) -> bool:
    """Whether lines come about once a page."""
    gaps = [lines[b].start - lines[a].start for a, b in pairwise(found)]
    return bool(gaps) and _SHORTEST_PAGE < median(gaps) < _LONGEST_PAGE


def _signatures(lines: list[Line], short: list[int]) -> list[int]:
    """The binder's marks at the foot of a sheet, such as `VOL. I. B` and `B 2`."""
    volumes = [i for i in short if _SIGNATURE.fullmatch(lines[i].text)]
    # A volume has one heading, so its number alone is a mark where it keeps coming.
    alone = [i for i in short if _VOLUME.fullmatch(lines[i].text)]
    counts = Counter(lines[i].text for i in alone)
    volumes += [
        i
        for i in alone
        if counts[lines[i].text] > 2 and not any(parse_label(each.text) for each in lines[i + 1 : i + 2])
    ]
    letters = [i for i in short if _GATHERING.fullmatch(lines[i].text) and _is_separate(lines, i)]
    numbered = {lines[i].text for i in letters if lines[i].text[-1].isdigit()}
    return volumes + (letters if volumes or len(numbered) > 1 or (numbered and len(letters) > 2) else [])


def _numbered_heads(lines: list[Line], short: list[int]) -> set[int]:
    """Page numbers, alone or beside a title or an author. Chapters are numbered too, so it takes a further sign."""
    groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
    numbers, wide, chapters = {}, set(), set()
    for i in short:
        text = lines[i].text
        folio = _FOLIO.fullmatch(text) if re.search(r"\d", text) else None
        label = parse_label(text) if folio or text[:2].lower() == "ch" else None
        if label and label.level == "chapter":
            chapters.add(i)
        if not folio or (label and label.level in ("chapter", "other", "part") and not label.title):
            continue
        words = folio["after"] or folio["before"] or ""
        if not words or (is_title(words) and not (_DATE.search(words) and len(words.split()) < 3)):
            numbers[i] = int(folio["alone"] or folio["left"] or folio["right"])
            groups[key(words), bool(folio["right"])].append(i)
            if len(folio["gap"] or folio["space"] or "") > 1 or (not words and not text.isdecimal()):
                wide.add(i)

    def rises(group: list[int]) -> bool:
        steps = [numbers[b] - numbers[a] for a, b in pairwise(group)]
        return sum(0 < step < 9 for step in steps) > 0.7 * len(steps) and _is_paced(lines, group)

    rising = {name: group for name, group in groups.items() if rises(group)}
    facing = len({right for words, right in rising if words}) == 2
    heads: set[int] = set()
    for (words, _), group in rising.items():
        restarts = sum(numbers[i] == 1 for i in group) > 1
        within = len(chapters) > 1 and not restarts and len(group) > len(chapters) / 2
        within = within and sum(i + 1 in chapters or i - 1 in chapters for i in group) < len(chapters) * 0.9
        broken = sum(_interrupts(lines, i) for i in group) >= len(group) / 4
        shown = bool(words) and (facing or wide.issuperset(group) or (" " in words and numbers[group[0]] > 1))
        if (len(group) > 2 and (broken or within or shown)) or (facing and words):
            heads.update(group)
    # The head of a short chapter comes only once, but its page number fits between the others.
    known = sorted(heads)
    for i, number in numbers.items():
        place = bisect_left(known, i)
        low = numbers[known[place - 1]] if place else numbers[known[0]] - 3 if known else 0
        high = numbers[known[place]] if place < len(known) else low + 3
        if known and low < number < high and (i in wide or _interrupts(lines, i) or 0 < place < len(known)):
            heads.add(i)
    return heads


def _plain_heads(text: str, lines: list[Line], short: list[int], found: set[int]) -> Iterator[int]:
    """Titles that come again and again, at the turn of a page or in the middle of a sentence."""
    counts = Counter(lines[i].text for i in short)
    groups: dict[str, list[int]] = defaultdict(list)
    for i in short:
        if counts[lines[i].text] > 2 and i not in found:
            groups[lines[i].text].append(i)
    front = {key(line.text).removeprefix("by ") for line in lines[:4]}
    for words, group in groups.items():
        if (
            words[0] in "\"“'‘"
            or (" " not in words and not words.isupper())
            or not is_title(words)
            or not _is_paced(lines, group)
        ):
            continue
        turns = sum(
            i - 1 in found or i + 1 in found or "\f" in text[lines[i - 1].end : lines[i].start] or _interrupts(lines, i)
            for i in group
        )
        label = parse_label(words)
        if label and label.number and (label.level != "part" or turns < 2):
            continue
        gaps = [lines[b].start - lines[a].start for a, b in pairwise(group)]
        titular = key(words) in front and len(group) > 3 and " " in words and min(gaps[1:]) > median(gaps) / 2
        if titular or turns >= max(len(group) / 3, 2):
            yield from (i for i in group if (i > 3 and not parse_label(lines[i - 1].text)) or i - 1 in found)
