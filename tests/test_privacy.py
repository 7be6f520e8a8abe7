"""Nothing leaves the machine. Each program runs with an empty home folder, behind a proxy that forwards nothing.

A proxy also sees what native code sends, which Python's audit hooks miss.
"""

import os
import shutil
import socketserver
import subprocess
import sys
import threading

import pytest

KEPT = ("PATH", "PYTHONPATH", "SYSTEMROOT")  # no more, since ONNX Runtime keeps quiet where it sees signs of CI
HOMES = ("HOME", "USERPROFILE", "LOCALAPPDATA")


@pytest.fixture
def watched(tmp_path, story):
    """Runs Python, and gives the requests that reached the proxy and the files that were left in the home folder."""
    requests = []

    class Proxy(socketserver.StreamRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline().decode().strip())

    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "shelf").mkdir()
    shutil.copy(story, tmp_path / "shelf")
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_address[1]}"
        environment = {name: os.environ[name] for name in KEPT if name in os.environ} | dict.fromkeys(HOMES, str(home))
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            environment[name] = environment[name.upper()] = address

        def watch(*arguments, **variables):
            subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment | variables, check=True)
            return requests, [str(path.relative_to(home)) for path in home.rglob("*") if path.is_file()]

        yield watch
        proxy.shutdown()


@pytest.mark.parametrize(
    "arguments",
    [
        ("-m", "llmnet", "extract", "shelf/story.txt", "-o", "out"),
        ("-m", "llmnet", "extract", "shelf", "-o", "out"),
        ("-c", "import llmnet; llmnet.extract('shelf/story.txt')"),
    ],
    ids=["command", "corpus workers", "library"],
)
def test_the_bundled_model_tells_no_one(watched, arguments):
    assert watched(*arguments) == ([], [])


def test_training_tells_no_one(watched):
    pytest.importorskip("onnx", reason="needs the extra `train`")
    script = "import llmnet.training.run; from huggingface_hub import constants as c; assert c.HF_HUB_DISABLE_TELEMETRY"
    assert watched("-c", script) == ([], [])


def test_the_proxy_and_the_home_folder_are_really_watched(watched):
    script = """
import contextlib, os, pathlib, urllib.request
(pathlib.Path.home() / "id").touch()
with contextlib.suppress(OSError):
    urllib.request.urlopen(os.environ["http_proxy"] + "/report")
"""
    (request,), files = watched("-c", script)
    assert request.startswith("GET http://127.0.0.1:") and files == ["id"]
