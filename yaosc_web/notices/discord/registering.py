"""`yaosc discord_setup`, which tells Discord of `/downtime`."""

from typing import Any

import httpx
from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse

from yaosc_web.hosting.commands import HostCommand
from yaosc_web.notices.discord.client import TIMEOUT, http
from yaosc_web.notices.discord.queries import site_url

SLASH_COMMAND, STRING = 1, 3
CODE = {"type": STRING, "name": "code", "description": "Only the first time: the code from your account page"}
DOWNTIME = {"type": SLASH_COMMAND, "name": "downtime", "description": "Spend your downtime", "options": [CODE]}


def _call(path: str, **options: Any) -> httpx.Response:
    try:
        response = http().post(f"{settings.DISCORD_ORIGIN}/api/v10/{path}", timeout=TIMEOUT, **options)
    except httpx.HTTPError as error:
        raise CommandError(f"Discord could not be reached: {error}") from error
    if response.status_code in (400, 401, 403, 404):
        raise CommandError(
            f"Discord refused (HTTP {response.status_code}). YAOSC_DISCORD_APP_ID must be the Application ID, and "
            "YAOSC_DISCORD_SECRET the Client Secret under OAuth2."
        )
    if not response.is_success:
        raise CommandError(f"Discord is busy or in trouble (HTTP {response.status_code}). Try again later.")
    return response


class Command(HostCommand):
    help = "Registers /downtime with Discord, and prints the address to paste there and the install link."

    def handle(self, *args: Any, **options: Any) -> None:
        names = ("DISCORD_PUBLIC_KEY", "DISCORD_APP_ID", "DISCORD_SECRET")
        if missing := [f"YAOSC_{name}" for name in names if not getattr(settings, name)]:
            raise CommandError(f"First set {', '.join(missing)}.")
        if not (app := settings.DISCORD_APP_ID).isdecimal():
            raise CommandError("YAOSC_DISCORD_APP_ID must be the Application ID, which is all digits.")
        if not settings.BEHIND_TLS_PROXY:
            raise CommandError("Discord calls only https addresses, and YAOSC_PUBLIC_URL is not one.")
        grant = {"grant_type": "client_credentials", "scope": "applications.commands.update"}
        token = _call("oauth2/token", data=grant, auth=(app, settings.DISCORD_SECRET)).json()["access_token"]
        # POST replaces the command of that name, and leaves the application's others alone.
        _call(f"applications/{app}/commands", json=DOWNTIME, headers={"Authorization": f"Bearer {token}"})
        self.say("/downtime is registered. With the server running, paste this as the Interactions Endpoint URL:")
        self.say(f"  {site_url(reverse('discord-interactions'))}")
        self.say("Then add it to your Discord server:")
        self.say(f"  https://discord.com/oauth2/authorize?client_id={app}&scope=applications.commands")
