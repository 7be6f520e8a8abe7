"""Who each mention is and who says what, before any correction."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from llmnet.annotations import Annotations, Gender, Span
from llmnet.corrections.hanging import Hanging, Nodes, find_hanging, find_others
from llmnet.identity.naming import by_span
from llmnet.identity.resolver import Identities
from llmnet.lang import alias_key
from llmnet.sites import find_phrases
from llmnet.text.document import Document
from llmnet.voices.model import Person, Voices


@dataclass(frozen=True, eq=False)
class Inferred:
    """The result of inference, which is slow and never sees a correction. The indexes are made on first use."""

    annotations: Annotations
    identities: Identities
    voices: Voices
    names: Mapping[Person, str]
    genders: Mapping[Person, Gender]
    by_kin: frozenset[int] = frozenset()
    _occurrences: dict[str, list[Span]] = field(default_factory=dict, repr=False)

    @property
    def document(self) -> Document:
        return self.identities.survey.document

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(self.identities.survey.sites.mentions, self.voices)

    @cached_property
    def hanging(self) -> Hanging:
        """What follows each node when it is given to someone else."""
        return find_hanging(self.identities.survey, self.annotations, self.nodes)

    @cached_property
    def others(self) -> Mapping[int, Sequence[int]]:
        """The nodes to whose owners each mention never follows."""
        return find_others(self.identities.survey, self.nodes)

    @cached_property
    def spans(self) -> dict[Span, int]:
        """The mention with each span, and each name by the spans that an extractor may have given it."""
        found = {(m.start, m.end): use.mention for use, _, m in self.identities.passed_over}
        return found | by_span(self.document, self.nodes.mentions)

    @cached_property
    def starts(self) -> dict[int, int]:
        """The mention at each start. Of "her" and "her father" it is the shorter."""
        found = {start: index for (start, _), index in self.spans.items()}
        return found | {mention.start: index for index, mention in reversed(list(enumerate(self.nodes.mentions)))}

    @cached_property
    def phrases(self) -> dict[str, list[int]]:
        """The mentions of one person, by the key of their words."""
        found, text = defaultdict(list), self.document.text
        for index, mention in enumerate(self.nodes.mentions):
            if not mention.plural and mention.end - mention.start < 80:
                found[alias_key(text[mention.start : mention.end])].append(index)
        return dict(found)

    def prepare(self) -> None:
        """Make the indexes now, so that the first correction is as quick as the rest."""
        _ = self.hanging, self.others, self.starts, self.phrases

    def occurrences(self, phrase: str) -> list[Span]:
        """The token spans of some words, whether or not a mention was found there."""
        if phrase not in self._occurrences:
            forms = [phrase, phrase.lower()] if alias_key(phrase).startswith("the ") else [phrase]
            self._occurrences[phrase] = [(start, end) for start, end, _ in find_phrases(self.document.words, forms)]
        return self._occurrences[phrase]
