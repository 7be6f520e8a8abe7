"""Signs that the headings that were found are not the book's own."""

import re
from collections.abc import Iterator

from llmnet.text.source import Source
from llmnet.text.structure.chapters import Heading
from llmnet.text.structure.contents import count_numbered
from llmnet.text.structure.headings import key, parse_label
from llmnet.text.structure.matter import is_paratext
from llmnet.text.structure.page import Page

_PROLOGUE = re.compile(r"(?im)^\W*(?:[\w ]{,30} )?prologue\W*$")
_SPEECH = re.compile(r"(?m)^[\"“'‘]\w")
_LONG, _MANY = 1500, 20


def heading_doubts(
    source: Source, page: Page, headings: list[Heading], listed: list[str], *, is_marked: bool
) -> Iterator[str]:
    """A sentence for each sign. `listed` are the lines of the contents list."""
    front = [source.text[each.start : each.end] for each in source.skipped if each.reason == "front matter"]
    if any(len(text) > _LONG and (_PROLOGUE.search(text) or len(_SPEECH.findall(text)) > _MANY) for text in front):
        yield "What looks like a prologue is skipped, because the file marks it as front matter."
    if is_marked:
        return
    labels = [label for h in headings if (label := page.labels.get(h.start)) and label.number]
    count = max(len(headings), 1)
    if (numbered := count_numbered(listed)) > 1:
        if numbered not in (len(labels), count):
            yield f"The contents list has {numbered} chapters, but the headings give {len(labels) or count}."
    else:
        titles = listed or [span.name for span in source.marked("entry") if page.line_at(span.start) < len(page.lines)]
        titles = [title for title in titles if not is_paratext(title) and not _is_part(title)]
        shown = "|".join(f" {key(heading.title)} " for heading in headings)
        missing = [title for title in titles if f" {key(title)} " not in shown]
        if len(titles) > count + (not listed) * max(count // 2, 4) and missing and len(titles) > 1:
            yield f"The contents list has {len(titles)} entries, but the headings give {count}: none is “{missing[0]}”."
    for before, label, after in zip(labels, labels[1:], [*labels[2:], None], strict=False):
        goes_on = before.family == label.family and (after is None or after.number == label.number + 1)
        if goes_on and before.number > 0 and 1 < label.number - before.number < 5 and not label.major:
            yield f"The headings jump from {before.number} to {label.number}, so a chapter may be missing or merged."
            break


def _is_part(title: str) -> bool:
    label = parse_label(title)
    return label is not None and label.level == "part"
