"""Whether a text is English."""

from llmnet.text.document import Document

# Frequent in English and rare in every other language that uses its alphabet.
_ENGLISH = frozenset({
    "the", "and", "of", "that", "it", "with", "his", "she", "you", "they", "this", "not", "but", "from", "have", "were",
    "which", "would", "there", "their", "what", "said", "him", "been", "when", "who", "could", "n't", "your", "them",
})  # fmt: skip
_FEWEST_LETTERS = 150
_LEAST_SHARE = 0.06


def is_english(document: Document) -> bool:
    """Whether English function words are as frequent as in English prose. A few lines get the benefit of the doubt."""
    words = [word.lower() for word in document.words if word[0].isalpha()]
    letters = "".join(words[:2000])
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 2:
        return False
    return len(letters) < _FEWEST_LETTERS or sum(word in _ENGLISH for word in words) >= _LEAST_SHARE * len(words)
