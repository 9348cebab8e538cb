"""Characters, their checks and their time."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import characters, checks, time
from campaigns.actions.auto_rolls import catch_up_on_rolls
from campaigns.actions.deleting import delete_unused
from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.queries.character_info import CharacterInfo, character_info, character_infos
from campaigns.queries.characters import find_character
from campaigns.rules.checks import DCS, DEFAULT_DIE
from campaigns.rules.dice import LADDER
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE
from campaigns.rules.sizes import MOST_SKILLS_ON_A_SHEET
from campaigns.rules.time import MOST_AT_ONCE
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Data, Deletes, Lists, Logs, Shows, Updates
from campaigns.web.fields import Settings


class ScoreSerializer(serializers.Serializer):
    name = fields.a_skill()
    score = fields.between(LOWEST_SCORE, HIGHEST_SCORE, required=False)
    ranks = serializers.IntegerField(min_value=0, required=False)
    remove = serializers.BooleanField(required=False, help_text="Take the skill off the sheet.")

    def validate(self, attrs: Data) -> Data:
        # A PATCH makes every field optional, even this far down.
        if "name" not in attrs:
            raise serializers.ValidationError({"name": "This is missing."})
        return attrs


class CharacterSerializer(Settings):
    owner = serializers.CharField(max_length=150, required=False, allow_null=True, help_text="A member's username.")
    skills: serializers.ListSerializer[Data] = serializers.ListSerializer(
        child=ScoreSerializer(),
        required=False,
        # Room to take a whole sheet off and put another on.
        max_length=2 * MOST_SKILLS_ON_A_SHEET,
        help_text="PATCH changes only those that are named.",
    )
    unsettable = ("intelligence",)

    class Meta:
        model = Character
        fields = ("name", "npc", "secret", "state", "away", "away_until", "owner", "intelligence", "skills")


class DowntimeSerializer(serializers.Serializer):
    characters = fields.ids(required=True, source="character_ids")
    amount = fields.between(-MOST_AT_ONCE, MOST_AT_ONCE)
    note = fields.a_note()


class AdvanceSerializer(serializers.Serializer):
    amount = fields.between(1, MOST_AT_ONCE)
    downtime = serializers.BooleanField(default=True, help_text="False moves the clock, and gives nobody time.")
    characters = fields.ids(source="character_ids", allow_null=True, help_text="Who gains it. By default, the party.")
    open_table = serializers.BooleanField(default=False, help_text="Open the table first, if it is closed.")
    note = fields.a_note()


class CheckSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    skill = fields.a_skill()
    die = serializers.ChoiceField(
        LADDER, default=None, help_text=f"The die to roll under with. By default, {DEFAULT_DIE}."
    )
    dc = fields.between(*DCS, default=None, help_text="Roll d20 + score + `modifier` against this.")
    modifier = fields.between(-checks.LARGEST_MODIFIER, checks.LARGEST_MODIFIER, default=0)
    dice = fields.faces()


class Characters(Lists, Creates):
    """Characters and NPCs. Players are not shown an NPC's numbers."""

    sends, replies = CharacterSerializer, CharacterInfo
    list_all = staticmethod(character_infos)
    does, info_of = characters.create_character, character_info


class OneCharacter(Shows, Updates, Deletes):
    """One character. Every change of a number is logged."""

    sends, replies = CharacterSerializer, CharacterInfo
    find, info_of = find_character, character_info

    def perform(self, writer: Writer, data: Data, character_id: int) -> CharacterInfo:
        character = characters.update_character(writer, character_id=character_id, values=data)
        # The change may end their work, which the reply should show.
        writer.close()
        return character_info(writer.viewer, character)

    def destroy(self, writer: Writer, character_id: int) -> None:
        delete_unused(writer, find_character(writer.viewer, character_id))


class GivesTime(Logs):
    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        catch_up_on_rolls(self.reader(campaign_id, ids))
        return super().post(request, campaign_id, **ids)


class Downtime(GivesTime):
    """Grant downtime (GMs), or with a negative amount spend it."""

    sends, does = DowntimeSerializer, time.grant_downtime


class Advance(GivesTime):
    """Advance the clock, which gives every active player character who is not away that much downtime."""

    sends, does = AdvanceSerializer, time.advance_clock
    gms_write = True


class Checks(Logs):
    """Roll at or under score + modifier. It is logged, and changes nothing."""

    sends, does = CheckSerializer, checks.roll_check
