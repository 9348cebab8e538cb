"""The words for this app's kinds of entry."""

from django.db.models import Q

from campaigns.models import Character, Entry, Text
from campaigns.queries.kinds import KINDS, Kind, Wording, actor, and_list
from campaigns.queries.viewer import Viewer
from campaigns.rules.time import span

SKILL_KINDS = ("study", "lesson", "edit")
MOST_NAMES = 8


def _against(face: int, target: int, passed: bool, *, shown: bool) -> str:
    return f"{face} is {'at or under' if passed else 'over'} {target if shown else 'the target'}"


def _rise(entry: Entry, *, shown: bool) -> str:
    return f"{entry.skill} rises" + (f" to {entry.data['score'] + 1}" if shown else "")


def tell_study(viewer: Viewer, entry: Entry) -> Wording:
    student, text = viewer.rows.one(Character, entry.character_id), viewer.rows.one(Text, entry.text_id)
    shown, learned = viewer.sees_sheet(student), entry.data["learned"]
    result = _rise(entry, shown=shown) if learned else "nothing learned this time"
    reason = "No roll is needed"
    if entry.dice:
        reason = _against(entry.dice[0][1], entry.data["target"], learned, shown=shown)
    return Wording(
        f"{student.name} studied {entry.skill} in “{text.title}”",
        f"{reason}: {result}.",
        "success" if learned else "miss",
        ("gain",) if learned else (),
        {"learned": learned},
    )


def tell_lesson(viewer: Viewer, entry: Entry) -> Wording:
    teacher, student = viewer.rows.some(Character, entry.cast)
    data, shown = entry.data, viewer.sees_sheet(student)
    taught, followed = data["passed"]
    (_, teachers_face), (_, students_face) = entry.dice
    teaching = _against(teachers_face, data["teacher"], taught, shown=viewer.sees_sheet(teacher))
    following = _against(students_face, data["target"], followed, shown=shown)
    if shown and data["momentum"]:
        following += f" (with momentum {data['momentum']})"
    learned = taught and followed
    result, mood = "Nothing is learned", "miss"
    if learned:
        result, mood = _rise(entry, shown=shown), "success"
    elif taught or followed:
        result, mood = "Momentum +1", "progress"
    return Wording(
        f"{teacher.name} gave {student.name} a lesson in {entry.skill}",
        f"The teacher's {teaching}; the student's {following}. {result}.",
        mood,
        ("gain",) if learned else (),
        {"learned": learned},
    )


def tell_check(viewer: Viewer, entry: Entry) -> Wording:
    character, data = viewer.rows.one(Character, entry.character_id), entry.data
    shown, passed = viewer.sees_sheet(character), data["passed"]
    reason = _against(entry.dice[0][1], data["score"] + data["modifier"], passed, shown=shown)
    if shown and data["modifier"]:
        reason += f" (score {data['score']}, modifier {data['modifier']:+})"
    return Wording(
        f"{character.name} made a check of {entry.skill}",
        f"{reason}: {'passed' if passed else 'failed'}.",
        "success" if passed else "miss",
        extra={"passed": passed},
    )


def _some_names(names: list[str]) -> str:
    return and_list(names if len(names) <= MOST_NAMES else [*names[:3], f"{len(names) - 3} others"])


def tell_grant(viewer: Viewer, entry: Entry) -> Wording:
    amount = entry.data["amount"]
    names = _some_names([each.name for each in viewer.rows.some(Character, entry.cast) if viewer.sees_sheet(each)])
    names = names or "an NPC"
    time = span(abs(amount), viewer.campaign.time_unit)
    if amount > 0:
        return Wording(f"{actor(entry)} gave {time} of downtime to {names}", news=("downtime",))
    return Wording(f"{names} spent {time} of downtime")


def tell_advance(viewer: Viewer, entry: Entry) -> Wording:
    time = span(entry.data["amount"], viewer.campaign.time_unit)
    cap = entry.data["cap"]
    capped = "" if cap is None else f", up to {span(cap, viewer.campaign.time_unit)} in hand"
    return Wording(
        f"{time} passed, and the clock reads {span(entry.today, viewer.campaign.time_unit)}",
        f"Every active player character gained that much downtime{capped}.",
        news=("downtime",),
    )


def tell_edit(viewer: Viewer, entry: Entry) -> Wording:
    character = viewer.rows.one(Character, entry.character_id)
    moves = [f"{figure.capitalize()} {before} → {after}." for figure, before, after in entry.data["moves"]]
    detail = " ".join([*moves, entry.data["listing"]]).strip()
    return Wording(f"{actor(entry)} changed {character.name}'s {entry.skill or 'Intelligence'}", detail)


def tell_character(viewer: Viewer, entry: Entry) -> Wording:
    character, data = viewer.rows.one(Character, entry.character_id), entry.data
    if "sheet" not in data:
        return Wording(f"{actor(entry)} updated {character.name}", " ".join(data["events"]))
    lines = [f"{skill} {score}" for skill, score in data["sheet"]] if viewer.sees_sheet(character) else []
    detail = f"With {_some_names(lines)}." if lines else ""
    if data["downtime"] and viewer.sees_sheet(character):
        detail += f" Starts with {span(data['downtime'], viewer.campaign.time_unit)} of downtime."
    return Wording(f"{actor(entry)} added {character.name}", detail.strip())


def tell_void(viewer: Viewer, entry: Entry) -> Wording:
    character = viewer.rows.one(Character, entry.character_id) if entry.character_id else None
    what = f"an entry{f' about {character.name}' if character else ''} ({KINDS[entry.data['kind']].label.lower()})"
    # A cascade may reach entries that a player does not know of, so only GMs are given its size.
    later = entry.data["later"] if viewer.is_gm else 0
    detail = f"{later} later {'entry' if later == 1 else 'entries'} went with it." if later else ""
    return Wording(f"{actor(entry)} undid {what}", detail)


def same_students_same_skill(viewer: Viewer, entry: Entry) -> Q:
    return Q(character_id=entry.character_id, skill=entry.skill, kind__in=SKILL_KINDS)


def open_to_player(viewer: Viewer) -> Q:
    texts = [text.pk for text in viewer.rows.all(Text) if not text.hidden]
    sheets = [character.pk for character in viewer.rows.all(Character) if not character.npc]
    return Q(gm_only=False) & (Q(text=None) | Q(text__in=texts)) & (~Q(kind="edit") | Q(character__in=sheets))


CAMPAIGN_KINDS = (
    Kind("study", "Study", tell_study, is_roll=True, voidable=True, rests_on_it=same_students_same_skill),
    Kind("lesson", "Lesson", tell_lesson, is_roll=True, voidable=True, rests_on_it=same_students_same_skill),
    Kind("check", "Check", tell_check, is_roll=True, voidable=True),
    Kind("grant", "Downtime", tell_grant, voidable=True),
    Kind("advance", "Time passing", tell_advance, voidable=True),
    Kind("edit", "Sheet change", tell_edit, voidable=True, rests_on_it=same_students_same_skill),
    Kind("character", "Character", tell_character),
    Kind("void", "Undo", tell_void),
)
