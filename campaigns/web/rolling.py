"""What the forms that roll have in common."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.input import MOST_IN_A_ROW
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry
from campaigns.queries.characters import find_character, playable
from campaigns.queries.options import Again
from campaigns.rules.refusals import Refused
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done


class RollForm(ActionForm):
    button = "Roll"
    character = inputs.OneOf(label="Who")
    dice = inputs.faces()

    def before_showing(self) -> None:
        if "character" in self.fields:
            self.choose_actor("character", self.candidates())
        dice = self.fields.pop("dice")
        if self.viewer.may_enter_dice or "dice" in self.errors:
            self.fields["dice"] = dice

    def candidates(self) -> list[Character]:
        return playable(self.viewer)

    def again(self, character: Character, done: Done) -> Again | None:
        """The same roll once more, on the terms that were just agreed, if it can be made now."""
        return None

    def perform_as_agreed(self, writer: Writer) -> Done:
        done, data = super().perform_as_agreed(writer), self.cleaned_data
        # Someone who rolls at the table would not want the server's dice.
        if done.moment and "character" in data and not data["dice"]:
            again = self.again(find_character(self.viewer, data["character"]), done)
            done.moment.update({"again": again} if again else {})
        return done

    def clean_dice(self) -> list[int] | None:
        return self.cleaned_data["dice"] or None

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("dice") and self.is_run(self.cleaned_data):
            raise ValidationError({"dice": "Dice from the table are for one roll at a time."})

    @staticmethod
    def is_run(data: dict[str, Any]) -> bool:
        return data.get("all_time") or (data.get("times") or 1) > 1


class RunForm(RollForm):
    """A form that can make several rolls at once. A subclass adds the field `times`."""

    all_time = inputs.switch("All my time", f"As many as there is time for, up to {MOST_IN_A_ROW}.")
    field_order = ("character", "skill", "times", "all_time")

    def roll_on(self, data: dict[str, Any], roll: Callable[..., tuple[list[Entry], Refused | None]]) -> Done:
        entries, refusal = roll(times=MOST_IN_A_ROW if data["all_time"] else data["times"])
        as_asked = data["all_time"] and refusal and refusal.code == "no_downtime"
        return self.logged(*entries, refusal=None if as_asked else refusal)
