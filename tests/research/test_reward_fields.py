"""The fields in which a GM types a reward's amount."""

import pytest

from tests.forms import Form, form_at
from tests.markup import words


def typed(kind, amount):
    return {"gives-0-kind": kind, "gives-0-skill": "Lore", "gives-0-amount": amount, "heading": "The end", "at": 1}


@pytest.mark.parametrize(
    ("kind", "amount", "stored", "said"),
    [
        ("tab", "2d6x10 gp", {"tab": "2d6x10 gp"}, "Pays 20 to 120 gp."),
        ("cost", "1d4+1 SAN", {"tab": "-(1d4+1) SAN"}, "Costs 2 to 5 SAN."),
        ("cost", "-5 gp 3 sp", {"tab": "-5 gp 3 sp"}, "Costs 5 gp and 3 sp."),
        ("skill", "1d3", {"skill": "Lore", "amount": "1d3"}, "Raises it by 1 to 3."),
        ("loss", "1d4+1", {"skill": "Lore", "amount": "-(1d4+1)"}, "Lowers it by 2 to 5."),
    ],
)
def test_a_reward_pays_or_costs_as_was_chosen_and_says_so(game, kind, amount, stored, said):
    project, asked = game.project(), {"field": "gives-0-amount", **typed(kind, amount)}
    assert game.gm.browser().get("/reward/", asked).text == said
    form_at(game.gm, f"{project}discoveries/new/").save(**typed(kind, amount))
    [discovery] = game.gm.get(project)["discoveries"]
    assert discovery["gives"] == [stored]
    again = form_at(game.gm, f"{project}discoveries/{discovery['id']}/edit/")
    assert (again.values["gives-0-kind"], again.values["gives-0-amount"]) == (kind, amount.removeprefix("-"))
    assert said in again.html


def test_a_minus_is_refused_where_pay_was_chosen(game):
    form = form_at(game.gm, f"{game.project()}discoveries/new/").fail(**typed("tab", "-5 gp"))
    assert "Leave out the minus" in form.complaints
    assert (form.values["gives-0-kind"], form.values["gives-0-amount"]) == ("tab", "-5 gp")


def test_a_bare_minus_from_a_program_survives_the_form_untouched(game):
    project = game.project()
    made = game.gm.post(f"{project}discoveries/", at=1, title="A", gives=[{"tab": "-1d4+1 SAN"}])
    form = form_at(game.gm, f"{project}discoveries/{made['id']}/edit/")
    assert "Costs 0 to 3 SAN." in form.html
    form.save(heading="B")
    assert game.gm.get(project)["discoveries"][0]["gives"] == [{"tab": "-1d4+1 SAN"}]


def test_without_a_script_a_button_says_back_and_saves_nothing(game):
    project = game.project()
    form = form_at(game.gm, f"{project}discoveries/new/")
    page = form.send(say_back="yes", **{"gives-0-kind": "cost", "gives-0-amount": "1d10 SAN"})
    checked = Form(form.client, form.url, page)
    assert ("Costs 1 to 10 SAN." in words(checked.html), checked.complaints) == (True, "")
    assert game.gm.get(project)["discoveries"] == []
    checked.save(heading="The end", at=1)
    assert game.gm.get(project)["discoveries"][0]["gives"] == [{"tab": "-1d10 SAN"}]


@pytest.mark.parametrize("toll", ["1d10 SAN", "-1d10 SAN"])
def test_a_forbidden_tomes_toll_takes_sanity(game, toll):
    form_at(game.gm, "projects/ready/?start=forbidden").save(project_title="The King", toll=toll)
    [project] = game.gm.list("projects/")
    assert {"tab": "-1d10 SAN"} in game.gm.get(f"projects/{project['id']}/")["discoveries"][0]["gives"]


def test_a_toll_that_is_not_read_is_refused_without_a_rewards_number(game):
    refused = form_at(game.gm, "projects/ready/?start=forbidden").fail(project_title="The King", toll="1/1d6 SAN")
    assert ("a row for each" in refused.complaints, "Reward 2" in refused.complaints) == (True, False)


def test_a_reward_in_several_units_goes_on_the_tab_in_each_and_is_undone_with_its_roll(week):
    project = week.project(method="steady", cost=0)
    week.gm.post(f"{project}discoveries/", at=1, title="A purse", gives=[{"tab": "5gp 3sp"}])
    roll = week.anna.post(f"{project}attempts/", character=week.ilse)
    assert week.tab() == {"gp": 5, "sp": 3}
    week.void(roll)
    assert week.tab() == {}
