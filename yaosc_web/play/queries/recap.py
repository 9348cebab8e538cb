"""A digest of a stretch of the clock, in Markdown, from the entries that one viewer may see."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError

from campaigns.models import Character, Entry, Text
from campaigns.queries.kinds import KINDS, and_list
from campaigns.queries.log import visible
from campaigns.queries.viewer import View, Viewer
from campaigns.rules.markdown import bold, plain
from campaigns.rules.time import span
from research.models import Project
from research.queries.state import known_discoveries, known_roadblocks, sees_numbers, state_of

# A longer stretch comes in parts, so that a recap costs the same however long the log is.
MOST_ENTRIES = 1000
LEFT_OUT = ("check", "edit", "void", "project", "setup", "volunteer", "extra_attempts")
AUDIENCES = ("everyone", "me")


def _latest_start(viewer: Viewer) -> int:
    """What the clock read before time last passed."""
    advance = visible(viewer).filter(kind="advance", voided_by=None).order_by("-pk").first()
    return max(advance.today - advance.data["amount"], 0) if advance else 0


def recap_view(
    viewer: Viewer, *, start: int | None = None, end: int | None = None, audience: str = "", before: int | None = None
) -> View:
    """From `start` to `end` on the clock, both included. `before` is an entry at `end`, to stop short of.

    A GM will paste it to the table, so by default theirs holds only what every player may see.
    """
    audience = audience or ("everyone" if viewer.is_gm else "me")
    viewer = viewer.as_everyone() if audience == "everyone" else viewer
    if end is None:
        end = max(viewer.campaign.today, start or 0)
    if start is None:
        start = min(_latest_start(viewer), end)
    if start > end:
        raise ValidationError({"end": "The stretch cannot end before it starts."})
    found = visible(viewer).filter(today__range=(start, end), voided_by=None).exclude(kind__in=LEFT_OUT)
    # The advance that brought the clock to the start came before the stretch.
    found = found.exclude(kind="advance", today=start)
    if before:
        found = found.exclude(today=end, pk__gte=before)
    entries = list(found.defer("changes", "created").order_by("-today", "-pk")[: MOST_ENTRIES + 1])
    earlier = None
    if len(entries) > MOST_ENTRIES:
        entries.pop()
        earlier = {"end": entries[-1].today, "before": entries[-1].pk}
    first = entries[-1].today if earlier else start
    stretch = f"at {end:,}" if first == end else f"from {first:,} to {end:,}"
    heading = f"# {plain(viewer.campaign.name)}: the clock {stretch}{' (in part)' if earlier or before else ''}"
    body = _body(viewer, sorted(entries, key=lambda entry: entry.pk)) or "Nothing happened."
    return {"start": start, "end": end, "audience": audience, "markdown": f"{heading}\n\n{body}\n", "earlier": earlier}


def _body(viewer: Viewer, entries: Sequence[Entry]) -> str:
    viewer.rows.all(Character)
    viewer.rows.all(Text)
    viewer.rows.all(Project)
    sections = {
        "Time": _time(viewer, entries),
        "Research": _research(viewer, entries),
        "Characters": _characters(viewer, entries),
    }
    bodies = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"## {title}\n\n{body}" for title, body in bodies.items() if body)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _quoted(text: str) -> str:
    return f"“{plain(text)}”"


def _noted(words: str, entry: Entry) -> str:
    return f"{words}: {_quoted(entry.note)}" if entry.note.strip() else words


def _time(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[str]:
    advances = [entry for entry in entries if entry.kind == "advance"]
    if advances:
        yield f"- {bold(span(sum(each.data['amount'] for each in advances), viewer.campaign.time_unit))} passed."
    for entry in entries:
        if entry.kind == "advance" and entry.note.strip():
            yield _noted(f"- At {entry.today:,}", entry)
        elif entry.kind == "grant":
            yield _noted(f"- At {entry.today:,}, {plain(KINDS['grant'].tell(viewer, entry).headline)}", entry)


def _research(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[str]:
    by_project = defaultdict(list)
    for entry in entries:
        if entry.project_id:
            by_project[entry.project_id].append(entry)
    for project_id, its_entries in by_project.items():
        project = viewer.rows.one(Project, project_id)
        summary, events = _work_done(viewer, project, its_entries), list(_events(viewer, project, its_entries))
        if summary or events:
            yield f"- {bold(project.title)}{summary and f': {summary}.'}"
            yield from (f"  - {event}" for event in dict.fromkeys(events))


def _work_done(viewer: Viewer, project: Project, entries: Sequence[Entry]) -> str:
    parts = []
    steps = [entry.data["progress"] for entry in entries if "progress" in entry.data]
    if steps:
        (before, _), (_, after) = steps[0], steps[-1]
        goal = f" of {project.goal}" if sees_numbers(viewer, project) else ""
        moved = f"went from {before} to {after}" if after != before else f"stayed at {after}"
        parts.append(f"{plain(project.step_name)} {moved}{goal}")
    if rolls := [entry for entry in entries if KINDS[entry.kind].is_roll]:
        # A helper's entry also names the one who was helped.
        workers = dict.fromkeys(pk for each in rolls for pk in (each.cast[:1] if each.kind == "help" else each.cast))
        names = and_list([plain(each.name) for each in viewer.rows.some(Character, workers)])
        parts.append(f"{_count(len(rolls), 'roll')} by {names}")
    return ", with ".join(parts)


def _events(viewer: Viewer, project: Project, entries: Sequence[Entry]) -> Iterator[str]:
    """The log's own wording decides what is news for this viewer."""
    discoveries = {each.pk: each.title for each in known_discoveries(viewer, project)}
    known = known_roadblocks(viewer, project)
    for entry in entries:
        before, after = entry.data.get("progress", (0, 0))
        if before == after and KINDS[entry.kind].is_roll and not entry.data.get("blocked"):
            continue
        told = KINDS[entry.kind].tell(viewer, entry)
        own = next((each for each in known if each.pk == entry.roadblock_id), None)
        if entry.kind == "clear" and own:
            yield _noted(f"Cleared {_quoted(own.title)}", entry)
        yield from (f"Discovered {bold(discoveries[pk])}" for pk in told.extra.get("discoveries", ()))
        if "roadblock" in told.news and (entry.kind != "clear" or entry.data["blocked"]):
            reached = [each for each in state_of(viewer, project).reached if each.at == after and each is not own]
            met = own if entry.kind == "roadblock" else next(iter(reached), None)
            yield f"Stopped by {_quoted(met.title) if met else 'a roadblock'}"
        if "completion" in told.news:
            yield "**Complete!**"


def _characters(viewer: Viewer, entries: Sequence[Entry]) -> Iterator[str]:
    lines: dict[int, list[str]] = defaultdict(list)
    learning: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.character_id and entry.kind in ("study", "lesson"):
            learning[entry.character_id, entry.skill].append(entry)
        elif entry.character_id and entry.kind == "character" and "sheet" in entry.data:
            npc = viewer.rows.one(Character, entry.character_id).npc
            lines[entry.character_id].append("A new NPC" if npc else "Joined the campaign")
    for (character_id, skill), efforts in learning.items():
        gain = sum(entry.gain for entry in efforts)
        lines[character_id].append(f"{bold(skill)} {f'+{gain}' if gain else 'did not rise'}, {_means(viewer, efforts)}")
    for character in viewer.rows.some(Character, lines):
        yield f"- {bold(character.name)}"
        yield from (f"  - {line}" for line in lines[character.pk])


def _means(viewer: Viewer, efforts: Sequence[Entry]) -> str:
    texts = Counter(entry.text_id for entry in efforts if entry.kind == "study")
    teachers = Counter(entry.cast[0] for entry in efforts if entry.kind == "lesson")
    means = [f"{_count(n, 'period')} with {_quoted(viewer.rows.one(Text, pk).title)}" for pk, n in texts.items()]
    means += [f"{_count(n, 'lesson')} from {plain(viewer.rows.one(Character, pk).name)}" for pk, n in teachers.items()]
    return f"after {and_list(means)}"
