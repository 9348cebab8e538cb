"""Inputs that name skills. They say how they read what was typed, and when nobody has such a skill."""

import csv
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape, format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from campaigns.queries.skills import skill_called, skills_on_sheets, spelling
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.rules.sheets import skill_key, tidy_name
from campaigns.rules.sizes import LONGEST_PROSE, LONGEST_SKILL, MOST_SKILLS_IN_A_LIST
from campaigns.rules.words import some_names
from campaigns.web.pages import campaign_page


def split_names(text: str) -> list[str]:
    """Split names at commas or semicolons. A name that has one of its own is in quotes."""
    with_commas = re.sub(r'("[^"]*")|;', lambda found: found[1] or ",", tidy_name(text))
    words = next(csv.reader([with_commas], skipinitialspace=True), [])
    return [word.strip() for word in words if word.strip()]


def nobody_has(viewer: Viewer, names: Sequence[str]) -> str:
    """A sentence about those of the skills that are on no sheet which the viewer can see, if there are any."""
    if not names:
        return ""
    held = viewer.cached(skills_on_sheets)
    distinct = {skill_key(name): name[:LONGEST_SKILL] for name in names[:MOST_SKILLS_IN_A_LIST]}
    missing = [name for name in distinct.values() if skill_called(viewer, name) not in held]
    if not missing:
        return ""
    spellings = {skill.key: spelling(viewer, skill) for skill in held}
    matches = (key for name in missing for key in get_close_matches(skill_key(name), spellings, n=1, cutoff=0.75))
    near = next(matches, None)
    said = f"Nobody has {some_names([f'“{name}”' for name in missing], 'or')} yet."
    return f"{said} Did you mean {spellings[near]}?" if near else said


class NamesSkills:
    """A mixin for widgets in which skills are typed. An `ActionForm` sets its `viewer`."""

    viewer: Viewer

    def skills_in(self, value: Any) -> list[str]:
        """The names in its field's cleaned value."""
        raise NotImplementedError


class SkillInput(NamesSkills, forms.TextInput):
    """A text input for one skill, or for `several` with commas between them."""

    def __init__(self, attrs: dict[str, Any] | None = None, *, several: bool = False) -> None:
        super().__init__({"autocomplete": "off", "list": "skills", **(attrs or {})})
        self.several = several

    def skills_in(self, value: Any) -> list[str]:
        if isinstance(value, list):
            return value
        text = tidy_name((value or "")[:LONGEST_PROSE])
        return split_names(text) if self.several else [text] * bool(text)

    def reading(self, typed: str | None) -> str:
        names = self.skills_in(typed)
        read = f"Read as {len(names)} skills." if len(names) > 1 else ""
        return f"{read} {nobody_has(self.viewer, names)}".strip()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attrs, said = attrs or {}, f"{name}-reading"
        query = urlencode({"field": name, "several": "yes" * self.several})
        asks = {
            "hx-get": f"{campaign_url(self.viewer, 'skill-reading')}?{query}",
            "hx-trigger": "input delay:400ms",
            "hx-sync": "this:replace",
            "hx-target": f"#{said}",
            "hx-swap": "innerHTML",
            "aria-describedby": f"{attrs.get('aria-describedby', '')} {said}".strip(),
        }
        field = super().render(name, value, attrs | asks, renderer)
        return format_html('{}<p class="reading" id="{}" aria-live="polite">{}</p>', field, said, self.reading(value))


@campaign_page
def skill_reading(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    widget = SkillInput(several=bool(request.GET.get("several")))
    widget.viewer = viewer
    return HttpResponse(escape(widget.reading(request.GET.get(request.GET.get("field", "")))))
