"""A text field that says, as one types, how it reads what has been typed."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.safestring import SafeString

# The button by which a person without JavaScript asks for a form again, with what was typed said back.
SAY_BACK = "say_back"


class SaysBack(forms.TextInput):
    """`read` words the field's value when the page is made, and `url` is asked as that changes."""

    says_back = True

    def __init__(self, url: str | Promise, read: Callable[[str], str], attrs: dict[str, str] | None = None) -> None:
        asks = {"hx-get": url, "hx-trigger": "input delay:200ms", "hx-sync": "this:replace", "autocomplete": "off"}
        super().__init__(asks | {"hx-swap": "innerHTML"} | (attrs or {}))
        self.read = read

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        line = f"{name}-reading"
        described_by = f"{line} {(attrs or {}).get('aria-describedby', '')}".strip()
        attrs = {**(attrs or {}), "hx-target": f"#{line}", "aria-describedby": described_by}
        field = super().render(name, value, attrs, renderer)
        # A field that was refused has its complaint beside it, which a reading would only repeat.
        reading = "" if attrs.get("aria-invalid") else self.read(value or "")
        return format_html('{}<p class="help" id="{}" aria-live="polite">{}</p>', field, line, reading)
