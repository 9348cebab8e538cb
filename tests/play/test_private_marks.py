"""A GM is shown which lines are not for reading out."""

import re

from tests.forms import form_at
from tests.markup import words

TAG = '<span class="tag">private</span>'


def at_work(week, **settings):
    secret = week.slog(title="The Folio", private=True, participants=[week.ilse], **settings)
    week.keep_at(secret, auto=True), week.keep_at(week.slog(), odo=True, auto=True)
    return secret


def page(person, path=""):
    return person.browser().get(person.page(path)).text


def test_the_summary_of_an_advance_marks_private_work_its_fees_and_its_deadline(week):
    at_work(week, fee="5 gp", deadline=8)
    week.slog(title="The Fair", deadline=8)
    form = form_at(week.gm, "advance/").fail(409, amount=10)
    summary = re.search(r'class="came-of-it">(.*?)</ul>', form.client.get(form.save().url).text, re.S)[1]
    lines = [words(each) for each in re.findall("<li>(.*?)</li>", summary, re.S)]
    for about, private in (("The Folio", True), ("Fees", True), ("The Codex", False), ("The Fair", False)):
        assert {line.startswith("Private: ") for line in lines if about in line} == {private}, lines


def test_the_dashboard_tags_private_rolls_runs_and_work_until_the_project_is_shown(week):
    secret = at_work(week)
    week.advance(7), week.advance(21)
    rows = re.split(r'<li id="(?=entry-|run-|character-)', page(week.gm))[1:]
    tagged = [row for row in rows if TAG in row]
    assert {row.partition("-")[0] for row in tagged} == {"entry", "run", "character"}
    assert not any("Odo" in row for row in tagged)
    assert TAG not in page(week.anna, "log/") + page(week.bert, "log/")
    week.gm.patch(secret, private=False)
    assert not any(TAG in row and "Ilse" in row for row in page(week.gm).split("<li "))


def test_the_making_of_an_open_project_is_not_called_private(week):
    week.slog()
    for log in (page(week.gm, "log/"), page(week.gm, "log/?each")):
        assert TAG not in log
        assert '<span class="tag">GMs only</span>' in log
