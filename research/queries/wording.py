"""The words for this app's kinds of entry."""

from django.db.models import Q

from campaigns.models import Character, Entry
from campaigns.queries.kinds import Kind, Wording, actor, and_list
from campaigns.queries.viewer import Viewer
from research.models import Project, Roadblock
from research.queries.researchers import ROLL_KINDS
from research.queries.state import known_discoveries, known_projects, known_roadblocks, sees_numbers, state_of
from research.rules.method import Sight, gains
from research.rules.methods import METHODS

# For the settings whose own names are not words.
SETTING_LABELS = {
    "dc": "DC",
    "learning_dc": "learning DC",
    "limit": "attempt limit",
    "limit_base": "base attempts",
    "team_only": "team rolls only",
    "hide_numbers": "hiding the numbers",
}


def _project(viewer: Viewer, entry: Entry) -> Project:
    return viewer.rows.one(Project, entry.project_id)


def _with_consequences(viewer: Viewer, entry: Entry, headline: str, detail: str) -> Wording:
    """Add how far the entry took the project, and what that brought to light."""
    project, data = _project(viewer, entry), entry.data
    (before, after), sentences, news = data["progress"], [detail], []
    found = []
    # What a voided or since-lost step revealed is secret again.
    still_true = entry.voided_by_id is None and after <= state_of(viewer, project).progress
    if after != before and (viewer.is_gm or entry.voided_by_id is None):
        goal = f" of {data['goal']}" if sees_numbers(viewer, project) else ""
        sentences.append(f"{project.step_name.capitalize()} {after}{goal}.")
    if after > before and entry.voided_by_id is None:
        found = [each for each in known_discoveries(viewer, project) if before < each.at <= after]
    if found:
        sentences.append(f"Discovered: {and_list([f'“{each.title}”' for each in found])}.")
        news.append("discovery")
    if still_true and data["blocked"]:
        sentences.append("A roadblock stops the work.")
        news.append("roadblock")
    if still_true and data["completed"] and after == project.goal:
        sentences.append("The project is complete!")
        news.append("completion")
    extra = {"discoveries": [each.pk for each in found]}
    mood = ""
    if "gains" in data:
        successes, insight = data["gains"]
        mood = "success" if successes else "progress" if insight else "miss"
        extra |= {"gained": {"successes": successes, "insight": insight}}  # type: ignore[dict-item]
    return Wording(headline, " ".join(filter(None, sentences)), mood, tuple(news), extra)


def tell_attempt(viewer: Viewer, entry: Entry) -> Wording:
    project, character = _project(viewer, entry), viewer.rows.one(Character, entry.character_id)
    sight = Sight(numbers=sees_numbers(viewer, project), sheet=viewer.sees_sheet(character))
    detail = METHODS[entry.data["method"]].explain(entry.data["facts"], sight)
    return _with_consequences(viewer, entry, f"{character.name} worked on “{project.title}”", detail)


def _skill_roll(viewer: Viewer, character: Character, face: int, mod: int) -> str:
    skill = f"{mod}%" if viewer.sees_sheet(character) else "their skill"
    return f"{face} is {'within' if face <= mod else 'over'} {skill}"


def tell_help(viewer: Viewer, entry: Entry) -> Wording:
    helper, helped = viewer.rows.some(Character, entry.cast)
    passed = entry.data["passed"]
    roll = _skill_roll(viewer, helper, entry.dice[0][1], entry.data["mod"])
    return Wording(
        f"{helper.name} helped {helped.name} with “{_project(viewer, entry).title}”",
        f"{roll}: {f'{helped.name} holds +1 help' if passed else 'no help this time'}.",
        "progress" if passed else "miss",
        extra={"passed": passed},
    )


def tell_team_roll(viewer: Viewer, entry: Entry) -> Wording:
    team, facts = viewer.rows.some(Character, entry.cast), entry.data["facts"]
    rolls = "; ".join(
        f"{character.name}'s {_skill_roll(viewer, character, face, mod)}"
        for character, (_, face), mod in zip(team, entry.dice, facts["mods"], strict=False)
    )
    verdict = "Nobody passed"
    if "face" in facts:
        bonuses = [(sum(facts["passed"]) - 1, "teamwork"), (facts["help"], "help")]
        target = f"insight {facts['insight']}" + "".join(f" + {size} {name}" for size, name in bonuses if size)
        verdict = f"{facts['face']} is {'at or under' if facts['hit'] else 'over'} {target}"
    headline = f"{and_list([each.name for each in team])} worked together on “{_project(viewer, entry).title}”"
    return _with_consequences(viewer, entry, headline, f"{rolls}. {verdict}: {gains(*entry.data['gains'])}.")


def tell_adjust(viewer: Viewer, entry: Entry) -> Wording:
    # Successes may be waiting behind a roadblock, so a player is told of progress alone.
    figures = ("insight", "successes") if viewer.is_gm else ("insight",)
    detail = " ".join(f"{name.capitalize()} {entry.data[name]:+}." for name in figures if entry.data[name])
    return _with_consequences(viewer, entry, f"{actor(entry)} adjusted “{_project(viewer, entry).title}”", detail)


def tell_clear(viewer: Viewer, entry: Entry) -> Wording:
    project = _project(viewer, entry)
    state_of(viewer, project)  # Loads its roadblocks.
    roadblock = viewer.rows.linked(Roadblock, [entry.roadblock_id or 0])[entry.roadblock_id or 0]
    told = _with_consequences(viewer, entry, f"{actor(entry)} cleared “{roadblock.title}” on “{project.title}”", "")
    return Wording(told.headline, told.detail, news=tuple(dict.fromkeys(("roadblock", *told.news))), extra=told.extra)


def tell_roadblock(viewer: Viewer, entry: Entry) -> Wording:
    headline = f"A roadblock stopped work on “{_project(viewer, entry).title}”"
    return Wording(headline, news=("roadblock",))


def tell_extra_attempts(viewer: Viewer, entry: Entry) -> Wording:
    character, amount = viewer.rows.one(Character, entry.character_id), entry.data["amount"]
    attempts = f"{abs(amount)} extra attempt{'' if abs(amount) == 1 else 's'}"
    verb = "gained" if amount > 0 else "lost"
    return Wording(f"{character.name} {verb} {attempts} at “{_project(viewer, entry).title}”")


def tell_volunteer(viewer: Viewer, entry: Entry) -> Wording:
    name, title = viewer.rows.one(Character, entry.character_id).name, _project(viewer, entry).title
    rolls = entry.data["rolls"]
    if not rolls:
        return Wording(f"{name} withdrew from the team rolls on “{title}”")
    return Wording(f"{name} volunteered for {rolls} team roll{'' if rolls == 1 else 's'} on “{title}”")


def _move(name: str, old: object, new: object) -> str:
    label = SETTING_LABELS.get(name, name.replace("_", " "))
    if isinstance(new, bool):
        return f"{label} turned {'on' if new else 'off'}"
    if name == "method":
        old, new = (METHODS[each].title if each in METHODS else each for each in (old, new))
    return f"{label} set to {new}" if old is None else f"{label} {old} → {'unset' if new is None else new}"


def tell_settings(viewer: Viewer, entry: Entry) -> Wording:
    """Only GMs see these entries."""
    title = _project(viewer, entry).title
    if "moves" not in entry.data:
        return Wording(f"{actor(entry)} made the project “{title}”")
    detail = ", ".join(_move(*move) for move in entry.data["moves"])
    return Wording(f"{actor(entry)} changed “{title}”", f"{detail[:1].upper()}{detail[1:]}." if detail else "")


def same_or_dependent_project(viewer: Viewer, entry: Entry) -> Q:
    dependents = [each.pk for each in viewer.rows.all(Project) if entry.project_id in each.prerequisites]
    here = Q(project_id=entry.project_id, kind__in=(*ROLL_KINDS, "adjust", "setup"))
    return here | Q(project_id__in=dependents, kind__in=(*ROLL_KINDS, "adjust"))


def same_researcher(viewer: Viewer, entry: Entry) -> Q:
    return Q(project_id=entry.project_id, parts__character_id=entry.character_id, kind__in=(*ROLL_KINDS, entry.kind))


def open_to_player(viewer: Viewer) -> Q:
    projects = known_projects(viewer)
    roadblocks = [roadblock.pk for project in projects for roadblock in known_roadblocks(viewer, project)]
    known = Q(project__in=[project.pk for project in projects]) & (Q(roadblock=None) | Q(roadblock__in=roadblocks))
    return Q(project=None) | known


RESEARCH_KINDS = (
    Kind("attempt", "Research", tell_attempt, is_roll=True, voidable=True, rests_on_it=same_or_dependent_project),
    Kind("help", "Help", tell_help, is_roll=True, voidable=True, rests_on_it=same_or_dependent_project),
    Kind("team_roll", "Team roll", tell_team_roll, is_roll=True, voidable=True, rests_on_it=same_or_dependent_project),
    Kind("adjust", "Adjustment", tell_adjust, voidable=True, rests_on_it=same_or_dependent_project),
    Kind("clear", "Roadblock cleared", tell_clear, voidable=True, rests_on_it=same_or_dependent_project),
    Kind("setup", "Change of method", tell_settings, voidable=True, rests_on_it=same_or_dependent_project),
    Kind("extra_attempts", "Extra attempts", tell_extra_attempts, voidable=True, rests_on_it=same_researcher),
    Kind("volunteer", "Volunteering", tell_volunteer, voidable=True, rests_on_it=same_researcher),
    Kind("roadblock", "Roadblock placed", tell_roadblock),
    Kind("project", "Project settings", tell_settings),
)
