"""A scripted chat server on loopback. It tests the plumbing: what it answers is never an LLM's result."""

import json
import os
import re
import socket
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "openai/scripted"
PRONOUNS = {"she": "female", "her": "female", "he": "male", "him": "male", "his": "male"}


@dataclass
class Call:
    """One request as the server saw it."""

    body: dict
    path: str = "/v1/chat/completions"
    headers: dict = field(default_factory=dict)
    started: float = 0.0
    ended: float = 0.0

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]

    @property
    def passage(self):
        return re.sub(r"<q\d+>", "", self.part("passage"))

    @property
    def unheard(self):
        """The voices of a reply that gives no quotation a speaker."""
        quotes = list(map(int, re.findall(r"<q(\d+)>", self.part("passage"))))
        return {"narrator": None, "speech": [{"speaker": None, "to": None, "quotes": quotes}]}

    def part(self, tag):
        found = re.search(rf"^<{tag}>\n(.*?)\n</{tag}>$", self.prompt, re.S | re.M)
        return found[1] if found else ""

    @property
    def kind(self):
        """The prompt's name, by a field of the reply that it asks for."""
        fields = {"hybrid": '"changes"', "spatial": '"pairs"', "e2e": '"edges"', "inline": '"text"', "marked": ""}
        return next(kind for kind, word in fields.items() if word in self.prompt)


@dataclass
class Http:
    """A whole response. An answer may also be a `dict` or a `str`: the content of a normal reply."""

    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


DROPPED = Http(0, "")
"""The connection is closed without an answer."""
ENDLESS_BODY = Http(200, "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n")
ENDLESS_HEADER = Http(200, "HTTP/1.0 200 OK\r\nX-Wait: ")
"""These are followed by spaces, until the client hangs up or `server.closing` is set."""


def completion(content, finish="stop", usage=(100, 20), **message):
    content = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    body = {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return Http(200, body)


def error(status, message="It went wrong.", code=None, **headers):
    body = {"error": {"message": message, "type": code, "code": code}}
    return Http(status, body, {name.replace("_", "-"): value for name, value in headers.items()})


def unmarked(passage):
    """A marked passage's plain text, and each mark's span in it by label."""
    plain, opened, spans = "", [], {}
    for piece in re.split(r"(\[|\][PL]?\d+)", passage):
        if piece == "[":
            opened.append(len(plain))
        elif piece.startswith("]"):
            spans[piece[1:]] = (opened.pop(), len(plain))
        else:
            plain += piece
    return plain, spans


def by_titles(call):
    """A valid answer to any prompt, in which every "Mr. X", "Mrs. X" and "Miss X" is a character, or else "said X"."""
    plain, marks = unmarked(call.passage)
    name = re.compile(r"\b(?:Mr\.|Mrs\.|Miss) [A-Z][a-z]+")
    name = name if name.search(plain) else re.compile(r"(?<=” said )[A-Z][a-z]+")
    names = list(dict.fromkeys(name.findall(plain)))
    people = [{"names": [n], "gender": "male" if n.startswith("Mr.") else "female"} for n in names]
    numbered = [{"id": number, **person} for number, person in enumerate(people)]
    if call.kind == "hybrid":
        return {"changes": []}
    if call.kind == "spatial":
        labels = {"validity": "VALID", "relation": "IN", "span": "PUNCTUAL", "tense": "ONGOING"}
        return {"pairs": [{"id": number, **labels} for number in range(len(call.part("pairs").splitlines()))]}
    if call.kind == "e2e":
        edges = [{"source": n - 1, "target": n, "weight": 2} for n in range(1, len(names))]
        return {"characters": [{**person, "narrator": False} for person in numbered], "edges": edges}
    if call.kind == "inline":
        text = name.sub(lambda found: f"[{found[0]}]{names.index(found[0])}", plain)
        return {"characters": numbered, "text": text, "pronouns": [], **call.unheard}
    numbers, latest = defaultdict(list), {}
    for label, (start, end) in sorted(marks.items(), key=lambda mark: mark[1]):
        words = plain[start:end]
        if words in names:
            latest[people[names.index(words)]["gender"]] = words
        numbers[words if words in names else latest.get(PRONOUNS.get(words.lower()))].append(int(label))
    return {"characters": [{**one, "mentions": numbers[one["names"][0]]} for one in numbered], **call.unheard}


def in_full(call):
    """`by_titles` is too thin for real prose. This adds each capitalised word, and someone unnamed for all the rest."""
    reply = by_titles(call)
    if call.kind not in ("marked", "inline"):
        return reply
    plain, marks = unmarked(call.passage)
    people, unknown = reply["characters"], {"gender": "unknown"}
    titled = {word for person in people for word in person["names"][0].split()}
    words = sorted(set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b(?!\.)", plain)) - titled)
    if call.kind == "inline":
        ids = {word: number for number, word in enumerate(words, len(people) + 1)}
        rest = len(people)
        mention = r"(\[.*?\])|\b(?:[A-Z]\w*|s?he|him|his|hers?|me|my|mine|\w+self)\b"
        text = re.sub(mention, lambda found: found[1] or f"[{found[0]}]{ids.get(found[0], rest)}", reply["text"])
        more = [
            {"id": rest, "names": [], **unknown},
            *({"id": ids[word], "names": [word], **unknown} for word in words),
        ]
        return reply | {"characters": people + more, "text": text}
    taken, numbers = {number for person in people for number in person["mentions"]}, defaultdict(list)
    for label, (start, end) in marks.items():
        if int(label) not in taken:
            numbers[(plain[start:end],) if plain[start:end] in words else ()].append(int(label))
    more = enumerate(numbers.items(), len(people))
    return reply | {
        "characters": people + [{"id": n, "names": names, "mentions": own, **unknown} for n, (names, own) in more]
    }


def respond(answer, call):
    reply = answer(call)
    return reply if isinstance(reply, Http) else completion(reply)


def batch_results(requests_file, answer=by_titles):
    """The lines of the results file that a batch API would return."""
    for line in requests_file.read_text(encoding="utf-8").splitlines():
        request = json.loads(line)
        reply = respond(answer, Call(request["body"]))
        response = {"status_code": reply.status, "body": reply.body}
        yield json.dumps({"custom_id": request["custom_id"], "response": response, "error": None}) + "\n"


class Server(ThreadingHTTPServer):
    """`with Server(answer) as server:` listens at `server.url`, and keeps every request in `server.calls`."""

    request_queue_size = 128

    def __init__(self, answer=by_titles, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.delay, self.calls = answer, delay, []
        self.closing, self.hung_up = threading.Event(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = ["--model", MODEL, "--api-base", self.url]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def most_at_once(self):
        return max(sum(other.started <= call.started < other.ended for other in self.calls) for call in self.calls)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(body, self.path, {name.lower(): value for name, value in self.headers.items()}, time.time())
        self.server.calls.append(call)
        reply = respond(self.server.answer, call)
        time.sleep(max(0, call.started + self.server.delay - time.time()))
        call.ended = time.time()
        if reply is DROPPED:
            return
        if reply in (ENDLESS_BODY, ENDLESS_HEADER):
            self._trickle(reply.body)
            return
        page = isinstance(reply.body, str)
        data = (reply.body if page else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "text/html" if page else "application/json", "Content-Length": len(data)}
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def _trickle(self, opening):
        try:
            self.wfile.write(opening.encode())
            for _ in range(400):
                if self.server.closing.wait(0.05):
                    break
                self.wfile.write(b" ")
        except OSError:
            self.server.hung_up.set()

    def log_message(self, *arguments):
        pass


@contextmanager
def only_own_servers():
    """Stop any connection to a port that this process did not bind, and any name look-up. Yields what was stopped."""
    own, stopped = set(), []
    bind, connect, look_up = socket.socket.bind, socket.socket.connect, socket.getaddrinfo

    def check(allowed, address):
        if not allowed:
            stopped.append(address)
            raise OSError(f"A test may not reach {address}")

    def binding(self, address):
        bind(self, address)
        own.add(self.getsockname())

    def connecting(self, address):
        check(address in own, address)
        connect(self, address)

    def looking_up(host, *more, **options):
        check(host == "127.0.0.1", host)
        return look_up(host, *more, **options)

    socket.socket.bind, socket.socket.connect, socket.getaddrinfo = binding, connecting, looking_up
    try:
        yield stopped
    finally:
        socket.socket.bind, socket.socket.connect, socket.getaddrinfo = bind, connect, look_up


def fill_cache(folder, name):
    """Work for another process: store a hundred replies."""
    from llmnet.llm.calls.cache import ReplyCache
    from llmnet.llm.calls.request import Reply

    with ReplyCache(folder) as cache:
        for number in range(100):
            cache.put(f"{name}{number}", Reply(model=name, status="answered", content=str(number)))


def spend(llm, die=False):
    """Work for another process: spend a dollar at a time until the budget is gone. Returns when each was in flight."""
    from llmnet.llm.calls.ledger import Ledger, OverBudget

    flights, ledger = [], Ledger(llm)
    with suppress(OverBudget):
        while True:
            with ledger.admit(1, most_cost=1) as ticket:
                if die:
                    os._exit(1)
                ticket.cost, started = 1, time.time()
                time.sleep(0.01)
                flights.append((started, time.time()))
    return flights
