"""A campaign in mid-play, made by running the same actions as any table. It needs no account but the caller's."""

from typing import Any

from campaigns.actions import lessons, study, texts, time
from campaigns.actions.auto_rolls import keep_at
from campaigns.actions.campaign import create_campaign, update_campaign
from campaigns.actions.characters import create_character
from campaigns.actions.pictures import set_picture
from campaigns.actions.transactions import writing
from campaigns.actions.writer import Writer, open_writer
from campaigns.models import Campaign
from research.actions import attempts, projects, story, teams
from research.models import Project
from research.queries.state import state_of
from yaosc_web.play.actions import ask
from yaosc_web.play.demo_map import demo_map

PARTY = {
    "Ilse Marrow": (3, {"Arcana": 7, "Ancient Tongues": 3, "History": 4}),
    "Brother Odo": (1, {"Religion": 6, "History": 2, "Herb Lore": 55}),
    "Wren": (0, {"Streetwise": 8, "Herb Lore": 40}),
}
LIBRARY = (
    {"title": "A Child's First Runes", "skills": ["Ancient Tongues"], "die": 4, "description": "Mostly pictures."},
    {"title": "Annals of the Salt Kings", "skills": ["History", "Religion"], "die": 10, "fee": "2 sp"},
    {"title": "On the Nine Vibrations", "skills": ["Arcana"], "die": 12, "cost": 30, "fee": "5 gp"},
    {"title": "The Abbot's Marginalia", "skills": ["Arcana"], "points": 2, "hidden": True, "gm_notes": "In the crypt."},
)
CODEX = {
    "title": "The Drowned Codex",
    "description": "Thirteen sections, in a hand that nobody has read since the sea took the abbey.",
    "gm_notes": "The last section names the **thing under the lighthouse**.",
    "goal": 13,
    "skills": ["Ancient Tongues", "Arcana"],
    "limit": "skill",
}
CODEX_DISCOVERIES = (
    (1, "The scribe's name", "It was written by **Sister Avel**, in the winter that the bells rang by themselves."),
    (3, "A tide table", "The causeway lies dry for *one hour* on the night of the new moon."),
    (8, "The second door", "Behind the altar, under the water line."),
    (13, "What the light keeps down", "The lighthouse was never built for ships."),
)
MAP_AT = 3
MAP_SHOWS = "A map of the coast. A causeway, marked in red, runs from the cape near Saltmarket to the abbey's isle."
# Typed in, so that the demo always has two discoveries to show.
CODEX_FACES = (14, 3, 9, 17, 6, 14, 11, 2, 9, 19, 3)


def make_demo(user: Any) -> Campaign:
    with writing():
        settings = {"name": "The Drowned Coast (demo)", "study_cost": 7, "starting_downtime": 0}
        campaign = create_campaign(user=user, values=settings)
        with open_writer(user, campaign.pk) as writer:
            ilse, odo, wren = (_character(writer, name, *numbers) for name, numbers in PARTY.items())
            time.advance_clock(writer, amount=21, note="The party winters in Saltmarket.")
            _codex(writer, ilse, odo)
            annals, vibrations = _studies(writer, ilse, odo, wren)
            _enquiries(writer, odo, wren)
            keep_at(writer, character_id=ilse, text=vibrations)
            keep_at(writer, character_id=odo, text=annals, skill="History", auto=True)
            ask(writer, character_id=wren, text="Could I spend the winter getting to know the wreckers' fence?")
            # Set last, so that it goes only to those who are invited in, and they can roll at once.
            update_campaign(writer, values={"starting_downtime": 30})
        return campaign


def _character(writer: Writer, name: str, intelligence: int, scores: dict[str, int], *, npc: bool = False) -> int:
    skills = [{"name": skill, "score": score} for skill, score in scores.items()]
    return create_character(
        writer, values={"name": name, "intelligence": intelligence, "skills": skills, "npc": npc}
    ).pk


def _codex(writer: Writer, ilse: int, odo: int) -> None:
    codex = projects.create_project(writer, values={**CODEX, "mark": "tome"}).pk
    for at, title, body in CODEX_DISCOVERIES:
        discovery = story.add_discovery(writer, project_id=codex, values={"at": at, "title": title, "body": body})
        if at == MAP_AT:
            set_picture(writer, owner=discovery, encoded=demo_map(), alt=MAP_SHOWS)
    missing = {"at": 6, "title": "The missing quire", "body": "Eight leaves have been cut out, and not long ago."}
    story.add_roadblock(writer, project_id=codex, values=missing)
    for turn, face in enumerate(CODEX_FACES):
        attempts.attempt(writer, project_id=codex, character_id=odo if turn % 3 == 2 else ilse, faces=[face])
    story.add_note(writer, project_id=codex, body="New moon is in nine days. Who is bringing rope?")


def _studies(writer: Writer, ilse: int, odo: int, wren: int) -> tuple[int, int]:
    primer, annals, vibrations, _ = (texts.create_text(writer, values=values).pk for values in LIBRARY)
    sage = _character(writer, "Old Pellam", 4, {"Ancient Tongues": 9, "Arcana": 11}, npc=True)
    offer = {"teacher": sage, "skill": "Ancient Tongues", "die": 6, "count": None, "fee": "a bottle of plum brandy"}
    pellam = lessons.offer_lessons(writer, values=offer).pk
    lessons.offer_lessons(writer, values={"teacher": ilse, "student": wren, "skill": "Arcana", "die": 4, "count": 3})
    for face in (3, 1):
        study.study(writer, text_id=primer, character_id=wren, faces=[face])
    time.advance_clock(writer, amount=14)
    study.study(writer, text_id=annals, character_id=odo, skill="History", faces=[2])
    lessons.attend(writer, lesson_id=pellam, character_id=ilse, faces=[4, 2])
    time.advance_clock(writer, amount=14)
    study.study(writer, text_id=primer, character_id=wren, faces=[1])
    lessons.attend(writer, lesson_id=pellam, character_id=ilse, faces=[2, 6])
    return annals, vibrations


def _enquiries(writer: Writer, odo: int, wren: int) -> None:
    investigation = {"method": "falling_dc", "dc": 20, "goal": 4, "step_name": "clue", "skills": ["Streetwise"]}
    smugglers = projects.create_project(
        writer, values={"title": "Who pays the wreckers?", "mark": "investigation", **investigation}
    )
    silence = {"at": 2, "title": "The harbour master stops talking", "body": "Someone has frightened him."}
    story.add_roadblock(writer, project_id=smugglers.pk, values=silence)
    team = {"method": "percentile", "die": 10, "goal": 5, "step_name": "stage", "skills": ["Herb Lore"], "mark": "team"}
    cure = projects.create_project(writer, values={"title": "A cure for the grey cough", "deadline": 55, **team}).pk
    ritual = {"method": "two_dc", "goal": 6, "step_name": "sigil", "skills": ["Arcana"], "hide_numbers": True}
    waits_for = [each.pk for each in writer.rows.all(Project) if each.pk != cure]
    projects.create_project(writer, values={"title": "Relight the lighthouse", "prerequisites": waits_for, **ritual})

    for character in (odo, wren):
        teams.volunteer(writer, project_id=cure, character_id=character, rolls=4)
    # From here on the server rolls, so no two demos are quite alike.
    for _ in range(2):
        teams.team_roll(writer, project_id=cure)
    for _ in range(12):
        if state_of(writer.viewer, smugglers).status == "open":
            attempts.attempt(writer, project_id=smugglers.pk, character_id=wren)
