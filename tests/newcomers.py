"""A player who has no password, and so no token: all that they do goes through a browser."""

import re

from django.contrib.auth import get_user
from django.test import Client

FIELD = re.compile(r'<input (?:type="hidden"|hidden|type="text") name="(\w+)"[^>]*? value="([^"]*)"')
NEW_PASSWORD = {"new_password1": "a different phrase", "new_password2": "a different phrase"}


class Phone(Client):
    """A browser with cookies of its own, whose forms must carry their CSRF token."""

    def __init__(self, **defaults):
        super().__init__(enforce_csrf_checks=True, **defaults)

    @property
    def user(self):
        return get_user(self)

    def form_at(self, address):
        """What the page's form would send if nothing were typed, less the lines of a list."""
        fields = dict(FIELD.findall(self.get(address, follow=True).text))
        return {name: value for name, value in fields.items() if not name.startswith("skills_")}

    def submit(self, address, action=None, /, **typed):
        """Fills in the page's form, and returns the page on which that ends."""
        return self.post(action or address, self.form_at(address) | typed, follow=True)

    def device_code(self):
        return self.submit("/accounts/device/").context["code"]["code"]


def invite_path(game, **settings):
    return f"/join/{game.gm.post('invites/', **settings)['code']}/"


def newcomer(game, name="Cass", **typed):
    """Their phone, once they have joined."""
    phone = Phone()
    landed = phone.submit(invite_path(game), name=name, **{"character": "Wren", **typed})
    assert landed.request["PATH_INFO"] == game.gm.page(), landed.context["form"].errors
    phone.member = game.gm.list("members/")[-1]["id"]
    return phone


def gms_code(gm, phone):
    return gm.post(f"members/{phone.member}/code/")["code"]


def with_code(code, **defaults):
    """A new phone, after it has sent this code."""
    phone = Phone(**defaults)
    phone.page = phone.submit("/code/", code=code)
    return phone
