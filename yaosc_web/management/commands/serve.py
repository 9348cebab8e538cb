import asyncio
import gc
import ipaddress
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from yaosc_web.accounts import admission
from yaosc_web.accounts.models import User
from yaosc_web.background import Background
from yaosc_web.hosting import network, platforms, proxies
from yaosc_web.hosting.checkpoints import checkpointing
from yaosc_web.hosting.commands import HostCommand
from yaosc_web.hosting.dailies import backing_up
from yaosc_web.hosting.restores import finish_restore
from yaosc_web.hosting.upgrades import upgrade_safely
from yaosc_web.server.serving import Server


class Command(HostCommand):
    help = "Brings the database up to date, then serves the site until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in the home network (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        platforms.check_data_is_kept(settings.PLATFORM, settings.DATABASES["default"])
        # Check that the port is free first, so that a new release does not migrate the database of one that is still
        # running.
        with network.listen(host, port) as trial:
            address = trial.getsockname()[0]
        trusted = proxies.trusted_at(address, settings.TRUSTED_PROXIES) if settings.BEHIND_TLS_PROXY else []
        self.prepare()
        from yaosc_web.wsgi import application  # Reads the tables and the static files, so it comes after them.

        listener = network.listen(host, port)
        port = listener.getsockname()[1]
        server = Server(application, proxies.TrustedProxy(trusted, settings.CLIENT_IP_HEADER) if trusted else None)
        # A roll releases the GIL at every query, and by default waits 5 ms to get it back from a busy thread.
        sys.setswitchinterval(0.001)
        # What start-up has loaded is never garbage. Scanning it would pause a request now and then.
        gc.freeze()
        # A page makes thousands of objects, which reference counting frees. Collecting after every 700 only slows it.
        gc.set_threshold(10_000, 2)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        self.announce(address, port)
        with checkpointing(), backing_up(), Background().running():
            asyncio.run(until_stopped(server, listener))

    def prepare(self) -> None:
        finish_restore(report=self.say)
        upgrade_safely(report=self.say)
        with FileLock(settings.DATA_DIR / "static.lock", mode=0o600):
            call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=["rest_framework"])

    def announce(self, address: str, port: int) -> None:
        listening = ipaddress.ip_address(address)
        here = network.http_url("127.0.0.1" if listening.is_unspecified else address, port)
        if settings.PUBLIC_URL:
            listening_at = network.http_url(address, port)
            self.say(f"YAOSC Downtime is at {settings.PUBLIC_URL}/ (listening on {listening_at})")
        elif listening.is_loopback:
            self.say(f"YAOSC Downtime is at {here}/")
            self.say("Only this computer can reach it. For the phones at your table, add --host 0.0.0.0")
        else:
            # Nobody can list a home server's names, so the gate admits any that only a home network could have.
            settings.ALLOWED_HOSTS = ["*"]
            self.say(f"YAOSC Downtime is at {here}/")
            # A container's own addresses are of no use to a phone.
            if not settings.PLATFORM:
                addresses = network.home_network_addresses() if listening.is_unspecified else [address]
                urls = [network.http_url(each, port) for each in addresses]
                settings.LAN_URL = urls[0] if urls else ""
                self.say(f"On your network: {' or '.join(f'{url}/' for url in urls) or 'this computer is not on one'}")
        settings.ADDRESS_FILE.touch(mode=0o600)
        site = settings.PUBLIC_URL or settings.LAN_URL or here
        settings.ADDRESS_FILE.write_text(site)
        self.announce_host(site)
        self.say(f"Its data folder is {settings.DATA_DIR}. Stop it with Ctrl+C.")

    def announce_host(self, site: str) -> None:
        """Says how the site gets a host, if it has none and that is not simply by signing up."""
        if User.objects.exists() and not User.objects.filter(is_host=True).exists():
            self.say(f"This site has no host. To open the host's page to an account: {settings.COMMAND} host NAME")
        if not admission.needs_setup_code():
            return
        if settings.SETUP_CODE:
            self.say(f"Make the first account at {site}{admission.signup_path()} with the code in YAOSC_SETUP_CODE.")
        else:
            self.say(f"Make the first account at {site}{admission.signup_path(admission.stored_setup_code())}")


async def until_stopped(server: Server, listener: socket.socket) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second Ctrl+C does not wait.
        loop.call_soon_threadsafe(stopping.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    await server.run(listener, stopping)
