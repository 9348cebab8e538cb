"""A character's reading plan: a part of their page that loads by itself, or a page of its own."""

from itertools import groupby

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.queries.characters import character_card, find_character
from campaigns.queries.options import link
from campaigns.queries.plans import StageInfo, followed_plan, plannable_skills, reading_plan_info
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.web import inputs
from campaigns.web.pages import campaign_page, from_script, show


class AmbitionForm(forms.Form):
    skill = inputs.skill()
    wanted = inputs.number("Wanted score", required=False, min_value=LOWEST_SCORE, max_value=HIGHEST_SCORE)


def by_text(stages: list[StageInfo]) -> list[dict[str, object]]:
    """One line for each run of scores that are read from the same text."""
    runs = [list(run) for _, run in groupby(stages, key=lambda stage: stage["text"])]
    return [{**run[0], "to": run[-1]["score"] + 1, "time": round(sum(stage["time"] for stage in run))} for run in runs]


@campaign_page
def plan_page(request: HttpRequest, viewer: Viewer, character_id: int) -> HttpResponse:
    character = find_character(viewer, character_id)
    skills = plannable_skills(viewer, character)
    form = AmbitionForm({"skill": next(iter(skills), "")} | request.GET.dict())
    plan: dict[str, object]
    if form.is_valid():
        skill, wanted = form.cleaned_data["skill"], form.cleaned_data["wanted"]
        followed = followed_plan(viewer, character)
        if followed and followed[0] == skill and wanted is None:
            wanted = followed[1]
        info = reading_plan_info(viewer, character, skill, wanted)
        reached = info["wanted"] if info["stuck_at"] is None else info["stuck_at"]
        follow = link("", campaign_url(viewer, "keep-at", character.pk), skill=info["skill"], wanted=reached)["url"]
        plan = {**info, "lines": by_text(info["stages"]), "time": round(info["time"]), "follow": follow}
        if followed and followed in ((info["skill"], info["wanted"]), (info["skill"], reached)):
            plan["followed"] = f"{followed[0]} to {followed[1]}"
    else:
        plan = {"complaints": [f"{form[name].label}: {said[0]}" for name, said in form.errors.items()]}
    template = "campaigns/plan.html" + ("#plan" if from_script(request) else "")
    card = character_card(viewer, character)
    return show(request, viewer, template, nav="party", character=card, plan=plan, plan_skills=skills)
