import errno
import os
import stat
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from yaosc_web.hosting import environment

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes.")


def test_processes_that_start_together_get_one_key_and_another_folder_gets_another(tmp_path):
    folders = [environment.private_folder(tmp_path / str(n)) for n in range(30)]
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        keys = list(pool.map(environment.stored_secret_key, [folder for folder in folders for _ in range(3)]))
    assert keys[::3] == keys[1::3] == keys[2::3]
    assert len(set(keys)) == len(folders)
    assert min(map(len, keys)) >= 50


@posix_only
@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o1777, 0o1777)])
def test_the_data_folder_is_made_private_unless_it_is_everyones(tmp_path, before, after):
    tmp_path.chmod(before)
    assert stat.S_IMODE(environment.private_folder(tmp_path).stat().st_mode) == after


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Downtime.Example.org:443/ ", "https://downtime.example.org"),
        ("https://example.org:8443", "https://example.org:8443"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
        ("", ""),
    ],
)
def test_the_public_address_is_written_as_a_browser_sends_it(typed, origin):
    assert environment.public_origin(typed) == origin


@pytest.mark.parametrize("typed", ["example.org", "ftp://example.org", "https://example.org/yaosc", "https://a:b"])
def test_a_public_address_that_cannot_work_is_refused_by_name(typed):
    with pytest.raises(ImproperlyConfigured, match="YAOSC_PUBLIC_URL"):
        environment.public_origin(typed)


def test_the_hosts_own_address_or_domain_goes_before_the_platforms():
    theirs = "https://thule.onrender.com"
    assert environment.site_address("", domain="", platforms=theirs) == theirs
    assert environment.site_address("https://a.example/", domain="", platforms=theirs) == "https://a.example"
    assert environment.site_address("", domain=" B.example ", platforms=theirs) == "https://b.example"
    assert environment.site_address("https://b.example", domain="b.example", platforms="") == "https://b.example"


@pytest.mark.parametrize(
    ("address", "domain"), [("", "https://b.example"), ("", "b.example/"), ("http://192.168.1.20:8000", "b.example")]
)
def test_a_domain_that_is_no_name_or_is_not_the_address_is_refused(address, domain):
    with pytest.raises(ImproperlyConfigured, match="YAOSC_DOMAIN"):
        environment.site_address(address, domain=domain, platforms="")


def test_a_misspelt_sign_up_rule_does_not_leave_sign_up_open(monkeypatch):
    monkeypatch.setenv("YAOSC_SIGNUP", "invites")
    with pytest.raises(ImproperlyConfigured, match="open or invite"):
        environment.choice("YAOSC_SIGNUP", "open", "invite", default="open")


def test_sqlite_takes_its_lock_early_wherever_its_file_is(tmp_path):
    config = environment.database("sqlite:////srv/game.db", password_file="", folder=tmp_path)
    assert (config["NAME"], config["OPTIONS"]["transaction_mode"]) == ("/srv/game.db", "IMMEDIATE")


def test_a_sqlite_that_is_too_old_stops_the_start_unless_it_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(ImproperlyConfigured, match=r"SQLite 3\.34\.1.*3\.35"):
        environment.database("", password_file="", folder=tmp_path)
    assert environment.database("postgres://me@db/game", password_file="", folder=tmp_path)["NAME"] == "game"


def test_a_database_password_may_come_from_a_file(tmp_path):
    (tmp_path / "password").write_text("a/b+c\n")
    url = "postgres://me@db/game?sslmode=require"
    config = environment.database(url, password_file=str(tmp_path / "password"), folder=tmp_path)
    assert (config["PASSWORD"], config["OPTIONS"]["sslmode"]) == ("a/b+c", "require")


def test_mail_takes_the_usual_port_and_needs_a_public_address():
    url = "smtp+tls://me%40example.org:secret@mail.example.org"
    config = environment.mail(url, sender="", site="https://example.org")
    assert (config["EMAIL_PORT"], config["EMAIL_USE_TLS"], config["EMAIL_HOST_USER"]) == (587, True, "me@example.org")
    with pytest.raises(ImproperlyConfigured, match="YAOSC_PUBLIC_URL"):
        environment.mail(url, sender="", site="")


@pytest.mark.parametrize("scheme", ["smtps", "smtp+ssl"])
def test_smtps_means_tls_from_the_first_byte(scheme):
    config = environment.mail(f"{scheme}://mail.example.org", sender="", site="https://example.org")
    assert (config["EMAIL_PORT"], config["EMAIL_USE_SSL"], config["EMAIL_USE_TLS"]) == (465, True, False)


@pytest.mark.parametrize(
    "url", ["mail.example.org", "imap://a", "smtp://", "smtp://a:b", "smtp://a?tls=1", "smtp://a/b"]
)
def test_a_mail_server_that_cannot_work_is_refused_by_name(url):
    with pytest.raises(ImproperlyConfigured, match="YAOSC_EMAIL_URL"):
        environment.mail(url, sender="", site="https://example.org")


def test_a_database_setting_that_cannot_be_read_is_refused_by_name(tmp_path):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL"):
        environment.database("postgres://me:a/b@db/game", password_file="", folder=tmp_path)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_PASSWORD_FILE"):
        environment.database("postgres://me@db/game", password_file=str(tmp_path / "gone"), folder=tmp_path)


def test_a_data_folder_on_a_read_only_disk_is_refused_by_name(tmp_path, monkeypatch):
    def read_only(*arguments):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(Path, "chmod", read_only)
    with pytest.raises(ImproperlyConfigured, match=r"Read-only file system.*YAOSC_DATA_DIR"):
        environment.private_folder(tmp_path)
