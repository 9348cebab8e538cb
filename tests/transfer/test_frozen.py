"""What each release wrote, this one opens. If one of these fails, mend the code, and leave the files alone."""

import gzip
import io
import json
import sys

import pytest

from campaigns.models import Campaign
from tests.cast import PASSWORD
from tests.fixtures import make
from tests.replay import disagreements
from tests.servers import Site
from tests.transfer.releases import RELEASES, ROOT, assert_whole, within
from tests.transfer.saga import download, exported, portable, upload

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

UPGRADE_AND_UNDO = f"""
import io, json
from django.contrib.auth import authenticate
from campaigns.actions.writer import open_writer
from campaigns.actions.undo import void_entry
from campaigns.queries.log import read_log
from tests.replay import disagreements
from campaigns.queries.viewer import viewers_for
from yaosc_web.hosting.upgrades import upgrade_safely
from yaosc_web.transfer.exporting import export_campaign

def export():
    export_campaign(viewers_for(gm)[0], file := io.BytesIO())
    return json.loads(file.getvalue())

upgrade_safely(report=str)
gm = authenticate(username="gm", password={PASSWORD!r})
[viewer], opened = viewers_for(gm), export()
for entry in read_log(viewer, count=500):
    if entry["voidable"]:
        with open_writer(gm, viewer.campaign.pk) as writer:
            void_entry(writer, entry_id=entry["id"])
print(json.dumps([opened, export(), list(disagreements(viewer.campaign))]))
"""

# Makes PostgreSQL what it would be had that release run on it: the same migrations, and the same rows.
COPY_AS_IT_WAS = """
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from yaosc_web.hosting.copying import copy_rows, sqlite_file

with sqlite_file("frozen.sqlite3") as frozen:
    latest = dict(sorted(MigrationRecorder(frozen).applied_migrations()))
    state = MigrationExecutor(connections["default"]).migrate(list(latest.items()))
    copy_rows(state.apps, source=frozen, target=connections["default"])
"""


def assert_back_at_the_start(undone):
    assert undone["campaign"]["today"] == 0
    assert [row["downtime"] for row in undone["characters"] if not row["npc"]] == [3, 3]
    assert [row["score"] for row in undone["scores"]] == [50, 1, 40, 90, 9, 0]
    assert {row["successes"] for row in undone["projects"]} == {0}


def test_there_is_a_frozen_release():
    assert RELEASES


@each_release
def test_a_frozen_export_opens_whole_and_can_be_undone(heir, release):
    content = (release / "campaign.json").read_bytes()
    heir.campaign = upload(heir, content)["id"]
    assert_whole(portable(exported(heir)), portable(json.loads(content)))
    for entry in heir.list("log/", count=500):
        heir.call("post", f"log/{entry['id']}/void/")
    assert_back_at_the_start(exported(heir))
    assert list(disagreements(Campaign.objects.get(pk=heir.campaign))) == []


def assert_upgrades_whole_and_can_be_undone(site, release):
    opened, undone, faults = json.loads(site.shell(UPGRADE_AND_UNDO))
    assert_whole(opened, json.loads((release / "campaign.json").read_bytes()))
    assert_back_at_the_start(undone)
    assert faults == []


@each_release
def test_a_frozen_database_opens_whole_on_sqlite(tmp_path, release):
    with Site(tmp_path) as site:
        site.data.mkdir()
        (site.data / "yaosc.sqlite3").write_bytes(gzip.decompress((release / "database.sqlite3.gz").read_bytes()))
        assert_upgrades_whole_and_can_be_undone(site, release)


@pytest.mark.server
@each_release
def test_a_frozen_database_opens_whole_on_postgresql(tmp_path, postgres, release):
    with Site(tmp_path, DATABASE_URL=postgres.new_database()) as site:
        (site.folder / "frozen.sqlite3").write_bytes(gzip.decompress((release / "database.sqlite3.gz").read_bytes()))
        site.shell(COPY_AS_IT_WAS)
        assert_upgrades_whole_and_can_be_undone(site, release)


@pytest.mark.parametrize("file", sorted(ROOT.glob("tests/fixtures/*/design.json")), ids=lambda file: file.parent.name)
def test_a_frozen_design_opens_whole(game, file):
    reply = game.gm.call("post", "projects/import/", {"file": io.BytesIO(file.read_bytes())}, format="multipart")
    again = json.loads(download(game.gm, f"projects/{reply.json()['results'][0]['id']}/design/"))
    frozen = json.loads(file.read_bytes())["projects"]
    assert within(again["projects"], frozen) == frozen


def test_frozen_files_are_not_overwritten_by_accident(tmp_path, monkeypatch, capsys):
    (tmp_path / "tests/fixtures/7.0").mkdir(parents=True)
    (tmp_path / "pyproject.toml").write_text('project.version = "7.0"')
    monkeypatch.setattr(make, "HERE", tmp_path / "tests/fixtures")
    monkeypatch.setattr(make, "freeze", None)
    monkeypatch.setattr(sys, "argv", ["make"])
    with pytest.raises(SystemExit):
        make.main()
    assert "pass --overwrite" in capsys.readouterr().err
