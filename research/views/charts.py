"""Where things go on the odds charts. Across is in percent and down in pixels, so text keeps its size at any width."""

from collections.abc import Sequence
from statistics import median
from urllib.parse import urlencode

from campaigns.queries.viewer import View
from research.rules.odds.turns import MOST_ATTEMPTS

# The plot's top and height in `templates/research/odds/parts.html`.
TOP, HEIGHT = 10, 150
MOST_POINTS = 120
MOST_TICKS = 6
# A curve that never rises this far would lie along the axis.
FAINTEST = 0.005


def _across(attempts: float, end: int) -> str:
    return f"{min(attempts / end, 1) * 100:.1f}%"


def _tick_step(longest: int) -> int:
    steps = (step * 10**power for power in range(5) for step in (1, 2, 5))
    return next(step for step in steps if longest <= step * MOST_TICKS)


def curve(odds: View) -> View | None:
    """The chance of being finished against the number of attempts, with the same figures as a table."""
    if odds["chance"] < FAINTEST or odds["median"] == 0:
        return None
    chances = [0.0, *odds["by_attempt"]]
    longest = next(made for made, chance in enumerate(chances) if chance >= odds["chance"] * 0.995)
    step = _tick_step(longest + 1)
    end = min((longest // step + 1) * step, MOST_ATTEMPTS)

    def chance_at(made: int) -> float:
        return chances[min(made, len(chances) - 1)]

    if end <= MOST_POINTS:
        line = "".join(f"H{made}V{100 - 100 * chance_at(made):.1f}" for made in range(1, end + 1))
    else:
        made_so_far = (end * point // MOST_POINTS for point in range(1, MOST_POINTS + 1))
        line = "".join(f"L{made} {100 - 100 * chance_at(made):.1f}" for made in made_so_far)
    marks = [
        {
            "x": _across(odds[name], end),
            "y": (y := round(TOP + HEIGHT * (1 - chance_at(odds[name])))),
            "label_y": y + (4 if odds[name] > end / 2 else 16),
            "label": f"{label}: {odds[name]:,}",
            "leftward": odds[name] > end / 2,
        }
        for name, label in (("p90", "9 in 10"), ("median", "Half"))
        if odds[name] is not None and (name == "p90" or odds["median"] != odds["p90"])
    ]
    if len(marks) == 2:
        # The two labels would collide where the marks are close.
        marks[1]["label_y"] = max(marks[0]["label_y"] + 16, marks[1]["label_y"])
    first = next(made for made, chance in enumerate(chances) if chance >= FAINTEST * odds["chance"])
    listed = sorted({*range(first, longest, max((longest - first) // 10, 1)), longest})
    return {
        "end": end,
        "line": f"M0 100{line}",
        "ticks": [{"x": _across(made, end), "label": f"{made:,}"} for made in range(0, end + 1, step)],
        "marks": marks,
        "figures": [{"attempts": f"{made:,}", "chance": chance_at(made)} for made in listed],
    }


def with_bars(rows: Sequence[View], *, end: int | None = None) -> list[View]:
    """Give each row a bar from `p10` to `p90` with a dot at `median`, all on one scale."""
    if end is None:
        ends = [row["p90"] or row["median"] for row in rows if row["median"]] or [1]
        # One very slow row runs off the end, so that it does not squash the rest.
        end = max(each for each in ends if each <= 3 * median(ends)) * 11 // 10 + 1

    def runs_on(row: View) -> bool:
        return row["p90"] is None or row["p90"] > end

    return [
        row
        | {
            # A template's own number filters would take a tenth of the designer's time.
            "shown": {name: f"{row[name]:,}" for name in ("p10", "median", "p90") if row[name] is not None},
            "bar": row["p10"] is not None
            and {
                "start": _across(min(row["p10"], 0.95 * end) if runs_on(row) else row["p10"], end),
                "end": _across(end if row["p90"] is None else row["p90"], end),
                "dot": row["median"] is not None and row["median"] <= end and _across(row["median"], end),
                "runs_on": runs_on(row),
            },
        }
        for row in rows
    ]


def drawn(odds: View) -> View:
    """A view of the odds, ready for `parts.html`."""
    chart = curve(odds)
    return odds | {
        "chart": chart,
        "milestones": with_bars(odds["milestones"], end=chart["end"] if chart else None),
        "methods": with_bars(odds.get("methods", ())),
    }


def with_buttons(odds: View, *, any_method: bool = True) -> View:
    """For odds beside a form: give each fix, proposal and method the `change` that its button makes in that form."""

    def changing(row: View, settings: View) -> View:
        typed = {name: "" if value is None or value is False else value for name, value in settings.items()}
        return row | {"change": urlencode(typed)}

    rows = {name: [changing(row, row["settings"]) for row in odds.get(name, ())] for name in ("warnings", "proposals")}
    if any_method:
        usual = {"dc": None, "learning_dc": None}
        rows["methods"] = [changing(row, {"method": row["method"], **usual}) for row in odds["methods"]]
    return odds | rows
