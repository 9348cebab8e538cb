"""Connecting a Discord channel, testing it, and dealing with what did not reach it."""

from typing import Any

from django import forms

from campaigns.actions.writer import Writer
from campaigns.web.forms import ActionForm, Done, SettingsForm
from yaosc_web.notices.discord import actions
from yaosc_web.notices.discord.queries import chat_info
from yaosc_web.notices.discord.rules import LONGEST_ADDRESS, TOPICS


class Unechoed(forms.TextInput):
    """A text input that never shows its value again. A password field would do that too, but browsers fill those in."""

    def format_value(self, value: Any) -> None:
        return None


class DiscordAction(ActionForm):
    gm_only = True
    nav = back_to = "settings"


class WebhookForm(DiscordAction, SettingsForm):
    title = "Post to Discord"
    intro = "A message holds only what every player may see, and mentions only those who have asked for it."

    address = forms.CharField(
        label="Webhook address",
        max_length=LONGEST_ADDRESS,
        widget=Unechoed({"autocomplete": "off", "spellcheck": "false", "inputmode": "url", "data-secret": True}),
        help_text="In Discord: Edit Channel, Integrations, Webhooks, New Webhook, Copy Webhook URL. "
        "It is never shown again.",
    )
    topics = forms.MultipleChoiceField(
        label="What to post",
        choices=list(TOPICS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Free checks are never posted.",
        error_messages={"invalid_choice": "Choose from the list."},
    )

    def prepare(self, **ids: Any) -> None:
        self.chat = chat_info(self.viewer)
        self.initial["topics"] = self.chat["topics"]
        if self.chat["connected"]:
            self.stored = self.chat
            self.fields["address"].required = self.chat["stopped"]

    def before_showing(self) -> None:
        if self.fields["address"].required:
            self.button = "Save and send a test"
        else:
            self.fields["address"].widget.attrs["placeholder"] = "Leave empty to keep the saved one"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        actions.update_webhook(writer, **self.changes())
        if not data["address"]:
            return Done("Saved.")
        actions.send_test(writer)
        return Done("Saved. A test message is on its way.")


class SendTestForm(DiscordAction):
    title = "Test Discord"
    button = "Send a test"
    does, says = actions.send_test, "A test message is on its way."


class SendAgainForm(DiscordAction):
    title = "Send again what did not reach Discord"
    button = "Send again"
    does, says = actions.send_again, "It is on its way."


class ForgetUnsentForm(DiscordAction):
    title = "Forget what did not reach Discord"
    button = "Forget it"
    does, says = actions.forget_unsent, "It will not be posted. The log still has it all."


class RemoveWebhookForm(DiscordAction):
    title = "Stop posting to Discord"
    intro = "The address is forgotten, with anything that has not been sent yet. Messages in the channel stay there."
    button = "Remove the webhook"
    dangerous = True
    does, says = actions.remove_webhook, "Nothing more will be posted."
