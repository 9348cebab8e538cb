"""The pages for importing characters and book lists."""

from dataclasses import dataclass, replace

from django import forms
from django.core.exceptions import ValidationError

from campaigns.actions.writer import Writer
from campaigns.queries.character_info import character_infos
from campaigns.queries.options import fingerprint
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.web.forms import Done
from yaosc_web.sheets import book_plans, plans
from yaosc_web.sheets.actions import import_library, import_party
from yaosc_web.sheets.book_plans import TextPlan
from yaosc_web.sheets.learned import ANSWERS
from yaosc_web.sheets.plans import PartyPlan, SheetPlan, SkillPlan
from yaosc_web.sheets.readers.book_lists import BookList
from yaosc_web.sheets.readers.characters import Party
from yaosc_web.sheets.readers.sheets import SCORES, title_key
from yaosc_web.sheets.steps import OUTCOMES, ImportPage, Shown, tally

TOTAL = forms.IntegerField(min_value=SCORES[0], max_value=SCORES[1], required=False)
NEW = "new"


@dataclass
class Box:
    """The field for a line's total. It starts empty where the total has to be typed or waits for an answer."""

    line: SkillPlan
    field: str
    offered: str
    value: str
    ranks: str
    changed: bool
    fault: str


@dataclass
class PreviewAnswer:
    value: str
    label: str
    result: str


@dataclass
class SheetPreview:
    plan: SheetPlan
    outcome: str
    target: str
    targets: list[tuple[str, str]]
    answers: list[PreviewAnswer]
    boxes: list[Box]
    open: bool
    npc_in_file: bool
    left_out: bool


@dataclass
class PartyPreview:
    source: str
    tally: str
    warnings: list[str]
    sheets: list[SheetPreview]
    # A table's skills, and whether each is switched off.
    columns: dict[str, bool]
    bounds: tuple[int, int] = SCORES


def _answers(sheet: SheetPlan) -> list[PreviewAnswer]:
    def result(line: SkillPlan, answer: str) -> str:
        name, figure, number = line.question
        return f"{name} {line.changes(answer).get(figure, number.present)}"

    return [
        PreviewAnswer(answer, ANSWERS[answer], ", ".join(result(line, answer) for line in sheet.in_question))
        for answer in ("add", "included")
        if sheet.in_question
    ]


def _ranks(line: SkillPlan, answer: str) -> str:
    if line.ranks is None:
        return str(line.present_ranks) if line.is_skill else ""
    # A total that waits to be typed brings its ranks with it.
    _, ranks = replace(line, typed=0).result(answer)
    after = "?" if "ranks" in line.in_question else str(ranks)
    return f"{line.present_ranks}→{after}" if line.score.on_sheet and after != str(line.present_ranks) else after


class CharacterImportPage(ImportPage[Party]):
    name, nav, file_type = "characters", "party", Party
    template_file = "Name,Intelligence modifier,Arcana,Arcana ranks,History\r\nIlse,3,7,4,5\r\nBram,0,,,2\r\n"

    def read(self, content: bytes) -> Party:
        return plans.party_in(self.viewer, content)

    def _altered(self, field: str) -> bool:
        offered = self.shown.offered.get(field)
        return offered is not None and self.request.POST.get(field, offered) != offered

    def wants_preview(self) -> bool:
        """Whether the person has changed whom to update, and so must see a new preview first."""
        return any(self._altered(field) for field in self.shown.offered if field.startswith("t"))

    def _plan(self, viewer: Viewer, party: Party) -> PartyPlan:
        sent = {place: self.request.POST.get(f"t{place}", "") for place in range(len(party.characters))}
        allowed = {str(each.pk): each.pk for each in plans.updatable(viewer)} | {NEW: None}
        targets = {place: allowed[value] for place, value in sent.items() if value in allowed}
        return plans.plan_party(viewer, party, targets)

    def _fill_in(self, plan: PartyPlan) -> list[list[Box]]:
        """Put what the form says into the plan, and give each sheet's boxes."""
        sent, boxes = self.request.POST, []
        left_out = set(map(title_key, sent.getlist("skip")))
        for number, sheet in enumerate(plan.sheets):
            if sent.get(f"a{number}") in ANSWERS and not self._altered(f"t{number}"):
                sheet.answer = sent[f"a{number}"]
            sheet.npc |= f"n{number}" in sent and not sheet.id
            fields = [f"s{number}-{place}" for place, _ in enumerate(line for line in sheet.lines if line.is_skill)]
            fields = [f"i{number}"] * (len(sheet.lines) - len(fields)) + fields
            lines = [] if title_key(sheet.name_in_file) in left_out else list(zip(sheet.lines, fields, strict=True))
            boxes.append([self._box(sheet, *pair) for pair in lines if title_key(pair[0].name) not in left_out])
        plan.leave_out(left_out)
        return boxes

    def _box(self, sheet: SheetPlan, line: SkillPlan, field: str) -> Box:
        total, _ = line.result(sheet.answer)
        changed = bool(sheet.id and (line.changes(sheet.answer) or line.in_question))
        offered = "" if line.unknown or line.score.in_question else str(total)
        value, fault = self.request.POST[field] if self._altered(field) else offered, ""
        try:
            line.typed = TOTAL.clean(value) if self._altered(field) else None
        except ValidationError:
            fault = f"{sheet.name}'s {line.name} must be a whole number from {SCORES[0]} to {SCORES[1]}."
        if line.unknown and not value and not (sheet.id and line.score.on_sheet):
            fault = f"Type {sheet.name}'s {line.name}, which cannot be worked out from the file."
        return Box(line, field, offered, value, _ranks(line, sheet.answer), changed, fault)

    def preview(self, party: Party) -> tuple[PartyPreview, Shown]:
        plan = self._plan(self.viewer, party)
        shown, everyone = Shown(fingerprint(plan.sheets)), plan.sheets
        names = {title_key(line.name): line.name for sheet in plan.sheets for line in sheet.lines if party.is_table}
        columns = {name: name in self.request.POST.getlist("skip") for name in names.values()}
        boxes = self._fill_in(plan)
        plan.require_rights(self.viewer)
        taken, sheets = {sheet.id for sheet in everyone}, []
        labels = {
            each["id"]: f"{each['name']} ({'NPC' if each['npc'] else each['owner'] or 'no player'})"
            + ", retired" * (each["state"] == "retired")
            for each in character_infos(self.viewer, plans.updatable(self.viewer))
        }
        for number, (sheet, its_boxes) in enumerate(zip(everyone, boxes, strict=True)):
            target = "" if sheet.namesakes else str(sheet.id or NEW)
            shown.offered |= {box.field: box.offered for box in its_boxes} | {f"t{number}": target}
            targets = [(str(pk), label) for pk, label in labels.items() if pk == sheet.id or pk not in taken]
            waits = sheet.namesakes or sheet.in_question or sheet.unknown or any(box.fault for box in its_boxes)
            preview = SheetPreview(
                plan=sheet,
                outcome=OUTCOMES[sheet.outcome],
                target=target,
                targets=targets,
                answers=_answers(sheet),
                boxes=its_boxes,
                open=bool(waits) or len(everyone) <= 3,
                npc_in_file=bool(party.characters[number].npc),
                left_out=sheet.name_in_file in self.request.POST.getlist("skip"),
            )
            sheets.append(preview)
        outcomes = tally([sheet.outcome for sheet in plan.sheets])
        return PartyPreview(plan.source, outcomes, plan.warnings, sheets, columns), shown

    def perform(self, writer: Writer, party: Party) -> Done:
        plan = self._plan(writer.viewer, party)
        self.shown.require_same(plan.sheets)
        if faults := [box.fault for boxes in self._fill_in(plan) for box in boxes if box.fault]:
            raise ValidationError(faults + plan.questions)
        first, *others = import_party(writer, plan=plan)
        if others:
            outcomes = tally([sheet.outcome for sheet in plan.sheets])
            return Done(f"Characters imported: {outcomes}.", goto=campaign_url(writer.viewer, "party"))
        result = {"created": "has been imported", "updated": "has been updated", "unchanged": "was up to date already"}
        goto = campaign_url(writer.viewer, "character", first.pk)
        return Done(f"{first.name} {result[plan.sheets[0].outcome]}.", goto=goto)


@dataclass
class LibraryPreview:
    tally: str
    warnings: list[str]
    texts: list[TextPlan]


class TextImportPage(ImportPage[BookList]):
    name, nav, file_type = "texts", "library", BookList
    gm_only = True
    template_file = (
        "Title,Skills,Die,Points,Ceiling,Beginner,Cost,Fee,Hidden,Holders,Description,GM notes\r\n"
        "A First Book of Signs,Arcana,d4,,,,,,,,A primer with large pictures.,\r\n"
        'The Salt Kings,"History, Religion",d12,,10,,45,25 gp,,,,The last chapter is forged.\r\n'
        "The Whispering Folio,Arcana,,2,,,,,yes,,,\r\n"
    )

    def read(self, content: bytes) -> BookList:
        return book_plans.book_list_in(self.viewer, content)

    def preview(self, book_list: BookList) -> tuple[LibraryPreview, Shown]:
        plan = book_plans.plan_library(self.viewer, book_list)
        outcomes = tally([text.outcome for text in plan.texts])
        return LibraryPreview(outcomes, plan.warnings, plan.texts), Shown(fingerprint(plan))

    def perform(self, writer: Writer, book_list: BookList) -> Done:
        plan = book_plans.plan_library(writer.viewer, book_list)
        self.shown.require_same(plan)
        import_library(writer, plan=plan)
        outcomes = tally([text.outcome for text in plan.texts])
        return Done(f"Texts imported: {outcomes}.", goto=campaign_url(writer.viewer, "library"))
