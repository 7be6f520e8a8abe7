import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_text import split_at

from llmnet.text import make_document, parse_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Mr. and Mrs Bennet met Dr\nFinch.", "Mr. and Mrs. Bennet met Dr. Finch ."),
        ("I can't, cannot, won’t; she'll see Emma’s.", "I ca n't , can not , wo n't ; she 'll see Emma 's ."),
        ("The d'Urbervilles' carriage came at one o'clock.", "The d'Urbervilles ' carriage came at one o'clock ."),
        ("A sea-dog--or so—they say – came - once.", "A sea-dog -- or so -- they say -- came -- once ."),
        ("Well... well… well . . . well....", "Well ... well ... well ... well ..."),
        ("It was _Emma_'s, *not* mine.", "It was Emma 's , not mine ."),
        ("The ----shire militia had 13,000 men at 8:35 p.m.", "The -- shire militia had 13,000 men at 8:35 p.m."),
        ("Give 'em to J. Smith; 'tis his.", "Give 'em to J. Smith ; 't is his ."),
        ("The ﬁrst Zoe\u0308 was Eliza\u00adbeth.", "The first Zoë was Elizabeth ."),
        ("Isn t it Emma s? I don t know, I m sure.", "Is n't it Emma 's ? I do n't know , I 'm sure ."),
    ],
)
def test_words(text, words):
    assert parse_text(text).words == words.split()


def test_a_hyphen_at_a_line_end_follows_the_rest_of_the_book():
    text = "Bathsheba met the harbour-master, and then Bath-\nsheba left the harbour-\nmaster."
    document = parse_text(text)
    assert document.words[-5:] == ["Bathsheba", "left", "the", "harbour-master", "."]
    assert document.phrase(text.index("Bath-"), len(text)) == "Bathsheba left the harbour-master."


def test_offsets_point_into_the_source():
    text = "  Mr.\r\n  Darcy didn’t—_go_."
    document = parse_text(text)
    found = [text[start:end] for start, end in zip(document.starts, document.ends, strict=True)]
    assert found == ["Mr.", "Darcy", "did", "n’t", "—", "go", "."]


def test_sentences():
    document = parse_text('Mr. J. Smith left. "Who?" Tom asked. "Go!" She went... but slowly. (It rained.) So what?')
    assert split_at(document, document.sentences) == [
        "Mr. J. Smith left .",
        "“ Who ? ” Tom asked .",
        "“ Go ! ”",
        "She went ... but slowly .",
        "( It rained . )",
        "So what ?",
    ]


PIECES = [
    *"\"'“”‘’«»`—-_*.,;:!?([])…\n\t\r\u00a0\u0301\u00ad\ufeff",
    *(
        " ",
        " ",
        "\n\n",
        "\n\n\n",
        "--",
        " - ",
        "``",
        " '' ",
        "-\n",
        "Tom",
        "Mr",
        " he said",
        " said Tom",
        "don",
        " t",
        "'s",
    ),
    *("\n\nChapter 1\n\n", "\n\nChapter 2", "\n\nI\n\n", "\n\nII\n\n", "\nBOOK ONE\n", "\nContents\n", "\nPrologue\n"),
    *(
        "She went to the door.",
        "\n—Yes",
        "[1]",
        "[Illustration: x]",
        "\nTHE END\n",
        "\nNotes\n",
        "\nPreface\n",
        "\n***\n",
    ),
    *("\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n", "\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=50).map("".join) | st.text())
def test_any_text_makes_a_consistent_document(text):
    document = parse_text(text)
    words, layout = document.words, document.layout
    edges = [offset for token in zip(document.starts, document.ends, strict=True) for offset in token]
    assert edges == sorted(edges)
    assert len(edges) == 2 * len(words)
    assert all(word and word == "".join(word.split()) for word in words)

    marks = [word for word in words if word in ("“", "”")]
    assert marks == ["“", "”"] * (len(marks) // 2)
    for quote in document.quotes:
        assert quote.start < quote.end
        assert (words[quote.start - 1], words[quote.end]) == ("“", "”")
        assert not any(quote.start <= first <= quote.end for first in document.paragraphs)

    assert set(document.paragraphs) <= set(document.sentences) <= set(range(len(words)))
    assert document.paragraphs[:1].tolist() == [0] * bool(words)
    assert [chapter.number for chapter in layout.chapters] == list(range(1, len(layout.chapters) + 1))
    for spans in (layout.chapters, layout.skipped):
        offsets = [offset for each in spans for offset in (each.start, each.end)]
        assert offsets == sorted(offsets)
    assert not any(
        each.start < end <= each.end
        for each in layout.skipped
        for end in document.ends[document.starts < document.ends]
    )
    assert make_document(text, layout).words == words
