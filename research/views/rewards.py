"""The fields in which a GM chooses rewards."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypedDict

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse, reverse_lazy
from django.utils.html import escape
from django.utils.text import format_lazy

from campaigns.models.fields import as_validation_error
from campaigns.queries.viewer import Viewer
from campaigns.rules.amount_words import Reader, effect_in_words, signed, unsigned
from campaigns.rules.amounts import read_points, read_tab
from campaigns.rules.dice_sums import LONGEST_SUM
from campaigns.rules.sizes import LONGEST_SKILL
from campaigns.rules.words import first_capital
from campaigns.web.pages import logged_in
from campaigns.web.saying_back import SaysBack
from campaigns.web.skill_fields import NamesSkills, SkillInput
from research.rules.rows import MOST_REWARDS

# Saving the form makes room for more.
SPARE_SLOTS = 3


class Way(NamedTuple):
    """A kind of reward that has an amount."""

    read: Reader
    costs: bool


WAYS = {
    "tab": Way(read_tab, costs=False),
    "cost": Way(read_tab, costs=True),
    "skill": Way(read_points, costs=False),
    "loss": Way(read_points, costs=True),
}


class Slot(TypedDict, total=False):
    name: str
    # One of `WAYS`, or the id of a text.
    kind: str
    skill: str
    # As it is typed, and as it is stored, with its sign.
    amount: str
    stored: str
    # The inputs, as HTML.
    skill_input: str
    amount_input: str


def said_back(kind: str, typed: str) -> str:
    """What a reward of this kind does with the amount that was typed."""
    if kind not in WAYS:
        return ""
    read, costs = WAYS[kind]
    if not typed.strip():
        return "Such as 25 gp, 2d6x10 gp or 1d4+1 SAN." if read is read_tab else "Such as 1 or 1d6."
    try:
        amounts = read(signed(typed, read, costs=costs))
    except ValueError as error:
        return str(error)
    verbs = ("pays", "costs") if read is read_tab else ("raises it by", "lowers it by")
    return f"{first_capital(effect_in_words(amounts, *verbs))}."


@logged_in
def reward_reading(request: HttpRequest) -> HttpResponse:
    """Say back the amount of the `field` that is named. Its `kind` is fixed, or is sent beside it."""
    field = request.GET.get("field", "")
    kind = request.GET.get("kind") or request.GET.get(f"{field.removesuffix('-amount')}-kind", "")
    return HttpResponse(escape(said_back(kind, request.GET.get(field, "")[: LONGEST_SUM + 1])))


class CostField(forms.CharField):
    """An amount that a reward takes, typed without a sign. It is cleaned into one with its sign."""

    def __init__(self, name: str) -> None:
        url = format_lazy("{}?kind=cost&field={}", reverse_lazy("reward-reading"), name)
        super().__init__(max_length=LONGEST_SUM, widget=SaysBack(url, partial(said_back, "cost")))

    def clean(self, value: Any) -> str:
        if not (typed := super().clean(value)):
            return ""
        cost = signed(typed, read_tab, costs=True)
        with as_validation_error():
            read_tab(cost)
        return cost


def _to_store(way: Way, typed: str, stored: str) -> str:
    """An amount that was left alone keeps its spelling."""
    return stored if unsigned(stored, way.read) == (way.costs, typed) else signed(typed, way.read, costs=way.costs)


def _filled(gift: Mapping[str, Any]) -> Slot:
    if "text" in gift:
        return Slot(kind=str(gift["text"]))
    read, stored = (read_tab, gift["tab"]) if "tab" in gift else (read_points, gift["amount"])
    costs, typed = unsigned(stored, read)
    kind = next(name for name, way in WAYS.items() if way == (read, costs))
    return Slot(kind=kind, skill=gift.get("skill", ""), amount=typed, stored=stored)


def _amount_input(name: str, slot: Slot) -> str:
    field, kind = f"{name}-amount", f"#{name}-kind"
    attrs = {"hx-include": kind, "hx-trigger": f"input delay:200ms, change from:{kind}", "maxlength": str(LONGEST_SUM)}
    widget = SaysBack(f"{reverse('reward-reading')}?field={field}", partial(said_back, slot.get("kind", "")), attrs)
    return widget.render(field, slot.get("amount"), {"id": field})


def typed_gifts(data: Mapping[str, Any], prefix: str) -> list[dict[str, Any]]:
    """Reads back what `research/rewards.html` shows. The action says what is wrong with any."""
    gifts: list[dict[str, Any]] = []
    for place in range(MOST_REWARDS):
        kind, skill, amount = (data.get(f"{prefix}-{place}-{part}", "") for part in ("kind", "skill", "amount"))
        if way := WAYS.get(kind):
            amount = _to_store(way, amount[: LONGEST_SUM + 1], data.get(f"{prefix}-{place}-stored", "")[:LONGEST_SUM])
            gifts.append({"tab": amount} if way.read is read_tab else {"skill": skill, "amount": amount})
        elif kind:
            gifts.append({"text": int(kind) if kind.isdecimal() and len(kind) < 19 else kind})
    return gifts


def skills_given(gifts: Sequence[Mapping[str, Any]]) -> list[str]:
    return [gift["skill"] for gift in gifts if gift.get("skill")]


def slots(viewer: Viewer, gifts: Sequence[Mapping[str, Any]], prefix: str) -> list[Slot]:
    every = [*map(_filled, gifts), *[Slot()] * SPARE_SLOTS][:MOST_REWARDS]
    widget = SkillInput({"maxlength": LONGEST_SKILL})
    widget.viewer = viewer
    return [
        {
            **slot,
            "name": name,
            "skill_input": widget.render(f"{name}-skill", slot.get("skill"), {"id": f"{name}-skill"}),
            "amount_input": _amount_input(name, slot),
        }
        for place, slot in enumerate(every)
        for name in [f"{prefix}-{place}"]
    ]


class RewardsWidget(NamesSkills, forms.Widget):
    template_name = "research/rewards.html"
    use_fieldset = says_back = True
    texts: Sequence[tuple[int, str]] = ()

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[dict[str, Any]]:
        return typed_gifts(data, name)

    def skills_in(self, value: Any) -> list[str]:
        return skills_given(value or ())

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return {"slots": slots(self.viewer, value or (), name), "texts": self.texts}
