"""What was agreed is what happens, in a team or alone."""

import pytest

from research.rules.methods import METHODS
from tests.forms import Button, form_at


@pytest.fixture
def team(game):
    """Odo, whose id is the higher, volunteers first."""
    game.path = game.project(method="percentile", skills=["Lore"], cost=2, team_only=True)
    game.ilse, game.odo = game.character(game.anna, Lore=60), game.character(game.bert, "Odo", Lore=10)
    game.bert.post(f"{game.path}volunteers/", character=game.odo, rolls=5)
    game.anna.post(f"{game.path}volunteers/", character=game.ilse, rolls=5)
    return game


def rolls(game):
    return game.gm.list("log/", kind="team_roll")


def test_two_volunteers_who_tap_together_make_one_roll(team):
    annas, berts = (Button(player, team.path, "Roll as a team") for player in (team.anna, team.bert))
    annas.tap()
    berts.tap()
    [roll] = rolls(team)
    shown = berts.client.get(team.bert.page(team.path)).text
    assert "anna has just rolled for the team" in shown
    assert roll["summary"][:20] in shown
    Button(team.bert, team.path, "Roll as a team").tap()
    assert len(rolls(team)) == 2


def test_a_program_that_says_what_it_has_seen_gets_the_roll_that_it_missed(team):
    seen, path = team.anna.list("log/")[0]["id"], f"{team.path}team-rolls/"
    first = team.anna.post(path, after=seen)
    assert team.bert.post(path, after=seen)["id"] == first["id"]
    team.void(first)
    assert team.bert.post(path, after=seen)["id"] > first["id"]


@pytest.mark.parametrize("change", [{"cost": 15}, {"par_skill": 100}, {"fee": "9 gp"}])
def test_a_volunteer_is_asked_again_when_the_price_rises(team, change):
    team.gm.patch(team.path, **change)
    assert "volunteer again" in team.gm.post(f"{team.path}team-rolls/", 409)["detail"]
    assert team.gm.list(f"{team.path}volunteers/") == []
    for player in (team.anna, team.bert):
        form_at(player, f"{team.path}volunteer/").save()
    team.anna.post(f"{team.path}team-rolls/")


def test_a_price_that_changed_stops_volunteering_but_not_withdrawing(team):
    form = form_at(team.anna, f"{team.path}volunteer/")
    team.gm.patch(team.path, cost=1)
    form.fail(409, rolls=9)
    form.save(rolls=0)
    assert [each["character"] for each in team.gm.list(f"{team.path}volunteers/")] == [team.odo]


def test_one_tap_never_costs_more_than_it_said_when_the_cost_follows_skill(game):
    ilse, _ = game.character(game.anna, Lore=10), game.project(skills=["Lore"], par_skill=10)
    button = Button(game.anna, "", "Roll")
    game.gm.patch(f"characters/{ilse}/", skills=[{"name": "Lore", "score": 1}])
    assert "longer than when you looked" in button.tap(409).text
    Button(game.anna, "", "Roll").tap()
    assert game.sheet(ilse)["downtime"] == 990


def test_a_volunteer_stays_when_the_price_falls(team):
    team.gm.patch(team.path, cost=1)
    team.anna.post(f"{team.path}team-rolls/")
    assert team.sheet(team.odo)["downtime"] == 999


def test_typed_dice_go_to_the_team_in_the_forms_order(team):
    form = form_at(team.gm, f"{team.path}team-roll/")
    assert "A d100 each for Ilse and Odo" in form.html
    form.save(dice="50 90 20")
    assert "Ilse's 50 is within 60%; Odo's 90 is over 10%" in rolls(team)[0]["summary"]


def test_typed_dice_are_refused_once_the_team_is_another(team):
    form, wren = form_at(team.gm, f"{team.path}team-roll/"), team.character(name="Wren")
    team.gm.post(f"{team.path}volunteers/", character=wren)
    team.bert.post(f"{team.path}volunteers/", character=team.odo, rolls=0)
    assert "A d100 each for Ilse and Wren" in form.fail(409, dice="99 99").html
    assert rolls(team) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"minimum_skill": 20}, "Odo does not know enough"), ({"pace": 1}, "until time next passes"), ({}, "Odo has 0")],
)
def test_a_team_that_is_too_small_is_told_why(team, change, cause):
    team.anna.post(f"{team.path}team-rolls/")
    team.gm.patch(team.path, **change)
    if not change:
        team.bert.post("downtime/", characters=[team.odo], amount=-998)
    detail = team.anna.post(f"{team.path}team-rolls/", 409)["detail"]
    assert cause in detail
    assert "more volunteers" not in detail


def test_a_team_that_is_short_of_time_is_told_the_cost_once(team):
    team.gm.post("downtime/", characters=[team.odo, team.ilse], amount=-999)
    detail = team.anna.post(f"{team.path}team-rolls/", 409)["detail"]
    assert detail.endswith("This takes 2 days, and Odo has 1 day. Ilse has 1 day.")


def test_automatic_rolls_that_must_wait_say_that_they_will_spend_the_time_in_hand(game):
    ilse, project = game.character(game.anna, downtime=4), game.project(cost=2)
    game.gm.patch(project, paused=True)
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?project={project.split('/')[-2]}")
    assert "It rolls with any time in hand once the wait ends" in form.html
    form.save(rolls="auto")
    game.gm.patch(project, paused=False)
    assert game.gm.get(f"characters/{ilse}/")["downtime"] == 0


def test_the_page_says_why_a_volunteer_sits_out_a_roll_that_goes_ahead(team):
    team.gm.post(f"{team.path}volunteers/", character=team.character(name="Wren", downtime=1))
    assert "This takes 2 days, and Wren has 1 day." in team.anna.browser().get(team.anna.page(team.path)).text


@pytest.mark.parametrize("times", [1, 10])
def test_attempts_are_refused_at_a_price_that_was_not_shown(game, times):
    ilse, project = game.character(game.anna), game.project(cost=2)
    form, button = form_at(game.anna, f"{project}attempt/"), Button(game.anna, "", "Roll")
    game.gm.patch(project, cost=15)
    button.tap(409)
    again = form.fail(409, times=times)
    assert "15 days" in again.html
    assert game.sheet(ilse)["downtime"] == 1000
    again.save()
    assert game.sheet(ilse)["downtime"] == 1000 - 15 * times


@pytest.mark.parametrize(
    ("kind", "verb"), [("roadblocks", "clear"), ("roadblocks", "delete"), ("discoveries", "delete")]
)
def test_a_handout_that_was_edited_meanwhile_is_not_cleared_or_deleted_unseen(game, kind, verb):
    project = game.project()
    path = f"{project}{kind}/{game.gm.post(f'{project}{kind}/', at=5, title='Old')['id']}/"
    form = form_at(game.gm, f"{path}{verb}/")
    edited = game.gm.patch(path, title="New", body="An evening's writing")
    again = form.fail(409)
    assert "“New”" in again.html
    assert game.gm.get(path) == edited
    again.save()


def test_a_team_roll_says_what_each_ones_rolled_fee_came_to(week):
    project = week.project(method="percentile", skills=["Lore"], cost=0, fee="1d100 sp and 2 gp")
    summary = week.gm.post(f"{project}team-rolls/", characters=[week.odo, week.ilse])["summary"]
    for name, character in (("Ilse", week.ilse), ("Odo", week.odo)):
        assert f"{name}'s fee came to {-week.tab(character)['sp']:.0f} sp" in summary


def rows(*, passing=10, **more):
    return [{"steps": 0}, {"from": passing, "steps": 1, **more}]


def by_lore(dc=10, bonus=0):
    return [{"name": "Read", "checks": [{"skill": "Lore", "dc": dc}], "bonus": bonus}]


@pytest.mark.parametrize(
    ("settings", "change", "label"),
    [
        ({"method": "falling_dc", "dc": 10}, {"dc": 25}, "Roll"),
        ({"method": "two_dc"}, {"learning_dc": 19}, "Roll"),
        ({"method": "knowledge"}, {"difficulty": 30}, "Roll"),
        ({"method": "percentile", "skills": ["Lore"]}, {"bonus": -2}, "Roll"),
        ({"method": "falling_dc", "skills": ["Lore"]}, {"skills": ["Law"]}, "Roll"),
        ({"method": "notecard"}, {"die": 100}, "Roll"),
        ({"method": "notecard"}, {"method": "tally"}, "Roll"),
        ({"method": "table", "outcomes": rows()}, {"outcomes": rows(passing=19)}, "Roll"),
        ({"method": "table", "against_dc": True, "approaches": by_lore()}, {"approaches": by_lore(dc=18)}, "<b>Read"),
        (
            {"method": "table", "against_dc": True, "approaches": by_lore()},
            {"approaches": by_lore(bonus=-3)},
            "<b>Read",
        ),
    ],
)
def test_a_roll_is_refused_once_a_gm_has_changed_the_odds_that_were_shown(game, settings, change, label):
    ilse, project = game.character(game.anna, Lore=5), game.project(**settings)
    button = Button(game.anna, "", label)
    game.gm.patch(project, **change)
    assert "odds have changed" in button.tap(409).text
    assert game.sheet(ilse)["downtime"] == 1000
    Button(game.anna, "", label).tap()


def test_a_team_roll_is_refused_at_other_odds_but_volunteers_agree_only_to_the_price(team):
    button, form = Button(team.anna, team.path, "Roll as a team"), form_at(team.anna, f"{team.path}volunteer/")
    team.gm.patch(team.path, bonus=-5)
    button.tap(409)
    form.save()
    Button(team.anna, team.path, "Roll as a team").tap()


@pytest.mark.parametrize(
    ("settings", "change"),
    [
        ({"method": "falling_dc", "hide_numbers": True}, {"dc": 25}),
        ({"method": "table", "outcomes": rows(), "hide_numbers": True}, {"outcomes": rows(passing=19)}),
        ({"method": "table", "outcomes": rows()}, {"outcomes": rows(text="A trap", tell_gm=True)}),
        ({"method": "falling_dc"}, {"complication": 50, "title": "Renamed", "goal": 20}),
    ],
)
def test_a_button_does_not_betray_a_secret_edit_or_mind_one_that_leaves_the_odds(game, settings, change):
    _, project = game.character(game.anna), game.project(**settings)
    button = Button(game.anna, "", "Roll")
    game.gm.patch(project, **change)
    assert Button(game.anna, "", "Roll").values["agreed"] == button.values["agreed"]
    button.tap()


@pytest.mark.parametrize(
    "settings", [*({"method": name} for name in METHODS), {"method": "table", "approaches": by_lore()}]
)
def test_nobodys_rolls_make_a_button_stale(game, settings):
    project = game.project(**{"goal": 100, "skills": ["Lore"]} | settings)
    ilse, odo = game.character(game.anna, Lore=15), game.character(game.bert, "Odo", Lore=15)
    label, how = ("<b>Read", {"approach": "Read"}) if "approaches" in settings else ("(Roll|Work)", {})
    button = Button(game.anna, "", label)
    for character in (ilse, odo) * 4:
        game.gm.post(f"{project}attempts/", character=character, **how)
    button.tap()


@pytest.mark.parametrize("fee", ["", "5 gp"])
def test_what_automatic_rolls_will_spend_allows_for_a_limit_if_one_is_offered(game, fee):
    ilse, project = game.character(game.anna, downtime=6), game.project(cost=2, fee=fee)
    form = form_at(game.anna, f"characters/{ilse}/keep-at/?project={project.split('/')[-2]}")
    for words in ("Stop after", "Unless you set a lower limit, it rolls up to three", "reaches any limit that you set"):
        assert (words in form.html) == bool(fee)


def test_clearing_a_roadblock_says_whose_rolls_wait_on_it_and_then_what_came_of_them(game):
    project = game.project(method="steady", goal=8, cost=2)
    lock, door = (game.gm.post(f"{project}roadblocks/", at=at, title="Shut")["id"] for at in (1, 7))
    for player, name, time, rolls in (game.bert, "Odo", 8, "auto"), (game.anna, "Ilse", 8, "saved"):
        character = game.character(player, name, downtime=time)
        form_at(player, f"characters/{character}/keep-at/?project={project.split('/')[-2]}").save(rolls=rolls)
    assert "automatic rolls" not in form_at(game.gm, f"{project}roadblocks/{door}/clear/").html
    form = form_at(game.gm, f"{project}roadblocks/{lock}/clear/")
    assert "The automatic rolls of Odo are waiting on this." in form.html
    result = form.client.post(form.url, form.values.dict(), headers={"HX-Request": "true"}).text
    assert "Odo worked on “The Codex” three times: section 1 → 4" in result
