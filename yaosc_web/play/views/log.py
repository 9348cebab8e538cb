"""The log's page."""

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.models import Character
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import read_log
from campaigns.queries.viewer import Viewer
from campaigns.web import inputs
from campaigns.web.pages import campaign_page, show
from research.queries.state import known_projects

PAGE = 40


class LogFilter(forms.Form):
    character = inputs.OneOf(required=False)
    project = inputs.OneOf(required=False)
    kind = forms.ChoiceField(required=False)
    before = inputs.OneOf(required=False)

    def __init__(self, viewer: Viewer, query: object) -> None:
        super().__init__(query, label_suffix="")  # type: ignore[arg-type]
        choices = {
            "character": [("", "Everyone"), *inputs.character_choices(viewer.rows.all(Character))],
            "project": [("", "Any project"), *((each.pk, each.title) for each in known_projects(viewer))],
            "kind": [
                ("", "Any kind"),
                *((k.name, k.label) for k in KINDS.values() if viewer.is_gm or not k.gm_only),
            ],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def wanted(self) -> dict[str, object]:
        """A filter that makes no sense is left out, and shows its error."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


@campaign_page
def log_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = LogFilter(viewer, request.GET)
    entries = read_log(viewer, count=PAGE + 1, **form.wanted())  # type: ignore[arg-type]
    older = entries[PAGE - 1]["id"] if len(entries) > PAGE else None
    return show(request, viewer, "log.html", tab="log", form=form, entries=entries[:PAGE], older=older)
