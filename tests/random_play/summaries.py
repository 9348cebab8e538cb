"""Every summary equals its rolls. The figures are read back from its words, and set against the rolls' changes."""

import re
from collections import Counter, defaultdict
from decimal import Decimal

from campaigns.models import Character, Entry
from campaigns.queries.aftermath import aftermath
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import entry_infos, visible
from campaigns.queries.moments import moment_of
from campaigns.queries.news import reported_entries
from campaigns.queries.rewards import Rewarded
from campaigns.queries.runs import log_rows
from research.models import Project
from research.rules.methods import METHODS
from tests.random_play.books import moved
from yaosc_web.play.queries.characters import my_characters
from yaosc_web.play.queries.recap import MOST_ENTRIES, in_recap

NUMBERS = {"a": 1, "once": 1, "twice": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9}
COINS = ("gp", "sp")


def number(word):
    return NUMBERS.get(word) or int(word.replace(",", ""))


def first_number(pattern, words, otherwise=0):
    found = re.search(pattern, words)
    return number(next(filter(None, found.groups()))) if found else otherwise


def coins_in(words):
    """In hundredths."""
    found = re.findall(r"([\d,.]+) ([gs]p)\b", words.lower())
    return {unit: int(100 * Decimal(amount.replace(",", ""))) for amount, unit in found}


def coins_charged(entries):
    total = Counter()
    for unit, hundredths, *_ in (charge for entry in entries for charge in entry.charges):
        total[unit.lower()] += hundredths * (unit.lower() in COINS)
    return dict(+total)


def figures_in(line):
    """What a line says of a run: how many rolls, how far they took a score or a project, insight, fees and pay."""
    opening, *more = re.sub("“.*?”", "", line).split("; ")
    did, _, gained = opening.partition(": ")
    steps = first_number(r"(\w+) (?:success|\w+ forward)|(?<!insight )\+(\d+)", gained)
    steps -= first_number(r"(\d+) \w+ back", gained)
    if went := re.search(r"(-?\d+) → (-?\d+)", gained):
        steps = int(went[2]) - int(went[1])
    paid = filter(None, (re.fullmatch(r"(.*?) (?:gains|each gain) (.*)", each) for each in more))
    pay = sum(heads(each[1]) * coins_in(each[2]).get("gp", 0) for each in paid)
    return {
        "times": first_number(r"\b(once|twice)\b|([\w,]+) times\b|([\d,]+) (?:lesson|turns)", did, otherwise=1),
        "steps": steps,
        "insight": first_number(r"insight \+(\d+)", gained),
        "fees": coins_in("".join(each for each in more if " in fees" in each)),
        **({} if "other reward" in line else {"pay": pay}),
    }


def figures_of(rolls):
    first, steps = rolls[0], sum(moved(each, "score.score") for each in rolls)
    if first.project_id and not Project.objects.get(pk=first.project_id).is_upkeep:
        # Where there is no insight, steps that wait behind a roadblock or go past the goal are not told.
        progress = sum(each.data["progress"][1] - each.data["progress"][0] for each in rolls)
        successes = sum(moved(each, "project.successes") for each in rolls)
        steps = successes if METHODS[first.data["method"]].has_insight else progress
    turns = max(Counter(each.character_id for each in rolls).values())
    rewards = Entry.objects.filter(cause__in=rolls, kind="reward_tab", voided_by=None, data__unit="gp")
    return {
        "times": turns if first.data.get("by_itself") else len(rolls),
        "steps": steps,
        "insight": sum(moved(each, "project.insight") for each in rolls),
        "fees": coins_charged(rolls),
        "pay": sum(moved(each, "tabline.hundredths") for each in rewards),
    }


def assert_says(line, rolls):
    figures = figures_of(rolls)
    assert figures | figures_in(line) == figures, line


def runs_among(entries):
    """Rolls by one character at one thing. A project's own turns are one run, whoever they were for."""
    runs = defaultdict(list)
    for each in (each for each in entries if KINDS[each.kind].is_roll):
        who = None if each.data.get("by_itself") else each.character_id
        runs[each.kind, who, each.skill_id, each.project_id].append(each)
    return list(runs.values())


def assert_each_run_has_its_line(lines, entries):
    lines = list(lines)
    for rolls in runs_among(entries):
        figures = figures_of(rolls)
        fitting = [line for line in lines if figures | figures_in(line) == figures]
        assert fitting, (figures, lines)
        lines.remove(fitting[0])


def assert_a_run_is_summed_up(table, run):
    viewer, rolls = table.viewer(table.actor), list(table.rows(Entry, pk__in=[each["id"] for each in run["results"]]))
    if len(rolls) > 1:
        assert_says(moment_of(viewer, rolls, entry_infos(viewer, rolls))["line"], rolls)


def assert_the_aftermath_is_summed_up(table, entry_id):
    """The GM's report of an advance or a grant, and the reports of the players whose work it set off."""
    lines = [line.removeprefix("Private: ") for line in aftermath(table.viewer(table.gm), entry_id)]
    entry = table.rows(Entry).get(pk=entry_id)
    rolls = list(table.standing(cause=entry, auto=True))
    assert_each_run_has_its_line(lines, rolls)
    assert coins_in("".join(each for each in lines if each.startswith("Fees came to"))) == coins_charged(rolls)
    workers = table.rows(Character, pk__in=[each.character_id for each in rolls if not each.data.get("by_itself")])
    for player in (table.anna, table.bert):
        if workers.filter(owner=player.user):
            assert_reports_hold_every_automatic_roll(table.viewer(player))
    if entry.kind == "advance":
        losses = [found for each in lines if (found := re.fullmatch(r"(.*) lost ([\d,]+) days? to the cap", each))]
        said = sum(number(each[2]) * heads(each[1]) for each in losses)
        assert said == sum(each.data["lost"] for each in [entry, *table.standing(cause=entry, kind="time_lost")]), lines


def heads(names):
    return sum(first_number(r"(\d+) others", name, otherwise=1) for name in re.split(", | and ", names))


def assert_the_log_is_folded_whole(viewer):
    """Page after page, each entry is in just one line. A reward is told with what earned it."""
    entries, told, older = list(visible(viewer).order_by("pk")), [], {}
    by_id = {each.pk: each for each in entries}
    while older is not None:
        rows, before = log_rows(viewer, count=40, **older)
        older = before and {"before": before}
        for row in rows:
            last = by_id[row["id"]]
            rolls = [each for each in entries if row.get("first_id", last.pk) <= each.pk <= last.pk]
            if "run" in row:
                rolls = [each for each in rolls if likeness(each) == likeness(last)]
                assert row["run"]["count"] == len(rolls)
                assert_says(row["run"]["line"], rolls)
            told += [each.pk for each in rolls]
    assert len(told) == len(set(told))
    for each in (by_id[pk] for pk in by_id.keys() - set(told)):
        assert each.kind in Rewarded.names()
        assert each.cause_id in told


def likeness(entry):
    who = None if entry.data.get("by_itself") else entry.character_id
    cause = entry.cause_id if entry.auto else None
    return entry.kind, entry.voided_by_id, cause, who, entry.skill_id, entry.project_id, entry.text_id


def assert_reports_hold_every_automatic_roll(viewer):
    """What each of a player's characters has done since they last looked."""
    reported = reported_entries(viewer)
    unseen = visible(viewer).filter(auto=True, voided_by=None, pk__gt=viewer.member.seen)
    own = unseen.filter(character__owner=viewer.user_id).exclude(character__state="retired")
    assert {each for each in own if not each.data.get("by_itself")} <= set(reported)
    for card in my_characters(viewer, most=0):
        theirs = [rolls for rolls in runs_among(reported) if card["id"] in {each.character_id for each in rolls}]
        lines = [run["line"] for run in card["runs"] if run["entries"]]
        assert len(lines) == len(theirs)
        assert_each_run_has_its_line(lines, [each for rolls in theirs for each in rolls])


def assert_the_recap_adds_up(table, person):
    """The whole campaign's: its time, each project's rolls, each character's learning, and the fees."""
    entries = list(visible(table.viewer(person)).filter(in_recap(), voided_by=None).order_by("pk"))
    if len(entries) > MOST_ENTRIES:
        return
    recap = person.get("recap/", start=0, audience="me")["markdown"]
    assert first_number(r"\*\*([\d,]+) days?\*\* passed", recap) == table.campaign.today
    assert coins_in(recap.partition("## Fees")[2].partition("in all")[0]) == coins_charged(entries)
    on_projects, learning = defaultdict(list), defaultdict(list)
    for each in (each for each in entries if KINDS[each.kind].is_roll):
        (on_projects[each.project_id] if each.project_id else learning[each.character_id, each.skill_id]).append(each)
    said = re.findall(r"\n- \*\*.*?([\d,]+) (?:roll|attempt|turn)s?(?: by | for |\.)", recap)
    assert sorted(map(number, said)) == sorted(
        max(Counter(each.character_id for each in rolls).values())
        if all(each.data.get("by_itself") for each in rolls)
        else len(rolls)
        for rolls in on_projects.values()
    )
    said = re.findall(r"\*\* (?:\+(\d+)|did not rise), after (.*)", recap)
    times = re.compile(r"(\d+) (?:period|lesson)")
    assert sorted((int(gain or 0), sum(map(int, times.findall(means)))) for gain, means in said) == sorted(
        (sum(moved(each, "score.score") for each in rolls), len(rolls)) for rolls in learning.values()
    )


def assert_summaries_equal_their_rolls(table):
    for person in (table.gm, table.pick([table.anna, table.bert])):
        assert_the_log_is_folded_whole(table.viewer(person))
        assert_the_recap_adds_up(table, person)
    for person in (table.anna, table.bert):
        assert_reports_hold_every_automatic_roll(table.viewer(person))
