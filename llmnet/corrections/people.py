"""Whom a name in a correction means."""

from collections import Counter
from collections.abc import Sequence

from llmnet.corrections.file import narrator_of
from llmnet.corrections.ledger import Ledger
from llmnet.corrections.model import BY_OFFSET, Entry, is_record
from llmnet.lang import alias_key
from llmnet.lang.en.names import meant_keys
from llmnet.voices.model import Person

USUAL = 0.9
"""The share of a name's uses from which it addresses its usual bearer beyond doubt."""


class People:
    """Finds people in a ledger. An entry may use a name that a later one brings in."""

    def __init__(self, ledger: Ledger, entries: Sequence[Entry]) -> None:
        self.ledger = ledger
        self.declared: dict[str, Person] = {}
        """Those whom `new` brought in. Their names go before any alias."""
        self.renamed: dict[str, Person] = {}
        renames = [pair for entry in entries if entry.section == "rename" for pair in entry.data.items()]
        self._old_names = {alias_key(new): old for old, new in renames}
        records = [entry.data for entry in entries if entry.section in ("assign", "speaker", "narrator")]
        targets = [r.get("new") or r.get("to") for r in records if isinstance(r, dict)]
        self._coming = {alias_key(name): name for name in targets if name}
        given = [r.get(key) for r in records if isinstance(r, dict) for key in ("to", "addressee")]
        given += [narrator_of(e) for e in entries if e.section == "narrator" and not is_record(e.data)]
        self._recipients = {alias_key(name) for name in given if name}
        self._shown = {alias_key(name): person for person, name in reversed(list(ledger.inferred.names.items()))}

    def uses(self, name: str) -> list[int]:
        """The uses of an alias, or of the nearest form of it that the book has."""
        return next((self.ledger.by_alias[key] for key in meant_keys(name) if self.ledger.by_alias.get(key)), [])

    def bearers(self, name: str) -> list[tuple[Person, int]]:
        """Who bears an alias how often. Uses that were given away count only where no others are left."""
        ledger = self.ledger
        uses = [node for node in self.uses(name) if ledger.bearers[node] is not None]
        left = [node for node in uses if node not in ledger.pinned] or uses
        return Counter(bearer for node in left if (bearer := ledger.bearers[node]) is not None).most_common()

    def is_alias(self, name: str) -> bool:
        """Whether a name addresses someone as an alias of theirs, and not as one that a correction gave."""
        key = alias_key(name)
        given = key in self.renamed or key in self._old_names
        return key not in self.declared and bool(self.ledger.by_alias.get(key) or (not given and self.uses(name)))

    def find(self, name: str, *, renamed: bool = True) -> Person | None:
        """The person whom a name means now."""
        ledger, key = self.ledger, alias_key(name)
        if found := BY_OFFSET.fullmatch(name):
            start = int(found[1])
            made = (node for node in reversed(ledger.mentions) if ledger.mentions[node].start == start)
            node = ledger.inferred.starts[start] if start in ledger.inferred.starts else next(made, None)
            return None if node is None else ledger.owners[node]
        if self.is_alias(name) and (bearers := self.bearers(name)):
            return bearers[0][0]
        added = {alias_key(own): person for person, own in ledger.added.items()}
        for known in (self.declared, self.renamed, added, self._shown):
            if key in known:
                return ledger.current(known[key])
        if renamed and key in self._old_names:
            return self.find(self._old_names[key], renamed=False)
        if bearers := self.bearers(name):
            return bearers[0][0]
        return self._titled(key) if key in self._recipients else None

    def _titled(self, key: str) -> Person | None:
        """The only man who bears a name after a title. What is given to "Lockwood" is meant for Mr. Lockwood."""
        ledger, words = self.ledger, tuple(key.split())
        uses = (node for node, use in ledger.uses.items() if use.name.words == words and use.name.gender != "female")
        bearers = {ledger.bearers[node] for node in uses} - {None}
        return bearers.pop() if len(bearers) == 1 else None

    def is_named(self, name: str) -> bool:
        """Whether a name means someone and, if it does so by an offset, the mention there is one of their aliases."""
        found = BY_OFFSET.fullmatch(name)
        is_use = not found or self.ledger.inferred.starts.get(int(found[1])) in self.ledger.uses
        return is_use and self.find(name) is not None

    def expected(self, name: str) -> Person | None:
        """Like `find`, but someone who was taken for no character becomes one, and so does anyone yet to come."""
        if (person := self.find(name)) is not None:
            return person
        name = self._old_names.get(alias_key(name), name)
        if alias_key(name) in self._coming and not BY_OFFSET.fullmatch(name):
            return self.ledger.someone_new(self._coming[alias_key(name)])
        self._revive(name)
        return self.find(name)

    def _revive(self, name: str) -> None:
        ledger, keys = self.ledger, meant_keys(name)
        passed_over = ledger.inferred.identities.passed_over
        for person in sorted({bearer for use, bearer, _ in passed_over if alias_key(use.alias) in keys}):
            own = [(use, mention) for use, bearer, mention in passed_over if bearer == person]
            own = [(use, mention) for use, mention in own if use.mention not in ledger.uses]
            for use, mention in own:
                ledger.mentions[use.mention] = mention
                ledger.add_use(use.mention, use)
            ledger.give([use.mention for use, _ in own], person, pin=False)

    def declare(self, name: str) -> Person:
        """Someone new under a name, though it be another's alias. The same name gives the same person again."""
        key = alias_key(name)
        if key not in self.declared:
            added = (person for person, own in self.ledger.added.items() if alias_key(own) == key)
            early = next((person for person in added if isinstance(person, int)), None)
            self.declared[key] = self.ledger.someone_new(name) if early is None else early
        return self.ledger.current(self.declared[key])

    def rivals(self, name: str, beside: Sequence[str] = ()) -> list[Person]:
        """An alias's bearers, if it is much used for a second one, or at all for one whom a name `beside` it means."""
        bearers = self.bearers(name) if self.is_alias(name) else []
        others = {person for person, _ in bearers[1:]}
        usual = others and bearers[0][1] >= USUAL * sum(uses for _, uses in bearers)
        return [] if not others or (usual and others.isdisjoint(map(self.find, beside))) else [p for p, _ in bearers]

    def other_alias(self, person: Person, name: str) -> str:
        """A name for one bearer of a shared alias."""
        others = (alias for alias, _ in self.ledger.aliases(person).most_common())
        return next((alias for alias in others if alias_key(alias) != alias_key(name)), self.ledger.label(person))
