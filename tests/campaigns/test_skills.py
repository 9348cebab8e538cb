import pytest

from campaigns.models import Campaign
from tests.forms import form_at
from tests.replay import disagreements


def skills(person):
    return {each["name"]: each.get("id") for each in person.list("skills/")}


def rename(game, old, new, expect=200):
    return game.gm.patch(f"skills/{skills(game.gm)[old]}/", expect, name=new)


def said(form, **typed):
    return form.client.get(form.save(**typed).url).content.decode()


@pytest.fixture
def game(game):
    """Ilse has momentum 1 in Lore."""
    game.ilse, teacher = game.character(game.anna, Lore=2), game.character(game.bert, "Odo", Lore=6)
    game.offer = f"lessons/{game.bert.post('lessons/', teacher=teacher, skill='Lore', die=6, count=None)['id']}/"
    game.lesson = game.gm.post(f"{game.offer}attend/", character=game.ilse, dice=[1, 6])
    return game


@pytest.mark.parametrize("name", ["LORE", "Old Tales"])
def test_a_new_name_shows_everywhere_and_keeps_momentum_readings_and_undo(game, name):
    text, project, other = game.text(points=1), game.project(skills=["lore"]), game.character(game.anna, "Uli")
    study = game.gm.post(f"{text}study/", character=other)
    assert rename(game, "Lore", name)["name"] == name
    anna = game.anna
    assert anna.get(text)["skills"] == anna.get(project)["skills"] == [anna.get(game.offer)["skill"]] == [name]
    assert game.skill(game.ilse, name)["momentum"] == 1
    assert anna.refused(f"{text}study/", character=other, skill=name.lower()) == "text_exhausted"
    assert anna.list("log/")[0]["summary"] == f"gm renamed a skill. It is now called {name}."
    assert "Lore" not in str(anna.list("log/"))
    game.void(study), game.void(game.lesson)
    assert (game.skill(game.ilse, name)["momentum"], game.skill(other, name)["score"]) == (0, 0)
    assert list(disagreements(Campaign.objects.get(pk=game.id))) == []


@pytest.mark.parametrize("name", ["ARCANA", " ", "x" * 81])
def test_another_skills_name_or_no_name_is_refused(game, name):
    game.text(skills=["Arcana"])
    assert list(rename(game, "Lore", name, 400)) == ["name"]


def test_only_a_gm_renames_and_a_repeat_logs_nothing(game):
    game.anna.patch(f"skills/{skills(game.gm)['Lore']}/", 403, name="Tales")
    rename(game, "Lore", "Tales"), rename(game, "Tales", "Tales")
    assert len(game.gm.list("log/", kind="rename")) == 1


def test_a_secret_skill_is_not_listed_and_its_renaming_is_not_told(game):
    text = game.text(skills=["Poisons"])
    rename(game, "Poisons", "Venoms")
    game.gm.patch(text, hidden=True)
    rename(game, "Venoms", "Antidotes")
    assert (list(skills(game.anna)), list(skills(game.gm))) == (["Lore"], ["Antidotes", "Lore"])
    assert [each["summary"] for each in game.anna.list("log/", kind="rename")] == ["gm renamed a skill."]


def test_renaming_replaces_the_spelling_of_a_players_guess(game):
    game.text(skills=["Poisons"], hidden=True)
    game.anna.patch(f"characters/{game.ilse}/", skills=[{"name": "POISONS", "score": 1}])
    assert "POISONS" in skills(game.anna)
    rename(game, "Poisons", "Poisons")
    assert "Poisons" in skills(game.anna)


def test_other_endpoints_and_new_things_take_any_capitals_without_renaming(game):
    game.gm.patch(game.text(), skills=["LORE"])
    game.gm.patch(f"characters/{game.ilse}/", skills=[{"name": "lore", "score": 3}])
    form_at(game.gm, "texts/new/").save(text_title="Notes", skills="lore")
    assert list(skills(game.gm)) == ["Lore"]


def test_the_gm_renames_on_a_page(game):
    assert "The skill is now called Tales." in said(form_at(game.gm, "skills/rename/"), name="Tales")
    assert game.skill(game.ilse, "Tales")["momentum"] == 1


@pytest.mark.parametrize("field", ["sheet", "text", "offer", "skills", "secondary_skills"])
def test_a_gm_who_corrects_capitals_in_a_form_renames_the_skill(game, field):
    path, name = {
        "sheet": (f"characters/{game.ilse}/", "skills_name"),
        "text": (game.text(), "skills"),
        "offer": (game.offer, "skill"),
    }.get(field) or (game.project(method="falling_dc", limit="skill", **{field: ["Lore"]}), field)
    assert "The skill is now called LORE." in said(form_at(game.gm, f"{path}edit/"), **{name: "LORE"})
    assert game.skill(game.ilse, "LORE")["momentum"] == 1


def test_a_player_who_corrects_capitals_is_told_that_the_gm_can(game):
    sheet = said(form_at(game.anna, f"characters/{game.ilse}/edit/"), skills_name="LORE", skills_score="3")
    offer = said(form_at(game.bert, f"{game.offer}edit/"), skill="LORE")
    assert all("Only the GM can change the capitals of Lore" in page for page in (sheet, offer))
    assert game.skill(game.ilse)["score"] == 3


def test_a_sheet_asks_before_a_new_name_drops_momentum(game):
    asked = form_at(game.anna, f"characters/{game.ilse}/edit/").fail(409, skills_name="Tales")
    assert "loses 1 momentum in it. To change only its name, ask the GM" in asked.html
    assert game.skill(game.ilse)["momentum"] == 1
    asked.save()
    assert [line["name"] for line in game.sheet(game.ilse)["skills"]] == ["Tales"]


def test_a_former_name_finds_the_skill_wherever_a_skill_is_named(game):
    text = game.text(skills=["Lore", "Runes"])
    rename(game, "Lore", "Tales")
    anna, ilse = game.anna, game.ilse
    anna.patch(f"characters/{ilse}/", skills=[{"name": "lore", "score": 3}])
    assert "Tales" in anna.post(f"{text}study/", character=ilse, skill="Lore")["summary"]
    assert "check of Tales" in anna.post("checks/", character=ilse, skill="Lore")["summary"]
    anna.post("lessons/", teacher=ilse, skill="Lore", die=6)
    game.text(skills=["Lore"]), game.project(skills=["Lore"])
    assert list(skills(game.gm)) == ["Runes", "Tales"]


@pytest.mark.parametrize(("typed", "score"), [({"skills_score": "4"}, 4), ({"name": "Ilsa"}, 2)])
def test_a_sheet_that_was_open_during_a_renaming_saves_the_one_skill(game, typed, score):
    form = form_at(game.anna, f"characters/{game.ilse}/edit/")
    rename(game, "Lore", "Tales")
    form.save(**typed)
    assert game.sheet(game.ilse)["skills"] == [{"name": "Tales", "score": score, "ranks": 0, "momentum": 1}]


def test_capitals_corrected_in_an_old_form_do_not_take_a_renaming_back(game):
    form = form_at(game.gm, f"characters/{game.ilse}/edit/")
    rename(game, "Lore", "Tales")
    form.save(skills_name="LORE")
    assert list(skills(game.gm)) == ["Tales"]


def test_a_form_says_so_before_it_saves_a_former_name_as_the_present_one(game):
    rename(game, "Lore", "Tales")
    text = form_at(game.gm, "texts/new/").fail(409, text_title="Notes", skills="Lore")
    sheet = form_at(game.bert, "characters/new/").fail(409, name="Uli", skills_name="Lore", skills_score="1")
    for form in (text, sheet):
        assert "Lore is now called Tales" in form.html
        form.save()
    both = form_at(game.anna, f"characters/{game.ilse}/edit/").fail(skills_name=["Tales", "Lore"])
    assert "which has a line already" in both.complaints
    assert list(skills(game.gm)) == ["Tales"]


def test_a_former_name_tells_a_player_nothing_of_secret_skills(game):
    rename(game, "Lore", "Tales")
    game.text(skills=["Hexes"], hidden=True)
    rename(game, "Hexes", "Lore")
    text = game.text(skills=["Herbs"])
    rename(game, "Herbs", "Simples"), game.gm.patch(text, hidden=True), rename(game, "Simples", "Poisons")
    guesses = [{"name": name, "score": 1} for name in ("Lore", "Herbs", "Hexes")]
    saved = game.anna.patch(f"characters/{game.ilse}/", skills=guesses)["skills"]
    assert [line["name"] for line in saved] == ["Herbs", "Hexes", "Tales"]


def test_a_skill_that_nothing_uses_gives_up_its_name(game):
    for line in ({"score": 9}, {"remove": True}):
        game.anna.patch(f"characters/{game.ilse}/", skills=[{"name": "Tales", **line}])
    rename(game, "Lore", "Tales")
    assert game.sheet(game.ilse)["skills"] == [{"name": "Tales", "score": 2, "ranks": 0, "momentum": 1}]
    assert list(skills(game.gm)) == ["Tales"]
    assert list(disagreements(Campaign.objects.get(pk=game.id))) == []
