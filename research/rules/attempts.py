"""Why a character may not work on a project."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from campaigns.rules.refusals import Refused

ORDER = (
    "not_open",
    "runs_itself",
    "team_too_small",
    "team_only",
    "not_participant",
    "used_up",
    "below_minimum",
    "out_of_attempts",
    "too_soon",
)

MOST_CAUSES = 4

NOT_OPEN = {
    "draft": "This project is still a draft. Open it first.",
    "template": "This is a template. Start a project of your own from it.",
    "complete": "This project is complete.",
    "expired": "This project's deadline has passed.",
    "paused": "This project is paused.",
    "archived": "This project is archived.",
    "locked": "Other work must be finished before this can begin.",
    "blocked": "A roadblock stops the work.",
}
REMEDIES = {
    "expired": ("The GM can move it.", "Move it first."),
    "paused": ("The GM can resume it.", "Resume it first."),
    "archived": ("The GM can bring it back.", "Bring it back first."),
    "blocked": ("The GM can clear it.", "Clear it first."),
}


def not_open(status: str, *, archived: bool = False) -> Refused | None:
    """The refusal for a project with this status, or None. An archived one counts as paused, but has its own remedy."""
    status = "archived" if archived and status == "paused" else status
    return Refused("not_open", NOT_OPEN[status], REMEDIES.get(status, ("", ""))) if status in NOT_OPEN else None


def runs_itself() -> Refused:
    return Refused("runs_itself", "This goes on by itself as time passes, so there is nothing to roll or keep at.")


def team_only() -> Refused:
    return Refused("team_only", "This project takes team rolls only. Volunteer for the next one.")


def team_too_small(causes: Sequence[str] = ()) -> Refused:
    """The refusal for a team of fewer than two. `causes` say why each of the other volunteers sits out."""
    # Causes that open alike, as those for want of time do with the cost, give that opening once.
    openings = [cause.partition(", and ")[0] + ", and " for cause in causes[:MOST_CAUSES]]
    said = [causes[at].removeprefix(each) if each in openings[:at] else causes[at] for at, each in enumerate(openings)]
    why = " ".join(said) or "Wait for more volunteers."
    return Refused("team_too_small", f"A team roll takes two or more who are able to work. {why}")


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
            return Refused(
                "not_participant", f"{self.name} is not part of this project.", ("Ask the GM.", "Add them to it first.")
            )
        if not self.skilled:
            return Refused("below_minimum", f"{self.name} does not know enough for this yet. Study first.")
        if self.attempts_left == 0:
            remedy = f"{'Study, or ask' if self.study_helps else 'Ask'} the GM for more."
            for_gm = "Give them more first." + (" Study would earn more, too." if self.study_helps else "")
            return Refused("out_of_attempts", f"{self.name} has no attempts left.", (remedy, for_gm))
        if self.pace_left == 0:
            return Refused("too_soon", f"{self.name} has done all that they can until time next passes.")
        return None
