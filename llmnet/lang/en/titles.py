"""Titles that stand before names, and what they say of gender."""

from llmnet.annotations import Gender

_TITLES: dict[Gender, str] = {
    "female": """
        mrs miss ms missus missis mis mistress madam madame mme mademoiselle mlle mamselle lady dame queen princess
        duchess countess baroness marchioness marquise comtesse contessa viscountess empress signora signorina senora
        señora senorita señorita dona doña frau fraulein fräulein aunt auntie aunty mother sister grandmother grandma
        granny grandmamma mamma mama mammy ma mom mommy mum mummy widow goody goodwife nurse marm ma'am""",
    "male": """
        mr mister master monsieur sir lord king prince duke count baron marquis marquess comte vicomte viscount earl
        emperor signor signore senor señor don herr uncle father brother grandfather grandpa papa pa dad daddy
        squire goodman parson friar abbe abbé bishop archbishop cardinal pope deacon farmer captain colonel
        major general lieutenant sergeant corporal admiral commodore ensign reverend canon dean archdeacon chevalier""",
    "unknown": """
        doctor professor judge justice governor senator president inspector constable detective superintendent
        commissioner mayor alderman cousin saint honourable citizen private comrade lawyer elder chief""",
}
TITLE_GENDER: dict[str, Gender] = {title: gender for gender, titles in _TITLES.items() for title in titles.split()}

# Spellings of one title.
_SPELLINGS = {
    "mister": "mr", "missus": "mrs", "missis": "mrs", "mis": "mrs", "mme": "madame", "mlle": "mademoiselle",
    "dr": "doctor", "doc": "doctor", "prof": "professor", "capt": "captain", "cap'n": "captain", "col": "colonel",
    "gen": "general", "lieut": "lieutenant", "lt": "lieutenant", "sgt": "sergeant", "rev": "reverend",
    "hon": "honourable", "honorable": "honourable",
    "mas'r": "master", "massa": "master", "marse": "master", "mester": "master",
    "auntie": "aunt", "aunty": "aunt",
}  # fmt: skip

PARTICLES = frozenset("de du da di del della des la le van von der den ter bin ibn al el of the".split())
"""Words in lower case that can stand inside a name."""

EPITHETS = frozenset("the a an this that poor dear dearest old young little good my our your his her o oh late".split())
"""Words that stand before a name without being part of it."""

BYNAMES = ("Old", "Young", "Little")
"""The epithets that are part of an alias where they have a capital."""

BEFORE_FIRST_NAMES = frozenset(
    "aunt uncle cousin king queen prince princess don dona dame sister brother saint".split()
)
"""The titles, beside Sir and Master, that are followed by a first name."""

RECURRING = 4
"""How often a description such as "the Hatter" must be used to count as a name."""


def title_of(word: str) -> str | None:
    """The title that a word spells, if any."""
    key = word.lower().strip(".'")
    key = _SPELLINGS.get(key, key)
    return key if key in TITLE_GENDER else None
