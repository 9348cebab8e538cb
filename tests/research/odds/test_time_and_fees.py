"""What a forecast makes of the cap, time set aside, characters who are away, and fees."""

import pytest

from tests.cast import id_of


def cap(game, most):
    game.gm.patch(f"/api/v1/campaigns/{game.id}/", downtime_cap=most)


@pytest.mark.parametrize(("cost", "needed"), [(10, False), (14, True)])
def test_an_attempt_that_costs_more_than_the_cap_needs_standing_work(game, cost, needed):
    cap(game, 10)
    game.character(downtime=0)
    project = game.project(method="steady", goal=10, cost=cost)
    for odds in (game.anna.get(f"{project}outlook/"), game.gm.post("designer/", project=id_of(project))):
        assert (odds["needs_standing_work"], "needs standing work" in odds["summary"]) == (needed, needed)


def test_time_set_aside_counts_for_its_own_project_only(game):
    cap(game, 10)
    ilse = game.character(game.anna, downtime=0)
    project, other = (game.project(method="steady", goal=1, cost=14) for _ in range(2))
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project))
    game.gm.post("advance/", amount=14)
    assert [game.gm.get(f"{each}outlook/")["chance_on_downtime"] for each in (project, other)] == [1, 0]


def test_someone_away_is_left_out_and_gains_no_time_if_counted(game):
    ilse, odo = game.character(), game.character(name="Odo")
    project = game.project(method="steady", goal=4, deadline=50)
    game.gm.patch(f"characters/{odo}/", away=True)
    odds = game.anna.get(f"{project}outlook/")
    assert (odds["characters"], odds["median_time"]) == ([ilse], 4)
    assert (odds["notes"], "NPC" in odds["summary"]) == (["Odo is away, so this leaves them out."], False)
    alone = game.gm.get(f"{project}outlook/", characters=odo)
    assert (alone["median"], alone["chance_on_downtime"], alone["chance_by_deadline"]) == (4, 0, 0)
    assert alone["warnings"][0]["cause"].endswith("everyone is away.")


@pytest.mark.parametrize(
    ("fee", "note"),
    [("25 gp", "75 gp"), ("2d6 SAN", "about 21 SAN"), ("a candle", "3 × a candle")],
)
def test_a_forecast_totals_the_fees_that_player_characters_pay(game, fee, note):
    team = [game.character(), game.character(npc=True)]
    project = game.project(method="steady", goal=5, fee=fee, participants=team)
    for odds in (game.gm.get(f"{project}outlook/"), game.gm.post("designer/", project=id_of(project))):
        assert odds["notes"] == [f"The fees come to {note}."]


def test_everyone_in_a_team_roll_pays_its_fee(game):
    game.character(Lore=60), game.character(Lore=50)
    project = game.project(method="percentile", team_only=True, skills=["Lore"], goal=2, fee="1 gp")
    odds = game.gm.get(f"{project}outlook/")
    assert (odds["median_fees"], odds["p90_fees"]) == (f"{2 * odds['median']} gp", f"{2 * odds['p90']} gp")


@pytest.mark.parametrize(("back", "chance"), [(30, 1), (31, 0)])
def test_the_chance_by_a_deadline_counts_the_time_after_a_day_of_return(game, back, chance):
    game.character(downtime=0)
    game.gm.patch(f"characters/{game.character(name='Odo', downtime=0)}/", away=True, away_until=back)
    project = game.project(method="steady", goal=7, cost=10, deadline=50)
    odds = game.gm.get(f"{project}outlook/")
    assert (odds["chance_on_downtime"], odds["chance_by_deadline"]) == (0, chance)


def test_the_deadline_that_is_proposed_allows_for_a_day_of_return(game):
    game.gm.patch(f"characters/{game.character(downtime=0)}/", away=True, away_until=30)
    project = game.project(method="steady", goal=2, cost=10, deadline=40)
    assert "A deadline of 50 " in str(game.gm.get(f"{project}outlook/")["warnings"])
