"""The scenes of one passage. The request holds nothing but the text."""

from dataclasses import dataclass, replace

from pydantic import BaseModel

from llmnet.annotations import SceneReading
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.quotes import Quotes
from llmnet.llm.tasks.task import PassageQuestion
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage

_TOKENS_PER_SCENE = 70
_WORDS_PER_SCENE = 400


class SceneEntry(BaseModel):
    opening: str
    present: list[str]
    house: str
    town: str


class ScenesReply(BaseModel):
    scenes: list[SceneEntry]


@dataclass(frozen=True)
class ScenesQuestion(PassageQuestion):
    template: Template

    def request(self) -> Request:
        prompt = self.template.fill(**self.texts)
        scenes = 1 + (self.passage.last - self.passage.first) // _WORDS_PER_SCENE
        bounds = {"scenes": 2 * scenes, "opening": 100, "present": 20, "house": 60, "town": 60}
        return Request(prompt, ScenesReply, scenes * _TOKENS_PER_SCENE, bounds)

    def read(self, reply: ScenesReply) -> tuple[list[SceneReading], Usage]:
        """A scene is dropped unless its opening follows the last one. The reply is refused if most are."""
        if not reply.scenes:
            raise ValueError("the scenes must cover the whole passage, but there are none")
        quotes, opened, false = Quotes(self.passage), {self.span[0]: reply.scenes[0]}, []
        for entry in reply.scenes[1:]:
            found = quotes.find(entry.opening)
            if found and found[0] > max(opened):
                opened[found[0]] = entry
            else:
                false.append(entry.opening)
        if len(false) >= len(opened):
            raise ValueError(f"each opening must be copied from the passage, in order, but “{false[0]}” is not")
        ends = [*list(opened)[1:], self.span[1]]
        scenes = [
            SceneReading(start, end, _names(entry.present), _names([entry.house, entry.town]))
            for (start, entry), end in zip(opened.items(), ends, strict=True)
        ]
        return scenes, Usage(dropped_rows=len(false))

    def shorter(self) -> list["ScenesQuestion"]:
        return [replace(self, passage=half) for half in self.passage.halves()]


def _names(names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))
