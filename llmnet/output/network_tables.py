"""The tables of ties by chapter, of the whole network's measures, and of speech."""

from collections import Counter
from collections.abc import Iterator

from llmnet.network import MAIN_CAST, total
from llmnet.network.speech import COUNTS, count_addresses, count_speech
from llmnet.network.structure import MEASURES
from llmnet.output.csv_file import Table
from llmnet.result import Result

_KNOWN = ("female", "male")
_BY_GENDER = (
    "gender", "speakers", "word_share", "turn_share", "words_to_women", "words_to_men", "same_gender_share", *COUNTS,
)  # fmt: skip
_ADDRESSES = ("speaker", "addressee", "speaker_name", "addressee_name", "speaker_gender", "addressee_gender", *COUNTS)

Rows = Iterator[tuple[object, ...]]


def network_tables(result: Result) -> dict[str, Table]:
    """The tables by name."""
    return {
        "edges_by_chapter": Table(("chapter", "source", "target", "weight"), _edges_by_chapter(result)),
        "measures": Table(("cast", "characters", "ties", *MEASURES), _measures(result)),
        "speech": Table(("character", "name", "gender", "word_share", *COUNTS), _speech(result)),
        "addresses": Table(_ADDRESSES, _addresses(result)),
        "speech_by_gender": Table(_BY_GENDER, _by_gender(result)),
    }


def _edges_by_chapter(result: Result) -> Rows:
    for chapter, weights in sorted(result.ties.by_chapter.items()):
        yield from ((chapter, *pair, weight) for pair, weight in total([weights]).items())


def _measures(result: Result) -> Rows:
    for cast, main in (("all", None), ("main", MAIN_CAST)):
        yield cast, *result.measures(main).values()


def _speech(result: Result) -> Rows:
    """LLM-E2E finds no speakers, so it has no rows rather than rows of 0."""
    nodes = result.speech_network.nodes if result.has_positions else {}
    words = sum(node["words"] for node in nodes.values())
    for id, node in sorted(nodes.items(), key=lambda item: -item[1]["words"]):
        yield id, node["name"], node["gender"], _share(node["words"], words), *(node[name] for name in COUNTS)


def _addresses(result: Result) -> Rows:
    for (speaker, addressee), counts in count_addresses(result.turns).items():
        one, other = result.characters[speaker], result.characters[addressee]
        yield speaker, addressee, one.name, other.name, one.gender, other.gender, *(counts[name] for name in COUNTS)


def _by_gender(result: Result) -> Rows:
    """Shares are among women and men, so that they do not hang on how many genders are unknown."""
    gender: dict[str | None, str] = {None: "unattributed"} | {c.id: c.gender for c in result.cast.characters}
    said = count_speech(result.turns, lambda turn: gender[turn.speaker])
    between = count_speech(result.turns, lambda turn: (gender[turn.speaker], gender[turn.addressee]))
    speakers = Counter(gender[id] for id, words in result.speech_network.nodes(data="words") if words)
    among_known = sum(between[one, other]["words"] for one in _KNOWN for other in _KNOWN)
    for own in (*_KNOWN, "unknown", gender[None]) if result.has_positions else ():
        shares = [_share(said[own][unit], sum(said[one][unit] for one in _KNOWN)) for unit in ("words", "turns")]
        yield (
            *(own, speakers[own]),
            *(shares if own in _KNOWN else (None, None)),
            *(between[own, other]["words"] for other in _KNOWN),
            _share(between[own, own]["words"], among_known) if own in _KNOWN else None,
            *(said[own][name] for name in COUNTS),
        )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
