"""Merging two skills: nothing that was learned is lost or doubled, and the log still explains and undoes it all."""

import random

import pytest

from campaigns.models import Campaign
from tests.cast import id_of
from tests.forms import form_at
from tests.replay import disagreements
from tests.transfer.saga import exported, portable, upload


def ids(game):
    return {each["name"]: each["id"] for each in game.gm.list("skills/")}


def merge(game, skill="Lroe", into="Lore"):
    """The preview must be what then happens, and the campaign must come through an export unchanged."""
    path, stays = f"skills/{ids(game)[skill]}/merge/", ids(game)[into]
    before = portable(exported(game.gm))
    preview = game.gm.get(path, into=stays)
    assert portable(exported(game.gm)) == before
    assert game.gm.post(path, into=stays) == preview
    for line in preview["sheets"]:
        assert game.skill(line["character"], into) == {"name": into} | {
            x: line[x] for x in ("score", "ranks", "momentum")
        }
    assert skill not in ids(game)
    assert list(disagreements(Campaign.objects.get(pk=game.id))) == []
    upload(game.gm, exported(game.gm))
    return preview


def learn(game, character, skill, times=1):
    text = game.text(skills=[skill], points=10, cost=1)
    return [game.gm.post(f"{text}study/", character=character) for _ in range(times)]


def write(game, character, skill, **line):
    game.gm.patch(f"characters/{character}/", skills=[{"name": skill, **line}])


def line_of(game, character):
    [line] = game.sheet(character)["skills"]
    return line["score"], line["ranks"]


@pytest.mark.parametrize(("skill", "into"), [("Lroe", "Lore"), ("Lore", "Lroe")])
@pytest.mark.parametrize(
    ("written", "result"),
    [({"Lore": 5, "Lroe": 3}, 8), ({"Lore": 5, "Lroe": 5}, 8), ({"Lore": 1}, 4), ({"Lore": -2}, 1), ({}, 3)],
)
def test_the_higher_written_score_stays_with_every_point_learned_in_either(game, skill, into, written, result):
    ilse = game.character(game.anna, **written)
    learn(game, ilse, "Lroe", 2), learn(game, ilse, "Lore")
    merge(game, skill, into)
    assert line_of(game, ilse) == (result, 3)


def test_undoing_a_study_from_before_the_merge_takes_back_its_point_and_no_more(game):
    ilse = game.character(game.anna, downtime=10, Lore=5, Lroe=3)
    [typo], [right] = learn(game, ilse, "Lroe"), learn(game, ilse, "Lore")
    game.void(*learn(game, ilse, "Lroe"))
    merge(game)
    assert line_of(game, ilse) == (7, 2)
    assert game.gm.post(f"log/{typo['id']}/void/", 409)["later"] == [right["id"]]
    game.void(typo, cascade=True)
    assert (line_of(game, ilse), game.sheet(ilse)["downtime"]) == ((5, 0), 10)


def test_undoing_the_writing_of_the_lower_score_leaves_the_higher(game):
    ilse = game.character(game.anna, Lore=5)
    write(game, ilse, "Lroe", score=3, ranks=2)
    edit = game.gm.list("log/")[0]
    merge(game)
    game.void(edit)
    assert line_of(game, ilse) == (5, 2)


def test_points_that_the_gm_has_already_moved_by_hand_are_not_added_again(game):
    ilse = game.character(game.anna, Lore=5)
    learn(game, ilse, "Lroe", 2)
    write(game, ilse, "Lroe", remove=True), write(game, ilse, "Lore", score=7)
    assert merge(game)["sheets"] == []
    assert line_of(game, ilse) == (7, 0)


def test_a_merged_score_stops_at_the_highest_there_is(game):
    ilse = game.character(game.anna, Lore=199)
    learn(game, ilse, "Lroe", 3)
    merge(game)
    assert line_of(game, ilse)[0] == 200


def test_a_text_that_taught_both_has_given_all_that_it_gave(game):
    ilse, text = game.character(game.anna), game.text(skills=["Lore", "Lroe"], points=2)
    last = [game.gm.post(f"{text}study/", character=ilse, skill=skill) for skill in ("Lore", "Lroe")][-1]
    merge(game)
    assert game.anna.get(text)["skills"] == ["Lore"]
    assert game.anna.refused(f"{text}study/", character=ilse) == "text_exhausted"
    game.void(last)
    game.anna.post(f"{text}study/", character=ilse, skill="Lroe")
    assert line_of(game, ilse) == (2, 2)


def test_lessons_projects_rewards_and_momentum_follow(game):
    ilse, odo = game.character(game.anna, Lore=4, Lroe=1), game.character(game.bert, "Odo", Lroe=6)
    offer = f"lessons/{game.bert.post('lessons/', teacher=odo, skill='Lroe', die=6, count=None)['id']}/"
    game.gm.post(f"{offer}attend/", character=ilse, dice=[1, 6])
    project = game.project(skills=["Lroe", "Lore"], secondary_skills=["Lroe"])
    game.gm.post(f"{project}discoveries/", at=1, title="A key", gives=[{"skill": "Lroe", "amount": "2"}])
    said = merge(game)["effects"][0]
    assert all(words in said for words in ("2 sheets (Ilse and Odo)", "1 offer of lessons", "1 project (", "1 reward"))
    assert (game.skill(ilse)["momentum"], game.anna.get(offer)["skill"]) == (1, "Lore")
    assert game.gm.get(project)["skills"] == game.gm.get(project)["secondary_skills"] == ["Lore"]
    assert game.gm.list(f"{project}discoveries/")[0]["gives"][0]["skill"] == "Lore"
    assert "Lroe" not in str(game.anna.list("log/"))


def test_standing_work_goes_on_unless_the_merge_finishes_it(game):
    text = game.text(skills=["Lroe"], die=12)
    ilse, odo = game.character(game.anna, Lore=2, Lroe=1), game.character(game.bert, "Odo", Lore=6, Lroe=1)
    game.anna.post(f"characters/{ilse}/keep-at/", text=id_of(text))
    chosen = game.gm.list("log/")[0]
    game.anna.post(f"characters/{ilse}/keep-at/", skill="Lroe", wanted=5)
    game.bert.post(f"characters/{odo}/keep-at/", skill="Lroe", wanted=5)
    assert "The standing work of Ilse and Odo goes on" in " ".join(merge(game)["effects"])
    assert (game.sheet(ilse)["work"]["skill"], game.sheet(odo)["work"]) == ("Lore", None)
    game.void(next(x for x in game.gm.list("log/", character=ilse, kind="work") if x != chosen))
    assert [game.sheet(ilse)["work"][name] for name in ("text", "skill")] == [id_of(text), "Lore"]


def test_players_are_told_nothing_of_a_secret_skills_merging(game):
    game.character(game.anna, Lore=2), game.character(name="Sage", npc=True, Lore=3, Poisons=9)
    game.text(skills=["Poisons"], hidden=True)
    before = [game.anna.list(path) for path in ("log/", "skills/", "characters/", "texts/")]
    merge(game, "Poisons")
    assert [game.anna.list(path) for path in ("log/", "skills/", "characters/", "texts/")] == before
    guess = game.bert.post("characters/", name="Odo", skills=[{"name": "Poisons", "score": 1}])
    assert guess["skills"][0]["name"] == "Poisons"


def test_the_gm_is_warned_that_merging_into_a_secret_skill_shows_its_name(game):
    game.character(game.anna, Herbs=2), game.text(skills=["Poisons"], hidden=True)
    assert "Players have not met Poisons" in " ".join(merge(game, "Herbs", "Poisons")["effects"])
    assert game.anna.list("log/")[0]["summary"] == "gm merged two skills. Both are now Poisons."


def test_only_a_gm_merges_and_only_two_skills_of_this_campaign(game):
    game.character(game.anna, Lore=2, Lroe=1)
    lore, typo = ids(game).values()
    game.anna.post(f"skills/{typo}/merge/", 403, into=lore)
    assert [list(game.gm.post(f"skills/{typo}/merge/", 400, into=pk)) for pk in (typo, 999_999)] == [["into"]] * 2
    merge(game)
    game.gm.post(f"skills/{typo}/merge/", 404, into=lore)


def test_the_page_merges_only_what_it_has_previewed(game):
    ilse = game.character(game.anna, Lore=2, Lroe=1)
    preview = form_at(game.gm, "skills/merge/").fail(409, skill=ids(game)["Lroe"], into=ids(game)["Lore"])
    assert "Ilse has Lroe 1 and Lore 2, and will have Lore 2." in preview.html
    learn(game, ilse, "Lroe")
    again = preview.fail(409)
    assert ("will have Lore 3" in again.html, len(ids(game))) == (True, 2)
    again.save()
    assert line_of(game, ilse) == (3, 1)


def test_a_sheet_that_was_open_during_a_merge_does_not_split_the_skill_again(game):
    ilse = game.character(game.anna, Lore=2, Lroe=1)
    form = form_at(game.anna, f"characters/{ilse}/edit/")
    merge(game)
    refused = form.fail(skills_score=["3", "1"])
    assert "Empty the name Lroe" in refused.complaints
    refused.save(skills_name=["Lore", ""])
    assert line_of(game, ilse) == (3, 0)


@pytest.mark.parametrize("seed", range(6))
def test_after_any_play_and_merging_the_whole_log_can_be_undone(game, seed):
    chance, names = random.Random(seed), ["Lore", "Lroe", "Tales"]
    pupils = [game.character(game.anna, downtime=500, Lore=3), game.character(game.bert, "Odo", downtime=500, Tales=2)]
    sage = game.character(name="Sage", npc=True, **dict.fromkeys(names, 50))
    offers = [game.gm.post("lessons/", teacher=sage, skill=x, die=20, count=None, cost=1)["id"] for x in names]
    text = game.text(skills=names, points=10, cost=1)

    def standing():
        return [
            each for each in game.gm.list("log/") if each["kind"] in ("study", "lesson", "edit") and not each["voided"]
        ]

    for step in range(1, 41):
        pupil, skill, deed = chance.choice(pupils), chance.choice(names), chance.random()
        if deed < 0.35:
            game.gm.call("post", f"{text}study/", {"character": pupil, "skill": skill})
        elif deed < 0.7:
            faces = [1, chance.choice([1, 20])]
            game.gm.call("post", f"lessons/{chance.choice(offers)}/attend/", {"character": pupil, "dice": faces})
        elif deed < 0.85:
            write(game, pupil, skill, **chance.choice([{"score": chance.randint(0, 6)}, {"remove": True}]))
        elif entries := standing()[:4]:
            game.void(chance.choice(entries), cascade=True)
        if step % 20 == 0:
            chance.shuffle(names)
            merge(game, names.pop(), names[0])
    for entry in standing():
        game.void(entry)
    assert [game.sheet(each)["downtime"] for each in pupils] == [500, 500]
    assert all(game.skill(each, names[0])["score"] <= 3 for each in pupils)
    assert list(disagreements(Campaign.objects.get(pk=game.id))) == []


def test_a_reward_that_was_given_in_the_skill_that_goes_is_kept_until_it_is_undone(game):
    ilse, project = game.character(game.anna, Lore=5), game.project(method="steady", cost=1)
    game.gm.post(f"{project}discoveries/", at=1, title="A key", gives=[{"skill": "Lroe", "amount": "2"}])
    roll = game.anna.post(f"{project}attempts/", character=ilse)
    merge(game)
    assert line_of(game, ilse)[0] == 7
    game.void(roll)
    assert line_of(game, ilse) == (5, 0)
