"""Installs llmnet outside the checkout as users do, and runs the main job with no torch and no network."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.skipif(
    not os.environ.get("LLMNET_TEST_INSTALL"), reason="downloads every dependency: set LLMNET_TEST_INSTALL=1"
)

NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("The network was used:", event, file=sys.stderr, flush=True)
        os._exit(70)

sys.addaudithook(refuse)
print("Guarded.", file=sys.stderr)
"""


def call(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    outcome = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    assert outcome.returncode == 0, f"{command}\n{outcome.stdout}{outcome.stderr}"
    return outcome


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The scripts folder of an empty environment. Both installations use it, so dependencies are fetched once."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    yield folder / ("Scripts" if os.name == "nt" else "bin")
    shutil.rmtree(folder)


def wheel(folder):
    """A wheel built from a source distribution of the files that Git tracks."""
    for name in call("git", "ls-files", "-z", cwd=ROOT).stdout.rstrip("\0").split("\0"):
        if (ROOT / name).is_file():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    call(sys.executable, "-m", "build", "--outdir", folder, "source", cwd=folder)
    shutil.rmtree(folder / "source")
    return next(folder.glob("llmnet-*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}@{call('git', 'rev-parse', 'HEAD', cwd=ROOT).stdout.strip()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_main_job(source, scripts, story, tmp_path):
    python, llmnet = scripts / "python", scripts / "llmnet"
    call(python, "-m", "pip", "uninstall", "--yes", "llmnet", cwd=tmp_path)
    call(python, "-m", "pip", "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    where = "import importlib.util as u, llmnet; print(u.find_spec('torch'), llmnet.__file__)"
    assert call(python, "-c", where, cwd=tmp_path).stdout.startswith(f"None {scripts.parent}")

    (tmp_path / "guard").mkdir()
    (tmp_path / "guard" / "sitecustomize.py").write_text(NO_NETWORK, encoding="utf-8")
    shutil.copy(story, tmp_path)
    offline = {"cwd": tmp_path, "PYTHONPATH": str(tmp_path / "guard")}
    extracted = call(llmnet, "extract", story.name, "-o", "out", **offline)
    assert "Guarded." in extracted.stderr
    assert "Harcourt" in extracted.stdout
    assert "Harcourt" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "Chapter 1" in call(llmnet, "show", "out", "Kitty", **offline).stdout
    assert "marked" in call(llmnet, "prompts", "list", **offline).stdout
