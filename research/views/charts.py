"""Where things go on the odds charts. Across is in percent and down in pixels, so text keeps its size at any width."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from research.queries.outlooks import Outlook, Quantiles
from research.rules.odds.turns import MOST_ATTEMPTS

# The plot's top and height in `templates/research/odds/chart.html`.
TOP, HEIGHT = 10, 150
MOST_PLOTTED = 120
MOST_TICKS = 6
# A curve that never rises this far would lie along the axis.
FAINTEST = 0.005


class Pin(NamedTuple):
    x: str
    y: int
    label: str
    label_y: int
    leftward: bool


class Chart(NamedTuple):
    """The chance of being finished against the number of attempts. `figures` has the same as a table."""

    end: int
    line: str
    ticks: list[tuple[str, str]]
    marks: list[Pin]
    figures: list[tuple[str, float]]


class Bar(NamedTuple):
    """A line from `p10` to `p90`, with a dot at `median`. A part that cannot be drawn is empty."""

    row: Quantiles
    start: str
    end: str
    dot: str
    runs_on: bool
    # A template's own number filters would take a tenth of the designer's time.
    median: str
    spread: str


class Drawing(NamedTuple):
    chart: Chart | None
    milestones: list[Bar]
    methods: list[Bar]


def _across(attempts: float, end: int) -> str:
    return f"{min(attempts / end, 1) * 100:.1f}%"


def _tick_step(longest: int) -> int:
    steps = (step * 10**power for power in range(5) for step in (1, 2, 5))
    return next(step for step in steps if longest <= step * MOST_TICKS)


def _chart(odds: Outlook) -> Chart | None:
    if odds["chance"] < FAINTEST or odds["median"] == 0 or not odds["rolls_dice"]:
        return None
    chances = [0.0, *odds["by_attempt"]]
    longest = next(made for made, chance in enumerate(chances) if chance >= odds["chance"] * 0.995)
    step = _tick_step(longest + 1)
    end = min((longest // step + 1) * step, MOST_ATTEMPTS)

    def chance_at(made: int) -> float:
        return chances[min(made, len(chances) - 1)]

    def figure(made: int) -> str:
        return f"{odds['time_of'](made) if odds['by_itself'] else made:,}"

    def last_that_day(made: int) -> int:
        """What runs by itself makes an attempt for each of its characters at once."""
        while odds["by_itself"] and made < longest and figure(made + 1) == figure(made):
            made += 1
        return made

    if end <= MOST_PLOTTED:
        line = "".join(f"H{made}V{100 - 100 * chance_at(made):.1f}" for made in range(1, end + 1))
    else:
        made_so_far = (end * point // MOST_PLOTTED for point in range(1, MOST_PLOTTED + 1))
        line = "".join(f"L{made} {100 - 100 * chance_at(made):.1f}" for made in made_so_far)
    marks: list[Pin] = []
    for made, label in ((odds["p90"], "9 in 10"), (odds["median"], "Half")):
        if made is not None and not (marks and made == odds["p90"]):
            y, leftward = round(TOP + HEIGHT * (1 - chance_at(made))), made > end / 2
            # The two labels would collide where the marks are close.
            label_y = max(y + (4 if leftward else 16), marks[0].label_y + 16 if marks else 0)
            marks.append(Pin(_across(made, end), y, f"{label}: {figure(made)}", label_y, leftward))
    first = next(made for made, chance in enumerate(chances) if chance >= FAINTEST * odds["chance"])
    listed = sorted({*range(first, longest, max((longest - first) // 10, 1)), longest})
    ticks = [(_across(made, end), figure(made)) for made in range(0, end + 1, step)]
    figures = {figure(made): chance_at(last_that_day(made)) for made in listed}
    return Chart(end, f"M0 100{line}", ticks, marks, list(figures.items()))


def _bar(row: Quantiles, end: int) -> Bar:
    low, usual, high = row["p10"], row["median"], row["p90"]
    runs_on = high is None or high > end
    return Bar(
        row,
        start="" if low is None else _across(min(low, 0.95 * end) if runs_on else low, end),
        end=_across(end if high is None else high, end),
        dot="" if usual is None or usual > end else _across(usual, end),
        runs_on=runs_on,
        median=f"{usual or 0:,}",
        spread="" if high in (None, low) else f"{low:,}–{high:,}",
    )


def _bars(rows: Sequence[Quantiles], end: int | None = None) -> list[Bar]:
    """A bar for each row, all on one scale."""
    if end is None:
        ends = [row["p90"] or row["median"] for row in rows if row["median"]] or [1]
        # One very slow row runs off the end, so that it does not squash the rest.
        end = max(each for each in ends if each <= 3 * median(ends)) * 11 // 10 + 1
    return [_bar(row, end) for row in rows]


def draw(odds: Outlook, methods: Sequence[Quantiles] = ()) -> Drawing:
    chart = _chart(odds)
    return Drawing(chart, _bars(odds["milestones"], chart.end if chart else None), _bars(methods))
