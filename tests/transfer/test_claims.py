import re

import pytest

from tests.cast import Person
from tests.transfer.saga import exported, upload


@pytest.fixture
def moved(saga, heir):
    """The saga, imported by the heir and joined again by both players."""
    reply = upload(heir, exported(saga.gm))
    heir.campaign, (saga.ilse, saga.odo) = reply["id"], (each["character"] for each in reply["players"])
    for player in (saga.anna, saga.bert):
        player.campaign = player.post(f"/api/v1/invites/{heir.post('invites/')['code']}/accept/")["id"]
    return saga


def requests(gm):
    return [need["text"] for need in gm.list("needs/") if need["kind"] == "claim"]


def test_who_played_whom_survives_a_further_export_until_someone_else_plays_them(moved, heir):
    heir.patch(f"characters/{moved.odo}/", owner="anna")
    assert [each["player"] for each in upload(Person("third"), exported(heir))["players"]] == ["anna", "anna"]


def test_a_player_asks_and_only_the_gm_hands_over(moved, heir):
    claim = f"characters/{moved.odo}/claim/"
    for player in (moved.anna, moved.bert, moved.bert):
        assert player.post(claim)["asked_by"] == [player.name]
    assert requests(heir) == ["anna and bert ask to play Brother Odo"]
    moved.bert.post(f"{claim}answer/", username="bert", agree=True, expect=403)
    assert heir.post(f"{claim}answer/", username="bert", agree=True)["owner"] == "bert"
    assert requests(heir) == []
    assert heir.refused(f"{claim}answer/", username="anna", agree=True) == moved.anna.refused(claim) == "taken"


def test_a_declined_or_withdrawn_request_hands_nothing_over(moved, heir):
    claim = f"characters/{moved.ilse}/claim/"
    for player in (moved.anna, moved.bert):
        player.post(claim)
    assert heir.post(f"{claim}answer/", username="bert", agree=False)["owner"] is None
    moved.anna.delete(claim)
    assert "not asking" in heir.post(f"{claim}answer/", username="anna", agree=True, expect=400)["username"][0]


def test_a_player_whose_request_is_declined_is_told_and_may_ask_again(moved, heir):
    claim, told = f"characters/{moved.ilse}/claim/", "The GM has declined your request."
    moved.bert.post(claim)
    heir.post(f"{claim}answer/", username="bert", agree=False)
    assert requests(heir) == []
    heir.post(f"{claim}answer/", username="bert", agree=True, expect=400)
    for page in ("/", moved.bert.page(), moved.bert.page("characters/")):
        assert told in moved.bert.browser().get(page).text
        assert told not in moved.anna.browser().get(page).text
    assert not moved.bert.post(claim)["declined"]
    assert len(requests(heir)) == 1


def test_an_npc_cannot_be_asked_for(moved, heir):
    npc = next(each["id"] for each in heir.list("characters/") if each["npc"])
    assert moved.anna.refused(f"characters/{npc}/claim/") == "taken"


def test_a_returning_player_is_offered_their_character_and_not_told_to_make_one(moved, heir):
    browser = Person("cora").browser()
    joined = browser.post(f"/join/{heir.post('invites/')['code']}/", follow=True)
    for page in (joined, browser.get("/")):
        assert "Played by bert before" in page.text
        assert "Make your character" not in page.text
    browser.post(heir.page(f"characters/{moved.odo}/claim/"))
    assert "Hand to cora" in heir.browser().get(heir.page()).text
    heir.browser().post(heir.page(f"characters/{moved.odo}/claim/answer/"), {"username": "cora", "agree": "on"})
    assert heir.get(f"characters/{moved.odo}/")["owner"] == "cora"


@pytest.fixture
def crowd(game, heir):
    """Anna had Ilse, Uli and the retired Old Tam, and the GM had Pell. She has joined the import under a new name."""
    made = [game.character(game.anna, name) for name in ("Ilse", "Uli", "Old Tam")] + [game.character(name="Pell")]
    game.anna.patch(f"characters/{made[2]}/", state="retired")
    game.reply = upload(heir, exported(game.gm))
    heir.campaign, game.ids = game.reply["id"], {each["name"]: each["character"] for each in game.reply["players"]}
    game.annie = Person("annie")
    game.annie.campaign = game.annie.post(f"/api/v1/invites/{heir.post('invites/')['code']}/accept/")["id"]
    return game


def offered(person, path):
    return re.findall(r'Ask to play\s*<span class="unseen">(.*?)<', person.browser().get(path).text)


def hand_back(crowd, heir, name):
    crowd.annie.post(f"characters/{crowd.ids[name]}/claim/")
    return heir.post(f"characters/{crowd.ids[name]}/claim/answer/", username="annie", agree=True)


def test_the_notice_sends_the_gm_to_the_page_that_has_invites_and_every_character(crowd, heir):
    assert "under Party" in crowd.reply["warnings"][0]
    assert "Invite your players" in heir.browser().get(heir.page("characters/")).text
    assert sorted(offered(crowd.annie, heir.page("characters/"))) == sorted(crowd.ids)


def test_a_retired_character_goes_back_to_their_player_and_stays_retired(crowd, heir):
    assert "Old Tam" not in offered(crowd.annie, "/")
    handed = hand_back(crowd, heir, "Old Tam")
    assert (handed["owner"], handed["state"]) == ("annie", "retired")


def test_a_player_who_has_one_character_back_is_offered_their_second_and_nobody_elses(crowd, heir):
    hand_back(crowd, heir, "Ilse")
    assert offered(crowd.annie, "/") == offered(crowd.annie, heir.page()) == ["Uli"]
    hand_back(crowd, heir, "Uli")
    assert offered(crowd.annie, "/") == []


def test_a_gm_takes_their_own_character_without_asking_themselves(crowd, heir):
    answer = heir.page(f"characters/{crowd.ids['Pell']}/claim/answer/")
    assert answer in heir.browser().get(heir.page("characters/")).text
    heir.browser().post(answer, {"username": heir.name, "agree": "on"})
    assert heir.get(f"characters/{crowd.ids['Pell']}/")["owner"] == heir.name
