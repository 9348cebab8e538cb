"""What the entries about a project share: how far they took it, what depends on them, and their recap."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from django.db.models import Count, Exists, IntegerField, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from campaigns.models import Character, Entry
from campaigns.models.figures import Change
from campaigns.queries.kinds import KINDS, Feat, Kind, News, RecapLine, Wording, moved, ran_by_itself
from campaigns.queries.log import visible
from campaigns.queries.pictures import picture_info
from campaigns.queries.rewards import Rewarded
from campaigns.queries.sketches import Sketch, gauge, track
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.markdown import plain
from campaigns.rules.words import and_list, count, first_capital, some_names
from research.entries.phrases import (
    discovered,
    effort,
    finished,
    found_label,
    how_it_moved,
    recap_title,
    reopened,
    rows_landed_on,
    step_in_words,
)
from research.models import Discovery, Prerequisite, Project, Researcher, Roadblock
from research.queries.milestones import Milestone
from research.queries.self_running import factions
from research.queries.state import found_up_to, known_discoveries, known_roadblocks, sees_goal, state_of, with_starter


def project_of(viewer: Viewer, entry: Entry) -> Project:
    return viewer.rows.one(Project, entry.project_id)


def roadblock_of(viewer: Viewer, entry: Entry) -> Roadblock | None:
    known = known_roadblocks(viewer, project_of(viewer, entry))
    return next((each for each in known if each.pk == entry.roadblock_id), None)


def _builds_on_earlier_work(viewer: Viewer, project_id: int) -> Q:
    kinds = [name for name, kind in KINDS.items() if issubclass(kind, OnProject) and kind.builds_on_work]
    unlocked = [each.pk for each in viewer.rows.all(Project) if project_id in viewer.rows.listed(each, Prerequisite)]
    there = [name for name in kinds if not KINDS[name].gm_only]
    return Q(project_id=project_id, kind__in=tuple(kinds)) | Q(project_id__in=tuple(unlocked), kind__in=tuple(there))


def _outcomes(viewer: Viewer, project: Project, rolls: Sequence[Entry]) -> Iterator[str]:
    """What a table told each character in these rolls, in Markdown."""
    said = defaultdict(list)
    for each in rolls:
        said[each.character_id].append(OnProject.of(each).row_said())
    for character, texts in said.items():
        for rows in rows_landed_on(texts, whole=True):
            named = list(said) == [project.started_by_id]
            yield plain(rows if named else f"{viewer.rows.one(Character, character).name}: {rows}")


def _story(viewer: Viewer, project: Project, told: Sequence[tuple[Entry, "OnProject"]]) -> list[str]:
    """The events in order, in Markdown. What happened more than once stands where it last happened.

    A finish that these entries both reach and set back is left out. Only an earlier one is said to be reopened.
    """
    events, finished_here = list[str](), False
    for entry, data in told:
        events += data.events(viewer, entry)
        if data.sets_back_a_finish(project):
            events = [each for each in events if each != finished(project)]
            events += [] if finished_here else [reopened(project)]
        finished_here |= isinstance(data, Movement) and data.completed
    return list(dict.fromkeys(events[::-1]))[::-1]


def _besides_progress(project: Project, told: Sequence["OnProject"]) -> Iterator[str]:
    """What a recap's first and last step leave out, in Markdown: steps lost on the way, and insight."""
    steps = [each.progress for each in told if isinstance(each, Movement)]
    lost = sum(max(before - after, 0) for before, after in steps)
    if lost and lost > steps[0][0] - steps[-1][1]:
        yield f"Lost {plain(count(lost, project.step_name))} on the way"
    if insight := sum(each.insight_gained() for each in told):
        yield f"{'Gained' if insight > 0 else 'Lost'} {abs(insight):,} insight"


def credits_for(viewer: Viewer, entry: Entry) -> str:
    """Who had worked on the project by then, the busiest first, and how many rolls or turns it took."""
    project, kinds = project_of(viewer, entry), [name for name in OnProject.names() if KINDS[name].is_roll]
    rolls = visible(viewer).filter(project=project.pk, kind__in=kinds, voided_by=None, pk__lte=entry.pk)
    work = rolls.aggregate(
        count=Count("pk"),
        by_itself=Count("pk", filter=Q(data__by_itself=True)),
        days=Count("today", distinct=True),
    )
    if not work["count"]:
        return ""
    rows = sorted(viewer.rows.under(project, Researcher), key=lambda row: -row.attempts_used)
    workers = viewer.rows.some(Character, [row.character_id for row in rows if row.attempts_used])
    took = f": {count(work['count'], 'roll')}" if project.rules.rolls_dice else ""
    if work["by_itself"] == work["count"]:
        took = f": {count(work['days'], 'turn')}"
    return f"The work of {some_names([each.name for each in workers])}{took}."


class OnProject(Kind, frozen=True):
    about: ClassVar[tuple[str, ...]] = ("project",)
    # It depends on the earlier work on its project and, unless it only changes settings, on the work that unlocked it.
    builds_on_work: ClassVar[bool] = False

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [viewer.shared(_builds_on_earlier_work, entry.project_id)]

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        """What a recap says of it, in Markdown."""
        return iter(())

    def insight_gained(self) -> int:
        return 0

    def sets_back_a_finish(self, project: Project) -> bool:
        return False

    def row_said(self) -> str:
        """The words of the table's row that it landed on, if any."""
        return ""

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        by_project: dict[Project, list[tuple[Entry, OnProject]]] = defaultdict(list)
        for entry in entries:
            by_project[project_of(viewer, entry)].append((entry, cls.of(entry)))
        for project, told in by_project.items():
            parts, events = [], _story(viewer, project, told)
            if steps := [data.progress for _, data in told if isinstance(data, Movement)]:
                (before, _), (_, after) = steps[0], steps[-1]
                moved = how_it_moved(before, after, step_in_words(viewer, project, after))
                parts += [moved] if (before or after or not project.endless) and not project.is_upkeep else []
            if rolls := [entry for entry, data in told if data.is_roll]:
                parts.append(effort(viewer, project, rolls))
                events = [*_outcomes(viewer, project, [each for each in rolls if not ran_by_itself(each)]), *events]
            besides = list(_besides_progress(project, [data for _, data in told]))
            if parts or events or besides:
                summary = f": {', after '.join(parts)}." if parts else ""
                routine = project.every and project.endless and not events
                events = [*besides, *events]
                heading = recap_title(viewer, project) + summary
                yield RecapLine("Also" if routine else "Projects", heading, events, project.pk)


class Retracing(OnProject, frozen=True, kw_only=True):
    """An entry that knows the `furthest` step reached before steps were lost. Up to there it reveals nothing new."""

    furthest: int = 0
    # Entries for rewards follow it.
    rewarded: bool = False


class Movement(Retracing, frozen=True):
    """An entry that may move a project's progress, and bring it to a new roadblock or to the goal."""

    progress: tuple[int, int]
    goal: int
    blocked: bool
    completed: bool

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """Adds the clearing of any roadblock that this entry reached, and the rewards of the discoveries
        that it did.
        """
        before, after = self.progress
        moves = [each for each in map(Change._make, entry.changes) if each.figure == "project.successes"]
        project, earned = project_of(viewer, entry), [each.after for each in moves]
        roadblocks = viewer.rows.under(project, Roadblock)
        reached = tuple(each.pk for each in roadblocks if before < each.at <= max([after, *earned]))
        chains = [*super().resting_on_it(viewer, entry), *([Q(kind="clear", roadblock__in=reached)] if reached else [])]
        # A discovery's rewards rest on the successes that reach it, even if they were given later.
        low = max(moves[0].before, self.furthest) if moves else None
        if low is not None and low < min(earned[0], project.rules.most_goal) and viewer.rows.under(project, Discovery):
            chains.append(Q(project_id=project.pk, kind__in=Rewarded.names(), data__at__gt=low))
        return chains

    def found(self, viewer: Viewer, entry: Entry) -> list[Discovery]:
        """The discoveries that this entry revealed.

        If it is undone, or its steps are taken away, they are secret again.
        """
        before, after = max(self.progress[0], self.furthest), self.progress[1]
        if entry.voided_by_id or after <= before:
            return []
        return [each for each in known_discoveries(viewer, project_of(viewer, entry)) if before < each.at <= after]

    def reached(self, milestone: Milestone) -> bool:
        """Whether this entry brought the work to a milestone of its project."""
        before, after = self.progress
        if milestone.sort == "discovery":
            return max(before, self.furthest) < milestone.at <= after
        return after == milestone.at and (self.completed if milestone.sort == "finish" else self.blocked)

    def stopped_or_done(self, viewer: Viewer, entry: Entry) -> tuple[bool, bool]:
        """Whether it met a roadblock, and whether it finished the project, as far as either is still true."""
        project, after = project_of(viewer, entry), self.progress[1]
        if entry.voided_by_id or not (self.blocked or self.completed) or after > found_up_to(viewer, project):
            return False, False
        return self.blocked, self.completed and after == project.end

    def place(self, viewer: Viewer, entry: Entry) -> str:
        """Where it took the work, if it moved it: "section 6 of 13"."""
        project, (before, after) = project_of(viewer, entry), self.progress
        if after == before or project.is_upkeep or (entry.voided_by_id and not viewer.is_gm):
            return ""
        if sees_goal(viewer, project):
            return f"{project.step_name} {after} of {self.goal}"
        return f"{'on' if after > before else 'back'} to {project.step_name} {after}"

    def roadblock_met(self, viewer: Viewer, entry: Entry) -> Roadblock | None:
        reached = state_of(viewer, project_of(viewer, entry)).reached
        return next((each for each in reached if each.at == self.progress[1] and each.pk != entry.roadblock_id), None)

    @classmethod
    def news_in(cls, viewer: Viewer, rolls: Sequence[Entry]) -> list[News]:
        stopped, done = cls.of(rolls[0]).stopped_or_done(viewer, rolls[0])
        found = any(cls.of(each).found(viewer, each) for each in rolls)
        news: dict[News, bool] = {"discovery": found, "roadblock": stopped, "completion": done}
        return list(filter(news.get, news))

    @classmethod
    def with_feats(cls, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        before, after = (Cast(KT(f"data__progress__{place}"), IntegerField()) for place in (0, 1))
        passed = Discovery.objects.filter(
            project=OuterRef("project"), at__gt=OuterRef("before"), at__lte=OuterRef("after")
        )
        moves = entries.filter(kind__in=cls.names()).alias(before=before, after=after)
        return moves.filter(Q(data__completed=True) | Q(data__blocked=True) | Exists(passed))

    @classmethod
    def feats(cls, viewer: Viewer, rolls: Sequence[Entry]) -> list[Feat]:
        last, project = cls.of(rolls[-1]), project_of(viewer, rolls[-1])
        found = [(roll, each) for roll in rolls for each in cls.of(roll).found(viewer, roll)]
        stopped, done = last.stopped_or_done(viewer, rolls[-1])
        if not (found or stopped or done):
            return []
        page, book = campaign_url(viewer, "project", project.pk), campaign_url(viewer, "discoveries")
        reached = [
            Feat(news="discovery", title=each.title, page=f"{book}#discovery-{each.pk}", entry=roll.pk)
            for roll, each in found
        ]
        if stopped and (roadblock := last.roadblock_met(viewer, rolls[-1])) and not roadblock.cleared:
            reached.append(Feat(news="roadblock", title=roadblock.title, page=page, entry=rolls[-1].pk))
        if done:
            reached.append(Feat(news="completion", title=project.title, page=page, entry=rolls[-1].pk))
        whose = and_list([each.name for each in factions(viewer, project)])
        for feat in reached:
            feat["title"] = f"{feat['title']} ({whose})" if whose else with_starter(viewer, project, feat["title"])
            feat["ominous"] = project.is_ominous
        return reached

    @classmethod
    def sketch(cls, viewer: Viewer, rolls: Sequence[Entry]) -> Sketch:
        entry, last, project = rolls[-1], cls.of(rolls[-1]), project_of(viewer, rolls[-1])
        found = [each for roll in rolls for each in cls.of(roll).found(viewer, roll)]
        sketch: Sketch = {
            "found": [
                {"title": each.title, "body": each.body, "picture": picture_info(viewer, each)} for each in found
            ],
            "ominous": project.is_ominous,
        }
        before, after = cls.of(rolls[0]).progress[0], last.progress[1]
        stopped, done = last.stopped_or_done(viewer, entry)
        if (before or after or not project.endless) and not project.is_upkeep:
            # A finish shows where the goal was, even if that was hidden.
            goal = last.goal if sees_goal(viewer, project) else after if done else None
            sketch["track"] = track(before, after, goal, as_clock=project.wording.is_clock)
            sketch["gauges"] = [gauge(first_capital(project.step_name), before, after)]
            if project.rules.has_insight:
                insight = moved(rolls, "project.insight") or (project.insight, project.insight)
                sketch["gauges"].append(gauge("Insight", *insight))
        if stopped and (roadblock := last.roadblock_met(viewer, entry)):
            sketch["roadblock"] = {"title": roadblock.title, "body": roadblock.body}
        if done:
            sketch["finished"] = project.title
        if stopped or done:
            sketch["credits"] = credits_for(viewer, entry)
        return sketch

    def with_consequences(self, viewer: Viewer, entry: Entry, words: Wording) -> Wording:
        found, (stopped, done) = self.found(viewer, entry), self.stopped_or_done(viewer, entry)
        sentences = [words.detail, f"{first_capital(place)}." if (place := self.place(viewer, entry)) else ""]
        project, titles = project_of(viewer, entry), [f"“{each.title}”" for each in found]
        finish = "The clock is full." if project.is_ominous else "The project is complete!"
        news: dict[News, str] = {
            "discovery": f"{found_label(project, len(found))}: {and_list(titles)}." if found else "",
            "roadblock": "A roadblock stops the work." if stopped else "",
            "completion": finish if done else "",
        }
        return replace(
            words,
            detail=" ".join(filter(None, [*sentences, *news.values()])),
            events=" ".join(filter(None, news.values())),
            news=tuple(dict.fromkeys([*words.news, *filter(news.get, news)])),
            results={**words.results, "discoveries": [each.pk for each in found]},
        )

    def events(self, viewer: Viewer, entry: Entry) -> Iterator[str]:
        project = project_of(viewer, entry)
        yield from (discovered(project, each) for each in self.found(viewer, entry))
        stopped, done = self.stopped_or_done(viewer, entry)
        if stopped:
            met = self.roadblock_met(viewer, entry)
            yield f"Stopped by “{plain(met.title)}”" if met else "Stopped by a roadblock"
        if done:
            yield finished(project)
