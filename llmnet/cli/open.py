"""`llmnet open`."""

import logging
import os
import signal
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, warn


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder, of one book or of a corpus.")],
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Default: any free port.", show_default=False)
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the browser, as well as printing the address.")] = True,
) -> None:
    """Correct a book in the browser, by pointing at it.

    This serves the report on this computer alone. Each change is saved in cast.yaml at once, and the other files follow
    a few seconds later. Press Ctrl+C when you are done.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a change multiplies small tables, which more threads only slow
    from llmnet.workbench.server import Server
    from llmnet.workbench.shelf import Shelf

    logging.getLogger("waitress").setLevel(logging.ERROR)
    shelf = Shelf(folder.expanduser())
    server = Server(shelf, port)
    for notice in shelf.notices():
        warn(notice)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        console.print(f"{printable(str(folder))} is open at {server.address}")
        console.print("Changes are saved as you make them. Press Ctrl+C when you are done.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[server.address_for_once], daemon=True).start()
        server.run()
    if shelf.builder.busy:
        with suppress(OSError):  # the terminal may have been closed
            console.print("\nBringing the output files up to date...")
    shelf.close()
    console.print(f"The files in {printable(str(folder))} are up to date.")
