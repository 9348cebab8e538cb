"""Real server processes on loopback, for tests marked `server` and for benchmarks.

    with Site(folder) as site:            # or Site(folder, DATABASE_URL=postgres.new_database())
        server = site.serve()
        site.add_users("gm")
        server.api("gm").post("campaigns/", json={"name": "Thule"})

`conftest.py` gives every test the fixtures at the end of this file.
"""

import asyncio
import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PASSWORD = "lantern quill 13"
ADD_USERS = f"""
from yaosc_web.accounts.models import User
from yaosc_web.accounts.tokens import issue_token
for name in NAMES:
    print(issue_token(user=User.objects.create_user(name, password={PASSWORD!r}), name="tests")[1])
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)


def certify(folder, name="localhost"):
    """Makes `fullchain.pem` and `privkey.pem` for 127.0.0.1 and the name."""
    names = f"subjectAltName=IP:127.0.0.1,DNS:{name}"
    command = f"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext {names}"
    subprocess.run([*command.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"], cwd=folder, check=True)


def log_in(browser, username, password=PASSWORD):
    """Posts the login form with an httpx client, as a browser would."""
    return submit(browser, "/accounts/login/", username=username, password=password)


def submit(browser, path, **fields):
    browser.get(path, follow_redirects=True)
    fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    origin = browser.headers.get("Origin", str(browser.base_url).rstrip("/"))
    return browser.post(path, data=fields, headers={"Origin": origin})


@contextmanager
def following(browser):
    """Opens a stream. Gives its events, each as {campaign id: version}, with the heartbeats left out."""
    with browser.stream("GET", "/pulse/") as reply:
        assert reply.status_code == 200
        events = (line.split()[1:] for line in reply.iter_lines() if line)
        yield (dict(map(int, each.split(":")) for each in event) for event, _ in itertools.groupby(events))


class Server:
    def __init__(self, site, arguments, environment, port):
        self.site = site
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.log_file = site.folder / f"server-{uuid.uuid4().hex}.log"
        with self.log_file.open("wb") as log:
            command = [*site.command, "serve", "--port", str(port), *arguments]
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=site.folder)

    @property
    def log(self):
        return self.log_file.read_text()

    def ready(self):
        wait_until(lambda: "Ctrl+C" in self.log or self.process.poll() is not None, "the server")
        assert self.process.poll() is None, self.log
        return self

    def browser(self, **options):
        """A client with its own cookies, closed with the site."""
        options = {"base_url": self.url, "timeout": 60, "trust_env": False, **options}
        client = httpx.Client(**options)
        self.site.callback(client.close)
        return client

    def api(self, username):
        headers = {"Authorization": f"Bearer {self.site.tokens[username]}"}
        return self.browser(base_url=f"{self.url}/api/v1/", headers=headers)

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait(30)


class InProcess:
    """The HTTP server alone, on a thread of this process, with its settings and its database."""

    port = 0

    def __init__(self, proxy=None):
        self.proxy = proxy

    def start(self):
        from django.core.handlers.wsgi import WSGIHandler

        from yaosc_web.server import serving

        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.server = serving.Server(WSGIHandler(), self.proxy)
        self.loop, self.stopping = asyncio.new_event_loop(), asyncio.Event()
        running = self.server.run(listener, self.stopping)
        self.thread = threading.Thread(target=self.loop.run_until_complete, args=[running])
        self.thread.start()

    def stop(self):
        self.loop.call_soon_threadsafe(self.stopping.set)
        self.thread.join()
        self.loop.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


class Site(ExitStack):
    """One installation: a data folder, its settings, and the servers started on them, which end with it."""

    def __init__(self, folder, command=MANAGE, **settings):
        super().__init__()
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.command = command
        self.tokens = {}
        # Migrating takes seconds, so a site whose first act is `serve` may be given a database that has had that.
        self.give_database = None
        ours = ("YAOSC_", "DATABASE_", "DJANGO_", "PYTHONPATH")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        # A daily backup would begin in the middle of a test or a measurement.
        self.environment |= {"YAOSC_DATA_DIR": str(self.data), "YAOSC_BACKUPS": "off", **settings}

    def run(self, *arguments, check=True, **settings):
        self.give_database = None
        command = [*self.command, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment | settings, cwd=self.folder, capture_output=True, text=True, timeout=300
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def shell(self, code):
        return self.run("shell", "--no-imports", "-c", code).stdout

    def start(self, *arguments, port=None, **settings):
        """Starts a server without waiting for it."""
        self.give_database = None
        server = Server(self, arguments, self.environment | settings, port or free_port())
        self.callback(server.kill)
        return server

    def serve(self, *arguments, **settings):
        if self.give_database and not self.data.exists():
            self.give_database()
        return self.start(*arguments, **settings).ready()

    def add_users(self, *names):
        self.tokens |= zip(names, self.shell(ADD_USERS.replace("NAMES", repr(names))).split(), strict=True)


class Postgres:
    """A PostgreSQL server of our own, which may be stopped and started."""

    def __init__(self):
        # Debian keeps these programs off the PATH.
        places = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
        self.pg_ctl = shutil.which("pg_ctl", path=os.pathsep.join(places))
        assert self.pg_ctl, "These tests need PostgreSQL's server programs (pg_ctl)."
        self.folder = tempfile.mkdtemp(prefix="yaosc-postgres-")
        self.port = free_port()
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def control(self, *arguments):
        command = [self.pg_ctl, "-s", "-w", "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self.control("start", "-l", f"{self.folder}/log", "-o", options)

    def stop(self):
        self.control("stop", "-m", "fast")

    def url(self, name="postgres"):
        return f"postgres://postgres@127.0.0.1:{self.port}/{name}"

    def new_database(self, like="template1"):
        import psycopg  # Not at the top, since the quick tests must load where there is no libpq.

        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return self.url(name)

    def __enter__(self):
        self.control("initdb", "-o", "-A trust -U postgres -E UTF8 --locale=C.UTF-8 --no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("migrated"))
    site.run("migrate")
    return site.data / "yaosc.sqlite3"


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory, postgres):
    url = postgres.new_database()
    Site(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url).run("migrate")
    return url.rpartition("/")[2]


@pytest.fixture
def sqlite_site(tmp_path, migrated_file):
    def copy():
        site.data.mkdir()
        shutil.copy(migrated_file, site.data)

    with Site(tmp_path / "on-sqlite") as site:
        site.give_database = copy
        yield site


@pytest.fixture
def postgres_site(tmp_path, postgres, migrated_database):
    with Site(tmp_path / "on-postgres", DATABASE_URL=postgres.new_database()) as site:
        site.give_database = lambda: site.environment.update(DATABASE_URL=postgres.new_database(migrated_database))
        yield site


@pytest.fixture(params=["sqlite", "postgres"])
def either_site(request):
    return request.getfixturevalue(f"{request.param}_site")
