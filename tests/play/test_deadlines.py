"""What the table is told of a deadline that passes, and of one that is changed."""

import re

import pytest

from tests.forms import form_at
from tests.play.recaps import tell


def headlines(person):
    return re.findall(r"<p>“(.*?)” has expired.</p>", person.browser().get("/").text)


def test_an_expiry_heads_the_news_of_each_player_who_knows_of_the_project_until_it_is_read(week):
    week.slog(title="The Fair", deadline=5), week.slog(title="The Ball", deadline=7)
    week.slog(title="A Plot", deadline=5, private=True, participants=[week.ilse])
    week.advance(7)
    assert (headlines(week.anna), headlines(week.bert)) == (["The Fair", "A Plot"], ["The Fair"])
    week.bert.post("news/", seen=week.bert.get("news/")["latest"])
    week.advance(1)
    assert headlines(week.bert) == ["The Ball"]


def test_an_expiry_that_is_undone_or_lifted_goes_from_the_news(week):
    project = week.slog(deadline=5)
    week.void(week.advance(7))
    assert headlines(week.anna) == []
    week.advance(7), week.gm.patch(project, deadline=9)
    assert headlines(week.anna) == []


def told(week):
    return tell(week.gm)["markdown"]


@pytest.mark.parametrize(
    ("deadline", "logged", "recapped"),
    [(8, "set to day 8", "Its deadline is now day 8"), (None, "removed", "It has no deadline now")],
)
def test_the_table_is_told_of_each_new_deadline_and_a_recap_only_of_the_last(week, deadline, logged, recapped):
    project = week.slog(deadline=5)
    week.advance(7), told(week)
    week.gm.patch(project, deadline=80), week.gm.patch(project, deadline=deadline)
    assert told(week).endswith(f"## Projects\n\n- **The Codex**\n  - {recapped}\n")
    assert week.anna.list("log/")[0]["summary"] == f"The deadline of “The Codex” was {logged}."


def test_a_drafts_deadline_is_changed_without_a_word_to_the_table(week):
    week.gm.patch(week.slog(draft=True), deadline=9)
    assert week.gm.list("log/", kind="deadline") == []


def test_a_recap_says_that_what_an_undone_advance_took_past_its_deadline_has_not_expired(week):
    week.slog(deadline=5), week.slog(title="The Ball", deadline=7), week.slog(title="A Plot", deadline=5, private=True)
    advance = week.advance(7)
    told(week), week.void(advance)
    assert re.findall(".*expired.*", told(week)) == ["- “The Codex” has not expired. It is due on day 5."]


def test_undoing_a_finish_after_the_deadline_says_before_and_after_that_the_project_expires(week):
    finish = week.roll(week.slog(goal=1, cost=0, deadline=5), week.ilse)
    week.advance(7), told(week)
    undo = form_at(week.gm, f"log/{finish['id']}/void/")
    assert "“The Codex” will have expired, since its deadline has passed." in undo.complaints
    undo.save()
    assert re.search(r"“The Codex” now stands at \w+ 0 of 1, and has expired", told(week))
