"""Real servers, with the database locked by this process or on a small disk of their own."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.long_logs import made, one_round, write_long
from tests.servers import Site, log_in, wait_until

pytestmark = pytest.mark.server


def with_news(site):
    """Anna is logged in, and her home page has a bookmark to move. Each request takes a block of her rate limit."""
    server = site.serve(YAOSC_RATE_LIMIT="39")
    site.add_users("gm", "anna")
    gm, browser = server.api("gm"), server.browser()
    at = f"campaigns/{made(gm.post('campaigns/demo/'))['id']}/"
    made(server.api("anna").post(f"invites/{made(gm.post(f'{at}invites/'))['code']}/accept/"))
    log_in(browser, "anna")
    made(gm.post(f"{at}advance/", json={"amount": 1}))
    return server, gm, browser, at


def assert_reading_goes_on(gm, browser, at):
    for path in ("/", f"/{at}", f"/{at}log/"):
        page = browser.get(path)
        assert (page.status_code, "Log out" in page.text) == (200, True)
    assert browser.get("/healthz").status_code == 200
    assert made(gm.get(f"{at}export/"))["entries"]


def post_demo(browser):
    return browser.post("/campaigns/demo/", data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_while_another_program_has_the_lock_reading_goes_on_and_writes_are_told(sqlite_site):
    server, gm, browser, at = with_news(sqlite_site)
    with closing(sqlite3.connect(sqlite_site.data / "yaosc.sqlite3")) as other, ThreadPoolExecutor(8) as pool:
        other.execute("BEGIN EXCLUSIVE")
        writes = [pool.submit(server.api("gm").post, f"{at}advance/", json={"amount": 1}) for _ in range(8)]
        assert_reading_goes_on(gm, browser, at)
        assert {each.result().json()["code"] for each in writes} == {"database_locked"}
        page = post_demo(browser).text
        assert "has locked" in page
        assert "Log in" not in page
    made(gm.post(f"{at}advance/", json={"amount": 1}))


@pytest.fixture
def small_disk(tmp_path):
    """A site whose data folder is a disk of 40 MB. It is mounted where only the site's own processes can see it."""
    if sys.platform != "linux":
        pytest.skip("Needs Linux's namespaces")
    (data := tmp_path / "data").mkdir()
    script = f"mount -t tmpfs -o size=40m small {data} && echo mounted && cat"
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script], stdin=-1, stdout=-1) as keeper:
        if not keeper.stdout.readline():
            pytest.skip("This user may not make namespaces")
        with Site(tmp_path) as site:
            site.command = ["nsenter", f"--target={keeper.pid}", "-U", "-m", "--preserve-credentials", *site.command]
            site.disk = Path(f"/proc/{keeper.pid}/root{data}")
            yield site


def fill(site):
    with suppress(OSError), (site.disk / "filler").open("ab", buffering=0) as file:
        for _ in range(40 * 256):
            file.write(bytes(4096))


def test_on_a_full_disk_reading_goes_on_and_writes_are_told_even_after_a_restart(small_disk):
    server, gm, browser, at = with_news(small_disk)
    fill(small_disk)
    text = {"title": "A Primer", "skills": ["Lore"], "die": 4, "gm_notes": "Words. " * 1400}
    # SQLite first uses up the room that it has already.
    other = server.api("gm")
    replies = (other.post(f"{at}texts/import/", files={"file": many(text, n)}) for n in range(10))
    assert next(each for each in replies if each.status_code != 201).json()["code"] == "disk_full"
    assert_reading_goes_on(gm, browser, at)
    for stop in ("kill", "stop"):
        getattr(server, stop)()
        fill(small_disk)
        server = small_disk.serve(port=server.port)
        assert_reading_goes_on(gm, browser, at)
    (small_disk.disk / "filler").unlink()
    made(gm.post(f"{at}texts/", json=text))


def test_with_temporary_files_on_the_full_disk_too_an_upload_is_told_and_an_export_goes_on(small_disk):
    small_disk.environment["TMPDIR"] = str(small_disk.data)
    server, gm, browser, at = with_news(small_disk)
    assert_reading_goes_on(gm, browser, at)
    fill(small_disk)
    assert server.api("gm").post(f"{at}texts/import/", files={"file": bytes(2**21)}).json()["code"] == "disk_full"
    assert_reading_goes_on(gm, browser, at)


def many(text, batch):
    rows = (f"Volume {batch} {number},Lore,d6,{text['gm_notes']}" for number in range(90))
    return "\n".join(["Title,Skills,Die,GM notes", *rows]).encode()


def test_an_import_that_would_fill_the_disk_is_refused_beforehand(small_disk):
    server = small_disk.serve()
    small_disk.add_users("gm")
    gm, file = server.api("gm"), small_disk.folder / "long.json"
    write_long(document := one_round(gm), 40_000, file)
    assert gm.post("campaigns/import/", files={"file": file.read_bytes()}).json()["code"] == "no_disk_space"
    write_long(document, 100, file)
    assert made(gm.post("campaigns/import/", files={"file": file.read_bytes()}))["id"] == 2


def test_an_import_whose_server_was_killed_is_cleared_away_by_the_next(sqlite_site):
    server = sqlite_site.serve()
    sqlite_site.add_users("gm")
    gm, file = server.api("gm"), sqlite_site.folder / "long.json"
    write_long(one_round(gm), 20_000, file)
    with closing(sqlite3.connect(sqlite_site.data / "yaosc.sqlite3")) as database, ThreadPoolExecutor() as pool:

        def count(writer):
            return database.execute(f"SELECT COUNT(*) FROM campaigns_{writer}").fetchall()[0][0]

        before = count("entry")
        pool.submit(gm.post, "campaigns/import/", files={"file": file.read_bytes()})
        wait_until(lambda: count("entry") > before, "the import")
        server.kill()
        with database:
            database.execute("UPDATE campaigns_campaign SET created = datetime(created, '-3 minutes')")
        sqlite_site.serve()
        wait_until(lambda: count("campaign") == 1, "the clearing")
        assert count("entry") == before
