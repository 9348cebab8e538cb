"""The fields in which a GM chooses rewards."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from django import forms

from campaigns.queries.viewer import Viewer
from campaigns.rules.sizes import LONGEST_SKILL
from campaigns.web.skill_fields import NamesSkills, SkillInput
from research.rules.rows import MOST_REWARDS

# Saving the form makes room for more.
SPARE_SLOTS = 3


class Slot(TypedDict, total=False):
    name: str
    # "skill", "tab", or the id of a text.
    kind: str
    skill: str
    # The input for that skill, as HTML.
    skill_input: str
    amount: str


def typed_gifts(data: Mapping[str, Any], prefix: str) -> list[dict[str, Any]]:
    """Reads back what `research/rewards.html` shows. The action says what is wrong with any."""
    gifts: list[dict[str, Any]] = []
    for place in range(MOST_REWARDS):
        kind, skill, amount = (data.get(f"{prefix}-{place}-{part}", "") for part in ("kind", "skill", "amount"))
        if kind in ("skill", "tab"):
            gifts.append({"skill": skill, "amount": amount} if kind == "skill" else {"tab": amount})
        elif kind:
            gifts.append({"text": int(kind) if kind.isdecimal() and len(kind) < 19 else kind})
    return gifts


def skills_given(gifts: Sequence[Mapping[str, Any]]) -> list[str]:
    return [gift["skill"] for gift in gifts if gift.get("skill")]


def slots(viewer: Viewer, gifts: Sequence[Mapping[str, Any]], prefix: str) -> list[Slot]:
    filled = [
        Slot(
            kind=str(gift.get("text") or next(iter(gift))),
            skill=gift.get("skill", ""),
            amount=gift.get("amount") or gift.get("tab", ""),
        )
        for gift in gifts
    ]
    every = [*filled, *[Slot()] * SPARE_SLOTS][:MOST_REWARDS]
    widget = SkillInput({"maxlength": LONGEST_SKILL})
    widget.viewer = viewer
    return [
        {
            **slot,
            "name": name,
            "skill_input": widget.render(f"{name}-skill", slot.get("skill"), {"id": f"{name}-skill"}),
        }
        for place, slot in enumerate(every)
        for name in [f"{prefix}-{place}"]
    ]


class RewardsWidget(NamesSkills, forms.Widget):
    template_name = "research/rewards.html"
    use_fieldset = True
    texts: Sequence[tuple[int, str]] = ()

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[dict[str, Any]]:
        return typed_gifts(data, name)

    def skills_in(self, value: Any) -> list[str]:
        return skills_given(value or ())

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return {"slots": slots(self.viewer, value or (), name), "texts": self.texts}
