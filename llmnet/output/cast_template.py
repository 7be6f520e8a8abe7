"""The `cast.yaml` that a new output folder starts with: comments alone, with examples that use the book's names."""

from collections.abc import Sequence

from llmnet.cast.model import Cast
from llmnet.corrections.file import FORMAT
from llmnet.corrections.yaml_text import one_line

_INTRODUCTION = """\
## Your corrections. llmnet never overwrites this file.
##
## Below are examples of the form, not advice; review.md says what is worth checking.
## To use one, delete the # before it and change the names. Any alias will do as a name,
## and a section such as merge may come as often as you like.
## Then run "llmnet build" on this folder.
"""


def template(cast: Cast, places: Sequence[str], text_hash: str) -> str:
    """The file's text, given the names of the most mentioned places."""
    names = [character.name for character in cast.characters if character.aliases]
    names += [f"Name {number}" for number in range(len(names) + 1, 4)]
    first = next((character for character in cast.characters if character.aliases), None)
    alias = first.aliases[0] if first else names[0]
    speech = cast.speeches[0].start if cast.speeches else 0
    pairs = {doubt.kind: list(doubt.names) for doubt in reversed(cast.doubts)}
    merge = pairs.get("apart", names[1:3])
    split = pairs.get("merged", [names[0], names[1]])
    pronouns = [m.start for character in cast.characters[:2] for m in character.mentions if m.kind == "pronoun"]
    place, other = [*places, "Place 1", "Place 2"][:2]

    examples: list[tuple[str, list[dict[str, object]]]] = [
        ("One person under several names", [{"merge": [merge]}]),
        ("Different people who were taken for one", [{"split": [split]}]),
        (
            "A name that means someone else in some chapters. Write to: in place of new: for someone in the cast",
            [{"assign": [{"name": alias, "chapters": 1, "new": "New Name"}]}],
        ),
        ("The name to show, as old name, colon, new name", [{"rename": {names[0]: "New Name"}}]),
        ("Not characters", [{"drop": [names[-1]]}]),
        ("Either female, male or unknown", [{"gender": {names[0]: first.gender if first else "unknown"}}]),
        ('Who says "I". For ranges of chapters, write {1-3: NAME, 4-9: NAME}', [{"narrator": names[0]}]),
        (
            "Single mentions, by their start in mentions.csv. null means nobody. These need the text line too",
            [{"text": text_hash}, {"mentions": dict(zip(pronouns or [0], [names[1], None], strict=False))}],
        ),
        (
            "The speaker of a quotation or a whole letter, by any offset in it",
            [{"text": text_hash}, {"speaker": [{"at": speech, "to": names[1]}]}],
        ),
        (
            "The same for places, whose setting is indoor, outdoor or unknown",
            [
                {"places": {"merge": [[place, other]]}},
                {"places": {"rename": {place: "New Name"}}},
                {"places": {"setting": {place: "indoor"}}},
                {"places": {"drop": [other]}},
            ],
        ),
        ("The version of this file's form", [{"format": FORMAT}]),
    ]
    blocks = [f"## {about}.\n" + "".join(f"# {one_line(line)}\n" for line in lines) for about, lines in examples]
    return "\n".join([_INTRODUCTION, *blocks])
