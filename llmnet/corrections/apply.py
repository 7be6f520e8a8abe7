"""Applies entries to a ledger: one function for each section."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from llmnet.annotations import Span
from llmnet.corrections import selecting
from llmnet.corrections.chapters import misread_number
from llmnet.corrections.file import narrator_of
from llmnet.corrections.ledger import Ledger
from llmnet.corrections.model import BY_OFFSET, Entry, flattened, is_record
from llmnet.corrections.people import People
from llmnet.lang import alias_key
from llmnet.lang.en.names import Name, compatible
from llmnet.sites import find_phrases
from llmnet.voices.model import Person


@dataclass
class Step:
    """One entry as it is applied. `found` has whom its names meant, and `done` says what it did besides `moves`."""

    entry: Entry
    people: People
    found: dict[str, Person] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    shared: dict[str, list[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    done: str = ""
    remark: str = ""
    moves: list[tuple[int, Person | None, Person | None]] = field(default_factory=list)
    labels: dict[Person | None, str] = field(default_factory=dict)
    """What those in `moves` were called then."""

    @property
    def ledger(self) -> Ledger:
        return self.people.ledger

    @property
    def spans(self) -> list[Span]:
        return self.entry.selector.spans(self.ledger.inferred.document)

    def note_rivals(self, name: str, beside: Sequence[str] = ()) -> bool:
        """Whether several people bear a name, which the user is then told."""
        if rivals := self.people.rivals(name, beside):
            self.shared[name] = [self.people.other_alias(person, name) for person in rivals]
        return bool(rivals)

    def person(self, name: str, *, add: bool = False, revive: bool = True) -> Person | None:
        """Whom a name means. A user who names someone whom an LLM dropped has them back."""
        person = self.people.expected(name) if revive else self.people.find(name)
        if person is None and add and not BY_OFFSET.fullmatch(name):
            person = self.ledger.someone_new(name)
        if person is None:
            self.unknown.append(name)
            return None
        if self.entry.section not in ("merge", "split"):
            self.note_rivals(name)
        if self.entry.line and self.entry.section != "drop" and self.ledger.dropped.get(person, "") is None:
            del self.ledger.dropped[person]
            self.done = f"{self.ledger.label(person)}, whom the LLM dropped, is kept"
        self.found[name] = person
        return person

    def target(self) -> Person | None:
        """Whom `to` or `new` means."""
        data = self.entry.data
        if "new" in data:
            person = self.found[data["new"]] = self.people.declare(data["new"])
            return person
        return self.person(data["to"], add=True, revive=False) if data["to"] else None

    def holders(self) -> list[Person | None]:
        """Those whose speeches or narration are selected. If they are unknown, it is someone who has none."""
        selector = self.entry.selector
        found = [self.person(name, revive=False) for name in filter(None, (*selector.names, selector.holder))]
        return [self.ledger.someone_new() if person is None else person for person in found]


def _merge(step: Step) -> None:
    """An alias that several people bear brings its own uses, and none of its bearers."""
    ledger, people, names = step.ledger, step.people, step.entry.data
    found = {name: person for name in names if (person := step.person(name)) is not None}
    clear = [person for name, person in found.items() if not step.note_rivals(name, names)]
    if not (members := list(dict.fromkeys(clear or list(found.values())[:1]))):
        return
    uses = [node for name in found if people.is_alias(name) for node in people.uses(name)]
    sizes = Counter(ledger.owners)
    main = max(members, key=lambda person: (ledger.has_name(person), sizes[person]))
    if others := [person for person in members if person != main]:
        step.done = f"{' and '.join(map(ledger.label, others))} joined {ledger.label(main)}"
    step.labels = {person: ledger.label(person) for person in members}
    for person in others:
        ledger.join(person, main)
    ledger.give([node for node in uses if node not in ledger.pinned or ledger.owners[node] == main], main, pin=False)


def _likeness(name: Name, other: Name) -> tuple[bool, int, bool]:
    return compatible(name, other), len(set(name.words) & set(other.words)), name.titles == other.titles


def _split(step: Step) -> None:
    """Each side gets a person of its own. A shared bearer's other aliases go with the side most like them."""
    ledger, people = step.ledger, step.people
    names = [name for name in flattened(step.entry.data) if not BY_OFFSET.fullmatch(name)]
    known = [name for name in names if step.person(name) is not None and people.uses(name)]
    sides = [[name for name in flattened([side]) if name in known] for side in step.entry.data]
    others = [people.find(name) for name in flattened(step.entry.data) if name not in known and people.is_named(name)]
    if any([*others, *map(step.found.get, known)].count(person) > 1 for person in others):
        step.faults.append("A `split` parts only the book's own aliases. To part these, use `assign` with `new`.")
    uses = {side[0]: [node for name in side for node in people.uses(name)] for side in sides if side}
    sharing: dict[Person, list[str]] = defaultdict(list)
    for name in sorted(uses, key=lambda name: -len(uses[name])):
        sharing[step.found[name]].append(name)
    listed, parts = {node for own in uses.values() for node in own}, []
    for person, names in sharing.items():
        given = {name: ledger.someone_new() if number else person for number, name in enumerate(names)}
        forms = {name: {ledger.uses[node].name for node in uses[name]} for name in names}
        rest: dict[Name, list[int]] = defaultdict(list)
        for node in (node for node, bearer in ledger.bearers.items() if bearer == person and node not in listed):
            rest[ledger.uses[node].name].append(node)
        for form, nodes in rest.items():
            uses[max(names, key=lambda name: max(_likeness(form, own) for own in forms[name]))] += nodes
        for name in names:
            ledger.give(uses[name], given[name], pin=False)
        step.found |= given
        parts += list(given.values()) if len(names) > 1 else []
    step.found |= {name: step.found[side[0]] for side in sides for name in side}
    if parts:
        step.done = "split into " + " and ".join(
            f"[{', '.join(a for a, _ in ledger.aliases(p).most_common())}]" for p in parts
        )


def _rename(step: Step) -> None:
    ((old, new),) = step.entry.data.items()
    if (person := step.person(old)) is not None:
        if (before := step.ledger.label(person)) != new:
            step.done = f"{before} is now called {new}"
        step.ledger.renamed[person] = new
        step.people.renamed[alias_key(new)] = person


def _gender(step: Step) -> None:
    ((name, gender),) = step.entry.data.items()
    if (person := step.person(name)) is not None:
        if step.ledger.genders.get(person, step.ledger.inferred.genders.get(person)) != gender:
            step.done = f"the gender of {step.ledger.label(person)} is now {gender}"
        step.ledger.genders[person] = gender


def _drop(step: Step) -> None:
    ledger = step.ledger
    if (person := step.person(step.entry.data)) is not None:
        if person not in ledger.dropped:
            step.done = f"{ledger.label(person)} is dropped"
        ledger.dropped[person] = ledger.dropped.get(person) or (step.entry.data if step.entry.line else None)


def _missed(step: Step, what: str) -> None:
    inferred, at = step.ledger.inferred, step.entry.selector.at
    if step.unknown:
        return
    if inferred.annotations.graphs is not None and (at or step.entry.section == "speaker"):
        step.faults.append("This has no effect, since LLM-E2E gives no positions.")
    elif at and what == "mention":
        near = min(inferred.starts, key=lambda start: (abs(start - at[0]), start), default=None)
        hint = "" if near is None else f" The nearest starts at {near}."
        step.faults.append(f"No mention of a character starts at {at[0]}, so it has no effect.{hint}")
    else:
        hints = (misread_number(inferred.document.layout, typed) for typed in step.entry.selector.chapters)
        step.faults.append(f"No {what} was found there, so this has no effect.{next(filter(None, hints), '')}")


def _mentions(step: Step) -> None:
    ((start, name),) = step.entry.data.items()
    if (node := selecting.mention_at(step.ledger, start, None)) is None:
        _missed(step, "mention")
    elif (person := step.person(name, add=True) if name else None) is not None or not name:
        step.ledger.move([node], person)


def _assign(step: Step) -> None:
    ledger, selector, spans = step.ledger, step.entry.selector, step.spans
    holder = step.person(selector.holder, revive=False) if selector.holder else None
    person = None if "into" in step.entry.data else step.target()
    if step.unknown:
        return
    nodes, longer = list[int](), list[int]()
    if selector.at:
        longer = [node for node in [selecting.mention_at(ledger, *selector.at)] if node is not None]
    for name in () if selector.at else selector.names:
        own, more = selecting.named_mentions(step.people, name, spans, add=holder is None)
        nodes, longer = nodes + own, longer + more
        if not own and not more and len(selector.names) > 1:
            step.faults.append(f"“{name}” was not found there, so the name has no effect.")
    if not selector.at and not selector.names:
        nodes = [node for node, mention in ledger.mentions.items() if selecting.holds(spans, mention.start)]
        nodes = [node for node in nodes if ledger.owners[node] is not None]
    nodes, longer = ([node for node in own if holder in (None, ledger.owners[node])] for own in (nodes, longer))
    if "into" in step.entry.data:
        nodes = [node for node in (*nodes, *longer) if _cut(step, node)]
    elif selector.at or selector.names:
        for node in nodes:
            if node not in ledger.uses and ledger.mentions[node].kind != "pronoun":
                ledger.add_use(node)
        ledger.give(nodes, person)
        ledger.move(longer, person)
    else:
        _hand_over(step, nodes, holder, person)
    if not nodes and not longer and not step.done and not ledger.moves:
        step.faults.clear()
        _missed(step, "mention" if selector.at else "such mention")
    elif not ledger.moves and step.entry.data.get("to") and not selector.at:
        step.remark = "To make a second character of them, write `new` in place of `to`."


def _hand_over(step: Step, mentions: list[int], holder: Person | None, person: Person | None) -> None:
    """All that someone has in some stretches changes hands, and nothing outside them."""
    ledger, spans, nodes = step.ledger, step.spans, step.ledger.inferred.nodes
    lines = [n for n, line in enumerate(ledger.inferred.voices.lines) if selecting.holds(spans, line.start)]
    roles = [node for line in lines for node in (nodes.speaker(line), nodes.addressee(line))]
    roles = [node for node in roles if ledger.owners[node] == holder]
    ledger.move([*mentions, *roles], person, pin=False, along=False)
    ledger.give([node for node in mentions if node in ledger.uses], person)
    for span in selecting.narrated_by(ledger, spans, [holder]):
        ledger.narrate(span, person)


def _cut(step: Step, node: int) -> bool:
    """Cut a mention into the names that ran together in it. What hangs on it stays with its owner's name, if any."""
    ledger, document, whole = step.ledger, step.ledger.inferred.document, step.ledger.mentions[node]
    first, after = int(document.token_at(whole.start)), int(document.token_after(whole.end))
    parts = list(find_phrases(document.words[first:after], step.entry.data["into"]))
    if not parts or parts[0][:2] == (0, after - first) or ledger.inferred.annotations.graphs is not None:
        return False
    people = [step.person(name, add=True, revive=False) for _, _, name in parts]
    kept = people.index(ledger.owners[node]) if ledger.owners[node] in people else 0
    for number, ((low, high, _), person) in enumerate(zip(parts, people, strict=True)):
        start, end = document.offsets(first + low, first + high)
        mention = replace(whole, start=start, end=end, kind="name", plural=False)
        own = node if number == kept else ledger.add_mention(mention)
        ledger.mentions[own] = mention
        ledger.add_use(own)
        ledger.give([own], person)
    step.done = f"“{document.phrase(whole.start, whole.end)}” is cut into {' and '.join(name for *_, name in parts)}"
    return True


def _speaker(step: Step) -> None:
    ledger, data, nodes = step.ledger, step.entry.data, step.ledger.inferred.nodes
    if not (lines := selecting.lines_of(ledger, step.entry.selector, step.holders())):
        return _missed(step, "quotation or letter")
    if "to" in data or "new" in data:
        person = step.target()
        if step.unknown:
            return None
        speakers = {nodes.speaker(line): ledger.owners[nodes.speaker(line)] for line in lines}
        for line in lines:  # a turn that was read the wrong way round
            if person is not None and ledger.owners[nodes.addressee(line)] == person:
                ledger.move([nodes.addressee(line)], speakers[nodes.speaker(line)], pin=False)
        ledger.move(selecting.pronoun_tags(ledger, lines), person, pin=False, along=False)
        ledger.move(speakers, person)
    if "addressee" in data:
        hearer = step.person(data["addressee"], add=True, revive=False) if data["addressee"] else None
        ledger.move(() if step.unknown else map(nodes.addressee, lines), hearer)
    return None


def _narrator(step: Step) -> None:
    ledger, entry, spans = step.ledger, step.entry, step.spans
    if holders := step.holders():
        spans = selecting.narrated_by(ledger, spans, holders)
    if not spans:
        return _missed(step, "such narration")
    person = step.target() if is_record(entry.data) else step.person(narrator_of(entry), add=True)
    if step.unknown:
        return None
    before = list(ledger.narration)
    for span in spans:
        ledger.narrate(span, person)
    ledger.move([node for node in selecting.narrating(ledger, spans) if node not in ledger.pinned], person, pin=False)
    if ledger.narration != before:
        step.done = f"{ledger.label(person)} narrates there"
    told = [
        line for line in ledger.inferred.voices.lines if line.kind != "speech" and selecting.holds(spans, line.start)
    ]
    if 2 * sum(line.end - line.start for line in told) > sum(end - start for start, end in spans):
        step.remark = "Most of that stretch is a letter or a tale, which `speaker` gives to someone else."
    return None


_SECTIONS: dict[str, Callable[[Step], Any]] = {
    "split": _split,
    "merge": _merge,
    "rename": _rename,
    "gender": _gender,
    "drop": _drop,
    "narrator": _narrator,
    "mentions": _mentions,
    "assign": _assign,
    "speaker": _speaker,
}


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """The entries about people. One with a selector's fields keeps its place; between those, they go by section."""
    rank, keys, run = {section: number for number, section in enumerate(_SECTIONS)}, [], 0
    entries = [entry for entry in entries if entry.section in _SECTIONS]
    for entry in entries:
        placed = entry.section in ("assign", "speaker") or (entry.section == "narrator" and is_record(entry.data))
        keys.append((run + placed, rank[entry.section]))
        run += 2 * placed
    return [entry for _, entry in sorted(zip(keys, entries, strict=True), key=lambda pair: pair[0])]


def apply(people: People, entries: Sequence[Entry], vetoes: Sequence[Entry] = ()) -> list[Step]:
    """Apply entries that are `in_order`. The `vetoes` among them do no more than stop a decision of the LLM."""
    ledger, steps = people.ledger, [Step(entry, people) for entry in entries]
    known: set[Person | None] = set(ledger.added)
    for step in steps:
        ledger.moves = {}
        if step.entry in vetoes:
            step.done = "the LLM's decision is overruled"
        else:
            _SECTIONS[step.entry.section](step)
        step.moves = [(node, was, ledger.owners[node]) for node, was in ledger.moves.items()]
        step.moves = [(node, before, after) for node, before, after in step.moves if before != after]
        involved = {person for _, before, after in step.moves for person in (before, after)}
        step.labels = {person: ledger.label(person) for person in involved} | step.labels
        step.labels |= {person: f"{ledger.label(person)} (new)" for person in (involved & ledger.added.keys()) - known}
        known |= involved
    return steps
