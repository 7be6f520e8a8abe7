"""The cast as the review shows it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from llmnet.annotations import Gender, Mention, Span
from llmnet.cast.model import Cast
from llmnet.lang import alias_key
from llmnet.text.document import Document

_LOOSE_PHRASES, _FEWEST_USES, _LONGEST_PHRASE = 12, 8, 30
_NARRATED = 0.05
"""The share of a chapter from which someone is listed as narrating it."""


@dataclass(frozen=True)
class Entry:
    """A character under review: where each alias occurs, the most used first, and the chapters that it narrates."""

    handle: str
    aliases: Mapping[str, Sequence[Span]]
    gender: Gender
    mentions: int
    narrates: Sequence[int] = ()
    doubts: Sequence[Span] = ()
    """Mentions that bear on a doubtful merge or split."""


def make_entries(document: Document, cast: Cast) -> list[Entry]:
    """An entry for each character."""
    doubts = {doubt.names[0]: doubt.evidence[0] for doubt in reversed(cast.doubts) if doubt.evidence}
    narrated: dict[str, Counter[int]] = defaultdict(Counter)
    for told in cast.narration:
        for chapter in document.layout.chapters:
            overlap = min(told.end, chapter.end) - max(told.start, chapter.start)
            narrated[told.narrator][chapter.number] += overlap > _NARRATED * (chapter.end - chapter.start)
    entries = []
    for character in cast.characters:
        keys = {alias_key(alias): alias for alias in reversed(character.aliases)}
        uses: dict[str, list[Span]] = {alias: [] for alias in character.aliases}
        for mention in character.mentions:
            if mention.kind != "pronoun" and (
                alias := keys.get(alias_key(document.phrase(mention.start, mention.end)))
            ):
                uses[alias].append((mention.start, mention.end))
        starts = {doubts[alias][0] for alias in character.aliases if alias in doubts}
        evidence = [span for spans in uses.values() for span in spans if span[0] in starts]
        aliases = {alias: spans for alias, spans in uses.items() if spans}
        handle, narrates = cast.handles.get(character.id, character.name), sorted(+narrated[character.id])
        entries.append(Entry(handle, aliases, character.gender, len(character.mentions), narrates, evidence))
    return entries


def loose_phrases(document: Document, mentions: Sequence[Mention], cast: Cast) -> dict[str, list[Span]]:
    """Recurring phrases, such as "the monster", that are nobody's alias and of which nobody has half the uses."""
    owners = {mention.end: character.id for character in cast.characters for mention in character.mentions}
    uses: dict[str, list[Span]] = defaultdict(list)
    for mention in mentions:
        if mention.kind != "pronoun" and not mention.plural and mention.end - mention.start <= _LONGEST_PHRASE:
            phrase = document.phrase(mention.start, mention.end)
            if phrase[:4].lower() == "the " or mention.kind == "name":
                uses[phrase if mention.kind == "name" else f"the {phrase[4:]}"].append((mention.start, mention.end))
    loose = [
        (phrase, spans)
        for phrase, spans in sorted(uses.items(), key=lambda item: -len(item[1]))
        if len(spans) >= _FEWEST_USES and not cast.find(phrase)
        if 2 * max(Counter(owners[end] for _, end in spans if end in owners).values(), default=0) < len(spans)
    ]
    return dict(loose[:_LOOSE_PHRASES])
