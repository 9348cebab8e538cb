"""Fields that apply only while another field has some value."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from django import forms


class Condition(NamedTuple):
    """Holds if another field of the form applies and has one of these values. A checkbox's are "on" and "off"."""

    field: str
    values: Sequence[str]


def ticked(field: str) -> Condition:
    return Condition(field, ["on"])


def unticked(field: str) -> Condition:
    return Condition(field, ["off"])


class ConditionalField(forms.BoundField):
    form: "ConditionalForm"

    @property
    def conditions(self) -> list[Condition]:
        """The field's conditions. It applies if any one of them holds."""
        given = self.form.only_when.get(self.name, [])
        return [each for each in (given if isinstance(given, list) else [given]) if each.field in self.form.fields]

    @property
    def applies(self) -> bool:
        return not self.conditions or any(self.form[name].is_one_of(values) for name, values in self.conditions)

    def is_one_of(self, values: Sequence[str]) -> bool:
        value = self.value()
        if isinstance(self.field, forms.BooleanField):
            value = "on" if value else "off"
        return self.applies and str(value) in values

    def in_words(self, values: Sequence[str]) -> list[str]:
        if isinstance(self.field, forms.BooleanField):
            return [f"“{self.label}” {'ticked' if value == 'on' else 'not ticked'}" for value in values]
        return [label for value, label in self.field.choices if str(value) in values]  # type: ignore[attr-defined]

    @property
    def applies_to(self) -> list[str]:
        """The choices that call for this field, for a page that has no script to hide it."""
        return [words for name, values in self.conditions for words in self.form[name].in_words(values)]


class ConditionalForm(forms.Form):
    """A form with conditional fields. One whose condition fails is hidden and ignored, so it cannot block or act.

    Hide a field only in this way: the server would still read one that a stylesheet hid.
    """

    only_when: ClassVar[Mapping[str, Condition | list[Condition]]] = {}

    def __getitem__(self, name: str) -> ConditionalField:
        """Make a new bound field each time. Django's cached one would keep the field's first label and help text."""
        return ConditionalField(self, self.fields[name], name)

    def clean(self) -> None:
        for name in self.only_when:
            if name in self.fields and not self[name].applies:
                self.errors.pop(name, None)
                self.cleaned_data.pop(name, None)
