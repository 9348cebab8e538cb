"""A field that is hidden can neither block its form nor act."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from campaigns.web.conditions import ConditionalForm
from tests.cast import id_of
from tests.forms import form_at

# Where each form is, and what it needs besides. The calculator is asked by a GET.
PAGES = {
    "CheckForm": ("check/", {"skill": "Lore"}),
    "TextForm": ("texts/new/", {"text_title": "A Primer", "skills": "Lore", "points": "1"}),
    "KeepAtForm": ("characters/{character}/keep-at/?project={paid}", {}),
    "TimeForm": ("advance/", {"amount": "1"}),
    "CalendarForm": ("settings/calendar/", {"date": "15 January 1925"}),
    "ProjectForm": ("projects/new/", {"project_title": "The Codex"}),
    "TuneForm": ("{project}tune/", {}),
    "CalculatorForm": ("/odds/", {}),
}


def descendants(base):
    return [each for child in base.__subclasses__() for each in (child, *descendants(child))]


def conditional_forms():
    assert get_resolver().url_patterns, "Loading the URLs loads every form."
    return [each for each in descendants(ConditionalForm) if each.only_when]


def ways_to_hide(form, name):
    """Each choice of one other field that hides this one, with whatever shows that other field."""
    for other, _ in form[name].conditions:
        field = form.fields[other]
        shown = {each.field: each.values[0] for each in form[other].conditions[:1]}
        for value in [str(value) for value, _ in field.choices] if hasattr(field, "choices") else ["on", "off"]:
            choice = {key: {"on": True, "off": False}.get(each, each) for key, each in (shown | {other: value}).items()}
            form.is_bound, form.data = True, choice
            if not form[name].applies:
                yield choice
                break


@pytest.mark.parametrize("form_class", conditional_forms(), ids=lambda each: each.__name__)
def test_nothing_typed_into_a_hidden_field_blocks_its_form(game, form_class):
    character, paid = game.character(game.anna, downtime=0), id_of(game.project(fee="1 gp"))
    path, needed = PAGES[form_class.__name__]
    path = path.format(project=game.project(method="falling_dc"), character=character, paid=paid)
    url, client = (path, Client()) if path.startswith("/") else (game.gm.page(path), game.gm.browser())
    form, tried = client.get(url).context["form"], set()
    usual = form.data.copy()
    conditional = {name for name in form.fields if form[name].conditions}
    for name in conditional:
        for choice in ways_to_hide(form, name):
            for junk in ("", "9999"):
                if path.startswith("/"):
                    assert client.get(url, {**usual, **choice, name: junk}).status_code == 200, (name, choice, junk)
                else:
                    page = form_at(game.gm, path)
                    page.values["outcomes-0-steps" if name == "outcomes" else name] = junk
                    page.save(**{key: each for key, each in needed.items() if key != name}, **choice)
            tried.add(name)
    assert tried == conditional != set()


def test_the_project_form_does_not_read_a_goal_or_a_dc_that_it_hides(game):
    project = game.project(method="table", against_dc=True, dc=12, goal=6)
    form_at(game.gm, f"{project}edit/").save(goal="", endless=True, dc=9999, against_dc=False)
    saved = game.gm.get(project)
    assert (saved["endless"], saved["against_dc"], saved["dc"]) == (True, False, 12)
    assert "DC" in form_at(game.gm, f"{project}edit/").fail(dc=9999, against_dc=True).complaints
    assert 'name="goal"' not in form_at(game.gm, f"{project}tune/").html


def test_no_stylesheet_hides_a_field_for_the_value_of_another(settings):
    for sheet in settings.STATICFILES_DIRS[0].glob("*.css"):
        assert not re.search(r":checked.*\.field\b", sheet.read_text()), sheet.name
