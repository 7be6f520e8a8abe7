"""The systems that a benchmark can compare, from the words that name them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from llmnet import user_code
from llmnet.errors import UsageError
from llmnet.llm.settings import LLMSettings, Prompt
from llmnet.methods import Extractor, has_positions
from llmnet.options import Rules

LOCAL = ("cascade", "cascade+no-coref", "cascade+paper", "cascade+paper+no-coref")
BY_LLM: dict[str, tuple[str, Prompt | None]] = {
    "llm-coref": ("llm-coref", "inline"),
    "llm-coref-marked": ("llm-coref", "marked"),
    "llm-e2e": ("llm-e2e", None),
    "hybrid": ("hybrid", None),
}
"""Each system's method and prompt. `llm-coref` is the published method, whose prompt is `inline`."""

_VARIANTS = {
    "cascade": ("paper", "no-coref", "gold-names", "gold-chains"),
    "gold": ("paper", "no-coref"),
    **dict.fromkeys(BY_LLM, ("paper",)),
}


@dataclass(frozen=True)
class System:
    """A way to get from a text to its cast. `method` is one of llmnet's, `gold` for the gold labels, or a function."""

    name: str
    method: str | Extractor = "cascade"
    llm: LLMSettings | None = None
    rules: Rules = "default"
    coref: bool = True
    gold_names: bool = False
    gold_chains: bool = False

    @property
    def needs_gold(self) -> bool:
        return self.method == "gold" or self.gold_names or self.gold_chains


def parse_systems(names: Sequence[str], llms: Sequence[LLMSettings] = ()) -> list[System]:
    """The systems called, for instance, `cascade+paper`. One that needs an LLM is repeated for each of `llms`.

    >>> [(system.rules, system.coref) for system in parse_systems(["cascade,cascade+paper+no-coref"])]
    [('default', True), ('paper', False)]
    """
    named = [_parse(name) for name in dict.fromkeys(part.strip() for given in names for part in given.split(","))]
    asking = [system for system in named if system.method in BY_LLM]
    if asking and not llms:
        raise UsageError(f"{asking[0].name} needs an LLM. Name one with --model PROVIDER/NAME.")
    if llms and not asking:
        raise UsageError(f"None of these systems uses --model. Add one of {', '.join(BY_LLM)} with --system.")
    return [s for s in named if s not in asking] + [_with_llm(s, llm) for llm, s in product(llms, asking)]


def load_extractor(address: str) -> System:
    """A user's function from a `Document` to `Annotations`, at `FILE.py:NAME` or `MODULE:NAME`."""
    home, _, name = address.rpartition(":")
    return System(f"{Path(home).stem if home.endswith('.py') else home}:{name}", user_code.load_extractor(address))


def check_for_novels(systems: Sequence[System]) -> None:
    """Refuse the systems that cannot be scored on whole novels."""
    for system in systems:
        if system.needs_gold or not has_positions(system.method):
            lack = "whole novels have no gold names or chains" if system.needs_gold else "it locates no mentions"
            raise UsageError(f"{system.name} cannot be scored here: {lack}. Use llmnet bench litbank.")


def against_baseline(names: Sequence[str], baseline: str | None) -> list[tuple[str, str]]:
    """Every other system paired with the baseline: the first one, or the one whose name starts with these words."""
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two systems are called {repeated[0]}. Give each once, or rename a file.")
    fitting = [name for name in names if name == baseline] or [n for n in names if n.startswith(f"{baseline} ")]
    if baseline is not None and not fitting:
        raise UsageError(f"The baseline {baseline} is not in this run. Choose from: {'; '.join(names)}.")
    chosen = (fitting or names)[0]
    return [(name, chosen) for name in names if name != chosen]


def _parse(name: str) -> System:
    method, *variants = name.split("+")
    if method not in _VARIANTS:
        raise UsageError(f"There is no system called {method!r}. Choose from {', '.join(_VARIANTS)}.")
    if unknown := [variant for variant in variants if variant not in _VARIANTS[method]]:
        raise UsageError(f"{method} has no variant +{unknown[0]}. It takes +{', +'.join(_VARIANTS[method])}.")
    if {"no-coref", "gold-chains"} <= set(variants):
        raise UsageError(f"{name} both drops coreference and replaces it. Keep +no-coref or +gold-chains.")
    return System(
        name,
        method,
        rules="paper" if "paper" in variants else "default",
        coref="no-coref" not in variants,
        gold_names="gold-names" in variants,
        gold_chains="gold-chains" in variants,
    )


def _with_llm(system: System, llm: LLMSettings) -> System:
    name = system.name
    if system.method == "llm-coref" and llm.prompt == "marked":
        name = name.replace("llm-coref", "llm-coref-marked")
    method, prompt = BY_LLM[name.partition("+")[0]]
    name += f" {llm.model}" + (f" ({llm.prompts})" if llm.prompts else "")
    return replace(system, name=name, method=method, llm=llm.model_copy(update={"prompt": prompt}))
