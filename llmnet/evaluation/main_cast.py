"""The main-cast measure: whether each main character is one entry of the cast, and has it to themselves."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from llmnet.cast.model import Cast, Doubt
from llmnet.datasets.casts import LabelledCast, Match, Person
from llmnet.datasets.pdnc import Novel
from llmnet.lang import alias_key
from llmnet.text.document import Document

MAIN = 20
"""The matches from which a character is a main one."""
PURE = 0.9
"""The share of a character's matches that their entry must hold, and of the entry's matches that must be theirs."""
FIRST_DOUBTS = 10

Verdict = Literal["right", "missed", "fused", "split"]


@dataclass(frozen=True, slots=True)
class Judgement:
    """What became of a main character. `entry` is the id of the character that holds most of their matches.

    `wrong` holds the matches at fault, each with the id that holds it: for a fusion, other people's in the entry, and
    otherwise the character's own outside it. `doubted` says whether one of the first doubts points at the fault.
    """

    person: Person
    matches: int
    entry: str | None
    verdict: Verdict
    wrong: tuple[tuple[Match, str | None], ...] = ()
    with_main: bool = False
    doubted: bool = False


def judge(document: Document, cast: Cast, gold: LabelledCast) -> list[Judgement]:
    """A judgement for each main character, the most named first. Descriptions count for those who have no name."""
    mentions = sorted((m.start, m.end, character.id) for character in cast.characters for m in character.mentions)
    ending_at = {end: key for _, end, key in mentions}  # of several that end together, the shortest comes last
    own: dict[int, list[tuple[Match, str | None]]] = defaultdict(list)
    held: dict[str | None, list[tuple[Match, str | None]]] = defaultdict(list)
    for match in gold.matches(document):
        if match.person is not None and match.phrase in _counted(gold.people[match.person]):
            holder = ending_at.get(int(document.ends[match.end - 1]))
            own[match.person].append((match, holder))
            held[holder].append((match, holder))
    main = sorted((person for person in own if len(own[person]) >= MAIN), key=lambda person: -len(own[person]))

    def one(person: int) -> Judgement:
        holders = Counter(holder for _, holder in own[person])
        unheld = holders.pop(None, 0)
        entry, count = next(iter(holders.most_common(1)), (None, 0))
        verdict: Verdict = "right"
        wrong = []
        if count and count < PURE * len(held[entry]):
            verdict, wrong = "fused", [pair for pair in held[entry] if pair[0].person != person]
        elif count < PURE * len(own[person]):
            verdict = "missed" if unheld > holders.total() - count else "split"
            wrong = [pair for pair in own[person] if pair[1] is None or pair[1] != entry]
        intruder = next(iter(Counter(match.person for match, _ in wrong).most_common(1)), (None, 0))[0]
        doubted = _is_doubted(cast.doubts[:FIRST_DOUBTS], [match for match, _ in wrong], own[person], verdict)
        with_main = verdict == "fused" and intruder in main
        return Judgement(gold.people[person], len(own[person]), entry, verdict, tuple(wrong), with_main, doubted)

    return list(map(one, main))


def _counted(person: Person) -> tuple[str, ...]:
    return person.aliases or person.descriptions


def _is_doubted(
    doubts: Sequence[Doubt], wrong: Sequence[Match], own: Sequence[tuple[Match, str | None]], verdict: Verdict
) -> bool:
    """Whether a doubt of the right kind pairs a name at fault with one of the character's."""
    at_fault, theirs = ({_key(match.phrase) for match in some} for some in (wrong, [match for match, _ in own]))
    return any(
        one in at_fault and (other in theirs or doubt.kind == "shared")
        for doubt in doubts
        if doubt.kind != ("apart" if verdict == "fused" else "merged")
        for one, other in (map(_key, doubt.names), map(_key, reversed(doubt.names)))
    )


def _key(phrase: str) -> str:
    return alias_key(phrase).removeprefix("the ")


def cast_scores(judgements: Sequence[Judgement]) -> dict[str, float]:
    """A novel's percentages. `fusion` and `main_fusion` are 0 or 100, so that their mean is a share of novels."""
    if not judgements:
        return {}
    verdicts = [judgement.verdict for judgement in judgements]
    scores = {
        "main_cast" if kind == "right" else kind: 100 * fmean(verdict == kind for verdict in verdicts)
        for kind in ("right", "missed", "fused", "split")
    }
    return scores | {
        "fusion": 100.0 * ("fused" in verdicts),
        "main_fusion": 100.0 * any(j.with_main for j in judgements),
    }


def from_pdnc(novel: Novel) -> LabelledCast:
    """PDNC's characters as a labelled cast. An entry who never speaks but ends in a speaker's name is ambiguous."""
    speakers = {item.person for item in novel.items if item.task == "speakers"}
    surnames = {alias.split()[-1] for name in speakers for alias in novel.people[name].aliases}
    unclear = [p for p in novel.people.values() if p.name not in speakers and p.name.split()[-1] in surnames]
    unsure = {alias for person in unclear for alias in person.aliases}
    people = tuple(
        Person(person.name, person.gender, tuple(alias for alias in person.aliases if alias not in unsure))
        for person in novel.people.values()
    )
    return LabelledCast(novel.id, "pdnc", "test", people, unsure=tuple(sorted(unsure)))
