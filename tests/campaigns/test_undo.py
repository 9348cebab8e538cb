import pytest

from tests.cast import id_of
from tests.markup import words


@pytest.fixture
def ilse(game):
    return game.character(game.anna, downtime=100, Lore=2)


def study(game, text, character, face, **more):
    return game.gm.post(f"{text}study/", character=character, dice=[face], **more)


def refusal(game, entry, **options):
    return game.gm.refused(f"log/{entry['id']}/void/", **options)


def test_a_voided_roll_is_taken_back_and_stays_in_the_log_with_who_and_why(game, ilse):
    before = game.sheet(ilse)
    entry = study(game, game.text(), ilse, 1)
    game.anna.post(f"log/{entry['id']}/void/", 403)
    void = game.void(entry, reason="Wrong book")
    assert (game.sheet(ilse), void["voids"]) == (before, [entry["id"]])
    assert game.bert.get(f"log/{entry['id']}/") == entry | {
        "voided": True,
        "voided_by": "gm",
        "void_reason": "Wrong book",
    }
    assert refusal(game, entry) == "already_voided"


def test_a_void_and_a_record_cannot_be_voided(game, ilse):
    game.void(game.gm.post("checks/", character=ilse, skill="Lore"))
    for kind in ("void", "character"):
        game.gm.post(f"log/{game.gm.list('log/', kind=kind)[0]['id']}/void/", 400)


def test_voiding_gives_back_a_texts_point(game, ilse):
    path = f"{game.text(points=1)}study/"
    game.void(game.gm.post(path, character=ilse))
    game.gm.post(path, character=ilse)
    assert game.skill(ilse)["score"] == 3


def test_voiding_a_lesson_gives_back_momentum_both_balances_and_the_lesson(game, ilse):
    odo = game.character(Lore=6)
    lesson = f"lessons/{game.gm.post('lessons/', teacher=odo, student=ilse, skill='Lore', die=8, count=2)['id']}/"
    game.gm.post(f"{lesson}attend/", dice=[1, 8])
    before = game.gm.list("characters/"), game.gm.get(lesson)
    game.void(game.gm.post(f"{lesson}attend/", dice=[1, 3]))
    assert (game.gm.list("characters/"), game.gm.get(lesson)) == before


def test_only_the_same_students_same_skill_stands_in_the_way(game, ilse):
    text = game.text(skills=["Lore", "Heal"], cost=1)
    first = study(game, text, ilse, 1, skill="Lore")
    study(game, text, ilse, 1, skill="Heal")
    study(game, text, game.character(), 1, skill="Lore")
    game.gm.post("checks/", character=ilse, skill="Lore")
    later = study(game, text, ilse, 4, skill="Lore")
    assert refusal(game, first) == "not_latest"
    game.void(later)
    game.void(first)
    assert (game.skill(ilse)["score"], game.skill(ilse, "Heal")["score"]) == (2, 1)


def test_a_cascade_shows_and_then_voids_later_study_and_edits(game, ilse):
    text, before = game.text(die=12), game.sheet(ilse)
    first = study(game, text, ilse, 1)
    game.anna.patch(f"characters/{ilse}/", skills=[{"name": "Lore", "score": 9}])
    edit = game.gm.list("log/")[0]
    last = study(game, text, ilse, 9)
    later = [last["id"], edit["id"]]
    assert game.gm.post(f"log/{first['id']}/void/", 409)["later"] == later
    assert [entry["id"] for entry in game.gm.list(f"log/{first['id']}/void/")] == later
    game.anna.get(f"log/{first['id']}/void/", 403)
    assert set(game.void(first, cascade=True)["voids"]) == {first["id"], *later}
    assert game.sheet(ilse) == before


def test_voiding_an_advance_takes_back_the_clock_and_what_each_really_gained(game, ilse):
    game.gm.patch("", downtime_cap=103)
    odo = game.character(downtime=0)
    advance = game.gm.post("advance/", amount=10)
    latecomer = game.character(downtime=4)
    game.gm.post("downtime/", characters=[odo], amount=1)
    game.void(advance)
    assert [game.sheet(each)["downtime"] for each in (ilse, odo, latecomer)] == [100, 1, 4]
    assert game.gm.get("")["today"] == 0


@pytest.mark.parametrize("path", ["advance/", "downtime/"])
def test_time_that_has_been_spent_cannot_be_voided_even_by_cascade(game, ilse, path):
    odo = game.character(downtime=0)
    given = game.gm.post(path, characters=[ilse, odo], amount=30)
    spent = study(game, game.text(), odo, 4)
    assert refusal(game, given) == refusal(game, given, cascade=True) == "no_downtime"
    assert game.sheet(ilse)["downtime"] == 130
    game.void(spent)
    game.void(given)
    assert [game.sheet(each)["downtime"] for each in (ilse, odo)] == [100, 0]


def test_a_refund_is_what_was_paid_whatever_the_cost_is_now(game, ilse):
    text = game.text(cost=7)
    entry = study(game, text, ilse, 4)
    game.gm.patch(text, cost=50)
    game.void(entry)
    assert game.sheet(ilse)["downtime"] == 100


def test_the_voiding_of_a_secret_is_a_secret(game, ilse):
    sage = game.character(npc=True)
    seen = game.anna.list("log/")
    game.void(study(game, game.text(hidden=True), ilse, 1))
    game.gm.patch(f"characters/{sage}/", intelligence=3)
    game.void(game.gm.list("log/")[0])
    assert game.anna.list("log/") == seen


def test_a_long_cascade_is_listed_in_pages_that_miss_nothing(game, monkeypatch):
    monkeypatch.setattr("campaigns.api.log.CASCADE_PAGE", 2)
    ilse, project = game.character(), game.project(method="tally")
    first, *later = (game.roll(project, ilse, 20)["id"] for _ in range(5))
    page = game.gm.get(f"log/{first}/void/")
    last = game.gm.api.get(page["next"]).json()
    assert [[entry["id"] for entry in each["results"]] for each in (page, last)] == [later[:1:-1], later[1::-1]]
    assert last["next"] is None


def preview(game, entry):
    """What the page and the API say stands in the way. The page then has no form to send."""
    page = game.gm.browser().get(game.gm.page(f"log/{entry['id']}/void/"))
    reply = game.gm.get(f"log/{entry['id']}/void/")
    assert [each["id"] for each in page.context["extra"].get("in_the_way", ())] == reply["in_the_way"]
    assert ('name="reason"' in page.text) == (reply["refusal"] is None)
    assert all(f"log/{pk}/void/" in page.text for pk in reply["in_the_way"])
    return reply["in_the_way"]


def test_an_undo_of_spent_time_names_just_the_rolls_that_are_in_the_way(game):
    ilse, project = game.character(game.anna, downtime=8), game.project(cost=4)
    grant = game.gm.post("downtime/", characters=[ilse], amount=7)
    assert preview(game, grant) == []
    _, second, third = (game.roll(project, ilse, 1) for _ in range(3))
    assert preview(game, grant) == [third["id"]]
    refused = game.void(grant, expect=409, cascade=True)
    assert (refused["code"], refused["in_the_way"]) == ("no_downtime", [third["id"]])
    assert refused["detail"].endswith("Undo this first: Ilse worked on “The Codex”.")
    spent = game.anna.post("downtime/", characters=[ilse], amount=-3)
    assert preview(game, grant) == [spent["id"], third["id"]]
    for each in (spent, third):
        game.void(each)
    game.void(grant)
    assert not game.gm.get(f"log/{second['id']}/")["voided"]


def test_an_undo_of_time_that_several_have_spent_names_all_their_spending_at_once(game):
    party = [game.character(game.anna, name=name, downtime=0) for name in ("Ilse", "Odo", "Pip", "Wren")]
    advance = game.gm.post("advance/", amount=7)
    spends = [game.anna.post("downtime/", characters=[each], amount=-3) for each in party[:3]][::-1]
    assert preview(game, advance) == [each["id"] for each in spends]
    assert "of this downtime. So have 2 others." in game.void(advance, expect=409)["detail"]
    for each in spends:
        game.void(each)
    game.void(advance)


@pytest.mark.parametrize(("limit", "more"), [("none", set()), ("fixed", {"attempts used"})])
def test_the_preview_of_undoing_rent_counts_no_progress(game, ilse, limit, more):
    game.project(method="steady", endless=True, every=7, whole_party=True, fee="7 gp", limit=limit)
    advance = game.gm.post("advance/", amount=7)
    effects = game.gm.browser().get(game.gm.page(f"log/{advance['id']}/void/")).context["extra"]["effects"]
    assert {each["figure"] for each in effects} == {"tab", "downtime", "the clock", *more}


def test_a_roll_is_not_in_the_way_if_undoing_an_earlier_spend_is_enough(game):
    ilse, project = game.character(game.anna, downtime=5), game.project(cost=1)
    grant = game.gm.post("downtime/", characters=[ilse], amount=7)
    spent = game.anna.post("downtime/", characters=[ilse], amount=-9)
    game.roll(project, ilse, 1)
    assert preview(game, grant) == [spent["id"]]
    game.void(spent)
    game.void(grant)


def test_what_is_in_the_way_may_be_older_than_the_entry(game):
    ilse = game.character(game.anna, downtime=0)
    first = game.gm.post("downtime/", characters=[ilse], amount=5)
    spent = game.anna.post("downtime/", characters=[ilse], amount=-5)
    second = game.gm.post("downtime/", characters=[ilse], amount=5)
    game.void(first)
    assert preview(game, second) == [spent["id"]]


def test_an_undo_of_time_set_aside_names_the_roll_that_used_it(game):
    game.gm.patch("", downtime_cap=0)
    ilse, project = game.character(game.anna, downtime=0), game.project(cost=7)
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(project))
    advance = game.gm.post("advance/", amount=7)
    roll = game.roll(project, ilse, 1)
    assert preview(game, advance) == [roll["id"]]


def test_an_entry_that_is_undone_or_only_a_record_is_offered_no_button(game, ilse):
    [grant] = game.gm.list("log/", kind="grant")
    for entry in (game.void(grant), grant):
        assert 'name="reason"' not in game.gm.browser().get(game.gm.page(f"log/{entry['id']}/void/")).text


def test_with_a_calendar_a_preview_gives_readings_of_the_clock_as_dates(game):
    game.gm.patch("", calendar={"date": "1925-01-15"})
    game.gm.patch(f"characters/{game.character(game.anna)}/", away=True, away_until=3)
    advance = game.gm.post("advance/", amount=7)
    said = words(game.gm.browser().get(game.gm.page(f"log/{advance['id']}/void/")).text)
    assert "The clock 22 January 1925 15 January 1925" in said
    assert "Day of return none 18 January 1925" in said
