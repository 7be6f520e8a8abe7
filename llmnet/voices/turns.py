"""Asks who speaks each utterance, and to whom: the candidates, and all that the network is told of them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from llmnet.lang.en import cues
from llmnet.text.document import Indices
from llmnet.voices.book import Book
from llmnet.voices.mentions import NOBODY
from llmnet.voices.tables import (
    Feature,
    Question,
    cell,
    elsewhere,
    on_scene,
    picked,
    pooled,
    presence,
    shortlist,
    table,
    trait,
    weighted,
)
from llmnet.voices.tales import tale_tables
from llmnet.voices.utterances import Level
from llmnet.voices.words import SAYING, Words, at, count, shifted

CANDIDATES = 10
_STOPS = frozenset(".!?")


@dataclass(frozen=True, eq=False)
class Talk:
    """The beliefs about who speaks each utterance of a level, and who is spoken to."""

    speakers: csr_array
    addressees: csr_array


class Places:
    """How each mention stands to the utterances of a level: `last` is the last that has begun, `next` the one after."""

    def __init__(self, book: Book, level: Level) -> None:
        words, mentions = book.words, book.mentions
        starts, ends = mentions.starts, mentions.ends
        self.last = level.last_begun(starts)
        self.next, self.told = self.last + 1, ~level.spoken[starts]
        self.inside = ~self.told if level is book.inner else ~self.told & ~book.inner.spoken[starts]
        closed, opens = at(level.ends, self.last), at(level.starts, self.next)
        paragraph, stops = words.paragraph[starts], words.among(_STOPS)
        self.behind = np.where(
            self.told & (self.last >= 0) & (starts >= closed), paragraph - at(words.paragraph, closed - 1), np.inf
        )
        self.ahead = np.where(self.told & (self.next < level.size), at(words.paragraph, opens) - paragraph, np.inf)
        # A paragraph that ends in a colon, a comma or a dash leads into the quotation that opens the next.
        self.ahead -= (self.ahead == 1) & at(_runs_on(words, level), self.next)
        self.stops_behind, self.stops_ahead = count(stops, closed + 1, starts), count(stops, ends, opens - 2)
        after_preposition = at(words.among(cues.PREPOSITIONS), starts - 1)
        free = ~mentions.possessive & ~after_preposition
        follows = (self.behind == 0) & (self.stops_behind == 0)
        leads = (self.ahead == 0) & (self.stops_ahead == 0)
        unbroken = count(words.among({",", "and", "as", "when"}), closed + 2, starts) == 0
        self.says = count(words.among(SAYING), starts - 2, ends + 2) > 0
        self.tag_after = _first_in(self.last, follows & free & (starts - closed < 6) & unbroken)
        self.tag_before = _first_in(self.next, leads & free & mentions.subject)
        self.in_tag_after, self.in_tag_before = follows & ~self.tag_after, leads & ~self.tag_before
        saying, towards = words.among(SAYING), at(words.among({"to", "at", "towards", "toward"}), starts - 1)
        self.turned_to = ~mentions.possessive & towards
        self.said_to = ~mentions.possessive & (at(saying, starts - 1) | (towards & at(saying, starts - 2)))
        # "A voice said" is a tag, though the reader finds no person in it.
        someone = at(words.among(cues.INDEFINITE), level.ends + 1) & (count(saying, level.ends + 2, level.ends + 6) > 0)
        someone |= at(saying, level.ends + 1) & at(words.among(cues.INDEFINITE), level.ends + 2)
        found = np.isin(np.arange(level.size), self.last[self.tag_after])
        self.by_someone = someone & ~found & (at(words.paragraph, level.ends + 1) == words.paragraph[level.ends - 1])


def _runs_on(words: Words, level: Level) -> np.ndarray:
    """Whether each utterance opens a paragraph, after narration that broke off in the middle of a sentence."""
    first = words.paragraph_edges[words.paragraph[level.starts]]
    broken = words.among({",", ":", ";", "--"}) & ~level.spoken
    return (level.starts - first <= 1) & at(broken, first - 1) & ~at(words.among(_STOPS), first - 2)


def _first_in(groups: Indices, marked: np.ndarray) -> np.ndarray:
    """Only the first mark of each group."""
    chosen = np.flatnonzero(marked)
    return np.isin(np.arange(len(marked)), chosen[np.unique(groups[chosen], return_index=True)[1]])


def _style(book: Book, level: Level, speakers: csr_array) -> Feature:
    """How much more often each candidate uses an utterance's words elsewhere than everyone does."""
    words, tokens = book.words, np.flatnonzero(level.spoken)
    used = table(level.last_begun(tokens), words.ids[tokens], 1.0, (level.size, len(words.vocabulary))).sign()
    users = used.sum(axis=0)
    used = weighted(used.T.tocsr(), (users > 2) & (users < 0.2 * level.size)).T.tocsr()
    by_word = (used.T @ speakers).tocsr()
    by_word.sort_indices()
    heard, share = by_word.sum(axis=1), by_word.sum(axis=0) / max(by_word.sum(), 1)

    def read(items: Indices, candidates: Indices) -> list[np.ndarray]:
        cells = used[items].tocoo()
        if not cells.nnz:
            return [np.zeros(candidates.shape)]
        own, people = cell(speakers)(items, candidates)[0][cells.row], candidates[cells.row]
        seen = by_word[np.repeat(cells.col, people.shape[1]), people.ravel()].reshape(people.shape) - own
        expected = (heard[cells.col] - own.sum(axis=1)).clip(min=0)[:, None] * share[people]
        ratios = np.log((seen.clip(min=0) + 1) / (expected + 1))
        sums = table(cells.row, np.arange(cells.nnz), 1.0, (len(items), cells.nnz)) @ ratios
        return [np.tanh(sums / np.sqrt(np.bincount(cells.row, minlength=len(items)) + 2)[:, None])]

    return read


def _describe(book: Book, level: Level, tagged: np.ndarray, guessed: np.ndarray) -> dict[str, np.ndarray]:
    """What each utterance is like, and how it follows on the one before."""
    words, starts, ends = book.words, level.starts, level.ends
    told = ~level.spoken & ~words.among("“”‘’")
    opening, closing = words.paragraph[starts], words.paragraph[ends - 1]
    first, last = words.paragraph_edges[opening], words.paragraph_edges[closing + 1]
    earlier, later = shifted(ends, -1), np.append(starts[1:], words.size)
    before, after = (np.maximum(first, earlier), starts), (ends, np.minimum(last, later))
    tag = (np.maximum(before[0], starts - 8), starts), (ends, np.minimum(after[1], ends + 8))
    same_chapter = (words.chapter[starts] == at(words.chapter, earlier - 1)) & (earlier > 0)
    paragraphs = np.where(same_chapter, opening - shifted(closing, -1), 9)
    verbs = {"says": SAYING, "goes on": cues.GOING_ON, "answers": cues.ANSWERING, "thinks": cues.THINKING}
    own = {name: count(words.among(own), *tag[0]) + count(words.among(own), *tag[1]) > 0 for name, own in verbs.items()}
    own |= {
        "length": np.log(ends - starts) / 4,
        "question": count(words.among("?"), ends - 1, ends),
        "broken off": count(words.among({"--", "..."}), ends - 1, ends),
        "unfinished": count(words.among(",;"), ends - 1, ends),
        "unstopped": ~words.punctuation[ends - 1],
        "lower case": words.where(str.islower)[starts],
        "replies": words.among({"yes", "no", "oh", "well", "why", "ah"})[starts],
        "you": count(words.among(cues.SECOND_PERSON), starts, ends) > 0,
        "I": count(words.among(cues.FIRST_PERSON), starts, ends) > 0,
        "told before": np.log1p(count(told, *before)) / 3,
        "told after": np.log1p(count(told, *after)) / 3,
        "bare": count(told, first, last) == 0,
        "gap": np.log1p(count(told, earlier, starts).clip(max=2000)) / 4,
        "same paragraph": paragraphs == 0,
        "next paragraph": paragraphs == 1,
        "one between": paragraphs == 2,
        "new chapter": ~same_chapter,
        "letter": level.is_letter,
        "tale": level.is_tale,
        "tagged": tagged,
        "guessed": guessed,
    }
    previous = {f"{name} -1": shifted(column, -1) for name, column in own.items()}
    following = {f"{name} +1": shifted(own[name], 1) for name in ("same paragraph", "next paragraph", "gap", "tagged")}
    between = {"reported": count(words.among(cues.ANSWERING | cues.SILENCE), earlier, first) > 0}
    return own | previous | following | between | {"stored": np.full(level.size, bool(book.annotations.speakers))}


def _cues(book: Book, level: Level, places: Places, beliefs: csr_array) -> dict[str, csr_array]:
    """Tables by utterance of the people who are mentioned in certain ways in it or around it."""
    mentions, p = book.mentions, places
    subject, named = mentions.subject, mentions.named
    earlier = {
        "tag": p.tag_after & p.says,
        "tag by name": p.tag_after & book.settled,
        "beat": p.tag_after & ~p.says,
        "said to": p.in_tag_after & p.said_to,
        "looks to": p.in_tag_after & p.turned_to,
        "in tag": p.in_tag_after & ~p.said_to & ~p.turned_to,
        "acts after": (p.behind == 0) * subject / (1 + p.stops_behind),
        "seen after": (p.behind == 0) * ~subject / (1 + p.stops_behind),
        "acts in next": (p.behind == 1) & _first_in(p.last, (p.behind == 1) & subject),
        "calls": p.inside & book.address & named,
        "calls by role": p.inside & book.address & ~named,
        "names": p.inside & named & ~book.address,
        "speaks of": p.inside & (mentions.is_third | mentions.is_description) & ~book.address,
        "is named": p.inside
        & named
        & (count(book.words.among({"am", "'m", "name"}), mentions.starts - 2, mentions.starts) > 0),
    }
    later = {
        "lead": p.tag_before & p.says,
        "lead-in": p.tag_before & ~p.says,
        "turned to": p.in_tag_before & (p.said_to | p.turned_to),
        "lead by name": p.tag_before & book.settled,
        "in lead": p.in_tag_before & ~p.said_to & ~p.turned_to,
        "opens paragraph": _first_in(p.next, (p.ahead == 0) & subject),
        "acts before": (p.ahead == 0) * subject / (1 + p.stops_ahead),
        "seen before": (p.ahead == 0) * ~subject / (1 + p.stops_ahead),
        "acts in last": (p.ahead == 1) * subject / (1 + p.stops_ahead) ** 2,
        "seen in last": (p.ahead == 1) * ~subject / (1 + p.stops_ahead) ** 2,
    }
    return {
        name: pooled(beliefs, groups, weights, level.size)
        for groups, marks in ((p.last, earlier), (p.next, later))
        for name, weights in marks.items()
    }


def _neighbours(book: Book, level: Level) -> dict[int, Indices]:
    """For each utterance, the first of each of the nearest paragraphs of speech."""
    _, firsts, own = np.unique(book.words.paragraph[level.starts], return_index=True, return_inverse=True)
    return {step: at(firsts + 1, own + step) - 1 for step in (-2, -1, 1, 2)}


def ask_speakers(book: Book, level: Level, beliefs: csr_array, tellers: csr_array, earlier: Talk | None) -> Question:
    """`tellers` says who narrates around each utterance, and `earlier` what a first reading made of them."""
    mentions, places = book.mentions, Places(book, level)
    links = book.speaker_links[level]
    someone = table(np.arange(level.size), NOBODY, places.by_someone, (level.size, book.size))
    guess, tables = weighted(links @ beliefs, ~places.by_someone) + someone, _cues(book, level, places, beliefs)
    tables["tag"] += someone
    tables["tag by name"] += someone
    tags = (tables["tag"] + tables["lead"]).minimum(1)
    sure = tags.maximum(guess.power(2))
    speakers = earlier.speakers if earlier else sure
    tables |= tale_tables(book, level, beliefs, speakers)
    calls = places.inside & book.address
    callers = {"calls so": speakers} | ({"is called so": earlier.addressees} if earlier else {})
    phrases = book.words.ids[mentions.starts] * len(book.words.vocabulary) + book.words.ids[mentions.ends - 1]
    for name, people in callers.items():
        tables[name] = pooled(elsewhere(picked(people, places.last), phrases, calls), places.last, 1.0, level.size)
    called = tables["calls"] + tables["said to"]
    for step, others in _neighbours(book, level).items():
        tables |= {f"speaks {step:+}": picked(sure, others), f"calls {step:+}": picked(called, others)}
    tracks = {
        "acts": (weighted(beliefs, places.told & mentions.subject), mentions.starts),
        "is told of": (weighted(beliefs, places.told), mentions.starts),
        "is called": (weighted(beliefs, calls & mentions.named), mentions.starts),
        "is spoken of": (weighted(beliefs, places.inside & mentions.named & ~calls), mentions.starts),
        "speaks": (sure, level.starts),
    }
    if earlier:
        tracks["converses"] = (earlier.speakers + earlier.addressees, level.starts)
    here = on_scene(
        weighted(beliefs, np.where(places.told | calls, 1, 0.15 * mentions.named)),
        mentions.starts,
        level.starts,
        CANDIDATES,
    )
    here += 2 * on_scene(speakers, level.starts, level.starts, CANDIDATES) + 5 * (
        guess + tags + tellers + settled_speakers(book, level)
    )
    here += 3 * (tables["calls"] + tables["calls -1"] + tables["calls +1"] + tables["said to"] + tables["calls so"])
    here += 4 * (tables["tells before tale"] + tables["told the last tale"]) + weighted(tables["names"].sign(), 0.1)
    genders = {
        "tag": np.bincount(places.last + 1, mentions.gender * places.tag_after, level.size + 1)[1:]
        + np.bincount(places.next, mentions.gender * places.tag_before, level.size + 1)[:-1],
        "call": np.bincount(places.last + 1, mentions.gender * calls, level.size + 1)[1:].clip(-1, 1),
    }
    spoken = speakers.sum(axis=0)
    own = {
        "guess": cell(guess, sharp=True),
        "guess by name": cell(weighted(links @ weighted(beliefs, book.settled), ~places.by_someone)),
        "narrates": cell(tellers),
        "nobody": trait(np.arange(book.size) == NOBODY),
        "fame": trait(book.fame),
        "talks": trait(np.log1p(spoken) / np.log(2 + spoken.max())),
        "style": _style(book, level, speakers),
        **{name: cell(values) for name, values in tables.items()},
        **{name: presence(*track, level.starts, level.ends) for name, track in tracks.items()},
        **{f"{name} agrees": trait(book.stated, gender) for name, gender in genders.items()},
        **{f"{name} sounds right": trait(book.sounds, gender) for name, gender in genders.items()},
    }
    return Question(shortlist(here, CANDIDATES), _describe(book, level, tags.sum(axis=1), links.sum(axis=1)), own)


def settled_speakers(book: Book, level: Level) -> csr_array:
    """Who speaks each utterance beyond doubt: the one on its label, as in a play, or whom its "I" is known to be."""
    mentions = book.mentions
    holder, inside = level.last_begun(mentions.starts), level.spoken[mentions.starts]
    inside &= level is book.inner or ~book.inner.spoken[mentions.starts]
    own = mentions.is_first & inside & (book.person != NOBODY)
    labels = {quote.label[1]: quote.start for quote in book.words.document.quotes if quote.label}
    labelled = np.flatnonzero(np.isin(mentions.ends, list(labels)) & mentions.named)
    starts = np.array([labels[end] for end in mentions.ends[labelled].tolist()], dtype=np.int64)
    shape = (level.size, book.size)
    by_label = table(level.last_begun(starts), book.person[labelled], np.isin(starts, level.starts), shape)
    return table(holder, book.person, own, shape) + 1000 * by_label
