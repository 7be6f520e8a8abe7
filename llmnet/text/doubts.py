"""Signs that a book was not read as its reader would read it."""

from collections import Counter

import numpy as np

from llmnet.text.document import LICENCE, Document

_LONG_BOOK = 12_000
"""In tokens. Few stories this long have no chapters, or no speech."""
_LONGEST_CHAPTER = 40_000
_MOST_SKIPPED, _LEAST_SKIPPED = 0.3, 3000


def reading_doubts(document: Document, *, own_chapters: bool = False) -> list[str]:
    """A sentence for each sign, with its remedy. `own_chapters` says that the user chose the chapters."""
    layout, size = document.layout, len(document.words)
    doubts = list(layout.doubts)
    sizes = np.bincount(document.chapter_at(document.starts), minlength=2)
    if len(layout.chapters) == 1 and size > _LONG_BOOK and not own_chapters:
        doubts.append("This long book was read as one chapter.")
    elif sizes.max() > max(_LONGEST_CHAPTER, size * 0.6) and len(layout.chapters) > 2 and not own_chapters:
        doubts.append(f"Chapter {sizes.argmax()} holds {sizes.max() / size:.0%} of the story.")
    doubts = [f"{doubt} If that is wrong, name the headings with --chapters." for doubt in doubts]

    if size > _LONG_BOOK / 2 and len(document.quotes) < size / _LONG_BOOK / 2:
        doubts.append(
            f"{'Almost no' if document.quotes else 'No'} speech was found, so speakers will be missing. "
            "If the book has dialogue, check its quotation marks in text.txt."
        )
    skipped: Counter[str] = Counter()
    for each in layout.skipped:
        skipped[each.reason] += each.end - each.start
    whole = len(document.text) - skipped.pop(LICENCE, 0)
    del skipped["heading"]
    if skipped.total() > max(whole * _MOST_SKIPPED, _LEAST_SKIPPED):
        doubts.append(
            f"{skipped.total() / whole:.0%} of the text was skipped, mostly as {skipped.most_common(1)[0][0]}. "
            "`llmnet chapters` shows where, and naming a heading with --chapters keeps its section."
        )
    return doubts
