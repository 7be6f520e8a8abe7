"""What a selector picks out: mentions, lines of speech, or stretches of narration."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from llmnet.annotations import Mention, Span
from llmnet.corrections.ledger import Ledger
from llmnet.corrections.model import Selector
from llmnet.corrections.people import People
from llmnet.lang import alias_key
from llmnet.lang.en.names import meant_keys
from llmnet.lang.en.pronouns import person_of
from llmnet.voices.model import Person

_CLAUSES = frozenset("who whom whose which that , --".split())
"""After these, a description still means whom its first words do: "the monster whom I had created"."""


def holds(spans: Sequence[Span], offset: int) -> bool:
    """Whether an offset lies in one of some spans."""
    return any(start <= offset < end for start, end in spans)


def named_mentions(people: People, name: str, spans: Sequence[Span], *, add: bool) -> tuple[list[int], list[int]]:
    """The uses of an alias or a description in some spans, and the longer mentions that start with it.

    With `add`, those that the extractor missed are made mentions.
    """
    ledger, inferred, keys = people.ledger, people.ledger.inferred, meant_keys(name)
    nodes, longer = [*people.uses(name)], list[int]()
    is_proper = any(ledger.uses[node].proper for node in nodes) and not keys[0].startswith("the ")
    if inferred.annotations.graphs is None:
        for use, _, mention in inferred.identities.passed_over:
            if use.mention not in ledger.uses and alias_key(use.alias) in keys[:2] and holds(spans, mention.start):
                nodes.append(use.mention)
                ledger.mentions[use.mention] = mention if add else ledger.mentions[use.mention]
        nodes += [node for node in inferred.phrases.get(keys[0], ()) if node not in ledger.uses]
        for node, is_whole in () if is_proper or person_of(name) else _in_text(ledger, name, spans, add):
            (nodes if is_whole else longer).append(node)
    return [node for node in dict.fromkeys(nodes) if holds(spans, ledger.mentions[node].start)], longer


def _in_text(ledger: Ledger, name: str, spans: Sequence[Span], add: bool) -> Iterator[tuple[int, bool]]:
    inferred, document = ledger.inferred, ledger.inferred.document
    sites, made = inferred.identities.survey.sites, _made(ledger)
    for first, after in inferred.occurrences(name):
        span, following = document.offsets(first, after), "".join(document.words[after : after + 1])
        near = range(bisect_left(sites.starts, first - 12), bisect_left(sites.starts, after))
        around = [node for node in near if sites.ends[node] > first and not sites.pronoun[node]]
        around = [
            node for node in around if node in ledger.uses or first == sites.starts[node] or after == sites.ends[node]
        ]
        if not holds(spans, span[0]) or any(node in ledger.uses or sites.ends[node] == after for node in around):
            continue
        if span in made:
            yield made[span], True
        elif around and following in _CLAUSES:
            yield around[0], False
        elif add and (not around or following == "'s"):
            yield ledger.add_mention(_mention(ledger, span)), True


def _made(ledger: Ledger) -> dict[Span, int]:
    made = range(len(ledger.inferred.nodes.owners), len(ledger.owners))
    return {(ledger.mentions[node].start, ledger.mentions[node].end): node for node in made}


def _mention(ledger: Ledger, span: Span) -> Mention:
    words = ledger.inferred.document.phrase(*span)
    return Mention(*span, "pronoun" if person_of(words) else "name" if words.split()[-1][0].isupper() else "nominal")


def mention_at(ledger: Ledger, start: int, end: int | None) -> int | None:
    """The mention with an exact span or start. One is made for a span of words that are no part of a name."""
    inferred, document, made = ledger.inferred, ledger.inferred.document, _made(ledger)
    if inferred.annotations.graphs is not None:
        return None
    if end is None:
        return next((node for span, node in made.items() if span[0] == start), inferred.starts.get(start))
    first, after = int(document.token_at(start)), int(document.token_after(end))
    if first >= after or not any(map(str.isalnum, document.phrase(*(span := document.offsets(first, after))))):
        return None
    for known in (made, inferred.spans):
        if (node := known.get((start, end), known.get(span))) is not None:
            return node
    names = (n for n in ledger.uses if ledger.mentions[n].start <= span[0] and span[1] <= ledger.mentions[n].end)
    return node if (node := next(names, None)) is not None else ledger.add_mention(_mention(ledger, span))


def narrating(ledger: Ledger, spans: Sequence[Span]) -> list[int]:
    """Each "I", "me" and "my" that stands outside the speeches, letters and tales of some spans."""
    nodes, pronouns = ledger.inferred.nodes, ledger.inferred.identities.survey.sites.pronoun
    own = (node for node, pronoun in enumerate(pronouns) if pronoun == "I" and nodes.holding[node] is None)
    return [node for node in own if holds(spans, nodes.mentions[node].start)]


def narrated_by(ledger: Ledger, spans: Sequence[Span], people: Sequence[Person | None]) -> list[Span]:
    """The parts of some spans that certain people narrate."""
    own = [told for told in ledger.narration if told.narrator in people]
    parts = ((max(start, told.start), min(end, told.end)) for start, end in spans for told in own)
    return [(start, end) for start, end in parts if start < end]


def lines_of(ledger: Ledger, selector: Selector, speakers: Sequence[Person | None]) -> list[int]:
    """For `at`, the whole turn, letter or tale there. Otherwise the lines in the spans, of the `speakers` if any.

    Those whom a letter or a tale quotes keep their words, unless nothing else is selected.
    """
    nodes, lines = ledger.inferred.nodes, ledger.inferred.voices.lines
    spans, starts = selector.spans(ledger.inferred.document), [line.start for line in lines]
    chosen = [
        number
        for start, end in spans
        for number in range(max(bisect_right(starts, start) - 1, 0), bisect_left(starts, end + bool(selector.at)))
        if lines[number].end + bool(selector.at) > start  # an offset may be that of a quotation mark
    ]
    if selector.at and chosen:
        inside = [number for number in chosen if lines[number].start <= selector.at[0] < lines[number].end]
        pointed = lines[(inside or chosen)[0]]
        chosen = [number for number in nodes.turns[pointed.turn] if lines[number].kind == pointed.kind]
    if speakers:
        return [number for number in dict.fromkeys(chosen) if ledger.owners[nodes.speaker(number)] in speakers]
    frames = [nodes.turns[turn] for turn in {lines[n].turn for n in chosen if lines[n].kind != "speech"}]
    quoted = {n for own in frames for n in range(own[0], own[-1]) if lines[n].turn != lines[own[0]].turn}
    return [number for number in dict.fromkeys(chosen) if number not in quoted]


def pronoun_tags(ledger: Ledger, lines: Sequence[int]) -> list[int]:
    """The "he" of "he said" for some lines, where it is their speaker's and no correction has named it."""
    inferred, nodes = ledger.inferred, ledger.inferred.nodes
    sites, tags = inferred.identities.survey.sites, []
    for line in (inferred.voices.lines[number] for number in lines):
        following = bisect_left(sites.starts, after := int(inferred.document.token_after(line.end)))
        tags += [tag for tag in range(following, len(sites.starts))[:1] if sites.starts[tag] <= after + 2]
    speakers = set(map(nodes.speaker, lines))
    tags = [tag for tag in tags if sites.pronoun[tag] in ("he", "she") and tag not in ledger.pinned]
    return [tag for tag in tags if not speakers.isdisjoint(inferred.hanging.get(tag, ()))]
