"""A working copy of what was inferred, in which corrections give things to other people."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

from llmnet.annotations import Gender, Mention, Span
from llmnet.corrections.inferred import Inferred
from llmnet.identity.uses import Use
from llmnet.lang import alias_key
from llmnet.lang.en.names import parse_name
from llmnet.lang.en.pronouns import NARRATOR
from llmnet.voices.model import Person, Told, Unnamed


class Ledger:
    """Whose each node is, and what has been said of each person.

    `uses` are the mentions that give someone an alias, and `bearers` says whom. A node that a correction names is
    `pinned`, and no longer follows what it hangs on. `moves` has the earlier owner of each node that moved.
    """

    def __init__(self, inferred: Inferred) -> None:
        identities, self.inferred = inferred.identities, inferred
        self.owners = list(inferred.nodes.owners)
        self.mentions = dict(enumerate(inferred.nodes.mentions))
        self.narration = list(inferred.voices.narration)
        self.uses = {use.mention: use for use in identities.survey.uses}
        self.bearers: dict[int, Person | None] = dict(zip(self.uses, identities.bearers, strict=True))
        self.by_alias: dict[str, list[int]] = defaultdict(list)
        for node, use in self.uses.items():
            self.by_alias[alias_key(use.alias)].append(node)
        self.pinned: set[int] = set()
        self.moves: dict[int, Person | None] = {}
        self.added: dict[Person, str] = {Unnamed.NARRATOR: NARRATOR}
        self.renamed: dict[Person, str] = {}
        self.genders: dict[Person, Gender] = {}
        self.dropped: dict[Person, str | None] = {}
        """The name by which the user dropped each, or `None` where an LLM did."""
        self.joined: dict[Person, Person] = {}
        self._numbers = count(-1, -1)

    def someone_new(self, name: str = "") -> Person:
        """A person who has nothing yet. Without a name, their aliases will give them one."""
        person = next(self._numbers)
        if name:
            self.added[person] = name
        return person

    def current(self, person: Person) -> Person:
        """Who a person is after the merges so far."""
        while person in self.joined:
            person = self.joined[person]
        return person

    def has_name(self, person: Person) -> bool:
        """Whether a person is neither the unnamed narrator nor a phrase that was taken for no character."""
        return person in self.renamed or (isinstance(person, int) and (person < 0 or person in self.inferred.names))

    def label(self, person: Person | None) -> str:
        """What to call a person in a message."""
        if person is None:
            return "nobody"
        if name := self.renamed.get(person) or self.added.get(person) or self.inferred.names.get(person):
            return name
        return next((alias for alias, _ in self.aliases(person).most_common(1)), "someone")

    def aliases(self, person: Person) -> Counter[str]:
        """The aliases that a person bears, with their uses."""
        return Counter(self.uses[node].alias for node, bearer in self.bearers.items() if bearer == person)

    def add_mention(self, mention: Mention) -> int:
        """The node of a mention that the extractor missed."""
        self.mentions[len(self.owners)] = mention
        self.owners.append(None)
        return len(self.owners) - 1

    def add_use(self, node: int, use: Use | None = None) -> None:
        """Make an alias of a mention's words, in place of any that it gave before."""
        document, mention = self.inferred.document, self.mentions[node]
        if use is None:
            alias, described = document.phrase(mention.start, mention.end), mention.kind != "name"
            alias = alias.lower() if described else alias
            tokens = int(document.token_at(mention.start)), int(document.token_after(mention.end))
            use = Use(alias, parse_name(alias), node, *tokens, proper=not described, described=described)
        if node in self.uses:
            self.by_alias[alias_key(self.uses[node].alias)].remove(node)
        self.uses[node], self.bearers[node] = use, self.owners[node]
        self.by_alias[alias_key(use.alias)].append(node)

    def move(self, nodes: Iterable[int], person: Person | None, *, pin: bool = True, along: bool = True) -> None:
        """Give nodes to a person and, if `along`, all that hangs on them and has not gone its own way."""
        nodes, owners = list(nodes), self.owners
        self.pinned.update(nodes if pin else ())
        waiting, barred = deque(nodes), list[int]()  # those that may be barred wait until what bars them has moved
        while waiting or barred:
            free = bool(waiting)
            node = waiting.popleft() if free else heappop(barred)
            if not free and any(owners[other] == person for other in self.inferred.others[node]):
                continue
            if (before := owners[node]) == person:
                continue
            owners[node] = person
            self.moves.setdefault(node, before)
            for other in self.inferred.hanging.get(node, ()) if along else ():
                if other not in self.pinned and (before is None or owners[other] in (before, None)):
                    if person is not None and self.inferred.others.get(other):
                        heappush(barred, other)
                    else:
                        waiting.append(other)

    def give(self, nodes: Sequence[int], person: Person | None, *, pin: bool = True) -> None:
        """Move nodes, and with them the aliases that they give."""
        self.bearers.update((node, person) for node in nodes if node in self.uses)
        self.move([node for node in nodes if pin or node not in self.pinned], person, pin=pin)

    def join(self, person: Person, main: Person) -> None:
        """Make all that is one person's another's, with whatever was said of them that was not said of the other."""
        self.joined[person] = main
        self.move([node for node, owner in enumerate(self.owners) if owner == person], main, pin=False, along=False)
        self.bearers.update([(node, main) for node, bearer in self.bearers.items() if bearer == person])
        self.narration = [replace(told, narrator=main) if told.narrator == person else told for told in self.narration]
        for said in (self.renamed, self.genders, self.dropped):
            if person in said:
                said.setdefault(main, said.pop(person))  # type: ignore[arg-type]

    def narrate(self, span: Span, person: Person | None) -> None:
        """Make a person the narrator of a span. The "I"s in it are moved apart from this."""
        document, (start, end) = self.inferred.document, span
        parts = [Told(start, end, person)] if person is not None else []
        for told in self.narration:
            parts += [replace(told, end=min(told.end, start)), replace(told, start=max(told.start, end))]
        self.narration, last = [], -1
        for told in sorted(parts, key=lambda told: told.start):
            first, after = int(document.token_at(told.start)), int(document.token_after(told.end))
            if told.start < told.end and first < after:
                start, end = document.offsets(first, after)
                if first <= last and self.narration[-1].narrator == told.narrator:
                    start = self.narration.pop().start
                self.narration.append(Told(start, end, told.narrator))
                last = after
