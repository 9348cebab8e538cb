"""What opening the table says of the rolls that waited for it."""

import pytest

from tests.forms import form_at
from tests.markup import words


@pytest.fixture
def closed(week):
    """Ilse rolls by herself, and Odo by hand."""
    project = week.slog()
    week.keep_at(project, auto=True), week.keep_at(project, odo=True, auto=False)
    week.gm.patch("", rolls_open=False)
    return week


def said(form, **typed):
    return words(form.client.get(form.save(**typed).url, follow=True).text)


@pytest.mark.parametrize("path", ["settings/open/", "settings/rules/"])
def test_opening_asks_before_it_sets_off_rolls(closed, path):
    closed.advance(7)
    asked = form_at(closed.gm, path).fail(409, rolls_open=True)
    assert "Opening the table sets off the automatic rolls of Ilse." in asked.complaints
    assert (closed.gm.get("")["rolls_open"], closed.auto_rolls()) == (False, [])
    assert "That set off the automatic rolls of Ilse." in said(asked)
    assert len(closed.auto_rolls()) == 1


def test_opening_says_whose_saved_roll_is_ready(closed):
    closed.gm.post("downtime/", characters=[closed.odo], amount=7)
    assert "The table is open. A roll is ready for Odo." in said(form_at(closed.gm, "settings/open/"), rolls_open=True)


def test_opening_names_nobody_who_lacks_the_time(closed):
    closed.advance(6)
    text = said(form_at(closed.gm, "settings/open/"), rolls_open=True)
    assert [each in text for each in ("The table is open.", "is ready for", "set off")] == [True, False, False]


def test_the_bar_of_saved_time_says_what_it_is_for(closed):
    closed.advance(6)
    for person in (closed.gm, closed.anna):
        assert "6 of 7 days for the next roll" in words(person.browser().get(person.page("")).text)


def test_work_that_has_expired_is_not_said_to_wait_for_the_table(closed):
    assert closed.work()["waiting"]["code"] == "table_closed"
    closed.gm.patch(f"projects/{closed.work()['project']}/", deadline=3)
    closed.advance(7)
    assert closed.work()["waiting"]["detail"].startswith("This project's deadline has passed.")
    assert "waiting for the table to open" not in closed.gm.browser().get(closed.gm.page("")).text
