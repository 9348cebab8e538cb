"""The marks that a project can carry. Each is a drawing, in static/marks.css, and the words that go with it."""

from typing import NamedTuple

LONGEST_VERB = 16


class Mark(NamedTuple):
    # What sort of project it is, and what its button says.
    noun: str
    verb: str
    # What the log says between a character's name and the project's title.
    did: str = "worked on"
    # A title that would only repeat that, and what the log says in place of both.
    plain_title: str = ""
    did_plainly: str = ""
    # Its progress is drawn as a clock.
    is_clock: bool = False

    def deed(self, title: str) -> str:
        """What a character did, such as "went carousing" or "dug into “The cult”"."""
        return self.did_plainly if _same(title, self.plain_title) else f"{self.did} “{title}”"


MARKS = {
    "research": Mark("Research", "Roll"),
    "work": Mark("Steady work", "Work"),
    "activity": Mark("Activity", "Roll"),
    "tome": Mark("Translation", "Translate", "pored over"),
    "investigation": Mark("Investigation", "Investigate", "looked into"),
    "team": Mark("Team effort", "Pitch in"),
    "language": Mark("Training", "Train"),
    "craft": Mark("Crafting", "Craft"),
    "forbidden": Mark("Forbidden lore", "Read", "read from"),
    "wages": Mark("Paid work", "Earn", "worked for wages at", "Work for wages", "worked for wages"),
    "carouse": Mark("Carousing", "Carouse", "caroused at", "Carouse", "went carousing"),
    "lore": Mark("Lore", "Dig", "dug into"),
    "library": Mark("Library", "Search", "searched"),
    "degrees": Mark("Experiment", "Research", "researched"),
    "under": Mark("Inquiry", "Inquire", "inquired into"),
    "points": Mark("Undertaking", "Labour", "laboured at"),
    "clock": Mark("Clock", "Press on", "pressed on with", is_clock=True),
    "living": Mark("Upkeep", "Pay"),
    "faction": Mark("Faction", "Scheme", is_clock=True),
    "stronghold": Mark("Stronghold", "Build"),
}


def _same(title: str, other: str) -> bool:
    return bool(other) and title.casefold() == other.casefold()


def fitting_mark(title: str, step_name: str, *, rolls_dice: bool, endless: bool, by_itself: bool) -> str:
    """The mark of a project that was given none. It goes only by what every player who knows of it may see."""
    if endless:
        named = (name for name, mark in MARKS.items() if _same(title, mark.plain_title))
        return next(named, "activity" if rolls_dice else "living" if by_itself else "work")
    if _same(step_name, "segment"):
        return "faction" if by_itself else "clock"
    return "research" if rolls_dice else "work"
