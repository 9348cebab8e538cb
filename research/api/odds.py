"""Exact odds. Nothing here writes, so nothing here takes the campaign's lock."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.queries.viewer import Viewer
from campaigns.rules.sizes import LONGEST_TITLE
from campaigns.rules.time import MOST_IN_ALL
from campaigns.web import fields
from campaigns.web.endpoints import CampaignEndpoint, Shows
from research.api.projects import ProjectSettingsSerializer
from research.queries import designer
from research.queries.forecasts import ProjectOdds, ProjectOutlook, project_odds, project_outlook
from research.queries.outlooks import MOST_LANDMARKS, Landmark
from research.queries.state import find_project
from research.rules.odds.proposals import Wish
from research.rules.odds.turns import MOST_WORKERS
from research.rules.terms import LONGEST_GOAL


class TeamChoiceSerializer(serializers.Serializer):
    characters = serializers.RegexField(
        r"^ *(\d{1,18} *(, *\d{1,18} *)*)?$",
        max_length=20 * MOST_WORKERS,
        allow_blank=True,
        default="",
        error_messages={"invalid": "Give the characters' ids, with commas between them."},
        help_text="Ids in turn order, with commas between. By default, the participants or else the active party. "
        "A template's odds are for the first alone.",
    )

    def validate_characters(self, text: str) -> list[int]:
        return [int(part) for part in text.split(",") if part]


class LandmarkSerializer(serializers.Serializer):
    kind = serializers.RegexField("^(discovery|roadblock)$")
    at = fields.between(0, LONGEST_GOAL)
    title = serializers.CharField(max_length=LONGEST_TITLE, allow_blank=True, default="")


class TrialSerializer(ProjectSettingsSerializer):
    unsettable = tuple(name for name in ProjectSettingsSerializer.unsettable if name in designer.SETTINGS)

    project = fields.an_id(required=False, help_text="A saved project, to which the settings are changes.")
    characters = fields.ids(MOST_WORKERS)
    landmarks = serializers.ListField(child=LandmarkSerializer(), max_length=MOST_LANDMARKS, required=False)
    wish_time = fields.between(1, MOST_IN_ALL, required=False, help_text="Propose settings that finish in this time.")
    wish_chance = serializers.FloatField(min_value=0.01, max_value=0.99, default=0.9)

    class Meta(ProjectSettingsSerializer.Meta):
        fields = (*designer.SETTINGS, "crossed", "project", "characters", "landmarks", "wish_time", "wish_chance")


class Odds(Shows):
    """The exact odds of finishing from here. Under `hide_numbers`, for GMs only."""

    asks, replies = TeamChoiceSerializer, ProjectOdds

    def show(self, viewer: Viewer, project_id: int) -> ProjectOdds:
        return project_odds(viewer, find_project(viewer, project_id), self.asked()["characters"])


class OutlookOfProject(Shows):
    """The odds with times, milestones, warnings and the luck so far. Under `hide_numbers`, for GMs only."""

    asks, replies = TeamChoiceSerializer, ProjectOutlook

    def show(self, viewer: Viewer, project_id: int) -> ProjectOutlook:
        return project_outlook(viewer, find_project(viewer, project_id), self.asked()["characters"])


class Designer(CampaignEndpoint):
    """Try a project's settings without saving them. For GMs."""

    sends, replies = TrialSerializer, designer.DesignOdds
    gms_write = True

    def post(self, request: Request, campaign_id: int) -> Response:
        viewer = self.reader(campaign_id, {})
        data = self.sent()
        odds = designer.design_odds(
            viewer,
            data,
            saved=find_project(viewer, data["project"]) if "project" in data else None,
            ids=data.get("characters", ()),
            wish=Wish(data["wish_chance"], data["wish_time"]) if "wish_time" in data else None,
            planned=[Landmark(**each) for each in data.get("landmarks", ())],
        )
        return Response(self.shape(odds), status=201)
