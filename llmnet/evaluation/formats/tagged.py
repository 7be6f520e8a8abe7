"""A text in another tool's tokens, with its characters."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from llmnet.annotations import Span
from llmnet.datasets.litbank import Excerpt
from llmnet.datasets.litbank_gold import name_within
from llmnet.errors import LlmnetError
from llmnet.evaluation.measures import Network
from llmnet.evaluation.networks import span_network
from llmnet.llm.reading.align import Words, align
from llmnet.options import BuildOptions

_LEAST_SHARED = 0.8


@dataclass(frozen=True)
class Chain:
    """A character's mentions, and those that are names, as token indices with the end excluded."""

    mentions: Sequence[Span]
    names: Sequence[Span]


@dataclass(frozen=True)
class Tagged:
    """Each word comes with the space that follows it, if any."""

    words: Sequence[str]
    chains: Sequence[Chain]

    def network(self, options: BuildOptions | None = None) -> Network:
        """The co-occurrence network, counted over the tool's own tokens."""
        return self._on(*self._as_excerpt(), options)

    def network_on(self, excerpt: Excerpt, options: BuildOptions) -> Network:
        """The network over a labelled excerpt's tokens. The two are aligned by their words, however each was split."""
        own, spans = self._as_excerpt()
        ours, theirs = Words.of(own.text), Words.of(excerpt.text)
        aligned = align(theirs.forms, ours.forms)
        if len(aligned) < _LEAST_SHARED * len(theirs.forms):
            raise LlmnetError(f"The predictions for {excerpt.id} are of another text. Run the tool on that excerpt.")
        starts = {ours.spans[one][0]: theirs.spans[other][0] for one, other in aligned.items()}
        ends = {ours.spans[one][1]: theirs.spans[other][1] for one, other in aligned.items()}

        def moved(start: int, end: int) -> Span | None:
            first = next((starts[offset] for offset in range(start, end) if offset in starts), None)
            last = next((offset for offset in range(end, start, -1) if offset in ends), None)
            if first is None or last is None or first >= ends[last]:
                return None
            stop = own.text[last:end] == "." and excerpt.text.startswith(".", ends[last])  # as in "Mr. B."
            return first, ends[last] + stop

        return self._on(excerpt, {key: new for key, span in spans.items() if (new := moved(*span))}, options)

    def _as_excerpt(self) -> tuple[Excerpt, dict[Span, Span]]:
        """The text, and the offsets in it of each mention and name."""
        starts = accumulate(map(len, self.words), initial=0)
        tokens = tuple((start, start + len(word.rstrip())) for start, word in zip(starts, self.words, strict=False))
        spans = (span for chain in self.chains for span in (*chain.mentions, *self._names(chain)))
        offsets = {(first, last): (tokens[first][0], tokens[last - 1][1]) for first, last in spans}
        return Excerpt("", "train", "".join(self.words), tokens, (), ()), offsets

    def _names(self, chain: Chain) -> list[Span]:
        """Names as the gold has them, with no leading "the" and nothing after a comma."""
        inner = ((first, *name_within([w.rstrip() for w in self.words[first:last]])) for first, last in chain.names)
        return [(first + start, first + end) for first, start, end in inner if start < end]

    def _on(self, excerpt: Excerpt, offsets: dict[Span, Span], options: BuildOptions | None) -> Network:
        def placed(spans: Sequence[Span]) -> set[Span]:
            return {offsets[span] for span in spans if span in offsets}

        characters = (({excerpt.text[a:b] for a, b in placed(self._names(c))}, placed(c.mentions)) for c in self.chains)
        return span_network(excerpt, characters, options)
