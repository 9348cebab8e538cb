import random
import re
from contextlib import suppress

import pytest

from campaigns.rules.amount_words import effect_in_words, signed, unsigned
from campaigns.rules.amounts import fee_amounts, read_amounts, read_points
from campaigns.rules.dice import SYSTEM_RANDOM
from campaigns.rules.tab_units import unit_key
from tests.work_pages import read


def reading(text):
    return [(each.unit, each.least / 100, each.most / 100) for each in read_amounts(text)]


@pytest.mark.parametrize(
    ("typed", "unit", "least", "most"),
    [
        ("4d4x5 gp", "gp", 20, 80),
        ("2D8 × 1,000 cp", "cp", 2000, 16000),
        ("10*d6 sp", "sp", 10, 60),
        ("(1d4+1) x 25 gp", "gp", 50, 125),
        ("50 + 1d6x10 gp", "gp", 60, 110),
        ("2d6xp", "xp", 2, 12),
        ("d% sp", "sp", 1, 100),
        ("2d00 sp", "sp", 2, 200),
        ("d66 credits", "credits", 11, 66),
        ("3 w20 Heller", "Heller", 3, 60),
        ("1d8 — 2 HP", "HP", -1, 6),
        ("-(1d6+2) SAN", "SAN", -8, -3),
        ("-1d6+2 SAN", "SAN", -4, 1),
        ("–(3 gp)", "gp", -3, -3),
        ("¾ sp", "sp", 0.75, 0.75),
        ("2 1/2 sp", "sp", 2.5, 2.5),
        ("12\u202f500 po", "po", 12500, 12500),
        ("1'200 Fr.", "Fr", 1200, 1200),
        ("7,25 €", "€", 7.25, 7.25),
        ("1.200,50 €", "€", 1200.5, 1200.5),
        ("$1d4x10.", "$", 10, 40),
        ("3x healing potion", "healing potion", 3, 3),
        ("1 point of sanity", "point of sanity", 1, 1),
    ],
)
def test_an_amount_is_read_as_it_is_printed(typed, unit, least, most):
    assert reading(typed) == [(unit, least, most)]


@pytest.mark.parametrize(
    ("typed", "sums"),
    [
        ("2pp 4gp", {"pp": 2, "gp": 4}),
        ("2 gold 4 silver", {"gold": 2, "silver": 4}),
        ("£1 5s 6d", {"£": 1, "s": 5, "d": 6}),
        ("1 gp, 2 sp and 3 iron nails", {"gp": 1, "sp": 2, "iron nails": 3}),
        ("1 gp + 2 sp", {"gp": 1, "sp": 2}),
        ("-1 gp 2 sp", {"gp": -1, "sp": -2}),
        ("-1 gp, -2 sp", {"gp": -1, "sp": -2}),
    ],
)
def test_an_amount_may_have_several_units(typed, sums):
    assert reading(typed) == [(unit, each, each) for unit, each in sums.items()]


UNCLEAR = (
    "5-8 gp|8–5 gp|5 to 8 gp|5 bis 8 Silber|5gp-8gp|5 or 8 gp|2.500 gp|0,500 gp|2k|2k sp|2 M gp|2 thousand gp|$2k|"
    "$2 million|2 dozen eggs|4d sp|4d|4d6kh3 gp|2d20kl|4d6 drop lowest|1d6! gp|4dF gp|0/1d4 SAN|1/2 SAN|⅓ gp|1e3 gp|"
    "5 sp/week|5 sp per week|5 sp a day|5 sp each|2nd level slot|1st|3 level 2 slots|1 gem 50 gp|5 gp and a hen|10% gp|"
    "1d4+1 x 10 gp|1d4x1d6 gp|1d6/2 gp|1d6+0.5 gp|1d6 gp x 10|(1d6 gp|1d6) gp|5 gp - 3 sp|-5 gp + 3 sp|5+ gp|--5 gp"
)


@pytest.mark.parametrize("typed", UNCLEAR.split("|"))
def test_what_is_unclear_is_refused_and_as_a_fee_is_counted(typed):
    with pytest.raises(ValueError, match=r"\w\.$"):
        read_amounts(typed)
    assert [(each.unit, each.counted) for each in fee_amounts(typed)] == [(typed, True)]


@pytest.mark.parametrize("typed", ["1/1d6 SAN", "0/1 SAN", "1D4+1 / 2D10 SAN", "-(1/d6 SAN)"])
def test_a_loss_that_depends_on_a_roll_is_refused_with_the_way_to_write_it(typed):
    with pytest.raises(ValueError, match="a row for each"):
        read_amounts(typed)


@pytest.mark.parametrize(("typed", "dice"), [("1-3", "1d3"), ("10–20", "1d11+9"), ("0-5", "1d6-1")])
def test_a_range_is_refused_with_the_dice_that_give_it(typed, dice):
    with pytest.raises(ValueError, match=re.escape(f"write {dice}.")):
        read_points(typed)


@pytest.mark.parametrize(
    "same",
    ["gp GP. g.p. gps", "dose Doses", "ruby rubies", "torch torches", "glass glasses", "bonus bonuses", "pie pies"],
)
def test_units_are_the_same_in_any_case_with_a_full_stop_and_in_a_regular_plural(same):
    assert len(set(map(unit_key, same.split()))) == 1


def test_different_units_stay_apart():
    units = ["gp", "sp", "s", "ss", "c", "cs", "gold", "gold piece", "SAN", "sane", "$", "£", "1.5 oz", "15 oz"]
    assert len(set(map(unit_key, units))) == len(units)


@pytest.mark.parametrize(
    ("typed", "stored", "said"),
    [
        ("1d10 SAN", "-1d10 SAN", "costs 1 to 10 SAN"),
        ("1d4+1 SAN", "-(1d4+1) SAN", "costs 2 to 5 SAN"),
        ("$1d4+1", "-$(1d4+1)", "costs $2 to $5"),
        ("2 gp, 1d4+1 sp", "-2 gp, 1d4+1 sp", "costs 2 gp and 2 to 5 sp"),
    ],
)
def test_a_cost_covers_all_of_what_was_typed(typed, stored, said):
    assert signed(typed, read_amounts, costs=True) == stored
    assert unsigned(stored, read_amounts) == (True, typed)
    assert effect_in_words(read_amounts(stored)) == said


def test_a_bare_minus_is_shown_as_the_cost_that_it_is():
    assert unsigned("-1d4+1 SAN", read_amounts) == (True, "1d4-1 SAN")


NUMBERS = ["1", "2", "6", "10", "20", "000", "1,000", "2.5", "½", "d6", "2d4", "d%", "W6"]
MARKS = [*"+-–x×*/().,%!$", " ", " ", " ", "d", "k", "kh", "rd", " to ", " and "]
UNITS = ["gp", "sp", "SAN", "doses"]


def random_amounts():
    rng = random.Random(24)
    for _ in range(6000):
        pieces = (rng.choice(rng.choice([NUMBERS, NUMBERS, MARKS])) for _ in range(rng.randint(1, 4)))
        text = f"{''.join(pieces)} {rng.choice(UNITS)}" + rng.choice(["", "", f" {rng.choice(NUMBERS)} cp"])
        with suppress(ValueError):
            yield text, read_amounts(text)


def test_nothing_of_a_number_ends_in_a_unit():
    read = list(random_amounts())
    assert len(read) > 1000
    assert [text for text, amounts in read if not {each.unit for each in amounts} <= {*UNITS, "cp", "$"}] == []


@pytest.mark.parametrize("face", [min, max])
def test_what_is_rolled_is_within_what_is_said_back(monkeypatch, face):
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", face)
    assert all(each.least <= each.roll()[0] <= each.most for _, amounts in random_amounts() for each in amounts)


def test_any_amount_keeps_its_value_through_a_form():
    for text, amounts in random_amounts():
        costs, typed = unsigned(text, read_amounts)
        assert read_amounts(signed(typed, read_amounts, costs=costs)) == amounts, text


def test_cents_are_written_after_their_number_and_add_up_however_they_were_typed(week):
    for fee in ("¢50", "50¢", "50 ¢"):
        week.roll(week.slog(cost=0, fee=fee), week.ilse)
    assert "Owes 150¢" in read(week.gm)
    assert effect_in_words(read_amounts("2d6¢")) == "pays 2 to 12¢"
