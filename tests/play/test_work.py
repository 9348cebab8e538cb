from tests.cast import id_of


def keep_at(person, character, expect=201, **work):
    return person.post(f"characters/{character}/keep-at/", expect=expect, **work)


def test_the_cap_sets_time_aside_for_automatic_work(game):
    game.gm.patch("", downtime_cap=10)
    ilse, project = game.character(game.anna, downtime=0), game.project(cost=14, fee="2.5 gp")
    keep_at(game.anna, ilse, project=id_of(project), auto=True)
    advance = game.gm.post("advance/", amount=30)
    sheet = game.sheet(ilse)
    assert (sheet["downtime"], sheet["set_aside"], sheet["tab"]) == (2, 0, [{"unit": "gp", "amount": -5}])
    assert [each["auto"] for each in game.anna.list("log/", kind="attempt")] == [True, True]
    assert game.gm.refused(f"log/{advance['id']}/void/") == "not_latest"
    game.void(advance, cascade=True)
    sheet = game.sheet(ilse)
    assert (sheet["downtime"], sheet["set_aside"], sheet["tab"], sheet["work"]["auto"]) == (0, 0, [], True)


def test_without_auto_one_roll_is_set_aside_and_ready(game):
    game.gm.patch("", downtime_cap=10)
    ilse, project = game.character(game.anna, downtime=0), game.project(cost=14)
    keep_at(game.anna, ilse, project=id_of(project))
    game.gm.post("advance/", amount=30)
    sheet = game.sheet(ilse)
    assert (sheet["downtime"], sheet["set_aside"], sheet["work"]["ready"]) == (10, 14, True)
    game.anna.post(f"{project}attempts/", character=ilse)
    assert (game.sheet(ilse)["downtime"], game.sheet(ilse)["set_aside"]) == (10, 0)


def test_a_plan_ends_at_the_score_wanted_and_undo_brings_it_back(game):
    ilse = game.character(game.anna, downtime=0)
    game.text(points=2, cost=3), game.text(points=5, cost=4)
    keep_at(game.anna, ilse, skill="lore", wanted=3, auto=True)
    game.gm.post("downtime/", characters=[ilse], amount=20)
    assert (game.skill(ilse)["score"], game.sheet(ilse)["downtime"], game.sheet(ilse)["work"]) == (3, 10, None)
    ended, last, *_ = game.anna.list("log/")
    assert ended["summary"] == "Ilse is done with reading Lore up to 3. Lore has reached 3."
    game.void(last)
    assert game.sheet(ilse)["work"]["wanted"] == 3


def test_a_higher_cost_turns_automatic_rolls_off(game):
    ilse, text = game.character(game.anna, downtime=0), game.text(cost=5)
    keep_at(game.anna, ilse, text=id_of(text), auto=True)
    game.gm.patch(text, cost=6)
    game.gm.post("advance/", amount=30)
    assert (game.sheet(ilse)["work"]["auto"], game.sheet(ilse)["downtime"]) == (False, 30)


def test_a_request_needs_the_gm_until_it_is_answered(game):
    ilse = game.character(game.anna)
    asked = game.anna.post("requests/", character=ilse, text="A spell of my own?")
    assert [need["kind"] for need in game.gm.list("needs/")] == ["request"]
    game.gm.post(f"requests/{asked['id']}/answer/", text="Yes.")
    assert (game.gm.list("needs/"), game.bert.list("requests/"), game.bert.list("log/", kind="answer")) == ([], [], [])
    assert game.anna.get("news/")["entries"][0]["note"] == "Yes."
