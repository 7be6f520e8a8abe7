"""The options that turn annotations into a network. Changing them never calls a model."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from llmnet.errors import UsageError

Method = Literal["cascade", "llm-coref", "llm-e2e", "hybrid"]
Unit = Literal["tokens", "sentences", "paragraphs"]
WindowRule = Literal["distance", "renard"]
Rules = Literal["default", "paper"]
TieKind = Literal["cooccurrence", "conversation", "scene"]
PlaceLevel = Literal["room", "house", "named", "town", "region", "country"]


class BuildOptions(BaseModel):
    """How aliases are unified, what counts as a tie, and how finely itineraries tell places apart.

    In tokens, two mentions co-occur if their first tokens are at most `window` apart (32 by default). In sentences or
    paragraphs, they do if they lie within `window` consecutive ones (1 by default: the same one).
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    window: int = Field(default=32, ge=1, le=10**9)
    unit: Unit = "tokens"
    window_rule: WindowRule = "distance"
    rules: Rules = "default"
    ties: TieKind = "cooccurrence"
    place_level: PlaceLevel = "named"

    @model_validator(mode="before")
    @classmethod
    def _window_suits_unit(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("unit", "tokens") != "tokens":
            return {"window": 1} | given
        return given

    @model_validator(mode="after")
    def _rule_suits_unit(self) -> Self:
        if self.window_rule == "renard" and self.unit != "tokens":
            raise ValueError("The renard window rule counts tokens. Use --unit tokens or --window-rule distance.")
        return self

    def changed(self, **changes: object) -> "BuildOptions":
        """These options with the changes that are not `None`. A new unit brings its own default window.

        >>> BuildOptions().changed(unit="sentences", rules=None).window
        1
        """
        given = {name: value for name, value in changes.items() if value is not None}
        kept = self.model_dump(exclude={"window"} if given.get("unit", self.unit) != self.unit else None)
        try:
            return BuildOptions.model_validate(kept | given)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:
                raise UsageError(str(fault["ctx"]["error"])) from None
            option = str(fault["loc"][0]).replace("_", "-")
            raise UsageError(f"--{option} cannot be {fault['input']!r}. {fault['msg']}.") from None

    def describe(self) -> str:
        """What a tie's weight counts, as a phrase."""
        if self.ties == "conversation":
            return "turns of speech addressed by one to the other"
        if self.ties == "scene":
            return "scenes in which both are present"
        if self.unit != "tokens":
            where = f"in the same {self.unit[:-1]}" if self.window == 1 else f"within {self.window} {self.unit}"
            return f"pairs of mentions {where}"
        if self.window_rule == "renard":
            return f"pairs of mentions within {self.window} tokens of some one mention"
        return f"pairs of mentions at most {self.window} tokens apart"
