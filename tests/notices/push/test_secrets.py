"""A notification holds what its reader may know when it is sent, and a device's secrets are in no reply."""

import pytest

from tests.cast import id_of
from tests.copies import copy_of
from tests.notices.push.sending import told
from tests.secrets.plot import SECRET, Plot
from tests.secrets.roles import TABLE
from tests.secrets.visitor import Visitor
from yaosc_web.notices.push.actions import site_key
from yaosc_web.notices.push.models import Subscription


@pytest.fixture
def plot(db):
    return copy_of(Plot)


def test_told_the_whole_plot_a_player_gets_no_marker_and_no_secret_number_changes_a_word(plot, service, monkeypatch):
    monkeypatch.setattr("yaosc_web.notices.push.rules.MOST_LINES", 20)
    for project in (plot.private, plot.veiled[0]):
        plot.gm.post(f"{project}discoveries/", at=1, title=SECRET if project == plot.private else "Open")
        plot.gm.post(f"{project}adjust/", successes=1)
    phones, heard = [service.turn_on(each) for each in (plot.anna, plot.bert)], []
    for more in (0, 1):
        plot.set_secret_numbers(more)
        Subscription.objects.update(waiting=1, last_entry=0, known=[])
        heard.append([told(phone) for phone in phones])
    ([annas], [berts]), (again, _) = heard
    assert ("Open" in annas, SECRET in annas, SECRET in berts) == (True, False, True)
    assert again == [annas]


@pytest.mark.parametrize("change", ["draft", "private", None])
def test_what_is_no_longer_theirs_to_know_is_not_told(game, service, change):
    ilse, odo = game.character(game.anna, downtime=0), game.character(game.bert, "Odo")
    project, phone = game.project(title=SECRET, cost=10), service.turn_on(game.anna)
    game.anna.call("post", f"characters/{ilse}/keep-at/", {"project": id_of(project)})
    game.gm.post("advance/", amount=10)
    game.gm.post(f"{project}discoveries/", at=1, title=SECRET)
    game.gm.post(f"{project}adjust/", successes=1)
    game.gm.patch(project, **({change: True, "participants": [odo]} if change else {}))
    assert "".join(told(phone)).count(SECRET) == (0 if change else 3)


def test_an_answer_is_told_to_whoever_asked_and_not_to_the_characters_new_player(game, service):
    ilse, phones = game.character(game.anna), [service.turn_on(each) for each in (game.anna, game.bert)]
    request = game.anna.post("requests/", character=ilse, text="May I?")["id"]
    game.gm.call("post", f"requests/{request}/answer/", {"text": SECRET})
    game.gm.patch(f"characters/{ilse}/", owner="bert")
    assert ["".join(told(phone)).count(SECRET) for phone in phones] == [1, 0]


def test_a_former_gm_is_told_of_no_need(game, service):
    co_gm, ilse = game.join("cogm", "gm"), game.character(game.anna)
    phone = service.turn_on(co_gm)
    game.anna.post("requests/", character=ilse, text=SECRET)
    game.gm.patch(f"members/{game.gm.list('members/')[-1]['id']}/", role="player")
    assert told(phone) == []


def test_no_page_reply_or_export_holds_a_device_or_the_private_key(plot, service):
    phone, visitor = service.turn_on(plot.gm), Visitor(plot.gm)
    visitor.pages = phone.pages
    sent = b"".join(visitor.ask("get", plot.url(route)).body for route in TABLE if "schema" not in route)
    assert phone.site_key.encode() in sent
    secrets = [*phone.fields.values(), site_key().splitlines()[2], "has_subscribers"]
    assert [each for each in secrets if each.encode() in sent] == []
