"""What an undo takes back of a reward, and what it leaves."""

import json

import pytest

from campaigns.models import Campaign
from tests.cast import id_of
from tests.replay import disagreements
from tests.research.rewarding import PAY, POINTS, is_known, mythos, tome


@pytest.fixture
def ilse(game):
    return game.character(game.anna, Lore=100)


@pytest.fixture
def odo(game):
    return game.character(game.bert, "Odo", Lore=100)


def test_undoing_the_roll_takes_rewards_back_without_a_cascade_and_they_can_be_earned_again(game, ilse):
    book = game.text(hidden=True, title="The Translation")
    project = tome(game, POINTS, PAY, {"text": id_of(book)}, at=1)
    entry = game.roll(project, ilse)
    game.anna.get(book)
    game.void(entry)
    assert (mythos(game, ilse), game.sheet(ilse)["tab"]) == (0, [])
    game.anna.get(book, expect=404)
    assert not any(word in json.dumps(game.anna.list("log/")) for word in ("Mythos", "25 gp", "Translation"))
    assert "Mythos" not in [each["name"] for each in game.bert.list("skills/")]
    assert len(game.roll(project, ilse)["rewards"]) == 3


@pytest.mark.parametrize("skill", ["Mythos", "Law"])
def test_later_study_rests_on_a_reward_of_its_skill_or_its_text(game, ilse, skill):
    book = game.text(skills=[skill], hidden=skill == "Law")
    entry = game.roll(tome(game, POINTS, {"text": id_of(book)}, at=1), ilse)
    game.gm.post(f"{book}study/", character=ilse)
    assert game.gm.refused(f"log/{entry['id']}/void/") == "not_latest"


def test_undoing_earlier_study_leaves_a_reward(game, ilse):
    study = game.gm.post(f"{game.text(skills=['Mythos'])}study/", character=ilse, dice=[1])
    game.roll(tome(game, at=1), ilse)
    game.void(study)
    assert mythos(game, ilse) == 3


def test_a_reward_can_be_undone_after_its_discovery_is_deleted(game, ilse):
    project = tome(game, at=1)
    entry = game.roll(project, ilse)
    game.gm.delete(f"{project}discoveries/{entry['discoveries'][0]}/")
    game.void(entry)
    assert mythos(game, ilse) == 0


def test_automatic_work_is_paid_and_goes_back_with_the_time(game):
    ilse = game.character(game.anna, downtime=0)
    project = game.project(method="table", endless=True, cost=7, outcomes=[{"gives": [PAY]}])
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project), auto=True)
    advance = game.gm.post("advance/", amount=21)
    assert game.sheet(ilse)["tab"] == [{"unit": "gp", "amount": 75}]
    assert "Ilse gains 75 gp" in game.anna.browser().get(game.anna.page()).text
    game.void(advance, cascade=True)
    assert game.sheet(ilse)["tab"] == []


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_text_that_two_projects_give_stays_until_both_are_undone(game, ilse, order):
    gift = {"text": id_of(book := game.text(hidden=True))}
    projects = tome(game, gift, at=1), game.project(method="table", outcomes=[{"gives": [gift]}])
    rolls = [game.roll(projects[0], ilse), game.roll(projects[1], ilse, 5)]
    for place, known in zip(order, (True, False), strict=True):
        game.void(rolls[place])
        assert is_known(game, book) == known


def test_study_rests_on_the_earliest_reward_that_gave_its_text(game, ilse):
    gift = {"text": id_of(book := game.text(hidden=True, skills=["Law"], beginner=True))}
    first, second = (game.roll(tome(game, gift, at=1), ilse) for _ in range(2))
    game.anna.post(f"{book}study/", character=ilse)
    game.void(second)
    assert game.gm.refused(f"log/{first['id']}/void/") == "not_latest"


def test_undo_hides_no_text_that_a_gm_has_revealed(game, ilse):
    gift = {"text": id_of(book := game.text(hidden=True, skills=["Law"], beginner=True))}
    before = game.roll(tome(game, gift, at=1), ilse)
    for hidden in (True, False):
        game.gm.patch(book, hidden=hidden)
    game.anna.post(f"{book}study/", character=ilse)
    after = game.roll(tome(game, gift, at=1), ilse)
    game.void(before), game.void(after)
    assert is_known(game, book)


def test_a_discovery_does_not_reveal_again_a_text_that_a_gm_has_hidden_since(game, ilse):
    project = tome(game, {"text": id_of(book := game.text(hidden=True))}, at=1)
    game.roll(project, ilse)
    game.gm.patch(book, hidden=True)
    game.void(game.gm.post(f"{project}adjust/", successes=-1))
    game.gm.post(f"{project}adjust/", successes=-1)
    game.roll(project, ilse)
    assert not is_known(game, book)


@pytest.mark.parametrize("found_again", [False, True])
def test_a_discovery_that_an_undo_uncovers_gives_its_rewards(game, ilse, found_again):
    project, book = game.project(method="steady"), game.text(hidden=True)
    first, _ = game.roll(project, ilse), game.roll(project, ilse)
    setback = game.gm.post(f"{project}adjust/", successes=-1)
    game.gm.post(f"{project}discoveries/", at=2, title="Late", gives=[POINTS, {"text": id_of(book)}])
    if found_again:
        game.roll(project, ilse)
    assert game.void(setback, cascade=True)["kind"] == "void"
    assert (mythos(game, ilse), is_known(game, book)) == (3, True)
    game.void(first, cascade=True)
    assert (mythos(game, ilse), is_known(game, book)) == (0, False)
    assert not list(disagreements(Campaign.objects.get(pk=game.id)))


def test_undoing_a_setback_gives_a_latecomer_no_share_of_an_old_discovery(game, ilse, odo):
    project = tome(game, at=1)
    game.roll(project, ilse), game.roll(project, odo)
    game.void(game.gm.post(f"{project}adjust/", successes=-2))
    assert (mythos(game, ilse), mythos(game, odo)) == (3, 0)


def test_a_project_that_was_given_up_twice_is_not_brought_back_by_undoing_the_first(game, ilse):
    own = f"projects/{game.anna.post(f'{tome(game, template=True)}start/', character=ilse)['id']}/"
    first = game.anna.post(f"{own}give-up/")
    game.gm.patch(own, archived=False)
    game.anna.post(f"{own}give-up/")
    assert game.gm.refused(f"log/{first['id']}/void/") == "not_latest"


@pytest.mark.parametrize("undone", [False, True])
def test_deleting_a_project_is_no_undo_so_a_text_that_it_revealed_stays_in_the_library(game, undone):
    text = game.text(hidden=True)
    project = tome(game, {"text": id_of(text)})
    adjustment = game.gm.post(f"{project}adjust/", successes=2)
    if undone:
        game.void(adjustment)
    game.gm.delete(project)
    assert game.gm.get(text)["hidden"] == undone
