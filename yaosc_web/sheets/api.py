"""Uploading characters and book lists."""

from dataclasses import replace
from typing import Annotated, NotRequired, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions.writer import open_writer
from campaigns.files import listed
from campaigns.models import Character
from campaigns.queries.character_info import character_infos
from campaigns.queries.texts import TextInfo, text_info
from campaigns.queries.viewer import Viewer
from campaigns.web import fields
from campaigns.web.endpoints import Uploads
from yaosc_web.sheets import book_plans, plans
from yaosc_web.sheets.actions import import_library, import_party
from yaosc_web.sheets.learned import ANSWERS
from yaosc_web.sheets.plans import ImportOutcome, PartyPlan, SheetPlan


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    preview = serializers.BooleanField(default=False, help_text="Reply with what would change, and save nothing.")


class CharacterUploadSerializer(UploadSerializer):
    learned = serializers.ChoiceField(
        list(ANSWERS.items()), default=None, help_text="Does the file include the points from here?"
    )
    character = fields.an_id(default=None, help_text="Whom to update, from a file of one. By default, a namesake.")
    npc = serializers.BooleanField(default=False, help_text="Import them as NPCs.")
    skip = serializers.ListField(child=serializers.CharField(), default=list, help_text="Skills or characters to omit.")


class ImportedScore(TypedDict):
    name: str
    score: int
    ranks: int
    momentum: NotRequired[int]


class ImportedCharacter(TypedDict):
    id: Annotated[int | None, "Null in a preview, for a new character."]
    name: str
    npc: bool
    state: NotRequired[str]
    owner: NotRequired[str | None]
    intelligence: int
    downtime: NotRequired[int]
    skills: list[ImportedScore]
    outcome: ImportOutcome
    unknown: Annotated[list[str], "The totals that could not be worked out, and were left alone."]


class ImportedText(TextInfo):
    outcome: ImportOutcome


class CharacterImport(TypedDict):
    results: list[ImportedCharacter]
    warnings: list[str]


class TextImport(TypedDict):
    """In a preview, the `id` of a new text is null."""

    results: list[ImportedText]
    warnings: list[str]


def _planned(viewer: Viewer, sheet: SheetPlan) -> ImportedCharacter:
    intelligence = viewer.rows.one(Character, sheet.id).intelligence if sheet.id else 0
    skills: list[ImportedScore] = []
    for line in (line for line in sheet.lines if not line.unknown):
        score, ranks = line.result(sheet.answer)
        if line.is_skill:
            skills.append({"name": line.name, "score": score, "ranks": ranks})
        else:
            intelligence = score
    return {
        "id": sheet.id,
        "name": sheet.name,
        "npc": sheet.npc,
        "intelligence": intelligence,
        "skills": skills,
        "outcome": sheet.outcome,
        "unknown": sheet.unknown,
    }


class ImportCharacters(Uploads):
    """Make or update characters from a Foundry VTT actor, a Pathbuilder 2e export, or a CSV or xlsx table."""

    sends, replies = CharacterUploadSerializer, CharacterImport

    def post(self, request: Request, campaign_id: int) -> Response:
        viewer = self.reader(campaign_id, {})
        sent = self.sent()
        party = plans.party_in(viewer, sent["file"].read())
        if sent["npc"]:
            party = replace(party, characters=[replace(each, npc=True) for each in party.characters])
        if sent["character"] and len(party.characters) > 1:
            raise serializers.ValidationError({"character": ["This is for a file that holds one character."]})

        def plan_for(viewer: Viewer) -> PartyPlan:
            plan = plans.plan_party(viewer, party, {0: sent["character"]} if sent["character"] else {})
            plan.leave_out(sent["skip"])
            for sheet in plan.sheets:
                sheet.answer = sent["learned"] or sheet.answer
                if sheet.unknown:
                    plan.warnings.append(f"Not worked out for {sheet.name}, and left alone: {listed(sheet.unknown)}.")
            return plan

        if sent["preview"]:
            plan = plan_for(viewer)
            plan.require_rights(viewer)
            plan.require_no_guess()
            results = [_planned(viewer, sheet) for sheet in plan.sheets]
            return Response(self.shape({"results": results, "warnings": plan.warnings}), status=201)

        def work() -> dict[str, object]:
            with open_writer(request.user, campaign_id) as writer:
                plan = plan_for(writer.viewer)
                saved = zip(character_infos(writer.viewer, import_party(writer, plan=plan)), plan.sheets, strict=True)
                results = [{**info, "outcome": sheet.outcome, "unknown": sheet.unknown} for info, sheet in saved]
                return {"results": results, "warnings": plan.warnings}

        return self.created(work)


class ImportTexts(Uploads):
    """Make or update texts from a CSV or xlsx book list."""

    sends, replies = UploadSerializer, TextImport
    gms_write = True

    def post(self, request: Request, campaign_id: int) -> Response:
        viewer = self.reader(campaign_id, {})
        sent = self.sent()
        book_list = book_plans.book_list_in(viewer, sent["file"].read())
        if sent["preview"]:
            plan = book_plans.plan_library(viewer, book_list)
            results: list[ImportedText] = [{**each.result, "outcome": each.outcome} for each in plan.texts]
            return Response(self.shape({"results": results, "warnings": plan.warnings}), status=201)

        def work() -> TextImport:
            with open_writer(request.user, campaign_id) as writer:
                plan = book_plans.plan_library(writer.viewer, book_list)
                saved = zip(import_library(writer, plan=plan), plan.texts, strict=True)
                results: list[ImportedText] = [
                    {**text_info(writer.viewer, text), "outcome": each.outcome} for text, each in saved
                ]
                return {"results": results, "warnings": plan.warnings}

        return self.created(work)
