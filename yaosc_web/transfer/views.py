"""Taking a campaign, a design or the log out as a file, and bringing the first two in."""

from dataclasses import asdict
from typing import IO, Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.actions.space import require_space_for_file
from campaigns.actions.transactions import run_once
from campaigns.actions.writer import Writer, open_writer
from campaigns.files import Unreadable
from campaigns.queries.campaign import member_called
from campaigns.queries.characters import find_character
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.refusals import Refused
from campaigns.web.acting import form_key, report
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page, logged_in, show
from yaosc_web.accounts.password_first import password_first
from yaosc_web.play.views.log import LogFilter
from yaosc_web.transfer import claims, downloads
from yaosc_web.transfer.designs import Designs, load_designs, read_designs
from yaosc_web.transfer.importing import import_campaign

is_form = require_http_methods(["GET", "HEAD", "POST"])


def _upload(request: HttpRequest) -> IO[bytes]:
    upload = request.FILES.get("file")
    if upload is None or upload.file is None:
        raise Unreadable("Choose a file.")
    return upload.file


def _problems(error: Unreadable | ValidationError | Refused) -> list[str]:
    if isinstance(error, Refused):
        return [error.detail]
    return error.problems if isinstance(error, Unreadable) else error.messages


@campaign_page
@require_safe
def export(request: HttpRequest, viewer: Viewer) -> Any:
    return downloads.campaign_download(viewer)


@campaign_page
@require_safe
def log_as_csv(request: HttpRequest, viewer: Viewer) -> Any:
    return downloads.log_download(viewer, **LogFilter(viewer, request.GET).wanted())


@campaign_page
@require_safe
def design(request: HttpRequest, viewer: Viewer, project_id: int) -> HttpResponse:
    try:
        return downloads.design_download(viewer, project_id)
    except ValidationError as error:
        return report(request, Done(error.messages[0], goto=campaign_url(viewer, "project", project_id)))


@logged_in
@is_form
@password_first("import a campaign, and be its GM")
def import_page(request: HttpRequest) -> HttpResponse:
    problems = []
    if request.method == "POST":
        try:
            campaign = import_campaign(user=request.user, file=_upload(request), key=form_key(request))
        except (Unreadable, ValidationError, Refused) as error:
            problems = _problems(error)
        else:
            for line in (f"“{campaign['name']}” has been imported, and you are its GM.", *campaign["warnings"]):
                messages.success(request, line)
            return redirect("party" if campaign["players"] else "campaign", campaign["id"])
    context = {"problems": problems, "megabytes": settings.MAX_CAMPAIGN_UPLOAD_BYTES // 2**20}
    return render(request, "transfer/campaign.html", context, status=400 if problems else 200)


@campaign_page
@is_form
def load_design_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def work(designs: Designs) -> object:
        with open_writer(request.user, viewer.campaign.pk) as writer:
            require_space_for_file(writer.campaign.pk, sum(file.size or 0 for file in request.FILES.getlist("file")))
            project, *others = load_designs(writer, designs=designs)
        more = f", with {len(others)} more that must be finished first" if others else ""
        message = " ".join([f"Loaded as a draft{more}. Players see nothing until you open it.", *writer.warnings])
        return asdict(Done(message, goto=campaign_url(viewer, "project", project.pk)))

    viewer.require_gm()
    problems = []
    if request.method == "POST":
        try:
            designs = read_designs(_upload(request))
            return report(request, Done(**run_once(request.user, form_key(request), lambda: work(designs))))
        except (Unreadable, Refused) as error:
            problems = _problems(error)
    views = {"nav": "research", "problems": problems, "megabytes": settings.MAX_DESIGN_UPLOAD_BYTES // 2**20}
    return show(request, viewer, "transfer/design.html", 400 if problems else 200, **views)


class ClaimForm(ActionForm):
    title = "Ask for this character"
    button = "Send"
    withdraw = forms.BooleanField(label="Take back my request", required=False)

    def prepare(self, **ids: Any) -> None:
        self.title = f"Ask to play {find_character(self.viewer, **ids).name}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if data["withdraw"]:
            claims.withdraw_claim(writer, **self.ids)
            return Done("Your request is taken back.")
        return Done(f"You have asked the GM for {claims.ask_for(writer, **self.ids).name}.")


class AnswerClaimForm(ActionForm):
    gm_only = True
    button = "Answer"
    username = forms.CharField(label="Who asked", max_length=150)
    agree = forms.BooleanField(label="Hand the character over", required=False)

    def prepare(self, **ids: Any) -> None:
        self.title = f"Answer a request for {find_character(self.viewer, **ids).name}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        character = claims.answer_claim(writer, **self.ids, **data)
        member = member_called(writer.viewer, data["username"])
        name = member.name if member else data["username"]
        return Done(f"{name} now plays {character.name}." if data["agree"] else f"Declined, and {name} is told.")
