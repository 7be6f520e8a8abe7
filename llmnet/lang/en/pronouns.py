"""English personal pronouns, by whom they stand for."""

from typing import Literal

from llmnet.annotations import Gender

NARRATOR = "Narrator"
"""What someone is called who is only ever "I"."""

Person = Literal["I", "you", "we", "he", "she", "they", "it"]

_FORMS: dict[Person, str] = {
    "I": "i me my mine myself meself",
    "you": "you your yours yourself yourselves thou thee thy thine thyself ye yer yeh ya yo",
    "we": "we us our ours ourselves",
    "he": "he him his himself hisself",
    "she": "she her hers herself",
    "they": "they them their theirs themselves 'em",
    "it": "it its itself",
}
PRONOUNS: dict[str, Person] = {form: person for person, forms in _FORMS.items() for form in forms.split()}
PRONOUN_GENDER: dict[Person | None, Gender] = {"he": "male", "she": "female"}


def person_of(word: str) -> Person | None:
    """The pronoun that a word is a form of, if any."""
    return PRONOUNS.get(word.lower())
