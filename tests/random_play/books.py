"""The books of time and of tabs. Each sets what the entries say against what the characters hold."""

from collections import Counter

from campaigns.models import AutoRolls, Character, Entry, TabLine, Work
from campaigns.queries.kinds import KINDS
from campaigns.queries.log import with_casts
from campaigns.rules.tab_units import unit_key

TIME = ("character.downtime", "work.set_aside")


def moved(entry, *figures):
    return sum(after - before for figure, _, before, after in entry.changes if figure in figures)


def assert_the_books_balance(game):
    entries = with_casts(list(Entry.objects.filter(campaign=game.id, voided_by=None).order_by("pk")))
    entries = [each for each in entries if each.kind != "void"]
    assert not AutoRolls.objects.exists()
    assert_time_balances(game, entries)
    assert_tabs_balance(game, entries)


def assert_time_balances(game, entries):
    """All that was given has been spent on a roll, is held, or is said to be lost."""
    deletions = [each.pk for each in entries if each.kind == "delete" and "the character" in each.data["what"]]
    given = spent = lost = 0
    for entry in entries:
        if entry.kind == "advance" and entry.pk < max(deletions, default=0):
            # What it says was lost or missed may have been the deleted character's.
            given += moved(entry, *TIME)
            continue
        if entry.kind in ("advance", "grant"):
            given += entry.data["amount"] * len(entry.everyone) - entry.data.get("missed", 0)
        if entry.kind == "character":
            given += moved(entry, *TIME)
        if KINDS[entry.kind].is_roll:
            spent -= moved(entry, *TIME)
        lost += entry.data.get("lost", 0)
    held = sum(Character.objects.filter(campaign=game.id).values_list("downtime", flat=True))
    set_aside = sum(Work.objects.filter(character__campaign=game.id).values_list("set_aside", flat=True))
    assert given == spent + held + set_aside + lost
    assert all(sheet["work"] or not sheet["set_aside"] for sheet in game.gm.list("characters/"))


def said_of_tabs(entry, lines):
    """What the entry says went on each tab, as a character, a unit and hundredths."""
    changed = [(lines[row], after) for figure, row, _, after in entry.changes if figure == "tabline.hundredths"]
    # An NPC has no tab, and only the changes tell who was one at the time.
    with_tabs = [pk for pk in entry.everyone if pk in {line.character_id for line, _ in changed}]
    if entry.kind == "tab":
        for place, part in enumerate(entry.data["parts"]):
            for character in entry.cast.get(KINDS["tab"].role(place), ()):
                yield from ((character, *each) for each in zip(entry.data["units"], part["hundredths"], strict=True))
    elif entry.kind == "reward_tab":
        yield entry.character_id, entry.data["unit"], entry.data["hundredths"]
    elif entry.kind in ("settle", "left_behind"):
        assert entry.kind != "settle" or {after for _, after in changed} == {0}
        for figure, row, before, after in entry.changes:
            if figure == "tabline.hundredths":
                yield lines[row].character_id, lines[row].unit, after - before
    elif entry.kind == "lesson":
        for character in with_tabs:
            sign = -1 if character == entry.character_id else 1
            yield from ((character, unit, sign * hundredths) for unit, hundredths, *_ in entry.charges)
    else:
        # A team's charges are in the order of its members.
        payers = [entry.character_id] if entry.character_id else with_tabs
        for place, (unit, hundredths, *_) in enumerate(entry.charges):
            yield payers[place * len(payers) // len(entry.charges)], unit, -hundredths


def assert_tabs_balance(game, entries):
    """Each character's tab, in each unit, is the sum of their fees, pay, rewards and charges, less what was settled."""
    lines, said, held = TabLine.objects.filter(character__campaign=game.id).in_bulk(), Counter(), Counter()
    for entry in entries:
        for character, unit, hundredths in said_of_tabs(entry, lines):
            said[character, unit_key(unit)] += hundredths
    for line in lines.values():
        held[line.character_id, unit_key(line.unit)] += line.hundredths
    assert said == held
