"""Gender as the text shows it: by titles, and by the pronouns and nouns that stand beside a name.

What a name sounds like is no evidence, so neither the reader's opinion of it nor any link that rests on that counts.
"""

import numpy as np

from llmnet.annotations import Gender
from llmnet.lang.en import cues
from llmnet.lang.en.pronouns import PRONOUN_GENDER, PRONOUNS
from llmnet.text.document import Indices
from llmnet.trees import Features, Trees
from llmnet.voices.mentions import NOBODY, SIGN, Mentions
from llmnet.voices.words import SAYING, Words, at, count, nearest

REACH = 40
"""The tokens within which a pronoun can tell of the name before it."""
ENOUGH, AGREEING = 1.4, 2 / 3
"""The log odds that a gender needs, and the share of the evidence that must agree with it."""
TITLED = 20.0
"""The log odds of a title."""
THEY_RUN = 3
"""How often "they" must follow someone who is never "he" or "she", to be their own pronoun."""


def _signs(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """The gender of each token that is a pronoun, and of each that is a noun."""
    pronouns, nouns = np.zeros(words.size), np.zeros(words.size)
    for sex in ("female", "male"):
        pronouns[words.among([form for form, p in PRONOUNS.items() if PRONOUN_GENDER.get(p) == sex])] = SIGN[sex]
        nouns[words.among([noun for noun, own in cues.NOUN_GENDER.items() if own == sex]) & ~words.capital] = SIGN[sex]
    return pronouns, nouns


def clues(words: Words, mentions: Mentions) -> tuple[Indices, np.ndarray, Features]:
    """Each name with a gendered word near it: the mention, the word's gender, and how the two stand."""
    pronouns, nouns = _signs(words)
    named = np.flatnonzero(mentions.named)
    starts, ends = mentions.starts[named], mentions.ends[named]
    words_near = [nearest(pronouns != 0, ends)[1], nearest(nouns != 0, ends)[1], nearest(nouns != 0, starts)[0]]
    use, word = np.tile(named, 3), np.concatenate(words_near)
    gap = np.where(word >= mentions.ends[use], word - mentions.ends[use] + 1, word - mentions.starts[use])
    near = np.abs(gap) <= np.repeat([REACH, 7, 3], len(named))
    use, word, gap = use[near], word[near], gap[near]
    starts, ends, sign = mentions.starts[use], mentions.ends[use], (pronouns + nouns)[word]
    low, high = np.minimum(ends, word + 1), np.maximum(starts, word)
    name, spoken = words.covered(np.c_[mentions.starts, mentions.ends][named]), words.document.spoken()
    opening = words.sentence_edges[words.sentence[starts]]
    earlier, _ = nearest(pronouns != 0, starts)
    features = {
        "gap": gap,
        "noun": nouns[word] != 0,
        "subject": mentions.subject[use],
        "possessive": mentions.possessive[use],
        "set off": mentions.set_off[use],
        "tag": at(words.among(SAYING), starts - 1) | at(words.among(SAYING), ends),
        "after preposition": at(words.among(cues.PREPOSITIONS), starts - 1),
        "after and": at(words.among({"and", "or"}), starts - 1),
        "before comma": at(words.among(","), ends),
        "spoken": spoken[starts] + 2 * spoken[word],
        "sentences": words.sentence[word] - words.sentence[starts],
        "paragraphs": words.paragraph[word] - words.paragraph[starts],
        "word is subject": words.among(cues.SUBJECTS)[word],
        "word is possessive": words.among({"his", "her"})[word] & ~at(words.punctuation, word + 1),
        "word is reflexive": words.among({"himself", "herself"})[word],
        "word opens": at(words.among(cues.CLAUSE_OPENERS), word - 1),
        "word after preposition": at(words.among(cues.PREPOSITIONS), word - 1),
        "word after article": at(words.among({"a", "an"}), word - 1) | at(words.among({"a", "an"}), word - 2),
        "names between": count(name, low, high),
        "nouns between": count(nouns != 0, low, high),
        "marks between": count(words.among("“”"), low, high),
        "commas between": count(words.among(","), low, high),
        "joining between": count(words.among({"and", "or", "with", "'s"}) | words.among(cues.PREPOSITIONS), low, high),
        "copula between": count(words.among({"is", "was"}), low, high),
        "saying between": count(words.among(SAYING), low, high),
        "names before": count(name, opening, starts),
        "names earlier": count(name, starts - 40, starts),
        "nouns before": count(nouns != 0, starts - 25, starts),
        "since pronoun": np.minimum(starts - earlier, 100),
    }
    return use, sign, features


def weigh_clues(words: Words, mentions: Mentions, model: Trees) -> np.ndarray:
    """For each person, the log odds that the text gives for a woman, and those for a man."""
    use, sign, features = clues(words, mentions)
    odds = model.log_odds(features)
    odds *= (odds > 0.8) & (features["names between"] + features["marks between"] == 0)
    # Weak clues err together, as when two people talk, so a sure one must outweigh several of them.
    odds *= (odds / ENOUGH) ** 2
    evidence = tally(mentions.known[use], sign * odds, len(mentions.people))
    for person, names in enumerate(mentions.names):
        female, male = (sum(n for name, n in names.items() if name.gender == sex) for sex in ("female", "male"))
        if max(female, male) >= max(AGREEING * (female + male), 1, 0.02 * names.total()):
            evidence[person] = (TITLED, 0) if female > male else (0, TITLED)
    return evidence


def tally(people: Indices, odds: np.ndarray, size: int) -> np.ndarray:
    """The sums for each person of the odds for a woman, which are positive, and of those for a man."""
    sums = np.stack([np.bincount(people, np.maximum(sign * odds, 0), size) for sign in (1, -1)], axis=1, dtype=float)
    sums[NOBODY] = 0
    return sums


def gender_of(female: float, male: float) -> Gender:
    """The gender that some log odds for each show, if any.

    >>> gender_of(3.1, 0), gender_of(1.0, 0), gender_of(9.0, 12.0)
    ('female', 'unknown', 'unknown')
    """
    if abs(female - male) < ENOUGH or max(female, male) < AGREEING * (female + male):
        return "unknown"
    return "female" if female > male else "male"


def singular_they(words: Words, mentions: Mentions, evidence: np.ndarray) -> dict[int, int]:
    """The person of each "they" that means one: it follows, alone, someone who is never "he" or "she"."""
    spoken = words.document.spoken()
    runs: dict[int, dict[int, int]] = {}
    last = None
    they = mentions.person == "they"
    others = np.flatnonzero(~mentions.is_first & ~mentions.is_second).tolist()
    joined = at(words.among({"and", "or", "with"}), mentions.starts - 1) | at(words.among({"and"}), mentions.ends)
    paragraph = words.paragraph[mentions.starts]
    alone = mentions.is_name & mentions.subject & ~joined & (evidence.sum(axis=1)[mentions.known] < ENOUGH)
    alone &= (mentions.known != NOBODY) & ~spoken[mentions.starts]
    several = (words.where(lambda word: word.endswith("s")) | words.among(cues.GROUPS))[mentions.head]
    for index in others:
        if last is not None and (paragraph[index] != paragraph[last] or spoken[mentions.starts[index]]):
            last = None
        if they[index] and last is not None:
            runs.setdefault(int(mentions.known[last]), {})[index] = int(mentions.known[last])
        elif alone[index]:
            last = index
        elif mentions.is_name[index] or mentions.is_pronoun[index] or several[index]:
            last = None
    named = np.bincount(mentions.known, minlength=len(mentions.people))
    return {i: p for person, run in runs.items() if len(run) >= THEY_RUN and named[person] > 1 for i, p in run.items()}
