"""Finds who says "I" outside quotations, paragraph by paragraph.

Each use of a name is evidence for or against its bearer: a narrator is called by name, and hardly ever named in the
narration or in their own speeches. The narrators are the path with the most evidence, less the cost of each change.
"""

import re
from itertools import compress, pairwise

import numpy as np

from llmnet.lang import alias_key
from llmnet.lang.en import cues
from llmnet.text.document import Indices
from llmnet.trees import Features, Trees
from llmnet.voices.insets import Inset
from llmnet.voices.mentions import NOBODY, UNNAMED, Mentions
from llmnet.voices.paragraphs import set_off
from llmnet.voices.words import SAYING, Words, at, count, nearest, shifted

FIRST_PERSON = 0.008
"""The share of narration that is "I", "me" or "my" in a chapter told by someone in the story."""
AT_HEADING, AT_CHAPTER, AT_CUE, ANYWHERE = 2.0, 5.0, 3.0, 9.0
"""The log odds that a change of narrator must gain, by where it falls."""
HEADED, STATED = 12.0, 8.0
"""The log odds that a heading such as "Mina Murray's Journal" gives, and a signature or "my name is"."""
FIRST, FURTHER, NAMELESS = 5.0, 10.0, 25.0
"""The log odds that a novel's first named narrator must gain, each further one, and an unnamed one beside them."""
RETURNS = (0.3, 1.0, 1.0, 2.0, 3.5)
"""What a listener's return, or its end, costs: by talk of a story, at a chapter, after talk, in narration, in talk."""
SPOKEN_OF, CALLED, OWN_TOKENS = 10.0, 2.5, 200
"""What it gains where the teller is spoken of, and the listener called; the tokens of narration that cost it one."""
_CANDIDATES = 12


def first_person(words: Words, told: np.ndarray) -> np.ndarray:
    """Whether each paragraph lies in a chapter that someone narrates, given which tokens are narration."""
    size = len(words.document.layout.chapters) + 1
    narration = np.bincount(words.chapter[told], minlength=size)
    own = np.bincount(words.chapter[told & words.among(cues.FIRST_PERSON)], minlength=size)
    narrated = own > FIRST_PERSON * narration
    share = narration[narrated].sum() / max(narration.sum(), 1)
    # An author's aside does not make a narrator. A narrator who steps back for a chapter is still there.
    chapters = own > 0 if share > 0.7 else (own > FIRST_PERSON / 4 * narration) & (share >= 0.15)
    return chapters[words.chapter[words.paragraph_edges[:-1]]]


def set_inside(words: Words, insets: list[Inset]) -> list[Inset]:
    """The insets, less the letters that are themselves the narration, as in an epistolary novel.

    First-person narration reads much like a letter. So one without marks must there be set off, or else be spoken of
    and have a colon before it, a greeting or a closing.
    """
    narrated = first_person(words, ~words.document.spoken())
    starts, ends = np.array([(inset.start, inset.end) for inset in insets], dtype=np.int64).reshape(-1, 2).T
    bare = np.array([not inset.quoted for inset in insets], dtype=bool) & narrated[words.paragraph[starts]]
    chapters = words.chapter[starts]
    whole = np.isin(chapters, chapters[bare & (at(words.chapter, starts - 12) != chapters)])
    marked = at(words.among({":", "--"}), starts - 1) | (count(words.among(cues.SALUTATIONS), starts, starts + 20) > 0)
    marked |= count(words.among(cues.CLOSINGS), ends - 15, ends) > 0
    spoken_of = count(words.among(cues.DOCUMENTS | cues.WRITING | {"read"}), starts - 200, starts) > 0
    marked = (marked & spoken_of) | (set_off(words)[words.paragraph[starts]] > 0)
    return list(compress(insets, ~bare | (marked & ~whole)))


def name_features(words: Words, mentions: Mentions, told: np.ndarray) -> Features:
    """How each mention stands to the narration, and to the speeches that are tagged as the narrator's."""
    starts, ends, edges = mentions.starts, mentions.ends, words.paragraph_edges
    saying, me = words.among(SAYING) & told, words.among({"i"}) & told
    by_me = saying & (shifted(me, -1) | shifted(me, -2) | (shifted(me, 1) & shifted(words.among("”"), -1)))
    marked = {"mine": by_me, "another's": saying & ~by_me, "I acts": me, "speech": ~told}
    marked["to me"] = words.among({"me", "my"}) & told
    paragraph = words.paragraph[starts]
    features = {
        f"{name} {step:+}": at(count(marks, edges[:-1], edges[1:]) > 0, paragraph + step)
        for name, marks in marked.items()
        for step in (-2, -1, 0, 1, 2)
    }
    sentence = words.sentence[starts]
    first, last = words.sentence_edges[sentence], words.sentence_edges[sentence + 1]
    naming, own = words.among(cues.NAMING), words.among(cues.FIRST_PERSON)
    return features | {
        "told": told[starts],
        "set off": mentions.set_off,
        "address": mentions.address,
        "subject": mentions.subject,
        "possessive": mentions.possessive,
        "tag": at(saying, starts - 1) | at(saying, ends),
        "introduced": count(naming, starts - 3, starts) * count(own, starts - 4, starts),
        "after I": at(own, starts - 1) | at(own, starts - 2),
        "closing": count(words.among(cues.CLOSINGS), starts - 8, starts),
        "rest of paragraph": np.minimum(np.diff(edges)[paragraph] - (ends - starts), 30),
        "ends paragraph": edges[paragraph + 1] - ends < 2,
        "I in sentence": count(own, first, last),
        "you in sentence": count(words.among(cues.SECOND_PERSON), first, last),
        "since mine": np.minimum(starts - nearest(by_me, starts)[0], 1000),
        "until mine": np.minimum(nearest(by_me, starts)[1] - starts, 1000),
    }


def _headings(words: Words, mentions: Mentions, told: np.ndarray) -> dict[int, int]:
    """The paragraphs that a heading gives to someone, as "Mina Murray's Journal" and "Walton, in continuation" do."""
    edges, document = words.paragraph_edges, words.document
    paragraph = words.paragraph[mentions.starts]
    accounts = count(words.among(cues.ACCOUNTS), mentions.ends, np.minimum(mentions.ends + 4, edges[paragraph + 1]))
    heads = mentions.named & told[mentions.starts] & (accounts > 0) & (mentions.starts == edges[paragraph])
    heads &= np.diff(edges)[paragraph] < 12
    found = dict(zip(paragraph[heads].tolist(), mentions.known[heads].tolist(), strict=True))
    for chapter in document.layout.chapters:
        title = re.findall(r"[\w'-]+", alias_key(chapter.title).replace("'s", "").replace("--", " "))
        if len(title) < 20 and (token := int(document.token_at(chapter.start))) < words.size:
            spans = [(start, end) for end, word in enumerate(title) if word in cues.ACCOUNTS for start in range(end)]
            for by in (start for start, word in enumerate(title) if word == "by"):
                # "Narrative Continued by the Doctor: How the Ship Was Abandoned"
                least = len(title) if cues.ACCOUNTS.isdisjoint(title[:by]) else by + 2
                spans += [(by + 1, end) for end in range(len(title), least - 1, -1)]
            names = (" ".join(title[start:end]) for start, end in spans)
            if name := next((name for name in names if name in mentions.bearers), None):
                found[int(words.paragraph[token])] = mentions.bearers[name]
    return found


def _owned_up(words: Words, mentions: Mentions, told: np.ndarray) -> np.ndarray:
    """Whether each mention is the narrator's own word for who they are: a signature, or "my name is"."""
    starts, ends, edges = mentions.starts, mentions.ends, words.paragraph_edges
    closing = count(words.among(cues.CLOSINGS), starts - 8, starts) * count(
        words.among({"your", "yours"}), starts - 9, starts
    )
    signs = (closing > 0) & mentions.set_off & (edges[words.paragraph[starts] + 1] - ends < 2)
    says = np.zeros(mentions.size, dtype=bool)
    for phrase in cues.INTRODUCTIONS:
        says |= np.all([at(words.among({word}), starts - back) for back, word in enumerate(phrase[::-1], 1)], axis=0)
    return mentions.named & told[starts] & (signs | says)


def _costs(words: Words, told: np.ndarray) -> np.ndarray:
    """What it costs to change the narrator at the start of each paragraph."""
    starts, ends = words.paragraph_edges[:-1], words.paragraph_edges[1:]
    saying, accounts = words.among(SAYING) & told, words.among(cues.ACCOUNTS) & told
    # A tag without quotation marks hands the story over: "Before I came here, she began, I lived ...".
    comma, someone = words.among({",", "--"}), words.among({"he", "she"}) | words.capital
    tag = shifted(comma, -1) & shifted(told, -2) & ((someone & shifted(saying, 1)) | (saying & shifted(someone, 1)))
    theirs = words.among({"his", "her", "'s"})
    accounts &= shifted(theirs, -1) | shifted(theirs, -2)
    cue = count(tag | accounts, starts, np.minimum(starts + 22, ends)) > 0
    cue &= told[np.minimum(starts + 1, ends - 1)]
    chapter = words.chapter[starts]
    series = np.array(["", *("".join(c.title.lower().split()[:1]) for c in words.document.layout.chapters)])
    usual = np.unique(series, return_inverse=True, return_counts=True)
    new_series = (series != np.roll(series, 1)) & (usual[2][usual[1]] > 2)
    opens = chapter != shifted(chapter, -1)
    places = [opens & new_series[chapter], cue, opens]
    return np.select(places, [AT_HEADING, AT_CUE, AT_CHAPTER], ANYWHERE)


def _best_path(evidence: np.ndarray, costs: np.ndarray) -> tuple[Indices, float]:
    """Viterbi's algorithm: a column for each row, and the score. A change before a row has that row's cost."""
    scores, leaders = np.zeros(evidence.shape[1]), np.zeros(len(evidence), dtype=np.int64)
    changed = np.zeros(evidence.shape, dtype=bool)
    for row, cost in enumerate(costs.tolist()):
        leaders[row] = scores.argmax()
        switch = scores[leaders[row]] - cost
        changed[row] = scores < switch
        scores = np.maximum(scores, switch) + evidence[row]
    path, column = np.zeros(len(evidence), dtype=np.int64), scores.argmax()
    for row in reversed(range(len(evidence))):
        path[row] = column
        column = leaders[row] if changed[row, column] else column
    return path, float(scores.max())


def _choose(evidence: np.ndarray, costs: np.ndarray, needed: float) -> Indices:
    """The best path among those people who earn their place in it. The first column is the unnamed narrator's."""
    # Only the paragraphs with evidence or with a cheap start can begin a change.
    telling = np.count_nonzero(evidence, axis=1) > 0
    begins = telling | shifted(telling, -1) | (costs < ANYWHERE)
    begins[0] = True
    evidence, costs = np.add.reduceat(evidence, np.flatnonzero(begins)), costs[begins]

    def gain(columns: list[int], column: int) -> float:
        others = [other for other in columns if other != column]
        return _best_path(evidence[:, columns], costs)[1] - _best_path(evidence[:, others], costs)[1]

    kept = sorted({0, *_best_path(evidence, costs)[0].tolist()})
    while kept[1:]:
        least, weakest = min((gain(kept, column), column) for column in kept[1:])
        if least >= (FURTHER if kept[2:] else needed):
            kept = kept if gain(kept, 0) >= NAMELESS else kept[1:]
            break
        kept.remove(weakest)
    return np.array(kept)[_best_path(evidence[:, kept], costs)[0]][begins.cumsum() - 1]


def _with_interludes(words: Words, mentions: Mentions, told: np.ndarray, path: Indices, costs: np.ndarray) -> Indices:
    """The narrators, with the short returns of one who has handed the story over to a teller and is listening.

    The sure sign is that the narration speaks of the teller: "Mrs. Dean laughed". The return takes in the talk around.
    """
    starts, ends, found = words.paragraph_edges[:-1], words.paragraph_edges[1:], path.copy()
    paragraph, talk = words.paragraph[mentions.starts], words.among("“")[starts]
    # "The twelve years, continued Mrs. Dean, were ..." is still hers: a tag must follow a quotation.
    tags = count(words.among(SAYING), mentions.starts - 1, mentions.ends + 1) > 0
    quoted = count(words.among("”"), mentions.starts - 2, mentions.starts) > 0
    acts = (mentions.subject & ~at(words.punctuation, mentions.ends)) | mentions.possessive
    spoken_of = (
        mentions.is_name & told[mentions.starts] & np.where(tags, quoted | (mentions.starts == starts[paragraph]), acts)
    )
    accounts = count(words.among(cues.ACCOUNTS) & told, starts, ends) > 0
    chapter = words.chapter[starts]
    cheap = [
        (costs == AT_CUE) | shifted(accounts, -1),
        chapter != shifted(chapter, -1),
        ~talk & shifted(talk, -1),
        ~talk,
    ]
    returns = np.select(cheap, RETURNS[:-1], RETURNS[-1])
    losses = count(told, starts, ends) / OWN_TOKENS + 0.1
    changes = np.flatnonzero(np.diff(path, prepend=NOBODY, append=NOBODY)).tolist()
    listeners: dict[int, int] = {}
    for first, stop in pairwise(changes):
        teller, before = path[first], path[first - 1]
        if first and costs[first] == AT_CUE and NOBODY not in (before, teller) and before not in listeners:
            listeners.setdefault(teller, before)
        if (listener := listeners.get(teller)) is not None and teller not in path[costs == AT_HEADING][1:]:
            named, called = (
                np.bincount(paragraph, marked, len(path)) > 0
                for marked in (spoken_of & (mentions.known == teller), mentions.address & (mentions.known == listener))
            )
            # Where nothing marks the end of the telling, it lasts until the teller is spoken of.
            following = int(nearest(named, np.array([stop]))[1][0])
            if following < len(path) and costs[stop] == ANYWHERE and (path[stop : following + 1] == listener).all():
                stop = following + 1
            gains = (SPOKEN_OF * named + CALLED * called - losses)[first:stop]
            returned, _ = _best_path(np.stack([np.zeros(len(gains)), gains], axis=1), returns[first:stop])
            found[first:stop] = np.where(returned, listener, teller)
    return found


def find_narrators(words: Words, mentions: Mentions, told: np.ndarray, model: Trees) -> Indices:
    """The narrator of each paragraph, as a row of the roster."""
    narrated = first_person(words, told)
    narrators = np.where(narrated, UNNAMED, NOBODY)
    chapters = words.chapter[words.paragraph_edges[:-1]]
    paragraph = words.paragraph[mentions.starts]
    uses = np.flatnonzero((mentions.known != NOBODY) & narrated[paragraph] & ~mentions.is_pronoun)
    if len(uses):
        features = name_features(words, mentions, told)
        odds = model.log_odds({name: column[uses] for name, column in features.items()})
        stated = _owned_up(words, mentions, told) | (mentions.is_first & told[mentions.starts])
        stated = np.flatnonzero(stated & (mentions.known != NOBODY))
        odds[np.isin(uses, stated)] = 0
        calling = (features["mine +0"] & ~features["another's +0"] & features["address"])[uses]
        odds[calling] = -STATED / 2
        # The uses of a name in one paragraph are no independent witnesses.
        _, groups, sizes = np.unique(
            [paragraph[uses], mentions.known[uses]], axis=1, return_inverse=True, return_counts=True
        )
        odds /= np.sqrt(sizes[groups])
        headed = _headings(words, mentions, told)
        # A heading within a chapter also says that what stands before it is another's.
        follows = {at - 1: person for at, person in headed.items() if at and chapters[at - 1] == chapters[at]}
        rows = np.array([*paragraph[uses], *paragraph[stated], *headed, *follows], dtype=np.int64)
        people = np.array([*mentions.known[uses], *mentions.known[stated], *headed.values(), *follows.values()])
        odds = np.concatenate([odds, np.repeat([STATED, HEADED, -HEADED], [len(stated), len(headed), len(follows)])])
        costs = _costs(words, told)
        costs[list(headed)] = AT_HEADING
        stories = np.array([0, *(chapter.story for chapter in words.document.layout.chapters)])[chapters]
        for story in np.unique(stories[narrated]):
            own, heard = np.flatnonzero(narrated & (stories == story)), narrated[rows] & (stories[rows] == story)
            support = np.bincount(people[heard], np.maximum(odds[heard], 0), len(mentions.people))
            support[UNNAMED] = np.inf
            candidates = np.argsort(-support, kind="stable")[: min(_CANDIDATES, np.count_nonzero(support))]
            evidence = np.stack(
                [np.bincount(rows, odds * (people == person), len(narrated))[own] for person in candidates], axis=1
            )
            length = np.diff(words.paragraph_edges)[own].sum()
            narrators[own] = candidates[_choose(evidence, costs[own], min(1 + length / 10_000, FIRST))]
        narrators = _with_interludes(words, mentions, told, narrators, costs)
    return narrators
