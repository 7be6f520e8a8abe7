"""Results built by hand, whose every count is known."""

import random
import re
from dataclasses import replace
from itertools import groupby, pairwise

from llmnet.annotations import Annotations, GraphCharacter, Mention, PassageGraph
from llmnet.cast.model import Cast, Character
from llmnet.output.presented import Result
from llmnet.places.model import Geography, Place, Placement
from llmnet.scenes import Scene
from llmnet.text import make_document
from llmnet.text.document import Chapter, Layout

FILLER = "The rain went on, and the road was long, and nothing more was said of it for a good while. " * 3
CHAPTERS = [
    ["Agnes met Basil in the mill.", "Basil laughed at Miss Grey.", "Agnes wrote to Basil.", "Zoë saw Agnes."],
    ["Zoë and Dunstan walked in the orchard.", "Dunstan thanked Zoë.", "Agnes sat in the mill."],
    ["Nan scolded Dunstan.", "Agnes slept in the orchard.", "Hartfield was quiet."],
]
TEXT = "".join(
    f"Chapter {number}\n\n" + "".join(f"{line}\n\n{FILLER}\n\n" for line in lines)
    for number, lines in enumerate(CHAPTERS, 1)
)
PEOPLE = {
    "agnes": ("Agnes", "Miss Grey"),
    "basil": ("Basil",),
    "zoe": ("Zoë",),
    "dunstan": ("Dunstan",),
    "nan": ("Nan",),
    "hartfield": ("Hartfield",),
}


def type_in(field, text):
    """Click a field and type over what it holds. Playwright's `fill` sends no keys, so it would pass a dead field."""
    field.click()
    field.page.keyboard.press("ControlOrMeta+a")
    field.page.keyboard.type(text)


def choose(menu, index):
    """Open a menu with the mouse, and pick an option with the keys."""
    menu.click()
    for key in ("Home", *["ArrowDown"] * index, "Enter"):
        menu.page.keyboard.press(key)


def make_book(text=TEXT, title="The Mill"):
    starts = [match.start() for match in re.finditer("Chapter", text)] or [0]
    spans = enumerate(pairwise([*starts, len(text)]), 1)
    return make_document(text, Layout(title, tuple(Chapter(n, f"Chapter {n}", *span) for n, span in spans), ()))


def find_names(document, aliases=None):
    """An extractor: each alias is a chain of its own."""
    aliases = aliases or [alias for names in PEOPLE.values() for alias in names]
    found = re.finditer("|".join(map(re.escape, aliases)), document.text)
    return Annotations(tuple(Mention(*match.span(), "name", aliases.index(match[0])) for match in found))


def make_result(text=TEXT, people=PEOPLE, title="The Mill", gaps=(), **more):
    """Whoever is named in a paragraph is in the mill or the orchard, if it names one."""
    document = make_book(text, title)
    cast = [
        Character(id, names[0], names, "female", find_names(document, names).mentions) for id, names in people.items()
    ]
    places, placements = [], []
    for id, setting in (("mill", "indoor"), ("orchard", "outdoor")):
        spans = tuple(match.span() for match in re.finditer(f"the {id}", text))
        places.append(Place(id, f"the {id}", (f"the {id}",), "FAC", setting, spans))
        placements += [
            Placement(c.id, id, "IN", "PUNCTUAL", "ONGOING", (m.start, m.end), span, int(document.chapter_at(m.start)))
            for span in spans
            for c in cast
            for m in c.mentions
            if m.start < span[0] and "\n" not in text[m.start : span[0]]
        ]
    geography = Geography(tuple(places), tuple(sorted(placements, key=lambda p: p.character_span)))
    return Result(document, Annotations(gaps=gaps), Cast(tuple(cast)), geography, **more)


def staged_result(*arguments, **options):
    """`make_result`, in which each paragraph with a place opens a scene."""
    result, scenes = make_result(*arguments, **options), []
    for (start, end), run in groupby(result.geography.placements, lambda placement: placement.place_span):
        own, opening = list(run), result.document.text.rfind("\n", 0, start) + 1
        present = tuple(placement.character for placement in own)
        scenes.append(Scene(len(scenes) + 1, own[0].chapter, opening, end, present, own[0].place))
    return replace(result, scenes=tuple(scenes))


def graph_result():
    """As after LLM-E2E: one passage graph for each of the first two chapters, and no positions."""
    document = make_book()
    vertices = (GraphCharacter(("Agnes",)), GraphCharacter(("Zoë",)))
    graphs = tuple(PassageGraph(c.start, c.end, vertices, ((0, 1, 4),)) for c in document.layout.chapters[:2])
    characters = tuple(Character(id, PEOPLE[id][0], PEOPLE[id][:1], "female", ()) for id in ("agnes", "zoe"))
    cast = Cast(characters, vertices={(g, v): characters[v].id for g in range(2) for v in range(2)})
    return Result(document, Annotations(graphs=graphs), cast, run={"method": "llm-e2e", "model": "acme/large"})


def crowd_result(size, sentences, separator="\n\n"):
    """Five circles of people, some far more mentioned than others, who mostly keep to their own."""
    chance = random.Random(0)
    names = [f"{chance.choice(['Mr. ', 'Lady Georgiana ', '', 'Mrs. '])}Person{number}" for number in range(size)]
    parts, mentions, at = [], [[] for _ in names], 0
    for sentence in range(sentences):
        first = sentence if sentence < size else int(size ** chance.random()) - 1
        second = (
            (first + 5 * int((size / 5) ** chance.random())) % size if chance.random() < 0.8 else chance.randrange(3)
        )
        for who, rest in ((first, " spoke to "), (second, f". {FILLER[:180].strip()}{separator}")):
            mentions[who].append(Mention(at, at + len(names[who]), "name"))
            parts += [names[who], rest]
            at += len(names[who]) + len(rest)
    cast = [Character(f"p{n}", name, (name,), "unknown", tuple(mentions[n])) for n, name in enumerate(names)]
    cast.sort(key=lambda character: -len(character.mentions))
    return Result(make_book("".join(parts), "A Crowd"), Annotations(), Cast(tuple(cast)))
