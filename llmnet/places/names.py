"""Gathers the named places, and joins the names that one place goes by."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from llmnet.cast.model import Cast
from llmnet.lang import alias_key
from llmnet.lang.en.names import parse_name
from llmnet.places.draft import Draft
from llmnet.places.lexicon import WORDS
from llmnet.places.usage import usage_of
from llmnet.text.document import Document

Words = tuple[str, ...]


def false_names(document: Document, names: Mapping[Words, Draft], cast: Cast) -> set[Words]:
    """The names that are more often a person's, that are a family's ("the Lucases"), or that list several places."""
    as_person = Counter(
        alias_key(document.phrase(m.start, m.end)) for c in cast.characters for m in c.mentions if m.kind == "name"
    )
    people = {words for words, draft in names.items() if as_person[alias_key(draft.label)] >= len(draft.mentions)}
    surnames = {c.name.lower().split()[-1] for c in cast.characters if parse_name(c.name).station}
    plurals = {surname + ending for surname in surnames for ending in ("s", "es")}
    families = {
        words
        for words, d in names.items()
        if words[-1] in plurals and not d.phrase.group and d.label.startswith("the ")
    }
    return people | families | {words for words in names if "and" in words and words[: words.index("and")] in names}


def join_names(document: Document, names: Mapping[Words, Draft]) -> None:
    """Join the names of one real place, and then each short name to its long form."""
    real: dict[int, Draft] = {}
    for draft in sorted(names.values(), key=lambda draft: -len(draft.mentions)):
        if draft.entry and real.setdefault(draft.entry.number, draft) is not draft:
            real[draft.entry.number].absorb(draft)

    by_proper_part: dict[Words, list[Draft]] = defaultdict(list)
    by_noun: dict[Words, list[Draft]] = defaultdict(list)
    for words, draft in names.items():
        if words[1:] and words[-1] in WORDS["optional"]:
            by_proper_part[words[:-1]].append(draft)
        elif words[1:] and words[0] in WORDS["name_starts"]:
            by_proper_part[words[1:]].append(draft)
        if words[1:] and (words[-1] in WORDS["optional"] or draft.phrase.group) and "of" not in words:
            by_noun[words[-1:]].append(draft)
    for words, longer in by_noun.items():
        short, full = names.get(words), _dominant([draft.final for draft in longer])
        if short and full and not (short.joined or short.entry or short is full):
            full.absorb(short)
    for words, longer in by_proper_part.items():
        if (short := names.get(words)) and not short.joined:
            _join_to_proper_part(document, short, [draft for draft in longer if not draft.joined])


def _dominant(drafts: Sequence[Draft]) -> Draft | None:
    counts = {draft: len(draft.mentions) for draft in drafts}
    return next((draft for draft in counts if counts[draft] >= 0.8 * sum(counts.values())), None)


def _join_to_proper_part(document: Document, short: Draft, longer: Sequence[Draft]) -> None:
    """Netherfield is both Netherfield Park and Netherfield House, but a town is not the hall that is named after it."""
    seats = [draft for draft in longer if draft.phrase.words[-1] in WORDS["seats"]]
    usage = usage_of(document, short)
    if short.entry or (short.kind == "GPE" and usage.is_town_like) or not longer:
        return
    if seats and usage.after(("at",)) >= 2 and not usage.is_town_like:
        same = seats
    elif (full := _dominant(longer)) and (short.kind == full.kind != "GPE" or short.label.startswith("the ")):
        same = [full]
    else:
        return
    full = max(same, key=lambda draft: len(draft.mentions))
    name = short.label if len(short.mentions) > 4 * len(full.mentions) else full.label
    for other in (short, *same):
        if other is not full:
            full.absorb(other)
    full.name = name
