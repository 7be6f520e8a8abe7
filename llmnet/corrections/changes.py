"""Says what each entry did, and where another entry undid it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from llmnet.corrections.apply import Step
from llmnet.corrections.model import Change, flattened
from llmnet.lang import alias_key
from llmnet.voices.model import Person, Unnamed

_SOURCES = 4


def _counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


def _amounts(step: Step, nodes: Collection[int]) -> tuple[int, int, int]:
    """The mentions among some nodes, the speakers, and the addressees."""
    numbering = step.ledger.inferred.nodes
    mentions = sum(node in step.ledger.mentions for node in nodes)
    speeches = sum(numbering.speaker(0) <= node < numbering.addressee(0) for node in nodes)
    return mentions, speeches, len(nodes) - mentions - speeches


def _moved(step: Step) -> Iterator[str]:
    for person in dict.fromkeys(after for _, _, after in step.moves):
        own = {node: before for node, before, after in step.moves if after == person}
        mentions, speeches, addressed = _amounts(step, own)
        parts = [_counted(mentions, "mention", "mentions")] * bool(mentions)
        parts += [_counted(speeches, "speech", "speeches")] * bool(speeches)
        parts = parts or [f"the addressee of {_counted(addressed, 'speech', 'speeches')}"]
        sources = [step.labels[before] for before, _ in Counter(own.values()).most_common()]
        listed = ", ".join(sources[:_SOURCES]) + " and others" * (len(sources) > _SOURCES)
        yield f"{' and '.join(parts)} went from {listed} to {step.labels[person]}"


def _faults(step: Step, names: Mapping[Person, str], later: Sequence[Step]) -> Iterator[str]:
    """What the finished cast, whose characters have `names`, does not bear out."""
    ledger, entry = step.ledger, step.entry
    found = {name: ledger.current(person) for name, person in step.found.items()}
    for name, bearers in step.shared.items():
        merged = entry.section == "merge"
        effect = "The merge moves that name alone, and joins none of them" if merged else "The first was taken"
        listed = ", ".join(f"“{bearer}”" for bearer in bearers)
        yield f"“{name}” has several bearers: {listed}. {effect}. To mean one of them, use a name of their own."
    if entry.section == "split":
        for one, other in combinations([next(flattened([side])) for side in entry.data], 2):
            if one in found and found[one] == found.get(other) and step.found[one] != step.found[other]:
                yield f"“{one}” and “{other}” are split here, but a `merge` joins them again through other aliases."
    for name, person in found.items() if entry.section not in ("drop", "merge", "split") else ():
        cause, said = ledger.dropped.get(person), ledger.renamed if entry.section == "rename" else ledger.genders
        if cause and alias_key(cause) not in map(alias_key, (name, ledger.label(person))):
            yield f"“{name}” was dropped with “{cause}”. If they are not the same, add a `split` of the two."
        elif cause or entry.section not in ("rename", "gender"):
            continue
        elif person is Unnamed.NARRATOR and person not in names:
            yield f"No narrator without a name was found, so this `{entry.section}` has no effect."
        elif said[person] != entry.data[name]:
            # To change one's mind further down is no fault.
            if not any(alias_key(entry.data[name]) in map(alias_key, other.found) for other in later):
                yield f"Another `{entry.section}` for the same character makes “{name}” {said[person]}. Keep one."
        elif said is ledger.renamed and step.done and list(names.values()).count(said[person]) > 1:
            yield f"Two characters are now called “{said[person]}”. If they are one person, use `merge`."


def seems_idle(step: Step, names: Mapping[Person, str]) -> bool:
    """Whether nothing that an entry did shows in the finished cast. Only leaving the entry out makes that certain."""
    ledger, section = step.ledger, step.entry.section
    found = {name: ledger.current(person) for name, person in step.found.items()}
    if section == "drop":
        return not step.done or all(person not in ledger.inferred.names for person in found.values())
    if section in ("rename", "gender"):
        said = ledger.renamed if section == "rename" else ledger.genders
        return not step.done or any(p not in names or said[p] != step.entry.data[name] for name, p in found.items())

    def shown(person: Person | None) -> Person | None:
        person = None if person is None else ledger.current(person)
        return person if person in names else None

    stands = (shown(ledger.owners[node]) == shown(after) != shown(before) for node, before, after in step.moves)
    if section == "merge":
        return not step.moves or not any(person in names for person in found.values())
    return not any(stands) and (bool(step.moves) or not step.done or not any(p in names for p in found.values()))


def describe_changes(steps: Sequence[Step], names: Mapping[Person, str], idle: Collection[int]) -> Iterator[Change]:
    """What each step did. `idle` has the indices of those without which the cast is the same."""
    for number, step in enumerate(steps):
        faults = (*step.faults, *_faults(step, names, steps[number + 1 :]))
        if number in idle:
            undone = step.done or step.moves
            why = "the cast is the same without it" if undone else "it was already so"
            text = "No effect." if step.faults or step.unknown else f"No effect: {why}. {step.remark}"
            yield Change(step.entry, text.strip(), effective=False, faults=faults, unknown=tuple(step.unknown))
        else:
            text = "; ".join(filter(None, [step.done, *_moved(step)])) or "keeps things as they are"
            text = f"{text[0].upper()}{text[1:]}. {step.remark}".strip()
            mentions, speeches, _ = _amounts(step, {node for node, _, _ in step.moves})
            yield Change(step.entry, text, mentions, speeches, True, faults, tuple(step.unknown))
