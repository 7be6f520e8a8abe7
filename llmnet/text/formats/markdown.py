"""Markdown, by way of HTML."""

import re
from dataclasses import replace
from pathlib import Path

from llmnet.text.formats.html import read_html
from llmnet.text.formats.repair import repair
from llmnet.text.source import Source


def read_markdown(markdown: str, name: Path | str) -> Source:
    """The text that Markdown shows. Indents, dashes and numbers at a line's start are prose, not code or lists."""
    from markdown_it import MarkdownIt

    title = ""
    if header := re.match(r"---\n(\w[\w -]*:.*\n(?:.*\n){0,50}?)(?:---|\.\.\.)\n", markdown):
        stated = re.search(r"(?m)^title: *(.+)", header[1])
        title = stated[1].strip("\"' ") if stated else ""
        markdown = markdown[header.end() :]
    markdown = re.sub(r"\[\^[\w-]{1,40}\]", r"\\[\\*\\]", markdown)
    markdown = re.sub(r"(?m)^(#.*\S) +\{[#.-][^{}\n]*\}$", r"\1", markdown)
    # After a tag or comment that is left open, the rest would pass for HTML and lose its paragraphs.
    markdown, _ = repair(markdown)
    html = MarkdownIt("commonmark", {"breaks": True}).disable(["code", "list", "backticks"]).render(markdown)
    return replace(read_html(html, name), title=title)
