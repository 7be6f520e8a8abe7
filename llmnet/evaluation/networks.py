"""Gold labels, casts and results as the networks that the measures compare."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from llmnet.annotations import Mention, Span
from llmnet.cast.model import Cast, Character
from llmnet.datasets.litbank import Excerpt
from llmnet.datasets.litbank_gold import Gold
from llmnet.evaluation.measures import Network, Vertex, make_network, network_scores
from llmnet.network import Weights, cooccurrences
from llmnet.options import BuildOptions
from llmnet.result import Result
from llmnet.text.document import Chapter, Document, Layout


def make_vertex(aliases: Iterable[str], mentions: int, spans: Iterable[Span] = ()) -> Vertex:
    """A vertex whose aliases are spelt as `Document.phrase` spells them, wherever they come from."""
    plain = (" ".join(alias.replace("_", "").replace("’", "'").split()) for alias in aliases)
    return Vertex(frozenset(unicodedata.normalize("NFC", alias) for alias in plain if alias), mentions, tuple(spans))


def cast_network(document: Document, characters: Sequence[Character], options: BuildOptions | None) -> Network:
    """The co-occurrence network of some characters."""
    return _network(characters, cooccurrences(document, characters, options))


def result_network(result: Result) -> Network:
    """The network that a user gets."""
    return _network(result.cast.characters, result.weights)


def span_network(
    excerpt: Excerpt, characters: Iterable[tuple[Iterable[str], Iterable[Span]]], options: BuildOptions | None
) -> Network:
    """The network of characters given as aliases and mention offsets, counted over LitBank's own tokens."""
    cast = [
        Character(str(number), "", tuple(aliases), "unknown", tuple(Mention(*s, "nominal") for s in sorted(at)))
        for number, (aliases, at) in enumerate(characters)
    ]
    return cast_network(_as_labelled(excerpt), cast, options)


def gold_network(gold: Gold, options: BuildOptions | None = None) -> Network:
    """An excerpt's gold network, under the options' window."""
    chains = [[(mention.start, mention.end) for mention in chain] for chain in gold.characters]
    aliases = [{gold.excerpt.text[start:end] for start, end in chain if (start, end) in gold.names} for chain in chains]
    return span_network(gold.excerpt, zip(aliases, chains, strict=True), options)


def score_cast(document: Document, cast: Cast, gold: Gold, options: BuildOptions | None = None) -> dict[str, float]:
    """The nine network measures of a cast, where `document` is `parse_text(gold.excerpt.text)`."""
    return network_scores(cast_network(document, cast.characters, options), gold_network(gold, options))


def _network(characters: Sequence[Character], weights: Weights) -> Network:
    vertices = {
        c.id: make_vertex(c.aliases, len(c.mentions), ((m.start, m.end) for m in c.mentions)) for c in characters
    }
    return make_network(vertices, ((one, other, weight) for (one, other), weight in weights.items()))


def _as_labelled(excerpt: Excerpt) -> Document:
    """The excerpt as one chapter of LitBank's tokens and sentences, so that no gold depends on llmnet's reading."""
    text = excerpt.text
    starts, ends = np.array(excerpt.tokens).T
    sentences = list(accumulate((line.count(" ") + 1 for line in text.rstrip("\n").split("\n")), initial=0))
    layout = Layout(excerpt.id, (Chapter(1, "", 0, len(text)),), ())
    words = [text[start:end] for start, end in excerpt.tokens]
    return Document(text, layout, words, starts, ends, np.array(sentences[:-1]), np.array([0]), ())
