"""Whole and thinned replies, made from a text's labelled mentions. They are not an LLM's."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

from support_llm_gold import asked_for

from llmnet.lang.en.pronouns import person_of
from llmnet.llm.prompts import load_template
from llmnet.llm.reading.passages import bracketed, cut, nested
from llmnet.llm.tasks.e2e.question import GraphQuestion, GraphReply
from llmnet.llm.tasks.inline.question import InlineQuestion, InlineReply
from llmnet.llm.tasks.marked.question import MarkedQuestion, MarkedReply

WHOLE = "whole"
SLIPS = "one mention in ten missed"
THINNED = {
    WHOLE: lambda spans: spans,
    SLIPS: lambda spans: [span for number, span in enumerate(spans) if number % 10 != 9],
    "every other mention": lambda spans: spans[::2],
    "first half": lambda spans: spans[: len(spans) // 2],
    "one mention": lambda spans: spans[:1],
    "empty": lambda spans: [],
}
template = cache(load_template)


def refusals(document, mentions):
    """For each passage, prompt and kind of reply, why it is refused, or `None`."""
    for passage in cut(document):
        for prompt, kind, task, reply in replies(passage, mentions):
            try:
                task.read(reply)
                yield prompt, kind, None
            except ValueError as error:
                yield prompt, kind, str(error)


def replies(passage, mentions):
    text = passage.text
    shown = {span: mention for mention in mentions if (span := passage.in_text((mention.start, mention.end)))}
    chains = defaultdict(list)
    for number, (span, mention) in enumerate(shown.items()):
        chains[~number if mention.chain is None else mention.chain].append(span)
    people = [spans for spans in chains.values() if asked_for([shown[span] for span in spans])]
    owners = {span: number for number, spans in enumerate(people) for span in spans}
    pronouns = [word.span() for word in re.finditer(r"\w+", text) if person_of(word[0]) not in (None, "it")]
    marks = tuple(nested([*shown, *pronouns]))
    numbers = {mark: number for number, mark in enumerate(marks)}
    names = [sorted({text[slice(*span)] for span in spans if shown[span].kind == "name"}) for spans in people]

    def characters(kept):
        return [
            {
                "id": owner,
                "names": names[owner],
                "gender": "unknown",
                "narrator": False,
                "mentions": [numbers[span] for span in kept if owners[span] == owner],
            }
            for owner in sorted({owners[span] for span in kept})
        ]

    spans = [mark for mark in marks if mark in owners]
    for kind, thin in THINNED.items():
        kept = thin(spans)
        yield (
            "marked",
            kind,
            MarkedQuestion(passage, marks, template("marked")),
            MarkedReply(characters=characters(kept)),
        )
        copy = bracketed(text, [(span, owners[span]) for span in kept])
        reply = InlineReply(characters=characters(kept), text=copy, pronouns=[])
        yield "inline", kind, InlineQuestion(passage, template("inline")), reply

    named = [span for span in spans if names[owners[span]] and span[0] >= passage.body]
    places = passage.document.token_at([shown[span].start for span in named]).tolist()
    near = combinations(zip(places, map(owners.get, named), strict=True), 2)
    weights = Counter((min(a, b), max(a, b)) for (here, a), (there, b) in near if a != b and there - here <= 32)
    edges = [{"source": a, "target": b, "weight": weight} for (a, b), weight in weights.most_common()]
    graphs = {WHOLE: (named, edges), "heavier half of the edges": (named, edges[: (len(edges) + 1) // 2])}
    graphs |= {"no edges": (named, [])} if edges else {}
    graphs |= {"empty": ([], [])} if named else {}
    for kind, (kept, own) in graphs.items():
        reply = GraphReply(characters=characters(kept), edges=own)
        yield "e2e", kind, GraphQuestion(passage, template("e2e"), 32, "tokens"), reply
