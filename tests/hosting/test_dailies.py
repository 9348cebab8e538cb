"""The daily backups, on whichever database the tests use."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from tests.cast import Game
from tests.clocks import let_pass
from tests.servers import wait_until
from yaosc_web.accounts.models import User
from yaosc_web.background import Background
from yaosc_web.hosting import backup_folder, dailies
from yaosc_web.hosting.backups import dated_file
from yaosc_web.hosting.dailies import back_up_if_due, backing_up

SIZE = 1000


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_DIR, settings.DAILY_BACKUPS = tmp_path, True
    return tmp_path / "backups"


@pytest.fixture
def quick(db, monkeypatch):
    """A site whose backups are only stand-ins, for the tests that need dozens."""
    User.objects.create(username="ada")
    monkeypatch.setattr(backup_folder, "backup", lambda file: file.write_bytes(bytes(SIZE)) and file)


def ages(label):
    return [(timezone.now().date() - each.made.date()).days for each in backup_folder.listed(label)]


def days_pass(monkeypatch, days):
    for _ in range(days):
        let_pass(monkeypatch, days=1)
        back_up_if_due()


def limit_the_disk(monkeypatch, folder, *, backups):
    """It has room for so many backups, besides what must be left free."""
    whole = backup_folder.room_needed() + (backups - 1) * SIZE

    def usage(_):
        return SimpleNamespace(free=whole - sum(file.stat().st_size for file in folder.rglob("*.sqlite3")))

    monkeypatch.setattr("shutil.disk_usage", usage)


def test_one_whole_private_backup_is_made_in_a_day_however_many_servers_look(transactional_db, folder):
    Game()

    def look(_):
        back_up_if_due()
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(look, range(4)))
    [file] = folder.iterdir()
    assert (ages("daily"), file.stat().st_mode & 0o077) == ([0], 0)
    with closing(sqlite3.connect(file)) as copy:
        assert copy.execute("SELECT count(*) FROM accounts_user").fetchone() == (User.objects.count(),)


def test_a_week_of_dailies_and_a_month_of_weeklies_are_kept_and_no_other_file_goes(quick, monkeypatch, folder):
    others = [dated_file(label) for label in ("yaosc", "before-upgrade", "before-restore", "mid-upgrade", "my-daily")]
    others += [folder / "daily-keep.sqlite3", folder / "daily-99999999-999999-999999.sqlite3", folder / "notes.txt"]
    for file in others:
        file.touch()
    (link := dated_file("daily")).symlink_to(others[0])
    days_pass(monkeypatch, 60)
    assert (ages("daily"), ages("weekly")) == ([0, 1, 2, 3, 4, 5, 6], [10, 17, 24, 31])
    assert all(file.exists() for file in [*others, link])


def test_a_computer_that_has_slept_for_months_catches_up_and_keeps_its_old_backups(quick, monkeypatch):
    days_pass(monkeypatch, 3)
    let_pass(monkeypatch, days=100)
    back_up_if_due()
    assert ages("daily") == [0, 100, 101, 102]


def test_backups_dated_by_a_clock_that_was_ahead_neither_stop_nor_displace_new_ones(quick, monkeypatch):
    let_pass(monkeypatch, days=400)
    days_pass(monkeypatch, 7)
    let_pass(monkeypatch, days=-407)
    days_pass(monkeypatch, 2)
    assert ages("daily")[7:] == [0, 1]


def test_an_empty_site_pushes_out_no_backup(quick, monkeypatch):
    days_pass(monkeypatch, 1)
    User.objects.all().delete()
    days_pass(monkeypatch, 9)
    assert ages("daily") == [9]


def test_on_a_small_disk_the_oldest_dailies_give_way_to_the_newest(quick, monkeypatch, folder):
    dated_file("yaosc").write_bytes(bytes(SIZE))
    limit_the_disk(monkeypatch, folder, backups=4)
    days_pass(monkeypatch, 6)
    assert (ages("daily"), ages("yaosc")) == ([0, 1, 2], [6])


def test_where_only_the_last_backups_room_would_do_none_is_made_and_none_deleted(quick, monkeypatch, folder):
    days_pass(monkeypatch, 3)
    limit_the_disk(monkeypatch, folder, backups=1)
    with pytest.raises(CommandError, match="needs 1 MB more"):
        days_pass(monkeypatch, 1)
    assert ages("daily") == [1, 2, 3]


def test_a_backup_that_fails_leaves_nothing_and_clears_away_what_a_killed_one_left(quick, monkeypatch, folder):
    def fail_half_way(file):
        file.write_bytes(b"half")
        assert backup_folder.listed() == []
        raise CommandError("Cannot write")

    (folder / ".unfinished" / "left").mkdir(parents=True)
    monkeypatch.setattr(backup_folder, "backup", fail_half_way)
    with pytest.raises(CommandError):
        back_up_if_due()
    assert list(folder.iterdir()) == []


def test_ticks_and_rolls_go_on_while_a_backup_is_being_made(transactional_db, monkeypatch):
    game, begun, released = Game(), threading.Event(), threading.Event()
    ilse, project = game.character(game.anna), game.project()
    game.gm.patch("schedule/", amount=1, weekdays=list(range(7)))
    real = backup_folder.backup

    def slow_backup(file):
        begun.set()
        assert released.wait(60)
        return real(file)

    monkeypatch.setattr(backup_folder, "backup", slow_backup)
    monkeypatch.setattr(dailies, "BETWEEN_LOOKS", 0.01)
    let_pass(monkeypatch, days=1)
    with backing_up():
        assert begun.wait(60)
        game.anna.post(f"{project}attempts/", character=ilse)
        Background().make_round()
        assert game.gm.get("")["today"] == 1
        released.set()
        wait_until(lambda: ages("daily") == [0], "the backup")
    wait_until(lambda: "backups" not in [thread.name for thread in threading.enumerate()], "the thread to end")


@pytest.mark.server
def test_a_server_backs_up_by_itself_on_sqlite_and_when_asked_to_on_postgresql(sqlite_site, postgres_site):
    def dailies_of(site):
        return list(site.data.glob("backups/daily-*"))

    for site in (postgres_site, sqlite_site):
        site.run("migrate")
        site.add_users("ada")
        site.serve(YAOSC_BACKUPS="")
    wait_until(lambda: dailies_of(sqlite_site), "SQLite's backup")
    assert dailies_of(postgres_site) == []
    postgres_site.serve(YAOSC_BACKUPS="daily")
    wait_until(lambda: dailies_of(postgres_site), "PostgreSQL's backup")
