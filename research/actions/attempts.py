"""Working on a project alone."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.input import repeat, require_within
from campaigns.actions.table import Table
from campaigns.models import Character, Entry
from campaigns.queries.characters import named_characters, own_character
from campaigns.rules.refusals import Refused
from research.actions.progress import movement
from research.models import Discovery, Project
from research.queries.researchers import eligibility_of, position_of, researcher_row, solo_refusal
from research.queries.state import find_project, sees_numbers, state_of
from research.rules.method import Outcome

MOST_EXTRA_ATTEMPTS = 10_000


def spend_attempt(table: Table, project: Project, character: Character) -> None:
    table.charge(character, eligibility_of(table.viewer, project, character).cost)
    table.add(researcher_row(table.viewer, project, character), "attempts_used", 1)


def apply_outcome(table: Table, project: Project, outcome: Outcome, chances: Sequence[float]) -> dict[str, Any]:
    """Add what a roll gained to the project. Returns the entry's data, with the `chances` that it had, for luck."""
    before = state_of(table.viewer, project)
    table.add(project, "successes", outcome.successes)
    table.add(project, "insight", outcome.insight)
    table.set(project, "crossed", sorted({*project.crossed, *outcome.crossed}))
    return {
        "method": project.method,
        "facts": dict(outcome.facts),
        "gains": [outcome.successes, outcome.insight],
        "chances": [round(chance, 6) for chance in chances],
        "fee": project.fee,
        **movement(table, project, before),
    }


def attempt(table: Table, *, project_id: int, character_id: int, faces: Sequence[int] | None = None) -> Entry:
    viewer = table.viewer
    project, character = find_project(viewer, project_id), own_character(viewer, character_id)
    table.allow_faces(faces)
    if refusal := solo_refusal(viewer, project, character):
        raise refusal
    terms, at = state_of(viewer, project).terms, position_of(viewer, project, character)
    discreet = project.rules.dice_tell_numbers and not sees_numbers(viewer, project)
    with table.rolling(faces, discreet=discreet) as dice:
        outcome = project.rules.attempt(terms, at, dice)
    spend_attempt(table, project, character)
    if outcome.spent_help:
        table.set(researcher_row(viewer, project, character), "help", 0)
    data = apply_outcome(table, project, outcome, project.rules.chances(terms, at))
    return table.log("attempt", project=project, character=character, cast=[character], dice=dice, data=data)


def keep_working(table: Table, *, project_id: int, character_id: int, times: int) -> tuple[list[Entry], Refused | None]:
    """Up to `times` attempts, stopping at a discovery, a roadblock, completion or a refusal."""
    project = find_project(table.viewer, project_id)
    start = state_of(table.viewer, project).progress

    def something_happened() -> bool:
        state = state_of(table.viewer, project)
        found = any(start < discovery.at <= state.progress for discovery in table.rows.under(project, Discovery))
        return found or state.status != "open"

    return repeat(lambda: attempt(table, project_id=project_id, character_id=character_id), times, something_happened)


def give_extra_attempts(table: Table, *, project_id: int, character_id: int, amount: int) -> Entry:
    """A negative amount takes back extra attempts that were given."""
    project = find_project(table.viewer, project_id)
    table.viewer.require_gm()
    [character] = named_characters(table.viewer, [character_id], "character")
    row = researcher_row(table.viewer, project, character)
    require_within("amount", amount, -row.extra_attempts, MOST_EXTRA_ATTEMPTS - row.extra_attempts)
    if amount == 0:
        raise ValidationError({"amount": "An amount of 0 would change nothing."})
    table.add(row, "extra_attempts", amount)
    about = {"project": project, "character": character, "gm_only": character.npc}
    return table.log("extra_attempts", cast=[character], data={"amount": amount}, **about)  # type: ignore[arg-type]
