"""The forecast beside the edit form, against the project's own once that form is saved."""

import pytest

from tests.forms import Form, form_at
from tests.research.outcome_tables import rows, table

SECTIONS = [{"name": "Stacks", "most": 5}, {"name": "Vault", "most": 17, "bonus": -3, "fee": "5 gp"}]
# Only a saved project has luck, only the form warns that it is too quick, and `time_of` is a function.
APART = ("luck", "warnings", "time_of")


def story(game, project):
    game.gm.post(f"{project}discoveries/", at=10, title="Last page", gives=[{"tab": "10 gp"}])
    game.gm.post(f"{project}discoveries/", at=8, title="A purse", gives=[{"tab": "1 gp"}])
    game.gm.post(f"{project}discoveries/", at=9, title="A rumour")
    return project


def library(game, ilse):
    project = story(game, table(game, rows((None, 0), (11, 1)), goal=10, approaches=SECTIONS))
    for _ in range(3):
        game.gm.post(f"{project}attempts/", character=ilse, approach="Stacks", dice=[20])
    return project


def paced(game, ilse):
    project = library(game, ilse)
    game.gm.patch(project, pace=1)
    return project


def without_stacks(game, ilse):
    project = library(game, ilse)
    game.gm.patch(project, approaches=SECTIONS[1:])
    return project


def codex(game, ilse, **settings):
    return story(game, game.project(**{"goal": 10, "skills": ["Lore"], **settings}))


def once_a_library(game, ilse):
    project = story(game, table(game, rows((None, 0), (11, 1)), goal=10, approaches=SECTIONS))
    game.gm.patch(project, method="notecard")
    return project


def overshot(game, ilse):
    project = codex(game, ilse)
    game.gm.patch(project, goal=15)
    game.gm.post(f"{project}discoveries/", at=12, title="An appendix")
    game.gm.patch(project, goal=11)
    game.gm.post(f"{project}discoveries/", at=11, title="An index")
    game.gm.post(f"{project}adjust/", successes=13)
    return project


def template(game, ilse):
    return codex(game, ilse, template=True, less_intelligence=True)


def endless(game, ilse):
    return codex(game, ilse, endless=True)


def running(game, ilse):
    project = codex(game, ilse, every=7, participants=[ilse])
    game.gm.post("advance/", amount=3)
    return project


EDITS = {
    "a higher goal": (library, {"goal": 18}),
    "a lower goal": (library, {"goal": 7}),
    "a goal that is reached": (library, {"goal": 3}),
    "a goal out of reach": (library, {"goal": 30}),
    "a goal above steps to spare": (overshot, {"goal": 20}),
    "an approach removed": (library, {"approaches-0-remove": True}),
    "an approach renamed": (library, {"approaches-0-name": "Shelves"}),
    "an approach used up": (library, {"approaches-0-most": 2}),
    "an approach brought back": (without_stacks, {"approaches-1-name": "stacks", "approaches-1-most": 5}),
    "a table again": (once_a_library, {"method": "table"}),
    "a new pace": (library, {"pace": 4, "goal": 4}),
    "a quicker pace": (paced, {"pace": 4, "goal": 4}),
    "a limit": (library, {"limit": "fixed", "limit_base": 12}),
    "a cost and a deadline": (library, {"cost": 3, "deadline": 20}),
    "another method": (codex, {"method": "falling_dc"}),
    "a head start": (codex, {"head_start": 4}),
    "numbers crossed off": (codex, {"method": "notecard", "crossed": "1 2 3"}),
    "no end": (library, {"endless": True}),
    "an end": (endless, {"endless": False, "goal": 9}),
    "a template": (codex, {"is_template": True, "less_intelligence": True, "goal": 12}),
    "a template's goal": (template, {"goal": 6}),
    "another rhythm": (running, {"every": 5}),
    "a draft again": (running, {"draft": True}),
    "by hand again": (running, {"every": "", "pace": 2}),
}


@pytest.mark.parametrize(("make", "typed"), EDITS.values(), ids=EDITS)
def test_the_forecast_beside_the_form_is_the_projects_once_that_form_is_saved(game, make, typed):
    project = make(game, game.character(Lore=3, intelligence=2))
    form = form_at(game.gm, f"{project}edit/")
    asking = form_at(game.gm, f"{project}edit/")
    asking.url += "odds/"
    before = asking.send(**typed).context["odds"]
    if (reply := form.send(**typed)).status_code != 302:
        Form(form.client, form.url, reply).save()
    after = game.gm.browser().get(game.gm.page(f"{project}odds/")).context["odds"]
    before["milestones"] = [each for each in before["milestones"] if each["kind"] != "step"]
    for name in after.keys() - APART:
        assert before[name] == after[name], name
    assert [each for each in before["warnings"] if each != before["too_quick"]] == after["warnings"]


def test_the_form_shows_the_approaches_that_a_table_would_bring_back(game):
    project = table(game, rows((None, 0), (11, 1)), approaches=SECTIONS)
    game.gm.patch(project, method="steady")
    assert 'value="Vault"' in game.gm.browser().get(game.gm.page(f"{project}edit/")).text
