import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings

from yaosc_web.hosting.backups import scratch_file
from yaosc_web.hosting.commands import HostCommand
from yaosc_web.hosting.restores import restore, restore_at_restart


@contextmanager
def as_file(path: str) -> Iterator[Path]:
    """The file at `path`. For `-`, one that holds what standard input brings."""
    if path != "-":
        yield Path(path)
        return
    with scratch_file(settings.DATA_DIR) as file:
        with file.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        yield file


class Command(HostCommand):
    help = "Loads a backup, from either kind of database into either kind. Stop the server first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", help="a file made by `backup`, a server's yaosc.sqlite3, or - for standard input")
        parser.add_argument("--replace", action="store_true", help="replace the present data, saving it first")
        parser.add_argument("--at-restart", action="store_true", help="check it now, and load it when `serve` starts")

    def handle(self, *args: Any, path: str, replace: bool, at_restart: bool, **options: Any) -> None:
        with as_file(path) as file:
            if at_restart:
                waiting = restore_at_restart(file, replace=replace)
                self.say(f"Restart the server to restore it. To call that off, delete {waiting}")
                return
            if saved := restore(file, replace=replace):
                self.say(f"What was there before is saved in {saved}")
        self.say("Restored the backup." if path == "-" else f"Restored {path}")
