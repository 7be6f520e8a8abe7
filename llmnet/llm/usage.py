"""What LLM calls used and cost."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens and US dollars. A cost is `None` where the model's price is unknown.

    `requests` counts the replies that this run received, and `cache_hits` those it found stored. The `cached_` fields
    say what the latter took when they were made. `dropped_` fields count what did not fit the passage.
    """

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    cache_hits: int = 0
    cached_input_tokens: int = 0
    cached_output_tokens: int = 0
    cached_cost: float | None = 0.0
    dropped_names: int = 0
    dropped_numbers: int = 0
    dropped_edges: int = 0
    dropped_rows: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return Usage(*(None if None in pair else pair[0] + pair[1] for pair in pairs))  # type: ignore[arg-type]

    @property
    def total_tokens(self) -> int:
        """The tokens behind a result, whenever they were paid for."""
        return self.input_tokens + self.output_tokens + self.cached_input_tokens + self.cached_output_tokens

    @property
    def total_cost(self) -> float | None:
        """The cost of a result, whenever it was paid."""
        return None if self.cost is None or self.cached_cost is None else self.cost + self.cached_cost

    def __str__(self) -> str:
        line = (
            f"{counted(self.requests, 'request')}, {self.input_tokens:,} input and {self.output_tokens:,} output "
            f"tokens, cost {dollars(self.cost)}; {counted(self.cache_hits, 'cache hit')}."
        )
        dropped = {
            "name": self.dropped_names,
            "number": self.dropped_numbers,
            "edge": self.dropped_edges,
            "row": self.dropped_rows,
        }
        if misfits := [counted(count, noun) for noun, count in dropped.items() if count]:
            line += f" Dropped for not fitting the text: {', '.join(misfits)}."
        return line


def dollars(cost: float | None) -> str:
    """A cost for people to read."""
    return "unknown" if cost is None else f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def counted(count: int, noun: str) -> str:
    """A number with its noun, in the plural if need be."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
