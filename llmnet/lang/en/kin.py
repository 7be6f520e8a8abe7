"""Kin terms and the words around them, in lower case."""

from typing import NamedTuple

from llmnet.annotations import Gender


class Term(NamedTuple):
    """What a word makes someone to its possessor: "her father" is her male `parent`."""

    role: str
    gender: Gender
    plural: bool = False


_TERMS: dict[tuple[str, Gender], str] = {
    ("parent", "female"): "mother mamma mama ma mom mommy mum mummy mater maman",
    ("parent", "male"): "father papa pa dad daddy pater pappy",
    ("parent", "unknown"): "parent",
    ("child", "female"): "daughter",
    ("child", "male"): "son",
    ("child", "unknown"): "child baby",
    ("spouse", "female"): "wife bride widow",
    ("spouse", "male"): "husband bridegroom",
    ("spouse", "unknown"): "spouse",
    ("sibling", "female"): "sister half-sister sis",
    ("sibling", "male"): "brother half-brother",
    ("aunt or uncle", "female"): "aunt auntie aunty",
    ("aunt or uncle", "male"): "uncle",
    ("niece or nephew", "female"): "niece",
    ("niece or nephew", "male"): "nephew",
    ("grandparent", "female"): "grandmother grandmamma grandmama grandma granny grannie",
    ("grandparent", "male"): "grandfather grandpapa grandpa granddad",
    ("grandchild", "female"): "granddaughter grand-daughter",
    ("grandchild", "male"): "grandson",
    ("grandchild", "unknown"): "grandchild",
    ("cousin", "unknown"): "cousin",
    ("in-law", "female"): "mother-in-law sister-in-law daughter-in-law stepmother step-mother stepdaughter",
    ("in-law", "male"): "father-in-law brother-in-law son-in-law stepfather step-father stepson",
    ("friend", "unknown"): "friend companion lover guest visitor neighbour neighbor guardian ward pupil servant",
    ("friend", "female"): "mistress maid governess nurse housekeeper hostess",
    ("friend", "male"): "master host",
}
TERMS = {word: Term(*key) for key, words in _TERMS.items() for word in words.split()}
TERMS |= {f"{word}s": TERMS[word]._replace(plural=True) for word in "parent daughter son sister brother cousin".split()}
TERMS |= {"children": Term("child", "unknown", True), "twins": Term("sibling", "unknown", True)}

_OPPOSITES = {"parent": "child", "aunt or uncle": "niece or nephew", "grandparent": "grandchild"}
INVERSE = {term.role: term.role for term in TERMS.values()} | _OPPOSITES | {b: a for a, b in _OPPOSITES.items()}
"""What the possessor is in return."""

ATTRIBUTES = frozenset(
    """own dear dearest poor good little old young elder eldest older oldest younger youngest second third first only
    late dead beloved darling sweet pretty beautiful fair big small twin two three four five other married unmarried
    widowed aged favourite favorite unhappy unfortunate excellent worthy loving affectionate new baby""".split()
)
"""Words that can stand between a possessor and a kin term, and leave the tie a fact."""
BEING = frozenset("is was am are 's 'm 're".split())
UNREAL = frozenset("like as if be been were not never n't no would should could might become make".split())
"""Words that make a kin term just after them a comparison, a wish or a denial."""
MARRIED = frozenset("married wedded".split())
COURTING = frozenset("marry marries marrying engaged betrothed".split())
WEDDING = frozenset("marry marrying marriage wedding engaged engagement honeymoon".split())
CALLS = {
    "dear": frozenset("dear dearest darling love".split()),
    "child": frozenset("child boy girl lad lass".split()),
    "sir": frozenset("sir madam ma'am miss".split()),
}
"""What people call each other, besides names and kin terms."""
