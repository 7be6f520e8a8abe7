import json
import re
from dataclasses import replace

import pytest
from support_core import BOOK, PEOPLE, as_graphs, by_rule, contents, refusal, run, spans, table

import llmnet
from llmnet.annotations import Annotations, Decision, Mention
from llmnet.cast.model import Doubt
from llmnet.corrections.file import read_cast_file
from llmnet.corrections.model import Corrections
from llmnet.output.review import review
from llmnet.text import parse_text


def correct(out, *lines):
    with (out / "cast.yaml").open("a", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")


def aliases(result):
    return {frozenset(character.aliases) for character in result.cast.characters}


def never(document):
    raise AssertionError("a model ran")


def test_the_new_file_holds_only_comments_and_each_example_works(out):
    assert read_cast_file(out / "cast.yaml").corrections == Corrections()
    source = (out / "cast.yaml").read_text(encoding="utf-8")
    assert "Mr. Finch" in source
    assert "Thornby" in source
    examples = [block for block in source.split("\n\n") if re.search("^# ", block, re.MULTILINE)]
    assert len(examples) >= 8
    for example in examples:
        (out / "cast.yaml").write_text(re.sub("^#", "", example, flags=re.MULTILINE), encoding="utf-8")
        result = llmnet.load(out)
        assert result.notices == []
        assert result.corrections != Corrections() or "format" in example


def test_build_applies_every_kind_of_correction_and_leaves_the_file_alone(out):
    hash_ = json.loads((out / "run.json").read_bytes())["text_sha256"]
    correct(
        out,
        "merge: [[miss avery, Mrs Rudd]]",
        "rename: {Zoë: Zoë the Younger}",
        "gender: {Zoë the Younger: unknown}",
        "drop: [Dr. Quill]",
        f"text: {hash_}",
        f"mentions: {{{BOOK.index('She gave')}: Zoë, {BOOK.index('him the')}: null}}",
        "places: {rename: {Thornby: Thornby Hall}, setting: {Thornby: outdoor}, drop: [Norwich]}",
    )
    before = (out / "cast.yaml").read_bytes()
    outcome = run("build", out)
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    assert (out / "cast.yaml").read_bytes() == before
    characters = {frozenset(row["aliases"].split("|")): row for row in table(out / "characters.csv")}
    assert set(characters) == {frozenset(names) for names in (["Miss Avery", "Mrs. Rudd"], ["Mr. Finch"], ["Zoë"])}
    zoe = characters[frozenset(["Zoë"])]
    assert (zoe["name"], zoe["gender"]) == ("Zoë the Younger", "unknown")
    assert {row["text"]: row["character"] for row in table(out / "mentions.csv") if row["kind"] == "pronoun"} == {
        "She": zoe["id"]
    }
    assert [(row["name"], row["setting"]) for row in table(out / "places.csv")] == [("Thornby Hall", "outdoor")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("drop: [Mr. Fitch]", "“Mr. Fitch” is not in this book. Did you mean “Mr. Finch”?"),
        ("places: {drop: [Tornby]}", "Did you mean “Thornby”?"),
        ("narrator: {2-4: Zoë}", "There is no chapter 4"),
        ("mentions: {11: Zoë}", "Add the line `text: "),
        ("mentions: {11: Zoë}\ntext: abc", "made for another text"),
    ],
)
def test_a_mistake_stops_build_and_extract_before_anything_happens(out, book, line, words):
    (out / "cast.yaml").write_text(f"drop: [Dr. Quill]\n{line}\n", encoding="utf-8")
    before = contents(out)
    message = refusal("build", out)
    assert "cast.yaml, line 2: " in message
    assert words in message
    with pytest.raises(llmnet.LlmnetError, match=re.escape(words)):
        llmnet.extract(book, out, method=never)
    assert contents(out) == before


def test_a_mistake_gets_a_suggestion_before_the_first_extraction(tmp_path, book):
    (tmp_path / "new").mkdir()
    correct(tmp_path / "new", "drop: [Mr. Fitch]")
    with pytest.raises(llmnet.LlmnetError, match=r"Did you mean “Mr\. Finch”"):
        llmnet.extract(book, tmp_path / "new", method=never)


@pytest.mark.parametrize("method", [as_graphs, lambda document: by_rule(document, dict(list(PEOPLE.items())[:3]))])
def test_corrections_survive_an_extraction_that_misses_their_names(out, book, method):
    hash_ = llmnet.load(out).text_hash
    lines = [
        "merge: [[Miss Avery, Mrs. Rudd, Zoë]]",
        f"mentions: {{{BOOK.index('Dr. Quill')}: Zoë}}",
        f"text: {hash_}",
    ]
    (out / "cast.yaml").write_text("\n".join(lines), encoding="utf-8")
    with pytest.warns(llmnet.Notice, match="has no effect"):
        result = llmnet.extract(book, out, method=method)
    assert aliases(result) == {frozenset(["Miss Avery", "Zoë"]), frozenset(["Mr. Finch"])}
    outcome = run("build", out)
    assert outcome.exit_code == 0
    first, second = outcome.stderr.splitlines()
    assert first.startswith("cast.yaml, line 1: No character called “Mrs. Rudd” was found")
    assert second.startswith("cast.yaml, line 2: ")
    assert "Mrs. Rudd” was found" in (out / "review.md").read_text(encoding="utf-8")


def test_a_name_without_effect_gets_a_hint(out):
    correct(out, "drop: [Thornby, Finch]")
    first, second = run("build", out).stderr.splitlines()
    assert first.endswith("Did you mean “Mr. Finch”?")
    assert second.endswith("To correct the place, put it under `places`.")


def test_an_offset_without_effect_gets_the_nearest_mention(out):
    start = BOOK.index("She gave")
    correct(out, f"text: {llmnet.load(out).text_hash}", f"mentions: {{{start + 1}: null}}")
    assert run("build", out).stderr.endswith(f"The nearest starts at {start}.\n")


def test_an_unnamed_narrator_can_be_named_anything(tmp_path):
    text = "I went out. Then I met Mr. Finch, and I said nothing. I was tired, and I went home to my bed.\n" * 5

    def annotate(document):
        own = [Mention(*span, "pronoun", 9) for span in spans(text, r"\b(?:I|my)\b")]
        return Annotations(tuple(sorted([*own, *by_rule(document).mentions], key=lambda mention: mention.start)))

    llmnet.extract(parse_text(text), tmp_path, method=annotate)
    correct(tmp_path, "rename: {Narrator: Marcel}", "gender: {Marcel: male}")
    result = llmnet.build(tmp_path)
    assert [(c.name, c.gender) for c in result.cast.characters if c.narrator] == [("Marcel", "male")]
    assert result.notices == []


def test_a_file_saved_during_the_run_is_applied_and_a_mistake_in_it_loses_nothing(out, book):
    def saving(line):
        return lambda document: correct(out, line) or by_rule(document)

    assert frozenset(["Dr. Quill"]) not in aliases(llmnet.extract(book, out, method=saving("drop: [Dr. Quill]")))
    with pytest.warns(llmnet.Notice, match="were not applied"):
        result = llmnet.extract(book, out, method=saving("drop: [oops"))
    assert frozenset(["Dr. Quill"]) not in aliases(result)
    assert (out / "cast.yaml").read_text(encoding="utf-8").endswith("drop: [oops\n")


def lines_to_paste(page):
    return re.findall("```yaml\n(.*)\n```", page)


def test_a_doubt_comes_with_evidence_and_a_line_that_settles_it(out):
    def page():
        result = llmnet.load(out)
        doubt = Doubt("apart", ("Miss Avery", "Mrs. Rudd"), "one appears as the other *ends*", 5)
        return review(replace(result, cast=replace(result.cast, doubts=(doubt,))))

    assert "Miss Avery and Mrs. Rudd were kept apart" in page()
    assert r"One appears as the other \*ends\*." in page()
    start = BOOK.index("Mrs. Rudd came")
    assert f"> Chapter 3, {start}-{start + 31}: **Mrs. Rudd** came home to Thornby." in page()
    correct(out, *lines_to_paste(page()))
    assert frozenset(["Miss Avery", "Mrs. Rudd"]) in aliases(llmnet.load(out))
    assert "Miss Avery and Mrs. Rudd" not in review(llmnet.load(out))


def test_each_of_the_llms_decisions_is_listed_and_can_be_overruled(out, book):
    decisions = (
        Decision("merge", ("Miss Avery", "Mrs. Rudd"), reason="She marries."),
        Decision("drop", ("Dr. Quill",), reason="Only spoken of."),
        Decision("gender", ("Zoë",), "male"),
    )
    plain = llmnet.load(out)
    decided = llmnet.extract(book, out, method=lambda document: replace(by_rule(document), decisions=decisions))
    assert len(decided.characters) == len(plain.characters) - 2
    page = (out / "review.md").read_text(encoding="utf-8").partition("## The LLM's decisions")[2]
    assert "Its reason: She marries." in page
    correct(out, *lines_to_paste(page))
    overruled = llmnet.load(out)
    assert {c.aliases: c.gender for c in overruled.cast.characters} == {
        c.aliases: c.gender for c in plain.cast.characters
    }


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("rename: {Miss Avery: Ann, Mrs. Rudd: Anna}", "makes “Miss Avery” Anna"),
        ("gender: {Miss Avery: female, Mrs. Rudd: unknown}", "makes “Miss Avery” unknown"),
        ("rename: {Zoë: Mr. Finch}", "Two characters are now called “Mr. Finch”"),
        ("rename: {Narrator: Marcel}", "No narrator without a name"),
    ],
)
def test_a_correction_that_another_undoes_is_reported(out, lines, words):
    (out / "cast.yaml").write_text(f"merge: [[Miss Avery, Mrs. Rudd]]\n{lines}", encoding="utf-8")
    (notice,) = run("build", out).stderr.splitlines()
    assert notice.startswith("cast.yaml, line ")
    assert words in notice


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("split: [[Finch, Zoë]]\nmerge: [[Mr. Finch, Zoë]]", "a `merge` joins them again"),
        ("rename: {Mr. Finch: Tom}\ndrop: [Finch]", "“Mr. Finch” was dropped with “Finch”"),
        ("merge: [[Mr. Finch, Zoë]]\ndrop: [Zoë]", None),
        ("split: [[Finch, Mr. Finch]]\ndrop: [Finch]", None),
        ("rename: {Zoë: Dr. Quill, Dr. Quill: Zoë}", None),
    ],
)
def test_corrections_by_two_aliases_of_one_character(tmp_path, lines, words):
    def annotate(document):
        names = spans(document.text, r"Mr\. Finch|Finch|Zoë|Dr\. Quill")
        return Annotations(tuple(Mention(*span, "name") for span in names))

    llmnet.extract(parse_text("Mr. Finch met Zoë. Then Finch went to see Dr. Quill."), tmp_path, method=annotate)
    correct(tmp_path, lines)
    assert [words in line for line in run("build", tmp_path).stderr.splitlines()] == ([True] if words else [])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rename: {Zoë: Zed, Zed: Zeta}", "comes from another `rename`"),
        ("rename: {Zoë: null}", "use `drop`"),
        ("split: [[Zoë, zoë]]", "two names or more"),
        ("setting: {Thornby: indoor}", "belongs under `places`"),
    ],
)
def test_a_line_that_cannot_mean_what_it_says_is_explained(out, line, words):
    correct(out, line)
    assert words in refusal("build", out)


def test_a_name_escaped_as_json_escapes_it_is_read(out):
    correct(out, json.dumps({"rename": {"Zoë": "𠮷田", "Dr. Quill": "Q\ud800"}}))
    assert {"𠮷田", "Q�"} <= {character.name for character in llmnet.build(out).cast.characters}


@pytest.mark.parametrize("name", ["cast (1).yaml", "cast(2).yaml", "cast-2.yaml", "cast.yml", "cast.yaml.txt"])
def test_corrections_saved_under_another_name_are_not_passed_over_in_silence(out, name):
    (out / name).write_text("drop: [Dr. Quill]", encoding="utf-8")
    (out / "cast-old.yaml").write_text("drop: [Zoë]", encoding="utf-8")
    (notice,) = run("build", out).stderr.splitlines()
    assert notice.startswith(f"{name} was not applied")
    (out / "cast.yaml").write_bytes((out / name).read_bytes())
    assert run("build", out).stderr == ""


def test_a_long_list_of_doubts_is_cut_and_says_so(out):
    result = llmnet.load(out)
    doubts = (Doubt("apart", ("Miss Avery", "Mrs. Rudd"), "alike", 5),) * 300
    page = review(replace(result, cast=replace(result.cast, doubts=doubts)))
    assert page.count("were kept apart") == 200
    assert "the first 200 of 300" in page


def test_build_says_what_each_correction_moved(out):
    correct(
        out,
        "assign: [{name: Mr. Finch, chapters: Chapter 3, to: Young Finch}]",
        "narrator: Marcel",
        "gender: {Zoë: female}",
    )
    outcome = run("build", out)
    said = [line.partition(": ")[2] for line in outcome.stdout.splitlines() if line.startswith("cast.yaml, line")]
    assert (outcome.stderr, said[1:]) == ("", ["Marcel narrates there.", "No effect: it was already so."])
    assert said[0] == "1 mention went from Mr. Finch to Young Finch (new)."
    assert {"Young Finch", "Marcel"} < {row["name"] for row in table(out / "characters.csv")}
    assert "Young Finch (new)" in (out / "review.md").read_text(encoding="utf-8")


def test_a_misspelt_narrator_is_not_taken_for_someone_new(out):
    correct(out, "narrator: Mr. Fitch")
    assert "Did you mean “Mr. Finch”? For someone new" in refusal("build", out)


def test_a_shared_name_comes_with_lines_that_assign_it(out):
    result, start = llmnet.load(out), BOOK.index("Mr. Finch bowed")
    doubt = Doubt("shared", ("Mr. Finch", "Dr. Quill"), "it fits both", 1, ((start, start + 9),))
    page = review(replace(result, cast=replace(result.cast, doubts=(doubt,))))
    by_offset, by_chapter = re.findall("```yaml\n(.*?)\n```", page, re.DOTALL)
    for lines in (by_offset, by_chapter):
        (out / "cast.yaml").write_text(lines, encoding="utf-8")
        assert llmnet.load(out).characters["dr-quill"].mentions[-1].start == start
