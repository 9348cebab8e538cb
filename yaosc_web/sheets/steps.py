"""The steps that both import pages share: upload, preview, confirm.

The server keeps nothing between them. What was read from the file travels in the preview's form, signed.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Generic, TypeVar

import msgspec
from django.conf import settings
from django.core import signing
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from campaigns.actions.secret_npcs import npcs_given_away
from campaigns.actions.space import require_space_for_file
from campaigns.actions.transactions import run_once
from campaigns.actions.work import rolls_turned_off, time_thrown_away
from campaigns.actions.writer import Writer, open_writer
from campaigns.files import MOST_BYTES, TooLarge, Unreadable
from campaigns.queries.options import fingerprint
from campaigns.queries.viewer import Viewer, campaign_url, viewer_for
from campaigns.rules.refusals import Refused
from campaigns.rules.words import and_list
from campaigns.web.acting import form_key, report
from campaigns.web.forms import Done, Unconfirmed
from campaigns.web.pages import PageView, campaign_page, show

File = TypeVar("File")

OUTCOMES = {"created": "new", "updated": "updated", "unchanged": "unchanged"}


@dataclass
class Shown:
    """What a preview showed: a digest of its plan, and the value that each field started with."""

    digest: str = ""
    offered: dict[str, str] = field(default_factory=dict)

    def require_same(self, plan: object) -> None:
        if fingerprint(plan) != self.digest:
            raise ValidationError("Something here changed while you were looking. Look it over again.")


def tally(outcomes: list[str]) -> str:
    return and_list([f"{outcomes.count(key):,} {word}" for key, word in OUTCOMES.items() if key in outcomes])


class ImportPage(ABC, Generic[File]):
    name: str
    nav: str
    template_file: str
    file_type: type[File]
    gm_only = False

    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        self.request, self.viewer, self.shown = request, viewer, Shown()
        self.salt = f"import:{self.name}:{viewer.campaign.pk}:{viewer.user_id}"

    @abstractmethod
    def read(self, content: bytes) -> File: ...

    @abstractmethod
    def preview(self, file: File) -> tuple[object, Shown]:
        """Build the template's `preview`, and the record of what it shows."""

    @abstractmethod
    def perform(self, writer: Writer, file: File) -> Done:
        """Do the import. Raise ValidationError to show the preview again."""

    def wants_preview(self) -> bool:
        return False

    @classmethod
    def as_view(cls) -> PageView:
        @campaign_page
        @require_http_methods(["GET", "HEAD", "POST"])
        def view(request: HttpRequest, viewer: Viewer) -> HttpResponse:
            if cls.gm_only:
                viewer.require_gm()
            return cls(request, viewer).respond()

        return view

    def respond(self) -> HttpResponse:
        if self.request.method != "POST":
            return self.download() if "template" in self.request.GET else self.upload_form()
        try:
            if "carried" in self.request.POST:
                file, shown = signing.loads(self.request.POST["carried"], salt=self.salt)
                self.shown = Shown(**shown)
                return self.confirm(msgspec.convert(file, self.file_type))
            upload = self.request.FILES.get("file")
            if upload is None:
                raise Unreadable("Choose a file to import.")
            require_space_for_file(self.viewer.campaign.pk, upload.size or 0)
            return self.show_preview(self.read(upload.read()))
        except signing.BadSignature:
            return self.upload_form(400, ["That preview is no longer valid. Choose the file again."])
        except Unreadable as error:
            return self.upload_form(413 if isinstance(error, TooLarge) else 400, error.problems)
        except Refused as refusal:
            return self.upload_form(409, [refusal.detail])
        except PermissionDenied as error:
            return self.upload_form(403, [str(error)])

    def confirm(self, file: File) -> HttpResponse:
        user, campaign_id = self.request.user, self.viewer.campaign.pk
        if self.wants_preview():
            return self.show_preview(file)

        def work() -> object:
            with open_writer(user, campaign_id) as writer:
                done = self.perform(writer, file)
                effects = rolls_turned_off(writer) + time_thrown_away(writer) + npcs_given_away(writer)
                if effects and self.request.POST.get("warned") != fingerprint(effects):
                    raise Unconfirmed(effects)
                return asdict(done)

        try:
            return report(self.request, msgspec.convert(run_once(user, form_key(self.request), work), Done))
        except ValidationError as error:
            self.viewer = viewer_for(user, campaign_id)
            return self.show_preview(file, error.messages)
        except Unconfirmed as error:
            return self.show_preview(file, effects=error.args[0])
        except Refused as refusal:
            return self.show_preview(file, [refusal.detail])

    def download(self) -> HttpResponse:
        disposition = f'attachment; filename="{self.name}.csv"'
        # Without a byte-order mark, Excel would save it again in a local code page.
        content = self.template_file.encode("utf-8-sig")
        return HttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})

    def upload_form(self, status: int = 200, problems: Sequence[str] = ()) -> HttpResponse:
        return self.render("upload", status, problems=problems, megabytes=MOST_BYTES // 2**20)

    def show_preview(self, file: File, complaints: Sequence[str] = (), effects: Sequence[str] = ()) -> HttpResponse:
        """`effects` are what the import would do to anyone's standing work, which takes a second yes."""
        preview, shown = self.preview(file)
        signed = signing.dumps(msgspec.to_builtins([file, shown]), salt=self.salt, compress=True)
        # The rest of the form has to fit in the same request.
        if len(signed) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE * 3 // 4:
            raise TooLarge("The file holds too much text to preview. Import it in parts, or through the API.")
        status = 400 if complaints else 409 if effects else 200
        asked = {"effects": effects, "warned": fingerprint(effects)}
        return self.render("preview", status, carried=signed, complaints=complaints, preview=preview, **asked)

    def render(self, step: str, status: int, **context: object) -> HttpResponse:
        template, back = f"sheets/{self.name}_{step}.html", campaign_url(self.viewer, self.nav)
        return show(self.request, self.viewer, template, status, nav=self.nav, back=back, **context)
