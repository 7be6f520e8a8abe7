"""Word's DOCX, by way of the HTML that mammoth makes of it."""

import io
import zipfile
from dataclasses import replace
from xml.parsers.expat import ExpatError

from llmnet.text.decoding import decode
from llmnet.text.formats.archive import Archive, BrokenError
from llmnet.text.formats.html import read_html
from llmnet.text.formats.trees import checked
from llmnet.text.source import Source

_MAX_TAGS = 1_000_000  # mammoth takes about half a kilobyte for each
_STYLES = "\n".join(
    [
        "p[style-name='Title'] => p.titlepage:fresh",
        "p[style-name='Subtitle'] => h6:fresh",
        "p[style-name^='toc'] => p.toc:fresh",
        "p[style-name='Caption'] => p.caption:fresh",
        "p[style-name^='Chapter'] => h1:fresh",
        "p[style-name='Quote'] => blockquote > p:fresh",
        "br[type='page'] => br",
    ]
)


def is_docx(archive: Archive) -> bool:
    """Whether a zip file is a Word document."""
    return any(name.startswith("word/document") for name in archive.sizes)


def read_docx(archive: Archive) -> Source:
    """The text with its tracked changes accepted. Comments, page heads and pictures are left out."""
    import mammoth

    # mammoth sets no limits of its own, so it gets a copy with only the parts that have been checked.
    parts = [name for name in archive.sizes if name.endswith((".xml", ".rels")) and "/media/" not in name]
    archive.expect(parts)
    copy, tags = io.BytesIO(), 0
    with zipfile.ZipFile(copy, "w") as zipped:
        for name in parts:
            data = archive.read(name)
            markup = decode(data, archive.path, "utf-16" if b"\0" in data[:4] else "utf-8")
            tags += checked(markup, archive.path, _MAX_TAGS, tags).count("<")
            if "<!DOCTYPE" in markup:
                raise BrokenError(f"{name!r} has a DOCTYPE, which Word never writes")
            zipped.writestr(name, data)
    try:
        html = mammoth.convert_to_html(
            copy, style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    except (ExpatError, KeyError, ValueError, OSError, AttributeError, RecursionError) as error:
        raise BrokenError(str(error)) from None
    for kind in ("footnote", "endnote"):
        html = html.replace(f'<li id="{kind}-', f'<li class="footnote" id="{kind}-')
    source = read_html(html, archive.path)
    titles = (source.text[each.start : each.end] for each in source.skipped if each.reason == "title page")
    return replace(source, title=" ".join(next(titles, "").split()))
