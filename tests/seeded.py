"""The server's dice, made to fall the same way in every run. DICE, in the environment, seeds them anew."""

import os
import random
from unittest import mock

from campaigns.rules.dice import SYSTEM_RANDOM


def seeded_dice(seed):
    return mock.patch.object(SYSTEM_RANDOM, "getrandbits", random.Random(seed + os.getenv("DICE", "")).getrandbits)
