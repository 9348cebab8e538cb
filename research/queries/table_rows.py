"""The rows of a project's table in words, with as much of each as the viewer may know."""

from typing import TypedDict

from campaigns.queries.viewer import Viewer
from campaigns.rules.words import and_list
from research.models import Project
from research.queries.rewards import known_row_rewards, reward_in_words, shows_rows
from research.queries.state import sees_numbers, terms_of
from research.rules.methods.table import plain_ends, row_ranks
from research.rules.rows import totals_in_words


class RowLine(TypedDict):
    # Empty, and 0, where the numbers are hidden.
    totals: str
    steps: int
    # 1 for the best row, and -1 for the worst.
    rank: int
    text: str
    gives: str
    tells_gm: bool


def row_lines(viewer: Viewer, project: Project) -> list[RowLine]:
    numbers, words = sees_numbers(viewer, project), viewer.is_gm or shows_rows(project)
    if not project.rules.has_rows or not (numbers or words):
        return []
    terms = terms_of(viewer, project)
    ranks, ranges = row_ranks(terms), totals_in_words(project.outcomes, plain_ends(terms))
    return [
        {
            "totals": totals if numbers else "",
            "steps": row["steps"] if numbers and not project.counts_total else 0,
            "rank": ranks[number - 1] if numbers else 0,
            "text": row["text"] if words else "",
            "gives": and_list([reward_in_words(viewer, each) for each in known_row_rewards(viewer, project, number)]),
            "tells_gm": viewer.is_gm and row["tell_gm"],
        }
        for number, (row, totals) in enumerate(zip(project.outcomes, ranges, strict=True), 1)
    ]
