"""A real, tiny model, in this process and behind a real server. Its answers are poor: these test the path alone."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from llmnet.llm.calls.request import response_format
from llmnet.llm.errors import ModelError
from llmnet.llm.settings import LLMSettings
from llmnet.llm.tasks.marked.question import MarkedReply
from llmnet.methods import annotate
from llmnet.text import parse_text

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
STORY = "Mrs. Ashby met Mr. Orde at the gate, and she asked him in."


@pytest.fixture(scope="module")
def weights():
    for module in ("torch", "transformers", "llguidance"):
        pytest.importorskip(module, reason="needs the extra `local`")
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(NAME, "model.safetensors")
    if not isinstance(found, str):
        pytest.skip(f"needs a model: hf download {NAME}")
    return Path(found).parent


@pytest.fixture
def run(cli, tmp_path, plain_cascade):
    """Extracts the story, and returns the exit status and run.json."""

    def run(*options):
        (tmp_path / "story.txt").write_text(STORY, encoding="utf-8")
        done = cli("extract", tmp_path / "story.txt", "-o", tmp_path / "out", *options)
        assert done.status in (0, 3), done.text
        return done.status, json.loads((tmp_path / "out" / "run.json").read_text(encoding="utf-8"))

    return run


@pytest.mark.parametrize("method", ["llm-coref", "llm-e2e"])
def test_in_process_the_reply_matches_its_schema(weights, run, method):
    status, record = run("--model", f"local/{weights}", "--method", method)
    assert (status, record["usage"]["requests"], record["usage"]["cost"]) == (0, 1, 0)
    assert record["usage"]["input_tokens"] > 500 and record["usage"]["output_tokens"] > 0


def test_in_process_a_cut_off_reply_and_an_overflow_are_noticed(weights, run, tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "marked.txt").write_text("{{ passage }}", encoding="utf-8")
    (tmp_path / "prompts" / "e2e.txt").write_text("word " * 9000 + "{{ passage }}", encoding="utf-8")
    options = ("--model", f"local/{weights}", "--prompts", tmp_path / "prompts")
    assert "cut off" in run(*options, "--max-tokens", 2)[1]["not_covered"][0]["reason"]
    assert "context" in run(*options, "--method", "llm-e2e")[1]["not_covered"][0]["reason"]


def test_weights_that_are_no_safetensors_are_refused(weights, tmp_path):
    for path in weights.glob("*.json"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(ModelError, match=r"Cannot load.*safetensors"):
        annotate(parse_text(STORY), method="llm-e2e", llm=LLMSettings(model=f"local/{tmp_path}"))


def test_every_part_of_a_local_reply_is_bounded(weights):
    from llmnet.llm.calls.local import bounded

    characters = bounded(response_format(MarkedReply)["json_schema"]["schema"], {"names": 6})["properties"][
        "characters"
    ]
    fields = characters["items"]["properties"]
    assert (characters["maxItems"], fields["names"]["maxItems"], fields["names"]["items"]["maxLength"]) == (80, 6, 80)
    assert "maximum" in fields["mentions"]["items"]


@pytest.fixture
def served(weights):
    """The address of `transformers serve`, started on a free loopback port."""
    for module in ("fastapi", "uvicorn", "accelerate"):
        pytest.importorskip(module, reason="needs what `transformers serve` does")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = free.getsockname()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(weights), "--device", "cpu"]
    command += ["--dtype", "float32", "--host", address[0], "--port", str(address[1])]
    with subprocess.Popen(command, env=os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1"}) as process:
        try:
            for _ in range(1500):
                assert process.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(address) == 0:
                        break
                time.sleep(0.2)
            yield f"http://{address[0]}:{address[1]}/v1"
        finally:
            process.kill()


def test_through_a_real_server(weights, served, run):
    """This server does not hold replies to a schema, so the tiny model may fail; the passage is then listed."""
    for method in ("llm-coref", "llm-e2e"):
        status, record = run(
            "--model", f"openai/{weights}", "--api-base", served, "--method", method, "--max-tokens", 12
        )
        assert record["usage"]["input_tokens"] > 500 and record["usage"]["output_tokens"] > 0
        assert status == 0 or "reply" in record["not_covered"][0]["reason"]
