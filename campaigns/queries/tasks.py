"""The sorts of standing work that raise a skill: a text, a reading plan, and lessons."""

from functools import cached_property
from itertools import takewhile

from campaigns.models import Character, Lesson, Text, TextSkill
from campaigns.models.work import Prices, Target
from campaigns.queries import lessons, texts
from campaigns.queries.characters import roll_refusal, score_row, set_aside_for
from campaigns.queries.options import Option
from campaigns.queries.plans import plan_for
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import TASKS, Task
from campaigns.rules import rolling
from campaigns.rules.amounts import fee_amounts
from campaigns.rules.refusals import Refused


class StudyTask(Task):
    @cached_property
    def text(self) -> Text | None:
        return self.player.rows.get(Text, self.target.text_id or 0)

    @property
    def skill_id(self) -> int:
        return self.target.skill_id or 0

    @property
    def _score(self) -> int:
        return score_row(self.player, self.character, self.skill_id).score

    @property
    def title(self) -> str:
        return self.text.title if self.text else ""

    def is_known_to(self, viewer: Viewer) -> bool:
        return self.text is None or viewer.knows_text(self.text)

    def price(self) -> tuple[int, str]:
        return texts.study_terms(self.player, self.text)[:2] if self.text else (0, "")

    def rolls_to_finish(self) -> int | None:
        sure = self.text and texts.book_of(self.player, self.text).chance(self._score) == 1
        return self.rolls_to_stop(0) if sure else None

    def rolls_to_stop(self, others: int) -> int | None:
        if self.text is None:
            return 1
        book = texts.book_of(self.player, self.text)
        left = book.top - self._score
        if book.points:
            left = min(left, book.points - texts.points_had(self.player, self.character, self.text, self.skill_id))
        return max(left, 1)

    def own_refusal(self) -> Refused | None:
        if self.text is None or self.skill_id not in self.player.rows.listed(self.text, TextSkill):
            return Refused("archived", "The text no longer teaches this.")
        return texts.text_refusal(self.player, self.character, self.text, self.skill_id)

    def over(self) -> Refused | None:
        refusal = None if self.text and self.text.archived else self.own_refusal()
        return refusal if refusal and refusal.code != "too_hard" else None

    def hopeless(self) -> Refused | None:
        return self.own_refusal()

    def refusal(self) -> Refused | None:
        return roll_refusal(self.player, [(self.character, 0)], self.own_refusal(), self.target)

    def option(self, viewer: Viewer) -> Option:
        assert self.text
        return texts.study_option(viewer, self.character, self.text, self.skill_id)


class PlanTask(StudyTask):
    @cached_property
    def stages(self) -> dict[str, Text]:
        """The text for each score on the way."""
        plan, shelf = plan_for(self.player, self.character, self.skill_id, self.target.wanted or 0)
        return {str(stage.score): shelf[stage.text] for stage in plan.stages}

    @cached_property
    def text(self) -> Text | None:
        return next(iter(self.stages.values()), None)

    @property
    def title(self) -> str:
        return f"{skill_name(self.player, self.skill_id)} to {self.target.wanted}"

    def over(self) -> Refused | None:
        # The log keeps these words, so they leave out the skill's name, which may change.
        score = self._score
        if score >= (self.target.wanted or 0):
            return Refused("at_ceiling", f"The score has reached {score}.")
        if not self.stages and not self._put_away:
            code = "at_ceiling" if score > 0 else "too_hard"
            return Refused(code, f"No text at hand takes the score on from {score}.")
        return None

    def is_only_out_of_reach(self, over: Refused) -> bool:
        """Any plan that is short of its score. To ask whether a hidden text would serve could give that text away."""
        return self._score < (self.target.wanted or 0)

    @cached_property
    def _put_away(self) -> Text | None:
        """An archived text with which the plan could go on. Of several it is the slowest, so that no time is lost."""
        viewer, character = self.player, self.character
        usable = (
            text
            for text in texts.known_texts(viewer)
            if text.archived and self.skill_id in viewer.rows.listed(text, TextSkill)
            if texts.holds(viewer, character, text)
            if not texts.book_of(viewer, text).refusal(
                self._score, texts.points_had(viewer, character, text, self.skill_id)
            )
        )
        return max(usable, key=lambda text: texts.book_of(viewer, text).cost, default=None)

    def price(self) -> tuple[int, str]:
        text = self.text or self._put_away
        return texts.study_terms(self.player, text)[:2] if text else (0, "")

    def own_refusal(self) -> Refused | None:
        text = None if self.stages else self._put_away
        if text and (refusal := texts.text_refusal(self.player, self.character, text, self.skill_id)):
            return Refused(refusal.code, f"“{text.title}” has been put away.", refusal.remedy)
        return super().own_refusal()

    def has_option(self) -> bool:
        return bool(self.stages) and super().has_option()

    def prices(self) -> Prices:
        return {score: texts.study_terms(self.player, text)[:2] for score, text in self.stages.items()}

    def _stage_is_within(self, score: str, agreed: Prices) -> bool:
        (cost, fee, _), shown = texts.study_terms(self.player, self.stages[score]), agreed.get(score)
        return shown is not None and cost <= shown[0] and (not fee or fee_amounts(fee) == fee_amounts(shown[1]))

    def is_within(self, agreed: Prices) -> bool:
        return not self.stages or self._stage_is_within(next(iter(self.stages)), agreed)

    def rolls_to_finish(self) -> int | None:
        return None

    def rolls_to_stop(self, others: int) -> int | None:
        """One for each of the first stages that have today's price, and whose price was agreed to."""
        prices, price, agreed = self.prices(), self.price(), self._agreed()
        alike = takewhile(lambda score: prices[score] == price and self._stage_is_within(score, agreed), prices)
        return max(len(list(alike)), 1) if price[0] else 1


class LessonTask(Task):
    @cached_property
    def lesson(self) -> Lesson:
        return self.player.rows.one(Lesson, self.target.lesson_id)

    @property
    def title(self) -> str:
        teacher = lessons.teacher_of(self.player, self.lesson)
        return f"Lessons in {skill_name(self.player, self.lesson.skill_id)} from {teacher.name}"

    def price(self) -> tuple[int, str]:
        return lessons.lesson_terms(self.player, self.lesson)[:2]

    def payers(self) -> list[Character]:
        return [lessons.teacher_of(self.player, self.lesson), self.character]

    def rolls_to_finish(self) -> int | None:
        return self.lesson.left

    def rolls_to_stop(self, others: int) -> int | None:
        room = lessons.classroom(self.player, self.lesson, self.character)
        to_ceiling = max(room.ceiling - room.student, 1)
        return to_ceiling if self.lesson.left is None else min(to_ceiling, max(self.lesson.left - others, 0))

    def limits_now(self) -> list[int]:
        teacher, cost = lessons.teacher_of(self.player, self.lesson), self.price()[0]
        time = teacher.downtime + set_aside_for(self.player, teacher, self.target)
        return [each for each in (self.lesson.left, None if teacher.npc or not cost else time // cost) if each]

    def over(self) -> Refused | None:
        if self.lesson.withdrawn or not lessons.is_offered_to(self.lesson, self.character):
            return Refused("no_lessons_left", "The offer has been withdrawn.")
        teacher = lessons.teacher_of(self.player, self.lesson)
        return rolling.not_active(teacher) or lessons.offer_refusal(self.player, self.lesson, self.character)

    def refusal(self) -> Refused | None:
        return lessons.lesson_refusal(self.player, self.lesson, self.character, student_pays=False)

    def option(self, viewer: Viewer) -> Option:
        return lessons.lesson_option(viewer, self.lesson, self.character)


class TeachingTask(LessonTask):
    """A teacher keeps at their own offer, to set time aside for giving it."""

    makes_rolls = False

    @property
    def title(self) -> str:
        return f"Teaching {skill_name(self.player, self.lesson.skill_id)}"

    def price(self) -> tuple[int, str]:
        return lessons.lesson_cost(self.player, self.lesson), ""

    def rolls_to_stop(self, others: int) -> int | None:
        """The teacher takes part in every lesson, so the students' rolls count as their own."""
        return self.lesson.left

    def over(self) -> Refused | None:
        if self.lesson.withdrawn:
            return Refused("no_lessons_left", "The offer has been withdrawn.")
        return Refused("no_lessons_left", "All of these lessons have been given.") if self.lesson.left == 0 else None

    def refusal(self) -> Refused | None:
        return roll_refusal(self.player, [(self.character, 0)], None, self.target)


def learning_task(player: Viewer, character: Character, target: Target) -> Task | None:
    if target.lesson_id:
        teaches = player.rows.one(Lesson, target.lesson_id).teacher_id == character.pk
        return (TeachingTask if teaches else LessonTask)(player, character, target)
    return (StudyTask if target.wanted is None else PlanTask)(player, character, target) if target.skill_id else None


TASKS.append(learning_task)
