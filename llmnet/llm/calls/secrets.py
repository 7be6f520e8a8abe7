"""Keeping keys, and tokens in a server's address, out of all that is shown or stored."""

import hashlib
import os
import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_ADDRESS_NAME = re.compile(r"_(?:BASE_URL|API_BASE)$")
_KEY_LIKE = r"\bsk-[\w*.-]{6,}|(?<=key=)[^\s&\"'\\]+|(?<=Bearer )[\w.-]{8,}|(?<=://)[^/\s@\"]+(?=@)"
_USUAL_PART = re.compile(
    r"v\d{1,2}(?:(?:alpha|beta)\d?)?|api|openai|anthropic|gemini|ollama|chat|completions|deployments|engines|models"
    r"|inference|compatible-mode|hidden-[0-9a-f]{12}"
)
_ADDRESS = re.compile(r"(\w+://)?(?:[^/]*@)?([^/?#]*)(.*)", re.DOTALL)
_SHORTEST = 6
"""A shorter string occurs in a reply by chance."""
_LONGEST_WORD = 20


def public_address(address: str) -> str:
    """An address that is safe to publish. Any unusual part of its path may be a token, so a hash stands for it.

    The result is its own public address, and so names the same cached replies.

    >>> public_address("https://example.org/s3cret/v1")
    'https://example.org/hidden-1ec1c26b50d5/v1'
    """
    scheme, host, path = _ADDRESS.findall(address)[0]
    return scheme + host + "/".join(map(_public_part, path.split("/")))


def _public_part(part: str) -> str:
    if not part or _USUAL_PART.fullmatch(part):
        return part
    return f"hidden-{hashlib.sha256(part.encode(errors='replace')).hexdigest()[:12]}"


def tokens_in(address: str) -> list[str]:
    """What a server could repeat of the hidden parts of its address."""
    path = urlsplit(address).path
    hidden = [part for part in path.split("/") if _public_part(part) != part]
    pieces = {piece for part in hidden for piece in (part, unquote(part), *re.split("[=:;]", part))}
    return [piece for piece in pieces if len(piece) >= _SHORTEST] + [f"/{part}/" for part in hidden]


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """A server's message without the given secrets, those of the environment, or anything that looks like a key."""
    return _pattern([*secrets, *_in_environment()]).sub("[key]", text)


def redact_answer(text: str, secrets: Iterable[str] = (), prompt: str = "") -> str:
    """The same for a model's answer, which must keep the book's words even where one is also someone's password.

    >>> redact_answer("The Cup-Bearer Ganymede sent Bearer a1b2c3d4")
    'The Cup-Bearer Ganymede sent Bearer [key]'
    """
    own = [secret for secret in secrets if len(secret) >= _SHORTEST]

    def hidden(found: re.Match[str]) -> str:
        could_be_words = not (found[0] in own or len(found[0]) > _LONGEST_WORD or re.search(r"\d", found[0]))
        return found[0] if could_be_words or found[0] in prompt else "[key]"

    return _pattern([*own, *_in_environment()]).sub(hidden, text)


def _in_environment() -> list[str]:
    variables = os.environ.items()
    keys = [value.strip() for name, value in variables if _SECRET_NAME.search(name) and len(value.strip()) >= 8]
    return keys + [token for name, value in variables if _ADDRESS_NAME.search(name) for token in tokens_in(value)]


def _pattern(secrets: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(set(filter(None, secrets)), key=lambda secret: (-len(secret), secret))
    return re.compile("|".join([*("".join(map(_spellings, secret)) for secret in longest_first), _KEY_LIKE]))


def _spellings(sign: str) -> str:
    """A sign as it is, and as JSON or a URL escapes it."""
    return rf"(?:\\?{re.escape(sign)}|(?i:\\u{ord(sign):04x}|%{ord(sign):02x}))"
