"""`report.html`: one page that holds its own data, styles and scripts, and may load nothing else."""

import base64
import hashlib
import json
import re
from graphlib import TopologicalSorter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from llmnet import __version__
from llmnet.corrections.model import Corrections
from llmnet.output.report_data import report_data
from llmnet.output.views import view_folders
from llmnet.result import Result

ASSETS = Path(__file__).parent / "assets"
_IMPORTED = re.compile(r'^import [^;]*"\./([^"]+)";', re.MULTILINE)
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def write_report(result: Result, path: Path) -> None:
    """Write the interactive report. The same result always gives the same bytes."""
    folders = view_folders()
    sheets = [sheet for folder in (ASSETS, *folders) for sheet in sorted(folder.glob("*.css"))]
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    library = f"/*\n{_asset('vendor/d3.LICENSE')}*/\n{_asset('vendor/d3.min.js')}"
    *shared, main = _modules(ASSETS)
    script = "".join([*shared, *(f"{{\n{''.join(_modules(folder))}}}\n" for folder in folders), main])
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


def _modules(folder: Path) -> list[str]:
    """Modules cannot import each other inside one file, so they are joined into one, each after those that it needs."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.js"))}
    order = TopologicalSorter({name: _IMPORTED.findall(source) for name, source in sources.items()}).static_order()
    return [_MODULE_SYNTAX.sub("", sources[name]) for name in order]


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _allow(source: str) -> str:
    """The content security policy's name for an inline script or stylesheet."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
