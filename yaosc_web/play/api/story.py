"""All that has been found, and the moments that wait for the caller."""

from typing import Annotated, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.queries.viewer import Viewer
from campaigns.web.endpoints import Lists, Shows
from research.actions.milestones import mark_played
from research.queries.milestones import unplayed
from yaosc_web.play.queries.story import ProjectMilestoneInfo, discoveries, in_order, milestone_infos


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="Only those that hold every one of these words.")


class AllDiscoveries(Lists):
    """Every discovery that has been found in a project that the caller knows of, in the order of finding."""

    asks, replies = SearchSerializer, ProjectMilestoneInfo

    def list_all(self, viewer: Viewer) -> list[ProjectMilestoneInfo]:
        return discoveries(viewer, self.asked()["q"])


class MomentsInfo(TypedDict):
    waiting: Annotated[list[ProjectMilestoneInfo], "Oldest first. Always empty for a GM."]


class PlayedSerializer(serializers.Serializer):
    played = serializers.ListField(child=serializers.CharField(), help_text="The `key` of each that has been shown.")


class Moments(Shows):
    """The discoveries, roadblocks and finishes that the caller has yet to be played. POST marks some as played."""

    sends, replies = PlayedSerializer, MomentsInfo

    def show(self, viewer: Viewer) -> MomentsInfo:
        return {"waiting": milestone_infos(viewer, in_order(viewer, unplayed(viewer)))}

    def post(self, request: Request, campaign_id: int) -> Response:
        def work() -> MomentsInfo:
            viewer = self.reader(campaign_id, {})
            mark_played(viewer, keys=set(self.sent()["played"]))
            return self.show(viewer)

        return self.created(work)
