"""Offering, attending and withdrawing lessons."""

from typing import Any

from django.core.exceptions import PermissionDenied

from campaigns.actions import lessons
from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.queries.characters import known_characters, party, playable
from campaigns.queries.lessons import (
    cap_stops_teacher,
    classroom,
    find_lesson,
    is_offered_to,
    lesson_info,
    lesson_option,
    lesson_refusal,
    lesson_terms,
    teacher_of,
)
from campaigns.queries.options import Again, again
from campaigns.queries.skills import skill_name, suggested_skills
from campaigns.rules.time import span
from campaigns.web import inputs
from campaigns.web.fees import fee_field
from campaigns.web.forms import ActionForm, Done, SettingsForm
from campaigns.web.rolling import RollForm

NO_STUDENT = "Nobody can learn from them yet: a student's score must be below both the teacher's and the die's size."


class OfferForm(SettingsForm):
    title = "Offer lessons"
    nav = "library"

    teacher = inputs.OneOf(label="Teacher")
    skill = inputs.skill()
    student = inputs.OneOf(label="Student", required=False)
    die = inputs.ladder_die("Die", "A small die teaches quickly, and only up to its size or the teacher's score.")
    count = inputs.number("How many lessons", "Leave empty for no end.", required=False, initial=1)
    cost = inputs.optional_number("Each lesson takes")
    fee = fee_field()

    def prepare(self, lesson_id: int | None = None, **ids: Any) -> None:
        if lesson_id is None:
            self.button = "Make the offer"
        else:
            self.title, self.stored = "Change the offer", lesson_info(self.viewer, find_lesson(self.viewer, lesson_id))
            if not self.stored["may_change"]:
                raise PermissionDenied("Only the teacher or a GM can change this offer.")
        if not self.viewer.is_gm:
            del self.fields["cost"]

    def terms(self) -> object:
        return self.viewer.campaign.study_cost

    def before_showing(self) -> None:
        campaign = self.viewer.campaign
        usual = span(campaign.study_cost, campaign.time_unit)
        self.intro = f"Students attend when they like. A lesson usually takes {usual} from both student and teacher."
        if "cost" in self.fields:
            self.fields["cost"].help_text = f"In {campaign.time_unit}. If left empty: {usual}."
        if self.stored and (given := find_lesson(self.viewer, **self.ids).given):
            self.fields["count"].help_text = f"In all, counting the {given:,} already given. Leave empty for no end."
        # Whoever the offer names stays on the list even if retired, or saving would quietly name someone else.
        named, everyone = self.stored or {}, known_characters(self.viewer)
        teachers = sorted(playable(self.viewer), key=lambda each: not each.npc)
        teachers += [each for each in everyone if each.pk == named.get("teacher")]
        students = [each for each in everyone if each.state != "retired" or each.pk == named.get("student")]
        self.choose_actor("teacher", dict.fromkeys(teachers))
        chosen = [each for each in teachers if str(each.pk) == self.query.get("teacher")] or teachers
        # A lesson costs a player character their own time, so only a hired teacher goes on without end.
        if not self.stored and chosen and chosen[0].npc:
            self.initial["count"] = None
        if not self.stored and not self.is_bound:
            self.fields["count"].widget.attrs["data-npcs"] = " ".join(str(each.pk) for each in teachers if each.npc)
        self.choose("student", [("", "Anyone"), *inputs.character_choices(students)])
        self.extra["skills"] = suggested_skills(self.viewer)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if self.stored:
            lessons.update_offer(writer, values=self.changes(), **self.ids)
            return Done("Saved.")
        offer = lessons.offer_lessons(writer, values=data)
        students = [each for each in party(self.viewer) if is_offered_to(offer, each)]
        useless = all(classroom(self.viewer, offer, each).refusal() for each in students)
        # Whether an NPC has anything to teach is one of their numbers.
        warning = NO_STUDENT if useless and self.viewer.sees_sheet(teacher_of(self.viewer, offer)) else ""
        warning = warning or cap_stops_teacher(self.viewer, offer)
        return Done(f"Lessons in {skill_name(self.viewer, offer.skill_id)} are on offer. {warning}".strip())


class WithdrawForm(ActionForm):
    title = "Withdraw this offer"
    intro = "The lessons already given stay in the log."
    button = "Withdraw"
    dangerous = True
    find, does, says = lessons.offer_to_withdraw, lessons.withdraw_offer, "The offer is withdrawn."


class AttendForm(RollForm):
    dice = inputs.faces("The teacher's die, then the student's.")

    def prepare(self, **ids: Any) -> None:
        self.lesson = find_lesson(self.viewer, **ids)

    def terms(self) -> object:
        return lesson_terms(self.viewer, self.lesson)

    def before_showing(self) -> None:
        super().before_showing()
        offer = lesson_info(self.viewer, self.lesson)
        self.title = f"A lesson in {offer['skill']} from {offer['teacher_name']}"
        cost = span(offer["in_effect"]["cost"], self.viewer.campaign.time_unit)
        self.intro = f"It takes {cost}" + (f", and has a fee: {offer['fee']}." if offer["fee"] else ".")

    def candidates(self) -> list[Character]:
        """The characters who may attend, starting with those who can now."""
        students = [each for each in super().candidates() if is_offered_to(self.lesson, each)]
        return sorted(students, key=lambda each: lesson_refusal(self.viewer, self.lesson, each) is not None)

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        return self.logged(lessons.attend(writer, character_id=data["character"], faces=data["dice"], **self.ids))

    def again(self, character: Character, done: Done) -> Again | None:
        return again(self.viewer, lesson_option(self.viewer, self.lesson, character))
