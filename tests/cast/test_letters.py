import pytest
from support_cast import PAUSE, annotated

from llmnet.cast import build_cast
from llmnet.text import parse_text, read_book
from llmnet.voices.paragraphs import set_off
from llmnet.voices.words import Words

FAMILY = "[Edwin Lyle|m] lived in town with [Mrs. Lyle|f], and [Hugh Vale|m] in the country." + PAUSE + "\n\n"
BODY = "[I] hope that [you] are well. [I] shall come on Friday, if [you] will have [me], and [I] shall bring the books."


def voices(marked):
    document, annotations = annotated(marked, weak_chains=True)
    cast = build_cast(document, annotations)
    return [(s.kind, s.speaker, s.addressee, document.text[s.start : s.end]) for s in cast.speeches], cast


def letters(marked):
    return list(dict.fromkeys(line[1:3] for line in voices(marked)[0] if line[0] == "letter"))


@pytest.mark.parametrize(
    ("signature", "writer"),
    [("EDWIN LYLE", "edwin-lyle"), ("H. V.", "hugh-vale"), ("H. Vale", "hugh-vale"), ("Snell and Platt", None)],
)
def test_a_signature_names_the_writer_though_the_reader_missed_it(signature, writer):
    letter = f'"Dear [Nora],\n\n"{BODY}\n\n"Yours faithfully,\n\n"{signature}"'
    story = f"{FAMILY}[Nora|f] opened the letter, and read as follows:\n\n{letter}\n\n[Nora|f] put it away."
    assert letters(story) == [(writer, "nora")]


@pytest.mark.parametrize(
    ("lead", "writer"),
    [
        ("[Nora|f] had a letter from [Hugh|m] that day. It ran thus:", "hugh-vale"),
        ("[Nora|f] sat down at the desk, and wrote to [Hugh|m] as follows:", "nora"),
        ("[Nora|f] opened [Edwin|m]'s note, and read:", "edwin-lyle"),
    ],
)
def test_the_story_names_the_writer_of_an_unsigned_letter(lead, writer):
    assert [who for who, _ in letters(f'{FAMILY}{lead}\n\n"{BODY}"\n\nThe rain fell.')] == [writer]


def test_a_speech_beside_a_letter_is_no_letter():
    assert not letters(f'{FAMILY}[Nora|f] put down the letter, and said:\n\n"{BODY}"\n\n"Do," said [Hugh|m*].')


NARRATION = "[I] went down to the mill, and [I] saw that [my] cart was gone. [I] was vexed, and [I] said so. " * 12


def test_a_letter_without_marks_is_not_the_narrators():
    letter = f"Dear [Nora],\n\n{BODY}\n\n{BODY}\n\nYours sincerely,\n\n[Hugh Vale]"
    story = f"{NARRATION}\n\nThe next day [I] received a letter. It ran thus:\n\n{letter}\n\n{NARRATION}"
    found, cast = voices(story)
    assert {line[:2] for line in found} == {("letter", "hugh-vale")}
    assert (found[0][3], found[-1][3]) == ("Dear Nora,", "Hugh Vale")
    assert "hugh-vale" not in {told.narrator for told in cast.narration}


def test_a_listener_returns_for_a_few_lines():
    def told_by(name, other):
        talk = f'"Sit down, [{name}]," said [{other}|*].\n\n"No," said [I|*].\n\n'
        return f"[I] went in, and [I] saw [{other}].\n\n{talk}" * 10

    pause = '[Hugh] laughed, and [I] poured the tea.\n\n"Go on," said [I|*].\n\n"I will," said [Hugh|*].\n\n'
    tale = told_by("Hugh", "Ada")
    marked = f"{told_by('Nora', 'Hugh')}Long ago, he began, the house was full.\n\n{tale}{pause}{tale}"
    document, annotations = annotated(marked)
    narration = build_cast(document, annotations).narration
    assert [told.narrator for told in narration] == ["nora", "hugh", "nora", "hugh"]
    assert document.text[narration[2].start : narration[2].end] == annotated(pause)[0].text.strip()


def test_block_quotes_are_kept_by_paragraph(tmp_path):
    path = tmp_path / "story.html"
    path.write_text("<p>She read it.</p><blockquote><p>Dear Ann,</p><p>Come.</p></blockquote><p>She came.</p>")
    assert set_off(Words(read_book(path))).tolist() == [0, 1, 1, 0]
    assert set_off(Words(parse_text("She read it.\n\nCome."))).tolist() == [0, 0]
