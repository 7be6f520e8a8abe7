"""The crowd's labels of relations, by Massey, Xia, Bamman and Smith (2015), for the novels that llmnet's data holds."""

import csv
from dataclasses import dataclass
from pathlib import Path

from llmnet.errors import LlmnetError

FILE = "character-relations/character_relation_annotations.txt"
_LITBANK = {
    "Herland": "32_herland",
    "O Pioneers!": "24_o_pioneers",
    "Treasure Island": "120_treasure_island",
    "Silas Marner": "550_silas_marner",
    "Heart of Darkness": "219_heart_of_darkness",
    "The Turn of the Screw": "209_the_turn_of_the_screw",
    "The Scarlet Letter": "33_the_scarlet_letter",
    "Dubliners": "2814_dubliners",
    "The Adventures of Tom Sawyer": "74_the_adventures_of_tom_sawyer",
    "The Picture of Dorian Gray": "174_the_picture_of_dorian_gray",
    "The Secret Garden": "113_the_secret_garden",
    "The House of the Seven Gables": "77_the_house_of_the_seven_gables",
    "Anne of Green Gables": "45_anne_of_green_gables",
    "Far from the Madding Crowd": "27_far_from_the_madding_crowd",
    "The Last of the Mohicans": "940_the_last_of_the_mohicans_a_narrative_of_1757",
    "Dracula": "345_dracula",
    "Emma": "158_emma",
    "Sister Carrie": "233_sister_carrie_a_novel",
    "Oliver Twist": "730_oliver_twist",
    "Little Women": "514_little_women",
    "Bleak House": "1023_bleak_house",
}
PATHS = {title: f"litbank/original/{name}.txt" for title, name in _LITBANK.items()} | {
    "The Mayor of Casterbridge": "eltec/ENG18860_Hardy.xml",
    "Anna Karenina": "standard-ebooks/leo-tolstoy_anna-karenina.epub",
}
SHORT = 4
"""How many of `PATHS` are scored by default: the shortest novels whose labelled people nearly all have names."""


@dataclass(frozen=True)
class LabelledPair:
    """One person's label for two characters. A pair may have several, which need not agree."""

    first: str
    second: str
    category: str
    affinity: str


def load_pairs(data: Path) -> dict[str, list[LabelledPair]]:
    """The labels by title, less those that give no category or name one person twice."""
    path, pairs = data / FILE, {title: list[LabelledPair]() for title in PATHS}
    if not path.is_file():
        raise LlmnetError(f"{path} is missing. docs/relations.md says where to get it.")
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                pair = LabelledPair(row["character_1"], row["character_2"], row["coarse_category"], row["affinity"])
                if row["title"] in pairs and pair.category not in ("NR", None) and pair.first != pair.second:
                    pairs[row["title"]].append(pair)
        except (KeyError, csv.Error) as error:
            raise LlmnetError(f"{path} is not the published table: {error} cannot be read.") from None
    if lacking := [title for title, own in pairs.items() if not own]:
        raise LlmnetError(f"{path} is not the published table: it has no labels for {lacking[0]}.")
    return pairs
