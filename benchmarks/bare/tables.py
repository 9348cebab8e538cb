"""Campaigns for the benchmarks, played through the real actions. This runs inside `manage.py shell`."""

import json
import random
from typing import Any

from django.contrib.auth import get_user_model
from django.test import Client

from campaigns.actions import lessons, study, texts, time
from campaigns.actions.auto_rolls import keep_at
from campaigns.actions.campaign import create_campaign
from campaigns.actions.characters import create_character
from campaigns.actions.writer import Writer, open_writer
from campaigns.models import Member
from campaigns.rules.refusals import Refused
from campaigns.rules.sizes import MOST_CHARACTERS
from research.actions import attempts, projects, story
from yaosc_web.accounts.tokens import issue_token

PLAYERS = 5
SKILLS = [f"Skill {number}" for number in range(20)]
METHODS = ("notecard", "doubling", "falling_dc", "extra_rolls")
PROSE = "A few lines of *prose*, as a GM writes them for the table. " * 6


def _furnish(writer: Writer, names: list[str]) -> dict[str, Any]:
    """Five characters with eight skills each, an NPC, four projects, six texts and an offer of lessons."""
    characters = []
    for seat, name in enumerate([*names, None]):
        skills = [{"name": SKILLS[(3 * seat + step) % 20], "score": 1 + step} for step in range(8)]
        values = {"name": f"Character {seat}", "skills": skills, "npc": name is None, "owner": name}
        characters.append(create_character(writer, values=values).pk)
    time.advance_clock(writer, amount=100_000)
    works = []
    for method in METHODS:
        settings = {"method": method, "goal": 100, "skills": SKILLS[:3], "limit": "skill", "limit_base": 10_000}
        works.append(projects.create_project(writer, values={"title": f"By {method}", **settings}).pk)
        for at in (1, 2, 50):
            story.add_discovery(writer, project_id=works[-1], values={"at": at, "title": "A find", "body": "*Text*"})
        story.add_roadblock(writer, project_id=works[-1], values={"at": 99, "title": "A wall"})
    # Nearly every attempt at this one is a miss, so it can be worked on for as long as a benchmark likes.
    endless = {"title": "Without end", "method": "falling_dc", "dc": 28, "margin": 0, "goal": 100, "skills": SKILLS[:3]}
    shelf = [{"title": f"Text {each}", "skills": [SKILLS[each]], "die": 100, "cost": 1} for each in range(6)]
    offer = {"teacher": characters[-1], "skill": SKILLS[2], "die": 100, "count": None, "cost": 1}
    return {
        "characters": characters[:-1],
        "projects": works,
        "endless": projects.create_project(writer, values=endless).pk,
        "texts": [texts.create_text(writer, values=values).pk for values in shelf],
        "lesson": lessons.offer_lessons(writer, values=offer).pk,
    }


def _enlarge(writer: Writer, names: list[str], times: int) -> None:
    """To 60 characters, 100 projects, 200 texts and 30 offers, so many times over. The GM keeps the unclaimed."""
    roster = []
    for number in range(PLAYERS + 1, min(60 * times, MOST_CHARACTERS)):
        skills = [{"name": SKILLS[(number + step) % 20], "score": 1 + step} for step in range(8)]
        owner = names[number] if number < len(names) else names[0]
        values = {"name": f"Character {number}", "skills": skills, "owner": owner}
        roster.append(create_character(writer, values=values).pk)
    time.grant_downtime(writer, character_ids=roster, amount=1000)
    for number in range(len(METHODS) + 1, 100 * times):
        terms = {"method": METHODS[number % 3], "goal": 10, "skills": [SKILLS[number % 20]], "limit": "skill"}
        work = projects.create_project(writer, values={"title": f"Project {number}", "description": PROSE, **terms}).pk
        for at in (1, 2, 5):
            story.add_discovery(writer, project_id=work, values={"at": at, "title": "A find", "body": PROSE})
        story.add_roadblock(writer, project_id=work, values={"at": 9, "title": "A wall", "body": PROSE})
        attempts.attempt(writer, project_id=work, character_id=roster[number % len(roster)], faces=[1])
    for number in range(6, 200 * times):
        book = {"title": f"Text {number}", "description": PROSE, "skills": [SKILLS[number % 20]], "die": 20}
        texts.create_text(writer, values=book)
    for number in range(1, 30 * times):
        skill = SKILLS[(PLAYERS + 1 + number + 7) % 20]
        lessons.offer_lessons(writer, values={"teacher": roster[number], "skill": skill, "die": 20, "count": None})


def _play(writer: Writer, ids: dict[str, Any], rolls: int) -> None:
    """The last 40 rolls are alike however long the log is, so that pages differ by its length alone."""
    chooser = random.Random(1)
    for number in range(rolls, 0, -1):
        chooser = random.Random(2) if number == 40 else chooser
        who = chooser.choice(ids["characters"])
        try:
            if number <= 20:
                attempts.attempt(writer, project_id=ids["projects"][0], character_id=who, faces=[1 + number % 9])
            elif number % 4:
                attempts.attempt(writer, project_id=ids["endless"], character_id=who, faces=[1])
            else:
                study.study(writer, text_id=chooser.choice(ids["texts"]), character_id=who, faces=[100])
        except Refused:
            attempts.attempt(writer, project_id=ids["endless"], character_id=who, faces=[1])


def _login(user: Any) -> dict[str, str]:
    client = Client()
    client.force_login(user)
    return {"session": client.cookies["sessionid"].value, "token": issue_token(user=user, name="benchmark")[1]}


def make(count: int, *, rolls: int, name: str, marches: int = 0) -> None:
    """Print the ids and logins of `count` new campaigns, as JSON. `marches` is their size in West Marches campaigns."""
    made = []
    for number in range(count):
        names = [f"{name}-{number}-{seat}" for seat in range(1 + (30 * marches or PLAYERS))]
        gm, *players = (get_user_model().objects.create(username=each) for each in names)
        campaign = create_campaign(user=gm, values={"name": f"Table {number}"})
        Member.objects.bulk_create(Member(campaign=campaign, user=player) for player in players)
        with open_writer(gm, campaign.pk) as writer:
            ids = _furnish(writer, names[1 : 1 + PLAYERS])
            if marches:
                _enlarge(writer, names, marches)
            _play(writer, ids, rolls)
        made.append({"id": campaign.pk, **ids, "gm": _login(gm), "players": [_login(each) for each in players[:30]]})
    print(json.dumps(made))


def make_workers(count: int, *, name: str) -> None:
    """Print the ids and login of a campaign whose characters all roll for themselves, at a day a roll."""
    gm = get_user_model().objects.create(username=name)
    campaign = create_campaign(user=gm, values={"name": name, "downtime_cap": 1})
    with open_writer(gm, campaign.pk) as writer:
        # A pace and a fee are the dearest things that a roll can have to check and to write.
        terms = {"method": "percentile", "die": 100, "goal": 100, "skills": SKILLS[:1], "pace": 1000, "fee": "1 gp"}
        works = [projects.create_project(writer, values={"title": "Toil", "cost": 1, **terms}).pk for _ in range(5)]
        characters = []
        for seat in range(count):
            skills = [{"name": skill, "score": 1} for skill in SKILLS[:8]]
            characters.append(create_character(writer, values={"name": f"Worker {seat}", "skills": skills}).pk)
        for seat, worker in enumerate(characters):
            keep_at(writer, character_id=worker, project=works[seat % 5], auto=True)
    print(json.dumps({"id": campaign.pk, "project": works[0], "gm": _login(gm)}))
