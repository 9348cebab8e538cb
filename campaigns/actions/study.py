"""Studying a text."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaigns.actions.input import repeat
from campaigns.actions.paying import pay_fee, spend_time
from campaigns.actions.writer import Writer
from campaigns.entries.learning import Studied
from campaigns.models import Entry, Score, Skill, Text, TextSkill
from campaigns.models.work import Target
from campaigns.queries.characters import own_character, score_row
from campaigns.queries.skills import skill_called, skill_names
from campaigns.queries.texts import book_of, find_text, reading_row, study_refusal
from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import skill_key
from campaigns.rules.study import target


def learn(writer: Writer, line: Score) -> None:
    """Raise a skill by one point, after a successful study roll or lesson."""
    writer.add(line, "score", 1)
    writer.add(line, "ranks", 1)
    writer.set(line, "momentum", 0)


def skill_in(viewer: Viewer, text: Text, name: str | None) -> int:
    """The id of the text's skill that has this name, or of its only one."""
    ids = viewer.rows.listed(text, TextSkill)
    matches = [skill.pk for skill in viewer.rows.some(Skill, ids) if not name or skill.key == skill_key(name)]
    if name and not matches and (renamed := skill_called(viewer, name)) and renamed.pk in ids:
        return renamed.pk
    if len(matches) != 1:
        raise ValidationError(
            {"skill": f"Choose a skill that this text covers: {', '.join(skill_names(viewer, ids))}."}
        )
    return matches[0]


def study(
    writer: Writer, *, text_id: int, character_id: int, skill: str | None = None, faces: Sequence[int] | None = None
) -> Entry:
    viewer = writer.viewer
    text, character = find_text(viewer, text_id), own_character(viewer, character_id)
    writer.allow_faces(faces)
    skill_id = skill_in(viewer, text, skill)
    if refusal := study_refusal(viewer, character, text, skill_id):
        raise refusal
    book, line = book_of(viewer, text), score_row(viewer, character, skill_id)
    with writer.rolling(faces) as dice:
        learned = book.study(line.score, dice)
    data = Studied(line.score, target(line.score, beginner=book.beginner), text.fee, learned)
    spend_time(writer, character, book.cost, Target(text.pk, skill_id))
    pay_fee(writer, character, text.fee)
    if learned:
        learn(writer, line)
    if text.points:
        writer.add(reading_row(viewer, character, text, skill_id), "points", 1)
    return writer.log(data, character=character, skill_id=skill_id, text=text, dice=dice)


def keep_studying(
    writer: Writer, *, text_id: int, character_id: int, times: int, skill: str | None = None
) -> tuple[list[Entry], Refused | None]:
    return repeat(lambda: study(writer, text_id=text_id, character_id=character_id, skill=skill), times, lambda: False)
