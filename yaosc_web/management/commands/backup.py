from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from yaosc_web.hosting.backup_folder import BY_HAND
from yaosc_web.hosting.backups import backup, dated_file, known_migrations
from yaosc_web.hosting.commands import HostCommand


class Command(HostCommand):
    help = "Saves every account and campaign in one file. Safe while the server runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, help="a new file, or a folder (default: the data folder)")

    def handle(self, *args: Any, path: Path | None, **options: Any) -> None:
        # Run with the wrong settings, a nightly job would otherwise save an empty database and report success.
        if not known_migrations(connections["default"]):
            raise CommandError(
                f"There is nothing to back up. Are YAOSC_DATA_DIR ({settings.DATA_DIR}) and DATABASE_URL the server's?"
            )
        destination = path if path and not path.is_dir() else dated_file(BY_HAND, path)
        self.say(f"Saved {backup(destination)}")
