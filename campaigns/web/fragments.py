"""`{% remembered %}`: a refresh renders only the parts of a page whose views have changed."""

import hashlib
import re
import secrets
import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any

import msgspec
from cachetools import LRUCache
from django import template
from django.template.base import Parser, Token
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

# Stands for a form's keys, which are never remembered. Users' text is escaped, so it cannot hold this.
KEYS = "<keys>"
# Enough for the cards and latest rolls of about 750 players. Keeping a part takes about 300 bytes besides its HTML.
MOST_BYTES = 16 * 2**20
AROUND_A_LINE_BREAK = re.compile(r"\n\s+")

_memory: LRUCache[tuple[template.Node, bytes], bytes] = LRUCache(MOST_BYTES, lambda html: len(html) + 300)
_lock = threading.Lock()


@register.simple_tag(takes_context=True)
def keys(context: Any) -> SafeString:
    """What every form that writes carries: the CSRF token, and a key that makes a second submission harmless.

    The form's view must pass `form_key` to `run_once`, since that is how a browser finds out about a lost reply.
    """
    if KEYS in context:
        return mark_safe(KEYS)
    return mark_safe(
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{context["csrf_token"]}">'
        f'<input type="hidden" name="key" value="{secrets.token_hex(8)}" data-receipt>'
    )


class Remembered(template.Node):
    def __init__(self, names: list[str], nodelist: template.NodeList) -> None:
        self.nodelist = nodelist
        # Each with the keys of it that are wanted, unless it is wanted whole.
        self.names: dict[str, list[str]] = defaultdict(list)
        for name, *part in (each.split(".") for each in names):
            self.names[name] += part

    def render(self, context: template.Context) -> str:
        values = {
            name: {part: value[part] for part in parts if part in value} if parts else value
            for name, parts in self.names.items()
            if (value := context.get(name)) is not None
        }
        key = self, hashlib.sha256(msgspec.msgpack.encode(values, enc_hook=_safe_text)).digest()
        with _lock:
            html = _memory.get(key)
        if html is None:
            rendered = self.nodelist.render(context.new({**values, KEYS: True}))
            html = AROUND_A_LINE_BREAK.sub("\n", rendered).encode()
            # The error is for a part that is larger than the whole memory.
            with _lock, suppress(ValueError):
                _memory[key] = html
        first, *others = html.decode().split(KEYS)
        return first + "".join([keys(context) + piece for piece in others])


def _safe_text(text: SafeString) -> msgspec.msgpack.Ext:
    """A quoted word in a template is one. It must not pass for a user's text, which is escaped."""
    return msgspec.msgpack.Ext(0, text.encode())


@register.tag
def remembered(parser: Parser, token: Token) -> Remembered:
    """`{% remembered entry campaign.id %}…{% endremembered %}`.

    What is inside sees only the values that are named, and is remembered by them. So it can be neither stale nor
    another viewer's. It loses its indentation, so a `<pre>` or `<textarea>` does not belong there.
    """
    nodelist = parser.parse(("endremembered",))
    parser.delete_first_token()
    return Remembered(token.split_contents()[1:], nodelist)
