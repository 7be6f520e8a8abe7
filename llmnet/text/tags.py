"""Speech tags: the `said Emma` or `she asked` that follows a quotation."""

SPEECH_VERBS = frozenset({
    "added", "admitted", "agreed", "announced", "answered", "asked", "asks", "began", "begged", "bellowed", "breathed",
    "called", "commanded", "complained", "concluded", "confessed", "continued", "cried", "cries", "declared",
    "demanded", "echoed", "ejaculated", "enquired", "exclaimed", "explained", "faltered", "gasped", "groaned",
    "growled", "grumbled", "hissed", "inquired", "insisted", "interposed", "interrupted", "laughed", "moaned",
    "mumbled", "murmured", "mused", "muttered", "objected", "observed", "ordered", "persisted", "pleaded", "protested",
    "pursued", "queried", "quoth", "rejoined", "remarked", "repeated", "replied", "replies", "responded", "resumed",
    "retorted", "returned", "roared", "said", "saying", "says", "screamed", "shouted", "shrieked", "sighed", "snapped",
    "sobbed", "stammered", "suggested", "thought", "urged", "ventured", "wailed", "whispered", "yelled",
})  # fmt: skip
_PRONOUNS = frozenset({"he", "she", "they", "we", "I"})
_AUXILIARIES = frozenset({"was", "had", "would"})
_DETERMINERS = frozenset({"the", "a", "an", "his", "her", "my", "their", "our", "old", "young", "little", "another"})
_LONGEST_SUBJECT = 4


def starts_tag(words: list[str], at: int) -> bool:
    """Whether the words from this index on are a verb of speech with its subject, in either order."""
    ahead = [*words[at : at + _LONGEST_SUBJECT + 2], "", ""]
    first, second = ahead[:2]
    if first in SPEECH_VERBS:
        second = ahead[2] if second == "out" else second
        return first != "saying" and (second in _PRONOUNS or second in _DETERMINERS or second[:1].isupper())
    if first in _PRONOUNS:
        verb = ahead[2] if second in _AUXILIARIES or second.endswith("ly") else second
        return verb in SPEECH_VERBS or ahead[1:3] in (["went", "on"], ["put", "in"], ["broke", "in"])
    if first not in _DETERMINERS and not first[:1].isupper():
        return False
    for word in ahead[1 : _LONGEST_SUBJECT + 1]:
        if word in SPEECH_VERBS:
            return True
        if not (word[:1].isupper() or word in _AUXILIARIES or (first in _DETERMINERS and word.isalpha())):
            break
    return False
