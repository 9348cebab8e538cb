"""Rolls under a score: study, lessons and checks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Q

from campaigns.models import Character, Entry, Text
from campaigns.queries.kinds import ONE, Kind, RecapLine, Wording, in_role, moved, subject
from campaigns.queries.sketches import Sketch, gauge, track
from campaigns.queries.skills import skill_name
from campaigns.queries.tabs import fees_in_short, fees_paid
from campaigns.queries.texts import book_of
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import bold, plain
from campaigns.rules.sheets import HIGHEST_SCORE
from campaigns.rules.words import and_list, count, how_often


def _against(face: int, target: int, passed: bool, *, shown: bool) -> str:
    return f"{face} is {'at or under' if passed else 'over'} {target if shown else 'the target'}"


class SkillChange(Kind, frozen=True):
    """A change to a character's skill. Later changes to the same skill depend on it, and must be undone first."""

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [Q(character_id=entry.character_id, skill_id=entry.skill_id, kind__in=SkillChange.names())]


class Learning(SkillChange, frozen=True):
    is_roll = comes_in_runs = True

    score: int
    target: int
    fee: str

    def rise(self, viewer: Viewer, entry: Entry) -> str:
        to = f" to {self.score + 1}" if viewer.sees_sheet(subject(viewer, entry)) else ""
        return f"{skill_name(viewer, entry.skill_id)} rises{to}"

    @classmethod
    def sum_up(cls, viewer: Viewer, rolls: Sequence[Entry]) -> str:
        student, skill = subject(viewer, rolls[0]), skill_name(viewer, rolls[0].skill_id)
        did = f"studied {how_often(len(rolls))}" if rolls[0].text_id else f"had {count(len(rolls), 'lesson')}"
        gain, start = sum(each.gain for each in rolls), cls.of(rolls[0]).score
        # Something else, such as a reward or an edit, may have moved the score between two of the rolls.
        if not viewer.sees_sheet(student) or start + gain != cls.of(rolls[-1]).score + rolls[-1].gain:
            went = f"+{gain}" if gain else "did not rise"
        else:
            went = f"{start} → {start + gain}" if gain else f"stays at {start}"
        momentum = moved(rolls, "score.momentum") if viewer.sees_sheet(student) else None
        if momentum and momentum[1] and not gain:
            went += f", with momentum {momentum[1]}"
        return "; ".join([f"{student.name} {did}: {skill} {went}", *fees_in_short(rolls)])

    @classmethod
    def sketch(cls, viewer: Viewer, rolls: Sequence[Entry]) -> Sketch:
        """The data for drawing the score before and after, on a track up to the most that this text can teach."""
        last = rolls[-1]
        if not viewer.sees_sheet(subject(viewer, last)):
            return {}
        before, after = cls.of(rolls[0]).score, cls.of(last).score + last.gain
        sketch: Sketch = {"gauges": [gauge(skill_name(viewer, last.skill_id), before, after)]}
        if momentum := moved(rolls, "score.momentum"):
            sketch["gauges"].append(gauge("Momentum", *momentum))
        top = book_of(viewer, viewer.rows.one(Text, last.text_id)).top if last.text_id else HIGHEST_SCORE
        if 0 <= before <= after <= top < HIGHEST_SCORE:
            sketch["track"] = track(before, after, top)
        return sketch

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        efforts: dict[tuple[Character, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            efforts[subject(viewer, entry), skill_name(viewer, entry.skill_id)].append(entry)
        for (student, skill), rolls in efforts.items():
            texts = Counter(viewer.rows.one(Text, each.text_id) for each in rolls if each.text_id)
            teachers = Counter(teacher for each in rolls for teacher in in_role(viewer, each, "teacher"))
            means = [f"{count(times, 'period')} with “{plain(text.title)}”" for text, times in texts.items()]
            means += [f"{count(times, 'lesson')} from {plain(teacher.name)}" for teacher, times in teachers.items()]
            gain = sum(each.gain for each in rolls)
            detail = f"{bold(skill)} {f'+{gain}' if gain else 'did not rise'}, after {and_list(means)}"
            yield RecapLine("Characters", bold(student.name), [detail], student.pk)


class Studied(Learning, frozen=True):
    name, label = "study", "Study"
    about, roles = ("character", "skill", "text"), {"subject": ONE}

    learned: bool

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        student, text = subject(viewer, entry), viewer.rows.one(Text, entry.text_id)
        reason = "No roll is needed"
        if entry.dice:
            reason = _against(entry.dice[0][1], self.target, self.learned, shown=viewer.sees_sheet(student))
        return Wording(
            f"{student.name} studied {skill_name(viewer, entry.skill_id)} in “{text.title}”",
            f"{reason}: {self.rise(viewer, entry) if self.learned else 'nothing learned this time'}.",
            "success" if self.learned else "miss",
            ("gain",) if self.learned else (),
            {"learned": self.learned},
            self.fee,
            outcome=self.rise(viewer, entry) if self.learned else "Nothing learned this time",
            working=f"{reason}.",
        )


class Taught(Learning, frozen=True):
    name, label = "lesson", "Lesson"
    about, roles, least_dice = ("character", "skill"), {"teacher": ONE, "student": ONE}, 2

    # The teacher's score.
    teacher: int
    momentum: int
    # The teacher's roll, and the student's.
    passed: tuple[bool, bool]

    @classmethod
    def sum_up_for_teacher(cls, viewer: Viewer, lessons: Sequence[Entry]) -> str:
        [teacher], pay = in_role(viewer, lessons[0], "teacher"), fees_paid(lessons)
        students = and_list([each.name for each in dict.fromkeys(subject(viewer, each) for each in lessons)])
        return f"{teacher.name} gave {count(len(lessons), 'lesson')} to {students}" + f", for {pay}" * bool(pay)

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        [teacher], student = in_role(viewer, entry, "teacher"), subject(viewer, entry)
        (taught, followed), learned, shown = self.passed, all(self.passed), viewer.sees_sheet(student)
        teaching = _against(entry.dice[0][1], self.teacher, taught, shown=viewer.sees_sheet(teacher))
        following = _against(entry.dice[1][1], self.target, followed, shown=shown)
        if shown and self.momentum:
            following += f" (with momentum {self.momentum})"
        result = self.rise(viewer, entry) if learned else "Momentum +1" if any(self.passed) else "Nothing is learned"
        working = f"The teacher's {teaching}; the student's {following}."
        return Wording(
            f"{teacher.name} gave {student.name} a lesson in {skill_name(viewer, entry.skill_id)}",
            f"{working} {result}.",
            "success" if learned else "progress" if any(self.passed) else "miss",
            ("gain",) if learned else (),
            {"learned": learned},
            self.fee,
            outcome="Nearly there: momentum +1" if taught != followed else result,
            working=working,
        )


class Checked(Kind, frozen=True):
    name, label = "check", "Check"
    about, roles, least_dice = ("character",), {"subject": ONE}, 1
    is_roll, in_recap, in_chat = True, False, False

    score: int
    modifier: int
    passed: bool
    # The skill's name as typed, if the roller knew of no skill by that name. A check never makes a skill.
    typed: str = ""
    dc: int | None = None

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        character = subject(viewer, entry)
        shown = viewer.sees_sheet(character)
        face, bonus = entry.dice[0][1], self.score + self.modifier
        reason = _against(face, bonus, self.passed, shown=shown)
        if self.dc is not None:
            added = f"{'−' if bonus < 0 else '+'} {abs(bonus)} = {face + bonus}" if shown else "+ skill"
            reason = f"{face} {added} against DC {self.dc}"
        if shown and self.modifier:
            reason += f" (score {self.score}, modifier {self.modifier:+})"
        return Wording(
            f"{character.name} made a check of {skill_name(viewer, entry.skill_id) or self.typed}",
            f"{reason}: {'passed' if self.passed else 'failed'}.",
            "success" if self.passed else "miss",
            results={"passed": self.passed},
            outcome="Passed" if self.passed else "Failed",
            working=f"{reason}.",
        )
