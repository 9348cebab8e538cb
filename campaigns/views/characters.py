"""The party, and the forms that change a character."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.text import slugify

from campaigns.actions.characters import create_character, decline_character, update_character
from campaigns.actions.checks import roll_check
from campaigns.actions.writer import Writer
from campaigns.models import Character
from campaigns.models.characters import CharacterState
from campaigns.queries.campaign import member_infos
from campaigns.queries.character_info import character_info, character_words, owned_character, players_of
from campaigns.queries.characters import (
    approval_terms,
    find_character,
    known_characters,
    own_character,
    sheet_in_words,
    work_row,
)
from campaigns.queries.checks import usual_check
from campaigns.queries.invites import MOST_SKILLS_ASKED, invite_infos
from campaigns.queries.schedule import schedule_info
from campaigns.queries.skills import numbers_in_use, skills_in_use, suggested_skills
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.sheets import doubt_about_intelligence, skill_key
from campaigns.rules.sizes import LONGEST_NAME
from campaigns.views import sheets
from campaigns.web import inputs
from campaigns.web.conditions import Condition
from campaigns.web.deleting import DeleteUnusedForm
from campaigns.web.forms import ActionForm, Done, SettingsForm
from campaigns.web.pages import campaign_page, show
from campaigns.web.paging import FEW, ListPage, searched
from campaigns.web.rolling import RollForm

SHEET_CHANGED = "The sheet has changed since you looked, so it was not approved. Look over the new numbers."
GROUPS = ("Waiting for approval", "Player characters", "NPCs", "Retired")


@campaign_page
def party_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    everyone, groups = known_characters(viewer), {heading: list[Character]() for heading in GROUPS}
    owners = players_of(viewer, everyone)
    found = searched(request, everyone, partial(character_words, viewer, owners))
    for character in sorted(found, key=lambda character: character.name.casefold()):
        groups[GROUPS[{"pending": 0, "retired": 3}.get(character.state, 2 if character.npc else 1)]].append(character)
    view = partial(owned_character, viewer, owners)
    filled = [(name, ListPage(request, f"group-{slugify(name)}", rows, view)) for name, rows in groups.items() if rows]
    return show(
        request,
        viewer,
        "campaigns/party.html",
        nav="party",
        groups=filled,
        searchable=len(everyone) > FEW,
        members=member_infos(viewer),
        me=viewer.member and viewer.member.pk,
        invites=[invite for invite in invite_infos(viewer) if invite["usable"]] if viewer.is_gm else [],
        schedule=schedule_info(viewer),
    )


class CharacterForm(SettingsForm):
    nav = "party"

    name = inputs.line("Name", LONGEST_NAME)
    skills = sheets.SheetField(
        label="Skills",
        required=False,
        help_text="Score is the total that they roll with. Ranks, which is training alone, may stay empty.",
    )
    intelligence = inputs.number("Intelligence modifier", initial=0)
    npc = inputs.switch("An NPC", "NPCs pay no downtime, and players are not shown their numbers.")
    secret = inputs.switch("Secret", "Players know of them only while something that they can see names them.")
    owner = forms.TypedChoiceField(label="Played by", required=False, empty_value=None)
    state = forms.ChoiceField(label="Standing", choices=CharacterState.choices)
    showing = False
    # What to say of any skill that was typed under a name that it no longer has.
    renamed: Sequence[str] = ()
    # The skills whose lines a player's new sheet begins with. One that is given no number is left off.
    offered: Sequence[str] = ()

    def prepare(self, character_id: int | None = None, **ids: Any) -> None:
        viewer, unwanted = self.viewer, set() if self.viewer.is_gm else {"npc", "owner", "state"}
        if character_id is None:
            self.title, self.button = "A new character", "Add the character"
            self.initial["npc"] = "npc" in self.query
            self.preface = "campaigns/import_instead.html"
            unwanted |= {"owner", "state"}
            # A newcomer is asked only for the numbers that the campaign uses, and what was typed is never dropped.
            if not viewer.is_gm:
                used, self.offered = numbers_in_use(viewer), skills_in_use(viewer)[:MOST_SKILLS_ASKED]
                self.initial["skills"] = [{"name": name, "score": "", "ranks": ""} for name in self.offered]
                unwanted |= {"intelligence"} - used - set(self.data)
                if "ranks" not in used and "skills_ranks" not in self.data:
                    self.fields["skills"].widget.attrs["no_ranks"] = True
                    self.fields["skills"].help_text = "Score is the total that they roll with."
        else:
            character = character_info(viewer, find_character(viewer, character_id))
            own_character(viewer, character_id)
            self.title, self.character = f"Edit {character['name']}", find_character(viewer, character_id)
            self.fields["skills"].help_text += " To take a skill off, empty its name."
            lines = [
                {name: value for name, value in line.items() if name in sheets.COLUMNS}
                for line in character.get("skills", ())
            ]
            self.stored = {**character, "skills": lines}
            self.keeps_numbers = character["may_change_numbers"]
            if not self.keeps_numbers:
                self.intro = "In this campaign the GM keeps the numbers. Ask them for any change."
                # Numbers typed before the GM took the sheet over are refused in words, not dropped in silence.
                unwanted |= set() if "intelligence" in self.data else {"skills", "intelligence"}
            if viewer.is_gm:
                members = [(member["username"], member["name"]) for member in member_infos(viewer)]
                self.choose("owner", [("", "Nobody"), *members])
        if "secret" not in (self.stored or {}):
            unwanted.add("secret")
        for name in unwanted:
            del self.fields[name]

    def before_showing(self) -> None:
        self.extra["skills"], self.showing = suggested_skills(self.viewer), True

    def clean_skills(self) -> sheets.Lines:
        seen = self.seen.get("skills", [])
        typed = sheets.named_lines(seen, self.cleaned_data["skills"])
        typed = [line for line in typed if line["score"] or line["ranks"] or line["name"] not in self.offered]
        former = sheets.former_names_in(self.viewer, typed)
        self.renamed = [former[key] for key in former if key not in sheets.by_skill(seen)]
        if seen:
            kept = sheets.by_skill(typed)
            # Of two lines that have been merged since, the one that was left in the form comes last, and so counts.
            seen = sorted(seen, key=lambda line: skill_key(line["name"]) in kept)
            self.seen["skills"] = sheets.under_present_names(self.viewer, seen)
        return sheets.under_present_names(self.viewer, typed)

    def terms(self) -> object:
        """The sheet, if this form approves the character. That approves all their numbers, changed here or not."""
        approving = self.showing or self.data.get("state") == "active"
        if not (self.stored and approving):
            return None
        self.changed = f"{SHEET_CHANGED} {sheet_in_words(self.viewer, self.character)}."
        return approval_terms(self.viewer, self.character)

    def _overtaken_skills(self, wanted: sheets.Lines) -> list[str]:
        """The skills that this form would change, and that have changed since it was opened."""
        seen, stored = sheets.by_skill(self.seen["skills"]), sheets.by_skill((self.stored or {})["skills"])
        keys = (skill_key(line["name"]) for line in sheets.differences(self.seen["skills"], wanted))
        return [key for key in keys if seen.get(key) != stored.get(key)]

    def clashes(self, name: str, wanted: Any) -> bool:
        return bool(self._overtaken_skills(wanted)) if name == "skills" else super().clashes(name, wanted)

    def accept_clash(self, name: str) -> str:
        if name != "skills":
            return super().accept_clash(name)
        keys, stored = self._overtaken_skills(self.cleaned_data[name]), sheets.by_skill((self.stored or {})[name])
        present = [stored[key] for key in keys if key in stored]
        self.seen[name] = [*(line for line in self.seen[name] if skill_key(line["name"]) not in keys), *present]
        now = "".join(f" {line['name']} is now {line['score']}, with {line['ranks']} ranks." for line in present)
        return f"The sheet changed while you were editing.{now} Save again to put your numbers in their place."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        writer.warnings += self.renamed
        typed = data if self.stored is None else self.changes()
        if doubt := doubt_about_intelligence(typed.get("intelligence", 0)):
            writer.warnings.append(doubt)
        if self.stored is None:
            character = create_character(writer, values=data)
            news = "is waiting for the GM's approval" if character.state == "pending" else "has joined"
            # A player goes on to their first roll. A GM may have more to add, and stays.
            return Done(f"{character.name} {news}.", goto="" if self.viewer.is_gm else campaign_url(self.viewer))
        values = self.changes()
        if "skills" in values:
            values["skills"] = sheets.differences(self.seen["skills"], values["skills"])
        if {"skills", "intelligence"} & set(values) and not self.keeps_numbers:
            raise ValidationError("The GM now keeps this sheet's numbers, so nothing was saved.")
        if "owner" in values and not values["owner"] and work_row(self.viewer, self.character).auto:
            name = self.character.name
            writer.warnings.append(f"This turns off the automatic rolls of {name}, who will have no player.")
        update_character(writer, values=values, **self.ids)
        return Done("Saved.")


class StateForm(ActionForm):
    """Approve, retire or bring back a character."""

    state = forms.ChoiceField(choices=CharacterState.choices, widget=forms.HiddenInput)
    changed = SHEET_CHANGED

    def prepare(self, **ids: Any) -> None:
        self.character = find_character(self.viewer, **ids)
        own_character(self.viewer, self.character.pk)

    def terms(self) -> object:
        return approval_terms(self.viewer, self.character)

    def before_showing(self) -> None:
        name = self.character.name
        if self.character.state == "active" or not self.viewer.is_gm:
            self.title, self.button, self.initial["state"] = f"Retire {name}", "Retire", "retired"
            self.intro = "They keep their history, and no longer act or gain time. Only a GM can bring them back."
        else:
            self.button = "Approve" if self.character.state == "pending" else "Bring back"
            self.title, self.initial["state"] = f"{self.button} {name}", "active"
            self.intro = f"{sheet_in_words(self.viewer, self.character)}."

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        update_character(writer, values=data, **self.ids)
        return Done(f"{self.character.name} is now {data['state']}.")


class DeclineForm(ActionForm):
    intro = "The character is retired, and their player can make another. You can still bring this one back."
    button = "Decline"
    gm_only = True
    nav = "party"

    note = inputs.note("Why", "Their player is told, and the table sees it in the log.")

    def prepare(self, **ids: Any) -> None:
        self.name = find_character(self.viewer, **ids).name
        self.title = f"Decline {self.name}"

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        decline_character(writer, **self.ids, **data)
        return Done(f"{self.name} is declined.")


class CheckForm(RollForm):
    title = "Roll a check"
    intro = "It costs nothing and changes nothing."
    only_when = {"die": Condition("kind", ["under"]), "dc": Condition("kind", ["dc"])}

    skill = inputs.skill()
    kind = forms.ChoiceField(label="How", choices={"under": "At or under the score", "dc": "d20 + score against a DC"})
    die = inputs.ladder_die("Die", "Each step up is harder.")
    dc = inputs.number("DC", initial=15)
    modifier = inputs.number("Modifier", initial=0)

    def prepare(self, **ids: Any) -> None:
        if self.is_bound and "kind" not in self.data:
            self.show_afresh(kind=["under"])

    def before_showing(self) -> None:
        super().before_showing()
        self.extra["skills"] = suggested_skills(self.viewer)
        self.initial.update(usual_check(self.viewer))

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        del data["kind"]
        return self.logged(roll_check(writer, character_id=data.pop("character"), faces=data.pop("dice"), **data))


class DeleteCharacterForm(DeleteUnusedForm):
    nav, find = "party", find_character
