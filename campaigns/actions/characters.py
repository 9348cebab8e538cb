"""Making characters and keeping their sheets."""

from collections.abc import Callable, Sequence

from django.core.exceptions import PermissionDenied, ValidationError

from campaigns.actions.input import Values, assign, require_room, require_within, skill_for
from campaigns.actions.secret_npcs import review_secret_npcs
from campaigns.actions.starting_time import pass_on_starting_time, starts_with_time, take_back_starting_time
from campaigns.actions.work import NO_PLAYER, loss_warnings, stop_auto, student_warnings
from campaigns.actions.writer import Writer
from campaigns.entries.sheets import (
    APPROVED,
    DECLINED,
    HANDED,
    STATE_EVENTS,
    WITHDRAWN,
    CharacterSaved,
    SheetEdited,
    never_played,
)
from campaigns.entries.work import Away
from campaigns.models import Character, Score
from campaigns.models.work import Target
from campaigns.queries.campaign import member_called
from campaigns.queries.character_info import players_of
from campaigns.queries.characters import find_character, may_change_numbers, score_row
from campaigns.queries.dates import when
from campaigns.queries.routines import Routine, routines
from campaigns.queries.skills import skill_name, spelling
from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE, MOST_RANKS
from campaigns.rules.sizes import MOST_CHARACTERS, MOST_SKILLS_ON_A_SHEET
from campaigns.rules.time import MOST_IN_ALL
from campaigns.rules.words import and_list

SETTINGS = ("name", "npc", "secret", "state", "owner_id")
# Hooks that end whatever else a character's player had agreed to.
AFTER_LOSING_A_PLAYER: list[Callable[[Writer, Character], None]] = []

# A line of a sheet, and the figures wanted on it.
Wanted = list[tuple[Score, dict[str, int]]]


def _owner_id(writer: Writer, username: str | None) -> int | None:
    if username is None:
        return None
    member = member_called(writer.viewer, username)
    if member is None:
        writer.viewer.require_gm()
        raise ValidationError({"owner": f"Nobody called {username} is in this campaign."})
    return member.user_id


def _assign_settings(writer: Writer, character: Character, values: Values) -> list[str]:
    settings = {name: values[name] for name in ("name", "npc", "secret", "state") if name in values}
    if "owner" in values:
        settings["owner_id"] = _owner_id(writer, values["owner"])
    if character.pk and settings.get("npc") and not character.npc and character.owner_id != writer.viewer.user_id:
        # A character who becomes an NPC loses their player, who could otherwise roll for them for free.
        settings.setdefault("owner_id", None)
    changed = assign(character, settings, SETTINGS)
    if not writer.viewer.is_gm:
        if "secret" in settings:
            raise PermissionDenied("Only a GM can say whether an NPC is secret.")
        if {"npc", "owner_id"} & set(changed):
            raise PermissionDenied("Only a GM can make a character an NPC or hand one to another player.")
        if "state" in changed and character.state != "retired":
            raise PermissionDenied("You may retire your own character. Only a GM can make one active.")
    if "secret" in changed and character.secret and not character.npc:
        raise ValidationError({"secret": "Only an NPC can be secret."})
    return changed


def _wanted_lines(writer: Writer, character: Character, skills: Sequence[Values]) -> Wanted:
    """Validate the requested skills, and return each line of the sheet that would change, with its new figures.

    Each of `skills` has a `name`, and may have `score`, `ranks`, or `remove` to take it off the sheet. An import has
    already settled which skill each name means, and marks its lines `as_written`.
    """
    wanted: dict[int, tuple[Score, dict[str, int]]] = {}
    for line in skills:
        skill = skill_for(writer, line["name"], "skills", as_written=line.get("as_written", False))
        name = spelling(writer.viewer, skill)
        if skill.pk in wanted:
            raise ValidationError({"skills": f"{name} is listed twice."})
        row = score_row(writer.viewer, character, skill.pk)
        figures = {"score": 0, "ranks": 0, "momentum": 0, "listed": False}
        if not line.get("remove"):
            figures = {figure: line[figure] for figure in ("score", "ranks") if figure in line}
            figures |= {} if row.on_sheet else {"listed": True}
        figures = {figure: value for figure, value in figures.items() if value != getattr(row, figure)}
        if not LOWEST_SCORE <= figures.get("score", 0) <= HIGHEST_SCORE:
            raise ValidationError({"skills": f"{name}: a score is from {LOWEST_SCORE} to {HIGHEST_SCORE}."})
        if not 0 <= figures.get("ranks", 0) <= MOST_RANKS:
            raise ValidationError({"skills": f"{name}: ranks are from 0 to {MOST_RANKS}."})
        if not line.get("remove") and figures and not row.listed:
            figures["listed"] = True
        wanted[skill.pk] = (row, figures)
    added = sum(not row.on_sheet and bool(figures) for row, figures in wanted.values())
    if added:
        present = sum(row.on_sheet for row in writer.rows.under(character, Score))
        require_room("skills", present + added - 1, MOST_SKILLS_ON_A_SHEET, "skills on a sheet")
    return [(row, figures) for row, figures in wanted.values() if figures]


def _intelligence(character: Character, values: Values) -> int:
    intelligence: int = values.get("intelligence", character.intelligence)
    require_within("intelligence", intelligence, LOWEST_SCORE, HIGHEST_SCORE)
    return intelligence


def create_character(writer: Writer, *, values: Values, note: str = "") -> Character:
    """Make a character.

    `values` may hold `name`, `npc`, `secret`, `state`, `owner` (a username), `intelligence` and `skills`.
    """
    require_room("name", Character.objects.filter(campaign=writer.campaign).count(), MOST_CHARACTERS, "characters")
    needs_approval = writer.campaign.sheet_control == "gm" and not writer.viewer.is_gm
    character = Character(
        campaign=writer.campaign, owner_id=writer.viewer.user_id, state="pending" if needs_approval else "active"
    )
    _assign_settings(writer, character, values)
    writer.save(character)
    if starts_with_time(writer, character):
        writer.set(character, "downtime", writer.campaign.starting_downtime)
    writer.set(character, "intelligence", _intelligence(character, values))
    lines = _wanted_lines(writer, character, values.get("skills", ()))
    for row, figures in lines:
        for figure, value in figures.items():
            writer.set(row, figure, value)
    writer.log(CharacterSaved(downtime=character.downtime), character=character, note=note)
    _mark_away(writer, character, values, note)
    if character.secret:
        review_secret_npcs(writer)
    return character


def _mark_away(writer: Writer, character: Character, values: Values, note: str) -> None:
    away = values.get("away", character.away)
    until = values.get("away_until", character.away_until if away else None)
    if (away, until) == (character.away, character.away_until):
        return
    if not writer.viewer.is_gm:
        raise PermissionDenied("Only a GM can mark a character as away, or as back.")
    if until is not None and until != character.away_until:
        if not away:
            raise ValidationError({"away_until": "Only someone who is away has a day of return."})
        if not writer.campaign.today < until <= MOST_IN_ALL:
            now = when(writer.campaign, writer.campaign.today)
            raise ValidationError({"away_until": f"It is now {now}, so give a later one, of up to {MOST_IN_ALL:,}."})
    until = until if away else None
    writer.set(character, "away", away)
    writer.set(character, "away_until", until)
    writer.log(Away(away, until), character=character, note=note)


def update_character(writer: Writer, *, character_id: int, values: Values, note: str = "") -> Character:
    """Change a character's settings and the named skills. Each skill gets its own entry, so it can be undone alone."""
    viewer = writer.viewer
    character = find_character(viewer, character_id)
    if not viewer.may_act_for(character):
        raise PermissionDenied(f"Only {character.name}'s player or a GM can change them.")
    # Whether a number would change is itself a secret on an NPC's sheet.
    if not viewer.sees_sheet(character) and {"skills", "intelligence"} & set(values):
        raise PermissionDenied("Only a GM can change an NPC's numbers.")
    lines = _wanted_lines(writer, character, values.get("skills", ()))
    intelligence = _intelligence(character, values)
    if (lines or intelligence != character.intelligence) and not may_change_numbers(viewer, character):
        raise PermissionDenied("In this campaign the GM keeps the numbers of an approved character.")

    _change_settings(writer, character, values, note)
    _mark_away(writer, character, values, note)
    if intelligence != character.intelligence:
        moves = [("modifier", character.intelligence, intelligence)]
        writer.set(character, "intelligence", intelligence)
        writer.log(SheetEdited(moves), character=character, note=note)
    for row, figures in lines:
        was_on_sheet = row.on_sheet
        if "momentum" in figures:
            writer.warnings.append(_momentum_lost(viewer, character, row))
        moves = [(name, getattr(row, name), value) for name, value in figures.items() if name != "listed"]
        for figure, value in figures.items():
            writer.set(row, figure, value)
        listing = (
            "" if row.on_sheet == was_on_sheet else "New on the sheet." if row.on_sheet else "Taken off the sheet."
        )
        writer.log(SheetEdited(moves, listing), character=character, skill_id=row.skill_id, note=note)
    return character


def _momentum_lost(viewer: Viewer, character: Character, row: Score) -> str:
    instead = "use “Rename a skill” under Party" if viewer.is_gm else "ask the GM to rename the skill"
    lost = f"{skill_name(viewer, row.skill_id)} comes off the sheet, and {character.name} loses {row.momentum} momentum"
    return f"{lost} in it. To change only its name, {instead}."


def _routines_stopped(viewer: Viewer, before: Sequence[Routine]) -> list[str]:
    """A warning, if any of these routines now has nobody to take its turns."""
    still_running = {each.project_id for each in routines(viewer)} if before else set()
    titles = [f"“{each.title}”" for each in before if each.project_id not in still_running]
    return [f"{and_list(titles)} will stop running, with nobody left to take a turn."] if titles else []


def _leave_with_no_player(writer: Writer, character: Character) -> None:
    stop_auto(writer, [character], NO_PLAYER)
    for hook in AFTER_LOSING_A_PLAYER:
        hook(writer, character)


def _change_settings(writer: Writer, character: Character, values: Values, note: str) -> None:
    was_waiting, was_turned_down = character.state == "pending", "state" in values and never_played(character)
    may_leave_play = character.state == "active" and (values.get("npc") or values.get("state", "active") != "active")
    # Routines may be secret, so only a GM is told of those that stop.
    running = routines(writer.viewer) if may_leave_play and writer.viewer.is_gm else []
    changed = _assign_settings(writer, character, values)
    writer.save(character, changed)
    # That they were a secret is not for the log, which players read.
    if not (changed := [name for name in changed if name != "secret"]):
        return
    # The old name is left out: it may have been changed because it gave something away.
    events = {
        "name": "Renamed.",
        "npc": "Now an NPC." if character.npc else "Now a player character.",
        "state": STATE_EVENTS[character.state],
        "owner_id": HANDED if character.owner_id else "No longer has a player.",
    }
    if was_waiting:
        events["state"] = APPROVED if character.state == "active" else DECLINED if writer.viewer.is_gm else WITHDRAWN
    handed = "owner_id" in changed and character.owner_id
    player, called = players_of(writer.viewer, [character])[handed] if handed else ("", "")
    saved = CharacterSaved([events[name] for name in changed], player=player, called=called)
    writer.log(saved, character=character, note=note)
    if was_waiting:
        pass_on_starting_time(writer, character)
    elif was_turned_down and "state" in changed:
        take_back_starting_time(writer, character)
    if character.npc or character.state != "active":
        writer.warnings += loss_warnings(writer.viewer, character, Target())
        writer.warnings += _routines_stopped(writer.viewer, running)
        if "state" in changed and character.state == "retired":
            writer.warnings += student_warnings(writer.viewer, character)
    elif "owner_id" in changed and not character.owner_id:
        _leave_with_no_player(writer, character)


def decline_character(writer: Writer, *, character_id: int, note: str = "") -> None:
    writer.viewer.require_gm()
    character = find_character(writer.viewer, character_id)
    if character.state != "pending":
        raise Refused("changed", f"{character.name} is no longer waiting for approval.")
    _change_settings(writer, character, {"state": "retired"}, note)


def take_characters_from(writer: Writer, user_id: int, *, only_npcs: bool = False) -> None:
    """Leave a user's characters with no player, and so with nobody who agrees to automatic rolls."""
    for character in writer.rows.all(Character):
        if character.owner_id == user_id and (character.npc or not only_npcs):
            writer.save(character, assign(character, {"owner_id": None}, SETTINGS))
            _leave_with_no_player(writer, character)
