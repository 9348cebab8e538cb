"""Characters, their sheets and their skills."""

from campaigns.models import Character, Skill
from tests.random_play.deck import move
from tests.secrets.plot import SECRET


def lesser_skills(table):
    """All but the two on which play depends."""
    return table.rows(Skill).exclude(name__iexact=SECRET)[2:]


def add_character(table, **more):
    skills = [{"name": "Lore", "score": table.pick(range(5))}, {"name": table.name("Art"), "score": 2}]
    return table.post("characters/", name=table.name("Hero"), skills=skills, **more)["id"]


@move(0.4, players=True)
def make_a_character(table):
    sorts = [{}, {"npc": True}, {"npc": True, "secret": True}] if table.actor is table.gm else [{}]
    add_character(table, **table.pick(sorts))


@move(4, players=True, undoable=True)
def edit_a_sheet(table):
    pick = table.pick
    line = pick([{"score": pick(range(-2, 9))}, {"score": pick(range(1, 5))}, {"ranks": pick(range(3))}])
    lore, runes = {"name": "Lore", **line}, {"name": "Runes", **pick([line, {"remove": True}])}
    change = pick([{"skills": [lore]}, {"skills": [runes]}, {"intelligence": pick(range(4))}])
    table.patch(f"characters/{table.any_character()}/", **change)


@move(0.4, players=True)
def retire(table):
    table.patch(f"characters/{table.any_character()}/", state="retired")


@move(2)
def approve_or_bring_out_of_retirement(table):
    if not table.ids(Character, state__in=["pending", "retired"]):
        retire(table)
    table.patch(f"characters/{table.one(Character, state__in=['pending', 'retired'])}/", state="active")


@move(0.5)
def make_an_npc_or_a_player_character(table):
    character = table.pick(table.rows(Character, secret=False))
    table.patch(f"characters/{character.pk}/", npc=not character.npc and table.chance(0.5))


@move(1)
def hand_over(table):
    table.patch(f"characters/{table.one(Character, npc=False)}/", owner=table.pick([table.anna, table.bert]).name)


@move(0.5)
def delete_a_character(table):
    """A newcomer, who may have had a share of time or of a charge meanwhile."""
    if table.chance(0.5):
        add_character(table)
        table.post("advance/", amount=5)
    table.delete(f"characters/{table.ids(Character)[-1]}/")


@move(0.7)
def rename_a_skill(table):
    """Its old name goes on meaning it."""
    skill = table.pick(table.rows(Skill).exclude(name__iexact=SECRET))
    table.patch(f"skills/{skill.pk}/", name=table.pick([skill.name.upper(), table.name("Art")]))


@move(0.7)
def merge_skills(table):
    typo = {"name": table.name("Typo"), "score": 1}
    table.patch(f"characters/{table.any_character()}/", skills=[typo])
    table.post(f"skills/{table.pick(lesser_skills(table)).pk}/merge/", into=table.pick(table.ids(Skill)[:3]))
