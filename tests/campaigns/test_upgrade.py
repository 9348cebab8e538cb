import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaigns.models import Character
from yaosc_web.hosting.copying import sqlite_file
from yaosc_web.hosting.upgrades import upgrade

RELEASED = Path(__file__).parent.parent / "fixtures/1.0.0/database.sqlite3.gz"
GM, PLAYER, PELLAM = 1, 2, 3
# Who made an NPC, who has it, and who keeps it.
NPCS = {
    "made while a GM": (PLAYER, PLAYER, None),
    "handed over by a GM": (GM, PLAYER, PLAYER),
    "a GM's own": (GM, GM, GM),
}


def add_copy(database, writer, where, **changes):
    row = dict(database.execute(f"SELECT * FROM {writer} WHERE {where}").fetchone()) | {"id": None} | changes
    return database.execute(f"INSERT INTO {writer} VALUES ({', '.join('?' * len(row))})", [*row.values()]).lastrowid


@pytest.fixture(scope="module")
def owners(tmp_path_factory, django_db_blocker):
    """By name, after an upgrade of the first release's database with these NPCs added."""
    file = tmp_path_factory.mktemp("old") / "old.sqlite3"
    file.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        old.row_factory = sqlite3.Row
        for name, (maker, owner, _) in NPCS.items():
            npc = add_copy(old, "campaigns_character", f"id = {PELLAM}", name=name, owner_id=owner)
            made = f"kind = 'character' AND character_id = {PELLAM} ORDER BY id"
            add_copy(old, "campaigns_entry", made, character_id=npc, actor_id=maker)
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        return dict(Character.objects.using("file").order_by("pk").values_list("name", "owner"))


@pytest.mark.parametrize("name", NPCS)
def test_a_stored_npc_stays_only_with_a_gm_or_whom_a_gm_gave_it(owners, name):
    assert owners[name] == NPCS[name][-1]
    # The players' own characters.
    assert list(owners.values())[:2] == [PLAYER, 3]
