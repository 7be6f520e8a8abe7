"""Scores scenes: who meets, against Knuth's encounters, and where main characters are, against labelled points."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from llmnet.datasets.knuth import Encounters
from llmnet.datasets.scenes import LabelledScenes, Point, find_marks
from llmnet.evaluation.comparison import Comparison, Scores, Table
from llmnet.lang import alias_key, slug
from llmnet.network import Tie
from llmnet.places.model import Place
from llmnet.result import Result
from llmnet.scenes import Scene

Verdict = Literal["right", "wrong", "unknown"]

_VERDICTS = get_args(Verdict)
_PAIR_MEASURES = ("precision", "recall", "f1")


class PairScore(NamedTuple):
    """In percent, over the pairs among the `people` who are in both casts."""

    people: int
    precision: float
    recall: float
    f1: float


def knuth_codes(result: Result, encounters: Encounters) -> dict[str, str]:
    """The code of each character who bears one of the names most often. Of two codes, the more used name's stays."""
    bearers: dict[str, Counter[str]] = defaultdict(Counter)
    for character in result.cast.characters:
        for mention in (mention for mention in character.mentions if mention.kind == "name"):
            bearers[alias_key(result.document.phrase(mention.start, mention.end))][character.id] += 1
    found = [
        (*best, code) for code, name in encounters.names.items() for best in bearers[alias_key(name)].most_common(1)
    ]
    return {character: code for character, _, code in sorted(found, key=lambda item: item[1])}


def score_pairs(ties: Iterable[Tie], codes: dict[str, str], encounters: Encounters) -> PairScore:
    """The set of ties against the set of pairs who meet."""
    known = set(codes.values())
    ours = {frozenset((codes[first], codes[second])) for first, second in ties if first in codes and second in codes}
    theirs = {pair for pair in encounters.pairs if pair <= known}
    right = 100 * len(ours & theirs)
    sizes = (len(ours), len(theirs), (len(ours) + len(theirs)) / 2)
    return PairScore(len(known), *(right / size if size else 0.0 for size in sizes))


def goes_by(place: Place, names: Sequence[str]) -> bool:
    """Whether one of a place's own names holds one of these, as whole words."""
    own = [f"-{slug(alias)}-" for alias in (place.name, *place.aliases)]
    return any(re.search(f"-{slug(name)}s?-", alias) for name in names for alias in own)


def judge_points(result: Result, labels: LabelledScenes) -> list[tuple[int, Point, Verdict]]:
    """Each point's offset and verdict. A character is where their latest scene is, which may be unknown.

    That is right if it is the labelled house or town, or lies within one.
    """
    own: dict[str, list[Scene]] = defaultdict(list)
    for scene in result.scenes:
        for character in scene.present:
            own[character].append(scene)
    mentions = sorted((m.start, m.end, c.id) for c in result.cast.characters for m in c.mentions)
    verdicts: list[tuple[int, Point, Verdict]] = []
    for token, point in find_marks(result.document, [p for p in labels.points if p.house or p.town]):
        start, end = result.document.offsets(token, token + 1)
        at = bisect_right(mentions, (end,))
        near = [m for m in mentions[max(at - 3, 0) : at + 1] if m[1] > start and m[0] < start + 12]
        scenes = own[max(near, key=lambda m: (m[0] <= start, m[1]))[2]] if near else []
        seen = bisect_right(scenes, start, key=lambda scene: scene.start)
        place = scenes[seen - 1].place if seen else None
        is_right = place and any(goes_by(p, point.house + point.town) for p in result.geography.lineage(place))
        verdicts.append((start, point, "right" if is_right else "wrong" if place else "unknown"))
    return verdicts


def compare_encounters(results: Iterable[tuple[str, str, Result]], labels: Mapping[str, Encounters]) -> Comparison:
    """The scene ties of each novel's name, system and result, beside the other kinds of tie."""
    scores: Scores = defaultdict(dict)
    rows = []
    for novel, system, result in results:
        codes = knuth_codes(result, labels[novel])
        for name, ties in {system: "scene", "co-occurrence": "cooccurrence", "conversation": "conversation"}.items():
            if novel not in scores[name]:
                weights = replace(result, options=result.options.changed(ties=ties)).weights
                score = score_pairs(weights, codes, labels[novel])
                scores[name][novel] = dict(zip(_PAIR_MEASURES, score[1:], strict=True))
                rows.append((novel, name, score.people, *(round(value, 1) for value in score[1:])))
    details = [Table("Each novel", ("novel", "ties", "people", *_PAIR_MEASURES), rows)]
    return Comparison("encounters", {}, "novel", {"Pairs who meet": _PAIR_MEASURES}, dict(scores), details=details)


def compare_whereabouts(results: Iterable[tuple[str, str, Result]], labels: Mapping[str, LabelledScenes]) -> Comparison:
    """The share of points with each verdict. Errors are listed for all but the novels set aside."""
    scores: Scores = defaultdict(dict)
    rows: list[tuple[object, ...]] = []
    errors: list[tuple[object, ...]] = []
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for novel, system, result in results:
        judged = judge_points(result, labels[novel])
        counts = Counter(verdict for _, _, verdict in judged)
        totals[system].update(counts)
        scores[system][novel] = {verdict: 100 * counts[verdict] / max(len(judged), 1) for verdict in _VERDICTS}
        rows.append((novel, system, *(counts[verdict] for verdict in _VERDICTS)))
        for at, point, verdict in judged if labels[novel].split != "test" else ():
            if verdict != "right":
                errors.append((novel, system, at, verdict, "|".join(point.house + point.town)))
    rows += [("all", system, *(counts[verdict] for verdict in _VERDICTS)) for system, counts in totals.items()]
    return Comparison(
        "whereabouts",
        {"split": " and ".join(sorted({own.split for own in labels.values()}))},
        "novel",
        {"In the right town or house": _VERDICTS},
        dict(scores),
        details=[Table("Points", ("novel", "system", *_VERDICTS), rows)],
        files={"errors.csv": Table("", ("document", "system", "offset", "verdict", "labelled"), errors)},
    )
