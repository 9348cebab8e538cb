"""Standing work, and the tab."""

from rest_framework import serializers

from campaigns.actions.auto_rolls import keep_at
from campaigns.actions.paying import settle
from campaigns.actions.table import Table
from campaigns.actions.work import stop_work
from campaigns.queries.character_views import CharacterView, character_view
from campaigns.queries.characters import find_character
from campaigns.queries.log import EntryView, entry_view
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes


class KeepAtSerializer(serializers.Serializer):
    text = fields.an_id(default=None, allow_null=True)
    skill = fields.a_skill(default=None, allow_null=True, help_text="With a text that has several, or with `wanted`.")
    lesson = fields.an_id(default=None, allow_null=True)
    project = fields.an_id(default=None, allow_null=True)
    wanted = serializers.IntegerField(
        min_value=LOWEST_SCORE,
        max_value=HIGHEST_SCORE,
        default=None,
        allow_null=True,
        help_text="Follow the reading plan up to this score.",
    )
    auto = serializers.BooleanField(default=False, help_text="The server rolls whenever there is time for it.")


class KeepAt(Creates, Deletes):
    """Set what a character keeps at, or with DELETE stop. Time that was set aside for other work is lost."""

    sends, replies = KeepAtSerializer, CharacterView
    find = find_character

    def create(self, table: Table, data: Data, character_id: int) -> CharacterView:
        return character_view(table.viewer, keep_at(table, character_id=character_id, **data))

    def destroy(self, table: Table, character_id: int) -> None:
        stop_work(table, character_id=character_id)


class Settle(Creates):
    """Clear a character's tab, once it has been copied onto their sheet."""

    replies = EntryView
    find = find_character

    def create(self, table: Table, data: Data, character_id: int) -> EntryView:
        return entry_view(table.viewer, settle(table, character_id=character_id))
