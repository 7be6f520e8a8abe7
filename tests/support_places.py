"""Places from a marked-up text, with no model.

`{Anne}` is a name and `{her=Anne}` another mention of her. `[the room]` is a place mention, and `[Avonlea|GPE 2]`
gives its kind and chain. Each person is paired with each place of the same sentence, as IN unless the place's marks
name another relation, or `INVALID` or `PAST`.
"""

import re
from dataclasses import replace

from llmnet.annotations import Annotations, Mention, Pair, PairLabels, PlaceMention
from llmnet.cast.model import Cast, Character
from llmnet.corrections.file import parse_cast_file
from llmnet.corrections.model import Corrections
from llmnet.lang import slug
from llmnet.output.presented import Result
from llmnet.places import build_geography
from llmnet.scenes import Scene
from llmnet.text import parse_text


def mark(marked, corrections=None):
    text, people, places, opened = "", [], [], []
    for piece in re.split(r"([\[{]|(?:[|=][^\]}]*)?[\]}])", marked):
        if piece in ("[", "{"):
            opened.append(len(text))
        elif piece.endswith("}"):
            start = opened.pop()
            people.append(
                (Mention(start, len(text), "pronoun" if piece[1:-1] else "name"), piece[1:-1] or text[start:])
            )
        elif piece.endswith("]"):
            start, marks = opened.pop(), piece[1:-1].split()
            kind = next((m for m in marks if m in ("GPE", "LOC")), "FAC")
            chain = next((int(m) for m in marks if m.isdecimal()), None)
            places.append((PlaceMention(start, len(text), kind, chain), _labels(marks)))
        else:
            text += piece
    places.sort(key=lambda item: (item[0].start, item[0].end))
    pairs = tuple(
        Pair((m.start, m.end), (p.start, p.end), labels)
        for p, labels in places
        for m, _ in people
        if not re.search(r"(?<!Mrs)\.", text[min(m.end, p.end) : max(m.start, p.start)])
    )
    cast = Cast(
        tuple(
            Character(
                name.lower().replace(". ", "-"), name, (name,), "unknown", tuple(m for m, n in people if n == name)
            )
            for name in dict.fromkeys(name for _, name in people)
        )
    )
    document = parse_text(text)
    annotations = Annotations(tuple(m for m, _ in people), tuple(p for p, _ in places), pairs=pairs)
    return Result(
        document, annotations, cast, build_geography(document, annotations, cast, corrections or Corrections())
    )


def _labels(marks):
    relation = next((m for m in marks if m in ("NEAR", "THRU", "TO", "FROM", "NO-REL")), "IN").replace("-", " ")
    tense = "ALREADY HAPPENED" if "PAST" in marks else "ONGOING"
    return PairLabels("INVALID" if "INVALID" in marks else "VALID", relation, "PUNCTUAL", tense)


def places_of(marked, corrections=None):
    """Each place's name with its number of mentions, the most mentioned first."""
    return [(place.name, len(place.mentions)) for place in mark(marked, corrections).geography.places]


def chapters(*texts):
    filler = "The day went by slowly, and nothing else of any note came to pass before the evening. " * 12
    return "\n\n".join(f"Chapter {number}\n\n{text} {filler}" for number, text in enumerate(texts, 1))


def corrected(places):
    """The corrections of a `places` section, given on one line."""
    return parse_cast_file(f"places: {{{places}}}").corrections


def travelled(*names, texts=()):
    """Anne has one scene in each chapter, at each of these places in turn. Unless `texts` are given, it says so."""
    result = mark(chapters(*(texts or (f"{{Anne}} went to [{name}|GPE]." for name in names))))
    visits = zip(result.document.layout.chapters, names, strict=True)
    scenes = tuple(Scene(c.number, c.number, c.start, c.end, ("anne",), slug(name)) for c, name in visits)
    return replace(result, scenes=scenes)
