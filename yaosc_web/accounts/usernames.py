"""Finding an account by a name that was typed, and making up a username for someone who chose none."""

import re
import unicodedata

from campaigns.rules.names import LONGEST_PERSONS_NAME, free_name, name_key
from campaigns.rules.sizes import NOT_TEXT
from yaosc_web.accounts.models import User


def stored_username(typed: str) -> str:
    """The stored username that matches what was typed. Case matters only between two old accounts that differ in it."""
    typed = NOT_TEXT.sub("?", typed)
    alike = list(User.objects.filter(username_key=name_key(typed)).values_list("username", flat=True))
    return alike[0] if len(alike) == 1 else unicodedata.normalize("NFKC", typed.strip())


def free_username(name: str) -> str:
    """As near to the name as a username can be: "AnnaBerg" for Anna Berg, and "Anna2" for the site's second Anna."""
    stem = re.sub(r"[^\w.@+-]", "", unicodedata.normalize("NFKC", name))[:LONGEST_PERSONS_NAME].strip(".") or "player"
    stem = User.normalize_username(stem)
    taken = User.objects.filter(username_key__startswith=name_key(stem)).values_list("username", flat=True)
    return free_name(stem, taken, gap="")


def namesakes(user: User) -> list[User]:
    """The others who asked for this username, and were given it with a number: Anna2 and Anna3 for Anna."""
    key = user.username_key
    alike = User.objects.filter(is_active=True, username_key__startswith=key).order_by("pk")
    return [each for each in alike if each.username_key.removeprefix(key).isdecimal()]
