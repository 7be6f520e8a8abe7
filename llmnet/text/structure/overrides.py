"""Chapters as the user names them, by a regular expression or a file of headings."""

import os
import re
from collections import defaultdict
from pathlib import Path

from llmnet.errors import UsageError
from llmnet.text.decoding import decode
from llmnet.text.source import check_size
from llmnet.text.structure.chapters import Heading, title_of
from llmnet.text.structure.headings import key
from llmnet.text.structure.page import Page

_LONGEST_HEADING = 150


def given_headings(page: Page, rule: str, listed: set[int]) -> list[Heading]:
    """The headings that `rule` names, leaving out the `listed` lines of a table of contents."""
    candidates = [i for i in range(len(page.lines)) if i not in listed]
    if os.path.isfile(rule):  # noqa: PTH113 (`Path.is_file` raises on a long expression)
        return [_heading(page, i, page.lines[i].text) for i in _from_file(page, Path(rule), candidates)]
    try:
        pattern = re.compile(rule)
    except (re.error, OverflowError) as error:
        raise UsageError(f"--chapters {rule!r} is not a file, `none` or a valid regular expression: {error}.") from None
    found = [_heading(page, i, match[0]) for i in candidates if rule and (match := pattern.match(page.lines[i].text))]
    if not found:
        raise UsageError(
            f"--chapters {rule!r} is not a file, and as a regular expression it matches the start of no line. "
            "Give one such as 'Chapter \\d+', a file with one heading per line, or `none`."
        )
    return found


def _from_file(page: Page, path: Path, candidates: list[int]) -> list[int]:
    check_size(str(path), path.stat().st_size)
    try:
        wanted = [line.strip() for line in decode(path.read_bytes(), path).splitlines() if line.strip()]
    except OSError as error:
        raise UsageError(f"Cannot read the headings in {path}: {error.strerror}. Check its permissions.") from None
    if not wanted:
        raise UsageError(f"{path} lists no headings. Write one per line, or give --chapters none.")
    places: dict[str, list[int]] = defaultdict(list)
    for i in candidates:
        places[key(page.lines[i].text) or page.lines[i].text].append(i)
    found = [-1]
    for heading in wanted:
        later = [i for i in places[key(heading) or heading] if i > found[-1]]
        if not later:
            raise UsageError(
                f"{path}: no line of the book reads {heading!r}{' after the heading before it' * (len(found) > 1)}. "
                "Copy each heading's whole line, in the book's order."
            )
        found.append(next((i for i in later if page.lines[i].after), later[0]))
    return found[1:]


def _heading(page: Page, at: int, matched: str) -> Heading:
    """A line that runs on into the story, such as a diary's date, starts a chapter but keeps its tokens."""
    text = page.lines[at].text
    if len(text) <= _LONGEST_HEADING and (len(matched) >= len(text) or not page.prose_between(at, at + 1)):
        return Heading(at, at + 1, title_of(page, at, at + 1))
    return Heading(at, at, " ".join(matched.replace("_", "").split())[:_LONGEST_HEADING])
