"""Who may ask the server for what, and what the command leaves behind."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil
import pytest
from support_core import refusal, table
from support_workbench import COMMENTED, STORY, annotate, serving

import llmnet

client = httpx.Client(trust_env=False, timeout=300)


def post(address, *entries, **options):
    version = client.get(f"{address}state").json()["data"]["version"]
    return client.post(f"{address}change", json={"version": version, "label": "A change", "add": entries}, **options)


def names(folder):
    return [row["name"] for row in table(folder / "characters.csv")]


@contextmanager
def command(folder):
    arguments = [sys.executable, "-m", "llmnet", "open", folder, "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def test_the_token_the_host_and_the_origin_are_all_checked(folder):
    with serving(folder) as server:
        address = server.address
        origin = address.rsplit("/", 2)[0]
        assert "Miss Avery" in client.get(address, follow_redirects=True).text
        for path in ("", "report.html", "wrong/report.html", "é/state"):
            assert client.get(f"{origin}/{path}").status_code == 403
        assert client.get(f"{address}report.html", headers={"Host": "books.example"}).status_code == 403
        for other in ("http://books.example", "null", f"{origin}0"):
            assert post(address, ["drop", "Zoë"], headers={"Origin": other}).status_code == 403
        assert (folder / "cast.yaml").read_text(encoding="utf-8") == COMMENTED
        assert post(address, ["drop", "Zoë"], headers={"Origin": origin}).status_code == 200
        assert [client.get(server.address_for_once).status_code for _ in range(2)] == [302, 403]


def test_nothing_outside_the_folder_is_served(folder):
    (folder.parent / "secret.csv").write_text("secret", encoding="utf-8")
    (folder / "link.csv").symlink_to(folder.parent / "secret.csv")
    with serving(folder) as server:
        for path in ("link.csv", "..%2fsecret.csv", "%2e%2e/secret.csv", "books/%2e%2e/report.html", "books/x/state"):
            assert client.get(server.address + path).status_code == 404


@pytest.mark.parametrize(
    "entry", [["nonsense", "Zoë"], ["gender", {"Zoë": 3}], ["assign", {"at": "9999999", "to": "Zoë"}], ["drop"]]
)
def test_a_bad_change_is_refused_and_saves_nothing(folder, entry):
    with serving(folder) as server:
        assert post(server.address, entry).status_code in (400, 422)
    assert (folder / "cast.yaml").read_text(encoding="utf-8") == COMMENTED


def test_a_folder_that_cannot_be_opened_is_explained(tmp_path):
    assert "not an output folder" in refusal("open", tmp_path, "--no-browser")
    assert list(tmp_path.iterdir()) == []


def test_a_change_survives_a_kill_and_the_files_are_current_on_leaving(folder):
    with command(folder) as (process, address):
        assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
        post(address, ["drop", "Zoë"]).raise_for_status()
    with command(folder) as (process, address):
        assert client.get(f"{address}state").json()["data"]["undo"] == "A change"
        post(address, ["rename", {"Mr. Finch": "Tom Finch"}]).raise_for_status()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert names(folder)[0] == "Tom Finch" and "Zoë" not in names(folder)


def test_a_corpus_leads_to_its_books_and_keeps_its_tables_current(tmp_path):
    (books := tmp_path / "novels").mkdir()
    (books / "é one.txt").write_text(STORY, encoding="utf-8")
    llmnet.extract_corpus(books, out := tmp_path / "corpus", method=annotate)
    (book,) = (out / "books").iterdir()
    assert 'href="../../corpus.html"' in (book / "report.html").read_text(encoding="utf-8")
    with serving(out) as server:
        post(f"{server.address}books/{book.name}/", ["rename", {"Mr. Finch": "Tom Finch"}]).raise_for_status()
        page = client.get(server.address, follow_redirects=True)
        link = re.search(r'href="(books/[^"]+)"', page.text)[1]
        assert "Tom Finch" in client.get(server.address + link).text
    assert names(out)[0] == names(book)[0] == "Tom Finch"
