"""A prompt's Jinja template, checked before anything is sent."""

import hashlib
import traceback
from dataclasses import dataclass
from pathlib import Path

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import SandboxedEnvironment

from llmnet.errors import LlmnetError

_SAMPLE = {"window": 32, "unit": "tokens"}
_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)


@dataclass(frozen=True)
class Variables:
    """The variables that a template must show, and those that it may."""

    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()


@dataclass(frozen=True)
class Template:
    """A checked template. Line ends and trailing blanks, which editors change unasked, are not part of it."""

    where: Path | str
    source: str
    compiled: jinja2.Template
    used: frozenset[str]
    given: str = ""
    """What a user's task puts into every prompt, and so counts for the hash."""

    @property
    def sha256(self) -> str:
        return hashlib.sha256((self.source + self.given).encode()).hexdigest()

    def fill(self, **values: object) -> str:
        """The prompt. The values are inserted as they are, and never read as a template."""
        try:
            return self.compiled.render(values)
        except Exception as error:
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"
            ]
            raise _broken(self.where, lines[-1] if lines else 1, str(error)) from None


def parse_template(text: str, where: Path | str, variables: Variables) -> Template:
    """The template in a text that came from `where`. A broken one is refused."""
    source = "".join(f"{line.rstrip()}\n" for line in text.rstrip().split("\n"))
    known = (*variables.needed, *variables.optional)
    try:
        tree = _JINJA.parse(source)
        used = meta.find_undeclared_variables(tree)
        template = Template(where, source, _JINJA.from_string(source), frozenset(used))
    except jinja2.TemplateSyntaxError as error:
        raise _broken(where, error.lineno, error.message or "bad syntax") from None
    for node in tree.find_all(nodes.Name):
        if node.name in used and node.name not in known:
            raise _broken(where, node.lineno, f"there is no variable {node.name}, only {', '.join(known)}")
    sample = template.fill(**{variable: _SAMPLE.get(variable, f"<<{variable}>>") for variable in known})
    for variable in variables.needed:
        if f"<<{variable}>>" not in sample:
            raise _broken(where, source.rstrip().count("\n") + 1, f"it ends without having shown {{{{ {variable} }}}}")
    return template


def _broken(where: Path | str, line: int | None, cause: str) -> LlmnetError:
    return LlmnetError(f"{where}, line {line}: {cause.rstrip('.')}. Mend the template.")
