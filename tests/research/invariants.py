"""What must hold after any play at all."""

from collections import Counter

from campaigns.models import Campaign, Character, Entry, Lesson, Part, Reading, Score
from campaigns.models.figures import figures
from campaigns.queries.kinds import KINDS
from campaigns.queries.rewards import Rewarded
from research.models import Project, ProjectSkill, Researcher
from tests.replay import disagreements


def stored_figures():
    """Those that are not at their default, since a row that play made and undo emptied is as good as none."""
    return {
        (name, pk): value
        for name, figure in figures().items()
        for pk, value in figure.model.objects.values_list("pk", figure.attribute)
        if value != figure.model._meta.get_field(figure.attribute).get_default()
    }


def voidable(after=0):
    """Ids, newest first."""
    kinds = [name for name, kind in KINDS.items() if kind.voidable and not kind.follows]
    entries = Entry.objects.filter(kind__in=kinds, voided_by=None, pk__gt=after)
    return list(entries.order_by("-pk").values_list("pk", flat=True))


def assert_sound(game):
    assert list(disagreements(Campaign.objects.get())) == []
    standing = list(Entry.objects.filter(voided_by=None))
    assert Campaign.objects.get().today == sum(entry.data["amount"] for entry in standing if entry.kind == "advance")
    assert all(character.downtime >= 0 for character in Character.objects.all())
    assert all(-20 <= line.score <= 200 and min(line.ranks, line.momentum) >= 0 for line in Score.objects.all())
    assert all(0 <= reading.points <= reading.text.points for reading in Reading.objects.all())
    assert all(lesson.count is None or lesson.given <= lesson.count for lesson in Lesson.objects.all())
    for project in Project.objects.all():
        assert not project.rules.insight_stops_at_die or 0 <= project.insight <= project.die
        assert len(set(project.crossed) & set(range(1, project.die + 1))) == len(project.crossed)
        assert len(project.crossed) == (project.insight if project.rules.uses_card else 0)
        here = [entry.data for entry in standing if entry.project_id == project.pk]
        assert project.successes == sum(data.get("gains", [data.get("successes", 0)])[0] for data in here)
    for row in Researcher.objects.all():
        rolls = [entry for entry in standing if entry.project_id == row.project_id and KINDS[entry.kind].is_roll]
        parts = Part.objects.filter(entry__in=rolls, character=row.character_id).exclude(role="helped")
        assert row.attempts_used == parts.count()
    for project in game.gm.list("projects/"):
        walls = [each["at"] for each in project["roadblocks"] if not each["cleared"]]
        assert 0 <= project["progress"] == min([project["successes"], *walls, *filter(None, [project.get("goal")])])
    # Every entry can still be put into words, for either kind of reader.
    assert all(entry["summary"] for person in (game.gm, game.anna) for entry in person.list("log/", count=500))


def assert_every_roll_was_allowed():
    """Walks a log with no voids and no changes of terms, working each allowance out afresh."""
    held, since_advance, most = Counter(), Counter(), {}

    def assert_capped():
        """Once its rolls have been made, an advance has taken nobody past the cap."""
        assert all(held["character.downtime", pk] <= most.pop(pk) for pk in list(most))

    rows, cap = Researcher.objects.select_related("project").in_bulk(), Campaign.objects.get().downtime_cap
    lines = {(line.character_id, line.skill_id): line.pk for line in Score.objects.all()}
    for entry in Entry.objects.order_by("pk"):
        if not (entry.auto or KINDS[entry.kind].follows or issubclass(KINDS[entry.kind], Rewarded)):
            assert_capped()
        if entry.kind == "advance":
            since_advance.clear()
        for figure, pk, before, after in entry.changes:
            if figure == "character.downtime" and entry.kind == "advance" and cap is not None:
                most[pk] = max(before, cap)
            if figure == "researcher.attempts_used":
                project, who = rows[pk].project, rows[pk].character_id
                skill = ProjectSkill.objects.filter(project=project).earliest("pk").skill_id
                by_skill = max(project.limit_base + held["score.score", lines.get((who, skill))], 0)
                by_wits = max(held["character.intelligence", who], 1)
                allowed = {"none": after, "fixed": project.limit_base, "intelligence": by_wits}.get(
                    project.limit, by_skill
                )
                since_advance[pk] += 1
                assert before + 1 == after <= allowed + held["researcher.extra_attempts", pk]
                assert project.pace is None or since_advance[pk] <= project.pace
            held[figure, pk] = after
