"""Amounts that 1.1.0 stored, and that are read differently now."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaigns.models import Entry, TabLine
from campaigns.rules.former_amounts import reads_differently
from research.models import Rereading, Reward
from tests.cast import Person
from tests.forms import Button, form_at
from tests.markup import words
from tests.transfer.saga import download, exported, upload
from yaosc_web.hosting.copying import sqlite_file
from yaosc_web.hosting.upgrades import upgrade

RELEASE = Path(__file__).parent.parent / "fixtures/1.1.0"
REREAD = {("fee", "2d6x10 gp"), ("fee", "1d% gp"), ("points", "1-3"), ("roll", "d66"), ("tab", "10-20 gp")}
WRITTEN = """
UPDATE campaigns_text SET fee = '2d6x10 gp' WHERE id IN (1, 2);
UPDATE campaigns_lesson SET fee = '1d% gp' WHERE id = 3;
UPDATE research_project SET roll = 'd66', fee = '25 gp.' WHERE id = 11;
UPDATE research_reward SET tab = '10-20 gp' WHERE id = 1;
UPDATE research_reward SET amount = '1-3' WHERE id = 2;
"""


@pytest.mark.parametrize(
    ("use", "written", "differs"),
    [
        *(("fee", each, False) for each in ("25 gp", "25 gp.", "5+5 gp", "a hen", "-5 gp", "1.000 gp", "20d6x10 gp")),
        *(("fee", each, True) for each in ("10-20 gp", "5gp 3sp", "3rd level slot", "25 gp/day", "d66 gp", "5k gp")),
        ("tab", "-1d4+1 SAN", False),
        ("tab", "2d6x10 gp", False),
        ("tab", "1d% gp", True),
        ("points", "1d6+1", False),
        ("roll", "2d6", False),
    ],
)
def test_only_what_was_taken_and_now_has_another_value_is_listed(use, written, differs):
    assert reads_differently(use, written) == differs


def test_a_database_lists_them_and_changes_no_tab_or_entry(tmp_path, django_db_blocker):
    file = tmp_path / "old.sqlite3"
    file.write_bytes(gzip.decompress((RELEASE / "database.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as old:
        old.executescript(WRITTEN)
        tabs = old.execute("SELECT unit, hundredths FROM campaigns_tabline ORDER BY id").fetchall()
        charges = [json.loads(each) for [each] in old.execute("SELECT charges FROM campaigns_entry ORDER BY id")]
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        assert sorted(Rereading.objects.using("file").values_list("use", "written")) == sorted(REREAD)
        assert list(TabLine.objects.using("file").order_by("pk").values_list("unit", "hundredths")) == tabs
        assert list(Entry.objects.using("file").order_by("pk").values_list("charges", flat=True)) == charges


@pytest.fixture
def gm(db):
    """The GM of a campaign that 1.1.0 exported."""
    document = json.loads((RELEASE / "campaign.json").read_bytes())
    document["texts"][0]["fee"] = document["texts"][1]["fee"] = "2d6x10 gp"
    document["lessons"][2]["fee"], document["projects"][10]["roll"] = "1d% gp", "d66"
    document["rewards"][0]["tab"], document["rewards"][1]["amount"] = "10-20 gp", "1-3"
    person = Person("heir")
    person.campaign = upload(person, document)["id"]
    return person


def listed(gm):
    return {need["text"].split("”")[0][1:]: need for need in gm.list("needs/") if need["kind"] == "amount"}


def template_of(gm):
    return next(f"projects/{each['id']}/" for each in gm.list("projects/") if each["template"])


def test_an_export_opens_and_needs_the_gm_until_each_is_dealt_with(gm):
    assert set(listed(gm)) == {written for _, written in REREAD}
    page = words(gm.browser().get(gm.page("")).text)
    assert "in the fee of “A Primer”, and 1 other place" in page
    assert "It was counted, as words. Now it is “20 to 120 gp”." in page
    assert "It was “costs 10 gp”. Until you rewrite it" in page
    gm.delete(f"rereadings/{listed(gm)['2d6x10 gp']['rereading']}/")
    gm.delete(f"rereadings/{listed(gm)['1d% gp']['rereading']}/")
    Button(gm, "", "That is right").tap()
    gm.delete(f"rereadings/{listed(gm)['1-3']['rereading']}/", 400)
    form_at(gm, f"{template_of(gm)}edit/").save(**{"outcomes-0-gives-0-amount": "1d11+9 gp"})
    assert set(listed(gm)) == {"1-3"}
    gm.campaign = upload(gm, exported(gm))["id"]
    assert set(listed(gm)) == {"1-3"}


def test_a_reward_that_is_no_longer_read_moves_no_sum_and_says_so(gm):
    ilse = gm.post("characters/", name="Wren", skills=[{"name": "Runes", "score": 5}])["id"]
    own = gm.post(f"{template_of(gm)}start/", character=ilse)["id"]
    rewards = gm.post(f"projects/{own}/attempts/", character=ilse)["rewards"]
    assert gm.get(f"characters/{ilse}/")["tab"] == [{"unit": "10-20 gp", "amount": 1}]
    assert "Wren's Runes stays at 5 (“1-3” was not read as an amount" in str(rewards)


def test_the_rest_of_a_table_can_be_edited_meanwhile(gm):
    form_at(gm, f"{template_of(gm)}edit/").save(**{"outcomes-0-text": "A friend"})
    assert Reward.objects.filter(tab="10-20 gp").count() == 1


def test_a_design_carries_them_to_another_campaign(gm, game):
    upload(game.gm, download(gm, f"{template_of(gm)}design/"), path="projects/import/")
    assert set(listed(game.gm)) == {"10-20 gp", "1-3"}


def test_an_old_design_opens_and_lists_them(game):
    document = json.loads((RELEASE / "design.json").read_bytes())
    [design] = document["projects"]
    design["texts"][0]["fee"], design["discoveries"][1]["gives"] = "5gp 3sp", [{"tab": "3rd level slot"}]
    upload(game.gm, document, path="projects/import/")
    assert set(listed(game.gm)) == {"5gp 3sp", "3rd level slot"}


def test_what_is_written_today_is_not_listed_and_must_be_readable(game):
    project = game.project(fee="2d6x10 gp")
    game.gm.post(f"{project}discoveries/", at=1, title="A", gives=[{"tab": "10-20 gp"}], expect=400)
    assert listed(game.gm) == {}
