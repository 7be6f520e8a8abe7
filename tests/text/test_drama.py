import pytest
from support_text import speeches, tei

from llmnet.text import make_document, parse_text, read_book

TURNS = [
    ("Maud", "", "Is the post come? I have been up since six."),
    ("Mr. Crake", "Rising.", "Oh, it came and went."),
    ("Maud", "", "You called it “nothing”, I suppose."),
    ("Cook", "", "Breakfast is cold, ma'am."),
    ("Mr. Crake", "", "Then we shall eat it cold."),
]
SPOKEN = [
    "Is the post come ? I have been up since six .",
    "Oh , it came and went .",
    "You called it ‘ nothing ’ , I suppose .",
    "Breakfast is cold , ma'am .",
    "Then we shall eat it cold .",
]
PROSE = "Ann walked down to the river, where she met her brother. They talked until it was dark."


def play(form, aside="[{}] ", between="\n\n"):
    return between.join(
        form.format(name=name, NAME=name.upper(), aside=aside.format(note) * bool(note), words=words)
        for name, note, words in TURNS
    )


def labels(document):
    return [document.phrase(*document.offsets(*quote.label)).title() for quote in document.quotes if quote.label]


@pytest.mark.parametrize(
    "text",
    [
        play("{NAME}. {aside}{words}"),
        play("{NAME}: {aside}{words}", between="\n"),
        play("{name}: {aside}{words}"),
        play("{name}. {aside}{words}"),
        play("_{name}._ {aside}{words}", "(_{}_) "),
        play("{NAME}{aside}. {words}", " ({})"),
        play("{NAME}.\n{aside}{words}", "[_{}_] "),
        play("{NAME}\n\n{aside}{words}"),
        play("{NAME}\t{aside}{words}"),
        play("{NAME}.--{aside}{words}"),
    ],
)
def test_labels_in_plain_text(text):
    document = parse_text(text)
    assert speeches(document) == SPOKEN
    assert labels(document) == [name for name, _, _ in TURNS]
    assert "Rising" in document.words
    assert make_document(document.text, document.layout).quotes == document.quotes


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.html", "<table>" + play("<tr><td>{name}</td><td>{aside}{words}</td></tr>") + "</table>"),
        ("a.html", play("<p><b>{name}</b> {aside}{words}</p>")),
        ("a.html", play('<p><span class="speaker">{name}.</span> {aside}{words}</p>', '<i class="stage">{}</i> ')),
        ("a.html", "<dl>" + play("<dt>{name}</dt><dd>{aside}{words}</dd>") + "</dl>"),
        (
            "a.html",
            play(
                '<tr><td epub:type="z3998:persona">{name}</td><td>{aside}{words}</td></tr>',
                '<i epub:type="z3998:stage-direction">{}</i> ',
            ),
        ),
        ("a.md", play("**{name}:** {aside}{words}", "*({})* ")),
        ("a.xml", tei(play("<sp><speaker>{name}.</speaker>{aside}<p>{words}</p></sp>", "<stage>{}</stage>"))),
    ],
)
def test_labels_in_markup(tmp_path, name, markup):
    (tmp_path / name).write_text(markup, encoding="utf-8")
    document = read_book(tmp_path / name)
    assert speeches(document) == SPOKEN
    assert labels(document) == [name for name, _, _ in TURNS]


def test_scenes_are_the_chapters_of_a_play():
    scene = "Enter Maud and Crake.\n\n" + play("{NAME}. {aside}{words}") + "\n\n[Exeunt.]\n\n"
    front = "THE POST\n\nDRAMATIS PERSONAE\n\nMAUD, a widow.\nTOM, who never comes.\n\n"
    document = parse_text(f"{front}ACT I\n\nSCENE I. A room.\n\n{scene}SCENE II.\n\n{scene}ACT II\n\n{scene}")
    assert [c.title for c in document.layout.chapters] == ["ACT I, SCENE I. A room.", "ACT I, SCENE II.", "ACT II"]
    assert speeches(document) == SPOKEN * 3
    assert "TOM" not in document.words


def test_a_speech_goes_on_after_a_direction_and_over_a_paragraph():
    text = play("{NAME}. {aside}{words}") + " [He sits.] Sit down (as I do), Maud.\n\nI will not ask twice."
    document = parse_text(text)
    assert speeches(document)[-2:] == ["Sit down ( as I do ) , Maud .", "I will not ask twice ."]
    assert labels(document)[-3:] == ["Mr. Crake"] * 3
    assert document.quotes[-1].continues


def test_a_dramatised_chapter_of_a_novel():
    story = f'{PROSE} I saw it all.\n\n"Good night," said Ann.\n\n' * 5
    scene = play("{NAME}: {aside}“{words}”").replace("“nothing”", "‘nothing’")
    document = parse_text(f"Chapter 1\n\n{story}Chapter 2\n\n{scene}\n\n{story}")
    assert speeches(document) == ["Good night ,"] * 5 + SPOKEN + ["Good night ,"] * 5
    assert len(labels(document)) == 5


@pytest.mark.parametrize(
    "text",
    [
        "Monday. It rained.\n\nTuesday. It snowed.\n\n" * 3,
        "From: Ann\n\nTo: Tom\n\nSubject: The river\n\n" * 3,
        "Yes. It was so.\n\nNo. It was not.\n\n" * 3,
        "Silence. The silence grew.\n\nRain. The rain fell.\n\n" * 3,
        "Colour: red\n\nWeight: two pounds\n\nPrice: a shilling\n\nMaker: unknown\n\n",
        "".join(f"{name}\n\n" + f"{PROSE}\n\n" * 8 for name in ("ANN", "TOM") * 3),
    ],
)
def test_what_only_looks_like_a_label(text):
    assert not parse_text(text).layout.speeches
