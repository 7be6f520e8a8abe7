"""Whether a text is English."""

from collections import Counter

from llmnet.text.document import Document

# Each list holds frequent words that are rare in the languages of the other.
_ENGLISH = frozenset({
    "the", "and", "of", "that", "it", "with", "his", "she", "you", "they", "this", "not", "but", "from", "have", "were",
    "which", "would", "there", "their", "what", "said", "him", "been", "when", "who", "could", "n't", "your", "them",
})  # fmt: skip
_FOREIGN = frozenset({
    "der", "die", "das", "und", "ich", "nicht", "sie", "ein", "le", "la", "les", "et", "est", "il", "elle", "une", "de",
    "que", "el", "los", "y", "en", "se", "che", "di", "non", "não", "um", "het", "een", "och", "att", "og", "ikke",
    "się", "nie", "je", "na", "ja", "az", "és", "bir", "ve", "yang", "și",
})  # fmt: skip
_LEAST_SHARE = 0.06
_VARIED = 50


def is_english(document: Document) -> bool:
    """Whether English function words are as frequent as in English prose.

    A text with too few different words to tell passes, unless its script or its own function words give it away.
    """
    counts = Counter(word.lower() for word in document.words if word[0].isalpha())
    english, foreign = (sum(counts[word] for word in words) for words in (_ENGLISH, _FOREIGN))
    if english >= _LEAST_SHARE * counts.total() and english >= foreign:
        return True
    latin = sum(count for word, count in counts.items() if word[0] <= "\u024f")
    lower_case = {word for word in document.words if word.islower()}
    return len(lower_case) < _VARIED and latin > counts.total() / 2 and foreign <= max(english, 1)
