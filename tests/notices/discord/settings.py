"""For a real server whose webhooks go to a stand-in."""

import os

from yaosc_web.settings import *  # noqa: F403

DISCORD_ORIGIN = os.environ["STAND_IN_ORIGIN"]
