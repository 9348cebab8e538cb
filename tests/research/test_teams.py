import pytest

from tests.forms import form_at
from tests.markup import words


@pytest.fixture
def project(game):
    return game.project(method="percentile", skills=["Lore"], head_start=4)


@pytest.fixture
def party(game):
    return [
        game.character(game.anna, "Ilse", Lore=60),
        game.character(game.bert, "Odo", Lore=50),
        game.character(name="Wren", Lore=40),
    ]


def figures(game, project):
    now = game.gm.get(project)
    return now["insight"], now["successes"]


def column(game, project, name):
    return [each[name] for each in game.gm.get(project)["researchers"]]


def help_(game, project, helper, helped, face=1):
    return game.gm.post(f"{project}help/", character=helper, helping=helped, dice=[face])


def team_roll(game, project, team, *faces):
    return game.gm.post(f"{project}team-rolls/", characters=team, dice=list(faces))


def volunteer(game, project, *characters, rolls=1):
    for character in characters:
        game.gm.post(f"{project}volunteers/", character=character, rolls=rolls)


def volunteered(game, project):
    return [(each["character"], each["rolls"]) for each in game.anna.list(f"{project}volunteers/")]


def test_each_pass_after_the_first_adds_1_for_that_roll_only(game, project, party):
    for faces, after in (([60, 50, 40, 6], (4, 1)), ([61, 51, 41], (4, 1)), ([1, 99, 99, 5], (5, 1))):
        team_roll(game, project, party, *faces)
        assert figures(game, project) == after
    assert column(game, project, "attempts_used") == [3, 3, 3]
    assert [game.sheet(each)["downtime"] for each in party] == [997] * 3


def test_help_is_an_attempt_by_the_helper_against_their_own_mod(game, project, party):
    ilse, odo, _ = party
    assert [help_(game, project, odo, ilse, face)["passed"] for face in (50, 51)] == [True, False]
    assert (column(game, project, "help"), column(game, project, "attempts_used")) == ([1, 0, 0], [0, 2, 0])
    assert [game.sheet(each)["downtime"] for each in party] == [1000, 998, 1000]
    assert "helping" in game.gm.post(f"{project}help/", 400, character=odo, helping=odo)
    game.anna.post(f"{project}help/", 403, character=odo, helping=ilse)


def test_help_outlasts_a_failed_d100_and_is_all_spent_on_the_next_die(game, project, party):
    ilse, *others = party
    for helper in others:
        help_(game, project, helper, ilse)
    game.roll(project, ilse, 61)
    assert "6 is at or under insight 4 + 2 help: a success" in game.roll(project, ilse, 60, 6)["summary"]
    game.roll(project, ilse, 60, 5)
    assert figures(game, project) == (5, 1)


def test_a_team_roll_uses_the_help_of_those_who_passed_and_leaves_the_rest(game, project, party):
    ilse, odo, wren = party
    help_(game, project, wren, ilse)
    help_(game, project, wren, odo)
    assert team_roll(game, project, party, 1, 99, 1, 6)["summary"] == (
        "Ilse, Odo and Wren worked together on “The Codex”. Ilse's 1 is within 60%; Odo's 99 is over 50%; "
        "Wren's 1 is within 40%. 6 is at or under insight 4 + 1 teamwork + 1 help: a success. Section 1 of 100."
    )
    assert column(game, project, "help") == [0, 1, 0]


def test_being_helped_takes_nothing_from_ones_pace(game, project, party):
    ilse, odo, _ = party
    game.gm.patch(project, pace=1)
    help_(game, project, odo, ilse)
    game.roll(project, ilse, 99)
    assert game.gm.refused(f"{project}attempts/", character=odo) == "too_soon"


def test_volunteers_roll_in_the_order_of_volunteering_while_their_players_are_away(game, project, party):
    ilse, odo, _ = party
    assert game.bert.post(f"{project}volunteers/", character=odo)["rolls"] == 1
    game.anna.post(f"{project}volunteers/", character=ilse, rolls=2)
    game.bert.post(f"{project}volunteers/", character=odo, rolls=3)
    assert game.anna.post(f"{project}team-rolls/")["characters"] == [odo, ilse]
    assert volunteered(game, project) == [(odo, 2), (ilse, 1)]


def test_withdrawing_gives_up_ones_place_in_line(game, project, party):
    volunteer(game, project, *party)
    volunteer(game, project, party[0], rolls=0)
    volunteer(game, project, party[0])
    assert [character for character, _ in volunteered(game, project)] == [*party[1:], party[0]]


def test_nobody_volunteers_anothers_character_and_only_a_volunteer_or_gm_starts_the_roll(game, project, party):
    ilse, odo, wren = party
    game.anna.post(f"{project}volunteers/", 403, character=odo)
    volunteer(game, project, odo, wren)
    game.anna.post(f"{project}team-rolls/", 403)
    game.bert.post(f"{project}team-rolls/", 403, characters=[ilse, odo])
    game.gm.post(f"{project}team-rolls/")
    assert volunteered(game, project) == []


def test_a_volunteer_who_would_be_refused_sits_it_out_and_keeps_their_roll(game, project, party):
    volunteer(game, project, *party)
    game.gm.patch(project, minimum_skill=50)
    assert game.anna.post(f"{project}team-rolls/")["characters"] == party[:2]
    assert (volunteered(game, project), game.sheet(party[2])["downtime"]) == ([(party[2], 1)], 1000)


def test_a_team_takes_two_but_a_closed_table_or_project_is_named_first(game, project, party):
    volunteer(game, project, party[0])
    game.gm.patch(project, paused=True)
    game.gm.patch("", rolls_open=False)
    for code, path, remedy in (("table_closed", "", {"rolls_open": True}), ("not_open", project, {"paused": False})):
        assert game.anna.refused(f"{project}team-rolls/") == code
        game.gm.patch(path, **remedy)
    assert game.anna.refused(f"{project}team-rolls/") == "team_too_small"
    assert game.gm.refused(f"{project}team-rolls/", characters=party[:1]) == "team_too_small"
    assert "characters" in game.gm.post(f"{project}team-rolls/", 400, characters=party[:1] * 2)


def test_a_named_team_uses_no_volunteered_rolls_and_is_refused_if_any_one_would_be(game, project, party):
    volunteer(game, project, *party)
    team_roll(game, project, party, 99, 99, 99)
    assert volunteered(game, project) == [(each, 1) for each in party]
    broke = game.character(downtime=0)
    assert game.gm.refused(f"{project}team-rolls/", characters=[*party, broke]) == "no_downtime"
    assert column(game, project, "attempts_used") == [1, 1, 1, 0]


def test_team_only_still_takes_team_rolls(game, project, party):
    game.gm.patch(project, team_only=True)
    assert game.gm.refused(f"{project}attempts/", character=party[0]) == "team_only"
    team_roll(game, project, party[:2], 1, 1, 5)
    assert figures(game, project) == (4, 1)


def test_other_methods_have_no_teamwork(game, party):
    project = game.project(method="tally")
    for path in ("help/", "volunteers/", "team-rolls/"):
        assert "method" in game.gm.post(project + path, 400, character=party[0], helping=party[1], characters=party)


def test_an_npc_teammates_skill_is_not_told(game, project, party):
    team_roll(game, project, [party[0], game.character(name="Sage", npc=True, Lore=77)], 99, 98)
    assert "Sage's 98 is over their skill. Nobody passed" in game.anna.list("log/")[0]["summary"]


def test_voiding_teamwork_gives_back_attempts_help_time_and_volunteered_rolls(game, project, party):
    def everything():
        return game.gm.get(project), game.gm.list("characters/"), volunteered(game, project)

    volunteer(game, project, *party)
    start = everything()
    helped = help_(game, project, party[1], party[0])
    before = everything()
    game.void(game.gm.post(f"{project}team-rolls/", dice=[1, 1, 1, 20]))
    assert everything() == before
    game.void(helped)
    assert everything() == start


def test_voiding_a_team_roll_does_not_volunteer_again_someone_who_has_withdrawn(game, project, party):
    ilse, odo, _ = party
    volunteer(game, project, ilse, odo, rolls=3)
    roll = game.anna.post(f"{project}team-rolls/")
    volunteer(game, project, ilse, rolls=0)
    withdrawal = game.gm.list("log/")[0]
    game.void(roll)
    assert volunteered(game, project) == [(odo, 3)]
    game.void(withdrawal)
    assert volunteered(game, project) == [(ilse, 3), (odo, 3)]


def test_a_player_cannot_learn_an_npcs_skill_by_offering_help(game):
    ilse, novice = game.character(game.anna, Lore=50), game.character(name="Novice", npc=True, Lore=1)
    project = game.project(method="percentile", skills=["Lore"], minimum_skill=10)
    game.gm.post(f"{project}help/", expect=400, character=ilse, helping=novice)
    assert game.anna.post(f"{project}help/", character=ilse, helping=novice)["kind"] == "help"


@pytest.mark.parametrize(("size", "offered"), [(1, False), (2, True)])
def test_help_and_team_rolls_are_offered_only_where_two_may_work(game, party, size, offered):
    project = game.project(method="percentile", skills=["Lore"], participants=party[:size])
    page = game.anna.browser().get(game.anna.page(project)).text
    assert ("Help…" in page, "Volunteer or withdraw" in page) == (offered, offered)


def test_a_retired_volunteer_leaves_the_list_until_they_are_brought_back(game, project, party):
    ilse, odo, _ = party
    volunteer(game, project, ilse, odo)
    game.gm.patch(f"characters/{ilse}/", state="retired")
    assert volunteered(game, project) == [(odo, 1)]
    assert "Wait for more volunteers" in game.bert.browser().get(game.bert.page(project)).text
    game.gm.patch(f"characters/{ilse}/", state="active")
    assert volunteered(game, project) == [(ilse, 1), (odo, 1)]


@pytest.mark.parametrize("removed", [False, True])
def test_a_character_who_is_left_with_no_player_is_withdrawn(game, project, party, removed):
    volunteer(game, project, *party, rolls=3)
    if removed:
        [bert] = [each["id"] for each in game.gm.list("members/") if each["username"] == "bert"]
        game.gm.delete(f"members/{bert}/")
    else:
        game.gm.patch(f"characters/{party[1]}/", owner=None)
    assert volunteered(game, project) == [(party[0], 3), (party[2], 3)]


def page_of(person, path):
    return words(person.browser().get(person.page(path)).text)


def test_each_help_says_what_it_adds_and_the_card_what_is_held(game, project, party):
    ilse, odo, _ = party
    for _ in range(2):
        assert help_(game, project, odo, ilse)["summary"].endswith("Ilse gains +1 help.")
    seen = page_of(game.anna, project)
    assert [each in seen for each in ("Ilse gains +1 help", "holds +2 help", "next roll")] == [True, True, False]
    assert "until they next roll the project's die" in page_of(game.anna, f"{project}help/")


@pytest.fixture
def hymn(game):
    return game.project(method="percentile", skills=["Lore"], team_only=True, hide_numbers=True, minimum_skill=30)


def test_someone_who_knows_too_little_is_told_so_and_not_asked_to_volunteer(game, hymn):
    zoe = game.character(game.anna, "Zoë", Lore=5)
    for path in (hymn, f"{hymn}volunteer/", ""):
        html = game.anna.browser().get(game.anna.page(path)).text
        assert "Zoë does not know enough" in words(html)
        assert f"volunteer/?character={zoe}" not in html
        assert "Volunteer or withdraw" not in html
        assert 'name="rolls"' not in html


def test_a_volunteer_who_sits_out_reads_who_will_roll_and_can_withdraw(game, hymn):
    zoe = game.character(game.anna, "Zoë", Lore=5)
    game.anna.post(f"{hymn}volunteers/", character=zoe, rolls=2)
    volunteer(game, hymn, game.character(game.bert, "Odo", Lore=50), game.character(name="Wren", Lore=40), rolls=2)
    assert "Odo and Wren will roll. Zoë sits out. Roll as a team" in page_of(game.anna, hymn)
    game.anna.post(f"{hymn}team-rolls/")
    form_at(game.anna, f"{hymn}volunteer/").save(rolls=0)
    assert "Odo and Wren will roll. Roll as a team" in page_of(game.bert, hymn)
    assert "will roll" not in page_of(game.anna, hymn)


def test_a_volunteer_is_asked_to_volunteer_only_when_the_price_has_changed(game, hymn, party):
    def button():
        [option] = game.anna.browser().get(game.anna.page()).context["characters"][0]["options"]
        return option["action"]["label"]

    game.gm.patch(hymn, pace=1)
    volunteer(game, hymn, *party, rolls=3)
    game.anna.post(f"{hymn}team-rolls/")
    html = game.anna.browser().get(game.anna.page(hymn)).text
    assert "team rolls offered: 2 Team rolls only See the team Volunteer or withdraw" in words(html)
    game.gm.post("advance/", amount=1)
    assert button() == "Team roll…"
    game.gm.patch(hymn, fee="1 gp")
    assert button() == "Volunteer"


def test_a_project_that_offers_no_help_does_not_speak_of_it(game, hymn, party):
    assert not any(each in page_of(game.anna, hymn) for each in ("only help", "help each other"))
    assert "a single unaided pass" in page_of(game.anna, hymn)
