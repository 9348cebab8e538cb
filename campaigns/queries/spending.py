"""What “Roll for me” would spend as soon as it was chosen."""

from campaigns.models.work import MOST_ROLLS
from campaigns.queries.characters import work_row
from campaigns.queries.tabs import fees_expected
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import Task
from campaigns.rules.amounts import has_dice
from campaigns.rules.time import span
from campaigns.rules.words import how_often


def time_for(viewer: Viewer, task: Task) -> int:
    """The time that there would be for this work. What is set aside for other work is lost."""
    is_present = work_row(viewer, task.character).target == task.target
    return task.time_held if is_present else task.character.downtime


def _has_one_price(task: Task) -> bool:
    return len(set(task.prices().values())) <= 1


def spent_at_once(viewer: Viewer, task: Task, times: int | None = None) -> int:
    """The most time that automatic rolls would spend as soon as they were chosen, if limited to `times`."""
    cost, held = task.price()[0], time_for(viewer, task)
    if not task.makes_rolls or task.waiting() or held < cost:
        return 0
    if not _has_one_price(task):
        return min(held, (times or held) * max(each for each, _ in task.prices().values()))
    return cost * min(held // cost, times or MOST_ROLLS, MOST_ROLLS, *task.limits_now())


def spending_in_words(viewer: Viewer, task: Task, times: int | None = None, *, any_limit: bool = False) -> str:
    """What automatic rolls would do, if limited to `times`. With `any_limit`, words that hold whatever limit is set."""
    (cost, fee), unit, time = task.price(), viewer.campaign.time_unit, spent_at_once(viewer, task, times)
    at_limit = ", it reaches any limit that you set," if any_limit else ""
    if times:
        at_limit = f", it has rolled {how_often(times)}{' in all' * (times > 1)},"
    later = f"whenever more time comes, until the work is done{at_limit} or you stop it."
    if task.waiting():
        return f"Nothing is spent now. It rolls with any time in hand once the wait ends, and then {later}"
    if time_for(viewer, task) < cost:
        return f"Nothing is spent now. It rolls {later}"
    if not _has_one_price(task):
        return f"It rolls now, spending up to {span(time, unit)} at the prices above. It goes on {later}"
    rolls = time // cost
    spent = " and ".join(filter(None, [span(time, unit), fees_expected([(fee, rolls)])]))
    spent += " on average" if has_dice(fee) else " in all" * (rolls > 1)
    it = "Unless you set a lower limit, it" if any_limit and rolls > 1 else "It"
    then = "That is your limit." if rolls == times else f"It goes on {later}"
    return f"{it} rolls {'up to ' * (rolls > 1)}{how_often(rolls)} now, for {spent}. {then}"
