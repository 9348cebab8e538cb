"""Phrases for the work on a project, which its entries, their summaries and the recap share."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from campaigns.models import Character, Entry
from campaigns.queries.kinds import ran_by_itself
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import bold, plain
from campaigns.rules.words import and_list, count, cut_short, some_names
from research.models import Discovery, Project
from research.queries.state import sees_goal, with_starter

# How many of a table's rows a summary quotes, and how many characters of each.
ROWS_QUOTED, LONGEST_QUOTE = 3, 60


def discovered(project: Project, discovery: Discovery, *, again: bool = False) -> str:
    """What a recap says of it, in Markdown."""
    if project.is_ominous:
        return f"A development{', once more' * again}: {bold(discovery.title)}"
    return f"{'Found again:' if again else 'Discovered'} {bold(discovery.title)}"


def found_label(project: Project, how_many: int) -> str:
    """What stands before the titles of this many of its discoveries."""
    if project.is_ominous:
        return "Developments" if how_many > 1 else "A development"
    return "Discovered"


def finished(project: Project) -> str:
    return "**The clock is full**" if project.is_ominous else "**Complete!**"


def reopened(project: Project) -> str:
    return "The clock is no longer full" if project.is_ominous else "Reopened, with more to do"


def step_in_words(viewer: Viewer, project: Project, step: int) -> str:
    """Such as "week 3 of 7", in Markdown."""
    return f"{plain(project.step_name)} {step}" + f" of {project.goal}" * sees_goal(viewer, project)


def recap_title(viewer: Viewer, project: Project) -> str:
    return bold(with_starter(viewer, project, project.title))


def _turns_of_each(viewer: Viewer, attempts: Sequence[Entry]) -> str:
    """Who had how many turns of a project that runs by itself, in Markdown: "5 turns for Ilse and Odo; 3 for Pip"."""
    names = defaultdict(list)
    for character, turns in Counter(each.character_id for each in attempts).most_common():
        names[turns].append(plain(viewer.rows.one(Character, character).name))
    return "; ".join(
        f"{count(turns, 'turn') if turns == max(names) else f'{turns:,}'} for {some_names(who)}"
        for turns, who in names.items()
    )


def rows_landed_on(texts: Sequence[str], *, whole: bool = False) -> list[str]:
    """What a table said in a run, the rarest first, since those are the ones that mattered."""
    times = Counter(filter(None, texts))
    said = []
    for text in sorted(times, key=times.__getitem__):
        quote = text.removesuffix(".") if whole else cut_short(text.removesuffix("."), LONGEST_QUOTE)
        said.append(f"“{quote}”" + f" ×{times[text]:,}" * (times[text] > 1))
    if len(said) > ROWS_QUOTED + 1:
        said[ROWS_QUOTED:] = [f"{sum(sorted(times.values())[ROWS_QUOTED:]):,} other outcomes"]
    return [and_list(said)] if said else []


def effort(viewer: Viewer, project: Project, rolls: Sequence[Entry]) -> str:
    """How many rolls or turns there were and, unless the title has named them, whose. In Markdown."""
    workers = dict.fromkeys(pk for each in rolls for role, ids in each.cast.items() if role != "helped" for pk in ids)
    named = list(workers) == [project.started_by_id]
    if all(map(ran_by_itself, rolls)):
        return count(len(rolls), "turn") if named else _turns_of_each(viewer, rolls)
    made = count(len(rolls), "roll" if project.rules.rolls_dice else "attempt")
    names = [plain(each.name) for each in viewer.rows.some(Character, workers)]
    return made if named else f"{made} by {and_list(names)}"


def how_it_moved(before: int, after: int, place: str) -> str:
    if after == before:
        return f"still at {place}" if after else "no progress yet"
    if after < before:
        return f"fell back to {place if after else 'the start'} (down from {before})"
    return f"reached {place}" + (f" (up from {before})" if before else "")
