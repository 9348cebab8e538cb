"""Working on a project alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from django.core.exceptions import ValidationError

from campaigns.actions.days import roll_task
from campaigns.actions.input import repeat, require_within
from campaigns.actions.paying import pay_fee, spend_time
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry
from campaigns.models.work import Target
from campaigns.queries.characters import named_characters, own_character, sheet_of
from campaigns.rules.dice import Dice
from campaigns.rules.refusals import Refused
from research.actions.progress import movement
from research.actions.rewards import give, rewarding
from research.entries.rolls import Attempted, ExtraAttemptsGiven
from research.models import Discovery, Project, Reminder
from research.queries.approaches import approach_rows, fee_by, find_approach
from research.queries.researchers import (
    attempts_since_advance,
    eligibility_of,
    next_roll,
    researcher_row,
    solo_refusal,
)
from research.queries.rewards import row_rewards
from research.queries.state import find_project, found_up_to, sees_numbers, state_of
from research.queries.tasks import ProjectTask
from research.rules import limits
from research.rules.method import Outcome
from research.rules.terms import MOST_INSIGHT, MOST_SUCCESSES, ApproachTerms

MOST_EXTRA_ATTEMPTS = 10_000

WorkedFields = tuple[tuple[int, int], int, bool, bool, str, tuple[int, int], tuple[float, float], str]


def spend_attempt(
    writer: Writer, project: Project, character: Character, approach: ApproachTerms | None = None
) -> None:
    spend_time(writer, character, eligibility_of(writer.viewer, project, character).cost, Target(project_id=project.pk))
    pay_fee(writer, character, fee_by(project, approach))
    if project.pace:
        attempts_since_advance(writer.viewer)[project.pk, character.pk] += 1
    writer.add(researcher_row(writer.viewer, project, character), "attempts_used", 1)
    # A complication is recorded among the roll's own changes, which no player sees. An entry of its own would show as a
    # gap in the ids.
    if project.complication and Dice().roll(100) <= project.complication:
        writer.set(Reminder(project=project, kind="complication", character=character), "raised", True)


def apply_outcome(
    writer: Writer,
    project: Project,
    outcome: Outcome,
    chances: tuple[float, float],
    approach: ApproachTerms | None = None,
) -> WorkedFields:
    """Add what a roll gained to the project, and return the fields of its `Worked` entry.

    The roll's `chances` are kept there, to judge luck by.
    """
    before = state_of(writer.viewer, project)
    successes = min(max(outcome.successes, -project.successes), MOST_SUCCESSES - project.successes)
    insight = min(outcome.insight, MOST_INSIGHT - project.insight)
    if successes < 0:
        writer.set(project, "furthest", found_up_to(writer.viewer, project))
    writer.add(project, "successes", successes)
    if approach:
        [row] = [each for each in approach_rows(writer.viewer, project) if each.pk == approach.id]
        writer.add(row, "gained", max(successes, 0))
    writer.add(project, "insight", insight)
    writer.set(project, "crossed", sorted({*project.crossed, *outcome.crossed}))
    gains, rounded = (successes, insight), (round(chances[0], 6), round(chances[1], 6))
    return *movement(writer, project, before), project.method, gains, rounded, fee_by(project, approach)


def attempt(
    writer: Writer,
    *,
    project_id: int,
    character_id: int,
    faces: Sequence[int] | None = None,
    quoted: int | None = None,
    approach: str | None = None,
) -> Entry:
    """Make one attempt. It is refused if it now costs more than `quoted`, the cost that was shown for
    this character.
    """
    viewer = writer.viewer
    project, character = find_project(viewer, project_id), own_character(viewer, character_id)
    writer.allow_faces(faces)
    chosen = find_approach(viewer, project, approach)
    if refusal := solo_refusal(viewer, project, character, chosen):
        raise refusal
    if quoted is not None and eligibility_of(viewer, project, character).cost > quoted:
        raise Refused("changed", f"An attempt takes {character.name} longer than when you looked, so none was made.")
    return make_attempt(writer, project, character, faces, approach=chosen)


def make_attempt(
    writer: Writer,
    project: Project,
    character: Character,
    faces: Sequence[int] | None = None,
    *,
    approach: ApproachTerms | None = None,
    by_itself: bool = False,
) -> Entry:
    """Roll, pay and log an attempt that is known to be allowed."""
    viewer = writer.viewer
    terms, at = next_roll(viewer, project, character, approach)
    # The size of a pool tells which check served, and so something of the DCs.
    dice_tell = project.rules.dice_tell_numbers or bool(terms.pool and approach and approach.checks)
    discreet = dice_tell and not sees_numbers(viewer, project)
    with writer.rolling(faces, discreet=discreet) as dice:
        outcome = project.rules.attempt(terms, at, dice)
    room = approach.room if approach else None
    if uses_up := room is not None and outcome.successes >= room:
        outcome = replace(outcome, successes=room or 0, facts={**outcome.facts, "steps": room})
    spend_attempt(writer, project, character, approach)
    if outcome.spent_help:
        writer.set(researcher_row(viewer, project, character), "help", 0)
    row, said = outcome.row, outcome.row["text"] if outcome.row else ""
    if row and row["tell_gm"]:
        writer.set(Reminder(project=project, kind="outcome", character=character, text=said), "raised", True)
    with rewarding(writer, project):
        worked = apply_outcome(writer, project, outcome, project.rules.chances(terms, at), approach)
        how = (by_itself, approach.name if approach else "", uses_up)
        data = Attempted(*worked, dict(outcome.facts), said, *how, furthest=project.furthest)
        entry = writer.log(data, project=project, character=character, dice=dice)
        if row:
            give(writer, row_rewards(viewer, project, terms.outcomes.index(row) + 1), character, entry)
    return entry


@roll_task.register
def _(task: ProjectTask, writer: Writer) -> Entry:
    return attempt(writer, project_id=task.project.pk, character_id=task.character.pk, approach=task.approach_name())


def keep_working(
    writer: Writer, *, project_id: int, character_id: int, times: int, approach: str | None = None
) -> tuple[list[Entry], Refused | None]:
    """Up to `times` attempts, stopping at a discovery, a roadblock, completion or a refusal."""
    project = find_project(writer.viewer, project_id)
    start = found_up_to(writer.viewer, project)

    def something_happened() -> bool:
        state = state_of(writer.viewer, project)
        found = any(start < discovery.at <= state.progress for discovery in writer.rows.under(project, Discovery))
        return found or state.status != "open"

    return repeat(
        partial(attempt, writer, project_id=project_id, character_id=character_id, approach=approach),
        times,
        something_happened,
    )


def give_extra_attempts(writer: Writer, *, project_id: int, character_id: int, amount: int) -> Entry:
    """Give a character extra attempts or, with a negative amount, take back some that were given."""
    project = find_project(writer.viewer, project_id)
    writer.viewer.require_gm()
    [character] = named_characters(writer.viewer, [character_id], "character")
    row = researcher_row(writer.viewer, project, character)
    require_within("amount", amount, -row.extra_attempts, max(MOST_EXTRA_ATTEMPTS - row.extra_attempts, 0))
    if amount == 0:
        raise ValidationError({"amount": "An amount of 0 would change nothing."})
    # Someone whose allowance has fallen below what they have used would gain nothing until that was made up.
    allowance = limits.allowance(state_of(writer.viewer, project).terms, sheet_of(writer.viewer, character))
    overdrawn = 0 if allowance is None or amount < 0 else max(row.attempts_used - allowance - row.extra_attempts, 0)
    writer.add(row, "extra_attempts", amount + overdrawn)
    return writer.log(ExtraAttemptsGiven(amount), project=project, character=character, gm_only=character.npc)
