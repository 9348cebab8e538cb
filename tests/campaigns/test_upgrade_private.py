"""What 1.1.0 stored in the open, in its database or an export, is private once it has been opened."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaigns.models import Character, Entry, Request
from research.models import Project
from tests.cast import Person
from tests.transfer.saga import upload
from yaosc_web.hosting.copying import sqlite_file
from yaosc_web.hosting.upgrades import upgrade

RELEASE = Path(__file__).parent.parent / "fixtures/1.1.0"
ANNA, BERT, ILSE, ODO = 2, 3, 1, 2
# Ilse has been handed to Bert, her project repeats her request, and her lessons were deleted.
# Odo went to Anna, who has been removed.
PLAYED = f"""
UPDATE campaigns_character SET owner_id = {BERT} WHERE id = {ILSE};
UPDATE campaigns_character SET owner_id = {ANNA} WHERE id = {ODO};
DELETE FROM campaigns_member WHERE user_id = {ANNA};
UPDATE research_project SET description = 'A horse?' WHERE started_by_id = {ILSE} OR title = 'A trifle';
UPDATE campaigns_entry SET skill_id = NULL WHERE kind = 'work_ended';
"""


def assert_mended(database="default"):
    entries, requests = Entry.objects.using(database).order_by("pk"), Request.objects.using(database)
    linked = entries.filter(request__isnull=False).values_list("kind", "request__text")
    assert list(linked) == [("request", "A spell?"), ("request", "A horse?"), ("answer", "A spell?")]
    assert set(requests.values_list("author_name", flat=True)) == {"anna"}
    repeating = Project.objects.using(database).filter(description="A horse?")
    assert list(repeating.values_list("title", flat=True)) == ["A trifle"]
    work = entries.filter(kind__in=("work_ended", "work_deleted", "time_lost")).values_list("kind", "character__name")
    assert list(work) == [("work_deleted", "Ilse Éowyn 🐉"), ("time_lost", "Ilse Éowyn 🐉")]


@pytest.mark.parametrize("imported", [False, True], ids=["played here", "imported"])
def test_a_database_gives_requests_to_their_authors_and_frees_the_characters_of_those_who_left(
    tmp_path, django_db_blocker, imported
):
    file = tmp_path / "old.sqlite3"
    file.write_bytes(gzip.decompress((RELEASE / "database.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as old:
        old.executescript(PLAYED + "UPDATE campaigns_entry SET actor_id = NULL;" * imported)
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        assert_mended("file")
        assert set(Request.objects.using("file").values_list("author", flat=True)) == {None if imported else ANNA}
        assert list(Character.objects.using("file").order_by("pk").values_list("owner", flat=True)) == [BERT, None, 1]


def test_an_export_is_mended_in_the_same_way(db):
    document = json.loads((RELEASE / "campaign.json").read_bytes())
    for project in document["projects"]:
        if project["started_by"] or project["title"] == "A trifle":
            project["description"] = "A horse?"
    next(entry for entry in document["entries"] if entry["kind"] == "work_ended").pop("skill")
    upload(Person("anna"), document)
    assert_mended()
    assert not Request.objects.filter(author__isnull=False)
