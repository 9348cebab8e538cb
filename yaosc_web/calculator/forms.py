"""The calculator's form. Its ranges are narrower than a project's, so that nobody can ask for a slow answer."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaigns.rules.sheets import LOWEST_SCORE, Sheet
from campaigns.web import inputs
from campaigns.web.conditions import ConditionalForm
from research.queries import outlooks
from research.rules.head_start import HeadStart
from research.rules.limits import LIMITS
from research.rules.methods import WITH_INSIGHT, terms_for
from research.rules.odds.forecast import Start
from research.rules.odds.scenario import PartyMember, Scenario
from research.rules.odds.wording import stand_in
from research.rules.terms import DEFAULT_DIFFICULTY, DEFAULT_LIMIT_BASE
from research.views.editing import CONDITIONS

UNIT = "days"
MOST_RESEARCHERS = 8
HIGHEST_SKILL = 100
RANGES = {
    "goal": (1, 100),
    "die": (2, 100),
    "dc": (1, 50),
    "difficulty": (-20, 50),
    "limit_base": (0, 100),
    "head_start": (0, 100),
    "cost": (0, 1000),
}
EXAMPLE = {
    "method": "notecard",
    "skills": "7, 2",
    "goal": 13,
    "die": 20,
    "difficulty": DEFAULT_DIFFICULTY,
    "head_start": 0,
    "limit": "none",
    "limit_base": DEFAULT_LIMIT_BASE,
    "cost": 1,
}


def _number(name: str, label: str, help_text: str = "", *, required: bool = True) -> forms.IntegerField:
    return inputs.number(label, help_text, required=required, min_value=RANGES[name][0], max_value=RANGES[name][1])


class ScoresField(forms.CharField):
    """Scores as people type them: "+7, −1", "55% 40%"."""

    def clean(self, value: Any) -> list[int]:
        words = re.findall(r"[^\s,;%]+", super().clean(value).replace("−", "-"))
        if not all(re.fullmatch(r"[+-]?[0-9]{1,3}", word) for word in words):
            raise ValidationError("Type only whole numbers, with commas between them.")
        scores = [int(word) for word in words]
        if not 0 < len(scores) <= MOST_RESEARCHERS:
            raise ValidationError(f"Give 1 to {MOST_RESEARCHERS} numbers, one for each researcher.")
        if not all(LOWEST_SCORE <= score <= HIGHEST_SKILL for score in scores):
            raise ValidationError(f"A skill here runs from {LOWEST_SCORE} to {HIGHEST_SKILL}.")
        return scores


class CalculatorForm(ConditionalForm):
    only_when = {name: each for name, each in CONDITIONS.items() if name != "head_start"}

    method = forms.ChoiceField(label="Method", choices=[(name, method.title) for name, method in WITH_INSIGHT.items()])
    skills = ScoresField(label="The researchers' skills", max_length=80, help_text="One number for each, with commas.")
    goal = _number("goal", "Successes needed")
    die = _number("die", "Sides on the die")
    dc = _number("dc", "DC", "Empty for the usual one.", required=False)
    difficulty = _number("difficulty", "Difficulty")
    team_only = inputs.switch("Team rolls only")
    limit = forms.ChoiceField(
        label="Attempts for each researcher", choices=[(name, LIMITS[name]) for name in ("none", "fixed", "skill")]
    )
    limit_base = _number("limit_base", "The base number")
    head_start = _number("head_start", "Head start in insight")
    cost = _number("cost", "Days for an attempt")

    def clean(self) -> None:
        super().clean()
        data: dict[str, Any] = EXAMPLE | self.cleaned_data
        complaint = HeadStart(data["head_start"]).complaint(WITH_INSIGHT[data["method"]], data["die"])
        if complaint and not self.errors:
            raise ValidationError(complaint)

    def scenario(self) -> Scenario:
        settings = dict(self.cleaned_data)
        scores = enumerate(settings.pop("skills"), 1)
        party = [PartyMember(stand_in(number, score), Sheet({"skill": score})) for number, score in scores]
        start = Start(settings.pop("head_start"))
        return Scenario(terms_for(**settings, skills=["skill"]), party, start)

    def odds(self) -> outlooks.Comparison:
        scenario = self.scenario()
        return {
            **outlooks.outlook(scenario, unit=UNIT, landmarks=outlooks.waymarks(scenario, "success")),
            "warnings": outlooks.warnings(scenario, UNIT, RANGES),
            "methods": [outlooks.method_odds(scenario, scenario.under(method)) for method in WITH_INSIGHT],
        }
