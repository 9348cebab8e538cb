"""A recap's lines for what an earlier one told, and has been undone since.

An undo makes secrets again, which the GM may then rewrite. So a player is told only what the entries themselves hold,
as it was told before, and the names of what they may still know of.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Q

from campaigns.entries.learning import Learning
from campaigns.entries.rewards import rewards_in_short
from campaigns.entries.time import Advanced
from campaigns.models import Character, Entry, Telling, Text
from campaigns.queries.advances import deadlines_within
from campaigns.queries.dates import when
from campaigns.queries.kinds import KINDS, RecapLine, data_of, ran_by_itself, subject
from campaigns.queries.log import not_voided, with_casts, with_ids
from campaigns.queries.rewards import Rewarded
from campaigns.queries.skills import known_skills, skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import plain
from campaigns.rules.words import and_list, how_often, plural
from research.entries.base import Movement, project_of
from research.entries.phrases import step_in_words
from research.entries.rolls import turns_taken
from research.entries.running import Rerouted
from research.models import Discovery, Project
from research.queries.state import found_up_to, is_complete, progress_of, status_of, with_starter
from yaosc_web.play.queries.recap import fee_lines


def _moves(entries: Sequence[Entry]) -> list[Entry]:
    return [each for each in entries if issubclass(KINDS[each.kind], Movement)]


def _successes(entries: Iterable[Entry]) -> list[tuple[int, int]]:
    """A project's successes before and after each of these entries that changed them."""
    changes = (change for each in entries for change in each.changes)
    return [(before, after) for figure, _, before, after in changes if figure == "project.successes"]


def had_reached(entries: Sequence[Entry], discovery: Discovery) -> bool:
    """Whether one of these entries took the work to the discovery's step, or earned the success that later did."""
    moves = [each for each in _moves(entries) if each.project_id == discovery.project_id]
    steps = [*(Movement.of(each).progress for each in moves), *_successes(moves)]
    return any(before < discovery.at <= after for before, after in steps)


def _finished_by_new_course(viewer: Viewer, project: Project, undone: Sequence[Entry], told: Telling) -> bool:
    """Whether a change of course had finished the project, as far as has been told. No undo voids such a change."""
    log = not_voided(viewer).filter(project=project.pk).exclude(kind="void")
    untold = Q(pk__gt=told.through) | with_ids(told.withheld)
    last = log.filter(kind=Rerouted.name).exclude(untold).order_by("pk").last()
    if not last or project.endless:
        return False
    gone, since = (sum(after - before for before, after in _successes(each)) for each in (undone, log.filter(untold)))
    course = Rerouted.of(last)
    return course.progress[1] == course.goal <= project.successes + gone - since


def _deeds(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[str]:
    turns: dict[int | None, list[Entry]] = defaultdict(list)
    said: Counter[str] = Counter()
    for each in entries:
        if ran_by_itself(each) and data_of(each).is_roll:
            turns[each.project_id].append(each)
        elif not isinstance(data_of(each), Rewarded):
            said[data_of(each).words(viewer, each).headline] += 1
    said.update(turns_taken(viewer, each) for each in turns.values())
    return (line + f" ({how_often(times)})" * (times > 1) for line, times in said.items())


def _points(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[str]:
    """What study and lessons had added to skills."""
    gains = Counter[tuple[Character, str]]()
    for each in entries:
        if each.gain and issubclass(KINDS[each.kind], Learning):
            gains[subject(viewer, each), skill_name(viewer, each.skill_id)] += each.gain
    return (f"{student.name}'s {gain:+} in {skill}" for (student, skill), gain in gains.items())


def _milestones(viewer: Viewer, entries: Sequence[Entry], told: Telling) -> Iterator[str]:
    """The discoveries and finishes that went with these entries, less any that have been reached again."""
    by_project: dict[Project, list[Entry]] = defaultdict(list)
    for each in _moves(entries):
        by_project[project_of(viewer, each)].append(each)
    known = set(told.discoveries)
    for project, moves in by_project.items():
        title, found = with_starter(viewer, project, f"“{project.title}”"), found_up_to(viewer, project)
        lost = [each for each in viewer.rows.under(project, Discovery) if each.pk in known and each.at > found]
        went = [each for each in lost if had_reached(moves, each)]
        ominous = project.is_ominous
        noun, what = ("development", "what came about") if ominous else ("discovery", "what was discovered")
        if viewer.is_gm:
            if titles := [f"“{each.title}”" for each in went]:
                yield f"the {plural(noun) if titles[1:] else noun} {and_list(titles)} in {title}"
        elif went or (lost and any(Movement.of(each).progress[1] > found for each in moves)):
            yield f"{what} in {title}" + f" after {project.step_name} {found}" * bool(found)
        if is_complete(viewer, project):
            continue
        if any(Movement.of(each).completed for each in moves) or _finished_by_new_course(viewer, project, moves, told):
            yield f"the {'filling' if ominous else 'finish'} of {title}"


def _rewards(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[str]:
    rewards = [each for each in entries if issubclass(KINDS[each.kind], Rewarded)]
    # A text that is still in the library has not been taken back.
    rewards = [each for each in rewards if not each.text_id or viewer.rows.one(Text, each.text_id).hidden]
    known = {None, *(each.pk for each in known_skills(viewer))} if rewards else set()
    yield from rewards_in_short(viewer, [each for each in rewards if each.skill_id in known])
    if whose := dict.fromkeys(subject(viewer, each) for each in rewards if each.skill_id not in known):
        yield f"a change to the skills of {and_list([each.name for each in whose])}"


def _standings(viewer: Viewer, entries: Sequence[Entry], news: Sequence[Entry]) -> Iterator[RecapLine]:
    """Where each project that these entries had moved stands now, unless the `news` ends on that step."""
    last_said = {each.project_id: Movement.of(each).progress[1] for each in _moves(news)}
    moves = [each for each in _moves(entries) if len(set(Movement.of(each).progress)) > 1]
    for project in dict.fromkeys(project_of(viewer, each) for each in moves):
        step = progress_of(viewer, project)
        if not (project.is_upkeep or project.archived) and last_said.get(project.pk) != step:
            title = plain(with_starter(viewer, project, f"“{project.title}”"))
            place = step_in_words(viewer, project, step)
            place += ", and has expired" if status_of(viewer, project) == "expired" else ""
            yield RecapLine("Undone", f"{title} now stands at {place}", about=project.pk)


def _reprieves(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
    """The deadlines that undone advances had passed, and that lie ahead again."""
    advances = [each for each in entries if each.kind == Advanced.name]
    for title, due in deadlines_within(viewer, viewer.campaign.today, max((e.today for e in advances), default=0)):
        yield RecapLine("Undone", plain(f"“{title}” has not expired. It is due on {when(viewer.campaign, due)}."))


def corrections(viewer: Viewer, entries: Sequence[Entry], told: Telling, news: Sequence[Entry]) -> list[RecapLine]:
    """Lines for these undone entries, in a recap that also tells of the entries in `news`. Both are oldest first."""
    with_casts(entries)
    said = [*_deeds(viewer, entries), *_points(viewer, entries)]
    said += [*_milestones(viewer, entries, told), *_rewards(viewer, entries)]
    lines = [RecapLine("Undone", f"Taken back: {plain(each)}") for each in said]
    lines += [*_standings(viewer, entries, news), *_reprieves(viewer, entries)]
    return [*lines, *fee_lines(viewer, entries, "Undone", "returned")]
