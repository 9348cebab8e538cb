"""One character teaching another."""

from dataclasses import dataclass

from campaigns.rules import study
from campaigns.rules.dice import Dice, chance_at_or_under
from campaigns.rules.refusals import Refused


@dataclass(frozen=True)
class LessonResult:
    teacher_passed: bool
    student_passed: bool
    momentum: int

    @property
    def learned(self) -> bool:
        return self.teacher_passed and self.student_passed


@dataclass(frozen=True)
class Classroom:
    """A teacher and a student, as they stand before a lesson."""

    die: int
    beginner: bool
    teacher: int
    student: int
    momentum: int = 0

    @property
    def ceiling(self) -> int:
        return min(self.die, self.teacher)

    @property
    def student_target(self) -> int:
        return max(study.target(self.student, beginner=self.beginner), 0) + self.momentum

    def refusal(self) -> Refused | None:
        # The ceiling is not named: it would give away an NPC teacher's score.
        if self.student >= self.ceiling:
            return Refused(
                "at_ceiling",
                "These lessons cannot raise this student's score.",
                "Find a better teacher or a larger die.",
            )
        return None

    def chances(self) -> tuple[float, float]:
        """The chance of a point, and the chance of momentum."""
        teacher = chance_at_or_under(self.teacher, self.die)
        student = chance_at_or_under(self.student_target, self.die)
        return teacher * student, teacher * (1 - student) + student * (1 - teacher)

    def lesson(self, dice: Dice) -> LessonResult:
        teacher = dice.roll(self.die) <= self.teacher
        student = dice.roll(self.die) <= self.student_target
        return LessonResult(teacher, student, 0 if teacher and student else self.momentum + (teacher or student))
