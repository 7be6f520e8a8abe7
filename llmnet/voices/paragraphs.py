"""What each paragraph, and those around it, show of a letter's beginning or end."""

import numpy as np

from llmnet.lang.en import cues
from llmnet.trees import Features
from llmnet.voices.words import SAYING, Words, at, count, nearest, shifted

_OF_NEIGHBOURS = (
    *("length", "quoted", "first", "second", "third", "present", "saying", "capitals", "greets", "closing", "signs"),
    *("dated", "documents", "opens chapter", "framed", "continues", "set off", "writes", "reads", "narrates"),
    *("postscript", "document in head", "ends in colon"),
)
_FAR = 60
_SPEAKING = SAYING - cues.WRITING - cues.READING - cues.ANNOUNCING | {"saying", "crying", "voice", "muttering"}


def set_off(words: Words) -> np.ndarray:
    """For each paragraph, the number from 1 of the block quote that holds it, or else 0."""
    document, blocks = words.document, np.zeros(len(words.paragraph_edges) - 1, dtype=np.int64)
    starts = document.starts[words.paragraph_edges[:-1]]
    for number, span in reversed(list(enumerate(document.layout.set_off, 1))):
        blocks[slice(*starts.searchsorted(span))] = number
    return blocks


def _edges(words: Words) -> dict[str, np.ndarray]:
    """How each paragraph begins and ends: with a greeting or a date, with a closing, a name or a colon."""
    starts, ends = words.paragraph_edges[:-1], words.paragraph_edges[1:]
    first = np.minimum(nearest(~words.punctuation, starts)[1], ends - 1)
    last = np.maximum(nearest(~words.punctuation, ends)[0], starts)
    final = np.maximum(nearest(~words.among("“”‘’'"), ends)[0], starts)
    short, head, tail = last - first < 8, np.minimum(first + 8, ends), np.maximum(last - 14, starts)
    saluted = count(words.among(cues.SALUTATIONS), first, np.minimum(first + 3, ends)) > 0
    name = np.maximum(nearest(~words.capital, last + 1)[0] + 1, first)
    named = (name <= last) & ~words.among("?")[final]
    closings, yours = words.among(cues.CLOSINGS), words.among({"your", "yours", "thy"})
    closing = count(closings, tail, ends) * (1 + (count(yours, tail, ends) > 0))
    shouted = words.where(lambda word: word.isupper() and len(word) > 1)
    apart = (name == first) | at(words.among({".", "!", "--", "?"}), name - 1)
    dates = words.among(cues.DATES) | words.where(lambda word: word[:1].isdigit())
    breaks = count(words.among({"--", ":"}), first, head) > 0
    return {
        "salutation": saluted,
        "greets": saluted * (2 * short * ~words.among(".?!")[final] + breaks + (short & words.among(".!")[final])),
        "dash in head": breaks,
        "shouted head": count(shouted, first, head),
        "shouted tail": shouted[last],
        "dated": count(dates, first, head) * (1 + short),
        "closing": closing,
        "parting": count(words.among(cues.PARTINGS), tail, ends),
        "signs": named * (apart + (name == first) + 2 * (closing > 0) + shouted[last]),
        "postscript": words.among(cues.POSTSCRIPTS)[first]
        | (words.among({"p."})[first] & at(words.among({"s."}), first + 1)),
        "ends in colon": 2 * (words.among(":")[final] | at(words.among(":"), final - 1)) + words.among({"--"})[final],
        "ends in comma": words.among(",")[final],
        "unstopped": final == last,
        "document in head": count(words.among(cues.DOCUMENTS | cues.READING), first, np.minimum(first + 14, ends)),
    }


def _own_features(words: Words) -> dict[str, np.ndarray]:
    starts, ends, length = words.paragraph_edges[:-1], words.paragraph_edges[1:], np.diff(words.paragraph_edges)
    marks, document = words.among("“”"), words.document
    told = ~document.spoken() & ~marks
    first, second, third = map(words.among, (cues.FIRST_PERSON, cues.SECOND_PERSON, cues.THIRD_PERSON))
    shares = {
        "quoted": ~told,
        "first": first,
        "second": second,
        "third": third,
        "first unquoted": first & told,
        "second unquoted": second & told,
        "narrates": told & (third | words.among(cues.PAST)),
        "present": words.among(cues.PRESENT),
        "past": words.among(cues.PAST),
        "capitals": words.capital,
        "questions": words.among("?!"),
        "contractions": words.among({"n't", "'ll", "'m", "'ve", "'re"}),
    }
    counts = {
        "quotations": words.among("”"),
        "saying": words.among(_SPEAKING) & told,
        "writes": words.among(cues.WRITING) & told,
        "reads": words.among(cues.READING) & told,
        "documents": words.among(cues.DOCUMENTS) & told,
        "announces": words.among(cues.ANNOUNCING) & told,
        "of writing": words.among(cues.WRITING | cues.DOCUMENTS),
    }
    blocks, continuing = set_off(words), [quote.start for quote in document.quotes if quote.continues]
    # "Dear Anne," ran the note, "..."
    tagged = words.among(cues.WRITING | {"read", "ran", "it"}) & told
    tagged &= count(words.among("”("), np.arange(words.size) - 4, np.arange(words.size)) > 0
    return {
        **{name: count(marked, starts, ends) / length for name, marked in shares.items()},
        **{name: count(marked, starts, ends) for name, marked in counts.items()},
        **_edges(words),
        "length": length,
        "framed": marks[starts] + 2 * marks[ends - 1],
        "twice marked": marks[starts] & at(words.among("‘"), starts + 1),
        "tagged as written": count(tagged & ~words.among({"it"}), starts, np.minimum(starts + 45, ends)),
        "tagged by it": count(tagged & words.among({"it"}), starts, np.minimum(starts + 20, ends)),
        "continues": np.isin(np.arange(len(starts)), words.paragraph[continuing]),
        "set off": (blocks > 0) * (1 + (blocks != shifted(blocks, -1))),
        "opens chapter": words.chapter[starts] != at(words.chapter, starts - 1),
    }


def _cues_around(words: Words) -> dict[str, np.ndarray]:
    """How far off the words are that announce a letter, and who is spoken of before and after each paragraph."""
    starts, ends, told = words.paragraph_edges[:-1], words.paragraph_edges[1:], ~words.document.spoken()
    opening = nearest(~told, starts)[1]
    opening = np.where(opening < ends, opening, starts)
    lists = {"document": cues.DOCUMENTS, "writing": cues.WRITING, "reading": cues.READING, "saying": _SPEAKING}
    lists |= {"announcing": cues.ANNOUNCING, "verse": cues.VERSE, "printed": cues.PRINTED, "sending": cues.SENDING}
    # The sentence that leads in, and the words that follow the first quotation, where a tag would stand.
    last = nearest(told & ~words.punctuation, opening)[0]
    lead = at(words.sentence_edges, at(words.sentence, last)), (last + 1) * (opening - last < 6)
    closed = np.minimum(nearest(words.among("”"), opening)[1], ends)
    features = {}
    for name, listed in lists.items():
        marked = words.among(listed)
        features[f"since {name}"] = np.minimum(opening - nearest(marked & told, opening)[0], 2000)
        features[f"until {name}"] = np.minimum(nearest(marked & told, ends)[1] - ends, 2000)
        features[f"{name} before"] = count(marked, opening - 150, opening)
        features[f"{name} in lead"] = count(marked & told, *lead)
        features[f"{name} in tag"] = count(marked & told, closed, np.minimum(closed + 7, ends))
    since = np.min([features[f"since {name}"] for name in ("document", "writing", "reading", "announcing")], axis=0)
    cued = np.sum([features[f"{name} in lead"] > 0 for name in ("document", "writing", "reading", "announcing")], 0)
    unsaid = (since < np.minimum(features["since saying"], features["since verse"])) & (features["saying in tag"] == 0)
    colon = count(words.among({":", "--"}), last, opening) > 0
    features |= {
        "cues in lead": cued,
        "led in as written": unsaid * cued * (1 + 2 * colon),
        "since written and not said": np.where(unsaid, since, 2000),
        "led in by its last word": colon & at(words.among(cues.WRITING | cues.ANNOUNCING | {"read"}), last) & unsaid,
    }
    written = words.among(cues.DOCUMENTS | cues.WRITING | {"read"})
    features["since written"] = np.minimum(opening - nearest(written, opening)[0], 2000)
    features["written around"] = count(written, starts - 400, ends + 400)
    for name, listed in (("first", cues.FIRST_PERSON), ("second", cues.SECOND_PERSON), ("present", cues.PRESENT)):
        marked = words.among(listed)
        for where, span in {"just before": (starts - 150, starts), "from here": (starts, starts + 100)}.items():
            features[f"{name} {where}"] = count(marked & told, *span)
        features[f"{name} just after"] = count(marked & told, ends, ends + 100)
        features[f"{name} in book"] = np.full(len(starts), (marked & told).sum() / max(told.sum(), 1) > 0.008)
    return features


def paragraph_features(words: Words) -> Features:
    """What each paragraph, its neighbours and its book show."""
    own = _own_features(words)
    features = own | _cues_around(words)
    for step in (-2, -1, 1, 2):
        features |= {f"{name} {step:+}": shifted(own[name], step) for name in _OF_NEIGHBOURS}
    features["announced"] = features["ends in colon -1"] * (1 + (features["since written"] < 60))
    heads = own["greets"] + (own["dated"] > 0) * (own["length"] < 14) * features["greets +1"]
    features["opens like a letter"] = heads * (features["saying in tag"] == 0)
    events = {
        "announcement": features["announced"] > 2,
        "greeting": own["greets"] > 1,
        "signature": (own["signs"] > 2) | ((own["closing"] > 1) & (own["length"] < 12)),
        "dialogue": (own["saying"] > 0) & (own["quotations"] > 0),
        "narration": (own["first unquoted"] + own["second unquoted"] == 0) & (own["narrates"] > 0.04),
        "talk of a letter": (own["document in head"] > 0) & (own["quoted"] < 0.5),
        "chapter": own["opens chapter"],
    }
    numbers = np.arange(len(own["length"]))
    until = {name: nearest(marked, numbers + 1)[1] - numbers for name, marked in events.items()}
    until["chapter"] = np.minimum(until["chapter"], len(numbers) - numbers)
    for name, marked in events.items():
        features[f"paragraphs since {name}"] = np.minimum(numbers - nearest(marked, numbers)[0], _FAR)
        features[f"paragraphs until {name}"] = np.minimum(until[name], _FAR)
    fresh = np.minimum.reduce([until["chapter"], until["announcement"]])
    ended = {"unannounced": fresh, "ungreeted": np.minimum(fresh, until["greeting"])}
    ended["unbroken"] = np.minimum.reduce([fresh, until["dialogue"], until["narration"]])
    features |= {f"signed ahead, {name}": until["signature"] < end for name, end in ended.items()}
    return {name: column.astype(np.float32) for name, column in features.items()}
