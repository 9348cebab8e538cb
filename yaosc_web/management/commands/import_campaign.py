from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from campaigns.files import Unreadable
from campaigns.rules.refusals import Refused
from yaosc_web.accounts.models import User
from yaosc_web.accounts.usernames import stored_username
from yaosc_web.hosting.checkpoints import checkpointing
from yaosc_web.hosting.commands import HostCommand
from yaosc_web.transfer.importing import import_campaign


class Command(HostCommand):
    help = "Imports an exported campaign of any size. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("gm", help="the username of its GM and owner")

    def handle(self, *args: Any, file: Path, gm: str, **options: Any) -> None:
        user = User.objects.filter(username=stored_username(gm), is_active=True).first()
        if user is None:
            raise CommandError(f"There is no account called {gm!r}.")
        try:
            with file.open("rb") as opened, checkpointing():
                campaign = import_campaign(user=user, file=opened, any_size=True)
        except OSError as error:
            raise CommandError(f"Cannot import {file}: {error.strerror}.") from error
        except (Unreadable, Refused) as error:
            raise CommandError(str(error)) from error
        except ValidationError as error:
            raise CommandError(error.messages[0]) from error
        for line in (f"Imported as campaign {campaign['id']}, with {user.username} as its GM.", *campaign["warnings"]):
            self.say(line)
