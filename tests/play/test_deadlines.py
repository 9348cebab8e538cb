"""What the table is told of a deadline that passes, and of one that is then lifted."""

import re

import pytest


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


@pytest.mark.parametrize(("deadline", "said"), [(7, "is now due on day 7"), (None, "has no deadline now")])
def test_the_table_is_told_when_a_deadline_that_had_passed_is_lifted(week, deadline, said):
    project = week.slog(deadline=5)
    week.advance(7)
    week.gm.post("recap/untold/", mark=week.gm.get("recap/untold/")["mark"])
    week.gm.patch(project, deadline=deadline)
    assert f"- **The Codex**\n  - It had expired, and {said}\n" in week.gm.get("recap/untold/")["markdown"]
    assert week.anna.list("log/")[0]["summary"] == f"“The Codex” had expired, and {said}."


@pytest.mark.parametrize(("first", "then"), [(9, 20), (5, 6)])
def test_no_deadline_is_called_lifted_that_had_not_passed_or_still_has(week, first, then):
    project = week.slog(deadline=first)
    week.advance(7), week.gm.patch(project, deadline=then)
    assert week.gm.list("log/", kind="deadline_lifted") == []
