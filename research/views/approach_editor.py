"""The field in which a GM writes a table's approaches."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from campaigns.models.fields import as_validation_error
from campaigns.rules.sizes import LONGEST_SKILL
from campaigns.web.fees import fee_field
from campaigns.web.skill_fields import NamesSkills, SkillInput
from research.rules.approaches import LONGEST_NAME, MOST_APPROACHES, MOST_CHECKS, as_setting, read_approaches
from research.rules.terms import ApproachTerms
from research.views.table_editor import typed_number

# Saving the form makes room for more.
SPARE_APPROACHES, SPARE_CHECKS = 4, 3


def in_form(approaches: Sequence[ApproachTerms]) -> list[dict[str, Any]]:
    """Approaches as the field holds them: with their ids, so that one can be renamed."""
    return [as_setting(each) | {"id": each.id} for each in approaches]


def _typed_approach(data: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """One approach as it was typed, or nothing if it is empty or is to be removed."""
    checks = (
        {"skill": data.get(f"{name}-skill", "").strip(), "dc": typed_number(data.get(f"{name}-dc", ""))}
        for name in (f"{prefix}-checks-{place}" for place in range(MOST_CHECKS))
    )
    typed = {name: data.get(f"{prefix}-{name}", "").strip() for name in ("name", "fee")}
    typed |= {name: typed_number(data.get(f"{prefix}-{name}", "")) for name in ("bonus", "most")}
    typed["checks"] = [each for each in checks if each["skill"] or each["dc"] is not None]
    if f"{prefix}-remove" in data or not any(typed.values()):
        return {}
    return typed | {"id": typed_number(data.get(f"{prefix}-id", ""))}


class ApproachesWidget(NamesSkills, forms.Widget):
    template_name = "research/approach_editor.html"
    use_fieldset = True

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[dict[str, Any]]:
        return list(filter(None, (_typed_approach(data, f"{name}-{place}") for place in range(MOST_APPROACHES))))

    def skills_in(self, value: Any) -> list[str]:
        return [check["skill"] for approach in value for check in approach["checks"]]

    def _checks(self, given: Sequence[Mapping[str, Any]], prefix: str) -> list[dict[str, Any]]:
        widget = SkillInput({"maxlength": LONGEST_SKILL, "placeholder": "Optional"})
        widget.viewer = self.viewer
        return [
            {
                **check,
                "name": name,
                "input": widget.render(f"{name}-skill", check.get("skill"), {"id": f"{name}-skill"}),
            }
            for place, check in enumerate([*given, *[{}] * SPARE_CHECKS][:MOST_CHECKS])
            for name in [f"{prefix}-checks-{place}"]
        ]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        given: list[dict[str, Any]] = value or []
        slots = [
            {
                **approach,
                "prefix": prefix,
                "is_filled": bool(approach),
                "checks": self._checks(approach.get("checks", ()), prefix),
                "fee_input": fee_field().widget.render(f"{prefix}-fee", approach.get("fee"), {"id": f"{prefix}-fee"}),
            }
            for place, approach in enumerate([*given, *[{}] * SPARE_APPROACHES][:MOST_APPROACHES])
            for prefix in [f"{name}-{place}"]
        ]
        return {"slots": slots, "count": len(given), "longest": LONGEST_NAME}


class ApproachesField(forms.Field):
    widget = ApproachesWidget

    def to_python(self, value: Any) -> list[dict[str, Any]]:
        with as_validation_error():
            return in_form(read_approaches(value))
