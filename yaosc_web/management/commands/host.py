from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from campaigns.rules.words import and_list
from yaosc_web.accounts.models import User
from yaosc_web.host_page.actions import find_account, set_host
from yaosc_web.hosting.commands import HostCommand


class Command(HostCommand):
    help = "Makes an account a host, who may use the host's page. With no name, it only lists the hosts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?")
        parser.add_argument("--remove", action="store_true", help="make this host an ordinary account again")

    def handle(self, *args: Any, username: str | None, remove: bool, **options: Any) -> None:
        if remove and not username:
            raise CommandError("Say whom to remove.")
        if username:
            try:
                set_host(user=find_account(username), is_host=not remove)
            except ValidationError as error:
                raise CommandError(" ".join(error.messages)) from error
        if hosts := list(User.objects.filter(is_host=True).order_by("pk").values_list("username", flat=True)):
            self.say(f"The host's page, at /host/, is open to {and_list(hosts)}.")
        else:
            self.say(f"This site has no host. Name one with: {settings.COMMAND} host NAME")
