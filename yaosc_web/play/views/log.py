"""The log's page, and the line that a player adds to a roll."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.actions.describing import LONGEST_LINE, describe_roll, roll_to_describe
from campaigns.actions.writer import Writer
from campaigns.queries.characters import known_characters
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import entry_info, read_log
from campaigns.queries.runs import log_rows, with_secrecy
from campaigns.queries.viewer import Viewer
from campaigns.web import inputs
from campaigns.web.forms import Done, SettingsForm
from campaigns.web.pages import campaign_page, show
from research.queries.state import known_projects, project_choices

PAGE = 40


class LogFilter(forms.Form):
    character = inputs.OneOf(required=False)
    project = inputs.OneOf(required=False)
    kind = forms.ChoiceField(required=False)
    before = inputs.OneOf(required=False)

    def __init__(self, viewer: Viewer, query: object) -> None:
        super().__init__(query, label_suffix="")  # type: ignore[arg-type]
        choices = {
            "character": [("", "Everyone"), *inputs.character_choices(known_characters(viewer))],
            "project": [("", "Any project"), *project_choices(viewer, known_projects(viewer))],
            "kind": [
                ("", "Any kind"),
                *((k.name, k.label) for k in KINDS.values() if viewer.is_gm or not k.gm_only),
            ],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def wanted(self) -> dict[str, Any]:
        """The valid filters. An invalid one is left out, and the form shows its error."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


@campaign_page
def log_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = LogFilter(viewer, request.GET)
    if "each" in request.GET:
        entries = read_log(viewer, count=PAGE + 1, **form.wanted())
        rows = with_secrecy(viewer, [{**each} for each in entries[:PAGE]])
        older = entries[PAGE - 1]["id"] if len(entries) > PAGE else None
        return show(request, viewer, "log.html", nav="log", form=form, entries=rows, older=older)
    runs, older = log_rows(viewer, count=PAGE, **form.wanted())
    return show(request, viewer, "log.html", nav="log", form=form, entries=runs, older=older)


class LineForm(SettingsForm):
    title, nav = "Say what happened", "log"
    note = inputs.line("In a line", LONGEST_LINE, "It goes into the log and the recap.", required=False)

    def prepare(self, **ids: Any) -> None:
        entry = entry_info(self.viewer, roll_to_describe(self.viewer, **ids))
        self.stored, self.intro = {"note": entry["note"]}, f"{entry['headline']}. {entry['outcome']}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        note = describe_roll(writer, note=self.changes().get("note", self.initial["note"]), **self.ids).note
        return Done(f"In the log: “{note}”" if note else "The roll has no line.")
