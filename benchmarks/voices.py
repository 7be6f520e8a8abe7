"""Whether letters and tales go to the right voice, and whether the confidence in speakers is calibrated.

    python benchmarks/voices.py DATA insets [--labelled-names]
    python benchmarks/voices.py DATA calibration [--split dev]

`insets` scores the model-labelled letters and tales of the `test` novels, which nothing is trained on. With
`--labelled-names`, the labelled casts stand in for the bundled model, which is far quicker and scores lower.
`calibration` scores the speakers of PDNC.
"""

import argparse
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean

from llmnet.cascade.annotator import annotate
from llmnet.cast import build_cast
from llmnet.cast.model import Cast
from llmnet.datasets import pdnc
from llmnet.datasets.casts import LabelledCast, labelled_casts
from llmnet.datasets.voices import find_stretches, labelled_voices
from llmnet.evaluation.novels import score_novel
from llmnet.text import Document, parse_text
from llmnet.training.voices.novels import names_only

BANDS = (0.3, 0.5, 0.7, 0.9)


def people_of(cast: Cast, labelled: LabelledCast, document: Document) -> dict[str | None, int | None]:
    """The labelled person whose names each character mostly holds."""
    bearers = {int(document.ends[match.end - 1]): match.person for match in labelled.matches(document)}
    narrator = next((number for number, person in enumerate(labelled.people) if person.narrator), None)
    people: dict[str | None, int | None] = {}
    for character in cast.characters:
        votes = Counter(bearers[m.end] for m in character.mentions if bearers.get(m.end) is not None)
        people[character.id] = votes.most_common(1)[0][0] if votes else narrator if character.narrator else None
    return people


def judge_insets(cast: Cast, labelled: LabelledCast, document: Document) -> Iterator[tuple[str, bool, bool]]:
    """Each inset's kind, whether most of it has that kind, and whether most of it is in the right voice.

    One by nobody in the labelled cast, such as a notice or a newspaper's paragraph, is a `notice`.
    """
    people = people_of(cast, labelled, document)
    for span, inset in find_stretches(document, labelled_voices()[labelled.book].insets):
        if inset.kind == "speech" or inset.voice == "unsure":
            continue
        start, end = document.offsets(*span)
        voices: Counter[str | None] = Counter()
        kinds: Counter[str] = Counter()
        for speech in cast.speeches:
            if (shared := min(speech.end, end) - max(speech.start, start)) > 0:
                voices[speech.speaker] += shared
                kinds[speech.kind] += shared
        if (rest := end - start - voices.total()) > 0.8 * (end - start):
            voices[next((told.narrator for told in cast.narration if told.start <= start < told.end), None)] += rest
        right = people.get(voices.most_common(1)[0][0]) == inset.voice
        group = "notice" if inset.voice is None else inset.kind
        yield group, 2 * kinds[inset.kind] > max(kinds.total(), voices.total()), right


def print_insets(judged: list[tuple[str, bool, bool]]) -> None:
    print("| Kind | Labelled | Right kind | Right voice |\n|---|---|---|---|")
    groups = {"Letters": {"letter"}, "Tales": {"tale"}, "Both": {"letter", "tale"}, "By nobody in the cast": {"notice"}}
    for name, kinds in (groups | {"All": {"letter", "tale", "notice"}}).items():
        if own := [marks for kind, *marks in judged if kind in kinds]:
            print(f"| {name} | {len(own)} |", *(f"{100 * fmean(column):.0f}% |" for column in zip(*own, strict=True)))


def judge_speakers(cast: Cast, novel: pdnc.Novel) -> Iterator[tuple[float, bool]]:
    """The confidence of each labelled quotation that is given a speaker, and whether that is right."""
    starts = [speech.start for speech in cast.speeches]
    for outcome in score_novel(cast, novel).outcomes:
        if outcome.item.task == "speakers" and outcome.character:
            speech = cast.speeches[bisect_right(starts, outcome.item.start) - 1]
            yield speech.confidence or 0, outcome.verdict == "right"


def print_calibration(judged: Iterable[tuple[float, bool]]) -> None:
    bands = defaultdict(list)
    for confidence, right in judged:
        bands[BANDS[bisect_right(BANDS, confidence) - 1]].append((confidence, right))
    print("| Confidence from | Share of the given speakers | Mean confidence | Right |\n|---|---|---|---|")
    for band, own in sorted(bands.items()):
        share = len(own) / sum(map(len, bands.values()))
        print(f"| {band} | {share:.0%} |", *(f"{100 * fmean(column):.0f}% |" for column in zip(*own, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["insets", "calibration"])
    parser.add_argument("--labelled-names", action="store_true")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    if options.measure == "insets":
        insets: list[tuple[str, bool, bool]] = []
        for labelled in labelled_casts():
            if (
                labelled.split == "test"
                and labelled.book in labelled_voices()
                and labelled_voices()[labelled.book].insets
            ):
                document = labelled.read(options.data)
                read = names_only(labelled, document) if options.labelled_names else annotate(document, places=False)
                insets += judge_insets(build_cast(document, read), labelled, document)
        print_insets(insets)
    else:
        speakers: list[tuple[float, bool]] = []
        for name in pdnc.TEST_NOVELS if options.split == "test" else pdnc.DEV_NOVELS:
            novel = pdnc.load_novel(options.data / "pdnc", name)
            document = parse_text(novel.text)
            speakers += judge_speakers(build_cast(document, annotate(document, places=False)), novel)
        print_calibration(speakers)


if __name__ == "__main__":
    main()
