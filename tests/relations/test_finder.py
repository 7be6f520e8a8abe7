"""Whom an LLM's words for a person mean."""

from support_cast import PAUSE, annotated

from llmnet.cast import build_cast
from llmnet.corrections.file import parse_cast_file
from llmnet.relations.finder import Finder

FIRST = "[Bill|1m] came to the inn. [Jim|3m] feared [the sailor|2m]." + PAUSE
SECOND = "[Mr. Smollett|2m] met [Jim|3m]. Then [the sailor|2m] spoke, and [the sailor|2m] left."


def test_a_description_counts_only_where_its_bearer_is_named_or_the_user_says_so():
    document, annotations = annotated(FIRST + SECOND)
    middle = document.text.index("Mr. Smollett")

    def found(words, corrections=""):
        finder = Finder(
            document, build_cast(document, annotations, corrections=parse_cast_file(corrections).corrections)
        )
        return [finder.find(words, passage) for passage in ((0, middle), (middle, len(document.text)))]

    assert found("The sailor") == [None, "mr-smollett"]
    assert found("the sailor", "assign: [{name: the sailor, within: 0-100, to: Bill}]") == ["bill", "mr-smollett"]
    assert found("Jim Hawkins") == ["jim", "jim"]
    assert found("the cook") == [None, None]


def test_a_rare_name_that_may_be_anothers_is_nobodys():
    first = "[Catherine|1f] walked out with [Lydia|3f]." + PAUSE
    document, annotations = annotated(first + "[Lady Catherine|1f] frowned at [Kitty|2f]. " * 10)
    finder = Finder(document, build_cast(document, annotations))
    assert finder.find("Catherine", (0, 60)) is None
    assert finder.find("Lady Catherine", (0, len(document.text))) == "lady-catherine"
