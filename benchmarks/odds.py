"""Exact odds, against icepool in the same run.

Nothing is cached. In-process figures are CPU time, and those over HTTP are the client's wall clock. Both are medians.
"""

import platform
import statistics
import sys
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
import icepool

from benchmarks.harness import note, verdict
from research.rules.methods import terms_for
from research.rules.odds.forecast import Start, forecast
from research.rules.odds.turns import Worker
from research.rules.rows import read_rows
from research.rules.terms import Terms
from tests.servers import Site, log_in

Problem = tuple[Terms, list[Worker]]

# The slowest inputs that a search of the allowed ranges found, and the ones that look as if they should be.
HARD: dict[str, Problem] = {
    "extra_rolls, d100, eight unlike researchers, huge bonus": (
        terms_for("extra_rolls", goal=100, die=100, dc=-100),
        [Worker(80 + 31 * place) for place in range(8)],
    ),
    "percentile at 1%, d100": (terms_for("percentile", goal=100, die=100), [Worker(1)]),
    "doubling, d100, 100 unlike researchers": (
        terms_for("doubling", goal=100, die=100, dc=100),
        [Worker(place) for place in range(100)],
    ),
    "team rolls at 1%, 100 researchers who run out one by one": (
        terms_for("percentile", goal=100, die=100, team_only=True),
        [*(Worker(1, place + 1) for place in range(98)), Worker(1, 6000), Worker(0, 6000)],
    ),
    "falling_dc at DC 300, 100 unlike researchers": (
        terms_for("falling_dc", goal=100, dc=300, margin=100, double_margin=0),
        [Worker(180 - place) for place in range(100)],
    ),
    "two_dc at DC 300, mod -120, learning one time in 20": (
        terms_for("two_dc", goal=100, dc=300, learning_dc=-100, double_margin=100),
        [Worker(-120)],
    ),
    "the same, 99 of them, and an expert with 50 attempts": (
        terms_for("two_dc", goal=100, dc=300, learning_dc=-100, double_margin=5),
        [Worker(100, 50), *[Worker(-120, 50)] * 99],
    ),
}
# Slow tables, which lose steps so that no forecast ends early. `benchmarks.tables` searches for the slowest.
SINKING = [*range(-10, 0), *range(1, 11)]
TABLES: dict[str, Problem] = {
    f"table, {roll}, 20 rows, 100 unlike researchers": (
        terms_for(
            "table",
            goal=100,
            roll=roll,
            outcomes=read_rows(
                [{"from": lowest + 8 * place if place else None, "steps": steps} for place, steps in enumerate(SINKING)]
            ),
        ),
        [Worker(-place) for place in range(100)],
    )
    for roll, lowest in (("1d100", -40), ("10d100", 500))
}
BOOK = {"method": "falling_dc", "goal": 13, "skills": "Lore", "limit": "skill", "deadline": 30, "step_name": "section"}
UNTOUCHED = {"die": 20, "difficulty": 5, "head_start": 0, "bonus": 0, "margin": 10, "limit_base": 10, "cost": 1}


def with_icepool(goal: int) -> icepool.Die:
    """`tally` on a d100. The faces are counted beforehand, which spares icepool most of its work."""

    def attempt(insight: int, successes: int) -> Any:
        if successes == goal:
            return insight, successes
        return icepool.Die({(insight, successes + 1): insight, (insight + 1, successes): 100 - insight})

    return icepool.map_and_time(attempt, icepool.Die([(0, 0)]), star=True, time_limit=100 + goal)


def figures(terms: Terms, team: list[Worker]) -> tuple[Any, ...]:
    odds = forecast(terms, team, Start())
    return odds.mean, odds.chance, odds.median, odds.p90, odds.by_attempt


def timed(work: Callable[[], Any], runs: int) -> tuple[float, Any]:
    times = []
    for _ in range(runs):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return statistics.median(times), result


def peak_megabytes(problem: Problem) -> float:
    tracemalloc.start()
    figures(*problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def over_http() -> dict[str, float]:
    """The seconds for the goal-100 forecast through the API, and for updates of the designer."""
    with tempfile.TemporaryDirectory() as folder, Site(folder, YAOSC_RATE_LIMIT="0") as site:
        server = site.serve()
        site.add_users("gm")
        api, browser = server.api("gm"), server.browser()
        log_in(browser, "gm")

        def make(path: str, **body: Any) -> int:
            return api.post(path, json=body).raise_for_status().json()["id"]

        campaign = f"campaigns/{make('campaigns/', name='Thule')}/"
        team = [
            make(f"{campaign}characters/", name=f"Scholar {score}", skills=[{"name": "Lore", "score": score}])
            for score in (9, 7, 4, 2)
        ]
        project = make(f"{campaign}projects/", title="Vast", method="tally", die=100, goal=100)

        def odds() -> httpx.Response:
            return api.get(f"{campaign}projects/{project}/odds/?characters={team[0]}").raise_for_status()

        def designer(**changes: int | str) -> httpx.Response:
            form = BOOK | UNTOUCHED | changes | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
            reply = browser.post(f"/{campaign}projects/new/odds/", data=form, headers={"HX-Request": "true"})
            assert "Half of the time" in reply.raise_for_status().text
            return reply

        works = {
            "tally, d100, goal 100, over HTTP": odds,
            "the designer, over HTTP": designer,
            "the same with proposals": lambda: designer(wish_time=8),
            "the same for two_dc": lambda: designer(wish_time=8, method="two_dc"),
        }
        return {name: statistics.median(timeit.repeat(work, number=1, repeat=21)) for name, work in works.items()}


def main() -> None:
    print(f"Python {platform.python_version()} on {platform.machine()}, icepool {icepool.__version__}")
    met = []
    for goal, times_as_fast in ((20, 500), (100, 1000)):
        problem = terms_for("tally", die=100, goal=goal), [Worker(0)]
        ours, (mean, *_) = timed(partial(figures, *problem), 201)
        theirs, result = timed(partial(with_icepool, goal), 1)
        assert abs(float(result.marginals[1].mean()) - mean) < 1e-9, "The two disagree."
        detail = f"{theirs / ours:,.0f} times as fast as icepool"
        met.append(verdict(f"tally, d100, goal {goal}", 1000 * ours, 1000 * theirs / times_as_fast, detail, " ms"))
    for name, problem in (HARD | TABLES).items():
        note(f"{name}: {1000 * timed(partial(figures, *problem), 3)[0]:.0f} ms, {peak_megabytes(problem):.1f} MB")
    for name, seconds in over_http().items():
        note(f"{name}: {1000 * seconds:.1f} ms")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
