import os
import re
from types import SimpleNamespace

import pytest
from support_llm import MODEL, Server, only_own_servers
from typer.testing import CliRunner

from llmnet import cascade, methods
from llmnet.annotations import Annotations, Mention
from llmnet.cli import app
from llmnet.llm.calls import provider
from llmnet.llm.settings import LLMSettings
from llmnet.methods import annotate
from llmnet.text import read_book

CHAPTERS = [
    "Mrs. Ashby met Mr. Orde at the gate, and she asked him in. They talked until the lamps were lit.",
    "Miss Vane wrote to Mr. Orde that night, but he was not at home and the letter lay in the hall.",
    "Mr. Pell called on Miss Vane in the morning, and she would not see him, for it was raining.",
]


@pytest.fixture(autouse=True)
def private(tmp_path, monkeypatch):
    """A cache of the test's own, none of the user's keys or endpoints, short waits, and no way out of the test."""
    for name in list(os.environ):
        if re.search(r"_API_KEY|_TOKEN$|_BASE_URL|_API_BASE|_proxy$|LLMNET_DEBUG", name, re.IGNORECASE):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LLMNET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(provider, "FIRST_WAIT", dict.fromkeys(provider.FIRST_WAIT, 0.001))
    with only_own_servers() as stopped:
        yield
    assert stopped == []


@pytest.fixture
def plain_cascade(monkeypatch):
    """In place of the bundled model: titled names and pronouns are the candidates, and nothing is added.

    No review follows, so that a passage is one request.
    """

    def candidates(document, **options):
        found = re.finditer(r"\b(?:(?:Mr\.|Mrs\.|Miss)\s[A-Z][a-z]+|[Ss]he|[Hh]e|him|her)\b", document.text)
        return tuple(Mention(*match.span(), "nominal") for match in found)

    monkeypatch.setattr(cascade, "candidates", candidates)
    monkeypatch.setattr(cascade, "annotate_given", lambda document, mentions, **options: Annotations(mentions))
    monkeypatch.setattr(methods, "_needs_review", lambda *arguments: False)


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def book(tmp_path):
    """Three chapters of one passage each, long enough to be halved once."""
    filler = "It was a long and a quiet day in the town, and nothing else of any note was done in it."
    path = tmp_path / "book.txt"
    chapters = (f"Chapter {n}\n\n{text}\n\n{filler} That was day {n}.\n\n" for n, text in enumerate(CHAPTERS, 1))
    path.write_text("".join(chapters), encoding="utf-8")
    return path


@pytest.fixture
def ask(server, book, plain_cascade):
    """Annotates the book through the server."""

    def ask(method=None, **options):
        llm = LLMSettings(**{"model": MODEL, "api_base": server.url} | options)
        return annotate(read_book(book), method=method, llm=llm)

    return ask


@pytest.fixture
def cli():
    def run(*arguments, **options):
        result = CliRunner().invoke(app, list(map(str, arguments)), **options)
        return SimpleNamespace(status=result.exit_code, text=" ".join(result.output.split()), raw=result.output)

    return run


@pytest.fixture
def extract(cli, server, book, tmp_path, plain_cascade):
    """Runs `llmnet extract` on the book through the server, into `out`."""
    return lambda *options: cli("extract", book, "-o", tmp_path / "out", *server.options, *options)
