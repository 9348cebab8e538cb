"""Where Discord sends `/downtime` and the presses of its buttons. Every answer is the body of the reply."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError, connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from campaigns.queries.characters import mine
from campaigns.queries.viewer import viewers_for
from campaigns.rules.markdown import bold
from campaigns.rules.refusals import Refused
from campaigns.web.forms import Unconfirmed
from yaosc_web.accounts.models import User
from yaosc_web.hosting.allowances import Exhausted
from yaosc_web.hosting.throttles import throttle_user
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.buttons import ASKS, Press
from yaosc_web.notices.discord.cards import CHOOSE, DiscordCard, Played, chooser, form_card, options_card
from yaosc_web.notices.discord.linking import linked_user, use_code
from yaosc_web.notices.discord.presses import find_button, opened, perform
from yaosc_web.notices.discord.queries import site_url
from yaosc_web.notices.discord.signatures import is_signed_by_discord

PING, COMMAND, COMPONENT = 1, 2, 3
NEW_MESSAGE, UPDATE_MESSAGE = 4, 7
# Deadlines, in seconds from the press, within the three that Discord allows. Work that passes the first is rolled back.
TO_ACT, TO_ANSWER = 2.0, 2.5
# This must be shorter than receipts are kept, since a receipt is what stops a button from working twice.
BUTTONS_LAST = 24 * 3600
BUSY = "The table is busy. Try that again: nothing is ever done twice."
# The work runs on these threads, so that the request can answer in time even if the work is stuck.
WORKERS = ThreadPoolExecutor(8, "discord-press")

Snowflake = Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{1,20}\Z")]


class Person(msgspec.Struct):
    id: Snowflake
    username: str


class GuildMember(msgspec.Struct):
    user: Person


class Argument(msgspec.Struct):
    value: str


class InteractionData(msgspec.Struct):
    options: list[Argument] = []
    custom_id: str = ""
    values: list[str] = []


class Interaction(msgspec.Struct):
    type: int
    id: Snowflake = "0"
    data: InteractionData = msgspec.field(default_factory=InteractionData)
    # In a server, and in a direct message.
    member: GuildMember | None = None
    user: Person | None = None


def _age(snowflake: int) -> float:
    """The age in seconds of a Discord id, whose high bits are the milliseconds since 2015."""
    return timezone.now().timestamp() - (snowflake >> 22) / 1000 - 1_420_070_400


def _reply(card: DiscordCard, kind: int = NEW_MESSAGE) -> dict[str, Any]:
    """The JSON reply that shows a card. An update sends no flags, since it keeps its message's."""
    content = "\n".join(rules.fitted(card.lines, rules.LONGEST_MESSAGE))
    data = {"content": content, "components": card.rows, "allowed_mentions": {"parse": []}}
    flags = {"flags": rules.EPHEMERAL | rules.SUPPRESS_EMBEDS} if kind == NEW_MESSAGE else {}
    return {"type": kind, "data": data | flags}


@dataclass
class Visit:
    """One interaction, by someone whose account is known."""

    request: HttpRequest
    user: User
    person: str
    id: int
    ends: float

    def in_time(self) -> None:
        if timezone.now().timestamp() > self.ends:
            raise TimeoutError

    def played(self) -> list[Played]:
        return [Played(viewer, character) for viewer in viewers_for(self.user) for character in mine(viewer)]

    def show(self, chosen: str = "", result: list[str] | None = None) -> DiscordCard:
        played, result = self.played(), result or []
        for viewer, character in played:
            if str(character.pk) == chosen or not played[1:]:
                return options_card(viewer, Press(self.person, character.pk, self.id), played, result)
        if played:
            return DiscordCard([*result, "Who is spending their downtime?"], [chooser(played)])
        return DiscordCard(
            [*result, f"You have no character. {rules.markdown_link('Open the site', site_url(reverse('home')))}"]
        )

    def press(self, press: Press) -> DiscordCard:
        chosen = str(press.character_id)
        viewer = next((each.viewer for each in self.played() if each.character.pk == press.character_id), None)
        if not (viewer and press.button) or _age(press.shown) > BUTTONS_LAST:
            return self.show(chosen, [bold("That button is out of date, so nothing was done.")] * bool(press.button))
        try:
            if press.answer == ASKS:
                button = find_button(viewer, press)
                return form_card(opened(viewer, button), button["url"], replace(press, shown=self.id))
            result = perform(self.request, self.user, viewer.campaign.pk, press, self.in_time)
        except Refused as refusal:
            result = [bold(refusal.detail)]
        except ValidationError as error:
            result = [bold(each) for each in error.messages]
        except Unconfirmed as warned:
            result = [bold(f"Nothing was done. To go on, use the site. {each}") for each in warned.args[0]]
        except (Http404, PermissionDenied):
            result = [bold("You can no longer do that.")]
        return self.show(chosen, result)


def _answer(request: HttpRequest, asked: Interaction, person: Person, ends: float) -> dict[str, Any]:
    result = []
    if asked.data.options:
        name = use_code(asked.data.options[0].value, discord_id=person.id, name=person.username).username
        result = [f"You are now linked to the account {bold(name)}."]
    user = linked_user(person.id)
    if user is None:
        page = rules.markdown_link("your account page", site_url(reverse("account") + "#discord"))
        return _reply(DiscordCard([f"First get a code on {page}, and send it with `/downtime code:`."]))
    throttle_user(user.pk)
    visit = Visit(request, user, f"{user.pk} {person.id}", int(asked.id), ends)
    if asked.type == COMMAND:
        return _reply(visit.show(result=result))
    if asked.data.custom_id == CHOOSE:
        return _reply(visit.show("".join(asked.data.values)), UPDATE_MESSAGE)
    if press := Press.read(asked.data.custom_id, visit.person):
        return _reply(visit.press(press), UPDATE_MESSAGE)
    return _reply(DiscordCard(["That button is not yours. Send `/downtime` for your own."]))


def _answer_in_time(request: HttpRequest, asked: Interaction, person: Person) -> dict[str, Any]:
    """Answer within Discord's deadline, or say that the site is busy.

    The time counts from the press, since the request may already have waited for one of the server's threads.
    """
    late = max(_age(int(asked.id)), 0)
    ends = timezone.now().timestamp() + TO_ACT - late

    def work() -> dict[str, Any]:
        with closing(connection):
            return _answer(request, asked, person, ends)

    if late > TO_ANSWER:
        return _reply(DiscordCard([f"{BUSY} If this keeps happening, the server's clock is wrong."]))
    job = WORKERS.submit(work)
    try:
        return job.result(TO_ANSWER - late)
    except (TimeoutError, OperationalError):
        job.cancel()
        return _reply(DiscordCard([BUSY]))
    except Exhausted as exhausted:
        return _reply(DiscordCard([exhausted.detail]))
    except ValidationError as error:
        return _reply(DiscordCard(error.messages))


@csrf_exempt
@require_POST
def interact(request: HttpRequest) -> HttpResponse:
    if not settings.DISCORD_PUBLIC_KEY:
        raise Http404
    if not is_signed_by_discord(request.META, request.body):
        return JsonResponse({"detail": "The signature is wrong."}, status=401)
    try:
        asked = msgspec.json.decode(request.body, type=Interaction)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        return JsonResponse({"detail": str(error)}, status=400)
    if asked.type == PING:
        return JsonResponse({"type": PING})
    person = asked.member.user if asked.member else asked.user
    if person is None or asked.type not in (COMMAND, COMPONENT):
        return JsonResponse({"detail": "Only a person's command or press is answered."}, status=400)
    return JsonResponse(_answer_in_time(request, asked, person))
