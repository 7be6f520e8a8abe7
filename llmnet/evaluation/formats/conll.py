"""Coreference in the CoNLL-2012 format: a line for each token, with the word fourth and its chains last."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from llmnet.annotations import Span
from llmnet.errors import LlmnetError
from llmnet.evaluation.formats.tagged import Chain, Tagged
from llmnet.lang.en.pronouns import person_of
from llmnet.text.decoding import decode

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*part\s*(\d+))?\s*")
_CHAINS = re.compile(r"(?:\(\d+\)?\|?|\d+\)\|?)+|[-_]?")
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_ENTITY = re.compile(r"(?:\(([A-Z_]+))?\*?(\)?)")
_WORD, _ENTITIES = 3, 10
_PARTICLES = frozenset(("of", "de", "la", "le", "du", "da", "di", "van", "von", "der", "the", ".", "-"))

_Line = tuple[int, str, list[str]]
"""A line's number, the part of the document that it is in, and its columns."""


def is_conll(path: Path) -> bool:
    """By its name, which for OntoNotes ends in such as `.v4_gold_conll`."""
    return path.suffix.lower().endswith("conll")


def read_conll(path: Path) -> dict[str, Tagged]:
    """Each document in a file, by its id or else by the file's name. Its parts are joined, each with its own chains."""
    documents: dict[str, list[_Line]] = defaultdict(list)
    name, part = path.stem, ""
    for number, line in enumerate(decode(path.read_bytes(), path).split("\n"), 1):
        if begin := _BEGIN.fullmatch(line):
            name, part = begin[1] or path.stem, begin[2] or ""
        elif line.strip() and not line.startswith("#"):
            columns = [column.strip() for column in line.split("\t")] if "\t" in line else line.split()
            columns += [""] * (len(columns) > _WORD + 1 and columns[-1].endswith(("*", "*)")))
            if len(columns) <= _WORD + 1 or not _CHAINS.fullmatch(columns[-1]):
                raise _broken(path, number, "it needs the word in column 4, and chains such as (3) in the last")
            documents[name].append((number, part, columns))
    if not documents:
        raise LlmnetError(f"{path} holds no tokens. Check the file.")
    return {name: _document(path, lines) for name, lines in documents.items()}


def _document(path: Path, lines: Sequence[_Line]) -> Tagged:
    opened: dict[tuple[str, str], list[int]] = defaultdict(list)
    chains: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for index, (number, part, columns) in enumerate(lines):
        for opens, chain, closes in _BRACKET.findall(columns[-1]):
            opened[part, chain] += [index] * len(opens)
            if closes and not opened[part, chain]:
                raise _broken(path, number, f"it closes a mention of chain {chain} that was never opened")
            if closes:
                chains[part, chain].append((opened[part, chain].pop(), index + 1))
    if unclosed := [index for indices in opened.values() for index in indices]:
        raise _broken(path, lines[min(unclosed)][0], "it opens a mention that is never closed")
    words = [columns[_WORD] for _, _, columns in lines]
    names = _tagged_names(lines) or _capitalised(words, list(chains.values()))
    by_end = {end: (start, end) for start, end in names}
    owners = {end: key for _, end, key in sorted((*span, key) for key, spans in chains.items() for span in spans)}
    borne = defaultdict(list)
    for end, name in by_end.items():  # a name belongs to the shortest mention that ends with it, or with its "'s"
        possessive = words[end : end + 1] in (["'s"], ["’s"])
        if key := owners.get(end) or (owners.get(end + 1) if possessive else None):
            borne[key].append(name)
    return Tagged([f"{word} " for word in words], [Chain(spans, borne[key]) for key, spans in chains.items()])


def _tagged_names(lines: Sequence[_Line]) -> list[Span]:
    """The people in the column of named entities, where there is one."""
    names, first, kind = [], 0, ""
    for index, (_, _, columns) in enumerate(lines):
        if len(columns) > _ENTITIES + 1 and (tag := _ENTITY.fullmatch(columns[_ENTITIES])):
            first, kind = (index, tag[1]) if tag[1] else (first, kind)
            if tag[2] and kind in ("PER", "PERSON"):
                names.append((first, index + 1))
    return names


def _capitalised(words: Sequence[str], chains: Sequence[Sequence[Span]]) -> list[Span]:
    """Mentions that look like names. A lone word is none if it is a pronoun, or also occurs in lower case."""
    common = set(filter(str.islower, words))

    def is_name(own: Sequence[str]) -> bool:
        if len(own) == 1 and (person_of(own[0]) or own[0].lower() in common):
            return False
        ends = own[0][:1].isupper() and own[-1][:1].isupper() and not person_of(own[0])
        return ends and all(word[:1].isupper() or word in _PARTICLES for word in own)

    return sorted(span for spans in chains for span in spans if is_name(words[slice(*span)]))


def _broken(path: Path, line: int, cause: str) -> LlmnetError:
    return LlmnetError(f"{path}, line {line}: {cause}. Give coreference in the CoNLL-2012 format.")
