"""Mending the HTML that would make a parser drop text without a word."""

import re
from collections import Counter
from html import escape

TAGS = frozenset(
    "a abbr acronym address area article aside audio b base bdi bdo big blockquote body br button canvas caption "
    "center cite code col colgroup dd del details dfn div dl dt em embed fieldset figcaption figure font footer form "
    "h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link main mark meta nav "
    "nobr noembed noframes noscript object ol option p picture plaintext pre q rp rt ruby s samp script section "
    "select small source span strike strong style sub summary sup svg table tbody td template textarea tfoot th thead "
    "time title tr tt u ul var video wbr xmp".split()
)
_RAW = frozenset("script style title textarea xmp iframe noembed noframes plaintext".split())
_END_OPTIONAL = frozenset("html head body p li dd dt tr td th tbody thead option".split())
_START = re.compile(r"<!--|<!\[CDATA\[|<\?(?!xml)|<[A-Za-z]")
_VALUE = (
    r"""(?:"(?:(?!</p>)[^"]){0,4000000}+"(?=[\s/>]|[\w-]+=)|'(?:(?!</p>)[^']){0,4000}+'(?=[\s/>])|[^\s"'<>][^\s<>]*+)"""
)
_TAG = re.compile(rf"""<([A-Za-z][\w:.-]*+)((?:\s*+[^\s"'<>=/]++(?:\s*=\s*{_VALUE})?|\s*/(?!>))*+)\s*(/?)>""")
_LOOSE_TAG = re.compile(r"<([A-Za-z]\w*)\s[^<>\n]{0,300}=[^<>\n]{0,300}>")
_END = re.compile(r"</([A-Za-z][\w:.-]*)")


def repair(html: str) -> tuple[str, set[str]]:
    """The page with nothing left open that would swallow what follows, and the tags that are not always closed."""
    ends = Counter(name.lower() for name in _END.findall(html))
    starts: Counter[str] = Counter()
    last = {closer: html.rfind(closer) for closer in ("-->", "]]>")}
    pieces, at = [], 0
    while found := _START.search(html, at):
        pieces.append(html[at : found.start()])
        at = found.start()
        if found[0] == "<!--":
            following = html.find("<!--", at + 4)
            end = html.find("-->", at + 2, following if following > 0 else None) if at < last["-->"] else -1
            at = end + 3 if end > 0 else at + 4
        elif found[0] == "<![CDATA[":
            end = html.find("]]>", at) if at < last["]]>"] else -1
            inside = html[found.end() : max(end, 0)]
            pieces.append(inside if _END.search(inside) else escape(inside))
            at = end + 3 if end > 0 else found.end()
        elif found[0] == "<?":
            closed = "?>" in html[at : at + 300]
            pieces.append("<" if closed else "&lt;")
            at += 1
        else:
            piece, at = _tag(html, at, starts, ends)
            pieces.append(piece)
    unclosed = {name for name in starts if starts[name] > ends[name]} - _END_OPTIONAL
    return "".join([*pieces, html[at:]]), unclosed


def _tag(html: str, at: int, starts: Counter[str], ends: Counter[str]) -> tuple[str, int]:
    """What to put for the tag that seems to start here, and where to go on."""
    tag = _TAG.match(html, at)
    if not tag:
        loose = _LOOSE_TAG.match(html, at)  # as when an attribute lacks its closing quote
        return (f"<{loose[1]}>", loose.end()) if loose else ("&lt;", at + 1)
    name, attributes = tag[1].lower(), tag[2]
    if tag[3]:
        return f"<{name}{attributes}>" + f"</{name}>" * (name != "br"), tag.end()
    foreign = name not in TAGS and not ends[name] and name.isalnum()
    if "=" not in attributes and (foreign or len(attributes.split()) > 1):  # words in angle brackets
        return escape(tag[0]), tag.end()
    if name in _RAW:
        following = re.compile(rf"<(/?){name}\b", re.IGNORECASE).search(html, tag.end()) if ends[name] else None
        if following and (following[1] or name == "script"):
            return html[at : following.start()], following.start()
        # One that is never closed holds the code or the title up to the next tag, or else nothing.
        end = html.find("<", tag.end())
        is_code = name in ("script", "style") and bool(re.search(r"[{=]|\);", html[tag.end() : max(end, 0)][:200]))
        is_title = name == "title" and end > 0 and "</head" in html[at : at + 5000]
        return (f"{html[at:end]}</{name}>", end) if is_code or is_title else ("", tag.end())
    starts[name] += 1
    return tag[0], tag.end()
