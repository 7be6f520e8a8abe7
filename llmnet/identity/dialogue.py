"""Which names speak, are called and are talked about in each turn of a conversation."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from llmnet.identity.survey import Survey
from llmnet.text.tags import SPEECH_VERBS

PAUSE = 80
"""The tokens of narration that end a conversation."""
CONFIDENT = 0.5

Speaker = int | Literal["narrator"] | None
"""The index of a use that stands for whoever speaks."""


@dataclass
class Turn:
    """The speech of one paragraph. It is `tagged` by "said Emma"; `guessed` also draws on pronouns or, if
    `inferred`, on turn-taking.
    """

    follows: bool
    tagged: Speaker = None
    guessed: Speaker = None
    inferred: bool = False
    called: list[int] = field(default_factory=list)
    mentioned: list[int] = field(default_factory=list)


def _referents(survey: Survey) -> list[Speaker]:
    """For each mention, the latest use in its chain, itself included."""
    own = {use.mention: index for index, use in enumerate(survey.uses)}
    latest: dict[int | None, int] = {}
    referents: list[Speaker] = []
    for index, (mention, narrates) in enumerate(
        zip(survey.sites.mentions, survey.sites.narrating.tolist(), strict=True)
    ):
        if index in own and mention.chain is not None and (mention.kind == "name" or mention.chain not in latest):
            latest[mention.chain] = own[index]
        referents.append("narrator" if narrates else own.get(index, latest.get(mention.chain)))
    return referents


def _tags(survey: Survey) -> tuple[list[int], list[Speaker]]:
    """The tokens and the subjects of the verbs of speech in the narration."""
    words, narration = survey.document.words, survey.sites.narration
    subjects: dict[int, Speaker] = {}
    for index, use in enumerate(survey.uses):
        subjects[use.token] = subjects[use.end - 1] = index
    tokens: list[int] = []
    speakers: list[Speaker] = []
    for token in (token for token, word in enumerate(words[:-1]) if word in SPEECH_VERBS and narration[token]):
        # After a closing mark the verb comes first. Elsewhere, a name after the verb is more likely its object.
        at = token + 1 if words[token - 1] in ("”", ",", "--") else token - 1
        speaker = "narrator" if words[at] == "I" else subjects.get(at)
        if speaker is not None:
            tokens.append(token)
            speakers.append(speaker)
    return tokens, speakers


def find_turns(survey: Survey) -> list[Turn]:
    """The turns of all conversations, in order."""
    document, sites, quotes = survey.document, survey.sites, survey.quotes.tolist()
    paragraphs = np.searchsorted(document.paragraphs, survey.quotes[:, 0], side="right").tolist()
    bounds = [0, *document.paragraphs.tolist(), len(document.words)]
    continuing = {quote.start for quote in document.quotes if quote.continues}
    referents, (tokens, speakers) = _referents(survey), _tags(survey)
    spoken: dict[int, list[int]] = defaultdict(list)
    for index, use in enumerate(survey.uses):
        spoken[sites.quote[use.mention]].append(index)
    narrated = [survey.uses[index].token for index in spoken[-1]]
    turns: list[Turn] = []
    for number, ((start, end), paragraph) in enumerate(zip(quotes, paragraphs, strict=True)):
        gap = start - quotes[number - 1][1] if number else PAUSE
        if gap >= PAUSE or (paragraph != paragraphs[number - 1] and start not in continuing):
            turns.append(Turn(gap < PAUSE))
        turn, first, last = turns[-1], bounds[paragraph], bounds[paragraph + 1]
        near = range(bisect_left(tokens, max(start - 6, first)), bisect_left(tokens, min(end + 7, last)))
        if turn.tagged is None and near:
            turn.tagged = turn.guessed = speakers[near[-1]]
        if turn.guessed is None and (tag := survey.tags[number]) is not None:
            turn.guessed = referents[tag] if survey.quotations[number].confidence >= CONFIDENT else None
        elif turn.guessed is None and (at := bisect_left(narrated, max(start - PAUSE, first))) < len(narrated):
            turn.guessed = spoken[-1][at] if narrated[at] < min(end + 4, last) else None
        for index in spoken[number]:
            (turn.called if sites.address[survey.uses[index].mention] else turn.mentioned).append(index)
    for ordered in turns, turns[::-1]:
        for before, between, turn in zip(ordered, ordered[1:], ordered[2:], strict=False):
            if turn.guessed is None and between.follows and (turn if ordered is turns else before).follows:
                turn.guessed, turn.inferred = before.guessed, True
    return turns
