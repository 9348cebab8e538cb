"""Keeps secrets out of the log, whichever library writes the line."""

import logging
import re

SLASH = r"(?:/|%2F)"  # An invite also travels encoded, in ?next=.
SECRETS = re.compile(
    rf"""
      (?P<place> {SLASH}(?:join|accounts{SLASH}reset|webhooks){SLASH} | \bBearer\  | (?:\b|%3F)code(?:=|%3D) ) [^\s'"]+
    | (?P<invite> {SLASH}v1{SLASH}invites{SLASH} ) [^\s'"]+
    | (?<=/code/) \w{{5}}-\w{{5}}\b
    | \byaosc_[\w-]{{40,}}
    """,
    re.VERBOSE | re.IGNORECASE,
)


class SecretFreeFormatter(logging.Formatter):
    """Hides secrets in the formatted text, since one may be in a traceback as well as in the message."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(r"\g<place>\g<invite>[hidden]", super().format(record))
