"""Whether llmnet finds the chapters that ELTeC and Standard Ebooks mark, with their markup and without it.

    python benchmarks/chapters.py DATA [--show]

The right answer is read from the markup by XPath, apart from llmnet's readers. `--show` lists the books that differ.
"""

import argparse
import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from llmnet.text.books import read_source
from llmnet.text.source import Source
from llmnet.text.structure.layout import find_layout

_TYPE = "concat(' ', @*[local-name()='type'], ' ')"


def marked_chapters(path: Path) -> int:
    """How many chapters a book's markup gives. Prologues and epilogues count, and so do parts that have no chapters."""
    if path.suffix == ".xml":
        body = etree.parse(path).find(".//{*}body")
        return len(body.xpath(".//*[@type='chapter' or @type='liminal'][.//*[local-name()='p']]"))
    count = 0
    for page in _pages(path):
        story = " or ".join(f"contains({_TYPE}, ' {kind} ')" for kind in ("chapter", "prologue", "epilogue"))
        typed = page.xpath(f"//*[local-name()='section'][{story}]")
        whole = page.xpath(f"//*[contains({_TYPE}, ' bodymatter ')][string-length(normalize-space()) > 2000]")
        count += len(typed) or len(whole)
    return count


def _pages(path: Path) -> Iterator[etree._Element]:
    with zipfile.ZipFile(path) as archive:
        name = next(each for each in archive.namelist() if each.endswith(".opf"))
        package = etree.fromstring(archive.read(name))
        files = {item.get("id"): item.get("href") for item in package.iterfind(".//{*}item")}
        for ref in package.iterfind(".//{*}itemref"):
            yield etree.fromstring(archive.read(posixpath.join(posixpath.dirname(name), files[ref.get("idref")])))


def found_chapters(path: Path) -> tuple[int, int, int]:
    """How many chapters llmnet finds in the file, in the bare text of its body, and in all of its bare text."""
    source = read_source(path)
    body = list(source.text)
    for each in source.skipped:
        body[each.start : each.end] = [""] * (each.end - each.start)
    bare = Source(re.sub(r"\n{3,}", "\n\n", "".join(body)))
    return (
        len(find_layout(source).chapters),
        len(find_layout(bare).chapters),
        len(find_layout(Source(source.text)).chapters),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder with eltec/*.xml and standard-ebooks/*.epub")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    for shelf in ("eltec/*.xml", "standard-ebooks/*.epub"):
        rows = [(path.stem, marked_chapters(path), *found_chapters(path)) for path in sorted(options.data.glob(shelf))]
        for name, *counts in rows:
            if options.show and len(set(counts)) > 1:
                print("  {}: {} marked; found {}, in the plain body {}, in all the plain text {}".format(name, *counts))
        right = [sum(row[1] == row[column] for row in rows) for column in (2, 3, 4)]
        print("{}: right of {}: {} with markup, {} as plain body, {} as plain text".format(shelf, len(rows), *right))


if __name__ == "__main__":
    main()
