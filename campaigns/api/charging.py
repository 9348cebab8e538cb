"""Charging or paying characters once."""

from rest_framework import serializers

from campaigns.actions.charging import charge_or_pay
from campaigns.rules.dice_sums import LONGEST_SUM
from campaigns.web import fields
from campaigns.web.endpoints import Logs


class ChargeSerializer(serializers.Serializer):
    characters = fields.ids(required=True, source="character_ids")
    tab = serializers.CharField(max_length=LONGEST_SUM, help_text="As in a reward: “-25 gp” charges, “2d6 sp” pays.")
    note = fields.a_note()


class Tabs(Logs):
    """Charge or pay each of these characters once. Their players see the entry, each with only their own part."""

    sends, does = ChargeSerializer, charge_or_pay
    gms_write = True
