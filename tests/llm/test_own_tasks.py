"""`--task` and `--extractor`. The answers are scripted, so this tests what llmnet does with them."""

import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_llm import MODEL, batch_results, by_titles, completion

import llmnet
from llmnet.corpus.job import recipe_of
from llmnet.llm.reading.passages import cut
from llmnet.llm.reading.quotes import Quotes
from llmnet.options import BuildOptions
from llmnet.text import parse_text
from llmnet.user_code import load_extractor

PORTRAITS = Path(__file__).parents[2] / "examples" / "portraits.yaml"
GIFTS = """
from enum import Enum
from pydantic import BaseModel, Field, field_validator
from llmnet.llm.fields import Character, Quote

PROMPT = "Find the gifts."

class Kind(Enum):
    MONEY = "money"
    OTHER = "other"

class Row(BaseModel):
    people: list[Character] = Field(description="Who is there.")
    kind: Kind
    pounds: int = Field(le=5)
    secret: bool = False
    note: str
    evidence: Quote | None

    @field_validator("note")
    @classmethod
    def lower(cls, note):
        return note.lower() if note != "crash" else {}[note]
"""
GIFT = {"people": [], "kind": "money", "pounds": -2, "secret": None, "note": "=A1", "evidence": None}


def portrait(name, evidence):
    return {"character": name, "kind": "action", "summary": "act", "according_to": None, "evidence": evidence}


def portraits(call):
    """A row for each name with its next two words, in capitals as a careless model might give them."""
    found = re.finditer(r"((?:Mr\.|Mrs\.|Miss) \w+) \w+ \w+", call.passage)
    return [portrait(one[1], one[0].upper()) for one in found]


def answering(rows):
    return lambda call: {"rows": rows(call)} if '"rows"' in call.prompt else by_titles(call)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def out(tmp_path, server):
    server.answer = answering(portraits)
    return tmp_path / "out"


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_names_become_ids_and_quotes_offsets(extract, cli, server, out):
    run = extract("--task", PORTRAITS)
    rows, text = table(out / "task-portraits.csv"), (out / "text.txt").read_text("utf-8")
    names = {row["id"]: row["name"] for row in table(out / "characters.csv")}
    assert run.status == 0 and f"task-portraits.csv has {len(rows)} rows" in run.text
    assert [row["chapter"] for row in rows] == list("12233")
    for row in rows:
        assert text[int(row["evidence_start"]) : int(row["evidence_end"])] == row["evidence"]
        assert row["evidence"].startswith(names[row["character"]]) and row["according_to"] == ""
    first = next(call for call in server.calls if '"rows"' in call.prompt and "day 1" in call.passage)
    assert sorted(first.part("cast").splitlines()) == ["* Mr. Orde", "* Mrs. Ashby"]
    assert '"kind": one of "action", "looks"' in first.prompt
    assert (extract("--task", PORTRAITS, "--offline").status, len(server.calls)) == (0, 6)
    assert "task-portraits" in json.loads((out / "run.json").read_bytes())["prompts"]


def test_rows_follow_corrections_and_outlive_another_run(extract, cli, server, out, write, book):
    extract("--task", PORTRAITS)
    (out / "cast.yaml").write_text("merge:\n  - [Mr. Orde, Mr. Pell]\n", encoding="utf-8")
    assert cli("build", out).status == 0
    rows = table(out / "task-portraits.csv")
    (one,) = {row["character"] for row in rows if row["evidence"].startswith("Mr. ")}
    assert one and len(server.calls) == 6
    server.answer = answering(lambda call: [GIFT])
    assert extract("--task", write("gifts.py", GIFTS)).status == 0
    assert table(out / "task-portraits.csv") == rows
    (out / "task-gifts.csv").unlink()
    book.write_text("A new first line.\n\n" + book.read_text("utf-8"), "utf-8")
    assert "task-portraits.csv was for another text" in extract().text
    assert list(out.glob("task-*")) == []


def test_a_false_quote_costs_its_row_and_a_stranger_has_no_id(extract, server, out):
    more = [portrait("Mr. Orde", "he flew to the moon"), portrait("the maid", "a quiet day")]
    server.answer = answering(lambda call: portraits(call) + more)
    run = extract("--task", PORTRAITS)
    rows = table(out / "task-portraits.csv")
    assert run.status == 0 and "3 rows." in run.text and not any("moon" in row["evidence"] for row in rows)
    assert [row["character"] for row in rows if row["character_name"] == "the maid"] == [""] * 3


def test_a_reply_of_false_quotes_is_asked_again_and_then_not_covered(extract, server, out):
    server.answer = answering(lambda call: [portrait("Mr. Orde", "he flew")] if "day 2" in call.passage else [])
    run = extract("--task", PORTRAITS)
    assert (run.status, len(server.calls)) == (3, 7) and "chapter 2" in run.text and "“he flew”" in run.text


def test_a_reply_that_is_cut_off_halves_the_passage(extract, server, out):
    whole, cuts = answering(portraits), [completion("{", "length")]
    server.answer = lambda call: cuts.pop() if cuts and '"rows"' in call.prompt else whole(call)
    assert (extract("--task", PORTRAITS).status, len(server.calls)) == (0, 8)


def test_a_pydantic_class_is_the_schema(extract, server, out, write):
    gift = GIFT | {"people": ["mr. orde", "Nobody"]}
    server.answer = answering(lambda call: [gift | {"pounds": -2 if len(call.body["messages"]) > 1 else 9}])
    assert extract("--task", write("My Gifts.py", GIFTS)).status == 0
    row = table(out / "task-my-gifts.csv")[0]
    assert (row["people_name"], row["people"][-1], row["pounds"]) == ("Mr. Orde|Nobody", "|", "-2")
    assert (row["secret"], row["note"], row["evidence_start"]) == ("0", "'=a1", "")
    assert "a character's name, as the cast spells it if they are in it. Who is there." in server.calls[-1].prompt
    assert "less than or equal to 5" in server.calls[-1].body["messages"][-1]["content"]


def test_a_crash_in_a_validator_shows_its_line(extract, server, out, write):
    server.answer = answering(lambda call: [GIFT | {"note": "crash"}])
    run = extract("--task", write("gifts.py", GIFTS))
    assert run.status == 1 and "KeyError: 'crash', at gifts.py, line 23: return note" in run.text


def test_a_prompt_can_be_the_whole_template_and_limits_hold(extract, server, out, write):
    schema = {"properties": {"copy": {"type": "integer", "maximum": 5}}}
    task = {"prompt": "Rate it: é.\n<passage>\n{{ passage }}\n</passage>", "schema": schema}
    path = write("mood.json", json.dumps(task, indent="\t", ensure_ascii=False).replace("\n", "\r\n"), "utf-16")
    server.answer = answering(lambda call: [{"copy": 3 if len(call.body["messages"]) > 1 else 9}])
    assert extract("--task", path).status == 0
    assert [row["copy"] for row in table(out / "task-mood.csv")] == ["3"] * 3
    assert server.calls[-1].prompt.startswith("Rate it: é.") and "maximum 5" in server.calls[-1].prompt


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.txt", "Hello", "must end in"),
        ("t.yaml", "", "two keys"),
        ("t.yaml", "prompt: [", "line 1"),
        ("t.yaml", "prompt: ''\nschema: {}", "prompt is missing"),
        ("t.yaml", "prompt: Go\nschema: {type: array}", "one row"),
        ("t.yaml", "prompt: Go\nschema: {properties: {a: {type: text}}}", "schema.properties.a.type"),
        ("t.yaml", "prompt: Go\nschema: {properties: {a: {type: object}}}", "flat"),
        ("t.yaml", "prompt: Go\nschema: {properties: {a: {$ref: elsewhere.json}}}", "flat"),
        ("t.yaml", "prompt: Go\nschema: {properties: {a: {enum: [yes, no]}}}", "quote it"),
        ("t.yaml", "prompt: Go\nschema: {properties: {a: {type: string}}, required: [b]}", "b is required"),
        ("t.yaml", "prompt: Go\nschema: {properties: {chapter: {type: string}}}", "rename that field"),
        ("t.yaml", "prompt: Go {{ cast }}\nschema: {properties: {a: {type: string}}}", "{{ passage }}"),
        ("t.py", "PROMPT = 'Go'", "class called Row"),
        ("t.py", "PROMPT = 'Go'\nRow = nothing", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_any_call(extract, server, write, name, text, cause):
    run = extract("--task", write(name, text))
    assert run.status in (1, 2) and server.calls == [] and cause in run.text and name in run.text


def test_options_that_leave_a_task_no_way_are_refused(extract, cli, book, out, write):
    assert "--task needs an LLM" in cli("extract", book, "-o", out, "--task", PORTRAITS).text
    assert "--task needs the positions" in extract("--task", PORTRAITS, "--method", "llm-e2e").text
    assert "both write" in extract("--task", PORTRAITS, "--task", write("Portraits.py", GIFTS)).text


OWN = """
import re
from llmnet.annotations import Annotations, Mention

def find(document):
    names = re.finditer(r"(?:Mrs?\\.|Miss) [A-Z]\\w+", document.text)
    return Annotations(mentions=tuple(Mention(*name.span(), "name") for name in names))

def crash(document):
    return re.compile("(")
"""


def test_an_extractor_is_a_method_and_its_crash_shows_its_line(cli, extract, book, out, write):
    own = write("own.py", OWN)
    run = cli("extract", book, "-o", out, "--extractor", f"{own}:find")
    assert run.status == 0 and "4 characters" in run.text
    assert json.loads((out / "run.json").read_bytes())["method"] == "find"
    run = cli("extract", book, "-o", out, "--extractor", f"{own}:crash")
    assert run.status == 1 and 'at own.py, line 10: return re.compile("(")' in run.text and "bug" not in run.text
    assert extract("--extractor", f"{own}:find").status == 2


def test_tasks_share_one_estimate_and_one_batch(extract, cli, server, out, write, tmp_path):
    options = ["--extractor", f"{write('own.py', OWN)}:find", "--task", PORTRAITS, "--task", write("gifts.py", GIFTS)]
    assert "6 requests" in extract(*options, "--dry-run").text
    assert "Wrote 6 requests" in extract(*options, "--batch", tmp_path / "batch.jsonl").text
    answer = answering(lambda call: [GIFT] if "gifts" in call.prompt else portraits(call))
    cli("cache", "import", write("results.jsonl", "".join(batch_results(tmp_path / "batch.jsonl", answer))))
    assert (extract(*options, "--offline").status, server.calls, len(list(out.glob("task-*.csv")))) == (0, [], 2)


def test_a_corpus_gets_one_table(server, out, book, write, tmp_path):
    (tmp_path / "shelf").mkdir()
    for name in ("Orde", "Lisle"):
        write(f"shelf/{name.lower()}.txt", book.read_text("utf-8").replace("Orde", name))
    own = load_extractor(f"{write('own.py', OWN)}:find")
    options = {"method": own, "model": MODEL, "api_base": server.url, "task": PORTRAITS}
    assert llmnet.extract_corpus(tmp_path / "shelf", out, **options).complete
    rows = table(out / "task-portraits.csv")
    assert {(row["book"], row["character_name"]) for row in rows} >= {("orde", "Mr. Orde"), ("lisle", "Mr. Lisle")}


def test_an_edited_task_makes_a_corpus_ask_again(write):
    extraction = {"method": "cascade", "llm": None, "task": [write("gifts.py", GIFTS)]}
    before = recipe_of(extraction, BuildOptions())
    write("gifts.py", GIFTS.replace("the gifts", "all gifts"))
    assert recipe_of(extraction, BuildOptions()) != before


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["she", "ran,", "“Zoë", "home.”", "[sic]", "\nand"]), min_size=1), st.data())
def test_any_stretch_of_words_is_found_where_the_book_has_those_words(words, data):
    document = parse_text("So " + " ".join(words))
    first = data.draw(st.integers(0, len(words) - 1))
    quote = " ".join(words[first : data.draw(st.integers(first + 1, len(words)))])
    start, end = Quotes(cut(document)[-1]).find(quote)
    assert re.findall(r"\w+", document.text[start:end]) == re.findall(r"\w+", quote)
