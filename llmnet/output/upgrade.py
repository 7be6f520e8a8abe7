"""Tells a user when a newer llmnet finds another main cast than the one that their folder shows."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from llmnet import __version__
from llmnet.cast.model import Character
from llmnet.lang import alias_key

MAIN_CHARACTERS = 20
_ALIASES_EACH, _CHANGES_NAMED = 3, 6


def upgrade_notices(folder: Path, version: str, characters: Sequence[Character]) -> list[str]:
    """A notice if `version`, which last wrote the folder, is another and had other people among the main ones."""
    table = folder / "characters.csv"
    if version == __version__ or not table.is_file():
        return []
    rows = csv.DictReader(table.read_text(encoding="utf-8-sig", errors="replace").splitlines())
    before = {
        row["id"]: (row["name"], row["aliases"].split("|"))
        for row in rows
        if row.get("id") and row.get("name") and row.get("aliases")
    }
    now = {character.id: (character.name, character.aliases) for character in characters if character.aliases}
    changes = list(dict.fromkeys(_changes(list(before.values()), list(now.values())))) if before else []
    if not changes:
        return []
    more = f"; and {len(changes) - _CHANGES_NAMED} more" if len(changes) > _CHANGES_NAMED else ""
    listed = "; ".join(changes[:_CHANGES_NAMED]) + more
    return [f"The main cast differs from that of llmnet {version}, which wrote this folder: {listed}. Check review.md."]


def _changes(before: Sequence[tuple[str, Sequence[str]]], now: Sequence[tuple[str, Sequence[str]]]) -> Iterator[str]:
    for these, those, absent, regrouped in (before, now, "is gone", "apart"), (now, before, "is new", "one person"):
        bearers: dict[str, set[int]] = {}
        for number, (_, aliases) in enumerate(those):
            for alias in aliases:
                bearers.setdefault(alias_key(alias), set()).add(number)
        for name, aliases in these[:MAIN_CHARACTERS]:
            known = [alias for alias in aliases if alias_key(alias) in bearers][:_ALIASES_EACH]
            if not known:
                yield f"“{name}” {absent}"
            for alias in known[1:]:
                if bearers[alias_key(alias)].isdisjoint(bearers[alias_key(known[0])]):
                    yield f"“{known[0]}” and “{alias}” are now {regrouped}"
