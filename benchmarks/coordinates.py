"""How often the coordinates given to a name are right, on model-labelled names of novels that nothing was fitted to.

    python benchmarks/coordinates.py DATA READINGS

`READINGS` is a folder that keeps the bundled model's reading of each novel for the next run.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from llmnet.datasets import pdnc
from llmnet.datasets.casts import choose_casts
from llmnet.datasets.places import LabelledName, labelled_places
from llmnet.lang import alias_key
from llmnet.pipeline import assemble
from llmnet.places.model import Geography, Location
from llmnet.text import parse_text
from llmnet.training.readings import kept_reading

KINDS = {"real": "Real places", "inside": "Invented, inside a real one", "none": "Nowhere on earth, or no place"}


def verdicts(geography: Geography, labels: Mapping[str, LabelledName]) -> Iterator[tuple[str, str]]:
    """Each name's kind, and `none`, `right` or `wrong`.

    A place's own point must lie within the label's tolerance. One that it has from a place around it is `borrowed`,
    and right if the labelled place is within that one's radius as well.
    """
    places = {alias_key(name): place for place in reversed(geography.places) for name in (place.name, *place.aliases)}
    for name, label in labels.items():
        place = places.get(alias_key(name))
        if not (place and place.location):
            yield label.kind, "none"
            continue
        is_borrowed = place.located_by != place.id
        distance = place.location.distance(Location(label.latitude, label.longitude))
        is_right = label.kind != "none" and distance <= label.tolerance + is_borrowed * place.location.radius
        yield label.kind, "right" if is_right else "wrong"
        if is_borrowed:
            yield "borrowed", "right" if is_right else "wrong"


def table(counts: Counter[tuple[str, str]]) -> str:
    """The counts in Markdown."""
    lines = ["| Names | Number | Given coordinates | Right | Right, % of those given |", "|---|--:|--:|--:|--:|"]
    rows = {**{title: [kind] for kind, title in KINDS.items()}, "All": list(KINDS)}
    for title, kinds in (rows | {"Of these, given those of a place around them": ["borrowed"]}).items():
        none, right, wrong = (sum(counts[kind, verdict] for kind in kinds) for verdict in ("none", "right", "wrong"))
        share = f"{100 * right / (right + wrong):.1f}" if right + wrong else "–"
        lines.append(f"| {title} | {none + right + wrong} | {right + wrong} | {right} | {share} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("readings", type=Path)
    arguments, counts = parser.parse_args(), Counter[tuple[str, str]]()
    for book, labels in labelled_places("test").items():
        if book in pdnc.TEST_NOVELS:
            document = parse_text(pdnc.load_novel(arguments.data / "pdnc", book).text)
        else:
            document = choose_casts("test", [book])[0].read(arguments.data)
        result = assemble(document, kept_reading(document, arguments.readings, places=True))
        counts.update(verdicts(result.geography, labels))
    print(table(counts))


if __name__ == "__main__":
    main()
