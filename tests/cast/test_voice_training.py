import pytest
from support_cast import annotated

from llmnet.cast import build_cast
from llmnet.datasets.casts import LabelledCast, Person, fingerprint
from llmnet.datasets.voices import LabelledInset, LabelledVoices, mention_key

SCENE = """[I] met [Hugh] at the gate, and [he] bowed to [Ada]. [She] had come to hear day {day}.

"Is it day {day}, [Nora]?" said [Hugh|*].

"It is {day}," said [I|*].

"Then day {day} is lost."

"""
LETTER = """A letter came from [Hugh], and it ran as follows:

"Dear [Nora], [I] write on day {day}.

"Yours, [Hugh]."

"""


def labelled(name):
    days = [f"{name}{letter}" for letter in "abcdefghijkl"]
    document, annotations = annotated("".join((SCENE + LETTER).format(day=day) for day in days), weak_chains=True)
    text = document.text
    people = Person("Nora", "female", ("Nora",), narrator=True), Person("Hugh", "male", ("Hugh",))
    quotes = [fingerprint(text, quotation.start) for quotation in annotations.quotations]
    speakers = dict(zip(quotes, [1, 0, 1, 1, 1] * len(days), strict=True))
    letters = [(a.start - 1, b.end + 1) for a, b in zip(*(annotations.quotations[at::5] for at in (3, 4)), strict=True)]
    labels = LabelledVoices(
        name,
        speakers,
        {key: 1 - speaker for key, speaker in speakers.items()},
        {mention_key(text, m.start, m.end): 1 for m in annotations.mentions if text[m.start : m.end] == "he"},
        tuple(LabelledInset(fingerprint(text, a), fingerprint(text, b), b - a, "letter", 1, 0) for a, b in letters),
    )
    return (LabelledCast(name, "eltec", "train", people), labels, document), annotations


def test_trained_weights_are_used_and_give_back_their_labels(tmp_path, monkeypatch):
    for package in ("torch", "lightgbm"):
        pytest.importorskip(package, reason="needs the extra `train`")
    from llmnet.training.voices.run import train_voices

    readings = [labelled(name) for name in "xyz"]
    by_document = {book[2]: annotations for book, annotations in readings}
    train_voices([book for book, _ in readings], by_document.__getitem__, tmp_path)
    monkeypatch.setenv("LLMNET_VOICE_WEIGHTS", str(tmp_path))
    (_, _, document), annotations = labelled("w")
    speeches = build_cast(document, annotations).speeches[:5]
    assert [speech.speaker for speech in speeches] == ["hugh", "nora", "hugh", "hugh", "hugh"]
    assert [speech.kind for speech in speeches] == ["speech"] * 3 + ["letter"] * 2
