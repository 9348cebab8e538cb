from datetime import timedelta

import pytest
from django.db.models import F

from campaigns.actions import auto_rolls
from campaigns.actions.schedule import play_on
from campaigns.models import Campaign
from tests.cast import id_of
from tests.clocks import let_pass
from tests.notices.discord.discord_app import linked
from tests.notices.discord.sending import drain, trouble
from tests.notices.discord.stand_in import ADDRESS
from yaosc_web.notices.discord.models import DiscordUser, Post
from yaosc_web.notices.discord.rules import TOPICS


@pytest.fixture
def game(game, discord, slash_command):
    """Ilse's work rolls by itself, and makes a step each day."""
    game.ilse, game.odo = game.character(game.anna, downtime=0), game.character(game.bert, "Odo", downtime=0)
    game.codex = game.project(method="steady", cost=1, goal=100)
    game.gm.post(f"{game.codex}discoveries/", at=2, title="A Map")
    game.anna.post(f"characters/{game.ilse}/keep-at/", project=id_of(game.codex), auto=True)
    game.gm.patch("discord/", address=ADDRESS, topics=list(TOPICS))
    return game


def told(discord):
    drain()
    return [call.body["content"] for call in discord.calls if call.status == 200]


def fall_behind(game, days):
    game.gm.patch("schedule/", amount=1, weekdays=list(range(7)))
    Campaign.objects.update(next_tick=F("next_tick") - timedelta(days=days))


def test_a_digest_has_the_worlds_date_and_no_charge(game, discord):
    game.gm.patch("", calendar={"date": "1925-01-15"})
    game.gm.post("tabs/", characters=[game.ilse, game.odo], tab="-5 gp")
    for _ in range(2):
        game.gm.post("advance/", amount=7)
    [digest] = told(discord)
    assert digest.startswith("**14 days passed, to 29 January 1925.**")
    assert "5 gp" not in digest


def test_when_time_passes_one_message_tells_what_came_of_it_and_who_should_play(game, discord):
    uli = game.character(name="Uli", downtime=0)
    game.gm.post(f"characters/{uli}/keep-at/", project=id_of(game.codex))
    game.gm.patch(f"characters/{game.character(name='Gone', downtime=0)}/", away=True)
    game.gm.post("advance/", amount=7, note="Spring")
    [digest] = told(discord)
    opening, *rest = digest.split("\n")
    assert opening.startswith("**7 days passed.**")
    assert opening.endswith("“Spring”")
    assert rest == [
        "- Ilse worked on “The Codex” seven times: section 0 → 7; discovered “A Map”",
        "> **The Codex**: section 7 of 100",
        "**A roll is ready:** Uli",
        "**Idle:** Odo",
        f"[Play](<http://testserver/campaigns/{game.id}/>)",
    ]
    assert not Post.objects.exists()


def test_rent_is_one_line_after_the_news_and_is_never_posted_by_itself(game, discord):
    rent = game.project(title="Rent", method="steady", endless=True, fee="7 gp", every=7, whole_party=True)
    game.gm.post("advance/", amount=14)
    [digest] = told(discord)
    assert digest.split("\n")[2] == "- “Rent” came round twice for Ilse and Odo; 28 gp in fees"
    game.gm.post(f"{rent}discoveries/", at=8, title="A note")
    game.gm.post("advance/", amount=21, downtime=False)
    [_, news] = told(discord)
    assert news.count("came round") == news.count("A note") == 1


def test_catching_up_is_one_message_which_waits_for_the_last_tick_and_roll(game, discord, monkeypatch):
    monkeypatch.setattr(auto_rolls, "BATCH_ROLLS", 1)
    fall_behind(game, 12)
    for _ in range(1000):
        if told(discord) or not play_on(game.id):
            break
    [digest] = told(discord)
    assert "12 days passed" in digest
    assert "12 times: section 0 → 12" in digest


def test_rolls_that_never_finish_do_not_silence_the_channel_for_good(game, discord, monkeypatch):
    fall_behind(game, 1)
    play_on(game.id)
    assert told(discord) == []
    let_pass(monkeypatch, minutes=11)
    assert len(told(discord)) == 1


def test_an_advance_that_is_undone_before_it_is_sent_tells_nothing(game, discord):
    game.void(game.gm.post("advance/", amount=7), cascade=True)
    assert told(discord) == []
    game.gm.post("advance/", amount=1)
    game.void(game.gm.post("advance/", amount=7), cascade=True)
    [digest] = told(discord)
    assert "1 day passed" in digest
    assert "A Map" not in digest


def test_other_news_keeps_its_place_around_the_digest(game, discord):
    game.gm.post("downtime/", characters=[game.odo], amount=1)
    game.gm.post("advance/", amount=3)
    game.bert.post(f"{game.codex}attempts/", character=game.odo)
    assert [message.split()[1] for message in told(discord)] == ["gave", "days", "worked"]


def test_without_the_digest_automatic_rolls_are_posted_by_their_topics(game, discord):
    game.gm.patch("discord/", topics=["discovery"])
    game.gm.post("advance/", amount=7)
    [message] = told(discord)
    assert "A Map" in message
    assert "\n" not in message


def test_only_members_who_have_linked_discord_and_asked_are_mentioned(game, discord):
    leaver = game.join("cleo")
    anna, _, _ = (linked(person) for person in (game.anna, game.bert, leaver))
    for person in (game.anna, leaver):
        person.patch("/api/v1/account/discord/", mention=True)
    game.gm.delete(f"members/{game.gm.list('members/')[-1]['id']}/")
    game.gm.post("advance/", amount=1, note=f"<@{10**17 + game.bert.user.pk}> @everyone")
    [digest] = told(discord)
    assert digest.count("<@") == 1 + digest.count("\\<@\u200b")
    assert digest.endswith(f" <@{anna.user['id']}>")
    assert discord.calls[0].body["allowed_mentions"] == {"parse": [], "users": [anna.user["id"]]}


def test_a_great_table_with_long_names_still_gets_one_message_with_its_link(game, discord):
    for number in range(30):
        person = game.join(f"player{number}")
        DiscordUser.objects.create(user=person.user, discord_id=str(10**19 + number), mention=True)
        character = game.character(name=f"{number}{'*🎲' * 35}", downtime=0)
        project = game.project(title="_" * 100, method="steady", cost=1)
        if number % 5:
            game.gm.post(f"characters/{character}/keep-at/", project=id_of(project), auto=number % 5 > 1)
    game.gm.post("advance/", amount=2, note="#" * 400)
    [digest] = told(discord)
    assert [words for words in ("A Map", "more.", "is ready", "Idle", "[Play]", "<@") if words not in digest] == []


def test_a_digest_that_discord_objects_to_goes_out_line_by_line_and_can_be_sent_again(game, discord):
    discord.objections = {"Zounds": 200000}
    game.gm.post("advance/", amount=3, note="Zounds")
    drain()
    assert [line.split()[1] for line in discord.lines()] == ["worked"] * 3
    assert "AutoMod" in trouble(game)[0]
    assert len(game.gm.get("discord/")["unsent"]) == 1
    discord.objections, discord.calls = {}, []
    game.gm.post("discord/unsent/")
    [digest] = told(discord)
    assert digest.startswith("**3 days passed")
    assert trouble(game) == []


def test_a_shared_project_that_expires_is_in_that_digest_and_no_later_one(game, discord):
    game.gm.patch(game.codex, deadline=7)
    for _ in range(3):
        game.gm.post("advance/", amount=7)
        drain()
    digests = [each for each in told(discord) if "7 days passed" in each]
    assert ["section 7 of 100 · expired" in each for each in digests] == [False, True, False]
