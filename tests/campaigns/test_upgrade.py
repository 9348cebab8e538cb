import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaigns.models import Character
from yaosc_web.hosting.rows import sqlite_file
from yaosc_web.hosting.upgrades import upgrade

RELEASED = Path(__file__).parent.parent / "fixtures/1.0.0/database.sqlite3.gz"
GM, PLAYER, PELLAM = 1, 2, 3


@pytest.mark.parametrize(
    ("maker", "owner", "kept"),
    [(PLAYER, PLAYER, None), (GM, PLAYER, PLAYER), (GM, GM, GM)],
    ids=["made while a GM", "handed over by a GM", "a GM's own"],
)
def test_a_stored_npc_stays_only_with_a_gm_or_whom_a_gm_gave_it(tmp_path, django_db_blocker, maker, owner, kept):
    file = tmp_path / "old.sqlite3"
    file.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE campaigns_character SET owner_id = ? WHERE id = ?", (owner, PELLAM))
        old.execute(
            "UPDATE campaigns_entry SET actor_id = ? WHERE kind = 'character' AND character_id = ?", (maker, PELLAM)
        )
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        assert dict(Character.objects.using("file").values_list("pk", "owner")) == {1: PLAYER, 2: 3, PELLAM: kept}
