"""Decides who speaks to whom, from the model's guesses and from the way that conversations take turns.

People are numbers. A speaker who is no character, such as "the waiter", has a number too, so as to take turns.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np

from llmnet.sites import Sites
from llmnet.text.document import Document

BEAM = 8
TAGGED = 0.8
"""The confidence of a guess that rests on a speech tag."""
PAUSE = 120
"""Tokens of narration after which a conversation is half forgotten."""

Guess = tuple[int, float]


@dataclass
class Turn:
    """Consecutive quotations by one speaker. `hold` says how firmly it follows on the turn before, from 0 to 1."""

    hold: float
    quotes: list[int] = field(default_factory=list)
    guess: Guess | None = None
    addressed: list[int] = field(default_factory=list)
    named: set[int] = field(default_factory=set)
    speaker: int | None = None
    addressee: int | None = None


def _turns(document: Document, quotes: np.ndarray, guesses: Sequence[Guess | None]) -> list[Turn]:
    paragraphs = np.searchsorted(document.paragraphs, quotes - [0, 1], side="right").tolist()
    chapters = document.chapter_at(document.starts[quotes[:, 0]]).tolist()
    continuing = {quote.start for quote in document.quotes if quote.continues}
    turns: list[Turn] = []
    for number, guess in enumerate(guesses):
        start = int(quotes[number, 0])
        gap = start - int(quotes[number - 1, 1])
        follows = bool(number) and chapters[number] == chapters[number - 1]
        same = follows and (start in continuing or (paragraphs[number][0] == paragraphs[number - 1][1] and gap < PAUSE))
        before = turns[-1].guess if same else None
        if not same or (before and guess and before[0] != guess[0] and min(before[1], guess[1]) > TAGGED):
            turns.append(Turn(1 / (1 + (max(gap, 0) / PAUSE) ** 1.5) if follows else 0.0))
        turn = turns[-1]
        turn.quotes.append(number)
        if guess and (not turn.guess or guess[1] > turn.guess[1]):
            turn.guess = guess
    return turns


def tagged_voices(document: Document, quotes: np.ndarray, guesses: Sequence[Guess | None]) -> list[tuple[int, int]]:
    """Each quotation's speaker and that of the next turn, or else of the one before, where a tag gives them; or -1."""
    turns = _turns(document, quotes, guesses)
    tagged = [turn.guess[0] if turn.guess and turn.guess[1] > TAGGED else -1 for turn in turns] + [-1]
    holds = [turn.hold > 0.7 for turn in turns] + [False]
    voices = []
    for at, turn in enumerate(turns):
        others = [tagged[other] for other in (at + 1, at - 1) if holds[max(at, other)] and tagged[other] >= 0]
        voices += [(max(tagged[at], -1), others[0] if others else -1)] * len(turn.quotes)
    return voices


def _fit(turns: list[Turn], at: int) -> dict[int | None, float]:
    """The score of each person who may speak a turn."""
    turn = turns[at]
    scores: dict[int | None, float] = defaultdict(float)
    for other in turns[max(at - 3, 0) : at + 4]:
        if other.guess:
            scores[other.guess[0]] += 0
    if turn.guess:
        confidence = min(turn.guess[1], 0.995)
        scores[turn.guess[0]] += max(1.3 * log(confidence / (1 - confidence) + 0.01) + 1.5, 0.2)
    for person in turn.named:
        scores[person] -= 5 if person in turn.addressed else 2
    for person in turns[at - 1].addressed[-1:] if at else ():
        scores[person] += 2 * turn.hold
    for following in turns[at + 1 : at + 2]:
        for person in following.addressed[:1]:
            scores[person] += 1.5 * following.hold
    return scores


def _choose_speakers(turns: list[Turn]) -> None:
    """A beam search whose state is the last two different speakers."""
    beam: dict[tuple[int | None, int | None], tuple[float, tuple]] = {(None, None): (0.0, ())}
    for at, turn in enumerate(turns):
        scores = _fit(turns, at)
        grown: dict[tuple[int | None, int | None], tuple[float, tuple]] = {}
        for (earlier, last), (total, path) in beam.items():
            people = [*scores, *(p for p in (earlier, last) if turn.hold and p is not None and p not in scores)]
            for person in people or [None]:
                taking = -1.5 if person == last else 2.0 if person == earlier else 0.0
                score = total + scores.get(person, 0) + taking * turn.hold
                state = (earlier, last) if person == last else (last if turn.hold else None, person)
                if state not in grown or score > grown[state][0]:
                    grown[state] = (score, (person, path))
        beam = dict(sorted(grown.items(), key=lambda entry: -entry[1][0])[:BEAM])
    _, path = next(iter(beam.values()))
    for turn in reversed(turns):
        turn.speaker, path = path


def _partner(turns: list[Turn], at: int, step: int) -> tuple[float, int | None]:
    """The nearest other speaker before or after a turn, and how firmly the turns between hold together."""
    hold = 1.0
    for other in range(at + step, at + 4 * step, step):
        if not 0 <= other < len(turns):
            break
        hold *= turns[max(other, other - step)].hold
        if turns[other].speaker != turns[at].speaker:
            return hold, turns[other].speaker
        hold *= 0.7
    return 0.0, None


def _choose_addressees(turns: list[Turn]) -> None:
    for at, turn in enumerate(turns):
        called = [person for person in turn.addressed if person != turn.speaker]
        (before, previous), (after, following) = _partner(turns, at, -1), _partner(turns, at, 1)
        partners = [(before, previous), (0.7 * after, following)]
        hold, partner = max(((h * (0.2 if p in turn.named else 1), p) for h, p in partners), key=lambda p: p[0])
        turn.addressee = called[0] if called else partner if hold > 0.1 else None


def take_turns(
    document: Document, quotes: np.ndarray, guesses: Sequence[Guess | None], sites: Sites, owners: Sequence[int | None]
) -> list[Turn]:
    """The turns of all conversations, given each quotation's token span and likeliest speaker."""
    turns = _turns(document, quotes, guesses)
    turn_of = [turn for turn in turns for _ in turn.quotes]
    for mention, owner, quote, address in zip(sites.mentions, owners, sites.quote, sites.address, strict=True):
        if quote >= 0 and owner is not None and mention.kind == "name":
            turn_of[quote].named.add(owner)
            turn_of[quote].addressed += [owner] * address
    _choose_speakers(turns)
    _choose_addressees(turns)
    return turns
