import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest

from tests.playing import begin, every_row, made
from tests.servers import Site, wait_until

pytestmark = pytest.mark.server
ADD_AN_EARLY_USER = """
from django.db.migrations.loader import MigrationLoader
MigrationLoader(None).project_state(("accounts", "0001_initial")).apps.get_model("accounts.User")(username="ada").save()
"""


def test_a_killed_server_keeps_every_acknowledged_roll_and_no_half_of_another(either_site):
    server, game = begin(either_site)
    acknowledged = set()
    for _ in range(3):
        with game.in_play(server) as rolls:
            server.kill()
        acknowledged |= set(rolls)
        server = either_site.serve(YAOSC_RATE_LIMIT="0")
        assert acknowledged <= game.rolls(server.api("gm"))


def test_a_backup_made_in_mid_play_restores_whole_and_the_replaced_data_is_kept(either_site):
    server, game = begin(either_site)
    file = either_site.folder / "night.sqlite3"
    with game.in_play(server) as rolls:
        before_backup = set(rolls)
        either_site.run("backup", file)
    latest = made(game.roll(server.api("gm")))["id"]
    server.kill()
    present = every_row(either_site)

    assert "--replace" in either_site.run("restore", file, check=False).stderr
    assert every_row(either_site) == present

    saved = either_site.run("restore", file, "--replace").stdout.splitlines()[0].partition(" saved in ")[2]
    server = either_site.serve()
    restored = game.rolls(server.api("gm"))
    assert before_backup <= restored
    assert latest not in restored
    server.kill()

    either_site.run("restore", saved, "--replace")
    assert every_row(either_site) == present


def test_a_restore_at_restart_happens_once_and_keeps_the_rolls_made_meanwhile(either_site):
    server, game = begin(either_site)
    first = made(game.roll(server.api("gm")))["id"]
    either_site.run("backup", "earlier")
    assert "--replace" in either_site.run("restore", "earlier", "--at-restart", check=False).stderr
    either_site.run("restore", "earlier", "--replace", "--at-restart")
    meanwhile = made(game.roll(server.api("gm")))["id"]
    server.stop()

    server = either_site.serve()
    saved = server.log.partition(" saved in ")[2].splitlines()[0]
    assert game.rolls(server.api("gm")) == {first}
    made(game.roll(server.api("gm")))
    server.stop()
    server = either_site.serve()
    assert len(game.rolls(server.api("gm"))) == 2
    server.stop()

    # As compose's steps do it.
    with open(saved, "rb") as file:
        command = [*either_site.command, "restore", "-", "--replace"]
        subprocess.run(command, stdin=file, env=either_site.environment, check=True)
    assert game.rolls(either_site.serve().api("gm")) == {first, meanwhile}


def test_a_restore_is_refused_while_a_server_runs_even_an_idle_one(either_site):
    server, game = begin(either_site)
    either_site.run("backup", "earlier")
    with game.in_play(server) as rolls:
        in_play = either_site.run("restore", "earlier", "--replace", check=False)
    server.kill()
    server = either_site.serve()
    idle = either_site.run("restore", "earlier", "--replace", check=False)
    assert all("Stop the server" in refusal.stderr for refusal in (in_play, idle))
    assert game.rolls(server.api("gm")) == set(rolls)


def test_a_role_that_owns_its_database_needs_no_other_right(postgres, tmp_path):
    with psycopg.connect(postgres.url(), autocommit=True) as admin:
        admin.execute("CREATE ROLE yaosc LOGIN")
        admin.execute("CREATE DATABASE owned OWNER yaosc")
    with Site(tmp_path, DATABASE_URL=postgres.url("owned").replace("//postgres@", "//yaosc@")) as site:
        server, _ = begin(site)
        site.run("backup", "earlier")
        assert "Stop the server" in site.run("restore", "earlier", "--replace", check=False).stderr
        server.kill()
        site.run("restore", "earlier", "--replace")


def test_a_server_moves_sqlites_log_into_the_database_by_itself(sqlite_site):
    sqlite_site.serve()
    sqlite_site.add_users("Ysolde")
    wait_until(lambda: b"Ysolde" in (sqlite_site.data / "yaosc.sqlite3").read_bytes(), "a checkpoint")


def test_data_moves_from_sqlite_to_postgresql_and_back_and_undo_still_works(sqlite_site, postgres_site, tmp_path):
    server, game = begin(sqlite_site)
    api = server.api("gm")
    first, second = (made(game.roll(api))["id"] for _ in range(2))
    deleted = made(api.post("campaigns/", json={"name": "A false start"}))["id"]
    assert api.delete(f"campaigns/{deleted}/").status_code == 204
    server.kill()

    postgres_site.run("restore", sqlite_site.data / "yaosc.sqlite3")
    assert every_row(postgres_site) == every_row(sqlite_site)
    postgres_site.tokens = sqlite_site.tokens
    server = postgres_site.serve()
    api = server.api("gm")
    made(api.post(f"{game.path}log/{second}/void/", json={"reason": "Wrong die"}))
    third = made(game.roll(api))["id"]
    assert game.rolls(api) == {first, third}
    assert made(api.post("campaigns/", json={"name": "Another"}))["id"] > deleted

    # A running server would go on to measure the campaigns, and so change their rows.
    server.stop()
    postgres_site.run("backup", tmp_path / "back.sqlite3")
    with Site(tmp_path / "home-again") as home:
        home.run("restore", tmp_path / "back.sqlite3")
        assert every_row(home) == every_row(postgres_site)


def test_sqlite_is_saved_before_a_migration_touches_it(sqlite_site):
    sqlite_site.run("migrate", "accounts", "0001")
    sqlite_site.run("migrate", "hosting")
    sqlite_site.shell(ADD_AN_EARLY_USER)
    server = sqlite_site.serve()
    [saved] = (sqlite_site.data / "backups").iterdir()
    assert str(saved) in server.log
    with closing(sqlite3.connect(saved)) as copy:
        assert copy.execute("SELECT username FROM accounts_user").fetchall() == [("ada",)]
        assert not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'accounts_token'").fetchall()


def test_a_backup_of_an_older_release_is_upgraded_as_it_is_restored(postgres_site, sqlite_site):
    postgres_site.run("migrate", "accounts", "0001")
    postgres_site.run("migrate", "hosting")
    postgres_site.shell(ADD_AN_EARLY_USER)
    postgres_site.run("backup", sqlite_site.folder / "old.sqlite3")
    sqlite_site.run("restore", "old.sqlite3")
    assert [row["fields"]["username"] for row in every_row(sqlite_site)] == ["ada"]


def test_a_cut_foreign_or_newer_file_is_refused_and_changes_nothing(sqlite_site):
    server, _ = begin(sqlite_site)
    sqlite_site.run("backup", "good")
    assert "already exists" in sqlite_site.run("backup", "good", check=False).stderr
    assert "Stop the server" in sqlite_site.run("restore", "good", "--replace", check=False).stderr
    server.kill()
    present, good = every_row(sqlite_site), (sqlite_site.folder / "good").read_bytes()
    for name, content in {
        "cut": good[: len(good) // 2],
        "text": b"Dear diary" * 99,
        "empty": b"",
        "newer": good,
    }.items():
        (sqlite_site.folder / name).write_bytes(content)
    with closing(sqlite3.connect(sqlite_site.folder / "newer")) as newer, newer:
        newer.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('research', '9999_x', '2030-01-01')")
    reasons = {"cut": "damaged", "text": "not a backup", "empty": "not a backup", "newer": "newer", "gone": "no file"}
    for name, reason in reasons.items():
        assert reason in sqlite_site.run("restore", name, "--replace", check=False).stderr
    assert every_row(sqlite_site) == present


def test_a_damaged_database_can_be_restored_over_and_is_kept(sqlite_site):
    assert "nothing to back up" in sqlite_site.run("backup", check=False).stderr
    sqlite_site.run("migrate")
    sqlite_site.add_users("gm")
    sqlite_site.run("backup", "good")
    present = every_row(sqlite_site)
    (sqlite_site.data / "yaosc.sqlite3").write_bytes(b"static" * 999)
    sqlite_site.run("restore", "good", "--replace")
    assert every_row(sqlite_site) == present
    assert [file.read_bytes() for file in (sqlite_site.data / "backups").iterdir()] == [b"static" * 999]
