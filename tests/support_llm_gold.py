"""Answers made from LitBank's gold labels. They bound what the plumbing loses, and are not an LLM's."""

import json
import random
import re
from collections import defaultdict
from statistics import mean

from support_llm import MODEL, Server, by_titles, unmarked

from llmnet.cast import build_cast
from llmnet.evaluation.networks import score_cast
from llmnet.evaluation.stages import gold_annotations
from llmnet.llm.reading.passages import bracketed, nested
from llmnet.llm.settings import LLMSettings
from llmnet.methods import annotate
from llmnet.text import parse_text


def letters(text):
    """A text's letters and digits, and where each one is."""
    places = [index for index, sign in enumerate(text) if sign.isalnum()]
    return "".join(text[index] for index in places), places


class GoldAnswers:
    """Answers `marked` and `inline` prompts about one excerpt. A `sloppy` copy has small changes."""

    def __init__(self, gold, sloppy=False):
        self.letters, self.places = letters(gold.excerpt.text)
        self.mentions = gold_annotations(gold).mentions
        self.sloppy = sloppy
        self.size = 0

    def __call__(self, call):
        if call.kind == "hybrid":
            return by_titles(call)
        plain, marks = unmarked(call.passage)
        chains = self._chains(plain)
        people = [
            {
                "names": sorted({plain[slice(*span)] for span, mention in chain if mention.kind == "name"}),
                "gender": max((mention.gender for _, mention in chain), key=lambda gender: gender != "unknown"),
            }
            for chain in chains
        ]
        owners = {span: number for number, chain in enumerate(chains) for span, _ in chain}
        if call.kind == "inline":
            text = bracketed(plain, [(span, owners[span]) for span in nested(owners)])
            people = [{"id": number, **person} for number, person in enumerate(people)]
            reply = {"characters": people, "text": garbled(text) if self.sloppy else text, "pronouns": []}
        else:
            numbers = defaultdict(list)
            for label, mark in sorted(marks.items(), key=lambda mark: int(mark[0])):
                numbers[owners.get(_meant(mark, owners))].append(int(label))
            people = [{"id": n, **person, "mentions": numbers[n]} for n, person in enumerate(people)]
            reply = {"characters": [person for person in people if person["names"] or person["mentions"]]}
        self.size += len(json.dumps(reply, ensure_ascii=False))
        return reply | call.unheard

    def _chains(self, plain):
        """The gold chains within a passage, each mention with its span there."""
        own, places = letters(plain)
        at = dict(zip(self.places[self.letters.index(own) :], places, strict=False))
        chains = defaultdict(list)
        for number, mention in enumerate(self.mentions):
            inside = [at[offset] for offset in range(mention.start, mention.end) if offset in at]
            if mention.start in at and mention.end <= max(at) + 3:
                chains[~number if mention.chain is None else mention.chain].append(
                    ((inside[0], inside[-1] + 1), mention)
                )
        return [chain for chain in chains.values() if asked_for([mention for _, mention in chain])]


def asked_for(mentions):
    """Whether the prompts ask for a chain: it has a name, or is no group and has several mentions."""
    return any(m.kind == "name" for m in mentions) or (len(mentions) > 1 and not any(m.plural for m in mentions))


def _meant(mark, spans):
    """The gold mention that a mark stands for: the same span, or else one that shares its end or its start."""
    near = [span for span in spans if span[1] == mark[1]] or [s for s in spans if s[0] == mark[0] and s[1] > mark[1]]
    return min(near, key=lambda span: abs(span[0] - mark[0]) + abs(span[1] - mark[1]), default=None)


def garbled(text):
    """Other quotation marks, dashes and spacing, and one unwrapped word in thirty dropped, doubled or misspelled."""
    chance = random.Random(len(text))
    text = text.translate(str.maketrans("“”", '""')).replace("--", " — ").replace("\n\n", " ").replace(";", ",")

    def slip(word):
        return chance.choice(["", f"{word[0]} {word[0]}", word[0] + "e"]) if chance.random() < 1 / 30 else word[0]

    return re.sub(r"(?<= )[a-z]+(?= )", slip, text)


def edge_f1(gold, document, annotations):
    return score_cast(document, build_cast(document, annotations), gold)["F1_E"]


def straight(golds):
    """Mean F1_E of the gold chains, handed straight to unification."""
    return mean(edge_f1(gold, parse_text(gold.excerpt.text), gold_annotations(gold)) for gold in golds)


def through_server(golds, *, sloppy=False, **options):
    """Mean F1_E of LLM-Coref on gold answers, and the size of all the replies in characters."""
    scores, size = [], 0
    with Server() as server:
        llm = LLMSettings(model=MODEL, api_base=server.url, **options)
        for gold in golds:
            document, server.answer = parse_text(gold.excerpt.text), GoldAnswers(gold, sloppy)
            extraction = annotate(document, llm=llm, places=False)
            assert not extraction.annotations.gaps, extraction.annotations.gaps
            scores.append(edge_f1(gold, document, extraction.annotations))
            size += server.answer.size
    return mean(scores), size
