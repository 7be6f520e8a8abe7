"""The bundled model: one encoder and three heads, each exported as a graph of its own."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from llmnet.cascade import inputs
from llmnet.pairs import STAGES
from llmnet.training.dropout import Dropout

WORD = 384
"""The size of a word's vector, as the heads read it."""


class Encoder(nn.Module):
    """The lower layers of a pretrained BERT, with an added embedding for letter case and speech."""

    def __init__(self, bert: Any, layers: int) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.embeddings.word_embeddings.weight.requires_grad_(False)
        self.layers = bert.encoder.layer[:layers]
        self.size, self.heads = bert.config.hidden_size, bert.config.num_attention_heads
        self.shapes = nn.Embedding(inputs.SHAPES, self.size)
        self.drop = Dropout(0.1)
        nn.init.zeros_(self.shapes.weight)

    def _attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        """Written out, since on a CPU this trains in less than half the time of torch's fused attention."""
        width = self.size // self.heads
        query, key, value = (x.view(-1, self.heads, width).transpose(0, 1) for x in (query / width**0.5, key, value))
        return ((query @ key.transpose(1, 2)).softmax(-1) @ value).transpose(0, 1).reshape(-1, self.size)

    def forward(self, pieces: Tensor, shapes: Tensor, firsts: Tensor, sizes: Sequence[int] = ()) -> Tensor:
        """The words' vectors for one window, or for windows of the given sizes laid end to end with no padding."""

        def split(x: Tensor) -> Sequence[Tensor]:
            return x.split(list(sizes)) if sizes else [x]

        positions = torch.cat([torch.ones_like(window).cumsum(0) - 1 for window in split(pieces)])
        table = self.embeddings
        x = table.word_embeddings(pieces) + table.position_embeddings(positions) + table.token_type_embeddings.weight[0]
        x = self.drop(table.LayerNorm(x + self.shapes(shapes)))
        for layer in self.layers:
            attention, mix, output = layer.attention.self, layer.attention.output, layer.output
            parts = (split(project(x)) for project in (attention.query, attention.key, attention.value))
            attended = torch.cat([self._attend(*window) for window in zip(*parts, strict=True)])
            x = mix.LayerNorm(x + mix.dense(attended))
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
        ends = torch.arange(words.shape[0])[:, None] + torch.arange(inputs.MAX_WIDTH)
        last = functional.embedding(ends, functional.pad(self.end(words), (0, 0, 0, inputs.MAX_WIDTH)))
        return words, self.out(functional.relu(self.start(words)[:, None] + last + self.width))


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
        row, row_factor = self.row(vectors)[:, None].chunk(2, dim=-1)
        chosen = candidates.clamp(min=0)
        other, other_factor = (functional.embedding(chosen, x) for x in self.candidate(mentions).chunk(2, dim=-1))
        hidden = row + other + self.product(row_factor * other_factor)
        for feature in links.unbind(-1):
            hidden = hidden + functional.embedding(feature, self.features)
        scores = self.score(functional.relu(hidden))[..., 0].masked_fill(candidates < 0, -1e4)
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
