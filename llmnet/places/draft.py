"""A place while it is being put together."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from llmnet.annotations import PlaceKind, PlaceMention
from llmnet.places.gazetteer import Entry
from llmnet.places.lexicon import setting_of
from llmnet.places.model import Level, Location, Scope, Setting
from llmnet.places.phrases import Phrase


@dataclass(eq=False)
class Draft:
    """Each mention has the alias that it gave, or "" if it only points here.

    `entry` is the real place that it is, and `owner` the id of the character whose it is. `mapped` is false if the
    user has taken it off the map, and `nested` true if they have said what it is within.
    `joined` is the draft that has absorbed it.
    """

    phrase: Phrase
    name: str = ""
    chapter: int | None = None
    setting: Setting | None = None
    mentions: dict[PlaceMention, str] = field(default_factory=dict)
    owner: str | None = None
    level: Level = "other"
    entry: Entry | None = None
    location: Location | None = None
    is_ship: bool = False
    mapped: bool = True
    nested: bool = False
    within: "Draft | None" = field(default=None, repr=False)
    joined: "Draft | None" = field(default=None, repr=False)

    @property
    def aliases(self) -> list[str]:
        return [alias for alias, _ in Counter(filter(None, self.mentions.values())).most_common()]

    @property
    def kind(self) -> PlaceKind:
        votes = Counter(mention.kind for mention, alias in self.mentions.items() if alias)
        return (votes or Counter(mention.kind for mention in self.mentions)).most_common(1)[0][0]

    @property
    def label(self) -> str:
        """The name to show. A place that lasts for one scene is told from its namesakes by its chapter."""
        return self.name or self.aliases[0] + (f" (ch. {self.chapter})" if self.chapter else "")

    @property
    def scope(self) -> Scope:
        return "name" if self.phrase.form == "name" else "scene" if self.chapter else "book"

    @property
    def final(self) -> "Draft":
        """The draft that now stands for this one."""
        return self.joined.final if self.joined else self

    def enclosing(self) -> Iterator["Draft"]:
        """The drafts around this one, from the inside out. Merging two of them may have closed a ring."""
        seen, outer = {self}, self.within
        while outer and outer not in seen:
            seen.add(outer)
            if outer.final is outer or outer.final not in seen:
                outer = outer.final
                seen.add(outer)
                yield outer
            outer = outer.within

    def decide_setting(self) -> Setting:
        return self.setting or setting_of(self.phrase.group, self.kind, name=self._own_name)

    @property
    def _own_name(self) -> str:
        return next(iter(self.aliases), self.name) if self.phrase.form == "name" else ""

    def absorb(self, other: "Draft") -> None:
        """Take over another's mentions, and keep this one's name."""
        self.name = self.label
        self.mentions |= other.mentions
        other.mentions, other.joined = {}, self
