"""Tables of outcomes, pasted as they are printed."""

import pytest

from research.rules.printed_tables import read_printed
from research.rules.rows import MOST_ROWS
from tests.forms import Form, form_at
from tests.research.outcome_tables import CAROUSING, table


def read(text):
    return [(row["from"], row["text"]) for row in read_printed(text).rows]


@pytest.mark.parametrize(
    "text",
    [
        "01–10 Jailed\n11-95 A quiet night\n96-00 2d6 new friends",
        "Carousing\nd100 Result\n01 — 10. Jailed\r\n\r\n11 to 95: A quiet\nnight\r\n96+ - 2d6 new friends\n",
        "d%\tResult\n1-10\tJailed\n11-95\tA quiet night\t\n96 or more\t2d6 new friends",
        "| d100 | Result |\n|:-:|---|\n| **01-10** | Jailed |\n| 11-95 | A quiet night |\n| >95 | 2d6 new friends |",
        '1-10\tJailed\n11-95\t"A quiet\nnight"\n96-00\t2d6 new friends',
        "01-10\nJailed\n11-95\nA quiet night\n96-00\n2d6 new friends",
        "- 96-100: 2d6 new friends\n- 11-95: A quiet night\n- 1-10: Jailed",
        "1-10\tJailed\t96-00\t2d6 new friends\n11-95\tA quiet night\t\t",
        'Roll,Result\n1-10,Jailed\n11-95,"A quiet night"\n96-00,"2d6 new friends"',
    ],
)
def test_a_table_is_read_however_it_is_laid_out(text):
    assert read(text) == [(1, "Jailed"), (11, "A quiet night"), (96, "2d6 new friends")]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("5 or less a\n6–24 b\n25+ c", [None, 6, 25]),
        ("Under −9 a\n−9 to −1 b\n0 c\n1, 2 d\n≥3 e", [None, -9, 0, 1, 3]),
        ("01-98 a\n99 b\n00 c", [1, 99, 100]),
        ("11-16 a\n21-35 b\n36 c\n41-66 d", [11, 21, 36, 41]),
        ("1 +1 sword\n2 +2 sword", [1, 2]),
    ],
)
def test_each_row_starts_where_it_says(text, starts):
    assert [start for start, _ in read(text)] == starts


def test_a_table_from_00_to_99_keeps_its_chances_on_a_d100():
    assert read("00-09 a\n10-99 b") == [(1, "a"), (10, "b"), (100, "a")]


@pytest.mark.parametrize(
    ("text", "roll"),
    [
        ("2d8 Roll\n2-9 a\n10+ b", "2d8"),
        ("01-50 a\n51-00 b", "1d100"),
        ("11-36 a\n41-66 b", "d66"),
        ("1 a\n2+ b", ""),
    ],
)
def test_the_dice_come_from_the_heading_or_from_the_totals(text, roll):
    assert read_printed(text).roll == roll


def test_a_column_headed_steps_gives_the_steps_and_other_columns_are_kept():
    rows = read_printed("d6\tResult\tSteps\tCost\n1-3\tLost\t−1\t5 gp\n4-6\tFound\t+2\t").rows
    assert [(row["steps"], row["text"]) for row in rows] == [(-1, "Lost · 5 gp"), (2, "Found")]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("d20\n1-5 a\n\n8-20 b", "Line 4 leaves a gap after line 2: no row has 6 to 7"),
        ("1-5 a\n5-20 b", "Line 2 overlaps line 1: both have 5"),
        ("1-5 a\n6+ b\n9 c", "Line 3 overlaps line 2: both have 9"),
        ("11-16 a\n22-66 b", "no row has 21"),
        ("1-5 a\n6, 8 b", "Line 2: “6, 8” are not next to each other"),
        ("1\ta\n02-Oct\tb", "Line 2 starts with “02-Oct”"),
        ('1\t"a\nb"\n3\tc', "Line 3 leaves a gap after line 1"),
        ("d6;Result;Steps\n1-6;a;1-", "Line 2: steps are a whole number"),
        ("Nothing here", "No line starts with its totals"),
        ("\n".join(f"{n} a" for n in range(1, MOST_ROWS + 2)), f"Line {MOST_ROWS + 1} is one too many"),
    ],
)
def test_a_fault_names_its_line(text, fault):
    with pytest.raises(ValueError, match=fault):
        read_printed(text)


def paste(game, project, text):
    form = form_at(game.gm, f"{project}edit/")
    sent = {**dict(form.values.lists()), "pasted_rows": text, "edit_rows": "paste"}
    return Form(form.client, form.url, form.client.post(f"{form.url}odds/", sent))


def test_pasted_rows_are_shown_before_they_are_saved(game):
    project = table(game, CAROUSING)
    form = paste(game, project, "01–10 <b>Jailed\n11-00 Home")
    assert ("&lt;b&gt;Jailed" in form.html, game.gm.get(project)["outcomes"][0]["text"]) == (True, "A sore head")
    form.save()
    saved = game.gm.get(project)
    assert [(row["from"], row["text"]) for row in saved["outcomes"]] == [(None, "<b>Jailed"), (11, "Home")]
    assert saved["roll"] == "1d100"


def test_a_paste_that_is_not_read_or_not_used_loses_nothing(game):
    form = paste(game, table(game, CAROUSING), "1-5 a\n7 b")
    assert "Line 2 leaves a gap" in form.html
    assert (form.values["pasted_rows"], form.values["outcomes-0-text"]) == ("1-5 a\r\n7 b", "A sore head")
    assert "Use these rows" in form.fail().complaints


def test_a_row_typed_as_from_00_starts_at_100(game):
    project = table(game, CAROUSING, roll="d%")
    form_at(game.gm, f"{project}edit/").save(**{"outcomes-1-from": "00"})
    assert game.gm.get(project)["outcomes"][1]["from"] == 100


def test_a_pasted_table_that_names_no_dice_says_which_dice_stay(game):
    project = table(game, CAROUSING)
    game.gm.patch(project, roll="1d100")
    assert "they are still 1d100" in paste(game, project, "1-5 Hostile\n6-20 Nobody\n21+ Allies").html
    assert "they are still" not in paste(game, project, "d6 Result\n1-5 Hostile\n6 Allies").html


@pytest.mark.parametrize(
    ("box", "label"), [("roll_under", "Roll under the skill"), ("pool", "A pool"), ("against_dc", "Against a DC")]
)
def test_a_pasted_table_names_the_ticked_box_that_changes_its_chances(game, box, label):
    project, printed = table(game, CAROUSING, roll="1d6"), "01-05 a\n06-00 b"
    assert "printed chances" not in paste(game, project, printed).html
    game.gm.patch(project, **{box: True})
    assert f"With “{label}” ticked" in paste(game, project, printed).html


@pytest.mark.parametrize(
    ("printed", "adds"),
    [
        ("01-50 a\n51-00 b", False),
        ("d% Result\n01-50 a\n51+ b", False),
        ("d100 Result\n01-50 a\n51-100 b\n101+ c", True),
        ("1-10 a\n11-20 b", True),
        ("1-10 a\n11+ b", True),
    ],
)
def test_a_pasted_percentile_table_adds_no_skill_unless_its_rows_go_past_100(game, printed, adds):
    project = table(game, CAROUSING)
    form = paste(game, project, printed)
    assert ("is now unticked" in form.html) != adds
    form.save()
    assert game.gm.get(project)["adds_mod"] == adds


def test_pasting_says_when_it_takes_away_a_tick_to_tell_the_gm(game):
    said = [paste(game, table(game, rows), "1-5 a\n6 b").html for rows in (CAROUSING, CAROUSING[:1])]
    assert ["ticks went with them" in each for each in said] == [True, False]


WRAPPED = "1–40\tNothing\n41–65\tThe Marigold, lost in\n1893 with all hands.\n66–00\tA bell"


def test_a_line_that_starts_far_past_the_headings_dice_continues_the_row_above():
    assert read(f"1D100\n{WRAPPED}")[1:] == [(41, "The Marigold, lost in 1893 with all hands."), (66, "A bell")]


def test_a_total_that_a_bonus_could_reach_is_still_a_row():
    assert read("d4\n1-4 a\n5 b\n6-29 c\n30 d") == [(1, "a"), (5, "b"), (6, "c"), (30, "d")]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (WRAPPED, "Line 3 starts with “1893 with all hands”. If it is the end of the line above, join the two."),
        (
            "d100\n1-65 lost with\n70 men\n66-00 b",
            "Line 3 starts with “70 men”. If it is the end of the line above, join the two.",
        ),
        ("d6\n1-6\ta\n1893\tb", "Line 3 starts with “1893 b”."),
        ("1-5 a\n8-20 A sailor talks of the Marigold", "Line 2 starts with “8-20 A sailor talks of the Mar…”."),
    ],
)
def test_a_gap_or_an_overlap_quotes_its_line_and_suggests_joining_one_that_may_be_wrapped(text, ending):
    with pytest.raises(ValueError, match=f"{ending}$"):
        read_printed(text)
