"""Exact odds. Nothing here writes, so nothing here takes the campaign's lock."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.fields import LONGEST_TITLE
from campaigns.queries.viewer import View, Viewer
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import fields
from campaigns.web.endpoints import CampaignEndpoint, Shows
from campaigns.web.fields import Reply
from research.api.projects import ProjectSettingsSerializer
from research.queries import designer
from research.queries.forecasts import project_odds, project_outlook
from research.queries.outlooks import MOST_LANDMARKS, Landmark
from research.queries.state import find_project
from research.rules.odds.proposals import Wish
from research.rules.odds.turns import MOST_WORKERS
from research.rules.terms import RANGES


def _figure(help_text: str | None = None) -> serializers.IntegerField:
    return serializers.IntegerField(allow_null=True, help_text=help_text)


class TeamChoiceSerializer(serializers.Serializer):
    characters = serializers.RegexField(
        r"^ *(\d{1,18} *(, *\d{1,18} *)*)?$",
        max_length=20 * MOST_WORKERS,
        allow_blank=True,
        default="",
        error_messages={"invalid": "Give the characters' ids, with commas between them."},
        help_text="Ids in turn order, with commas between. By default, the participants or else the active party.",
    )

    def validate_characters(self, text: str) -> list[int]:
        return [int(part) for part in text.split(",") if part]


class OddsSerializer(Reply):
    chance = serializers.FloatField(help_text="The chance of finishing at all.")
    mean = serializers.FloatField(allow_null=True, help_text="The expected attempts, given that it does finish.")
    median = _figure("The fewest attempts that finish it with a chance of at least 50%.")
    p90 = _figure("The same for 90%.")
    by_attempt = serializers.ListField(
        child=serializers.FloatField(), help_text="Item n - 1 is the chance of being finished within n more attempts."
    )
    truncated = serializers.BooleanField(help_text="The figures cover the next 5,000 attempts only.")
    characters = fields.shown_ids("The team, in turn order.")


class QuantilesSerializer(Reply):
    chance = serializers.FloatField()
    p10, median, p90 = _figure(), _figure(), _figure()
    p10_time, median_time, p90_time = _figure(), _figure("The time that `median` attempts take."), _figure()


class LandmarkSerializer(serializers.Serializer):
    kind = serializers.RegexField("^(discovery|roadblock)$")
    at = serializers.IntegerField(min_value=0, max_value=RANGES["goal"][1])
    title = serializers.CharField(max_length=LONGEST_TITLE, allow_blank=True, default="")


class MilestoneSerializer(QuantilesSerializer):
    kind = serializers.CharField(help_text="`discovery`, `roadblock`, or `step` in a design that has neither.")
    at = serializers.IntegerField()
    title = serializers.CharField()


class MethodOddsSerializer(QuantilesSerializer):
    method = serializers.CharField()
    truncated = serializers.BooleanField()


class WarningSerializer(Reply):
    code = serializers.CharField()
    cause = serializers.CharField()
    fix = serializers.CharField()
    settings = serializers.DictField(help_text="The change to the project that carries out the fix, if one does.")


class ProposalSerializer(Reply):
    summary = serializers.CharField()
    settings = serializers.DictField()
    chance = serializers.FloatField()


class LuckSerializer(Reply):
    rolls = serializers.IntegerField()
    hits = serializers.IntegerField(help_text="Rolls that gave a success.")
    expected_hits = serializers.FloatField()
    blanks = serializers.IntegerField(help_text="Rolls that gave nothing.")
    expected_blanks = serializers.FloatField()
    verdict = serializers.CharField()


class ForecastSerializer(OddsSerializer, QuantilesSerializer):
    summary = serializers.CharField()
    milestones = MilestoneSerializer(many=True)
    chance_on_downtime = serializers.FloatField(help_text="The chance of finishing before the clock next moves.")
    chance_by_deadline = serializers.FloatField(allow_null=True)
    warnings = WarningSerializer(many=True, required=False, help_text="For GMs only.")


class OutlookSerializer(ForecastSerializer):
    luck = LuckSerializer(allow_null=True)


class DesignOddsSerializer(ForecastSerializer):
    methods = MethodOddsSerializer(many=True)
    proposals = ProposalSerializer(many=True)


class TrialSerializer(ProjectSettingsSerializer):
    unsettable = tuple(name for name in ProjectSettingsSerializer.unsettable if name in designer.SETTINGS)

    project = fields.an_id(required=False, help_text="A saved project, to which the settings are changes.")
    characters = fields.ids(MOST_WORKERS)
    landmarks = serializers.ListField(child=LandmarkSerializer(), max_length=MOST_LANDMARKS, required=False)
    wish_time = serializers.IntegerField(
        min_value=1, max_value=MOST_IN_ALL, required=False, help_text="Propose settings that finish in this time."
    )
    wish_chance = serializers.FloatField(min_value=0.01, max_value=0.99, default=0.9)

    class Meta(ProjectSettingsSerializer.Meta):
        fields = (*designer.SETTINGS, "crossed", "project", "characters", "landmarks", "wish_time", "wish_chance")


class Odds(Shows):
    """The exact odds of finishing from here. Under `hide_numbers`, for GMs only."""

    asks, replies = TeamChoiceSerializer, OddsSerializer

    def show(self, viewer: Viewer, project_id: int) -> View:
        return project_odds(viewer, find_project(viewer, project_id), self.asked()["characters"])


class Outlook(Shows):
    """The odds with times, milestones, warnings and the luck so far. Under `hide_numbers`, for GMs only."""

    asks, replies = TeamChoiceSerializer, OutlookSerializer

    def show(self, viewer: Viewer, project_id: int) -> View:
        return project_outlook(viewer, find_project(viewer, project_id), self.asked()["characters"])


class Designer(CampaignEndpoint):
    """Try a project's settings without saving them. For GMs."""

    sends, replies = TrialSerializer, DesignOddsSerializer
    gms_write = True

    def post(self, request: Request, campaign_id: int) -> Response:
        viewer = self.reader(campaign_id, {})
        data: dict[str, Any] = self.sent()
        view = designer.design_odds(
            viewer,
            data,
            saved=find_project(viewer, data["project"]) if "project" in data else None,
            ids=data.get("characters", ()),
            wish=Wish(data["wish_chance"], data["wish_time"]) if "wish_time" in data else None,
            planned=[Landmark(**each) for each in data.get("landmarks", ())],
        )
        return Response(self.shape(view), status=201)
