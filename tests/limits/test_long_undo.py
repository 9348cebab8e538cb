"""A long undo reaches work, rewards and both outboxes, while those who take no campaign's lock write to them."""

import pytest

from campaigns.actions import undo
from campaigns.models import Campaign, Entry, Member
from tests.cast import id_of
from tests.limits.test_long_actions import elsewhere, meanwhile, on_sqlite
from tests.notices.conftest import discord  # noqa: F401
from tests.notices.push.conftest import service, told  # noqa: F401
from tests.notices.stand_in import ADDRESS
from tests.notices.test_outbox import drain
from tests.play.week import Week
from yaosc_web.notices.discord.models import Post

# PostgreSQL holds the campaign's own rows throughout, so there these writers simply wait.
pytestmark = [on_sqlite, pytest.mark.usefixtures("service")]


@pytest.fixture
def week(transactional_db, monkeypatch):
    monkeypatch.setattr(undo, "QUICK_ENTRIES", 0)
    week = Week()
    week.gm.patch("", downtime_cap=3)
    week.book, project = week.text(hidden=True), week.slog(goal=3, fee="2 gp", complication=100)
    gives = [{"skill": "Lore", "amount": "1d6"}, {"tab": "9 gp"}, {"text": id_of(week.book)}]
    week.gm.post(f"{project}discoveries/", at=2, title="A clue", gives=gives)
    week.keep_at(project, auto=True)
    return week


def void_while(week, monkeypatch, entry, work):
    done = meanwhile(monkeypatch, undo, "resting_on", lambda: elsewhere(work).result(60))
    week.void(entry, cascade=True)
    return done[0]


def test_it_takes_everything_back_and_pages_are_told(week, monkeypatch, request):
    chat = request.getfixturevalue("discord")
    week.gm.patch("discord/", address=ADDRESS)
    before, advance = week.sheet(week.ilse), week.advance(30)
    version = Campaign.objects.get().version

    def others_write():
        drain()
        week.anna.post("news/", expect=None, seen=advance["id"])

    void_while(week, monkeypatch, advance, others_write)
    assert week.sheet(week.ilse) == before
    assert (week.gm.list("needs/"), week.anna.call("get", week.book).status_code) == ([], 404)
    assert Campaign.objects.get().version > version
    assert Member.objects.get(user=week.anna.user).seen == advance["id"]
    assert chat.lines()
    assert [post.entry for post in Post.objects.all()] == [Entry.objects.get(kind="void")]
    week.assert_whole()


def test_a_notification_that_is_sent_meanwhile_is_not_sent_again(week, monkeypatch, request):
    push = request.getfixturevalue("service")
    push.turn_on(week.gm)
    phone, check = push.turn_on(week.bert), week.gm.post("checks/", character=week.ilse, skill="Lore")
    week.gm.patch("", downtime_cap=None)
    week.keep_at(week.slog(), odo=True)
    week.gm.post("downtime/", characters=[week.odo], amount=7)
    week.anna.post("requests/", character=week.ilse, text="May I?")
    assert void_while(week, monkeypatch, check, lambda: told(phone)) == ["Odo has a roll ready: The Codex"]
    assert told(phone) == []


def test_a_phone_that_is_turned_on_meanwhile_goes_on_being_told(week, monkeypatch, request):
    push, advance = request.getfixturevalue("service"), week.advance(30)
    # As it is left by a device that has since been turned off.
    Campaign.objects.update(has_subscribers=True)
    phone = void_while(week, monkeypatch, advance, lambda: push.turn_on(week.bert))
    week.keep_at(week.slog(), odo=True)
    week.advance(7)
    assert told(phone) == ["Odo has a roll ready: The Codex"]
