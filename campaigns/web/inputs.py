"""Form fields. Ranges and rights are the actions' business, so these only read what was typed."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaigns.actions.input import MOST_IN_A_ROW
from campaigns.models import Character
from campaigns.models.library import LADDER_CHOICES
from campaigns.rules.dice import MOST_FACES
from campaigns.rules.sizes import LONGEST_NOTE, LONGEST_PROSE, LONGEST_SKILL
from campaigns.web.skill_fields import SkillInput, split_names


def line(label: str, most: int, help_text: str = "", *, required: bool = True, **attrs: str) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", **attrs})
    return forms.CharField(label=label, max_length=most, help_text=help_text, required=required, widget=widget)


def number(label: str, help_text: str = "", *, required: bool = True, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, required=required, **options)


def optional_number(label: str, help_text: str = "") -> forms.IntegerField:
    return number(label, help_text, required=False)


def switch(label: str, help_text: str = "", **options: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False, **options)


def note(label: str = "Note", help_text: str = "The table sees this in the log.") -> forms.CharField:
    return line(label, LONGEST_NOTE, help_text, required=False)


def skill(label: str = "Skill") -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_SKILL, widget=SkillInput)


def ladder_die(label: str, help_text: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, help_text=help_text, choices=LADDER_CHOICES, coerce=int, initial=6)


def times(label: str, help_text: str) -> forms.IntegerField:
    return number(label, help_text, required=False, initial=1, min_value=1, max_value=MOST_IN_A_ROW)


def _character_label(character: Character) -> str:
    if character.hidden:
        return f"{character.name} (NPC, hidden from players)"
    return f"{character.name} (NPC)" if character.npc else character.name


def character_choices(characters: Iterable[Character]) -> list[tuple[Any, str]]:
    return [(character.pk, _character_label(character)) for character in characters]


class Prose(forms.CharField):
    """A textarea for Markdown. It turns the browser's CRLF into LF, or untouched text would look changed."""

    def __init__(
        self, label: str, help_text: str = "", *, rows: int = 3, required: bool = False, most: int = LONGEST_PROSE
    ) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, help_text=help_text, required=required, max_length=most, widget=widget)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def _an_id(value: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", str(value)):
        raise ValidationError("Choose from the list.")
    return int(value)


class OneOf(forms.ChoiceField):
    """A choice of a row, by id. Any id passes, since the action explains a wrong one better than the form could."""

    def clean(self, value: Any) -> int | None:
        if value in self.empty_values:
            super().clean(value)
            return None
        return _an_id(value)


class SomeOf(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> list[int]:
        if not value:
            super().clean(value)
        return sorted(map(_an_id, value or ()))


class Picker(forms.CheckboxSelectMultiple):
    """A long list of checkboxes, which the page's script can filter by name."""

    FEW = 8

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        ticks = super().render(name, value, attrs, renderer)
        return render_to_string("parts/picker.html", {"ticks": ticks, "many": len(list(self.choices)) > self.FEW})


class Words(forms.Field):
    """Skills' names with commas or semicolons between them. One that has either of its own goes in quotes."""

    widget = SkillInput(several=True)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return ", ".join('"{}"'.format(word.replace('"', '""')) if set(word) & set(',;"') else word for word in value)

    def to_python(self, value: Any) -> list[str]:
        if isinstance(value, list):
            return value
        if len(value or "") > LONGEST_PROSE:
            raise ValidationError("This list is too long.")
        return split_names(value or "")


class Numbers(forms.Field):
    """Whole numbers with spaces or commas between them."""

    def prepare_value(self, value: Any) -> Any:
        return " ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[int]:
        if isinstance(value, list):
            return value
        words = re.findall(r"[^\s,;]+", value or "")
        if len(words) > MOST_FACES or not all(re.fullmatch(r"[0-9]{1,3}", word) for word in words):
            raise ValidationError("Type only the numbers, with spaces between them.")
        # Percentile dice show a hundred as 00.
        return [100 if word in ("00", "000") else int(word) for word in words]


def faces(help_text: str = "") -> Numbers:
    widget = forms.TextInput({"autocomplete": "off", "placeholder": "Leave empty, and the server rolls"})
    return Numbers(label="Dice rolled at the table", required=False, help_text=help_text, widget=widget)
