"""Unticking Private shows a project's past, so a page asks first."""

import pytest

from tests.forms import form_at


def test_a_page_asks_before_it_shows_what_has_happened_in_a_private_project(week):
    project = week.slog(cost=0, private=True, participants=[week.ilse])
    week.roll(project, week.ilse)
    asked = form_at(week.gm, f"{project}edit/").fail(409, private=False)
    assert "Every player will see “The Codex”, and what has happened in it so far." in asked.complaints
    assert not week.bert.list("projects/")
    asked.save()
    assert week.bert.list("projects/")


@pytest.mark.parametrize("draft", [False, True])
def test_nothing_is_asked_if_nothing_has_happened_or_it_becomes_a_draft(week, draft):
    project = week.slog(cost=0, private=True, participants=[week.ilse])
    if draft:
        week.roll(project, week.ilse)
    form_at(week.gm, f"{project}edit/").save(private=False, draft=draft)
