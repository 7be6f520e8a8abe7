import re
from dataclasses import replace

import pytest
from support_cast import annotated

from llmnet.annotations import Pair, PairLabels, PlaceMention
from llmnet.cast import build_cast
from llmnet.places import build_geography


@pytest.mark.parametrize(("marked", "name"), [("Then Old [Vale]", "Vale"), ("Then [the Miller]", "the Miller")])
def test_a_name_whose_bounds_were_settled_keeps_its_placements(marked, name):
    document, annotations = annotated(f"{marked} went to York. " * 4)
    person, place = (re.search(words, document.text).span() for words in (name, "York"))
    pair = Pair(person, place, PairLabels("VALID", "TO", "PUNCTUAL", "ONGOING"))
    annotations = replace(annotations, places=(PlaceMention(*place, "GPE"),), pairs=(pair,))
    assert len(build_geography(document, annotations, build_cast(document, annotations)).placements) == 1
