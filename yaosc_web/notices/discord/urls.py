from django.urls import path

from campaigns.web.acting import act
from campaigns.web.pages import IN_CAMPAIGN
from yaosc_web.notices.discord import account, api, interactions, views

pages = [
    path(IN_CAMPAIGN + "settings/discord/", act(views.WebhookForm), name="discord"),
    path(IN_CAMPAIGN + "settings/discord/test/", act(views.SendTestForm), name="discord-test"),
    path(IN_CAMPAIGN + "settings/discord/again/", act(views.SendAgainForm), name="discord-again"),
    path(IN_CAMPAIGN + "settings/discord/forget/", act(views.ForgetUnsentForm), name="discord-forget"),
    path(IN_CAMPAIGN + "settings/discord/remove/", act(views.RemoveWebhookForm), name="discord-remove"),
    path("accounts/discord/", account.change_link, name="discord-link"),
    path("discord/interactions/", interactions.interact, name="discord-interactions"),
]

endpoints = [
    path(IN_CAMPAIGN + "discord/", api.Discord.as_view()),
    path(IN_CAMPAIGN + "discord/test/", api.DiscordTest.as_view()),
    path(IN_CAMPAIGN + "discord/unsent/", api.DiscordUnsent.as_view()),
    path("account/discord/", account.DiscordLink.as_view()),
]
