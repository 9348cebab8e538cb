"""What a roll changed, as something to draw. It is plain data, and holds only what its viewer may know."""

from typing import TypedDict

# Where the goal is not known, the track runs on for this many steps and fades.
STEPS_BEYOND = 4


class Tick(TypedDict):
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


class CardSketch(TypedDict):
    """A notecard's numbers, each with whether it is crossed off; those just crossed; and those rolled again."""

    numbers: list[tuple[int, bool]]
    fresh: list[int]
    hits: list[int]


class Page(TypedDict):
    title: str
    body: str


class Sketch(TypedDict, total=False):
    ticks: list[Tick]
    track: Track
    card: CardSketch
    found: list[Page]
    roadblock: Page
    # The title of what was finished.
    finished: str
    # At a roadblock or the finish: who did the work, and how long it took.
    credits: str


def tick(label: str, before: int, after: int) -> Tick:
    return {"label": label, "before": before, "after": after}


def track(before: int, after: int, goal: int | None) -> Track:
    return {
        "length": goal or max(before, after) + STEPS_BEYOND,
        "kept": min(before, after),
        "moved": abs(after - before),
        "lost": after < before,
        "open_ended": not goal,
    }
