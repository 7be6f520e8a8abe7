"""Keeps the output files current, by running `llmnet build` whenever the changes pause.

It runs as a process of its own, so the page never waits for it, and it finishes even if the server is killed.
"""

import subprocess
import sys
import threading
import time
from pathlib import Path

PAUSE = 2.0
"""Seconds without a change before the files are written."""


class Builder:
    """`error` is why the last build failed, or empty."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.error = ""
        self._due: float | None = None
        self._process: subprocess.Popen[str] | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def busy(self) -> bool:
        """Whether a build is due or running."""
        return self._due is not None or self._process is not None

    def request(self) -> None:
        """Note that the files are out of date."""
        with self._changed:
            self._due = time.monotonic() + PAUSE
            self._changed.notify_all()

    def finish(self) -> None:
        """Do now what is due, and what failed before, and wait for it."""
        with self._changed:
            if self._due is not None or (self.error and not self._process):
                self._due = 0
                self._changed.notify_all()
            self._changed.wait_for(lambda: not self.busy)

    def _work(self) -> None:
        command = [sys.executable, "-P", "-m", "llmnet", "build", str(self.folder)]
        while True:
            with self._changed:
                while self._due is None or time.monotonic() < self._due:
                    self._changed.wait(None if self._due is None else self._due - time.monotonic())
                try:
                    self._process = subprocess.Popen(
                        command,
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.PIPE,
                        text=True,
                        errors="replace",
                        start_new_session=True,  # Ctrl+C is for the server
                    )
                except OSError as error:
                    self.error = f"`llmnet build` could not be started: {error.strerror}."
                self._due = None
            if process := self._process:
                lines = process.communicate()[1].splitlines() or ["`llmnet build` was stopped."]
                self.error = "" if process.returncode in (0, 3) else lines[-1].removeprefix("llmnet: ")
            with self._changed:
                self._process = None
                self._changed.notify_all()
