"""The forms by which names are matched and identified, in any language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=100_000)
def alias_key(alias: str) -> str:
    """The form by which names are matched: case, accents, full stops and spacing do not count.

    >>> alias_key("MR.  Brontë")
    'mr bronte'
    """
    letters = "".join(c for c in unicodedata.normalize("NFKD", alias) if not unicodedata.combining(c))
    return " ".join(re.sub(r"[._]", " ", letters.casefold()).replace("’", "'").replace(" '", "'").split())


def slug(name: str) -> str:
    """A readable id, such as `emma-woodhouse`."""
    return "-".join(re.findall(r"[^\W_]+", alias_key(name).replace("'", ""))) or "unnamed"


def unique_ids(names: Iterable[str]) -> list[str]:
    """An id for each name. Later bearers of a name get a number."""
    ids: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for base in map(slug, names):
        candidate = base
        while candidate in ids:
            uses[base] += 1
            candidate = f"{base}-{uses[base] + 1}"
        ids[candidate] = None
    return list(ids)
