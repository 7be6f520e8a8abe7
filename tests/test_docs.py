"""Runs the examples in the README and the manual, each page in a fresh folder that holds a copy of examples/."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support_core import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = re.compile(r"\s*<!-- not run: \S.*-->\s*")
# Writing a batch file ends with status 3 by design.
SHELL_PRELUDE = 'llmnet() { "$PYTHON" -m llmnet "$@" || [[ $? == 3 && " $* " == *" --batch "* ]]; }\n'

pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(source):
    """The line, language and code of each example that is to be run."""
    lines = ["", *source.split("\n")]
    for token in MarkdownIt().parse(source):
        if token.type == "fence" and token.info in ("sh", "python") and not NOT_RUN.fullmatch(lines[token.map[0]]):
            yield token.map[0] + 1, token.info, token.content


def run_shell(code, where):
    """Plain llmnet commands run in this process, which saves their start-up. Anything else goes to bash."""
    lines = [line for line in code.replace("\\\n", " ").splitlines() if line.strip() and not line.startswith("#")]
    if all(re.fullmatch(r"llmnet [^|&;<>$*`~]*", line) for line in lines):
        for line in lines:
            outcome = run(*shlex.split(line, comments=True)[1:])
            assert outcome.exit_code in ((0, 3) if " --batch " in line else (0,)), f"{where}: {line}\n{outcome.output}"
        return
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    outcome = subprocess.run(
        ["bash", "-e", "-c", SHELL_PRELUDE + code],
        env=os.environ | {"PATH": path, "PYTHON": sys.executable},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert outcome.returncode == 0, f"{where}:\n{code}\n{outcome.stdout}{outcome.stderr}"


@pages
def test_examples_run(page, tmp_path, monkeypatch, request):
    if os.environ.get("LLMNET_DATA"):
        monkeypatch.setenv("LLMNET_DATA", str(Path(os.environ["LLMNET_DATA"]).resolve()))
    monkeypatch.setenv("LLMNET_CACHE", str(tmp_path / "cache"))
    shutil.copytree(ROOT / "examples", tmp_path / "page" / "examples")
    monkeypatch.chdir(tmp_path / "page")
    monkeypatch.syspath_prepend(tmp_path / "page")
    namespace = {"__name__": "__main__"}
    for line, language, code in blocks(page.read_text(encoding="utf-8")):
        if "llmnet bench" in code or "LLMNET_DATA" in code:
            request.getfixturevalue("data")
        if language == "python":
            exec(compile("\n" * line + code, page, "exec"), namespace)
        else:
            run_shell(code, f"{page.name}, line {line}")


def test_only_a_block_with_a_reason_is_left_out():
    source = "```sh\none\n```\n<!-- not run: needs a key -->\n```sh\ntwo\n```\n<!-- not run: -->\n```python\nthree\n```"
    assert list(blocks(source)) == [(1, "sh", "one\n"), (9, "python", "three\n")]


@pytest.mark.parametrize("code", ["llmnet build absent", "llmnet --version && llmnet build absent\ntrue"])
def test_a_failing_example_fails(code):
    with pytest.raises(AssertionError, match="not an output folder"):
        run_shell(code, "here")


@pages
def test_links_lead_to_files(page):
    inline = [child for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) for child in token.children or ()]
    targets = [
        str(token.attrs.get("href") or token.attrs["src"]) for token in inline if token.type in ("link_open", "image")
    ]
    assert [link for link in targets if ":" not in link and not (page.parent / link.partition("#")[0]).exists()] == []


def test_the_command_reference_is_current():
    expected = runpy.run_path(str(ROOT / "docs" / "make_commands.py"))["reference"]()
    assert (ROOT / "docs" / "commands.md").read_text(encoding="utf-8") == expected, "Run: python docs/make_commands.py"


def test_nothing_tells_users_to_install_the_package_of_that_name_on_pypi():
    by_name = re.compile(r"""\b(?:install|add)\s+(?:-\S+\s+)*['"]?llmnet(?:\[|[=>]=|['"`]|$)""", re.MULTILINE)
    assert by_name.search("pip install -U 'llmnet[local]'")
    sources = [*PAGES, *(ROOT / "llmnet").rglob("*.py")]
    assert [path.name for path in sources if by_name.search(path.read_text(encoding="utf-8"))] == []
