import re

import pytest
from support_text import speeches, split_at

from llmnet.datasets.litbank import load_excerpts
from llmnet.datasets.pdnc import load_novel
from llmnet.text import parse_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Come," said he, "and see."', ["Come ,", "and see ."]),
        ("“He said ‘no’ to me,” said Tom.", ["He said ‘ no ’ to me ,"]),
        ("'He said \"no\" to me,' said Tom.\n\n'Did he?'", ["He said ‘ no ’ to me ,", "Did he ?"]),
        ("'The boys' hats are goin' round,' said Tom.", ["The boys ' hats are goin ' round ,"]),
        ("‘Give ’em the girls’ books,’ she said.", ["Give 'em the girls ' books ,"]),
        ("The Smiths' dog bit the 'prentice in '98.", []),
        ('"I never--" He stopped.--"Go on."', ["I never --", "Go on ."]),
        ("「Come here.」Tom said. 「Is it the『Swan』?」", ["Come here .", "Is it the ‘ Swan ’ ?"]),
        (
            "« Viens ici », dit Tom. « Non merci »; elle sortit. « Va-t-en donc ».",
            ["Viens ici", "Non merci", "Va-t-en donc"],
        ),
        ("»Komm her«, sagte er. »Nein, danke.«", ["Komm her", "Nein , danke ."]),
        ("„Komm her“, sagte er.", ["Komm her"]),
        ("`` Come here , '' said Tom .", ["Come here ,"]),
        ('They lodged at "The Bell" for a week.', []),
        ('"Yes," said Tom.\n\n"Go."\n\n\'No,\' said Ann.', ["Yes ,", "Go .", "No ,"]),
        ('"Where is he? asked Tom.\n\nNobody knew.\n\n"Here."', ["Where is he ? asked Tom .", "Here ."]),
        ("—Thanks, he cried briskly. That will do.\n\nHe left.\n\n—Wait!", ["Thanks ,", "That will do .", "Wait !"]),
        ("--Yes, said Tom, turning away.\n\n--No, said Ann, I will not.", ["Yes ,", "No ,", "I will not ."]),
        ("—Come in —said Tom—. It is cold.\n\n—Thank you.", ["Come in", "It is cold .", "Thank you ."]),
        ("She saw a portrait .\n-- Fatal image !\nIt planted a thorn .", []),
        ('come here , " said Tom . " I will not wait for', ["come here ,", "I will not wait for"]),
        ("and so it ended . ” He rose . “ Good night", ["and so it ended .", "Good night"]),
    ],
)
def test_speech(text, expected):
    assert speeches(parse_text(text)) == expected


def test_a_speech_left_open_continues_in_the_next_paragraph():
    document = parse_text('"We sailed at dawn.\n\n"By noon it blew hard."\n\n"And then?"')
    assert [quote.continues for quote in document.quotes] == [False, True, False]
    added = document.quotes[0].end
    assert document.words[added] == "”"
    assert document.starts[added] == document.ends[added] == len('"We sailed at dawn.')


def test_a_speech_runs_through_verse_without_new_marks():
    document = parse_text('"I sang this:\n\n  Over the hills\n  And far away.\n\nDo you know it?" she asked.')
    assert speeches(document) == ["I sang this :", "Over the hills And far away .", "Do you know it ?"]
    assert [quote.continues for quote in document.quotes] == [False, True, True]


def test_turns_are_paragraphs_when_each_sentence_has_a_line():
    lines = [
        '" Come in .',
        'It is cold . "',
        '" Thank you , " said Ann .',
        '" You are kind . "',
        "She sat down .",
        "It rained .",
    ]
    document = parse_text("\n".join(lines))
    assert split_at(document, document.paragraphs) == [
        "“ Come in . It is cold . ”",
        "“ Thank you , ” said Ann . “ You are kind . ”",
        "She sat down . It rained .",
    ]


def test_litbank_quotations_are_found(data):
    found = total = 0
    for excerpt in load_excerpts(data / "litbank", "train", "dev"):
        document = parse_text(excerpt.text)
        spans = {(document.starts[quote.start - 1], document.ends[quote.end]) for quote in document.quotes}
        found += sum(span in spans for span, _ in excerpt.speakers)
        total += len(excerpt.speakers)
    assert found > 0.97 * total


@pytest.mark.parametrize("name", ["DaisyMiller", "AlicesAdventuresInWonderland"])
def test_quotations_start_where_pdnc_has_them(data, name):
    novel = load_novel(data / "pdnc", name)
    document = parse_text(novel.text)
    gold = document.token_at([item.start for item in novel.items if item.task == "speakers"])
    assert len(set(gold) & {quote.start for quote in document.quotes}) > 0.98 * len(gold) > 0


@pytest.mark.parametrize("number", [11, 730, 766, 768])
def test_single_quotes_in_real_books(data, number):
    text = next((data / "litbank" / "original").glob(f"{number}_*")).read_text(encoding="utf-8")[:150_000]
    document = parse_text(text)
    openings = {int(document.starts[quote.start - 1]) for quote in document.quotes}
    expected = [match.end() for match in re.finditer(r"\n\n(?=['‘][A-Z])", text)]
    assert sum(offset in openings for offset in expected) > 0.99 * len(expected) > 100


@pytest.mark.parametrize(("number", "speech"), [(4300, "Back to barracks !"), (4217, "What is your name ?")])
def test_dash_dialogue_in_real_books(data, number, speech):
    text = next((data / "litbank" / "original").glob(f"{number}_*")).read_text(encoding="utf-8")[:50_000]
    assert speech in speeches(parse_text(text))


def test_a_tale_told_in_open_quotations(data):
    document = parse_text(next((data / "litbank" / "original").glob("219_*")).read_text(encoding="utf-8"))
    assert sum(quote.continues for quote in document.quotes) > 100
    assert sum(quote.end - quote.start for quote in document.quotes) > 0.9 * len(document.words)
