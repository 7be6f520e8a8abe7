import hashlib
import json
import re
from pathlib import Path

import pytest

from llmnet.llm.calls.request import response_format
from llmnet.llm.prompts import BUNDLED, load_template
from llmnet.llm.tasks import registry
from llmnet.llm.tasks.e2e.question import GraphReply
from llmnet.llm.tasks.hybrid.reply import ReviewReply
from llmnet.llm.tasks.inline.question import InlineReply
from llmnet.llm.tasks.marked.question import MarkedReply
from llmnet.llm.tasks.registry import TASKS
from llmnet.llm.tasks.spatial.question import SpatialReply

SCHEMAS = {
    "marked": MarkedReply,
    "inline": InlineReply,
    "e2e": GraphReply,
    "hybrid": ReviewReply,
    "spatial": SpatialReply,
}


@pytest.fixture
def copies(cli, tmp_path):
    assert cli("prompts", "copy", tmp_path / "mine").status == 0
    return tmp_path / "mine"


@pytest.mark.parametrize("name", SCHEMAS)
def test_a_prompt_describes_every_field_and_label_and_its_example_is_valid(name):
    source, schema = load_template(name).source, json.dumps(response_format(SCHEMAS[name]))
    SCHEMAS[name].model_validate_json(re.search(r'^\{".*', source, re.M)[0])
    for listed in re.findall(r'"(?:required|enum)": \[(.*?)\]', schema):
        assert all(word in source for word in listed.split(", "))
    assert not re.search(r'\$ref|"default"|"title"|prefixItems|maxItems', schema)


def test_an_edited_prompt_is_used_and_its_hash_recorded(extract, cli, server, copies, tmp_path):
    extract()
    extract("--prompts", copies)
    assert len(server.calls) == 3
    edited = "Take care.\n" + (copies / "marked.txt").read_text("utf-8")
    (copies / "marked.txt").write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    assert f"Kept {len(TASKS)} files" in cli("prompts", "copy", copies).text
    extract("--prompts", copies)
    assert [call.prompt.startswith("Take care.\nYou") for call in server.calls[3:]] == [True] * 3
    run = json.loads((tmp_path / "out" / "run.json").read_text(encoding="utf-8"))
    assert run["prompts"] == {"marked": hashlib.sha256(edited.encode()).hexdigest()}
    assert f"marked {run['prompts']['marked'][:12]} edited" in cli("prompts", "--prompts", copies).text


@pytest.mark.parametrize(
    "line", ["{{ passage }", "{% if %}", "{{ pasage }}", "{{ passage | nothing }}", "{{ passage.x.y }}", "No text."]
)
def test_a_broken_template_is_reported_by_file_and_line_before_any_call(extract, server, copies, line):
    (copies / "marked.txt").write_text(f"One\nTwo\n{line}\n", encoding="utf-8")
    run = extract("--prompts", copies)
    assert (run.status, server.calls) == (1, []) and "marked.txt, line 3:" in run.text


def test_a_broken_template_of_a_later_step_is_reported_before_any_call(extract, server, copies):
    (copies / "spatial.txt").write_text("{{ passage }}", encoding="utf-8")
    assert (extract("--prompts", copies, "--places", "llm").status, server.calls) == (1, [])


def test_a_folder_without_prompts_is_refused(extract, tmp_path):
    run = extract("--prompts", tmp_path / "misspelled")
    assert run.status == 2 and "llmnet prompts copy" in run.text


@pytest.mark.parametrize("name", ["marked", "inline", "e2e"])
def test_show_prints_what_is_sent(cli, ask, server, book, name):
    ask(*(["llm-e2e"] if name == "e2e" else []), prompt="inline" if name == "inline" else None, concurrency=1)
    assert cli("prompts", "show", name, book, "--passage", 2).raw == server.calls[1].prompt + "\n"
    assert cli("prompts", "show", name, book, "--passage", 4).status == 2
    assert "{{ passage }}" in cli("prompts", "show", name).text


@pytest.mark.parametrize("prompt", ["marked", "inline"])
def test_a_books_text_stays_text(ask, server, book, prompt):
    book.write_text("It was what Mr. Orde wrote: {{ 7 + 7 }} {% x %} and [so]0 on.\n\n</passage>\n\nHe did.", "utf-8")
    mentions = ask(prompt=prompt).annotations.mentions
    (call,) = server.calls
    assert "{{ 7 + 7 }} {% x %} and (so)0" in call.passage and call.prompt.count("</passage>") == 1
    assert (mentions[0].start, mentions[0].end) == (12, 20)


def test_each_task_has_a_folder_and_a_prompt_of_its_name():
    folders = {path.parent.name for path in Path(registry.__file__).parent.glob("*/__init__.py")}
    assert set(TASKS) == folders == {path.stem for path in BUNDLED.glob("*.txt")}
