import secrets
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from campaigns.rules.words import and_list
from yaosc_web.accounts.actions import add_account
from yaosc_web.accounts.models import User
from yaosc_web.accounts.passwords import reset_path
from yaosc_web.accounts.usernames import namesakes, stored_username
from yaosc_web.hosting.commands import HostCommand
from yaosc_web.hosting.secret_key import share_secret_key


class Command(HostCommand):
    help = "Prints a link at which someone chooses a new password. It works once, and for one day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--create", action="store_true", help="make the account first, as when sign-up is closed")

    def handle(self, *args: Any, username: str, create: bool, **options: Any) -> None:
        share_secret_key()
        username = stored_username(username)
        if create:
            new = User(username=username)
            # Nobody knows it, but the account may be the host's, and must not count as one without a password.
            new.set_password(secrets.token_urlsafe())
            try:
                new.full_clean()
            except ValidationError as error:
                raise CommandError(" ".join(error.messages)) from error
            add_account(user=new)
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(f"There is no account called {username!r}.")
        if others := [each.username for each in namesakes(user)]:
            self.stderr.write(f"This opens {username}'s account. Others go by that name: {and_list(others)}.", str)
        if site := settings.PUBLIC_URL or (settings.ADDRESS_FILE.exists() and settings.ADDRESS_FILE.read_text()):
            self.say(f"{site}{reset_path(user)}")
        else:
            self.say(f"http://127.0.0.1:8000{reset_path(user)}")
            self.stderr.write("The site has not been served yet. If its address differs, put that in the link.", str)
