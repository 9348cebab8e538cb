"""Campaigns, designs and the log, as files."""

from typing import Annotated, Any, TypedDict

from django.http.response import HttpResponseBase
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions.writer import Writer, open_writer
from campaigns.api.log import LogQuerySerializer
from campaigns.queries.character_info import CharacterInfo, character_info
from campaigns.queries.characters import find_character
from campaigns.web.endpoints import CampaignEndpoint, Creates, Data, Deletes, Lists, Uploads
from campaigns.web.schema import PROBLEMS
from research.queries.project_types import ProjectInfo
from research.queries.projects import project_info
from yaosc_web.transfer import claims, downloads
from yaosc_web.transfer.designs import load_designs, read_designs
from yaosc_web.transfer.importing import ImportedCampaign, import_campaign


class OneFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class LoadedDesign(TypedDict):
    results: Annotated[list[ProjectInfo], "The project, and then its prerequisites."]
    warnings: Annotated[list[str], "How its costs were read, if its unit of time is not the campaign's."]


class LogFilterSerializer(LogQuerySerializer):
    count = None  # type: ignore[assignment]


def sends_file(media_type: str, description: str, **more: Any) -> Any:
    body = {"type": "object" if media_type == "application/json" else "string"}
    responses: dict[Any, Any] = {(200, media_type): OpenApiResponse(body, description), **PROBLEMS}
    return extend_schema(responses=responses, tags=["files"], **more)


class Download(CampaignEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Ignore the Accept header, since the file has only one type."""
        return super().perform_content_negotiation(request, force=True)


class Export(Download):
    """The whole campaign as one JSON file, with its log and its secrets, and no credentials. For GMs only."""

    @sends_file("application/json", "The campaign's file.")
    def get(self, request: Request, campaign_id: int) -> HttpResponseBase:
        return downloads.campaign_download(self.reader(campaign_id, {}))


class LogAsCsv(Download):
    """The entries that the caller may see as a CSV table, oldest first."""

    asks = LogFilterSerializer

    @sends_file("text/csv", "UTF-8, with a byte-order mark.", parameters=[LogFilterSerializer])
    def get(self, request: Request, campaign_id: int) -> HttpResponseBase:
        return downloads.log_download(self.reader(campaign_id, {}), **self.asked())


class DesignFile(Download):
    """A project with its discoveries, roadblocks and prerequisites, and none of its play. For GMs only."""

    @sends_file("application/json", "The design's file.")
    def get(self, request: Request, campaign_id: int, project_id: int) -> HttpResponseBase:
        return downloads.design_download(self.reader(campaign_id, {}), project_id)


class ImportCampaign(Uploads):
    """Make a new campaign from an export. The caller is its GM and only member, and no character has a player."""

    sends, replies = OneFileSerializer, ImportedCampaign

    def post(self, request: Request) -> Response:
        key, file = self.idempotency_key(), self.sent()["file"]
        return Response(import_campaign(user=request.user, file=file.file, key=key, shape=self.shape), status=201)


class LoadDesign(Uploads):
    """Make draft projects from a design's file."""

    sends, replies = OneFileSerializer, LoadedDesign
    gms_write = True

    def post(self, request: Request, campaign_id: int) -> Response:
        self.reader(campaign_id, {})
        designs = read_designs(self.sent()["file"].file)

        def work() -> LoadedDesign:
            with open_writer(request.user, campaign_id) as writer:
                infos = [project_info(writer.viewer, each) for each in load_designs(writer, designs=designs)]
                return {"results": infos, "warnings": writer.warnings}

        return self.created(work)


class AnswerSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    agree = serializers.BooleanField()


class Claims(Lists):
    """The player characters who have no player, as after an import."""

    replies = claims.ClaimInfo
    list_all = staticmethod(claims.claim_infos)


class OneClaim(Creates, Deletes):
    """Ask to play a character who has no player, or with DELETE take that back."""

    replies, find = claims.ClaimInfo, find_character
    destroy = staticmethod(claims.withdraw_claim)

    def perform(self, writer: Writer, data: Data, character_id: int) -> claims.ClaimInfo:
        claims.ask_for(writer, character_id=character_id)
        return next(each for each in claims.claim_infos(writer.viewer) if each["character"] == character_id)


class AnswerClaim(Creates):
    """Hand the character to someone who asked, or decline. For GMs only."""

    sends, replies = AnswerSerializer, CharacterInfo
    find, does, info_of = find_character, claims.answer_claim, character_info
    gms_write = True
