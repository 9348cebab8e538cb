"""`{% remembered %}`: a refresh renders only the rows whose views have changed."""

import hashlib
import pickle
import secrets
from functools import lru_cache
from typing import Any

from django import template
from django.template.base import Parser, Token
from django.urls import get_script_prefix
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

# Stands for a form's keys, which are never remembered. Users' text is escaped, so it cannot hold this.
KEYS = "<keys>"


@register.simple_tag(takes_context=True)
def keys(context: Any) -> SafeString:
    """What every form that writes carries: the CSRF token, and a key that makes a second submission harmless."""
    if KEYS in context:
        return mark_safe(KEYS)
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="key" value="{}">',
        context["csrf_token"],
        secrets.token_urlsafe(12),
    )


@lru_cache(maxsize=4096)
def _memory(node: template.Node, digest: bytes) -> list[str]:
    """Empty at first, and then the HTML on either side of each form's keys."""
    return []


class Remembered(template.Node):
    def __init__(self, names: list[str], nodelist: template.NodeList) -> None:
        self.names, self.nodelist = [name.partition(".") for name in names], nodelist

    def render(self, context: template.Context) -> str:
        values = {
            name: {part: context[name][part]} if part else context[name]
            for name, _, part in self.names
            if name in context
        }
        pieces = _memory(self, hashlib.sha256(pickle.dumps((get_script_prefix(), values))).digest())
        if not pieces:
            pieces[:] = self.nodelist.render(context.new({**values, KEYS: True})).split(KEYS)
        return pieces[0] + "".join(keys(context) + piece for piece in pieces[1:])


@register.tag
def remembered(parser: Parser, token: Token) -> Remembered:
    """`{% remembered entry campaign.id %}…{% endremembered %}`.

    What is inside sees only the values that are named, and is remembered by them. So it can be neither stale nor
    another viewer's.
    """
    nodelist = parser.parse(("endremembered",))
    parser.delete_first_token()
    return Remembered(token.split_contents()[1:], nodelist)
