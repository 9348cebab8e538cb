"""Making and changing projects and their stories."""

from campaigns.models import Character
from research.models import Discovery, Note, Project, Roadblock
from research.rules.methods import METHODS
from tests.random_play import opening
from tests.random_play.deck import move


def part_of_a_story(table, model, **filters):
    row = table.pick(table.rows(model, **filters))
    return f"projects/{row.project_id}/{model._meta.get_field('project').remote_field.related_name}/{row.pk}/"


@move(2)
def add_a_project(table):
    return table.post("projects/", **opening.project(table, table.pick(opening.SORTS.values())(table)))["id"]


@move(6)
def change_the_terms(table):
    pick = table.pick
    changes = [
        {"goal": pick([1, 4, 9, 30])},
        {"cost": pick([0, 1, 3, 9]), "limit_base": pick([1, 9])},
        {"fee": pick(opening.FEES)},
        {"method": pick(METHODS)},
        {"prerequisites": pick([[], [table.one(Project)]])},
        {"participants": pick([[], table.some(table.ids(Character), 3)])},
        {"every": pick([None, 3, 11])},
        {"deadline": pick([None, table.campaign.today + 5])},
        {"hide_numbers": table.chance(0.5)},
        *({switch: table.chance(0.4)} for switch in ("draft", "paused", "archived", "private")),
    ]
    table.patch(f"projects/{table.one(Project)}/", **pick(changes))


@move(1, undoable=True)
def change_the_die(table):
    change = table.pick([{"die": table.pick([3, 12])}, {"head_start": 1}, {"crossed": [1, 2]}])
    table.patch(table.any_project(), **change)


@move(1)
def change_a_table(table):
    changes = [{"approaches": table.some(opening.approaches(table), 2)}, {"outcomes": opening.outcomes(table)}]
    table.patch(table.any_project(method="table"), **table.pick(changes))


@move(5, players=True, undoable=True)
def start_from_a_template(table):
    template = table.pick(table.rows(Project, template=True))
    size = {"size": table.pick([40, 125.5, 320])} if template.size else {}
    body = {"character": table.any_character(), "title": table.name("Own"), **size}
    return table.post(f"projects/{template.pk}/start/", **body)["id"]


@move(1, players=True, undoable=True)
def give_up(table):
    own = {} if table.actor is table.gm else {"started_by__owner": table.actor.user}
    started = table.ids(Project, started_by__isnull=False, archived=False, **own)
    table.post(f"projects/{table.pick(started or [start_from_a_template(table)])}/give-up/")


@move(0.2)
def split(table):
    table.post(f"{table.any_project()}split/", titles=[table.name("Part"), table.name("Part")], goal=2)


@move(0.2)
def duplicate_a_project(table):
    table.post(f"projects/{table.one(Project)}/duplicate/")


@move(1)
def delete_a_project(table):
    table.delete(f"projects/{table.pick([table.one(Project), table.ids(Project)[-1]])}/")


@move(2)
def add_a_discovery(table):
    table.post(f"projects/{table.one(Project)}/discoveries/", **opening.discovery(table))


@move(1)
def edit_a_discovery(table):
    table.patch(part_of_a_story(table, Discovery), **dict(table.some(opening.discovery(table).items(), 2)))


@move(0.5)
def delete_a_discovery(table):
    table.delete(part_of_a_story(table, Discovery))


@move(1.5)
def add_a_roadblock(table):
    where = table.pick([{}, {"at": table.pick(range(1, 6))}])
    table.post(f"{table.any_project()}roadblocks/", title=table.name("Wall"), announced=table.chance(0.3), **where)


@move(1)
def move_a_roadblock(table):
    table.patch(part_of_a_story(table, Roadblock), at=table.pick(range(5)))


@move(0.5)
def delete_a_roadblock(table):
    table.delete(part_of_a_story(table, Roadblock))


@move(0.5, players=True)
def write_a_note(table):
    table.post(f"{table.any_project()}notes/", body="A hunch")


@move(0.2, players=True)
def delete_a_note(table):
    write_a_note(table)
    table.delete(part_of_a_story(table, Note, author=table.actor.user))
