"""The library: texts, and studying them."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.actions import study, texts
from campaigns.actions.writer import Writer
from campaigns.models import Character, Lesson, Text, TextSkill
from campaigns.models.library import LADDER_CHOICES
from campaigns.queries.characters import mine, names_of, playable
from campaigns.queries.lessons import (
    cap_stops_teacher,
    current_offers,
    find_lesson,
    is_of_no_use,
    is_offered_to,
    lesson_info,
    lesson_option,
    teach_url,
)
from campaigns.queries.options import Again, again
from campaigns.queries.plans import gap_infos, lesson_outlooks
from campaigns.queries.runs import lately
from campaigns.queries.skills import skill_name, skill_names
from campaigns.queries.texts import find_text, known_texts, study_option, study_terms, text_info
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.rules.time import span
from campaigns.web import inputs
from campaigns.web.conditions import Condition
from campaigns.web.copying import CopyForm
from campaigns.web.deleting import DeleteUnusedForm
from campaigns.web.fees import fee_field
from campaigns.web.forms import ActionForm, Done, SettingsForm
from campaigns.web.pages import campaign_page, show
from campaigns.web.paging import FEW, ROWS, ListPage, searched
from campaigns.web.rolling import RunForm

BY_POINTS = "points"


def offer_outlook(viewer: Viewer, lesson_id: int) -> dict[str, object]:
    """What an offer would bring, and why not if none of a player's characters can attend."""
    lesson = find_lesson(viewer, lesson_id)
    students = [] if viewer.is_gm else [each for each in viewer.cached(playable) if is_offered_to(lesson, each)]
    options = [lesson_option(viewer, lesson, each) for each in students]
    reasons = [each["short"] or each["refusal"]["detail"] for each in options if each["refusal"]]
    useless = is_of_no_use(viewer, lesson)
    return {
        "useless": useless,
        "capped": cap_stops_teacher(viewer, lesson),
        "teach_url": "" if useless else teach_url(viewer, lesson),
        "outlooks": lesson_outlooks(viewer, lesson_id, most=6),
        "why_not": reasons[0] if reasons and len(reasons) == len(options) else "",
        "keep": [
            {**keep, "label": f"{keep['label']}: {each['character_name']}"} if len(options) > 1 else keep
            for each in options
            if (keep := each["keep"])
        ],
    }


@campaign_page
def library_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def skills(text: Text) -> list[str]:
        return skill_names(viewer, viewer.rows.listed(text, TextSkill))

    def people(lesson: Lesson) -> list[str]:
        return names_of(viewer, filter(None, (lesson.teacher_id, lesson.student_id)))

    def offer(lesson: Lesson) -> dict[str, object]:
        return {**lesson_info(viewer, lesson), **offer_outlook(viewer, lesson.pk)}

    every_text, every_offer = known_texts(viewer), [lesson for lesson in current_offers(viewer) if lesson.left != 0]
    shelf = searched(request, every_text, lambda text: (text.title, *skills(text)))
    shelf.sort(key=lambda text: text.title.casefold())
    offers = searched(request, every_offer, lambda lesson: (skill_name(viewer, lesson.skill_id), *people(lesson)))
    book = partial(text_info, viewer)
    return show(
        request,
        viewer,
        "campaigns/library.html",
        nav="library",
        searchable=len(every_text) + len(every_offer) > FEW,
        texts=ListPage(request, "texts", [text for text in shelf if not text.archived], book),
        archived=ListPage(request, "archived", [text for text in shelf if text.archived], book),
        offers=ListPage(request, "lessons", offers, offer, ROWS),
        gaps=gap_infos(viewer) if viewer.is_gm else [],
    )


@campaign_page
def text_page(request: HttpRequest, viewer: Viewer, text_id: int) -> HttpResponse:
    text = find_text(viewer, text_id)
    skills = viewer.rows.listed(text, TextSkill)
    readers = [(character, text, skill) for character in mine(viewer) for skill in skills]
    options = ListPage(request, "study", readers, lambda each: study_option(viewer, *each), ROWS)
    entries = lately(viewer, count=10, text=text.pk)
    context = {"text": text_info(viewer, text), "options": options, "entries": entries}
    return show(request, viewer, "campaigns/text.html", nav="library", **context)


class TextForm(SettingsForm):
    gm_only = True
    nav = back_to = "library"
    folds = {
        "Ceiling, time and fee": ("ceiling", "beginner", "cost", "fee"),
        "Who can read it, and your notes": ("hidden", "holders", "gm_notes"),
    }
    only_when = {"points": Condition("die", [BY_POINTS])}
    aliases = {"title": "text_title"}

    text_title = inputs.line("Title", LONGEST_TITLE)
    skills = inputs.Words(label="Skills that it teaches", help_text="With commas between them: Arcana, History.")
    die = forms.ChoiceField(
        label="How it is studied",
        initial=4,
        choices=[*LADDER_CHOICES, (BY_POINTS, "No roll: it gives a few points outright")],
        help_text="A reader learns on a roll at or under their score. A d4 is a primer; a d20 is for masters.",
    )
    points = inputs.number("Points that it gives each reader", "From 1 to 10.", required=False)
    description = inputs.Prose("Description", "Markdown works.")
    ceiling = inputs.optional_number("Teaches up to a score of", "If left empty: the size of the die.")
    beginner = forms.NullBooleanField(
        label="Someone who knows nothing can start with it",
        required=False,
        widget=forms.Select(choices=[(None, "If its die is a beginner's die"), (True, "Yes"), (False, "No")]),
    )
    cost = inputs.optional_number("A period of study takes")
    fee = fee_field()
    hidden = inputs.switch("Hidden", "Players do not know that it exists.")
    holders = inputs.SomeOf(label="Only these characters have it", required=False, help_text="Tick none for everyone.")
    gm_notes = inputs.Prose("Your notes", "Players never see these.")

    def prepare(self, text_id: int | None = None, **ids: Any) -> None:
        self.title, self.button = "A new text", "Add to the library"
        if text_id is not None:
            text = text_info(self.viewer, find_text(self.viewer, text_id))
            self.title, self.button = "Edit the text", "Save"
            in_form = {"text_title": text["title"], "die": str(text["die"] or BY_POINTS)}
            self.stored = {**text, **in_form, "holders": sorted(text["holders"])}

    def before_showing(self) -> None:
        self.choose("holders", inputs.character_choices(self.viewer.rows.all(Character)))
        unit, usual = self.viewer.campaign.time_unit, self.viewer.campaign.study_cost
        self.fields["cost"].help_text = f"In {unit}. If left empty: {span(usual, unit)}."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        values = self.settings()
        if {"die", "points"} & set(values):
            by_points = data["die"] == BY_POINTS
            values |= (
                {"die": None, "points": data["points"]} if by_points else {"die": int(data["die"]), "points": None}
            )
        if self.stored:
            texts.update_text(writer, values=values, **self.ids)
            return Done("Saved.")
        return Done(f"“{texts.create_text(writer, values=values).title}” is in the library.")


class TextSwitchForm(ActionForm):
    """One tap to hide, reveal, archive or bring back a text."""

    title = "Change the text"
    gm_only = True
    find = find_text
    SWITCHES = {
        "reveal": ({"hidden": False}, "Players now know of this text."),
        "hide": ({"hidden": True}, "Players no longer see this text."),
        "archive": ({"archived": True}, "Archived. You can bring it back at any time."),
        "restore": ({"archived": False}, "It is back in the library."),
    }
    switch = forms.ChoiceField(label="What to do", choices=[(name, name.capitalize()) for name in SWITCHES])

    def before_showing(self) -> None:
        if self.warnings:
            verb = self.data["switch"].capitalize()
            self.title, self.button = f"{verb} “{find_text(self.viewer, **self.ids).title}”", verb
            self.fields["switch"].widget = forms.HiddenInput()

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        values, message = self.SWITCHES[data["switch"]]
        texts.update_text(writer, values=values, **self.ids)
        return Done(message)


class CopyTextForm(CopyForm):
    title = "Duplicate this text"
    intro = "The copy is hidden from players until you reveal it."
    find = find_text

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        copy = texts.duplicate_text(writer, source=self.viewer, **self.ids)
        return Done("This is the copy.", goto=campaign_url(writer.viewer, "text", copy.pk))


class StudyForm(RunForm):
    skill = forms.CharField(label="Skill", required=False, widget=forms.Select)
    times = inputs.times("Up to how many periods", "They are rolled one by one, and stop if there is no more to learn.")

    def prepare(self, **ids: Any) -> None:
        self.text = find_text(self.viewer, **ids)

    def terms(self) -> object:
        return study_terms(self.viewer, self.text)

    def before_showing(self) -> None:
        super().before_showing()
        self.title = f"Study “{self.text.title}”"
        text = text_info(self.viewer, self.text)
        cost = span(text["in_effect"]["cost"], self.viewer.campaign.time_unit)
        self.intro = f"Each period takes {cost}" + (f", and has a fee: {self.text.fee}." if self.text.fee else ".")
        self.fields["skill"].widget.choices = skills = [(skill, skill) for skill in text["skills"]]
        self.initial["skill"] = self.query.get("skill")
        self.skip_if_only("skill", skills)
        if not text["in_effect"]["cost"]:
            del self.fields["all_time"]

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        who = {"character_id": data["character"], "skill": data["skill"], **self.ids}
        if self.is_run(data):
            return self.roll_on(data, partial(study.keep_studying, writer, **who))
        return self.logged(study.study(writer, faces=data["dice"], **who))

    def again(self, character: Character, done: Done) -> Again | None:
        skill_id = study.skill_in(self.viewer, self.text, self.cleaned_data["skill"])
        return again(self.viewer, study_option(self.viewer, character, self.text, skill_id))


class DeleteTextForm(DeleteUnusedForm):
    nav, find = "library", find_text
