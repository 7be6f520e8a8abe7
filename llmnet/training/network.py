"""The bundled model: one encoder and three heads, each exported as a graph of its own."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from llmnet.cascade import inputs
from llmnet.pairs import STAGES
from llmnet.training.dropout import Dropout

WORD = 384
"""The size of a word's vector, as the heads read it."""
SLICES = 12


def _split(x: Tensor, sizes: Sequence[int]) -> Sequence[Tensor]:
    return x.split(list(sizes)) if sizes else [x]


def _in_slices(work: Callable[..., Tensor], *arrays: Tensor) -> Tensor:
    """`work` on rows of arrays. An exported graph takes them a slice at a time, which fits the processor's cache."""
    count, rows = SLICES if torch.onnx.is_in_onnx_export() else 1, arrays[0].shape[0]
    return torch.cat([work(*(x[rows * i // count : rows * (i + 1) // count] for x in arrays)) for i in range(count)])


class Encoder(nn.Module):
    """The lower layers of a pretrained BERT, with an added embedding for letter case and speech."""

    def __init__(self, bert: Any, layers: int) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.embeddings.word_embeddings.weight.requires_grad_(False)
        self.layers = bert.encoder.layer[:layers]
        self.size = bert.config.hidden_size
        self.head_size = self.size // bert.config.num_attention_heads
        self.shapes = nn.Embedding(inputs.SHAPES, self.size)
        self.drop = Dropout(0.1)
        nn.init.zeros_(self.shapes.weight)

    def embed(self, pieces: Tensor, shapes: Tensor, sizes: Sequence[int] = ()) -> Tensor:
        """The first layer's input."""
        positions = torch.cat([torch.ones_like(window).cumsum(0) - 1 for window in _split(pieces, sizes)])
        table = self.embeddings
        x = table.word_embeddings(pieces) + table.position_embeddings(positions) + table.token_type_embeddings.weight[0]
        return self.drop(table.LayerNorm(x + self.shapes(shapes)))

    def attend(self, layer: Any, x: Tensor, sizes: Sequence[int] = ()) -> Tensor:
        """The output of a layer's heads. Written out, this trains in under half the time of torch's fused attention."""
        attention = layer.attention.self
        size = attention.query.out_features

        def heads(project: nn.Linear) -> list[Tensor]:
            return [
                w.view(-1, size // self.head_size, self.head_size).transpose(0, 1) for w in _split(project(x), sizes)
            ]

        windows = zip(heads(attention.query), heads(attention.key), heads(attention.value), strict=True)
        mixed = [((q / self.head_size**0.5) @ k.transpose(1, 2)).softmax(-1) @ v for q, k, v in windows]
        return torch.cat([window.transpose(0, 1).reshape(-1, size) for window in mixed])

    def forward(self, pieces: Tensor, shapes: Tensor, firsts: Tensor, sizes: Sequence[int] = ()) -> Tensor:
        """The words' vectors for one window, or for windows of the given sizes laid end to end with no padding."""
        x = self.embed(pieces, shapes, sizes)
        for layer in self.layers:
            mix, output = layer.attention.output, layer.output
            x = mix.LayerNorm(x + mix.dense(self.attend(layer, x, sizes)))
            x = output.LayerNorm(x + self.drop(output.dense(layer.intermediate(x))))
        return x[firsts]


class Recurrent(nn.Module):
    """A two-way LSTM over rows, added to its input."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, hidden, bidirectional=True)
        self.out = nn.Linear(2 * hidden, size)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.out(self.lstm(x[:, None])[0][:, 0])


class Spans(nn.Module):
    """Carries context across windows, and classifies every span up to `MAX_WIDTH` tokens."""

    def __init__(self, size: int, hidden: int = 128) -> None:
        super().__init__()
        self.project = nn.Identity() if size == WORD else nn.Linear(size, WORD)
        self.context = Recurrent(WORD, 128)
        self.norm = nn.LayerNorm(WORD)
        self.drop = Dropout(0.2)
        self.start, self.end = nn.Linear(WORD, hidden), nn.Linear(WORD, hidden)
        self.width = nn.Parameter(torch.zeros(inputs.MAX_WIDTH, hidden))
        self.out = nn.Linear(hidden, inputs.LOC + 1)
        self.out.bias.data[inputs.NONE] = 6

    def forward(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        words = self.drop(self.norm(self.context(self.drop(self.project(encoded)))))
        return words, self.classify(words)

    def classify(self, words: Tensor) -> Tensor:
        """The scores of each class, for the span at every start and width."""
        lasts = functional.pad(self.end(words), (0, 0, 0, inputs.MAX_WIDTH))

        def scores(firsts: Tensor, ends: Tensor) -> Tensor:
            return self.out(functional.relu(firsts[:, None] + functional.embedding(ends, lasts) + self.width))

        return _in_slices(
            scores, self.start(words), torch.arange(words.shape[0])[:, None] + torch.arange(inputs.MAX_WIDTH)
        )


class SpanVectors(nn.Module):
    """A vector for each span, from its first word, its last word and a weighted mean of its words."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.weight = nn.Linear(WORD, 1)
        self.out = nn.Linear(3 * WORD, size)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        tokens, last = spans[:, :1] + torch.arange(8), spans[:, 1:] - 1
        inside = functional.embedding(torch.minimum(tokens, last), words)
        weights = self.weight(inside).masked_fill((tokens > last)[..., None], -1e4).softmax(1)
        return self.out(torch.cat([inside[:, 0], words[last[:, 0]], (inside * weights).sum(1)], dim=1))


class Links(nn.Module):
    """Scores each mention's antecedents and each quotation's speakers, and reads a mention's gender and number."""

    def __init__(self, size: int = 256, hidden: int = 128) -> None:
        super().__init__()
        self.vectors = SpanVectors(size)
        self.forms = nn.Embedding(inputs.FORMS, size)
        self.context = Recurrent(size, 96)
        self.drop = Dropout(0.2)
        self.row, self.candidate = nn.Linear(size, 2 * hidden), nn.Linear(size, 2 * hidden)
        self.product = nn.Linear(hidden, hidden)
        self.features = nn.Parameter(torch.randn(sum(inputs.FEATURE_SIZES), hidden) * 0.1)
        self.score, self.alone = nn.Linear(hidden, 1), nn.Linear(size, 1)
        self.traits = nn.Linear(size, inputs.PLURAL + 1)
        nn.init.normal_(self.forms.weight, std=0.1)

    def forward(
        self, words: Tensor, spans: Tensor, forms: Tensor, order: Tensor, candidates: Tensor, links: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Scores whose first column stands for no candidate, and the traits' scores."""
        vectors = self.drop(functional.gelu(self.vectors(words, spans) + self.forms(forms)))
        mentions = self.context(vectors[order])
        vectors = torch.cat([mentions, vectors[order.shape[0] :]])
        others, other_factors = self.candidate(mentions).chunk(2, dim=-1)

        def score(row: Tensor, factor: Tensor, chosen: Tensor, *features: Tensor) -> Tensor:
            hidden = row + functional.embedding(chosen, others)
            hidden = hidden + self.product(factor * functional.embedding(chosen, other_factors))
            for feature in features:
                hidden = hidden + functional.embedding(feature, self.features)
            return self.score(functional.relu(hidden))[..., 0]

        rows = self.row(vectors)[:, None].chunk(2, dim=-1)
        scores = _in_slices(score, *rows, candidates.clamp(min=0), *links.unbind(-1)).masked_fill(candidates < 0, -1e4)
        return torch.cat([self.alone(vectors), scores], dim=1), self.traits(mentions)


class Pairs(nn.Module):
    """Labels a person and a place at all four stages, from their vectors and the words around them."""

    def __init__(self, size: int = 96, hidden: int = 192) -> None:
        super().__init__()
        self.person, self.place = SpanVectors(hidden), SpanVectors(hidden)
        self.project = nn.Linear(WORD, size)
        self.positions = nn.Embedding(2 * (2 * inputs.PAIR_REACH + 1), size)
        self.lstm = nn.LSTM(size, size // 2, bidirectional=True)
        self.attention = nn.Linear(size, 3)
        self.around = nn.Linear(3 * size, hidden)
        self.drop = Dropout(0.3)
        self.out = nn.Linear(hidden, sum(map(len, STAGES.values())))
        nn.init.normal_(self.positions.weight, std=0.3)

    def forward(self, words: Tensor, people: Tensor, places: Tensor, tokens: Tensor, positions: Tensor) -> Tensor:
        around = functional.embedding(tokens, self.project(words)) + self.positions(positions).sum(2)
        around = around + self.lstm(around.transpose(0, 1))[0].transpose(0, 1)
        pooled = (self.attention(around).softmax(1).transpose(1, 2) @ around).flatten(1)
        hidden = self.person(words, people) + self.place(words, places) + self.around(self.drop(pooled))
        return self.out(self.drop(functional.gelu(hidden)))


class Network(nn.Module):
    """All the parts that are trained together."""

    def __init__(self, bert: Any, layers: int) -> None:
        super().__init__()
        self.encoder = Encoder(bert, layers)
        self.spans = Spans(self.encoder.size)
        self.links = Links()
        self.pairs = Pairs()
