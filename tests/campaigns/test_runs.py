"""A line that sums up a run equals that run's rolls, wherever a page ends."""

import pytest

from campaigns.queries import runs
from campaigns.queries.viewer import viewer_for
from tests.cast import id_of
from tests.copies import copy_of
from tests.week import Week


class Workforce(Week):
    """Three characters keep at one endless project, a day to a roll, and have each rolled 90 times by themselves."""

    def __init__(self):
        super().__init__()
        self.party = [self.ilse, self.odo, self.character(self.anna, "Wren", downtime=0)]
        self.job = self.slog(cost=1, endless=True)
        for each in self.party:
            self.gm.post(f"characters/{each}/keep-at/", project=id_of(self.job), auto=True)
        self.advance(90)


@pytest.fixture
def force(db):
    return copy_of(Workforce)


def context(person, url, **query):
    return person.browser().get(url, query).context


def counts(rows):
    return [row["run"]["count"] for row in rows if "run" in row]


def every_page(week, count, **filters):
    viewer, rows, more = viewer_for(week.gm.user, week.id), [], {}
    while True:
        page, older = runs.log_rows(viewer, count=count, **filters, **more)
        assert page
        rows += page
        if older is None:
            return rows
        more = {"before": older}


def test_every_page_that_folds_runs_counts_all_of_their_rolls(force):
    for path in ("", "log/", force.job):
        assert counts(context(force.gm, force.gm.page(path))["entries"]) == [90, 90, 90], path
    assert counts(context(force.bert, force.bert.page(force.ILSE))["entries"]) == [90]
    assert counts(context(force.bert, "/")["tables"][0]["news"]["entries"]) == [90, 90]


@pytest.mark.parametrize("count", [1, 2, 5, 40])
def test_the_logs_pages_miss_no_roll_and_repeat_none(force, count):
    force.advance(2)
    force.advance(4)
    force.gm.patch(force.job, cost=0)
    for character, times in ((force.ilse, 7), (force.odo, 2), (force.ilse, 3)):
        force.gm.post(f"{force.job}attempts/run/", character=character, times=times)
    rows = every_page(force, count)
    assert counts(rows) == [3, 7, 4, 4, 4, 90, 90, 90]
    assert sum(row["run"]["count"] if "run" in row else 1 for row in rows) == len(force.gm.list("log/", count=500))
    assert len({row["id"] for row in rows}) == len(rows)


def test_a_run_claims_only_its_own_steps_on_a_shared_project(force):
    lines = [row["run"]["line"] for row in every_page(force, 40) if "run" in row]
    assert lines[-1] == "Ilse worked on “The Codex” 90 times: 90 sections forward"


def test_a_run_by_hand_that_is_too_long_for_a_page_says_that_it_comes_in_parts(week, monkeypatch):
    monkeypatch.setattr(runs, "MOST_FOLDED", 20)
    job = week.slog(cost=0, endless=True)
    week.anna.post(f"{job}attempts/run/", character=week.ilse, times=20)
    [whole] = every_page(week, 40, kind="attempt")
    assert (whole["run"]["count"], "part of" in whole["run"]["line"]) == (20, False)
    week.anna.post(f"{job}attempts/run/", character=week.ilse, times=25)
    parts = [row["run"] for row in every_page(week, 40, kind="attempt")]
    assert [(each["count"], "part of a longer run" in each["line"]) for each in parts] == [(20, True)] * 2 + [(5, True)]


def test_a_card_and_an_advance_report_more_than_two_thousand_rolls_in_full(week):
    job = week.slog(cost=1, endless=True)
    party = [week.ilse, *(week.character(week.anna, f"Hand {number}", downtime=0) for number in range(20))]
    for each in party:
        week.anna.post(f"characters/{each}/keep-at/", project=id_of(job), auto=True)
    advance = week.advance(100)
    assert [run["count"] for run in runs.what_came_of(viewer_for(week.gm.user, week.id), advance["id"])] == [100] * 21
    cards = context(week.anna, week.anna.page())["characters"]
    assert [run["count"] for card in cards for run in card["runs"]] == [100] * len(cards)


def test_a_run_of_study_gives_no_score_that_the_character_never_had(week):
    week.keep_at(week.text(points=10, cost=7), auto=True)
    week.advance(7)
    week.gm.patch(week.ILSE, skills=[{"name": "Lore", "score": 30}])
    week.advance(7)
    [card] = context(week.anna, week.anna.page())["characters"]
    assert card["runs"][0]["line"] == "Ilse studied twice: Lore +2"
