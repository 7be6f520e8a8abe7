"""The web application: who may ask, and what they may ask for."""

import json
import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, redirect, request, send_file
from pydantic import BaseModel, ValidationError
from waitress.server import create_server
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from llmnet.corpus.combine import PAGE
from llmnet.corrections.model import Entry
from llmnet.errors import LlmnetError
from llmnet.output.report import render_report
from llmnet.output.report_data import passage_reader
from llmnet.workbench.desk import Desk, StaleError
from llmnet.workbench.history import Step
from llmnet.workbench.page_data import page_data
from llmnet.workbench.shelf import Shelf

ASSETS = Path(__file__).parent / "assets"
LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Removal(BaseModel):
    section: str
    data: Any
    line: int = 0


class _Change(BaseModel):
    version: str
    label: str = ""
    add: list[tuple[str, Any]] = []
    remove: list[_Removal] = []


class Server:
    """Listens on loopback. Every path starts with a secret token, which unlike a cookie goes to no other port.

    A browser's command line can be read by this computer's other users, so the address to start it with works once.
    """

    def __init__(self, shelf: Shelf, port: int = 0) -> None:
        self._token = secrets.token_urlsafe(24)
        self._ticket = secrets.token_urlsafe(24)
        self._tickets = {self._ticket}
        app = Flask(__name__, static_folder=None)
        app.before_request(self._guard)
        app.after_request(_with_headers)
        app.register_error_handler(HTTPException, lambda error: _text(error.description, error.code))
        app.register_error_handler(LlmnetError, lambda error: _text(str(error), 422))
        app.register_error_handler(OSError, lambda error: _text(f"{error.filename}: {error.strerror}.", 500))
        app.register_blueprint(_routes(shelf), url_prefix=f"/{self._token}")
        try:
            self._server: Any = create_server(
                app, host=LOOPBACK, port=port, max_request_body_size=2**20, ident="llmnet"
            )
        except OSError as error:
            raise LlmnetError(f"Cannot listen on port {port}: {error.strerror}. Leave out --port.") from None
        self._hosts = [f"{name}:{self._server.effective_port}" for name in (LOOPBACK, "localhost")]
        self.address = f"http://{self._hosts[0]}/{self._token}/"
        self.address_for_once = f"http://{self._hosts[0]}/{self._ticket}"

    def run(self) -> None:
        """Serve until interrupted."""
        self._server.run()

    def _guard(self) -> AnyResponse | None:
        host = request.headers.get("Host")
        if host not in self._hosts:
            abort(403, "This server answers only to the address that `llmnet open` printed.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "Other sites may not use this server.")
        given = request.path.split("/")[1]
        if given in self._tickets:
            self._tickets.clear()
            return redirect(self.address)
        if not secrets.compare_digest(given.encode(), self._token.encode()):
            abort(403, "Use the whole address that `llmnet open` printed. It is new each time.")
        return None


def _routes(shelf: Shelf) -> Blueprint:
    routes = Blueprint("workbench", __name__)

    def for_each_book(path: str, method: str) -> Callable[[Callable[[Desk], Response]], None]:
        def register(answer: Callable[[Desk], Response]) -> None:
            def view(name: str | None = None) -> Response:
                with shelf.desk(shelf.book_folder(name) or abort(404, "There is no such book.")) as desk:
                    return answer(desk)

            for prefix in ("/", "/books/<name>/"):
                routes.add_url_rule(prefix + path, answer.__name__, view, methods=[method])

        return register

    @routes.get("/")
    def home() -> AnyResponse:
        return redirect(PAGE if shelf.is_corpus else "report.html")

    @routes.get("/<name>")
    def corpus_file(name: str) -> Response:
        shelf.builder.finish()
        files = [shelf.folder / PAGE, *shelf.folder.glob("*.csv")]
        for path in files:
            if path.name == name and path.is_file() and path.resolve().is_relative_to(shelf.folder):
                response = send_file(path)
                response.headers.add("Content-Security-Policy", "script-src 'none'")
                return response
        abort(404, "There is no such file.")

    @for_each_book("report.html", "GET")
    def report(desk: Desk) -> Response:
        page = render_report(desk.result, page_data(desk), in_corpus=shelf.is_corpus, live=ASSETS)
        return Response(page.encode(errors="replace"), content_type="text/html; charset=utf-8")

    @for_each_book("state", "GET")
    def state(desk: Desk) -> Response:
        is_current = request.args.get("revision") == desk.revision
        files = {"building": shelf.builder.busy, "buildError": shelf.builder.error}
        return _json(files if is_current else files | {"data": page_data(desk)})

    @for_each_book("passages", "GET")
    def passages(desk: Desk) -> Response:
        result = desk.result
        if kind := request.args.get("kind"):
            result = replace(result, options=result.options.changed(ties=kind))
        return _json(passage_reader(result, result.ties)(request.args["first"], request.args["second"]))

    @for_each_book("change", "POST")
    def change(desk: Desk) -> Response:
        def make(asked: _Change) -> Step:
            remove = [_entry(desk, removal) for removal in asked.remove]
            return desk.change(asked.version, asked.label, asked.add, remove)

        return _outcome(desk, make)

    @for_each_book("undo", "POST")
    def undo(desk: Desk) -> Response:
        return _outcome(desk, lambda asked: desk.undo(asked.version))

    return routes


def _entry(desk: Desk, removal: _Removal) -> Entry:
    """The entry that a page means. Of equal ones, it is the one on that line, or else the last."""
    equal = [e for e in desk.result.corrections.entries if (e.section, e.data) == (removal.section, removal.data)]
    if not equal:
        raise StaleError
    return next((entry for entry in equal if entry.line == removal.line), equal[-1])


def _outcome(desk: Desk, act: Callable[[_Change], Step]) -> Response:
    """The new data, with the step that was made or undone, in the form in which it can be asked for again."""
    try:
        step = act(_Change.model_validate(request.get_json()))
    except ValidationError:
        abort(400, "That is not a change.")
    except StaleError as error:
        desk.refresh()
        return _json({"error": str(error), "data": page_data(desk)}, 409)
    added = step.added
    redo = {
        "label": step.label,
        "add": [(entry.section, entry.data) for entry in added],
        "remove": [{"section": entry.section, "data": entry.data} for entry in step.removed],
    }
    made = {(entry.line, str(entry)) for entry in added}
    effects = [change.text for change in desk.result.changes if (change.entry.line, str(change.entry)) in made]
    return _json({"data": page_data(desk), "step": redo, "effects": effects, "building": True})


def _json(data: object, status: int = 200) -> Response:
    return Response(json.dumps(data, separators=(",", ":")), status, mimetype="application/json")


def _text(message: str, status: int) -> Response:
    return Response(message.encode(errors="replace"), status, mimetype="text/plain")


def _with_headers(response: Response) -> Response:
    response.headers.remove("Cache-Control")
    response.headers.extend(_HEADERS)
    return response
