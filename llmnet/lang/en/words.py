"""The words around a name that tell something of its bearer, in lower case."""


def word_set(listed: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(listed.split())


ARTICLES = word_set("a an every some any no another")
POSSESSIVES = word_set("my his her our your their thy")
PLACE_PREPOSITIONS = word_set("at in into near aboard from towards through")
PREPOSITIONS = PLACE_PREPOSITIONS | word_set(
    "to of with on upon for by about after before against beside behind toward"
)
SUBORDINATING = word_set("that when while as if but though although because until since than whether then so")
AUXILIARIES = word_set("was had is has would could did does will might must should")
OLDER, YOUNGER = word_set("old elder older senior late"), word_set("young younger junior little second baby")
EXCLAIMING = word_set("by thank oh o good gracious merciful help knows for")
POWERS = word_set("god lord christ jesus almighty heaven providence jove gad gawd lor devil satan allah")
PLURAL_TITLES = word_set("misses messrs messrs. messieurs mesdames")
ADDRESSES = word_set(
    "sir madam ma'am miss mr mrs master lord ladyship lordship majesty highness excellency eminence honour honor grace "
    "worship reverence"
)
"""Forms of address, which mean whoever is spoken to."""

GENERIC = word_set(
    "man woman boy girl child lady gentleman fellow youth lad person other friend companion stranger one"
)
"""Nouns that can describe anyone."""

JOINING = word_set("and or nor with , &")
RENAMING = word_set(
    "called known alias name named nicknamed styled née formerly now became become otherwise christened"
)
WEDDING = word_set("marry marries married marrying marriage wedding wedded wife bride engaged betrothed husband")
DEATH = word_set("died dead death buried funeral grave corpse coffin dying burial")
KIN = word_set(
    "father mother son daughter brother sister uncle aunt nephew niece cousin grandfather grandmother grandson "
    "granddaughter wife husband"
)

_ROLES = """
    mother mamma mama ma mom mommy mum mummy mammy
    father papa pa dad daddy
    grandmother grandma granny grandmamma
    grandfather grandpa grandpapa granddad
    doctor physician surgeon
    reverend priest parson vicar rector curate clergyman minister pastor chaplain abbe
    captain skipper commander
    king monarch sovereign majesty
    lord earl marquis viscount baron lordship
    lady countess marchioness ladyship
    sir baronet knight
    inspector detective
    lawyer attorney solicitor
    landlord innkeeper host
    landlady hostess
    monster fiend demon daemon dæmon creature brute wretch
    """
ROLES = {word: line.split()[0] for line in _ROLES.strip().splitlines() for word in line.split()}
"""For each of some words for a person, the first of those that can mean the same one."""
