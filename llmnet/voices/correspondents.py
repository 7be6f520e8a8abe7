"""The ways in which a story tells who wrote, sent or read something: "a letter from Jane", "she wrote to him"."""

import numpy as np

from llmnet.lang.en import cues
from llmnet.voices.book import Book
from llmnet.voices.words import SAYING, at, count, nearest


def _doers(book: Book, verbs: frozenset[str]) -> np.ndarray:
    """Whether each mention is the subject of one of some verbs."""
    words, mentions = book.words, book.mentions
    tokens = np.flatnonzero(words.among(verbs))
    tokens = tokens[~at(words.among({"was", "were", "is", "be", "been", "a", "the"}), tokens - 1)]
    following = mentions.starts.searchsorted(tokens)
    last, _ = nearest(mentions.subject & ~mentions.plural, following)
    # In "When he saw that she was back, he sat down and wrote", the verb passes over the inner clause.
    inner = at(words.among({"that", "which", "if", "as", "when", "while", "though"}), mentions.starts - 1)
    main, _ = nearest(mentions.subject & ~mentions.plural & ~inner, following)
    joined = count(words.among({"and", "then"}), np.maximum(tokens - 3, at(mentions.ends, last)), tokens) > 0
    last = np.where(joined & (at(words.sentence, at(mentions.starts, main)) == words.sentence[tokens]), main, last)
    inverted = (at(mentions.starts, following) == tokens + 1) & at(words.among("”,(["), tokens - 1)
    inverted &= ~at(mentions.is_pronoun, following) | at(mentions.subject, following)
    last = np.where(at(mentions.ends, following - 1) == tokens, following - 1, last)
    near = at(words.sentence, at(mentions.starts, last)) == words.sentence[tokens]
    return np.isin(np.arange(mentions.size), np.where(inverted, following, last)[inverted | near])


def find_roles(book: Book) -> dict[str, np.ndarray]:
    """Which mentions stand in each of the ways in which a writer or a reader does."""
    words, mentions = book.words, book.mentions
    starts, ends, whole = mentions.starts, mentions.ends, ~mentions.possessive
    papers, writing = words.among(cues.DOCUMENTS), words.among(cues.WRITING)
    opening = np.maximum(words.sentence_edges[words.sentence[starts]], starts - 16)
    closing = np.minimum(words.sentence_edges[words.sentence[starts] + 1], ends + 10)
    mail = papers | writing | words.among({"answer", "reply", "following"})
    of_paper = count(mail, opening, closing) > 0
    first = nearest(~words.among(cues.ENDEARMENTS | {"the", "his", "her", "'s"}), starts)[0]
    came_from = at(words.among({"from"}), first)
    bare = at(words.among({"was", "is", "'s", "were", "one", "other", "“", "."}), first - 1)
    came_from &= bare | (count(mail, opening, ends + 2 * ~at(words.punctuation, ends)) > 0)
    came_from |= at(words.among({"by"}), first) & (count(writing | words.among({"sent"}), first - 8, first) > 0)
    came_from |= at(words.among({"of"}), first) & at(words.among(cues.HANDWRITING | {"letter", "diary"}), first - 1)
    came_from |= at(words.among({"writer"}), first - 1)
    # A heading: "Letter, Mina Harker to Lucy Westenra"
    heads = (np.diff(words.paragraph_edges)[words.paragraph[starts]] < 16) & ~book.outer.spoken[starts]
    heads &= at(words.among({"to"}), ends) & at(words.capital, ends + 1) & at(words.punctuation | papers, starts - 1)
    came_from |= heads & mentions.is_name
    hand, reach = words.among(cues.HANDWRITING - {"hand"}), np.minimum(nearest(words.among(",.;"), ends)[1], ends + 5)
    owns = mentions.possessive & (count(papers | hand, ends, np.minimum(reach, ends + 3 + ~mentions.is_pronoun)) > 0)
    owns |= mentions.possessive & ~mentions.is_pronoun & (count(words.among({"hand", "writing"}), ends, reach) > 0)
    owns &= at(mentions.starts, np.arange(mentions.size) + 1) > starts  # not the "her" of "her mother's letter"
    sent_to = at(words.among({"to", "for"}), first) & of_paper
    sent_to |= at(writing | words.among(cues.GIVING), starts - 1) & ~mentions.subject
    told, writer = ~book.outer.spoken[starts], _doers(book, cues.WRITING) & ~mentions.is_second
    answers = _doers(book, frozenset({"answered", "replied", "added", "finished", "concluded", "completed", "sent"}))
    handles = count(words.among(cues.SENDING), starts, words.sentence_edges[words.sentence[starts] + 1]) > 0
    return {
        "from": came_from & whole,
        "owner": owns & ~mentions.is_pronoun,
        "holder": owns & mentions.is_pronoun,
        "to": sent_to & whole & ~writer,
        "writer": writer | (answers & of_paper),
        "sender": mentions.subject & handles & told,
        "reader": _doers(book, cues.READING),
        "giver": _doers(book, cues.GIVING) & of_paper,
        "beside a letter": ~mentions.is_pronoun & of_paper & ~sent_to & ~book.address & ~(mentions.subject & told),
        "actor": mentions.subject & told,
        "speaker": mentions.subject & told & (count(words.among(SAYING - cues.WRITING), starts - 1, ends + 1) > 0),
        "named": ~mentions.is_pronoun & told & ~mentions.subject,
        "spoken of": mentions.named & ~told & ~book.address,
    }
