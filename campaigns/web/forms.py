"""A form that performs one action, and the settings forms that save only what was changed."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypedDict

from django import forms
from django.core import signing
from django.core.exceptions import BadRequest, ValidationError

from campaigns.actions.secret_npcs import npcs_given_away
from campaigns.actions.work import rolls_turned_off, time_thrown_away
from campaigns.actions.writer import Writer
from campaigns.models import Character, Entry
from campaigns.queries.characters import mine
from campaigns.queries.log import EntryInfo, entry_infos
from campaigns.queries.moments import Moment, moment_of
from campaigns.queries.options import fingerprint
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.refusals import Refused
from campaigns.web.capitals import correct_capitals
from campaigns.web.conditions import ConditionalForm
from campaigns.web.date_fields import DateField
from campaigns.web.inputs import character_choices
from campaigns.web.saying_back import SAY_BACK
from campaigns.web.skill_fields import NamesSkills, nobody_has


@dataclass
class Done:
    """What to tell the person, and where to take them if not back to where they were."""

    message: str = ""
    entries: list[EntryInfo] = field(default_factory=list)
    goto: str = ""
    # Where the discoveries that the entries name can be read.
    project_url: str = ""
    # An entry that may have set off automatic rolls, which are read once they have been made.
    cause: int | None = None
    moment: Moment | None = None
    # Where the player can add a line to the last entry.
    line_url: str = ""


class Unconfirmed(Exception):
    """Raised when an action has warnings that the person has not confirmed yet. Its one argument lists them."""


class FormSection(TypedDict):
    heading: str
    fields: Sequence[forms.BoundField]
    open: bool


class ActionForm(ConditionalForm):
    """A form that performs one action.

    `acting.act` serves it as a page, as a panel, and as a one-tap button's target.
    """

    title = ""
    intro = ""
    button = "Save"
    gm_only = False
    dangerous = False
    nav = ""
    # The page to return to when the one that the person came from is not known.
    back_to = "campaign"
    template = "action.html"
    # A template shown above the fields, which is handed `extra`.
    preface = ""
    # Why the form cannot be filled in yet. It is shown in place of the fields.
    obstacle = ""
    # A template shown under the obstacle, which is handed `extra`.
    below_obstacle = ""
    # What to say when `terms` are no longer those that were shown.
    changed = "The terms have changed since you looked, so nothing was done. Look them over, and try again."
    # What the action would also do. Sending the form again agrees to these.
    warnings: Sequence[str] = ()
    # Its warnings are an ordinary part of what it does, and are not worded as a mishap.
    expects_warnings = False
    # Fields to fold away, by the heading that opens them.
    folds: ClassVar[Mapping[str, Sequence[str]]] = {}
    # The heading of one fold that holds all the others, if there is to be one.
    outer_fold = ""
    # What the form calls a field that the action knows by another name.
    aliases: Mapping[str, str] = {}
    # Unless `prepare` is overridden: the query that finds what the URL names.
    find: ClassVar[Callable[..., Any]] = lambda viewer, **ids: None
    # Unless `perform` is overridden: the action that gets the URL's ids and the fields, and what is then said. With
    # nothing to say, the entry that it logged is shown.
    does: ClassVar[Callable[..., Any]]
    says = ""
    # What `read_upload` returned, for `perform`.
    upload: Any = None

    def __init__(self, viewer: Viewer, ids: dict[str, Any], data: Any = None, query: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.viewer, self.ids, self.query = viewer, ids, query or {}
        self.extra: dict[str, object] = {}
        self.prepare(**ids)
        if self.gm_only:
            viewer.require_gm()
        for widget in self._skill_widgets().values():
            widget.viewer = viewer

    def _skill_widgets(self) -> dict[str, NamesSkills]:
        return {name: each.widget for name, each in self.fields.items() if isinstance(each.widget, NamesSkills)}

    @property
    def says_back(self) -> bool:
        """Whether any of its fields says back what it reads."""
        return any(getattr(each.widget, "says_back", False) for each in self.fields.values())

    def named_skills(self) -> list[str]:
        widgets = self._skill_widgets().items()
        return [skill for name, widget in widgets for skill in widget.skills_in(self.cleaned_data.get(name, []))]

    @classmethod
    def before_locking(cls, user: Any, campaign_id: int) -> None:
        """A hook for work that must be done before the campaign is locked, in transactions of its own."""

    @classmethod
    def read_upload(cls, user: Any, campaign_id: int, ids: dict[str, int], files: Mapping[str, Any]) -> Any:
        """Read the form's file, if it takes one. That may be slow, so it is done before the campaign is locked."""

    @classmethod
    def writes_to(cls, campaign_id: int, data: Mapping[str, Any]) -> int:
        """The campaign to lock."""
        return campaign_id

    def prepare(self, **ids: Any) -> None:
        """Find what the URL names, and settle which fields there are."""
        self.found = type(self).find(self.viewer, **ids)

    def before_showing(self) -> None:
        """Fill in titles and choices. A one-tap roll is never shown as a form, and skips this."""

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        result = type(self).does(writer, **self.ids, **data)
        return Done(self.says) if self.says else self.logged(result)

    def terms(self) -> object:
        """What the person is agreeing to, such as a price. If it changes before they submit, the form is refused.

        Its fingerprint is sent to the browser, so it must hold nothing that is secret from them.
        """

    def signatures(self) -> dict[str, str]:
        """Hidden fields with the fingerprints of the terms and warnings that are being shown."""
        shown = {"agreed": self.terms(), "warned": list(self.warnings) or None}
        return {name: fingerprint(value) for name, value in shown.items() if value is not None}

    def perform_as_agreed(self, writer: Writer) -> Done:
        agreed = self.signatures().get("agreed")
        if agreed and self.data.get("agreed", agreed) != agreed:
            raise Refused("changed", self.changed)
        unknown = nobody_has(self.viewer, self.named_skills())
        done = self.perform(writer, self.cleaned_data)
        done.message = f"{done.message} {unknown}".strip()
        writer.warnings += rolls_turned_off(writer) + time_thrown_away(writer) + npcs_given_away(writer)
        if writer.warnings and self.data.get("warned") != fingerprint(writer.warnings):
            raise Unconfirmed(writer.warnings)
        return done

    def show_afresh(self, **values: Sequence[object]) -> None:
        """Set fields to the values that apply now, even when the form is shown again after a refusal."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name, value in values.items():
            self.initial[name] = value if isinstance(self.fields[name], forms.MultipleChoiceField) else value[0]
            self.data.setlist(name, value)

    def back(self) -> str:
        return campaign_url(self.viewer, self.back_to)

    def logged(self, *entries: Entry, refusal: Refused | None = None) -> Done:
        done = Done(f"Stopped. {refusal.detail}" if refusal else "", entry_infos(self.viewer, entries))
        done.moment = moment_of(self.viewer, entries, done.entries)
        if done.entries[-1]["may_describe"]:
            done.line_url = campaign_url(self.viewer, "describe", entries[-1].pk)
        if done.entries[-1].get("discoveries") and entries[-1].project_id:
            done.project_url = campaign_url(self.viewer, "project", entries[-1].project_id)
        return done

    def choose(self, name: str, choices: Sequence[tuple[Any, str]], if_none: str = "") -> None:
        """Give a field its choices, and choose the one that the link asked for."""
        if not choices and not self.is_bound:
            self.obstacle = self.obstacle or if_none
        self.fields[name].choices = choices  # type: ignore[attr-defined]
        if name in self.query:
            self.initial[name] = self.query[name]

    def choose_actor(self, name: str, characters: Iterable[Character]) -> None:
        """Ask which of these characters acts, or say why there is none."""
        if self.viewer.is_gm:
            reason = "No active character can do this yet. Invite your players, or add one under Party."
        elif any(each.state == "pending" for each in mine(self.viewer)):
            reason = "The GM has yet to approve your character."
        else:
            reason = "You have no active character who can do this. You can make one under Party."
        self.choose(name, choices := character_choices(characters), reason)
        if not self.viewer.is_gm and not isinstance(self.fields[name], forms.MultipleChoiceField):
            self.skip_if_only(name, choices)

    def skip_if_only(self, name: str, choices: Sequence[tuple[Any, str]]) -> None:
        """Hide a field that has only one choice, and fill it in."""
        if len(choices) == 1:
            self.fields[name].widget, self.initial[name] = forms.HiddenInput(), str(choices[0][0])

    def refuse(self, error: ValidationError | Refused | Unconfirmed) -> None:
        """Add an action's error to the form, beside the field that it names."""
        if isinstance(error, Unconfirmed):
            self.warnings = error.args[0]
            return
        if isinstance(error, Refused):
            self.add_error(None, error.detail)
            return
        by_field = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        for name, messages in by_field.items():
            name = self.aliases.get(name, name)
            self.add_error(name if name in self.fields else None, messages)

    def complaints(self) -> list[str]:
        """Every error, as sentences that name their fields."""
        return [
            f"{self[name].label}: {message}" if name in self.fields else str(message)
            for name, messages in self.errors.items()
            for message in messages
        ]

    def folded(self) -> Mapping[str, Sequence[str]]:
        """The folds of this showing of the form."""
        return self.folds

    def face(self) -> list[forms.BoundField]:
        """The fields that are not folded away."""
        folded = {name for names in self.folded().values() for name in names}
        return [each for each in self.visible_fields() if each.name not in folded]

    def sections(self) -> list[FormSection]:
        sections = []
        for heading, names in self.folded().items():
            if fields := [self[name] for name in names if name in self.fields]:
                is_open = "open" in self.query or SAY_BACK in self.data or any(each.errors for each in fields)
                sections.append(FormSection(heading=heading, fields=fields, open=is_open))
        return sections

    def has_open_section(self) -> bool:
        return any(section["open"] for section in self.sections())


class SettingsForm(ActionForm):
    """Saves only the fields that were changed, so that two people's saves, or a save and a roll, both survive.

    The values that the person was shown come back, signed, in `seen`. `prepare` sets `stored` when it edits a row.
    """

    stored: Mapping[str, Any] | None = None
    # The key in `seen` for the words in which each date was shown.
    SHOWN_DATES = "shown dates"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stored = self.stored and {name: self.stored[name] for name in self.fields if name in self.stored}
        self.initial = {**self.initial, **(self.stored or {})}
        self.seen = dict(self.stored or {})
        if self.stored and "seen" in self.data:
            try:
                self.seen |= signing.loads(self.data["seen"], salt=type(self).__name__)
            except signing.BadSignature as error:
                raise BadRequest("The form's record of what it showed is damaged.") from error
            self._keep_untouched_dates(self.seen.pop(self.SHOWN_DATES, {}))

    def _keep_untouched_dates(self, shown: Mapping[str, str]) -> None:
        """Read a date that was left alone as the reading that it stood for, since the calendar may have changed."""
        for name, words in shown.items():
            if self.data.get(name) == words:
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[name] = str(self.seen[name])

    @property
    def signed_seen(self) -> str:
        if not self.stored:
            return ""
        dates = {
            name: each.prepare_value(self.seen[name])
            for name, each in self.fields.items()
            if isinstance(each, DateField) and self.seen.get(name) is not None
        }
        seen = {**self.seen, self.SHOWN_DATES: dates} if dates else self.seen
        return signing.dumps(seen, salt=type(self).__name__, compress=True)

    def perform_as_agreed(self, writer: Writer) -> Done:
        done = super().perform_as_agreed(writer)
        done.message = correct_capitals(writer, self.seen, self.cleaned_data) or done.message
        return done

    def changes(self) -> dict[str, Any]:
        typed = {name: value for name, value in self.cleaned_data.items() if not self.fields[name].disabled}
        return {name: value for name, value in typed.items() if value != self._sent_back_untouched(name)}

    def settings(self) -> dict[str, Any]:
        """The changes, under the names that the action knows."""
        values = self.changes()
        for setting, name in self.aliases.items():
            if name in values:
                values[setting] = values.pop(name)
        return values

    def _sent_back_untouched(self, name: str) -> Any:
        """The value that a browser sends back for a field which the person has not touched.

        Browsers change the line ends of text that came from elsewhere, and drop them from a one-line field.
        """
        seen = self.seen.get(name, ...)
        if not isinstance(seen, str):
            return seen
        return re.sub(r"\r\n?|\n", "\n" if isinstance(self.fields[name].widget, forms.Textarea) else "", seen)

    def clashes(self, name: str, wanted: Any) -> bool:
        return self.stored is not None and self.stored.get(name) not in (self.seen.get(name), wanted)

    def clean(self) -> None:
        super().clean()
        for name, wanted in self.changes().items():
            if self.stored and self.clashes(name, wanted):
                self.add_error(name, self.accept_clash(name))

    def accept_clash(self, name: str) -> str:
        """Note that the person has now been told of the other change, and return what to tell them."""
        present = self.seen[name] = (self.stored or {})[name]
        now = "" if isinstance(present, list) else f", to “{'' if present is None else present}”"
        return f"Someone changed this while you were editing{now}. Save again to put yours in its place."
