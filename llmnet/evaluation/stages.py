"""Names and chains: the gold ones, putting them in a stage's place, and scoring a system's own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mode

from llmnet.annotations import Annotations, Mention, Span
from llmnet.cast.model import Character
from llmnet.datasets.litbank_gold import Gold, name_within
from llmnet.evaluation.coreference import coreference_scores
from llmnet.evaluation.measures import precision_recall_f1
from llmnet.lang.en.pronouns import PRONOUN_GENDER, person_of

NAME_MEASURES = ("name_precision", "name_recall", "name_F1")


@dataclass(frozen=True)
class Labels:
    """What the first two stages give: the spans of names, and chains of person mentions, singletons included."""

    names: tuple[Span, ...]
    chains: tuple[tuple[Span, ...], ...]


def gold_labels(gold: Gold) -> Labels:
    """The gold names and the chains of people. A mention such as "the Lord Chancellor" is narrowed to its name."""
    people = {mention.chain for mention in gold.excerpt.mentions if mention.entity == "PER"}
    mentions = [mention for mention in gold.excerpt.mentions if mention.chain in people]
    unclaimed = set(gold.names) - {(mention.start, mention.end) for mention in mentions}
    chain_of = {}
    for mention in mentions:
        words = gold.excerpt.text[mention.start : mention.end].split(" ")
        first, last = name_within(words)
        name = mention.start + first * len("the "), mention.start + len(" ".join(words[:last]))
        chain_of[name if name in unclaimed else (mention.start, mention.end)] = mention.chain
    alone = {name: ~number for number, name in enumerate(gold.names)}
    return Labels(gold.names, _chains(alone | chain_of))


def labels_of(annotations: Annotations, characters: Sequence[Character] = ()) -> Labels:
    """A system's names and chains. A pronoun in no chain joins the largest chain of the character it was given to."""
    chain_of = {(m.start, m.end): ~i if m.chain is None else m.chain for i, m in enumerate(annotations.mentions)}
    for character in characters:
        own = [chain_of[m.start, m.end] for m in character.mentions if (m.start, m.end) in chain_of]
        loose = [(m.start, m.end) for m in character.mentions if m.chain is None and m.kind == "pronoun"]
        chain_of |= dict.fromkeys(loose, mode(own)) if loose else {}
    return Labels(tuple((m.start, m.end) for m in annotations.mentions if m.kind == "name"), _chains(chain_of))


def as_annotations(text: str, labels: Labels) -> Annotations:
    """Labels in the form that an extractor gives. A name outside every chain stays unlinked."""
    chain_of = {span: number for number, chain in enumerate(labels.chains) for span in chain}
    names = set(labels.names)

    def mention(span: Span) -> Mention:
        if span in names:
            return Mention(*span, "name", chain_of.get(span))
        person = person_of(text[slice(*span)])
        gender = PRONOUN_GENDER.get(person, "unknown")
        return Mention(*span, "pronoun" if person else "nominal", chain_of[span], gender, person in ("we", "they"))

    return Annotations(tuple(map(mention, sorted(names | chain_of.keys()))))


def gold_annotations(gold: Gold) -> Annotations:
    """What a perfect name recogniser and coreference resolver would hand to unification."""
    return as_annotations(gold.excerpt.text, gold_labels(gold))


def with_gold_chains(annotations: Annotations, gold: Gold) -> Annotations:
    """A system's names in the gold chains. A name with other bounds stands for the gold name that ends with it."""
    names, labels = labels_of(annotations).names, gold_labels(gold)
    ending_at = {name[1]: name for name in names}
    chains = [tuple(ending_at.get(s[1], s) if s in gold.names else s for s in chain) for chain in labels.chains]
    mentions = as_annotations(gold.excerpt.text, Labels(names, tuple(chains))).mentions
    return replace(annotations, mentions=mentions, weak_chains=False)


def names_only(annotations: Annotations) -> Annotations:
    """Annotations as they would be without coreference."""
    return replace(
        annotations, mentions=tuple(replace(m, chain=None) for m in annotations.mentions if m.kind == "name")
    )


def task_scores(predicted: Labels, gold: Labels, *, coref: bool = True) -> dict[str, float]:
    """Precision, recall and F1 of the names' exact spans, and the F1 of each coreference score."""
    right = len(set(predicted.names) & set(gold.names))
    names = precision_recall_f1(right, len(predicted.names), right, len(gold.names))
    chains = coreference_scores(predicted.chains, gold.chains) if coref else {}
    return dict(zip(NAME_MEASURES, names, strict=True)) | {name: scores[2] for name, scores in chains.items()}


def _chains(chain_of: dict[Span, int]) -> tuple[tuple[Span, ...], ...]:
    chains = defaultdict(list)
    for span in sorted(chain_of):
        chains[chain_of[span]].append(span)
    return tuple(map(tuple, chains.values()))
