"""The page's buttons as Discord components. Nothing is stored: a signed id names the button and who was shown it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.queries.options import Button, fingerprint
from yaosc_web.notices.discord.queries import site_url
from yaosc_web.notices.discord.rules import clipped

Component = dict[str, Any]
ROW, BUTTON, SELECT = 1, 2, 3
PRIMARY, SECONDARY, LINK = 1, 2, 5
LONGEST_LABEL = 80
# The `answer` of a button that only opens a form.
ASKS = "?"


def mark(button: Button) -> str:
    """A button's fingerprint. It changes with the button's fields, and so with the terms that they agree to."""
    return fingerprint((button["url"], button.get("fields")))


@dataclass(frozen=True)
class Press:
    """The content of a Discord button's id. With no `button`, pressing it shows the character again."""

    # Both of their ids: here, and in Discord.
    person: str
    character_id: int
    # The id of the interaction whose answer held the button. No two answers share a button.
    shown: int
    # The marks of one of the character's buttons and, if that opens a form, of the button that sends the form.
    button: str = ""
    answer: str = ""

    @property
    def custom_id(self) -> str:
        text = f"{self.character_id}:{self.shown}:{self.button}:{self.answer}"
        return f"{text}:{salted_hmac(__name__, f'{self.person} {text}', algorithm='sha256').hexdigest()[:20]}"

    @classmethod
    def read(cls, custom_id: str, person: str) -> Self | None:
        """Parse a button's id. Returns None unless it was signed for this person."""
        try:
            character_id, shown, button, answer, _ = custom_id.split(":")
            press = cls(person, int(character_id), int(shown), button, answer)
        except ValueError:
            return None
        return press if constant_time_compare(press.custom_id, custom_id) else None

    def of(self, button: Button) -> Self:
        if self.button:
            return replace(self, answer=mark(button))
        return replace(self, button=mark(button), answer="" if "fields" in button else ASKS)


def label(text: str) -> str:
    """Fit text to a button's label. It is not escaped, since Discord shows a label with no Markdown."""
    return clipped(" ".join(text.split()), LONGEST_LABEL)


def pressable(press: Press, text: str, *, primary: bool = False, disabled: bool = False) -> Component:
    style = PRIMARY if primary else SECONDARY
    return {"type": BUTTON, "style": style, "label": label(text), "custom_id": press.custom_id, "disabled": disabled}


def to_the_site(text: str, path: str) -> Component:
    return {"type": BUTTON, "style": LINK, "label": label(text), "url": site_url(path)}


def row(*components: Component) -> Component:
    return {"type": ROW, "components": list(components)}
