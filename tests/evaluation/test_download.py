import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support_evaluation import llmnet

from llmnet.datasets import sources
from llmnet.datasets.sources import LITBANK, MOBILITY, PDNC, Source, differing, digest, find_data
from llmnet.errors import LlmnetError

FILES = {"coref/tsv/a.txt": b"one\n", "coref/tsv/b.txt": b"two\n"}


def archive(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, target in links:
            member = tarfile.TarInfo(f"top/{name}")
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            tar.addfile(member)
        for name, content in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def host(monkeypatch):
    """A loopback server that answers with its `.body`, or 404 without one."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            self.send_response(200 if server.body else 404)
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.paths = archive(FILES), []
        monkeypatch.delenv("LLMNET_DATA", raising=False)
        monkeypatch.setenv("LLMNET_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def two_files(monkeypatch):
    monkeypatch.setattr(Source, "digests", {name: digest(content) for name, content in FILES.items()})


def written(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def test_it_downloads_the_pinned_commit_once_and_mends_damage(host, two_files):
    folder = find_data(LITBANK)
    assert find_data(LITBANK, offline=True) == folder
    assert host.paths == ["/dbamman/litbank/archive/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8.tar.gz"]
    (folder / "coref/tsv/a.txt").write_bytes(b"on")
    assert (find_data(LITBANK) / "coref/tsv/a.txt").read_bytes() == b"one\n"
    assert len(host.paths) == 2


def test_only_listed_files_are_unpacked(host, two_files, tmp_path):
    stray = {"../../stray.txt": b"x", "README.md": b"x"}
    host.body = archive(stray | FILES, links=[("coref", tmp_path), ("coref/tsv/a.txt", tmp_path / "target")])
    find_data(LITBANK)
    assert written(tmp_path) == {f"downloads/litbank/{name}" for name in FILES}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (archive(FILES | {"coref/tsv/b.txt": b"changed"}), r"b\.txt from .* fails its check"),
        (archive({"coref/tsv/a.txt": b"one\n"}), r"lacks coref/tsv/b\.txt"),
        (archive(FILES)[:60], "Cannot download"),
        (b"<html>Sign in</html>", "Cannot download"),
        (b"", "404"),
    ],
    ids=["changed", "incomplete", "cut off", "not an archive", "gone"],
)
def test_a_bad_download_says_what_to_do_and_the_next_one_works(host, two_files, tmp_path, body, message):
    host.body = body
    with pytest.raises(LlmnetError, match=f"{message}.*--data"):
        find_data(LITBANK)
    assert "downloads/litbank/coref/tsv/b.txt" not in written(tmp_path)
    host.body = archive(FILES)
    assert written(find_data(LITBANK)) == set(FILES)


def test_an_archive_that_unpacks_too_far_is_given_up(host, two_files, monkeypatch):
    monkeypatch.setattr(sources, "_LARGEST_ARCHIVE", 10_000)
    host.body = archive({"padding": bytes(20_000)} | FILES)
    with pytest.raises(LlmnetError, match="unpacks to more"):
        find_data(LITBANK)


def test_nothing_is_downloaded_offline_or_when_a_folder_is_named(host, tmp_path):
    assert "--offline forbids" in llmnet("bench", "litbank", "--offline", status=1)
    assert "holds no litbank/coref/tsv. Clone" in llmnet("bench", "litbank", "--data", tmp_path, status=1)
    assert host.paths == []


def test_data_may_be_the_clone_itself(tiny):
    assert find_data(LITBANK, tiny) == find_data(LITBANK, tiny / "litbank") == tiny / "litbank"


@pytest.mark.parametrize("source", [LITBANK, MOBILITY, PDNC], ids=lambda source: source.name)
def test_the_digests_are_those_of_the_data(data, source):
    assert source.digests
    assert differing(source, data / source.name) == {}


def test_a_benchmark_runs_on_downloaded_data(data, host, monkeypatch):
    labels = {name: value for name, value in LITBANK.digests.items() if not name.startswith("original/")}
    monkeypatch.setattr(Source, "digests", labels)
    host.body = archive({name: (data / "litbank" / name).read_bytes() for name in LITBANK.digests})
    output = llmnet("bench", "litbank", "--predictions", data.parent / "reference" / "renard-predictions.json")
    assert "58.06" in output
    assert "differs" not in output
