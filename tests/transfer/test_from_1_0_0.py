"""A campaign that 1.0.0 played, with all that the upgrade mends, and the summaries that 1.0.0 gave its entries."""

import gzip
import json
from pathlib import Path

import pytest

from tests.transfer.releases import assert_whole
from tests.transfer.saga import exported, upload

OLD = Path(__file__).parent.parent / "fixtures/1.0.0-mends"
SUMMARIES = json.loads((OLD / "summaries.json").read_text())

# PostgreSQL cannot open a SQLite file, so 1.0.0's tables are made there and filled from it.
FILL_1_0_0 = """
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from yaosc_web.hosting.copying import copy_rows, sqlite_file

with sqlite_file("old.sqlite3") as source:
    applied, target = list(MigrationExecutor(source).loader.applied_migrations), connections["default"]
    newest = list({app: (app, name) for app, name in sorted(applied)}.values())
    copy_rows(MigrationExecutor(target).migrate(newest).apps, source=source, target=target)
"""
LOOK_AND_UNDO = """
import io, json
from campaigns.actions.writer import open_writer
from campaigns.actions.undo import void_entry
from campaigns.queries.log import read_log
from campaigns.queries.viewer import viewers_for
from tests.replay import disagreements
from yaosc_web.accounts.models import User
from yaosc_web.hosting.upgrades import upgrade_safely
from yaosc_web.transfer.exporting import export_campaign

upgrade_safely(report=str)
gm, anna = (viewers_for(User.objects.get(username=name))[0] for name in ("gm", "anna"))
export_campaign(gm, file := io.BytesIO())
told = [[entry["summary"] for entry in read_log(viewer, count=500)] for viewer in (gm, anna)]
for entry in read_log(gm, count=500):
    if entry["voidable"]:
        with open_writer(gm.member.user, gm.campaign.pk) as writer:
            void_entry(writer, entry_id=entry["id"])
gm.campaign.refresh_from_db()
print(json.dumps([json.loads(file.getvalue()), *told, gm.campaign.today, list(disagreements(gm.campaign))]))
"""


def as_mended(summaries):
    spent, taken = "Brother Odo spent 7 days of downtime.", "gm took 7 days of downtime from Brother Odo."
    assert spent in summaries
    reworded = [summary.replace(", and the clock reads 10 days", "") for summary in summaries]
    reworded = [summary.replace(" by 10 or less", ", but comes within 10 of it") for summary in reworded]
    reworded = [summary.replace(" (research)", " (attempt)") for summary in reworded]
    reworded = [summary.replace(" holds +1 help", " gains +1 help") for summary in reworded]
    return [taken if summary == spent else summary for summary in reworded]


def assert_mended(opened):
    names = {row["id"]: row["name"] for row in opened["characters"]}
    casts = {
        (entry["kind"], *((role, names[pk][:4]) for role, pk in zip(entry["roles"], entry["cast"], strict=True)))
        for entry in opened["entries"]
        if "roles" in entry
    }
    assert casts == {
        ("lesson", ("teacher", "Pell"), ("student", "Ilse")),
        ("help", ("helper", "Brot"), ("helped", "Ilse")),
        *((kind, ("teacher", "Pell"), ("student", "Brot")) for kind in ("lesson", "void")),
        *((kind, ("helper", "Ilse"), ("helped", "Brot")) for kind in ("help", "void")),
        *((kind, ("teammate", "Brot"), ("teammate", "Ilse")) for kind in ("team_roll", "void")),
    }
    grants = [entry["data"] for entry in opened["entries"] if entry["kind"] == "grant" and entry["data"]["amount"] < 0]
    assert grants == [{"amount": -4}, {"amount": -7, "taken": True}, {"amount": -2}]
    # A cost of 3 at a par of 100, for scores of 40 and 50. Odo has no roll left, but undo can give one back.
    prices = [(row["volunteered"], row["agreed_cost"], row["agreed_fee"]) for row in opened["researchers"][-2:]]
    assert prices == [(0, 8, "5 gp"), (1, 6, "5 gp")]


@pytest.mark.parametrize("way", ["upgrade", "restore"])
@pytest.mark.server
def test_the_database_opens_whole_and_mended_and_can_be_undone(either_site, way):
    site, old = either_site, either_site.folder / "old.sqlite3"
    old.write_bytes(gzip.decompress((OLD / "database.sqlite3.gz").read_bytes()))
    if way == "restore":
        site.run("restore", old)
    elif "DATABASE_URL" in site.environment:
        site.shell(FILL_1_0_0)
    else:
        site.data.mkdir()
        old.rename(site.data / "yaosc.sqlite3")
    opened, to_gm, to_anna, today, faults = json.loads(site.shell(LOOK_AND_UNDO))

    assert (to_gm, to_anna) == (as_mended(SUMMARIES["gm"]), as_mended(SUMMARIES["anna"]))
    assert (today, faults) == (0, [])
    assert_mended(opened)
    npcs = {row["name"]: row["player"] for row in opened["characters"] if row["npc"]}
    assert npcs == {"Pellam": "gm", "Cora's spy": None, "Anna's porter": "anna"}
    frozen = json.loads((OLD / "export.json").read_bytes())
    next(row for row in frozen["characters"] if row["name"] == "Cora's spy")["player"] = None
    assert_whole(opened, frozen)


def test_the_export_opens_mended_and_reads_as_it_did(heir):
    heir.campaign = upload(heir, (OLD / "export.json").read_bytes())["id"]
    assert [entry["summary"] for entry in heir.list("log/", count=500)] == as_mended(SUMMARIES["gm"])
    assert_mended(exported(heir))


def test_an_old_team_roll_can_be_undone_and_rolled_again_at_its_price(heir):
    heir.campaign = upload(heir, (OLD / "export.json").read_bytes())["id"]
    roll = heir.list("log/", kind="team_roll")[0]
    heir.post(f"log/{roll['id']}/void/")
    assert heir.post(f"projects/{roll['project']}/team-rolls/")["characters"] == roll["characters"]


def test_a_damaged_old_export_is_refused_with_its_row(heir):
    document = json.loads((OLD / "export.json").read_bytes())
    document["entries"][8]["data"] = 7
    assert "“entries”, row 9" in upload(heir, document, expect=400)["file"][0]
