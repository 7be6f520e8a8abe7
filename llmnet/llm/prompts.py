"""The prompt templates: the bundled ones, or a user's edited copies."""

import hashlib
import traceback
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import SandboxedEnvironment

from llmnet.errors import LlmnetError, UsageError
from llmnet.text.decoding import decode

BUNDLED = Path(str(files("llmnet.prompts")))
SUFFIX = ".txt"


@dataclass(frozen=True)
class Purpose:
    """What a prompt is for, the variables that it must use, and those that it may."""

    summary: str
    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()


PROMPTS = {
    "marked": Purpose("LLM-Coref: group the numbered mentions by character", ("passage",)),
    "inline": Purpose("LLM-Coref: repeat the passage with its mentions wrapped", ("passage",)),
    "e2e": Purpose("LLM-E2E: give the passage's graph", ("passage",), ("context", "window", "unit")),
    "hybrid": Purpose("Hybrid: review the cast", ("cast",), ("narration",)),
    "spatial": Purpose("Places: label pairs of a person and a place", ("passage", "pairs")),
}
_SAMPLE = {"window": 32, "unit": "tokens"}
_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)


@dataclass(frozen=True)
class Template:
    """A checked template. Line ends and trailing blanks, which editors change unasked, are not part of it."""

    name: str
    path: Path
    source: str
    compiled: jinja2.Template

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    def fill(self, **values: object) -> str:
        """The prompt. The values are inserted as they are, and never read as a template."""
        try:
            return self.compiled.render(values)
        except Exception as error:
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"
            ]
            raise _broken(self.path, lines[-1] if lines else 1, str(error)) from None


def load_template(name: str, folder: Path | None = None) -> Template:
    """A prompt from `folder`, or the bundled one if the folder has no copy of it. A broken one is refused."""
    path = template_path(name, folder)
    saved = decode(path.read_bytes(), path, "utf-8" if path.parent == BUNDLED else None)
    source = "".join(f"{line.rstrip()}\n" for line in saved.rstrip().split("\n"))
    purpose = PROMPTS[name]
    variables = (*purpose.needed, *purpose.optional)
    try:
        tree = _JINJA.parse(source)
        used = meta.find_undeclared_variables(tree)
        template = Template(name, path, source, _JINJA.from_string(source))
    except jinja2.TemplateSyntaxError as error:
        raise _broken(path, error.lineno, error.message or "bad syntax") from None
    for node in tree.find_all(nodes.Name):
        if node.name in used and node.name not in variables:
            raise _broken(path, node.lineno, f"there is no variable {node.name}, only {', '.join(variables)}")
    sample = template.fill(**{variable: _SAMPLE.get(variable, f"<<{variable}>>") for variable in variables})
    for variable in purpose.needed:
        if f"<<{variable}>>" not in sample:
            raise _broken(path, source.rstrip().count("\n") + 1, f"it ends without having shown {{{{ {variable} }}}}")
    return template


def template_path(name: str, folder: Path | None = None) -> Path:
    """The file that a prompt comes from."""
    if name not in PROMPTS:
        raise UsageError(f"There is no prompt called {name}. Choose from {', '.join(PROMPTS)}.")
    if folder is None:
        return BUNDLED / f"{name}{SUFFIX}"
    folder = folder.expanduser()
    copies = {known: path for known in PROMPTS if (path := folder / f"{known}{SUFFIX}").is_file()}
    if not copies:
        raise UsageError(f"{folder} holds no prompt, such as marked{SUFFIX}. Fill it: llmnet prompts copy {folder}")
    return copies.get(name) or template_path(name)


def copy_templates(folder: Path) -> list[Path]:
    """Copy the bundled prompts for editing, and return the new files. A file that is already there is kept."""
    folder.mkdir(parents=True, exist_ok=True)
    new = [path for name in PROMPTS if not (path := folder / f"{name}{SUFFIX}").exists()]
    for path in new:
        path.write_bytes((BUNDLED / path.name).read_bytes())
    return new


def _broken(path: Path, line: int | None, cause: str) -> LlmnetError:
    return LlmnetError(
        f"{path}, line {line}: {cause.rstrip('.')}. Mend the template, or delete it to use the bundled one."
    )
