"""What a roll changed, as something to draw. It is plain data, and holds only what its viewer may know."""

from math import cos, sin, tau
from typing import NotRequired, TypedDict

from campaigns.queries.pictures import PictureInfo

# Where the goal is not known, the track runs on for this many steps and fades.
STEPS_BEYOND = 4
# A clock with more segments than this is drawn as a bar.
MOST_SEGMENTS = 24


class Gauge(TypedDict):
    """A labelled number, before and after the roll."""

    label: str
    before: int
    after: int


class Track(TypedDict):
    """A progress bar of `length` steps.

    The first `kept` stay filled, and the next `moved` were just gained or `lost`.
    """

    length: int
    kept: int
    moved: int
    lost: bool
    open_ended: bool
    # If it is drawn as a clock: each segment's state, and its outline as an SVG path.
    wedges: NotRequired[list[tuple[str, str]]]


class CardSketch(TypedDict):
    """A notecard's numbers, each with whether it is crossed off; those just crossed; and those rolled again."""

    numbers: list[tuple[int, bool]]
    fresh: list[int]
    hits: list[int]


class Page(TypedDict):
    title: str
    body: str
    picture: NotRequired[PictureInfo | None]


class Sketch(TypedDict, total=False):
    gauges: list[Gauge]
    track: Track
    card: CardSketch
    found: list[Page]
    roadblock: Page
    # One roll's rewards in short, if they went to several characters.
    given: list[str]
    # The title of what was finished.
    finished: str
    # It is a faction's clock, which is nothing to celebrate.
    ominous: bool
    # At a roadblock or the finish: who did the work, and how long it took.
    credits: str


def gauge(label: str, before: int, after: int) -> Gauge:
    return {"label": label, "before": before, "after": after}


def _wedge(step: int, goal: int) -> str:
    """One segment of a circle of radius 100, counted clockwise from the top."""
    angles = (tau * each / goal for each in (step, step + 1))
    start, end = (f"{round(100 * sin(angle))} {round(-100 * cos(angle))}" for angle in angles)
    return f"M0 0L{start}A100 100 0 0 1 {end}Z"


def track(before: int, after: int, goal: int | None, *, as_clock: bool = False) -> Track:
    drawn: Track = {
        "length": goal or max(before, after) + STEPS_BEYOND,
        "kept": min(before, after),
        "moved": abs(after - before),
        "lost": after < before,
        "open_ended": not goal,
    }
    if as_clock and goal and 1 < goal <= MOST_SEGMENTS:
        states = ["filled"] * drawn["kept"] + ["emptied" if drawn["lost"] else "won"] * drawn["moved"] + [""] * goal
        drawn["wedges"] = [(states[step], _wedge(step, goal)) for step in range(goal)]
    return drawn
