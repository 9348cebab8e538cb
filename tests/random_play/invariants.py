"""What must hold of the figures after any play at all."""

from collections import Counter

from django.db import connection

from campaigns.models import Character, Entry, Lesson, Part, Reading, Score, Text
from campaigns.models.figures import figures
from campaigns.queries.kinds import KINDS
from campaigns.queries.rewards import Rewarded
from research.models import Project, ProjectSkill, Researcher, Share
from tests.replay import disagreements


def stored_figures(table):
    """Those that are not at their default, since a row that play made and undo emptied is as good as none."""
    return {
        (name, pk): value
        for name, figure in figures().items()
        for pk, value in table.rows(figure.model).values_list("pk", figure.attribute)
        if value != figure.model._meta.get_field(figure.attribute).get_default()
    }


def assert_sound(table):
    connection.check_constraints()
    assert list(disagreements(table.campaign)) == []
    standing = list(table.standing())
    assert table.campaign.today == sum(entry.data["amount"] for entry in standing if entry.kind == "advance")
    assert all(character.downtime >= 0 for character in table.rows(Character))
    assert all(-20 <= line.score <= 200 and min(line.ranks, line.momentum) >= 0 for line in table.rows(Score))
    assert all(0 <= reading.points <= reading.text.points for reading in table.rows(Reading))
    assert all(lesson.count is None or lesson.given <= lesson.count for lesson in table.rows(Lesson))
    for project in table.rows(Project):
        assert not project.rules.insight_stops_at_die or 0 <= project.insight <= project.die
        assert len(set(project.crossed) & set(range(1, project.die + 1))) == len(project.crossed)
        assert len(project.crossed) == (project.insight if project.rules.uses_card else 0)
        here = [entry.data for entry in standing if entry.project_id == project.pk]
        assert project.successes == sum(data.get("gains", [data.get("successes", 0)])[0] for data in here)
    for row in table.rows(Researcher):
        rolls = [entry for entry in standing if entry.project_id == row.project_id and KINDS[entry.kind].is_roll]
        parts = Part.objects.filter(entry__in=rolls, character=row.character_id).exclude(role="helped")
        assert row.attempts_used == parts.count()
    for project in table.gm.list_all("projects/"):
        walls = [each["at"] for each in project["roadblocks"] if not each["cleared"]]
        assert 0 <= project["progress"] == min([project["successes"], *walls, *filter(None, [project.get("goal")])])
    assert not table.standing(cause__voided_by__isnull=False, kind__in=Rewarded.names()).exists()
    favours = table.standing(kind="reward_tab", data__unit__startswith="favour")
    assert set(Counter((each.project_id, each.character_id, each.data["unit"]) for each in favours).values()) <= {1}


def assert_rewards_stand(table):
    """For a game in which no text or story is edited: a prize is known for just as long as a reward of it stands."""
    for text in table.rows(Text, title__startswith="Prize"):
        assert text.hidden != table.standing(kind="reward_text", text=text).exists()
        assert not (text.hidden and table.standing(kind="study", text=text).exclude(actor=table.gm.user).exists())
    given = Counter(table.rows(Share, given=True).values_list("project", "character"))
    favours = table.standing(kind="reward_tab", data__unit__startswith="favour")
    assert Counter(favours.values_list("project", "character")) == given


def assert_every_roll_was_allowed(table):
    """Walks a log with no voids and no changes of terms, working each allowance out afresh."""
    held, since_advance, most = Counter(), Counter(), {}

    def assert_capped():
        """Once its rolls have been made, an advance has taken nobody past the cap."""
        assert all(held["character.downtime", pk] <= most.pop(pk) for pk in list(most))

    rows, cap = Researcher.objects.select_related("project").in_bulk(), table.campaign.downtime_cap
    lines = {(line.character_id, line.skill_id): line.pk for line in table.rows(Score)}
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
                skill = table.rows(ProjectSkill, project=project).values_list("skill", flat=True).first()
                by_skill = max(project.limit_base + held["score.score", lines.get((who, skill))], 0)
                by_wits = max(held["character.intelligence", who], 1)
                allowed = {"none": after, "fixed": project.limit_base, "intelligence": by_wits}.get(
                    project.limit, by_skill
                )
                since_advance[pk] += 1
                assert before + 1 == after <= allowed + held["researcher.extra_attempts", pk]
                assert project.pace is None or since_advance[pk] <= project.pace
            held[figure, pk] = after
