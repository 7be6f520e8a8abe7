"""Gives some mentions of places to another place, as `places: {assign: ...}` says."""

from collections.abc import Callable, Iterator, Sequence

from llmnet.annotations import PlaceMention
from llmnet.corrections.model import Selector
from llmnet.corrections.selecting import holds
from llmnet.lang import alias_key
from llmnet.places.draft import Draft
from llmnet.text.document import Document

Held = tuple[PlaceMention, Draft | None]


def selected(
    document: Document,
    selector: Selector,
    mentions: Sequence[PlaceMention],
    drafts: Sequence[Draft],
    find: Callable[[str], list[Draft]],
) -> Iterator[Held]:
    """The mentions that a selector picks, each with its place. After a name come the words that point back to it."""
    holders = {mention: draft for draft in drafts for mention in draft.mentions}
    own, spans = find(selector.holder) if selector.holder else None, selector.spans(document)
    held = [(m, holders.get(m)) for m in mentions if holds(spans, m.start) and (own is None or holders.get(m) in own)]
    if selector.at:
        start, end = selector.at
        yield from [(m, draft) for m, draft in held if m.start == start and end in (None, m.end)][:1]
        return
    keys, follows = set(map(alias_key, selector.names)), dict[Draft | None, bool]()
    for mention, draft in held:
        alias = draft.mentions[mention] if draft else ""
        is_named = not keys.isdisjoint(map(alias_key, (alias, document.phrase(mention.start, mention.end))))
        if alias:
            follows[draft] = is_named
        if is_named or follows.get(draft) or (draft and not keys):
            yield mention, draft


def give(held: Sequence[Held], target: Draft | None, *, with_aliases: bool) -> None:
    """Move mentions to a place, or to none. Every place keeps the name that it had."""
    for mention, draft in held:
        for changing in filter(None, (draft, target)):
            changing.name = changing.label
        alias = draft.mentions.pop(mention) if draft else ""
        if target:
            target.mentions[mention] = alias if with_aliases or draft is target else ""
