"""For a real server that believes itself to be on https, and whose notifications go to a stand-in."""

import os

from yaosc_web.settings import *  # noqa: F403

PUBLIC_URL, PUSH_ORIGIN = "https://testserver", os.environ["STAND_IN_ORIGIN"]
