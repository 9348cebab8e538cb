"""Why a character may not work on a project."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.rules.refusals import Refused

ORDER = ("not_open", "team_too_small", "team_only", "not_participant", "below_minimum", "out_of_attempts", "too_soon")

NOT_OPEN = {
    "draft": "This project is still a draft. Open it to the table first.",
    "complete": "This project is complete.",
    "expired": "This project's deadline has passed. The GM can move it.",
    "paused": "The GM has paused this project.",
    "locked": "Other work must be finished before this can begin.",
    "blocked": "A roadblock stops the work until the GM clears it.",
}


def not_open(status: str) -> Refused | None:
    return Refused("not_open", NOT_OPEN[status]) if status in NOT_OPEN else None


def team_only() -> Refused:
    return Refused("team_only", "This project takes team rolls only. Volunteer for the next one.")


def team_too_small() -> Refused:
    return Refused("team_too_small", "A team roll takes two or more who are able to work. Wait for more volunteers.")


def first(refusals: Iterable[Refused | None]) -> Refused | None:
    return min(filter(None, refusals), key=lambda refusal: ORDER.index(refusal.code), default=None)


@dataclass(frozen=True)
class Eligibility:
    """Where one character stands with one project."""

    name: str
    mod: int
    cost: int
    invited: bool
    skilled: bool
    attempts_left: int | None
    pace_left: int | None
    study_helps: bool

    def refusal(self) -> Refused | None:
        # No number is named here: `hide_numbers` keeps the minimum from players.
        if not self.invited:
            return Refused("not_participant", f"{self.name} is not part of this project. Ask the GM.")
        if not self.skilled:
            return Refused("below_minimum", f"{self.name} does not know enough for this yet. Study first.")
        if self.attempts_left == 0:
            remedy = "Study, or ask" if self.study_helps else "Ask"
            return Refused("out_of_attempts", f"{self.name} has no attempts left. {remedy} the GM for more.")
        if self.pace_left == 0:
            return Refused("too_soon", f"{self.name} has done all that they can until time next passes.")
        return None
