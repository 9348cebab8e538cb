"""Who is told what."""

import pytest
from django.utils import timezone

from campaigns.actions import auto_rolls
from campaigns.actions.schedule import play_on
from campaigns.models import AutoRolls, Campaign
from tests.cast import id_of
from tests.notices.push.sending import send_all, told

READY = "Ilse has a roll ready: The Codex"


@pytest.fixture
def game(game, service):
    game.ilse, game.odo = game.character(game.anna, downtime=0), game.character(game.bert, "Odo")
    game.codex = game.project(method="steady", cost=10, goal=4)
    game.phone = service.turn_on(game.anna)
    return game


def keep_at(game, **options):
    game.anna.call("post", f"characters/{game.ilse}/keep-at/", {"project": id_of(game.codex), **options})


def ask(game):
    return game.anna.post("requests/", character=game.ilse, text="May I?")["id"]


def discover(game):
    game.gm.post(f"{game.codex}discoveries/", at=1, title="A clue")
    return game.bert.post(f"{game.codex}attempts/", character=game.odo)


def test_a_roll_is_told_once_when_it_becomes_ready_and_opens_the_card(game):
    keep_at(game)
    game.gm.post("advance/", amount=9)
    assert told(game.phone) == []
    game.gm.post("advance/", amount=1)
    assert told(game.phone) == [READY]
    assert game.phone.latest["title"] == "Saltmarket"
    path, anchor = game.phone.latest["url"].split("#")
    assert f'id="{anchor}"' in game.phone.pages.get(path).text
    game.gm.post("advance/", amount=10)
    assert told(game.phone) == []


def test_rent_is_told_to_nobody_and_a_finished_order_to_its_player(game, service):
    others = service.turn_on(game.bert)
    game.project(title="Rent", method="steady", endless=True, fee="7 gp", every=7, whole_party=True)
    game.project(title="A tower", method="steady", goal=3, every=7, participants=[game.ilse])
    game.gm.post("advance/", amount=14)
    assert told(game.phone) == told(others) == []
    game.gm.post("advance/", amount=7)
    assert (told(game.phone), told(others)) == (["“A tower” is complete"], [])


def test_a_roll_left_for_later_is_told_only_when_time_has_passed(game):
    game.gm.post("advance/", amount=30)
    keep_at(game)
    game.anna.post(f"{game.codex}attempts/", character=game.ilse)
    game.bert.post(f"{game.codex}attempts/", character=game.odo)
    assert told(game.phone) == []
    for expected in ([READY], []):
        game.gm.post("advance/", amount=1)
        assert told(game.phone) == expected


def test_a_roll_that_is_held_up_is_told_when_it_no_longer_is(game):
    keep_at(game)
    game.gm.patch("", rolls_open=False)
    game.gm.post("advance/", amount=10)
    assert told(game.phone) == []
    game.gm.patch("", rolls_open=True)
    assert told(game.phone) == [READY]


def test_a_discovery_is_told_to_the_other_players_and_opens_its_project(game, service):
    others = service.turn_on(game.bert), service.turn_on(game.gm)
    discover(game)
    assert told(game.phone) == ["Discovered in “The Codex”: “A clue”"]
    assert game.phone.latest["url"] == game.anna.page(game.codex)
    assert [told(phone) for phone in others] == [[], []]


def test_a_discovery_in_a_characters_own_project_is_told_to_their_player_alone(game, service):
    other, template = service.turn_on(game.bert), game.project(method="steady", goal=2, cost=0, template=True)
    game.gm.post(f"{template}discoveries/", at=1, title="A lesson")
    copy = game.anna.post(f"{template}start/", character=game.ilse)
    game.gm.post(f"projects/{copy['id']}/attempts/", character=game.ilse)
    assert (told(game.phone), told(other)) == ([f"Discovered in “{copy['title']}”: “A lesson”"], [])


def test_a_question_goes_to_the_gm_and_its_answer_to_the_asker_alone(game, service):
    berts, gms = service.turn_on(game.bert), service.turn_on(game.gm)
    request = ask(game)
    assert [told(each) for each in (gms, game.phone, berts)] == [["Ilse asks: “May I?”"], [], []]
    assert gms.latest["url"] == game.gm.page()
    game.gm.call("post", f"requests/{request}/answer/", {"text": "You may."})
    assert [told(each) for each in (gms, game.phone, berts)] == [[], ["gm answered Ilse: You may."], []]


def test_an_answer_follows_the_asker_and_not_the_character(game, service):
    berts, request = service.turn_on(game.bert), ask(game)
    game.gm.patch(f"characters/{game.ilse}/", owner="bert")
    game.gm.post(f"requests/{request}/answer/", text="You may.")
    assert [told(each) for each in (game.phone, berts)] == [["gm answered Ilse: You may."], []]


def test_a_need_is_told_once_and_not_to_the_gm_who_made_it(game, service):
    own, other = service.turn_on(game.gm), service.turn_on(game.join("cogm", "gm"))
    game.gm.patch(game.codex, deadline=5)
    discover(game)
    assert (told(own), told(other)) == ([], ["“The Codex” is due in 5 days"])
    game.gm.post("advance/", amount=1)
    assert (told(own), told(other)) == ([], [])


def test_work_that_someone_else_ends_is_told(game):
    keep_at(game)
    game.gm.patch(game.codex, participants=[game.character(name="Another")])
    [body] = told(game.phone)
    assert body.startswith("Ilse no longer keeps at “The Codex”.")


def test_nothing_is_told_of_the_rolls_that_one_sets_off_oneself(game):
    game.gm.post(f"{game.codex}discoveries/", at=1, title="A clue")
    game.gm.post("advance/", amount=40)
    keep_at(game, auto=True)
    assert game.gm.get(game.codex)["status"] == "complete"
    assert told(game.phone) == []


def test_missed_ticks_and_all_their_batches_of_rolls_make_one_notification(game, monkeypatch):
    monkeypatch.setattr(auto_rolls, "BATCH_ROLLS", 1)
    for at in (1, 3):
        game.gm.post(f"{game.codex}discoveries/", at=at, title=f"Clue {at}")
    keep_at(game, auto=True)
    game.gm.patch("schedule/", amount=20)
    Campaign.objects.update(next_tick=timezone.now() - timezone.timedelta(days=15))
    while play_on(game.id):
        send_all()
    [body] = told(game.phone)
    assert [words in body for words in ("Ilse no longer keeps at", "Clue 1", "Clue 3")] == [True] * 3


def test_the_first_device_to_be_turned_on_during_a_run_of_rolls_is_told_how_it_ends(game, service, monkeypatch):
    monkeypatch.setattr(auto_rolls, "BATCH_ROLLS", 1)
    game.phone.pages.post("/accounts/logout/")
    keep_at(game, auto=True)
    game.gm.patch("schedule/", amount=40)
    Campaign.objects.update(next_tick=timezone.now())
    for _ in range(2):
        play_on(game.id)
    phone = service.turn_on(game.anna)
    while play_on(game.id):
        pass
    [body] = told(phone)
    assert body.startswith("Ilse no longer keeps at")


def test_nothing_is_sent_between_two_batches_of_rolls(game):
    discover(game)
    rolls = AutoRolls.objects.create(campaign_id=game.id)
    assert told(game.phone) == []
    rolls.delete()
    assert len(told(game.phone)) == 1


def test_what_is_undone_before_it_is_sent_is_not_told(game):
    keep_at(game)
    game.void(discover(game))
    game.void(game.gm.post("advance/", amount=10))
    assert told(game.phone) == []


def test_what_has_been_read_on_the_home_page_is_not_told(game):
    discover(game)
    game.phone.pages.post(game.gm.page("seen/"), {"entry": game.anna.get("news/")["latest"]})
    assert told(game.phone) == []


def test_a_new_device_is_told_nothing_that_came_before_it(game, service):
    keep_at(game)
    game.gm.post("advance/", amount=10)
    discover(game)
    tablet = service.turn_on(game.anna)
    game.gm.patch(game.codex, description="Old")
    assert (told(game.phone), told(tablet)) == ([f"{READY}\nDiscovered in “The Codex”: “A clue”"], [])


def test_much_news_in_the_worst_characters_still_fits_one_push(game, service):
    phone = service.turn_on(game.gm)
    game.gm.patch("", name="\x01" * 80)
    for _ in range(5):
        game.anna.post("requests/", character=game.ilse, text="\x01" * 400)
    [body] = told(phone)
    assert body.endswith("…\nAnd 2 more.")
