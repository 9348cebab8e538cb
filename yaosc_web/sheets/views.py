"""Importing on the pages: upload, preview, confirm.

The server keeps nothing between the steps. What was read from the file travels in the preview's form, signed.
"""

import hashlib
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django import forms
from django.conf import settings
from django.core import signing
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from campaigns.actions.table import Table, open_table
from campaigns.actions.transactions import run_once
from campaigns.files import MOST_BYTES, TooLarge, Unreadable
from campaigns.models.fields import values_of
from campaigns.queries.viewer import View, Viewer, campaign_url, viewer_for
from campaigns.rules.learned import LEARNED_CHOICES
from campaigns.rules.words import and_list
from campaigns.web.acting import form_key, report
from campaigns.web.forms import Done
from campaigns.web.pages import PageView, campaign_page, show
from yaosc_web.sheets import plans
from yaosc_web.sheets.actions import import_library, import_party
from yaosc_web.sheets.plans import LibraryPlan, PartyPlan
from yaosc_web.sheets.readers.book_lists import BookList, ReadText
from yaosc_web.sheets.readers.characters import Party
from yaosc_web.sheets.readers.sheets import SCORES, ReadCharacter, ReadSkill

Carried = dict[str, Any]

TOTAL = forms.IntegerField(min_value=SCORES[0], max_value=SCORES[1])
OUTCOMES = {"created": "new", "updated": "updated", "unchanged": "unchanged"}


class LookAgain(Exception):
    """The preview has to be shown once more, for the reason given."""


def _fingerprint(plan: PartyPlan | LibraryPlan) -> str:
    return hashlib.sha256(repr(plan).encode()).hexdigest()


def _require_as_seen(plan: PartyPlan | LibraryPlan, carried: Carried) -> None:
    if _fingerprint(plan) != carried["seen"]:
        raise LookAgain("Something here changed while you were looking, so nothing was imported. Look it over again.")


def _tally(outcomes: list[str]) -> str:
    return and_list([f"{outcomes.count(key):,} {word}" for key, word in OUTCOMES.items() if key in outcomes])


class ImportPage:
    """The steps that both imports share."""

    name: str
    tab: str
    template_file: str
    gm_only = False

    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        self.request, self.viewer = request, viewer
        self.salt = f"import:{self.name}:{viewer.campaign.pk}:{viewer.user_id}"

    @classmethod
    def as_view(cls) -> PageView:
        @campaign_page
        @require_http_methods(["GET", "HEAD", "POST"])
        def view(request: HttpRequest, viewer: Viewer) -> HttpResponse:
            if cls.gm_only:
                viewer.require_gm()
            return cls(request, viewer).respond()

        return view

    # Each import gives these: read an upload, show what it would do, and do it.
    read: Callable[[bytes], Carried]
    preview: Callable[[Carried], View]
    perform: Callable[[Table, Carried], Done]

    def respond(self) -> HttpResponse:
        if self.request.method != "POST":
            return self.download() if "template" in self.request.GET else self.upload_form()
        try:
            if "carried" in self.request.POST:
                return self.confirm(signing.loads(self.request.POST["carried"], salt=self.salt))
            upload = self.request.FILES.get("file")
            if upload is None:
                raise Unreadable("Choose a file to import.")
            return self.show_preview(self.read(upload.read()))
        except signing.BadSignature:
            return self.upload_form(400, ["That preview is no longer valid. Choose the file again."])
        except Unreadable as error:
            return self.upload_form(413 if isinstance(error, TooLarge) else 400, error.problems)
        except PermissionDenied as error:
            return self.upload_form(403, [str(error)])

    def confirm(self, carried: Carried) -> HttpResponse:
        user, campaign_id = self.request.user, self.viewer.campaign.pk

        def work() -> dict[str, Any]:
            with open_table(user, campaign_id) as table:
                return asdict(self.perform(table, carried))

        try:
            return report(self.request, Done(**run_once(user, form_key(self.request), work)))
        except LookAgain as reason:
            self.viewer = viewer_for(user, campaign_id)
            return self.show_preview(carried, status=400, complaint=str(reason))

    def download(self) -> HttpResponse:
        disposition = f'attachment; filename="{self.name}.csv"'
        # Without a byte-order mark, Excel would save it again in a local code page.
        content = self.template_file.encode("utf-8-sig")
        return HttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})

    def upload_form(self, status: int = 200, problems: list[str] | None = None) -> HttpResponse:
        return self.render("upload", status, problems=problems, megabytes=MOST_BYTES // 2**20, **self.upload_options())

    def upload_options(self) -> View:
        return {}

    def show_preview(self, carried: Carried, status: int = 200, complaint: str = "") -> HttpResponse:
        views = self.preview(carried)
        signed = signing.dumps(carried | views.pop("carry"), salt=self.salt, compress=True)
        # The rest of the form has to fit in the same request.
        if len(signed) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE * 3 // 4:
            raise TooLarge("The file holds too much text to preview. Import it in parts, or through the API.")
        return self.render("preview", status, carried=signed, complaint=complaint, **views)

    def render(self, step: str, status: int, **views: Any) -> HttpResponse:
        template = f"sheets/{self.name}_{step}.html"
        back = campaign_url(self.viewer, self.tab)
        return show(self.request, self.viewer, template, status, tab=self.tab, back=back, **views)


class CharacterImport(ImportPage):
    name, tab = "characters", "party"
    template_file = "Name,Intelligence modifier,Arcana,Arcana ranks,History\r\nIlse,3,7,4,5\r\nBram,0,,,2\r\n"

    def _choice(self) -> str:
        choice = self.request.POST.get("learned", "")
        return choice if choice in LEARNED_CHOICES else "keep"

    def upload_options(self) -> View:
        return {"choices": LEARNED_CHOICES if plans.learned_points(self.viewer) else {}, "learned": self._choice()}

    def read(self, content: bytes) -> Carried:
        return {"party": asdict(plans.party_in(self.viewer, content)), "learned": self._choice()}

    def _plan(self, viewer: Viewer, carried: Carried) -> PartyPlan:
        characters = [
            ReadCharacter(**each | {"skills": [ReadSkill(**skill) for skill in each["skills"]]})
            for each in carried["party"]["characters"]
        ]
        party = Party(**carried["party"] | {"characters": characters})
        return plans.plan_party(viewer, party, learned=carried["learned"])

    def _corrections(self, carried: Carried) -> dict[str, str]:
        """What was typed over the figures that the preview offered."""
        offered, sent = carried.get("offered", {}), self.request.POST
        return {name: sent[name] for name, figure in offered.items() if sent.get(name, str(figure)) != str(figure)}

    def preview(self, carried: Carried) -> View:
        plan, corrections = self._plan(self.viewer, carried), self._corrections(carried)
        offered: dict[str, int] = {}

        def box(name: str, figure: int) -> View:
            offered[name] = figure
            wrong = name in corrections and _total(corrections[name]) is None
            return {"field": name, "value": corrections.get(name, figure), "wrong": wrong}

        sheets = []
        for number, sheet in enumerate(plan.sheets):
            modifier = box(f"i{number}", sheet.intelligence) | {"present": sheet.present_intelligence}
            lines = [
                values_of(line, ("name", "present", "present_ranks", "ranks", "changed", "learned", "in_file"))
                | box(f"s{number}-{place}", line.score)
                for place, line in enumerate(sheet.lines)
            ]
            wrong = any(each["wrong"] for each in (modifier, *lines))
            about = values_of(sheet, ("id", "name", "npc")) | {"outcome": OUTCOMES[sheet.outcome]}
            sheets.append(about | {"modifier": modifier, "lines": lines, "open": wrong or len(plan.sheets) <= 3})
        return {
            "carry": {"seen": _fingerprint(plan), "offered": offered},
            "source": plan.source,
            "tally": _tally([sheet.outcome for sheet in plan.sheets]),
            "warnings": plan.warnings,
            "sheets": sheets,
            "bounds": SCORES,
        }

    def perform(self, table: Table, carried: Carried) -> Done:
        plan = self._plan(table.viewer, carried)
        _require_as_seen(plan, carried)
        corrections = self._corrections(carried)

        def corrected(name: str, figure: int, what: str) -> int:
            total = _total(corrections[name]) if name in corrections else figure
            if total is None:
                raise LookAgain(f"{what} must be a whole number from {SCORES[0]} to {SCORES[1]}. Nothing was imported.")
            return total

        for number, sheet in enumerate(plan.sheets):
            sheet.intelligence = corrected(f"i{number}", sheet.intelligence, f"{sheet.name}'s Intelligence modifier")
            for place, line in enumerate(sheet.lines):
                line.score = corrected(f"s{number}-{place}", line.score, f"{sheet.name}'s {line.name}")
        first, *others = import_party(table, plan=plan)
        if others:
            tally = _tally([sheet.outcome for sheet in plan.sheets])
            return Done(f"Characters imported: {tally}.", goto=campaign_url(table.viewer, "party"))
        result = {"created": "has been imported", "updated": "has been updated", "unchanged": "was up to date already"}
        goto = campaign_url(table.viewer, "character", first.pk)
        return Done(f"{first.name} {result[plan.sheets[0].outcome]}.", goto=goto)


def _total(typed: str) -> int | None:
    try:
        return TOTAL.clean(typed)
    except ValidationError:
        return None


class TextImport(ImportPage):
    name, tab = "texts", "library"
    gm_only = True
    template_file = (
        "Title,Skills,Die,Points,Ceiling,Beginner,Cost,Fee,Hidden,Holders,Description,GM notes\r\n"
        "A First Book of Signs,Arcana,d4,,,,,,,,A primer with large pictures.,\r\n"
        'The Salt Kings,"History, Religion",d12,,10,,45,25 gp,,,,The last chapter is forged.\r\n'
        "The Whispering Folio,Arcana,,2,,,,,yes,,,\r\n"
    )

    def read(self, content: bytes) -> Carried:
        return asdict(plans.book_list_in(self.viewer, content))

    def _plan(self, viewer: Viewer, carried: Carried) -> LibraryPlan:
        texts = [ReadText(**text) for text in carried["texts"]]
        return plans.plan_library(viewer, BookList(texts, carried["warnings"]))

    def preview(self, carried: Carried) -> View:
        plan = self._plan(self.viewer, carried)
        return {
            "carry": {"seen": _fingerprint(plan)},
            "tally": _tally([text.outcome for text in plan.texts]),
            "warnings": plan.warnings,
            "texts": [plans.planned_text_view(self.viewer, text) for text in plan.texts],
        }

    def perform(self, table: Table, carried: Carried) -> Done:
        plan = self._plan(table.viewer, carried)
        _require_as_seen(plan, carried)
        import_library(table, plan=plan)
        tally = _tally([text.outcome for text in plan.texts])
        return Done(f"Texts imported: {tally}.", goto=campaign_url(table.viewer, "library"))
