"""`/downtime` and its buttons. Every answer is held to Discord's limits as it is read."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from campaigns.actions.writer import open_writer
from campaigns.models import Entry
from tests.cast import Game, id_of
from tests.clocks import let_pass
from tests.notices.discord.discord_app import PATH, PUBLIC_KEY, InDiscord, linked, send, signed
from tests.notices.discord.sending import drain
from tests.notices.discord.stand_in import ADDRESS
from yaosc_web.notices.discord import interactions, presses

PING = b'{"type": 1}'


def set_up(game):
    game.ilse, game.codex = game.character(game.anna, downtime=10), game.project(method="steady", cost=3, fee="5 gp")
    game.her = linked(game.anna)
    return game


@pytest.fixture
def game(game, slash_command):
    return set_up(game)


def attempts():
    return Entry.objects.filter(kind="attempt").count()


def test_a_signed_ping_is_answered_only_once_the_host_has_set_the_key(slash_command, settings):
    assert send(PING).json() == {"type": 1}
    settings.DISCORD_PUBLIC_KEY = b""
    assert send(PING).status_code == 404


@pytest.mark.parametrize(
    "change",
    [
        lambda good: {},
        lambda good: {"X-Signature-Ed25519": good["X-Signature-Ed25519"]},
        lambda good: good | {"X-Signature-Timestamp": "1"},
        lambda good: good | {"X-Signature-Timestamp": "é"},
        lambda good: good | {"X-Signature-Ed25519": "not hex"},
        lambda good: good | {"X-Signature-Ed25519": "00"},
        lambda good: signed(PING + b" "),
        lambda good: signed(PING, Ed25519PrivateKey.generate()),
    ],
)
def test_a_bad_signature_gets_401(slash_command, change):
    assert send(PING, change(signed(PING))).status_code == 401


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b'{"type": 2}', b'{"type": 2, "id": "x"}', b'{"type": 4, "user": {"id": "1", "username": "a"}}'],
)
def test_a_signed_request_that_makes_no_sense_gets_400(slash_command, body):
    assert send(body).status_code == 400


@pytest.mark.parametrize("direct", [False, True])
def test_the_answer_has_time_work_and_tab_and_a_button_for_each_option(game, direct):
    game.text()
    game.anna.post(f"{game.codex}attempts/", character=game.ilse)
    game.anna.post(f"characters/{game.ilse}/keep-at/", project=id_of(game.codex))
    answer = game.her.downtime(direct=direct)
    assert answer.text.split("\n")[:2] == [
        "**Ilse** · Saltmarket · 7 days of downtime · owes 5 gp",
        "Keeping at **The Codex** · 3 of 3 days · a roll is ready",
    ]
    assert answer.labels == ["Work: The Codex", "Study: A Primer (Lore)", "Keep at it"]


def test_a_button_rolls_once_however_often_it_is_pressed_and_the_table_hears(game, discord):
    game.gm.patch("discord/", address=ADDRESS, topics=["roll"])
    button = game.her.downtime().button("The Codex")
    first, second = game.her.press(button), game.her.press(button)
    assert (first.is_update, first.text, attempts()) == (True, second.text, 1)
    assert first.text.startswith("**Ilse worked on “The Codex”.**")
    assert game.anna.list("log/")[0]["actor"] == "anna"
    assert "Keep at it" in first.labels
    assert discord.calls == []
    assert "4 days of downtime · owes 10 gp" in game.her.press(first.button("The Codex")).text
    drain()
    assert len(discord.lines()) == 2


def test_a_button_pressed_again_after_an_undo_says_that_its_roll_is_undone(game):
    button = game.her.downtime().button("The Codex")
    game.her.press(button)
    game.void(game.gm.list("log/", kind="attempt")[0])
    assert "has since been undone" in game.her.press(button).text


def test_a_lesson_and_a_text_can_be_rolled_too(game):
    game.gm.post("downtime/", characters=[game.ilse], amount=100)
    game.text()
    game.gm.post("lessons/", teacher=game.character(name="Pellam", npc=True, Law=9), skill="Law", die=6, count=None)
    answer = game.her.downtime()
    for words in ("Primer", "Law"):
        game.her.press(answer.button(words))
    assert [entry["kind"] for entry in game.anna.list("log/")[:2]] == ["lesson", "study"]


def test_a_button_works_only_for_the_person_to_whom_it_was_shown(game):
    button = game.her.downtime().button("The Codex")
    for other in (linked(game.gm), linked(game.bert), InDiscord(999)):
        answer = other.press(button)
        assert (answer.is_update, answer.parts) == (False, [])
    character, shown, rest = button["custom_id"].split(":", 2)
    for altered in (f"{character}:{int(shown) + 1}:{rest}", "", "a:b:c:d:é"):
        assert "not yours" in game.her.press({"custom_id": altered}).text
    assert attempts() == 0


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda game: game.gm.patch(game.codex, fee="50 gp"), "terms have changed"),
        (lambda game: game.gm.patch(game.codex, cost=4), "terms have changed"),
        (lambda game: game.gm.patch(game.codex, draft=True), "terms have changed"),
        (lambda game: game.gm.patch("", rolls_open=False), "closed"),
        (lambda game: game.gm.patch(f"characters/{game.ilse}/", away=True), "away"),
        (lambda game: game.gm.post("downtime/", characters=[game.ilse], amount=-9), "1 day"),
        (lambda game: game.gm.patch(f"characters/{game.ilse}/", owner="bert"), "out of date"),
        (lambda game: game.gm.delete(""), "out of date"),
        (lambda game: game.anna.delete("/api/v1/account/discord/"), "First get a code"),
    ],
)
def test_a_button_goes_by_the_rules_rights_and_terms_of_the_moment(game, change, says):
    button = game.her.downtime().button("The Codex")
    change(game)
    assert says in game.her.press(button).text.split("\n")[0]
    assert attempts() == 0


def test_a_button_does_not_outlive_the_receipt_that_makes_it_work_once(game, monkeypatch):
    button = game.her.downtime().button("The Codex")
    let_pass(monkeypatch, days=2)
    assert "out of date" in game.her.press(button).text
    assert attempts() == 0


def test_keep_at_it_states_the_price_and_asks_as_the_page_does(game):
    form = game.her.press(game.her.downtime().button("Keep at it"))
    assert "Each roll takes 3 days and 5 gp" in form.text
    assert "three times now, for 9 days and 15 gp" in form.text
    assert form.labels[:4] == ["Save the roll for me", "Roll for me", "Cancel", "Stop after 1 roll: 5 gp"]
    assert "Keep at it" in game.her.press(form.button("Cancel")).labels
    assert game.sheet(game.ilse)["work"] is None
    for label in ("Roll for me", "Roll for me", "Save the roll"):
        assert "three times: section 0 → 3" in game.her.press(form.button(label)).text
    assert (game.sheet(game.ilse)["work"]["auto"], attempts()) == (True, 3)


def test_keep_at_it_offers_a_most_number_of_rolls_where_there_is_a_fee(game):
    form = game.her.press(game.her.downtime().button("Keep at it"))
    game.her.press(form.button("Stop after 1 roll"))
    assert (game.sheet(game.ilse)["work"]["auto"], attempts()) == (False, 1)


def test_keep_at_it_never_agrees_to_a_price_or_a_loss_that_was_not_shown(game):
    game.gm.patch("", downtime_cap=10)
    game.anna.post(f"characters/{game.ilse}/keep-at/", text=id_of(game.text()))
    for change in (lambda: game.gm.patch(game.codex, fee="50 gp"), lambda: game.gm.post("advance/", amount=2)):
        form = game.her.press(game.her.downtime().button("Keep at it"))
        change()
        assert "terms have changed" in game.her.press(form.button("Save the roll")).text
    form = game.her.press(game.her.downtime().button("Keep at it"))
    assert "2 days" in form.text.split("\n")[1]
    game.her.press(form.button("Save the roll"))
    assert game.sheet(game.ilse)["work"]["project"] == id_of(game.codex)


def test_what_cannot_be_rolled_says_why_and_team_work_leads_to_the_site(game):
    game.project(title="The Vault", method="steady", cost=14)
    game.project(title="The Bridge", method="percentile", team_only=True)
    answer = game.her.downtime()
    assert "Ilse is 4 days short" in answer.text
    assert answer.button("The Vault")["disabled"]
    assert game.anna.browser().get(answer.button("The Bridge")["url"]).status_code == 200


def test_with_several_characters_or_campaigns_they_choose_among_their_own(game):
    game.anna.campaign = game.anna.post("/api/v1/campaigns/", name="Thule")["id"]
    uli, odo = game.anna.post("characters/", name="Uli", owner="anna")["id"], game.character(game.bert, "Odo")
    answer = game.her.downtime()
    choices = [(each["label"], each["description"]) for each in answer.parts[0]["options"]]
    assert choices == [("Uli", "Thule"), ("Ilse", "Saltmarket")]
    assert game.her.choose(answer, odo).text == answer.text
    card = game.her.choose(answer, uli)
    assert card.text.startswith("**Uli** · Thule")
    game.her.press(game.her.choose(card, game.ilse).button("The Codex"))
    assert attempts() == 1


def test_long_names_and_many_things_stay_within_the_limits_and_text_stays_text(game):
    name = "@everyone [a](http://b.example) " + "*🎲" * 24
    game.gm.patch("", name=name)
    game.gm.patch(f"characters/{game.ilse}/", name=name)
    for number in range(30):
        game.character(name=f"Twin {number}", downtime=0)
        game.gm.patch(f"characters/{game.ilse + number + 1}/", owner="anna")
    for _ in range(6):
        game.project(title=name, method="tally", cost=1, fee="_" * 80, step_name="#" * 20)
    card = game.her.choose(game.her.downtime(), game.ilse)
    result = game.her.press(card.button("@everyone"))
    form = game.her.press(result.rows[1]["components"][1])
    for answer in (card, result, form, game.her.press(form.button("Roll for me"))):
        assert "@\u200beveryone \\[a\\](http\\://b.example) \\*🎲" in answer.text
        assert "@everyone" not in answer.text
        assert answer.labels


def test_presses_count_against_the_users_limit(game, settings):
    settings.RATE_LIMIT = 1
    assert ["Too many" in game.her.downtime().text for _ in range(2)] == [False, True]


@pytest.mark.parametrize("seconds_ago", [220, 300])
def test_a_press_that_arrives_too_late_to_be_answered_rolls_nothing(game, seconds_ago):
    button = game.her.downtime().button("The Codex")
    assert "busy" in game.her.press(button, seconds_ago=seconds_ago).text
    assert attempts() == 0


def test_a_roll_that_takes_too_long_is_rolled_back(game, monkeypatch):
    button, find = game.her.downtime().button("The Codex"), presses.find_button
    monkeypatch.setattr(presses, "find_button", lambda *given: let_pass(monkeypatch, seconds=220) or find(*given))
    assert "busy" in game.her.press(button).text
    assert attempts() == 0


def test_while_the_table_is_locked_a_press_is_told_so_and_does_not_roll_later(transactional_db, settings, monkeypatch):
    settings.DISCORD_PUBLIC_KEY, settings.PUBLIC_URL = PUBLIC_KEY, "http://testserver"
    for name, value in {"WORKERS": ThreadPoolExecutor(1), "TO_ACT": 200, "TO_ANSWER": 250}.items():
        monkeypatch.setattr(interactions, name, value)
    game = set_up(Game())
    button = game.her.downtime().button("The Codex")
    with monkeypatch.context() as hurried, open_writer(game.gm.user, game.id):
        hurried.setattr(interactions, "TO_ACT", 0.4)
        hurried.setattr(interactions, "TO_ANSWER", 0.5)
        answer = game.her.press(button)
    assert ("busy" in answer.text, answer.is_update) == (True, False)
    interactions.WORKERS.submit(int).result()
    assert attempts() == 0
    game.her.press(button)
    assert attempts() == 1


@pytest.mark.server
def test_presses_that_reach_two_servers_at_once_roll_once(either_site):
    environment = {"YAOSC_DISCORD_PUBLIC_KEY": PUBLIC_KEY.hex(), "YAOSC_PUBLIC_URL": "http://localhost"}
    servers = [either_site.serve(**environment) for _ in range(2)]
    either_site.add_users("gm")
    api, clients = servers[0].api("gm"), [server.browser() for server in servers]
    path = f"campaigns/{api.post('campaigns/', json={'name': 'Thule'}).json()['id']}/"
    api.post(f"{path}characters/", json={"name": "Ilse", "owner": "gm"}).raise_for_status()
    api.post(f"{path}projects/", json={"title": "Codex", "goal": 9, "method": "steady", "cost": 0}).raise_for_status()
    her = [InDiscord(send=lambda body, to=to: to.post(PATH, content=body, headers=signed(body))) for to in clients]

    def patiently(ask):
        return next(answer for answer in (ask() for _ in range(50)) if "busy" not in answer.text)

    patiently(lambda: her[0].downtime(api.post("account/discord/").json()["code"]))
    button = patiently(her[1].downtime).button("Codex")
    with ThreadPoolExecutor(6) as pool:
        texts = set(pool.map(lambda each: patiently(lambda: each.press(button)).text, her * 3))
    assert len(texts) == 1
    assert [entry["kind"] for entry in api.get(f"{path}log/").json()["results"]].count("attempt") == 1
