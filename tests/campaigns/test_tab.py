import pytest

from campaigns.models import TabLine
from campaigns.rules.amounts import fee_amounts
from campaigns.rules.dice import SYSTEM_RANDOM


def pay(week, *fees):
    return [week.anna.post(f"{week.slog(cost=0, fee=fee)}attempts/", character=week.ilse) for fee in fees][-1]


@pytest.mark.parametrize(
    ("fee", "unit", "mean"),
    [
        ("25 gp", "gp", 25),
        (" 25gp ", "gp", 25),
        ("1,000 gp", "gp", 1000),
        ("1,234,567.89 gold pieces", "gold pieces", 1234567.89),
        ("0.5 sp", "sp", 0.5),
        (".25 sp", "sp", 0.25),
        ("$5", "$", 5),
        ("£1,200.50", "£", 1200.5),
        ("5 €", "€", 5),
        ("3 doses", "doses", 3),
        ("7 золотых", "золотых", 7),
        ("2d6 SAN", "SAN", 7),
        ("D4 + 1 SAN", "SAN", 3.5),
        ("9d100-1d4 cp", "cp", 452),
    ],
)
def test_an_amount_and_a_unit_is_read_as_one(fee, unit, mean):
    [amount] = fee_amounts(fee)
    assert (amount.unit, amount.mean, amount.counted) == (unit, round(100 * mean), False)


@pytest.mark.parametrize(
    "fee",
    ["a bottle of brandy", "25", "2d6", "-5 gp", "10-20 gp", "25 gp/day", "0.125 gp", "11d6 gp", "1d101 gp", "1d0 gp"],
)
def test_any_other_fee_is_one_of_itself(fee):
    assert [(each.unit, each.roll()) for each in fee_amounts(fee)] == [(fee, (100, []))]


def test_the_tab_is_exact_matches_units_in_any_case_and_leaves_out_zeros(week):
    pay(week, "0.1 gp", "0.2 GP", "0 sp", "A favour", "a FAVOUR", "")
    assert week.anna.get(week.ILSE)["tab"] == [{"unit": "gp", "amount": -0.3}, {"unit": "A favour", "amount": -2}]
    assert "0.3 gp and 2 × A favour" in week.bert.get("recap/")["markdown"]


def test_a_fee_in_several_units_goes_on_the_tab_in_each_and_is_undone_whole(week):
    roll = pay(week, "5gp 3sp")
    assert week.tab() == {"gp": -5, "sp": -3}
    week.void(roll)
    assert week.tab() == {}


def test_a_unit_is_the_same_with_a_full_stop_and_in_the_plural(week):
    pay(week, "2 torches", "1 Torch.", "1 gp", "2 g.p.")
    assert week.tab() == {"torches": -3, "gp": -3}


def test_lines_that_are_already_on_a_tab_in_one_unit_are_shown_and_settled_as_one(week):
    for unit, hundredths in (("gp", -500), ("gp.", -200), ("dose", 100), ("doses", -100)):
        TabLine.objects.create(character_id=week.ilse, unit=unit, hundredths=hundredths)
    assert week.tab() == {"gp": -7}
    assert "owes 7 gp" in week.anna.post(f"{week.ILSE}settle/")["summary"]
    assert not TabLine.objects.exclude(hundredths=0)


def test_the_server_rolls_a_fees_dice_and_shows_them_apart_from_the_rolls(week, monkeypatch):
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", max)
    roll = week.roll(week.project(cost=0, fee="2d6+1 SAN"), week.ilse, 3)
    assert ([die["face"] for die in roll["dice"]], week.tab()) == ([3], {"SAN": -13})
    assert "13 SAN (rolled 6, 6)" in roll["summary"]
    pay(week, "1d4-9 SAN")
    assert week.tab() == {"SAN": -13}


def test_a_player_character_who_teaches_earns_the_fee_and_an_npc_has_no_tab(week):
    npc = week.character(name="Pellam", npc=True, Lore=5)
    for teacher, student in ((week.odo, week.ilse), (npc, week.ilse), (week.odo, npc)):
        week.gm.post(f"{week.offer(teacher=teacher, cost=0, fee='5 gp')}attend/", character=student)
    assert (week.tab(), week.tab(week.odo), "tab" in week.sheet(npc)) == ({"gp": -10}, {"gp": 10}, False)


def test_settling_clears_the_tab_once_and_can_be_undone(week):
    pay(week, "25 gp", "a candle")
    week.bert.post(f"{week.ILSE}settle/", expect=403)
    entry = week.anna.post(f"{week.ILSE}settle/")
    assert ("owes 25 gp and a candle" in entry["summary"], week.tab()) == (True, {})
    assert week.anna.refused(f"{week.ILSE}settle/") == "nothing_owed"
    pay(week, "1 gp")
    assert "26 gp owed" in week.gm.browser().get(week.gm.page(f"log/{entry['id']}/void/")).text
    week.void(entry)
    assert week.tab() == {"gp": -26, "a candle": -1}


def test_voiding_a_roll_that_was_settled_gives_the_fee_back(week):
    roll = pay(week, "25 gp")
    week.anna.post(f"{week.ILSE}settle/")
    week.void(roll)
    assert week.tab() == {"gp": 25}


def test_where_the_gm_keeps_the_sheets_only_gms_settle(week):
    pay(week, "25 gp")
    week.gm.patch("", sheet_control="gm")
    week.anna.post(f"{week.ILSE}settle/", expect=403)
    week.gm.post(f"{week.ILSE}settle/")
    assert len(week.anna.list("log/", kind="settle")) == 1
