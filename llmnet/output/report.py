"""`report.html`: one page that holds its own data, styles and scripts, and may load nothing else."""

import base64
import hashlib
import json
import re
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from llmnet import __version__
from llmnet.output.method import made_by, references, what_a_weight_counts
from llmnet.output.report_data import book_data, report_data
from llmnet.output.views import view_folders
from llmnet.result import Result

ASSETS = Path(__file__).parent / "assets"
_IMPORTED = re.compile(r'^import [^;]*"\./([^"]+)";', re.MULTILINE)
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def write_report(result: Result, path: Path, *, in_corpus: bool = False) -> None:
    """Write the interactive report. The same result always gives the same bytes."""
    page = render_report(result, report_data(result), in_corpus=in_corpus)
    Path(path).write_text(page, encoding="utf-8", errors="replace", newline="\n")


def render_report(result: Result, data: dict[str, Any], *, in_corpus: bool = False, live: Path | None = None) -> str:
    """The page. `live` is a folder of further scripts and styles, which may talk to the server that sent it."""
    folders = [*filter(None, [live]), *view_folders()]
    sheets = [sheet for folder in (ASSETS, *folders) for sheet in sorted(folder.glob("*.css"))]
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    library = f"/*\n{_asset('vendor/d3.LICENSE')}*/\n{_asset('vendor/d3.min.js')}"
    *shared, main = _modules(ASSETS)
    script = "".join([*shared, *(f"{{\n{''.join(_modules(folder))}}}\n" for folder in folders), main])
    data = book_data(result.document) | data
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
    return environment.get_template("report.html.jinja").render(
        result=result,
        version=__version__,
        made=made_by(result),
        counts=what_a_weight_counts(result),
        references=references(result),
        in_corpus=in_corpus,
        live=bool(live),
        chapters=data["chapters"],
        placed=bool(data["placements"]),
        policy=f"default-src 'none'; script-src {_allow(library)} {_allow(script)}; style-src {_allow(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if live else ""),
        style=style,
        library=library,
        script=script,
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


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
