"""Fragment caching. With `{% remembered %}`, a refresh renders only the parts of a page whose values have changed."""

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

# A placeholder for a form's keys, which must never be cached. Users' text is escaped, so it cannot contain this.
KEYS = "<keys>"
# Enough for the cards and latest rolls of about 750 players. Keeping a part takes about 300 bytes besides its HTML.
MOST_BYTES = 16 * 2**20
AROUND_A_LINE_BREAK = re.compile(r"\n\s+")

_memory: LRUCache[tuple[template.Node, bytes], bytes] = LRUCache(MOST_BYTES, lambda html: len(html) + 300)
_lock = threading.Lock()


@register.simple_tag(takes_context=True)
def keys(context: Any) -> SafeString:
    """The hidden fields of a form that writes: the CSRF token and an idempotency key.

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
        # The names that the fragment uses, each with the keys that it needs. With none, it needs the whole value.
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
            # The cache raises ValueError for an item that is larger than its whole size.
            with _lock, suppress(ValueError):
                _memory[key] = html
        first, *others = html.decode().split(KEYS)
        return first + "".join([keys(context) + piece for piece in others])


def _safe_text(text: SafeString) -> msgspec.msgpack.Ext:
    """Encode a SafeString, such as a quoted word in a template, so that its cache key differs from plain text's.

    Plain text is escaped, so the two render differently.
    """
    return msgspec.msgpack.Ext(0, text.encode())


@register.tag
def remembered(parser: Parser, token: Token) -> Remembered:
    """Cache a fragment: `{% remembered entry campaign.id %}…{% endremembered %}`.

    The fragment sees only the named values, and they are its cache key. So it can be neither stale nor another
    viewer's. It loses its indentation, so a `<pre>` or `<textarea>` does not belong there.
    """
    nodelist = parser.parse(("endremembered",))
    parser.delete_first_token()
    return Remembered(token.split_contents()[1:], nodelist)
