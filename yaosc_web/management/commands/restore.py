from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from yaosc_web.hosting.commands import HostCommand
from yaosc_web.hosting.restores import restore


class Command(HostCommand):
    help = "Loads a backup, from either kind of database into either kind. Stop the server first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file made by `backup`, or a server's yaosc.sqlite3")
        parser.add_argument("--replace", action="store_true", help="replace the present data, saving it first")

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        saved = restore(path, replace=replace)
        if saved:
            self.say(f"What was there before is saved in {saved}")
        self.say(f"Restored {path}")
