import pytest

from tests.cast import id_of


def refusal(game, entry):
    return game.gm.refused(f"log/{entry['id']}/void/")


@pytest.fixture
def ilse(game):
    return game.character(game.anna)


def test_voiding_a_roll_takes_back_the_attempt_the_time_and_what_it_revealed(game, ilse):
    project = game.project(goal=3, crossed=[1], limit="fixed")
    game.gm.post(f"{project}discoveries/", at=1, title="Map")
    game.gm.post(f"{project}roadblocks/", at=1, title="Wall")
    before = game.anna.get(project), game.gm.get(project), game.sheet(ilse)
    for face in (1, 2):
        game.void(game.roll(project, ilse, face))
        assert (game.anna.get(project), game.gm.get(project), game.sheet(ilse)) == before
    told = str(game.anna.list("log/"))
    assert not [word for word in ("Map", "Wall", "roadblock") if word in told]


def test_voiding_an_adjustment_puts_the_same_numbers_back_on_the_card(game):
    project = game.project(die=100, head_start=30)
    before = game.gm.get(project)
    game.void(game.gm.post(f"{project}adjust/", insight=-20, successes=2))
    assert game.gm.get(project) == before


def test_a_later_roll_or_adjustment_on_the_same_project_stands_in_the_way(game, ilse):
    project = game.project()
    first, roll = game.roll(project, ilse, 1), game.roll(project, game.character(), 1)
    adjustment = game.gm.post(f"{project}adjust/", successes=1)
    game.roll(game.project(), ilse, 1)
    game.gm.patch(project, goal=50)
    for later in (adjustment, roll):
        assert refusal(game, first) == "not_latest"
        game.void(later)
    game.void(first)
    assert game.gm.get(project)["goal"] == 50


def test_a_cascade_follows_prerequisites_as_far_as_play_has_gone(game, ilse):
    projects, rolls = [], []
    for _ in range(3):
        projects.append(game.project(goal=1, crossed=[1], prerequisites=[id_of(each) for each in projects[-1:]]))
        rolls.append(game.roll(projects[-1], ilse, 1))
    assert refusal(game, rolls[0]) == "not_latest"
    assert game.void(rolls[0], cascade=True)["voids"] == [roll["id"] for roll in rolls]
    assert [game.gm.get(each)["status"] for each in projects] == ["open", "locked", "locked"]
    assert game.sheet(ilse)["downtime"] == 1000


def test_players_are_not_told_that_a_cascade_reached_a_secret(game, ilse):
    first = game.project(goal=1, crossed=[1])
    roll = game.roll(first, ilse, 1)
    game.gm.post(f"{game.project(draft=True, prerequisites=[id_of(first)])}adjust/", insight=1)
    game.void(roll, cascade=True)
    void = game.anna.list("log/")[0]
    assert (void["voids"], "later" in void["summary"]) == ([roll["id"]], False)


def test_voiding_a_clearing_brings_the_roadblock_back(game, ilse):
    project = game.project()
    wall = game.gm.post(f"{project}roadblocks/", title="Wall")["id"]
    cleared = game.gm.post(f"{project}roadblocks/{wall}/clear/")
    game.roll(project, ilse, 1)
    assert refusal(game, cleared) == "not_latest"
    game.void(cleared, cascade=True)
    assert game.gm.get(project)["status"] == "blocked"


def test_extra_attempts_that_were_used_are_voided_only_with_their_rolls(game, ilse):
    project = game.project(limit="fixed", limit_base=0)
    extra = game.gm.post(f"{project}extra-attempts/", character=ilse, amount=2)
    game.roll(project, ilse, 1)
    assert refusal(game, extra) == "not_latest"
    game.void(extra, cascade=True)
    assert game.researcher(project, ilse).items() >= {"attempts_used": 0, "attempts_left": 0}.items()


def test_an_adjustment_made_under_another_die_is_voided_only_with_that_change(game):
    project = game.project(head_start=2)
    before = game.gm.get(project)
    adjustment = game.gm.post(f"{project}adjust/", insight=15)
    game.gm.patch(project, die=4)
    assert refusal(game, adjustment) == "not_latest"
    game.void(adjustment, cascade=True)
    assert game.gm.get(project) == before
