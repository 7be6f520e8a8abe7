"""The words that show a name to be a ship's."""

from collections.abc import Sequence

_VESSELS = frozenset(
    "barque boat brig brigantine cruiser cutter frigate launch liner lugger packet schooner ship sloop steamer "
    "steamship vessel whaler yacht".split()
)
_PARTS = frozenset("bow bows cabin captain crew deck decks hold hull mate skipper stern".split())


def follows_ship_words(before: Sequence[str]) -> bool:
    """Whether the words before a name, in lower case, are such as "aboard the", "the schooner" or "the deck of the".

    >>> follows_ship_words(["went", "on", "board", "the"]), follows_ship_words(["the", "captain", "and", "the"])
    (True, False)
    """
    *_, second, first = "", "", *(before[:-1] if before[-1:] == ["the"] else before)
    has_article = before[-1:] == ["the"]
    if first in ("aboard", "board") or (second, first) in (("board", "of"), ("aboard", "of")):
        return has_article
    return (first in _VESSELS and not has_article) or (has_article and first == "of" and second in _PARTS)
