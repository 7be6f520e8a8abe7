"""What a reply says of speakers, narrators and who is who reaches the result. The replies are scripted."""

import re

import pytest
from support_llm import MODEL, by_titles, unmarked

import llmnet
from llmnet import cascade
from llmnet.annotations import Annotations, Decision, Mention, ReadPassage
from llmnet.cast import build_cast
from llmnet.llm.session import DryRun
from llmnet.text import parse_text

TALK = """I found Mrs. Ashby and Mr. Orde at the gate of the house, and it was already dark in the lane.

“I never saw you there,” said Mrs. Ashby.

“My sister said, ‘I know you,’ and that was all of it.”

“Hurrah!”"""


@pytest.fixture
def read(server, monkeypatch):
    def candidates(document, **options):
        found = re.finditer(r"\b(?:(?:Mr\.|Mrs\.|Miss) [A-Z][a-z]+|I|My|you)\b", document.text)
        return tuple(Mention(*match.span(), "nominal") for match in found)

    monkeypatch.setattr(cascade, "candidates", candidates)
    return lambda text, **more: llmnet.extract(parse_text(text), model=MODEL, api_base=server.url, places=False, **more)


def person(number, *names, **more):
    return {"id": number, "names": names, "gender": "unknown", **more}


def said(speaker, to, *quotes):
    return {"speaker": speaker, "to": to, "quotes": quotes}


def phrases(result):
    return {c.name: [result.document.phrase(m.start, m.end) for m in c.mentions] for c in result.cast.characters}


def test_the_replys_speakers_stand_even_against_a_tag_and_bring_their_pronouns(read, server):
    people = [person(7, "Mrs. Ashby", mentions=[1, 5]), person(8, "Mr. Orde", mentions=[2]), person(9, mentions=[])]
    speech = [said(8, 9, 0), said(7, 8, 1, 40), said(None, None, 2)]
    server.answer = lambda call: {"characters": people, "narrator": 9, "speech": speech}
    result = read(TALK)
    assert "<q0>“[I]3 never saw [you]4" in server.calls[0].prompt and len(server.calls) == 1
    assert [(speech.speaker, speech.addressee) for speech in result.cast.speeches] == [
        ("mr-orde", "narrator"),
        ("mrs-ashby", "mr-orde"),
        (None, None),
    ]
    assert phrases(result) == {
        "Mrs. Ashby": ["Mrs. Ashby", "Mrs. Ashby", "My"],
        "Mr. Orde": ["Mr. Orde", "I"],
        "Narrator": ["I", "you"],
    }
    assert result.run["usage"]["dropped_numbers"] == 1


def test_a_reply_that_skips_the_quotations_is_asked_for_again(read, server):
    server.answer = lambda call: by_titles(call) | {"speech": []}
    result = read("“It is a very fine day for a walk in the park,” said Mr. Orde.\n\n" * 10)
    assert "10 of 10 are missing" in server.calls[1].body["messages"][-1]["content"]
    assert len(result.annotations.gaps) == 1


def test_another_language_has_speakers_and_a_narrator_who_is_named_only_once(read, server):
    rest = "Es war schon dunkel, und niemand ging mehr über die lange Brücke am Fluss. " * 6
    copies = {
        "Lotte": "[Ich]0 traf [Lotte]1. “Komm mit, [Werner]0!” rief [sie]1. ",
        "Albert": "Dann sah [ich]0 [Albert]1. “Bleib hier!” rief [er]1. ",
    }

    def answer(call):
        if call.kind == "hybrid":
            return {"changes": []}
        name = next(name for name in copies if name in call.passage)
        people = [person(0, *["Werner"] * (name == "Lotte")), person(1, name)]
        reply = {"characters": people, "text": copies[name] + rest, "pronouns": ["ich", "sie", "er"]}
        return reply | {"narrator": 0, "speech": [said(1, 0, 0)]}

    server.answer = answer
    text = "".join(f"Chapter {n}\n\n{unmarked(copy)[0]}{rest}\n\n" for n, copy in enumerate(copies.values(), 1))
    with pytest.raises(DryRun, match="2 requests"):
        read(text, dry_run=True)
    result = read(text)
    assert [(s.speaker, s.addressee) for s in result.cast.speeches] == [("lotte", "werner"), ("albert", "werner")]
    assert phrases(result)["Werner"] == ["Ich", "Werner", "ich"]
    assert {told.narrator for told in result.cast.narration} == {"werner"}
    assert server.calls[-1].kind == "hybrid"


def test_the_last_request_reviews_the_cast_and_is_not_paid_for_again_when_the_cast_moves(
    read, server, book, monkeypatch
):
    text = book.read_text(encoding="utf-8")
    read(text, rules="paper")
    assert [call.kind for call in server.calls] == ["marked"] * 3
    read(text)
    assert [call.kind for call in server.calls[3:]] == ["hybrid"]
    monkeypatch.setattr("llmnet.identity.clustering.JOIN", 0.0)
    assert len(read(text, offline=True).cast.characters) < 4
    read(text.replace("raining", "snowing"))
    assert [call.kind for call in server.calls[4:]] == ["marked", "hybrid"]


def groups(*replies, rules="default"):
    """The aliases of each character, where each text is one reply, with names marked as in `[Anne]0`."""
    text, mentions, passages = "", [], []
    for number, reply in enumerate(replies):
        start = len(text)
        for before, name, chain in re.findall(r"([^\[]*)(?:\[(.*?)\](\d))?", reply):
            text += before + name
            mentions += [Mention(len(text) - len(name), len(text), "name", 10 * number + int(chain))] if name else []
        passages.append(ReadPassage(start, len(text)))
        text += "\n\n"
    cast = build_cast(parse_text(text), Annotations(tuple(mentions), passages=tuple(passages)), rules=rules)
    return sorted(sorted(character.aliases) for character in cast.characters)


FAR = " The road went on over the hill, and the day was long." * 60
APART = f"[John Durbeyfield]0 walked home.{FAR} In those days [John]1 was on the throne."
JOINED = "[John Durbeyfield]0 came in, and [John]0 sat down."


def test_what_one_reply_keeps_apart_stays_apart_except_under_the_papers_rules():
    assert groups(APART) == [["John"], ["John Durbeyfield"]]
    assert groups(APART, rules="paper") == [["John", "John Durbeyfield"]]


def test_the_papers_rules_leave_out_a_stored_review():
    document = parse_text("Mr. Pell met Mr. Orde.")
    names, review = (Mention(0, 8, "name", 0), Mention(13, 21, "name", 1)), Decision("merge", ("Mr. Pell", "Mr. Orde"))
    annotations = Annotations(names, decisions=(review,), passages=(ReadPassage(0, 22),))
    assert [len(build_cast(document, annotations, rules=rules).characters) for rules in ("default", "paper")] == [1, 2]


def test_one_slip_is_outvoted():
    assert groups(JOINED, JOINED, APART, JOINED) == [["John", "John Durbeyfield"]]


def test_unlike_names_that_one_reply_joins_are_one_person_throughout():
    later = "[Badger]0 met [Mr. Orde]1 at the inn."
    assert groups(f"[Mr. Pell]0 came in.{FAR} [Badger]0 sat down.", later) == [["Badger", "Mr. Pell"], ["Mr. Orde"]]


def test_a_title_that_a_reply_lists_is_a_name_and_joins_no_two_people():
    replies = [f"[Mr. {name}]0 came aboard, and the [Captain]0 was glad." for name in ("Pell", "Orde")]
    assert groups(*replies, "The [Sultan]0 swore by [God]1 at the [Ordes]2.") == [
        ["Mr. Orde"],
        ["Mr. Pell"],
        ["Sultan"],
    ]


def test_a_son_who_shares_his_fathers_name_is_someone_else():
    father = "[Pierre Rougon]0 sold oil, and [Rougon]0 grew rich."
    son = "[Eugène Rougon]0 went to Paris, where [Rougon]0 became a minister."
    assert groups(father, son, f"{father} {son.replace(']0', ']1')}") == [
        ["Eugène Rougon", "Rougon"],
        ["Pierre Rougon", "Rougon"],
    ]
    assert groups(f"{father} His son [Rougon]1 was born.") == [["Pierre Rougon", "Rougon"], ["Rougon"]]
