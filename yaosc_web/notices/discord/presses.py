"""A press of a button sends the same form, with the same fields, as a tap on the page."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.urls import resolve

from campaigns.actions.transactions import Key, run_once
from campaigns.actions.writer import open_writer
from campaigns.queries.character_info import busy_character
from campaigns.queries.characters import find_character
from campaigns.queries.options import Button
from campaigns.queries.runs import what_came_of
from campaigns.queries.viewer import Viewer, viewer_for
from campaigns.rules.markdown import plain
from campaigns.rules.refusals import Refused
from campaigns.web.forms import ActionForm, Done
from campaigns.web.replays import as_it_stands
from yaosc_web.accounts.models import User
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.buttons import Press, mark
from yaosc_web.notices.discord.cards import answers
from yaosc_web.notices.discord.queries import site_url
from yaosc_web.play.queries.options import options


def _marked(buttons: list[Button], wanted: str) -> Button:
    for button in buttons:
        if mark(button) == wanted:
            return button
    raise Refused("changed", ActionForm.changed)


def find_button(viewer: Viewer, press: Press) -> Button:
    """Find the pressed button among those that the page would show now. Refuses if its terms have changed."""
    character = find_character(viewer, press.character_id)
    work = busy_character(viewer, character).get("work")
    every = [*options(viewer, character), *([work["option"]] if work and "option" in work else [])]
    buttons = [button for each in every for button in (each["action"], each["keep"])]
    approaches = (approach for each in every for approach in each.get("approaches", ()))
    buttons += [button for each in approaches for button in (each["action"], each["keep"])]
    return _marked(list(filter(None, buttons)), press.button)


def _form(viewer: Viewer, url: str, data: QueryDict | None) -> ActionForm:
    address = urlsplit(url)
    match = resolve(address.path)
    ids = {name: value for name, value in match.kwargs.items() if name != "campaign_id"}
    return match.func.form_class(viewer, ids, data, QueryDict(address.query))  # type: ignore[attr-defined]


def opened(viewer: Viewer, button: Button) -> ActionForm:
    form = _form(viewer, button["url"], None)
    form.before_showing()
    return form


def perform(request: HttpRequest, user: User, campaign_id: int, press: Press, in_time: Callable[[], None]) -> list[str]:
    """Perform a press, once however often it is sent, and return the result's lines.

    `in_time` raises if it is too late.
    """

    def work() -> dict[str, Any]:
        with open_writer(user, campaign_id) as writer:
            in_time()
            button = find_button(writer.viewer, press)
            if press.answer:
                asking = opened(writer.viewer, button)
                if asking.obstacle:
                    raise Refused("changed", asking.obstacle)
                button = _marked([each for each, _ in answers(asking, button["url"])], press.answer)
            form = _form(writer.viewer, button["url"], QueryDict(urlencode(button["fields"])))
            if not form.is_valid():
                raise ValidationError(form.complaints())
            done = form.perform_as_agreed(writer)
        in_time()
        return asdict(done)

    # The key leaves out the answer, so a form is sent only once, whichever of its answers are pressed.
    done = as_it_stands(Done(**run_once(user, Key(f"discord:{press.shown}:{press.button}", request.path), work)))
    runs = what_came_of(viewer_for(user, campaign_id), done.cause) if done.cause else []
    page = done.project_url and site_url(done.project_url)
    lines = [rules.message_line(entry["headline"], entry["detail"], url=page) for entry in done.entries]
    return lines + [f"- {plain(each)}" for each in (done.message, *(run["line"] for run in runs)) if each]
