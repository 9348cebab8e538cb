"""What `/downtime` shows: a character with their first options, or a form that one of those has opened."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import unescape
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import strip_tags

from campaigns.models import Character
from campaigns.queries.campaign import campaign_info
from campaigns.queries.dates import date_at
from campaigns.queries.options import Button, Option
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.queries.work import awaits_a_roll
from campaigns.rules.markdown import bold, plain
from campaigns.rules.time import span
from campaigns.web.forms import ActionForm
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.buttons import SELECT, Component, Press, label, pressable, row, to_the_site
from yaosc_web.notices.discord.queries import site_url
from yaosc_web.play.queries.characters import PlayerCard, my_characters

# A message has five rows, and the last is for choosing another character.
MOST_OPTIONS, MOST_CHOICES = 4, 25
MOST_IN_A_ROW = 5
LONGEST_RESULT = 1000
CHOOSE = "character"


class Played(NamedTuple):
    viewer: Viewer
    character: Character


class DiscordCard(NamedTuple):
    lines: Sequence[str]
    rows: Sequence[Component] = ()


def _joined(*parts: object) -> str:
    return " · ".join(plain(str(part)) for part in parts if part)


def _words(html: str) -> str:
    return " ".join(unescape(strip_tags(html)).split())


def chooser(played: Sequence[Played]) -> Component:
    choices = [
        {"value": str(character.pk), "label": label(character.name), "description": label(viewer.campaign.name)}
        for viewer, character in played[:MOST_CHOICES]
    ]
    return row({"type": SELECT, "custom_id": CHOOSE, "placeholder": "Choose a character", "options": choices})


def _heading(viewer: Viewer, info: PlayerCard) -> Iterator[str]:
    unit = viewer.campaign.time_unit
    date, time = date_at(viewer.campaign, viewer.campaign.today), f"{span(info['downtime'], unit)} of downtime"
    yield f"{bold(info['name'])} · {_joined(viewer.campaign.name, date, time, info.get('tab_words'))}"
    if work := info.get("work"):
        state = "rolls by itself" if work["auto"] else awaits_a_roll(work) and "a roll is ready"
        toward, waiting = f"{work['toward']} of {span(work['cost'], unit)}", work["waiting"]
        yield f"Keeping at {bold(work['title'])} · {_joined(toward, state, waiting and waiting['detail'])}"
    if info["running"]:
        yield "By itself: " + _joined(*(f"{each['title']} ({each['terms']})" for each in info["running"]))


def _option_line(option: Option) -> str:
    refusal = option["refusal"]
    odds = [f"{figure} {what}" for figure, what in option["odds"]]
    prospect = [option["short"] or refusal["detail"]] if refusal else odds
    line = f"- {bold(option['title'])} · {_joined(option['status'], *option['terms'], *prospect)}"
    approaches = (f"  - {_joined(each['name'], *each['terms'])}" for each in option.get("approaches", ()))
    return "\n".join([line, *approaches])


def _approach_rows(option: Option, press: Press) -> list[Component]:
    """A button that rolls by each approach, and then one that keeps at each."""
    buttons = [
        pressable(press.of(action), " · ".join([each["name"], *each["terms"]]), primary=True)
        for each in option["approaches"]
        if (action := each["action"])
    ]
    buttons += [
        pressable(press.of(keep), f"Keep at: {each['name']}") for each in option["approaches"] if (keep := each["keep"])
    ]
    return [row(*buttons[start : start + MOST_IN_A_ROW]) for start in range(0, len(buttons), MOST_IN_A_ROW)]


def _option_row(option: Option, press: Press) -> Component:
    action, skill = option["action"], option.get("skill", "")
    name = f"{action['label']}: {option['title']}{f' ({skill})' if skill not in option['title'] else ''}"
    if "fields" not in action:
        return row(to_the_site(name, action["url"]))
    keep = [pressable(press.of(button), button["label"])] if (button := option["keep"]) else []
    return row(pressable(press.of(action), name, primary=True, disabled=bool(option["refusal"])), *keep)


def options_card(viewer: Viewer, press: Press, played: Sequence[Played], result: Sequence[str] = ()) -> DiscordCard:
    """A character's card, with their first options.

    An option gets a button only if there is room to state its terms.
    """
    cards = {each["id"]: each for each in my_characters(viewer, most=MOST_OPTIONS)}
    info = cards[press.character_id]
    work = info.get("work")
    options = [*([work["option"]] if work and "option" in work else []), *info["options"]][:MOST_OPTIONS]
    site = rules.markdown_link("Open the site", site_url(campaign_url(viewer, "play")))
    told = [*rules.fitted(result, LONGEST_RESULT), ""] if result else []
    lines = [*told, *rules.fitted(list(_heading(viewer, info)), LONGEST_RESULT // 2)]
    terms = [_option_line(option) for option in options]
    count = rules.how_many_fit(terms, rules.LONGEST_MESSAGE - rules.length("\n".join([*lines, "", site])))
    rows: list[Component] = []
    for option, line in zip(options[:count], terms, strict=False):
        its_rows = _approach_rows(option, press) if "approaches" in option else [_option_row(option, press)]
        if len(rows) + len(its_rows) <= MOST_OPTIONS:
            rows += its_rows
            lines.append(line)
    return DiscordCard([*lines, site], [*rows, chooser(played)] if played[1:] else rows)


def answers(form: ActionForm, url: str) -> list[tuple[Button, str]]:
    """For a form that asks one question: a button that sends it with each answer, and what that answer means.

    A further, optional question that follows one of the answers adds a few buttons, which have no meaning to explain.
    """
    question, *further = form.visible_fields()
    found: list[tuple[Button, str]] = []
    for value, html in question.field.choices:  # type: ignore[attr-defined]
        name, _, meaning = html.partition("</b>")
        fields = {question.name: value, **form.signatures()}
        found.append(({"label": _words(name), "url": url, "fields": fields}, _words(meaning)))
    for field in further:
        [(_, [answer])] = form[field.name].conditions
        for value, said in field.field.widget.choices[1::2]:
            fields = {question.name: answer, field.name: value, **form.signatures()}
            found.append(({"label": f"{field.label} {said}", "url": url, "fields": fields}, ""))
    return found


def form_card(form: ActionForm, url: str, press: Press) -> DiscordCard:
    back = pressable(replace(press, button="", answer=""), "Cancel")
    if form.obstacle:
        return DiscordCard([rules.message_line(form.title, form.obstacle)], [row(back)])
    context = {"extra": form.extra, "campaign": campaign_info(form.viewer), "unit": form.viewer.campaign.time_unit}
    choices = answers(form, url)
    lines = [
        rules.message_line(form.title, _words(render_to_string(form.preface, context))),
        *map(bold, form.warnings),
        *(f"- {rules.message_line(button['label'], meaning)}" for button, meaning in choices if meaning),
    ]
    buttons = [pressable(press.of(button), button["label"], primary=True) for button, meaning in choices if meaning]
    further = [pressable(press.of(button), button["label"]) for button, meaning in choices if not meaning]
    return DiscordCard(lines, [row(*buttons, back), *([row(*further)] if further else [])])
