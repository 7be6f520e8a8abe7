"""`report.html`: one page that holds its own data, styles and scripts, and may load nothing else."""

import base64
import hashlib
import json
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from llmnet import __version__
from llmnet.corrections.model import Corrections
from llmnet.output.report_data import report_data
from llmnet.result import Result

ASSETS = Path(__file__).parent / "assets"
_MODULES = (
    "book",
    "state",
    "parts",
    "layout",
    "graph",
    "network",
    "castfile",
    "corrections",
    "panel",
    "tables",
    "reader",
    "main",
)
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def write_report(result: Result, path: Path) -> None:
    """Write the interactive report. The same result always gives the same bytes."""
    style = _asset("page.css") + _asset("report.css")
    library = f"/*\n{_asset('vendor/d3.LICENSE')}*/\n{_asset('vendor/d3.min.js')}"
    # Modules cannot import each other inside one file, so they are joined into one, each after those that it needs.
    script = _MODULE_SYNTAX.sub("", "\n".join(_asset(f"{name}.js") for name in _MODULES))
    data = report_data(result)
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
    page = environment.get_template("report.html.jinja").render(
        result=result,
        version=__version__,
        corrected=result.corrections != Corrections(),
        placed=bool(data["placements"]),
        policy=f"default-src 'none'; script-src {_allow(library)} {_allow(script)}; style-src {_allow(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=style,
        library=library,
        script=script,
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    Path(path).write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _allow(source: str) -> str:
    """The content security policy's name for an inline script or stylesheet."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
