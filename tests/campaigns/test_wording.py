"""No form or endpoint complains in the frameworks' stock words."""

import re

import pytest
from django import forms
from django.urls import get_resolver
from rest_framework import serializers

from tests.forms import form_at

STOCK = re.compile(
    "Ensure this|This field|Select a valid|Enter a whole|A valid|not a valid choice|Not a valid|Must be a valid"
)


def ours(base):
    found = [each for child in base.__subclasses__() for each in (child, *ours(child))]
    return [each for each in found if each.__module__.startswith(("campaigns.", "research.", "yaosc_web."))]


def test_no_field_of_any_form_or_request_has_a_stock_complaint():
    assert get_resolver().url_patterns, "Loading the URLs loads every form."
    fields = {(form, name): each for form in ours(forms.Form) for name, each in form.base_fields.items()}
    requests = [each for each in ours(serializers.Serializer) if not issubclass(each, serializers.ModelSerializer)]
    fields |= {(request, name): each for request in requests for name, each in request().fields.items()}
    assert len(fields) > 200
    for place, field in fields.items():
        messages = [*field.error_messages.values(), *(getattr(each, "message", "") for each in field.validators)]
        assert not [each for each in map(str, messages) if STOCK.search(each)], place


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"complication": 101}, "Give 100 or less."),
        ({"goal": 0}, "Give 1 or more."),
        ({"goal": "many"}, "Give a whole number."),
        ({"step_name": ""}, "Fill this in."),
        ({"step_name": "x" * 31}, "Use at most 30 characters."),
        ({"method": "guessing"}, "Choose one of "),
    ],
)
def test_a_page_and_the_api_complain_in_the_same_plain_words(game, typed, said):
    project = game.project()
    assert f": {said}" in form_at(game.gm, f"{project}edit/").fail(**typed).complaints
    assert game.gm.patch(project, 400, **typed)[next(iter(typed))][0].startswith(said)
