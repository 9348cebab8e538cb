import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.notices.discord.stand_in import HOOK, TOKEN
from yaosc_web.hosting.copying import sqlite_file
from yaosc_web.hosting.upgrades import upgrade
from yaosc_web.notices.discord.models import Post

RELEASED = Path(__file__).parents[2] / "fixtures/1.0.0/database.sqlite3.gz"
CONNECT = f"""
INSERT INTO campaigns_webhook (id, campaign_id, path, thread, topics, failure, stopped, failed_tries,
                               retry_at, limited_until, claimed_until)
SELECT 7, min(id), '{HOOK}/{TOKEN}', '', '["roll"]', '', 0, 0, '2026-01-01', '2026-01-01', '2026-01-01'
FROM campaigns_campaign;
INSERT INTO campaigns_post (id, webhook_id, entry_id, created, failed) VALUES (40, 7, 1, '2026-01-01', 0);
"""


def test_the_first_releases_webhook_and_waiting_news_are_kept(tmp_path, django_db_blocker):
    file = tmp_path / "old.sqlite3"
    file.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(file)) as old:
        old.executescript(CONNECT)
    with django_db_blocker.unblock(), sqlite_file(file) as database:
        upgrade(database)
        database.check_constraints()
        post = Post.objects.using("file").get()
        assert (post.entry_id, post.webhook.path, post.webhook.topics) == (1, f"{HOOK}/{TOKEN}", ["roll"])
        assert Post.objects.using("file").create(webhook_id=7).pk == 41
