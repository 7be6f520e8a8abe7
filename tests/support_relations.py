"""A short family story, with annotations made by rule."""

import re

from llmnet.annotations import Annotations, Mention, Quotation

STORY = """Chapter 1

Mr. Hale lived at the mill with his wife. Mrs. Hale had two children. Her daughter Agnes kept the books, and her son
Tom drove the cart. Mr. Hale and Mrs. Hale were married in the year of the flood.

"Good morning, father," said Agnes.

"Good morning, Agnes," said Mr. Hale.

"Where is my brother Tom?" said Agnes.

"Ask your mother, Agnes," said Mr. Hale.

Agnes was his daughter, and Tom Hale was his son, but Mr. Hale could not manage either. Dr. Quill had often said so.

Chapter 2

Dr. Quill called on Agnes Hale, and Agnes could not bear the sight of Dr. Quill.

"Mother, the doctor is here," said Tom.

"Fetch your sister Agnes, Tom," said Mrs. Hale.

"Yes, mother," said Tom.

Mrs. Hale looked for her husband, Mr. Hale, in vain. Dr. Quill thought Agnes the finest girl in the county.

Chapter 3

Agnes had come to love Dr. Quill with all her heart. Tom, her brother, laughed at Agnes. Dr. Quill adored Agnes still.
"""
NAMES = {
    "Mr. Hale": "male",
    "Mrs. Hale": "female",
    "Agnes( Hale)?": "female",
    "Tom( Hale)?": "male",
    "Dr. Quill": "male",
}
_PRONOUNS = {r"\b(his)\b": 0, r"\b(Her|her)(?= daughter| son| husband)": 1, r"\b(her)(?= brother)": 2}
FAMILY = {
    ("mr-hale", "spouse", "mrs-hale"),
    ("agnes-hale", "sibling", "tom-hale"),
    *((parent, "parent", child) for parent in ("mr-hale", "mrs-hale") for child in ("agnes-hale", "tom-hale")),
}


def by_rule(document):
    text, genders = document.text, list(NAMES.values())
    mentions = [
        Mention(*found.span(), "name", chain, genders[chain])
        for chain, name in enumerate(NAMES)
        for found in re.finditer(name, text)
    ]
    mentions += [
        Mention(*found.span(1), "pronoun", chain, genders[chain])
        for pattern, chain in _PRONOUNS.items()
        for found in re.finditer(pattern, text)
    ]
    speeches = re.finditer(r'"(.+?)" said (Agnes|Tom|Mrs?\. Hale)', text)
    quotations = tuple(Quotation(*found.span(1), found.span(2), 1.0) for found in speeches)
    return Annotations(tuple(sorted(mentions, key=lambda mention: mention.start)), quotations=quotations)


def facts(result):
    return {relation.key for relation in result.relations}
