"""Uploading characters and book lists."""

from typing import Literal, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions.table import open_table
from campaigns.queries.characters import CharacterView, character_views
from campaigns.queries.texts import TextView, text_view
from campaigns.queries.viewer import View
from campaigns.rules.learned import LEARNED_CHOICES
from campaigns.web.endpoints import Uploads
from yaosc_web.sheets import plans
from yaosc_web.sheets.actions import import_library, import_party

Outcome = Literal["created", "updated", "unchanged"]


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    preview = serializers.BooleanField(default=False, help_text="Reply with what would change, and save nothing.")


class CharacterUploadSerializer(UploadSerializer):
    learned = serializers.ChoiceField(
        list(LEARNED_CHOICES.items()), default="keep", help_text="Do the file's totals include the points learned here?"
    )


class ImportedCharacter(CharacterView):
    outcome: Outcome


class ImportedText(TextView):
    outcome: Outcome


class CharacterImport(TypedDict):
    """In a preview, the `id` of a new character is null."""

    results: list[ImportedCharacter]
    warnings: list[str]


class TextImport(TypedDict):
    """In a preview, the `id` of a new text is null."""

    results: list[ImportedText]
    warnings: list[str]


class ImportCharacters(Uploads):
    """Make or update characters from a Foundry VTT actor, a Pathbuilder 2e export, or a CSV or xlsx table."""

    sends, replies = CharacterUploadSerializer, CharacterImport

    def post(self, request: Request, campaign_id: int) -> Response:
        viewer = self.reader(campaign_id, {})
        sent = self.sent()
        party = plans.party_in(viewer, sent["file"].read())
        if sent["preview"]:
            plan = plans.plan_party(viewer, party, learned=sent["learned"])
            results = [plans.planned_character_view(sheet) for sheet in plan.sheets]
            return Response(self.shape({"results": results, "warnings": plan.warnings}), status=201)

        def work() -> View:
            with open_table(request.user, campaign_id) as table:
                plan = plans.plan_party(table.viewer, party, learned=sent["learned"])
                views = character_views(table.viewer, import_party(table, plan=plan))
                results = [{**view, "outcome": sheet.outcome} for view, sheet in zip(views, plan.sheets, strict=True)]
                return {"results": results, "warnings": plan.warnings}

        return self.created(work)


class ImportTexts(Uploads):
    """Make or update texts from a CSV or xlsx book list."""

    sends, replies = UploadSerializer, TextImport
    gms_write = True

    def post(self, request: Request, campaign_id: int) -> Response:
        viewer = self.reader(campaign_id, {})
        sent = self.sent()
        book_list = plans.book_list_in(viewer, sent["file"].read())
        if sent["preview"]:
            plan = plans.plan_library(viewer, book_list)
            results = [plans.planned_text_view(viewer, text) for text in plan.texts]
            return Response(self.shape({"results": results, "warnings": plan.warnings}), status=201)

        def work() -> View:
            with open_table(request.user, campaign_id) as table:
                plan = plans.plan_library(table.viewer, book_list)
                saved = zip(import_library(table, plan=plan), plan.texts, strict=True)
                results = [{**text_view(table.viewer, text), "outcome": each.outcome} for text, each in saved]
                return {"results": results, "warnings": plan.warnings}

        return self.created(work)
