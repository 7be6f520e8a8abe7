"""A small book to correct, and a server for it in this process."""

import re
import threading
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from support_core import BOOK, PEOPLE, by_rule
from waitress import wasyncore

import llmnet
from llmnet.annotations import Mention
from llmnet.text import parse_text
from llmnet.workbench import builder
from llmnet.workbench.server import Server
from llmnet.workbench.shelf import Shelf

STORY = f"""{BOOK}
Chapter 4

I saw 🙂 Kitty Rudd at the gate. Kitty waved to Mr. Finch, and the fiend watched Kitty.

Then the fiend spoke to Mr. Quill of Norwich, and Mr. Quill ran from Dr. Quill.
"""
COMMENTED = "# My notes\ngender:\n  Dr. Quill: male  # so the letter says\n"


def annotate(document):
    annotations = by_rule(document, PEOPLE | {"Kitty": "female", "Mr. Quill": "male"})
    surnamed = {found.start(): found.end() for found in re.finditer("Kitty Rudd", document.text)}
    mentions = [replace(m, end=surnamed.get(m.start, m.end)) for m in annotations.mentions]
    mentions += [Mention(*found.span(), "nominal") for found in re.finditer("the fiend", document.text)]
    return replace(annotations, mentions=tuple(sorted(mentions, key=lambda m: m.start)), weak_chains=True)


def make_folder(folder):
    llmnet.extract(parse_text(STORY), folder, method=annotate)
    return folder


@contextmanager
def serving(folder):
    """The address. No build starts by itself."""
    with patch.object(builder, "PAUSE", 1e6):
        server = Server(Shelf(folder))
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield server
        finally:
            inner = server._server
            inner.task_dispatcher.shutdown()
            inner.trigger.pull_trigger(lambda: wasyncore.close_all(inner._map))
            thread.join()
