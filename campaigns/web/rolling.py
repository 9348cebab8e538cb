"""What the forms that roll have in common."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from campaigns.models import Character
from campaigns.queries.characters import playable
from campaigns.web import inputs
from campaigns.web.forms import ActionForm


class RollForm(ActionForm):
    button = "Roll"
    character = inputs.OneOf(label="Who")
    dice = inputs.faces()

    def before_showing(self, request: HttpRequest) -> None:
        if "character" in self.fields:
            self.choose_actor("character", self.candidates())
        dice = self.fields.pop("dice")
        if self.viewer.may_enter_dice or "dice" in self.errors:
            self.fields["dice"] = dice

    def candidates(self) -> list[Character]:
        return playable(self.viewer)

    def clean_dice(self) -> list[int] | None:
        return self.cleaned_data["dice"] or None

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("dice") and self.is_run(self.cleaned_data):
            raise ValidationError({"dice": "Dice from the table are for one roll at a time."})

    @staticmethod
    def is_run(data: dict[str, Any]) -> bool:
        return (data.get("times") or 1) > 1
