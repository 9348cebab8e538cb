"""Fields that apply only while another field has some value."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from django import forms


class Condition(NamedTuple):
    """Another field of the form has one of these values."""

    field: str
    values: Sequence[str]


class ConditionalField(forms.BoundField):
    form: "ConditionalForm"

    @property
    def condition(self) -> Condition | None:
        condition = self.form.only_when.get(self.name)
        return condition if condition and condition.field in self.form.fields else None

    @property
    def applies(self) -> bool:
        return not self.condition or str(self.form[self.condition.field].value()) in self.condition.values

    @property
    def applies_to(self) -> list[str]:
        """The choices that call for this field, for a page that has no script to hide it."""
        if not self.condition:
            return []
        choices = self.form.fields[self.condition.field].choices  # type: ignore[attr-defined]
        return [label for value, label in choices if str(value) in self.condition.values]


class ConditionalForm(forms.Form):
    """A field whose condition does not hold is hidden and is not read, so it can neither block the form nor act."""

    only_when: ClassVar[Mapping[str, Condition]] = {}

    def __getitem__(self, name: str) -> ConditionalField:
        """Never the cached one, which keeps the label and help that its field had at first."""
        return ConditionalField(self, self.fields[name], name)

    def clean(self) -> None:
        for name in self.only_when:
            if name in self.fields and not self[name].applies:
                self.errors.pop(name, None)
                self.cleaned_data.pop(name, None)
