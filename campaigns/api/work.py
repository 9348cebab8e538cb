"""Standing work, and the tab."""

from rest_framework import serializers

from campaigns.actions.auto_rolls import keep_at
from campaigns.actions.paying import settle
from campaigns.actions.work import stop_work
from campaigns.models.work import MOST_TIMES
from campaigns.queries.character_info import CharacterInfo, character_info
from campaigns.queries.characters import find_character
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Deletes, Logs


class KeepAtSerializer(serializers.Serializer):
    text = fields.an_id(default=None, allow_null=True)
    skill = fields.a_skill(default=None, allow_null=True, help_text="With a text that has several, or with `wanted`.")
    lesson = fields.an_id(default=None, allow_null=True)
    project = fields.an_id(default=None, allow_null=True)
    approach = fields.an_approach()
    wanted = fields.between(
        LOWEST_SCORE,
        HIGHEST_SCORE,
        default=None,
        allow_null=True,
        help_text="Follow the reading plan up to this score.",
    )
    auto = serializers.BooleanField(default=False, help_text="The server rolls whenever there is time for it.")
    times = fields.between(1, MOST_TIMES, default=None, allow_null=True, help_text="`auto` ends after so many rolls.")


class KeepAt(Creates, Deletes):
    """Set what a character keeps at, or with DELETE stop. Time that was set aside for other work is lost."""

    sends, replies = KeepAtSerializer, CharacterInfo
    find, does, info_of = find_character, keep_at, character_info
    destroy = staticmethod(stop_work)


class Settle(Logs):
    """Clear a character's tab, once it has been copied onto their sheet."""

    find, does = find_character, settle
