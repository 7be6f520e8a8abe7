"""Imports run one way, including those inside functions."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "llmnet"

LAYERS = [
    {"trees", "errors", "progress", "cores", "annotations", "prompts"},
    {"text", "options", "user_code"},
    {"lang", "pairs", "checking"},
    {"sites"},
    {"cascade", "datasets"},
    {"voices"},
    {"identity"},
    {"corrections"},
    {"cast"},
    {"network", "relations", "places", "llm"},
    {"scenes"},
    {"result", "methods"},
    {"output"},
    {"pipeline"},
    {"evaluation"},
    {"corpus", "training"},
    {"workbench"},
    {"cli"},
    {"__main__", "__init__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def parts():
    return sorted({path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")})


def imports(path):
    """The modules of llmnet that a file imports."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("llmnet."))
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            if node.module == "llmnet":
                yield from (f"llmnet.{alias.name}" for alias in node.names if alias.name in LEVEL)
            elif node.module.startswith("llmnet."):
                yield node.module


@pytest.mark.parametrize("part", parts())
def test_a_part_imports_only_from_lower_layers(part):
    assert part in LEVEL, f"Give {part} a layer"
    paths = sorted((PACKAGE / part).rglob("*.py")) or [PACKAGE / f"{part}.py"]
    upward = [
        f"{path.name} imports {module}"
        for path in paths
        for module in imports(path)
        if (target := module.split(".")[1]) != part
        if LEVEL[target] >= LEVEL[part]
    ]
    assert upward == []


def test_the_call_path_knows_nothing_of_books_or_tasks():
    allowed = ("llmnet.errors", *(f"llmnet.llm.{name}" for name in ("calls", "errors", "settings", "usage")))
    used = {module for path in (PACKAGE / "llm" / "calls").glob("*.py") for module in imports(path)}
    assert {module for module in used if not module.startswith(allowed)} == set()
