"""What hangs on what: a pronoun on a name or on a speaker, a speech on its tag, a letter's "I" on its writer.

Names and a narrator's own "I" hang on nothing. All else that is somebody's hangs, in a few steps, on one of those.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from llmnet.annotations import Annotations, Mention
from llmnet.identity.naming import by_span
from llmnet.identity.survey import Survey
from llmnet.lang.en.pronouns import PRONOUN_GENDER
from llmnet.voices.model import Person, Voices

Hanging = Mapping[int, Sequence[int]]

LATER, OTHER_VOICE, OTHER_CHAPTER = 3, 2_000, 20_000
"""What makes a name seem further off: a factor if it comes later, and characters added for where it stands."""
LIKELY = 0.5
"""The probability from which a link holds against the decision that its ends are different people."""
_NEIGHBOURS, _SIGNATURE, _TAG, _TALK = 8, 120, 600, 4_000
_SAME_SIDE, _OTHER_SIDE = (-2, 2, -4, 4, -1, 1, -6, 6, -3, 3), (1, -1, -3, 3, -2, 2, -5, 5)


@dataclass(frozen=True, eq=False)
class Nodes:
    """All that can be somebody's, in one numbering: the mentions, each line's speaker, each line's addressee."""

    mentions: Sequence[Mention]
    voices: Voices

    def speaker(self, line: int) -> int:
        return len(self.mentions) + line

    def addressee(self, line: int) -> int:
        return len(self.mentions) + len(self.voices.lines) + line

    @cached_property
    def owners(self) -> tuple[Person | None, ...]:
        lines = self.voices.lines
        return *self.voices.owners, *(line.speaker for line in lines), *(line.addressee for line in lines)

    @cached_property
    def turns(self) -> dict[int, list[int]]:
        """The lines of each turn."""
        turns = defaultdict(list)
        for number, line in enumerate(self.voices.lines):
            turns[line.turn].append(number)
        return dict(turns)

    @cached_property
    def holding(self) -> list[int | None]:
        """The line that holds each mention."""
        lines = self.voices.lines
        starts = [line.start for line in lines]
        found = ((bisect_right(starts, mention.start) - 1, mention) for mention in self.mentions)
        return [line if line >= 0 and mention.start < lines[line].end else None for line, mention in found]


class _Finder:
    def __init__(self, survey: Survey, annotations: Annotations, nodes: Nodes) -> None:
        self.nodes, self.owners, self.sites, self.lines = nodes, nodes.owners, survey.sites, nodes.voices.lines
        self.document, self.holding = survey.document, nodes.holding
        self.titled = {use.mention: use.name.gender for use in survey.uses}
        self.roots: dict[Person | None, list[int]] = defaultdict(list)
        for index, pronoun in enumerate(self.sites.pronoun):
            if index in self.titled or (pronoun == "I" and self.holding[index] is None):
                self.roots[self.owners[index]].append(index)
        self.roots.pop(None, None)
        self.starts = {person: [nodes.mentions[i].start for i in own] for person, own in self.roots.items()}
        self.inside: dict[int, list[int]] = defaultdict(list)
        for index in self.titled:
            if (line := self.holding[index]) is not None:
                self.inside[self.lines[line].turn].append(index)
        spans = by_span(self.document, nodes.mentions)
        self.links: dict[int, list[tuple[float, int]]] = defaultdict(list)
        for link in annotations.antecedents:
            if link.source in spans and link.target in spans:
                self.links[spans[link.source]].append((link.probability, spans[link.target]))
        if not annotations.antecedents:
            chains = defaultdict(list)
            for index, mention in enumerate(nodes.mentions):
                chains[mention.chain].append(index)
            chains.pop(None, None)
            self.links |= {later: [(1.0, earlier)] for own in chains.values() for earlier, later in pairwise(own)}
        self.tags: dict[int, list[tuple[float, int]]] = defaultdict(list)
        starts = [line.start for line in self.lines]
        for quotation, tag in zip(survey.quotations, survey.tags, strict=True):
            line = bisect_right(starts, quotation.start) - 1
            if tag is not None and line >= 0 and quotation.start < self.lines[line].end:
                self.tags[self.lines[line].turn].append((quotation.confidence, tag))

    def nearest(self, person: Person | None, at: int, line: int | None, gender: str = "unknown") -> int | None:
        """The name of a person that a reader has in mind at some offset, in a line or in the narration."""
        if person not in self.roots:
            return None
        middle, chapter = bisect_left(self.starts[person], at), int(self.document.chapter_at(at))

        def distance(index: int) -> tuple[bool, int]:
            gap, own = at - self.nodes.mentions[index].start, self.holding[index]
            # A name in a speech may be an absent namesake's. One in the narration, or called out, is someone present.
            present = own is None or self.sites.address[index]
            apart = not present if line is None else own is None or self.sites.address[index]
            gap = max(gap, -LATER * gap) + OTHER_VOICE * apart + OTHER_CHAPTER * (self.sites.chapter[index] != chapter)
            return {gender, self.titled.get(index)} == {"female", "male"}, gap

        return min(self.roots[person][max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS], key=distance)

    def of_mentions(self) -> Iterator[tuple[int, int | None]]:
        """Each mention with what it hangs on. A pronoun may also hang on a description that is as yet nobody's."""
        nodes, owners = self.nodes, self.owners
        anchors: dict[int, int | None] = {}
        unclaimed: dict[int, int] = {}
        for index, mention in enumerate(nodes.mentions):
            owner, line, pronoun = owners[index], self.holding[index], self.sites.pronoun[index]
            if index in self.titled or (pronoun == "I" and line is None) or (mention.plural and owner is None):
                anchors[index] = index
            elif line is not None and pronoun == "I" and owner in (None, self.lines[line].speaker):
                yield index, nodes.speaker(line)
            elif line is not None and self._calls(index) and owner == self.lines[line].addressee:
                yield index, nodes.addressee(line)
            else:
                links = sorted(self.links.get(index, ()), reverse=True)
                if pronoun in PRONOUN_GENDER and links and links[0][0] >= LIKELY:
                    target = links[0][1]
                    if (source := target if self._is_unclaimed(target) else unclaimed.get(target)) is not None:
                        unclaimed[index] = source
                        yield index, source
                if owner is not None:
                    anchor = next((anchors[t] for _, t in links if owners[t] == owner and t in anchors), None)
                    if anchor is None:
                        anchor = self.nearest(owner, mention.start, line, PRONOUN_GENDER.get(pronoun, mention.gender))
                    anchors[index] = anchor if pronoun else index
                    yield index, anchor

    def _calls(self, index: int) -> bool:
        return self.sites.pronoun[index] == "you" or self.sites.address[index]

    def _is_unclaimed(self, index: int) -> bool:
        return self.owners[index] is None and not self.sites.pronoun[index] and not self.nodes.mentions[index].plural

    def _called(self, turn: int, person: Person | None) -> int | None:
        return next((i for i in self.inside.get(turn, ()) if self.sites.address[i] and self.owners[i] == person), None)

    def _shown(self, turn: int, tags: Sequence[int]) -> int | None:
        """What shows a turn's speaker: a signature, a tag, or the name called out to them just before or after."""
        last = self.lines[self.nodes.turns[turn][-1]]
        signed = [i for i in self.inside.get(turn, ()) if last.end - self.nodes.mentions[i].end < _SIGNATURE]
        found = [*(signed[::-1] if last.kind == "letter" else ()), *tags]
        found += [i for step in (-1, 1) if (i := self._called(turn + step, last.speaker)) is not None]
        return next((i for i in found if last.speaker is not None and self.owners[i] == last.speaker), None)

    def _in_turn(self, person: Person | None, line: int, anchors: Iterable[int | None]) -> int | None:
        """The first of some anchors that is a person's and in the same talk as a line, or else their nearest name."""
        start, mentions = self.lines[line].start, self.nodes.mentions
        own = (i for i in anchors if i is not None and self.owners[i] == person)
        near = next((i for i in own if abs(mentions[i].start - start) < _TALK), None)
        return self.nearest(person, start, None) if near is None else near

    def of_lines(self) -> Iterator[tuple[int, int | None]]:
        """Each speaker and addressee with what it hangs on. People speak by turns, so a bare one follows its like."""
        nodes, shown = self.nodes, dict[int, int | None]()
        for turn, own in nodes.turns.items():
            first, last = self.lines[own[0]], self.lines[own[-1]]
            tags = [
                (chance, tag)
                for chance, tag in sorted(self.tags.get(turn, ()), reverse=True)
                if self.holding[tag] not in own and first.start - _TAG < nodes.mentions[tag].start < last.end + _TAG
            ]
            shown[turn] = self._shown(turn, [tag for _, tag in tags])
            if tags and tags[0][0] >= LIKELY and self.owners[tags[0][1]] is None:
                yield from ((nodes.speaker(line), tags[0][1]) for line in own)
        for turn, own in nodes.turns.items():
            anchor = shown[turn]
            if anchor is None:
                others = (shown.get(turn + step) for step in _SAME_SIDE)
                anchor = self._in_turn(self.lines[own[0]].speaker, own[0], others)
            yield from ((nodes.speaker(line), anchor) for line in own)
            for person in {self.lines[line].addressee for line in own} - {None}:
                anchor = self._called(turn, person)
                if anchor is None:
                    anchor = self._in_turn(person, own[0], (shown.get(turn + step) for step in _OTHER_SIDE))
                yield from ((nodes.addressee(line), anchor) for line in own if self.lines[line].addressee == person)


def find_others(survey: Survey, nodes: Nodes) -> Mapping[int, Sequence[int]]:
    """For a mention, the nodes that cannot be the same person: the "my" of "my father", and those who speak of "him".

    People do describe themselves and their hearer ("I am a wretch"), so a description read as such is left free.
    """
    others, sites, owners = defaultdict(list), survey.sites, nodes.owners
    pronouns = {mention.start: index for index, mention in enumerate(nodes.mentions) if sites.pronoun[index]}
    for index, mention in enumerate(nodes.mentions):
        pronoun, line = sites.pronoun[index], nodes.holding[index]
        if not pronoun and mention.start in pronouns:
            others[index].append(pronouns[mention.start])
        if line is not None and nodes.voices.lines[line].kind == "speech" and not sites.address[index]:
            sides = nodes.speaker(line), nodes.addressee(line)
            if pronoun in PRONOUN_GENDER or not pronoun:
                others[index] += [side for side in sides if pronoun or owners[side] != owners[index]]
    return dict(others)


def find_hanging(survey: Survey, annotations: Annotations, nodes: Nodes) -> Hanging:
    """The nodes that hang directly on each node."""
    finder, hanging = _Finder(survey, annotations, nodes), defaultdict(list)
    for node, anchor in (*finder.of_mentions(), *finder.of_lines()):
        if anchor is not None:
            hanging[anchor].append(node)
    return dict(hanging)
