"""Discord's part of the account page, and the same in the API."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.rules.refusals import Refused
from yaosc_web.accounts.api import AccountEndpoint
from yaosc_web.accounts.models import User
from yaosc_web.notices.discord import linking
from yaosc_web.notices.discord.linking import DiscordLinkInfo, link_info


def account_section(request: HttpRequest) -> DiscordLinkInfo | None:
    return link_info(cast(User, request.user)) if settings.DISCORD_PUBLIC_KEY else None


@login_required
@require_POST
def change_link(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    try:
        match request.POST.get("do"):
            case "code":
                linking.make_code(user)
            case "mention" | "quiet" as wish:
                linking.set_mention(user, mention=wish == "mention")
            case "unlink":
                linking.unlink(user)
    except Refused as refusal:
        messages.error(request, refusal.detail)
    return redirect(reverse("account") + "#discord")


class MentionSerializer(serializers.Serializer):
    mention = serializers.BooleanField(required=False, help_text="For PATCH.")


class DiscordLink(AccountEndpoint):
    """The caller's link to Discord. POST makes the `code` that links them, and DELETE unlinks."""

    sends, replies = MentionSerializer, DiscordLinkInfo

    def get(self, request: Request) -> Response:
        return Response(self.shape(link_info(self.user)), headers={"Cache-Control": "no-store"})

    def post(self, request: Request) -> Response:
        linking.make_code(self.user)
        return Response(self.shape(link_info(self.user)), status=201)

    def patch(self, request: Request) -> Response:
        if sent := self.sent():
            linking.set_mention(self.user, **sent)
        return self.get(request)

    def delete(self, request: Request) -> Response:
        linking.unlink(self.user)
        return Response(status=204)
