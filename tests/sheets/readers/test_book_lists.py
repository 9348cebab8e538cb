import re

import pytest

from campaigns.files import Unreadable
from yaosc_web.sheets.readers.book_lists import read_book_list

from .samples import workbook

CHARACTERS = [(1, "Zoë O'Neil"), (2, "Bram, the Bold"), (3, "Twin"), (4, "twin"), (5, "Ilse")]


def fields(content, **campaign):
    content = content.encode() if isinstance(content, str) else content
    (text,) = read_book_list(content, characters=CHARACTERS, **campaign).texts
    return text.fields


def test_every_field_is_found_by_name_in_any_order_case_and_number():
    headings = ["GM's Notes", "HOLDER", "Dice", "Fees", "cost (days)", "Skill", "Titles", "Hidden?", "beginner"]
    row = ["cursed", "Zoë O’Neil & ilse", 12, "25 gp", "0 days", "Law", "Codex", True, "no"]
    assert fields(workbook([[*headings, "Ceiling", "Description", "Shelf"], [*row, 4, "Thick.\nDull.", 9]])) == {
        "skills": ["Law"],
        "die": 12,
        "ceiling": 4,
        "beginner": False,
        "cost": 0,
        "fee": "25 gp",
        "hidden": True,
        "holders": [1, 5],
        "description": "Thick.\nDull.",
        "gm_notes": "cursed",
    }


@pytest.mark.parametrize("written", ["d100", "D100", "1d100", "100", "d%", "d 100", "W100", "100.0", "100-sided"])
def test_dice_are_read_as_people_write_them(written):
    assert fields(f"title,skills,die\nA,Law,{written}")["die"] == 100


@pytest.mark.parametrize(
    ("cell", "skills"),
    [
        ("Arcana, Runes; arcana", ["Arcana", "Runes"]),
        ("Arcana/History and Law", ["Arcana", "History", "Law"]),
        ("Art/Craft (Ink, Quill)\nArms and Armour", ["Art/Craft (Ink, Quill)", "Arms and Armour"]),
    ],
)
def test_a_list_of_skills_is_split_without_cutting_a_name(cell, skills):
    assert fields(f'title,skills,die\nA,"{cell}",d6')["skills"] == skills


def test_a_list_may_be_spread_over_numbered_columns():
    read = fields('title,skill 1,skill 2,points,holders\nA,Law,Runes,3,"Bram, the Bold"')
    assert read == {"skills": ["Law", "Runes"], "points": 3, "holders": [2]}


def test_plain_notes_are_kept_from_players():
    assert fields("title,skills,die,notes\nA,Law,d6,a fake")["gm_notes"] == "a fake"


@pytest.mark.parametrize(
    ("heading", "row", "message"),
    [
        ("fee", "A,Law,2d6,", "Row 2, column C (“die”): “2d6” must be one die of the ladder"),
        ("fee", "A,Law,d7,", "“d7”"),
        ("fee", "A,Law,,", "no die and no points"),
        ("fee", "A,,d6,", "at least one skill"),
        ("fee", "A,Law,d6,\na,Law,d8,", "“a” is also in row 2"),
        ("points", "A,Law,d6,2", "a die or points"),
        ("points", "A,Law,,11", "from 1 to 10"),
        ("cost", "A,Law,d6,2 weeks", "“2 weeks” must be a whole number of days"),
        ("cost", "A,Law,d6,1.000", "could be a decimal or 1000"),
        ("time (hours)", "A,Law,d6,8", "is in “hours”, which cannot be turned into this campaign's days"),
        ("fee", "A,Law,d6,#REF!", "a spreadsheet's error"),
        ("cost (crowns)", "A,Law,d6,8", "money goes in a “Fee” column"),
        ("hidden", "A,Law,d6,maybe", "“maybe” must be yes or no"),
        ("holders", "A,Law,d6,Nob", "no character here is called “Nob”"),
        ("holders", "A,Law,d6,Twin", "more than one character is called “Twin”"),
        ("dice", "A,Law,d6,d8", "mean the same"),
        ("fee", "A,Law,d6,\n" * 2001, "2,000 texts at most"),
    ],
    ids=lambda _: "",
)
def test_an_error_says_where_it_is_and_what_is_wrong(heading, row, message):
    with pytest.raises(Unreadable, match=re.escape(message)):
        fields(f"title,skills,die,{heading}\n{row}")


@pytest.mark.parametrize(
    "table", ['title,skills,die,cost\nA,Law,d6,"1,200"', "title;skills;die;cost\nA;Law;d6;1.200\nB;Law;d6;30"]
)
def test_thousands_may_be_grouped_where_the_column_shows_that_they_are_no_decimals(table):
    assert read_book_list(table.encode()).texts[0].fields["cost"] == 1200


@pytest.mark.parametrize(("last", "titles"), [("Total,,,30", ["A"]), ("Total,Law,d4,30", ["A", "Total"])])
def test_a_row_of_sums_is_no_text(last, titles):
    texts = read_book_list(f"title,skills,die,cost\nA,Law,d6,30\n{last}".encode()).texts
    assert [text.title for text in texts] == titles


def test_an_ability_column_names_the_skills_unless_another_does():
    assert fields("title,ability,die\nA,Runes,d6")["skills"] == ["Runes"]
    assert fields("title,ability,skill,die\nA,Int,Law,d6")["skills"] == ["Law"]


@pytest.mark.parametrize(
    ("headings", "cells", "read"),
    [
        ("Cost (gp)", "40", {"fee": "40 gp"}),
        ("Cost in gp", "40", {"fee": "40 gp"}),
        ("Time in weeks", "2", {"cost": 14}),
        ("Price [in SP]", "2d6", {"fee": "2d6 SP"}),
        ("Cost (gp)", "2d6 × 10", {"fee": "2d6 × 10 gp"}),
        ("Cost (gp)", "d%", {"fee": "d% gp"}),
        ("Cost ($)", "2,50", {"fee": "$2.50"}),
        ("Fee (crowns per period)", "1 200", {"fee": "1200 crowns"}),
        ("Fee (gp)", "a favour", {"fee": "a favour"}),
        ("Fee （gp）", "1.2E+03", {"fee": "1200 gp"}),
        ("Fee (gp)", "3 sp", {"fee": "3 sp"}),
        ("Time (weeks)", "3", {"cost": 21}),
        ("Cost (wks)", "2 weeks", {"cost": 14}),
        ("Time (weeks)", "10 days", {"cost": 10}),
        ("Cost (optional)", "9", {"cost": 9}),
        ("Cost (gp);Cost (days)", "40;9", {"fee": "40 gp", "cost": 9}),
        ("Price (days)", "9", {"cost": 9}),
        ("Time (weeks) (optional)", "3", {"cost": 21}),
        ("Cost (gp) each", "40", {"fee": "40 gp"}),
        ("Price (gp)", "Free", {"fee": ""}),
        ("Description (short)", "Thick", {"description": "Thick"}),
        ("Description (for players)", "Thick", {"description": "Thick"}),
        ("Description (GM only) (optional)", "A fake", {"gm_notes": "A fake"}),
        ("Description (GM only);Notes (public)", "A fake;Thick", {"gm_notes": "A fake", "description": "Thick"}),
    ],
)
def test_a_unit_or_remark_in_a_heading_is_part_of_what_it_says(headings, cells, read):
    assert fields(f"Title;Skill(s);Die;{headings}\nA;Law (Int);d6;{cells}") == {"skills": ["Law"], "die": 6, **read}


@pytest.mark.parametrize("remark", ["(not for players)", "(hide from players)", "[referee]", "(my eyes only"])
def test_a_description_with_a_remark_that_is_not_understood_is_kept_from_the_players(remark):
    books = read_book_list(f"Title,Skill,Die,Description {remark}\nA,Law,d6,A fake".encode())
    assert books.texts[0].fields == {"skills": ["Law"], "die": 6, "gm_notes": "A fake"}
    assert "became GM's notes" in books.warnings[0]


def test_a_skill_keeps_its_own_brackets_and_loses_those_about_its_number():
    table = "Title,Skill,Die\nA,Knowledge (arcana) (Int); Language (Greek) (old),d6"
    assert fields(table)["skills"] == ["Knowledge (arcana)", "Language (Greek) (old)"]


def test_a_fee_is_not_run_together_with_a_number_in_its_heading():
    with pytest.raises(Unreadable, match="has a number of its own"):
        fields("Title,Skill,Die,Cost (100 gp)\nA,Law,d6,2")


def test_days_become_weeks_only_where_they_come_out_whole():
    table = "Title,Skill,Die,Time (days)\nA,Law,d6,{}"
    assert fields(table.format(14), time_unit="weeks")["cost"] == 2
    with pytest.raises(Unreadable, match="“10” days is no whole number of weeks"):
        fields(table.format(10), time_unit="weeks")


def test_a_fee_whose_number_is_not_read_is_warned_of():
    [warning] = read_book_list(b"Title,Skill,Die,Price (gp)\nA,Law,d6,10-20").warnings
    assert "“10-20 gp” is not read as an amount" in warning


def test_a_fee_with_no_unit_anywhere_is_warned_of():
    assert "have no unit" in read_book_list(b"Title,Skill,Die,Price\nA,Law,d6,40").warnings[0]


def test_a_book_list_may_be_a_markdown_table_between_fences():
    table = '```\n| Title | Skills | Die | Description |\n|--|--|--|--|\n| A | Law, Runes | d6 | "Up \\| down |\n```'
    assert fields(table) == {"skills": ["Law", "Runes"], "die": 6, "description": '"Up | down'}


def test_markdown_inside_a_quoted_cell_stays_there():
    description = "It says:\n```\nxyzzy\n```\n| Name | Use |\n|---|---|\n| Imp | None |"
    assert fields(f'Title,Skill,Die,Description\nA,Law,d6,"{description}"')["description"] == description
