"""Direct speech, whether it is set in quotation marks or opened by a dash."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from llmnet.text.document import Speech
from llmnet.text.lines import Break
from llmnet.text.marks import SINGLE, Role, read_marks
from llmnet.text.tags import SPEECH_VERBS, starts_tag
from llmnet.text.tokens import Tokens


class Quoted(NamedTuple):
    """Quoted tokens, `end` excluded, and whether the token on either side is their mark."""

    start: int
    end: int
    opened: bool
    closed: bool
    continues: bool = False
    label: tuple[int, int] | None = None
    """The character offsets of its speaker's label, if it has one."""


_STOPS = frozenset({".", "!", "?"})
_PAUSES = _STOPS | {",", "...", "--", ";"}


def find_quoted(
    text: str, tokens: Tokens, breaks: Mapping[int, Break], speeches: Iterable[Speech] = ()
) -> tuple[list[str], list[Quoted]]:
    """The outermost quotations in order, and the words with all other marks in their standard form."""
    words, quoted = _in_marks(text, tokens, breaks)
    dashes = [i for i in sorted(breaks) if breaks[i] and _opens_with_dash(words, i)]
    if len(dashes) > sum(bool(breaks.get(quote.start - 1)) for quote in quoted) and len(dashes) > len(quoted) / 4:
        dashed = list(_after_dashes(text, tokens, words, breaks))
        # A sentence splitter also puts a dash of the narration at the start of a line.
        if sum(breaks[i] is Break.PARAGRAPH for i in dashes) < 2 and not any(starts_tag(words, q.end) for q in dashed):
            dashed = []
        taken = {i for quote in dashed for i in range(quote.start - 1, quote.end + 1)}
        quoted = sorted(dashed + [q for q in quoted if taken.isdisjoint(range(q.start - 1, q.end + 1))])
    quoted = _with_labelled(tokens, quoted, speeches)
    for quote in quoted:
        if quote.opened:
            words[quote.start - 1] = "“"
        if quote.closed:
            words[quote.end] = "”"
    return words, quoted


def _with_labelled(tokens: Tokens, quoted: list[Quoted], speeches: Iterable[Speech]) -> list[Quoted]:
    """Add the speeches that a label gives. What they quote is no speech of its own, unless it is all that they hold."""
    marked = {(quote.start - quote.opened, quote.end + quote.closed): quote for quote in quoted}
    labelled: list[Quoted] = []
    taken: set[int] = set()
    for speech in speeches:
        start, end = bisect_left(tokens.starts, speech.start), bisect_left(tokens.starts, speech.end)
        if start < end and start not in taken:
            continues = bool(labelled) and labelled[-1].label == speech.label
            quote = marked.get((start, end), Quoted(start, end, opened=False, closed=False))
            labelled.append(quote._replace(continues=continues, label=speech.label))
            taken.update(range(start, end), range(*(bisect_left(tokens.starts, at) for at in speech.label)))
    return (
        sorted(labelled + [quote for span, quote in marked.items() if taken.isdisjoint(range(*span))])
        if labelled
        else quoted
    )


def is_speech(words: list[str], start: int, end: int) -> bool:
    """False for a name or a phrase that is merely quoted within a sentence, as in: the inn called “The Bell”."""
    before = words[max(start - 4, 0) : start - 1]
    if end - start > 6 or words[end - 1] in ("!", "?", "--", "...") or starts_tag(words, end + 1):
        return True
    if not before or before[-1] in _STOPS | {":", "”"}:
        return words[end - 1] in _PAUSES or not "".join(words[end + 1 : end + 2]).islower() or end - start > 2
    if not SPEECH_VERBS.isdisjoint(before[-2:]) and before[-1] != "called":
        return True
    if not before[-1][0].isalnum() and (words[end - 1] in _PAUSES or "”" in words[max(start - 12, 0) : start]):
        return True
    return words[start][0].isupper() and any(word.islower() and len(word) > 1 for word in words[start + 1 : end])


def _in_marks(text: str, tokens: Tokens, breaks: Mapping[int, Break]) -> tuple[list[str], list[Quoted]]:
    words = list(tokens.words)
    quoted: list[Quoted] = []
    state = ""
    start = free = 0  # where the open quotation starts, and the first token that an unopened one could hold
    opened = continues = False
    left_open = -1

    def finish(end: int, closed: bool) -> None:
        if start < end:
            quoted.append(Quoted(start, end, opened, closed, continues))

    for token, role, now in read_marks(text, tokens, breaks):
        if role in (Role.DROP, Role.CARRY, Role.REOPEN):
            if state.startswith("M"):
                finish(token, closed=False)
                left_open = token
            start, free, opened, continues = token, token, False, role is Role.CARRY
        if role in (Role.OPEN, Role.REOPEN):
            words[token] = "‘"
            if len(now) == 1:
                start, opened, continues = token + 1, True, token == left_open and bool(breaks.get(token))
        elif role in (Role.CLOSE, Role.ORPHAN):
            words[token] = "’"
            if role is Role.ORPHAN:
                start, opened, continues = _unmarked_start(words, breaks, free, token), False, False
            # The other kind of mark holds speech where a book mixes the two.
            if not now and (not state.startswith("O") or _stands_alone(words, breaks, start, token)):
                finish(token, closed=True)
                free = token + 1
        elif role is Role.LITERAL:
            words[token] = "'" if words[token] in SINGLE else '"'
        state = now
    return words, quoted


def _unmarked_start(words: list[str], breaks: Mapping[int, Break], free: int, end: int) -> int:
    """Where speech with no opening mark starts: with its line or paragraph, or else after the last speech's tag."""
    if not free or breaks.get(free) is Break.PARAGRAPH:
        lines = (i for i in range(end - 1, free, -1) if breaks.get(i))
        return next(lines, free)
    return next((i for i in range(free + 1, end) if words[i - 1] in _STOPS), free)


def _stands_alone(words: list[str], breaks: Mapping[int, Break], start: int, end: int) -> bool:
    follows_pause = bool(breaks.get(start - 1)) or words[start - 2] in _PAUSES | {":"}
    return follows_pause and words[end - 1] in _PAUSES


def _opens_with_dash(words: list[str], at: int) -> bool:
    return words[at] == "--" and at + 1 < len(words) and not words[at + 1].islower() and words[at + 1] != "--"


_PERSONAL = frozenset({"i", "me", "my", "you", "your", "we", "us", "our", "?", "!", "is", "are", "'ll", "will"})
_NARRATION_GOES_ON = frozenset({"with", "as", "who", "in", "after", "without", "while", "at", "his", "her"})


def _after_dashes(text: str, tokens: Tokens, words: list[str], breaks: Mapping[int, Break]) -> Iterator[Quoted]:
    """A dash opens speech, which runs to the end of the paragraph except for its tags."""
    edges = sorted({0, len(words)} | {i for i, kind in breaks.items() if kind})
    paragraphs = [0]
    for start, end in pairwise(edges[1:]):
        # Where paragraphs are not marked, a sentence stays with the one before if it sounds like speech.
        spoken = not _PERSONAL.isdisjoint(word.lower() for word in words[start:end])
        if breaks[start] is Break.PARAGRAPH or words[start] == "--" or not spoken:
            paragraphs.append(start)

    def opens(at: int) -> bool:
        return words[at - 1] in _STOPS | {":"} and text[tokens.starts[at] - 1].isspace()

    for start, end in pairwise([*paragraphs, len(words)]):
        dash = next((i for i in range(start, end - 1) if _opens_with_dash(words, i) and (i == start or opens(i))), None)
        if dash is not None:
            yield from _between_tags(words, dash + 1, end)


def _between_tags(words: list[str], start: int, end: int) -> Iterator[Quoted]:
    opened = True
    while start < end:
        tag = next((i for i in range(start + 1, end) if _interrupts(words, i, end)), end)
        closed = words[tag - 1] == "--" and tag - 1 > start and (words[tag - 2] in _PAUSES or "--" in words[tag:end])
        yield Quoted(start, tag - closed, opened, closed)
        start = next((i + 1 for i in range(tag, end - 1) if _ends_tag(words, i)), end)
        start += start < end and words[start - 1] == "--" and words[start] in _PAUSES
        start += start < end and words[start] == "--"
        opened = words[start - 1] == "--"


def _interrupts(words: list[str], at: int, end: int) -> bool:
    """A tag stands here, and not some `I said` or `he thought that` that is a part of the speech."""
    if words[at - 1] not in _PAUSES - {".", ";"} or not starts_tag(words, at):
        return False
    ahead = words[at : min(at + 9, end)]
    verb = next((i for i, word in enumerate(ahead) if word in SPEECH_VERBS), 1)
    rest = [*ahead[verb + 1 :], "."]
    plain = rest[0] in _PAUSES or rest[0].endswith("ly") or rest[0] in _NARRATION_GOES_ON | {"to", "on", "again"}
    return verb == 0 or plain or words[at] in ("he", "she")


def _ends_tag(words: list[str], at: int) -> bool:
    if words[at] != ",":
        return words[at] in _STOPS or words[at] in ("--", ";", ":")
    following = words[at + 1]
    if following == "and":
        return not "".join(words[at + 2 : at + 3]).endswith(("ed", "went", "took", "sat"))
    participle = following.endswith(("ing", "ly", "ed")) and following.islower() and not following.endswith("thing")
    return not participle and following not in _NARRATION_GOES_ON
