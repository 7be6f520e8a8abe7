"""One story in the forms that users bring. A story is a list of paragraphs, in straight double quotes."""

import html
import re
import textwrap
import zipfile
from itertools import pairwise


def paragraphs_of(text):
    return [" ".join(block.split()) for block in re.split(r"\n\s*\n", text.strip())]


def is_heading(paragraph):
    return bool(re.fullmatch(r"Chapter \d+", paragraph))


def wrapped(paragraphs, width=70, between="\n\n", **options):
    return between.join(textwrap.fill(paragraph, width, **options) for paragraph in paragraphs) + "\n"


def curly(text):
    return re.sub(r'(^|[\s(])"', r"\1“", text).replace('"', "”").replace("'", "’")


def single(text):
    return text.replace('"', "'")


def curly_single(text):
    return curly(text).replace("“", "‘").replace("”", "’")


def dashed(paragraph):
    """Every speech is opened by a dash, and none is closed."""
    return re.sub(r'"([^"]*)"', r"—\1", paragraph)


def dashed_once(paragraph):
    """Only a paragraph's first speech is marked."""
    return paragraph.replace('"', "—", 1).replace('"', "")


def sentences_of(paragraph):
    return re.split(r'(?:(?<=[.!?])|(?<=[.!?]["”]))(?<!Mr\.)(?<!Mrs\.)(?<!Dr\.) (?=["“]?[A-Z])', paragraph)


def tokenised(text):
    text = re.sub(r"""(?<!Mr)(?<!Mrs)(?<!Dr)(\.)|([,;:!?"“”])""", r" \1\2 ", text)
    return " ".join(re.sub(r"(n['’]t|['’](?:s|ll|ve|d|m|re))\b", r" \1", text).split())


def as_markdown(paragraphs):
    title, *rest = paragraphs
    return "\n\n".join([f"# {title}", *(f"## {p}" if is_heading(p) else textwrap.fill(p, 60) for p in rest)])


def as_body(paragraphs):
    return "\n".join(
        f"<h2>{p}</h2>" if is_heading(p) else f"<p>{textwrap.fill(html.escape(p), 50, break_on_hyphens=False)}</p>"
        for p in paragraphs
    )


def as_html(paragraphs):
    title, *rest = paragraphs
    head = f"<head><title>{title}</title><style>p {{ margin: 0 }}</style></head>"
    return f"<!DOCTYPE html><html>{head}<body><h1>{title}</h1>{as_body(rest)}</body></html>"


def write_epub(path, bodies, *, title="A Book", contents=(), extra=None):
    """An EPUB with one page for each body. `contents` gives their titles, and `extra` adds or replaces files."""
    names = [f"page {len(bodies) - i}.xhtml" for i in range(len(bodies))]
    links = [name.replace(" ", "%20") for name in names]
    items = "".join(
        f'<item id="p{i}" href="{link}" media-type="application/xhtml+xml"/>' for i, link in enumerate(links)
    )
    spine = "".join(f'<itemref idref="p{i}"/>' for i in range(len(names)))
    entries = "".join(f'<li><a href="{link}">{label}</a></li>' for link, label in zip(links, contents, strict=False))
    page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
        '<rootfile full-path="book/content.opf"/></rootfiles></container>',
        "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
        f'<metadata><title xmlns="http://purl.org/dc/elements/1.1/">{title}</title></metadata>'
        f'<manifest>{items}<item id="nav" href="nav.xhtml" properties="nav"/></manifest>'
        f"<spine>{spine}</spine></package>",
        "book/nav.xhtml": page.format(f"<nav><ol>{entries}</ol></nav>"),
        **{f"book/{name}": page.format(body) for name, body in zip(names, bodies, strict=True)},
        **(extra or {}),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    return path


def speeches(document):
    return [" ".join(document.words[quote.start : quote.end]) for quote in document.quotes]


def split_at(document, starts):
    edges = [*starts, len(document.words)]
    return [" ".join(document.words[a:b]) for a, b in pairwise(edges)]


def as_tei(paragraphs):
    title, *rest = paragraphs
    body = as_body(rest).replace("<h2>", '</div><div type="chapter"><head>').replace("</h2>", "</head>")
    return tei(body.removeprefix("</div>") + "</div>", title=title)


def tei(body, *, title="A Book", header="", front="", back=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>'
        f"<titleStmt><title>{title}</title></titleStmt></fileDesc>{header}</teiHeader>"
        f"<text><front>{front}</front><body>{body}</body><back>{back}</back></text></TEI>"
    )


def word_paragraph(text, style=""):
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' * bool(style)
    return f'<w:p>{styled}<w:r><w:t xml:space="preserve">{html.escape(text)}</w:t></w:r></w:p>'


def write_docx(path, body, *, prolog="", extra=None):
    """A Word file whose body is this XML. `extra` gives the content of other parts, such as `footnotes`."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}"><w:name w:val="{name}"/></w:style>'
        for name in ("Title", "Heading 1")
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"document": f"<w:body>{body}</w:body>", "styles": styles, **(extra or {})}.items():
            archive.writestr(f"word/{name}.xml", f"{prolog}<w:{name} {space}>{content}</w:{name}>")
    return path
