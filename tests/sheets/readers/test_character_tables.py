import io
import re
import zipfile

import pytest

from campaigns.files import TooLarge, Unreadable
from yaosc_web.sheets.readers.characters import read_characters
from yaosc_web.sheets.readers.workbooks import MOST_TAGS, MOST_UNPACKED_BYTES

from .samples import workbook

CLEAN = "Name,Arcana,Library Use\nZoë,5,55\nSøren,-1,20\n"
PARTY = {"Zoë": {"Arcana": 5, "Library Use": 55}, "Søren": {"Arcana": -1, "Library Use": 20}}
MARKDOWN = "| **Name** | **Arcana** | Library Use |\n{}\n| *Zoë* | +5 | `55` |\n| Søren | -1 | 20 |\n"
ROWS = [["Name", "Arcana", "Library Use"], ["Zoë", 5, 55], ["Søren", -1, 20]]


def read(content, **campaign):
    return read_characters(content.encode() if isinstance(content, str) else content, **campaign)


def scores(content, **campaign):
    characters = read(content, **campaign).characters
    return {each.name: {skill.name: skill.score for skill in each.skills} for each in characters}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",,\n,,,,\n")),
        "sep=;\nOur party, in spring, at last\n\n" + CLEAN.replace(",", ";"),
        "Characters\n" + CLEAN,
        CLEAN + "Total,4,75\n\nLast changed in May\n",
        CLEAN.replace("ë", "e\u0308"),
        "NAME:,Arcana,Library Use\n Zoë ,+5,55%\nSøren,−1,20\xa0%\n",
        "Name;Arcana;Library Use\nZoë;'+5;55,00\nSøren;-1.0;2.0E+01\n",
        "#,Player,Library Use,Character,Level,Motto,Arcana\n1,Al,55,Zoë,3,Onward,5\n2,Bo,20,Søren,4,,-1\n",
        "Character,Skill,Score\nZoë,Arcana,5\nSøren,Arcana,-1\nzoë,Library Use,55\nSøren,Library Use,20\n",
        "Name,Skills,Total\nZoë,Arcana,5\n,Library Use,55\nSøren,Arcana,-1\n,Library Use,20\n",
        "Skill,Ability,Zoë,Søren\nLevel,,3,4\nArcana,Int,5,-1\nLibrary Use,,55,20\n",
        *(f"{before}```{name}\n{CLEAN}```\nEnjoy, all" for before in ("", "Our party:\n\n") for name in ("", "csv")),
        f"```{CLEAN.strip()}```",
        *(MARKDOWN.format(rule) for rule in ("|---|---|---|", "| - | - | - |", "|:--|--:|:-:|")),
        "# Party\r\n\r\nName | Arcana | Library Use\r\n-- | -- | --\r\nZoë | 5 | 55\r\nSøren | -1 | 20\r\n\r\nBye",
        CLEAN.replace("\nZoë", "\n----,------,---\nZoë"),
        CLEAN.replace("Arcana", "Arcana (Int)").replace("Use", "Use [20%]"),
        "Name (player),Name (in full),Arcana (INT mod),Library Use (%)\nAl,Zoë,5,55\nBo,Søren,-1,20\n",
        "Name,Skill,Score\nZoë,Arcana (Int),5\n,Library Use,55\n,Int (save),9\nSøren,Arcana,-1\n,Library Use,20\n",
        "Skill,Zoë,Søren\nArcana (Intelligence),5,-1\nInt (save),9,9\nLibrary Use (20%),55,20\n",
        workbook(ROWS),
        workbook([["Our party"], [], *([None, *row] for row in ROWS)]),
        workbook(ROWS, lambda book: book.create_sheet("Read me", 0).append(["Fill in the next sheet"])),
    ],
    ids=lambda _: "",
)
def test_a_table_as_people_save_and_type_it_reads_like_a_clean_one(content):
    assert scores(content) == PARTY


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["João", "Þórður", "Ilse 5€", "“Pint”", "Éowyn", "Niño", "Søren", "Hélène", "Ægir"])
def test_one_odd_letter_in_a_short_file_comes_out_right(name, encoding):
    assert list(scores(f"name,Law\n{name},5\n".encode(encoding))) == [name]


@pytest.mark.parametrize(("name", "encoding"), [("Ольга", "cp1251"), ("Οδυσσέας", "cp1253"), ("さくら", "cp932")])
def test_another_code_page_is_read_and_named(name, encoding):
    party = read(f"name,Law\n{name},5\n".encode(encoding))
    assert party.characters[0].name == name
    assert encoding in party.warnings[0]


def test_an_accent_far_down_a_long_file_comes_out_right():
    assert list(scores("Name,Law\n" + "\n" * 300_000 + "Zoë,5\n")) == ["Zoë"]


def test_a_cell_formatted_as_a_percentage_reads_as_it_is_shown():
    def percent(book):
        book.active["C2"].value, book.active["C2"].number_format = 0.55, "0%"
        book.active["C3"].number_format = '0"%"'

    assert scores(workbook(ROWS, percent)) == PARTY


def test_ranks_are_read_in_both_shapes_and_are_unknown_without_a_column():
    for table in ("Name,Law,Law ranks\nA,5,3", "Name,Skill,Ranks,Score\nA,Law,3,5"):
        assert [(skill.score, skill.ranks) for skill in read(table).characters[0].skills] == [(5, 3)]
    assert read("Name,Law\nA,5").characters[0].skills[0].ranks is None


@pytest.mark.parametrize(
    ("heading", "cell", "modifier"),
    [("Int", "3", 3), ("INT", "+9", 9), ("Int mod", "12", 12), ("Int (score)", "9", -1), ("Int", "16 (+3)", 3)],
)
def test_intelligence_is_a_modifier_unless_it_is_called_a_score(heading, cell, modifier):
    assert read(f"Name,{heading},Law\nA,{cell},1").characters[0].intelligence == modifier


@pytest.mark.parametrize(
    ("table", "modifiers"),
    [
        ("Name,Int,Law\nA,17,1\nB,7,1", [3, -2]),
        ("Name,Int,Law\nA,4,1\nB,7,1", [4, 7]),
        ("Name,Str,Int,Law\nA,16,7,1", [-2]),
        ("Skill,A\nWisdom,14\nInt,9\nLaw,1", [-1]),
        ("Name,Int,Law\nA,65,1\nB,25,1", [None, None]),
    ],
)
def test_a_plain_intelligence_column_is_judged_as_a_whole(table, modifiers):
    assert [each.intelligence for each in read(table).characters] == modifiers


def test_an_intelligence_that_could_be_either_has_to_be_typed():
    either, modifier = read("Name,Intelligence,Law\nA,9,1\nB,2,1").characters
    assert ("9 is an ability score or" in either.intelligence_unknown, modifier.intelligence_unknown) == (True, "")


@pytest.mark.parametrize(
    "columns",
    [
        ("CR,Init", "2,3", "1,0"),
        ("Rope weight,Rope length", "1,50", "2,"),
        ("Rations", "3", "0.5"),
        ("Purse", "30", "4500"),
        ("Passive Insight", "12", "14"),
        ("Insight (passive)", "12", "14"),
        ("Speed (ft),Str (score)", "30,12", "25,9"),
    ],
    ids=str,
)
def test_a_column_of_another_quantity_is_no_skill(columns):
    assert scores("Name,Runes,{}\nA,1,{}\nB,2,{}".format(*columns)) == {"A": {"Runes": 1}, "B": {"Runes": 2}}


def test_a_column_is_left_out_with_a_warning_unless_the_campaign_has_that_skill():
    table = "Name,Strength,Law\nA,4,1"
    assert "“Strength”" in read(table).warnings[0]
    assert scores(table, skills=["strength"]) == {"A": {"Strength": 4, "Law": 1}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Party\n\nName,Runes\nA,1\nB,lots", "Row 5, column B (“Runes”): “lots” must be a whole number"),
        ("Name,Arcana,Law\nA,five,1", "Row 2, column B (“Arcana”): “five”"),
        ("Name,Runes\nA,five", "Row 2, column B (“Runes”): “five”"),
        ("Name,Law\nA,201", "“201” must be a whole number from -20 to 200"),
        ("Name,Law\nA,0.55", "“0.55”"),
        ("Name,Law\n,5", "Row 2, column A (“Name”): the empty cell"),
        ("Name,Law\nA,5\na,6", "differs from what row 2"),
        ("Name,Law,law\nA,5,6", "column C (“law”): “6” differs"),
        ("Name,Law\nSmith, Jo,5", "Row 2 has more cells"),
        ('Name,Law\nA,1\n"B,2\nC,3\n', "Row 3 opens a quote"),
        ("Skill,Score\nLaw,5", "no “Character” column"),
        ("Title,Skills,Die,Cost\nCodex,Law,6,30", "looks like a book list"),
        ("Name,Law\n", "no characters"),
        ("A,5\nB,6", "No row of headings"),
        (workbook([["Name", "Runes", "Law"], ["A", "=1+1", 1]]), "“=1+1” is a formula with no saved result"),
        ("Name,Law\n" + "".join(f"C{n},1\n" for n in range(501)), "limit of 500 characters"),
        ("Name,Skill,Score\n" + "".join(f"A,S{n},1\n" for n in range(201)), "limit of 200 skills"),
        ("Name,Law\n" + "A,1\n" * 20_001, "limit of 20,000 rows"),
        ("Name" + ",x" * 400 + "\nA" * 700, "250,000 cells"),
        (
            "Name" + "".join(f",S{n}" for n in range(101)) + "".join(f"\nC{n}" + ",1" * 101 for n in range(100)),
            "10,000",
        ),
        ("Name" + ",x" * 500, "limit of 500 columns"),
    ],
    ids=lambda _: "",
)
def test_an_error_says_where_it_is_and_what_is_wrong(content, message):
    with pytest.raises(Unreadable, match=re.escape(message)):
        read(content)


def test_the_faults_of_several_rows_are_told_together():
    with pytest.raises(Unreadable) as refusal:
        read("Name,Law\nA,x\nB,1\nC,y")
    assert [problem[:5] for problem in refusal.value.problems] == ["Row 2", "Row 4"]


@pytest.mark.parametrize(("unit", "times"), [(b" ", MOST_UNPACKED_BYTES), (b"<c/>", MOST_TAGS)])
def test_a_small_workbook_that_unpacks_to_something_huge_is_too_large(unit, times):
    packed = io.BytesIO(workbook(ROWS))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", unit * times)
    with pytest.raises(TooLarge):
        read(packed.getvalue())


@pytest.mark.parametrize(
    "table",
    ["Name,Int (save),Law\nA,6,1", "Name,Skill,Score\nA,INT [saving throw],6\nA,Law,1", "Skill,A\nInt (save),6\nLaw,1"],
)
def test_a_saving_throw_is_neither_intelligence_nor_a_skill(table):
    party = read(table)
    assert (party.characters[0].intelligence, scores(table)) == (None, {"A": {"Law": 1}})
    assert "left out" in party.warnings[0]


def test_brackets_that_tell_which_skill_it_is_stay_in_its_name():
    table = "Name,Language (Latin),Lore (Int),Runes (Int),Runes (Int) ranks\nA,4,3,2,1"
    lines = [(each.name, each.ranks) for each in read(table, skills=["lore (int)"]).characters[0].skills]
    assert lines == [("Language (Latin)", None), ("Lore (Int)", None), ("Runes", 1)]


def test_a_fault_in_a_pasted_table_is_placed_by_its_line_in_the_file():
    with pytest.raises(Unreadable, match="Row 6, column B"):
        read("Look:\n```md\n| Name | Law |\n|-|-|\n| A | 1 |\n| B | lots |\n```")


@pytest.mark.parametrize("table", ["```\nName,Law\nA,1\n```\n\n", "|Name|Law|\n|-|-|\n|A|1|\n\n"])
def test_a_second_pasted_table_is_left_out_with_a_warning(table):
    both = table + table.replace("Law", "Runes")
    assert (scores(both), read(both).warnings[0][:14]) == ({"A": {"Law": 1}}, "Only the first")
