"""What a campaign can hold, and how much. The models, the actions and the readers of files all go by these."""

import re

LONGEST_TITLE = 200
LONGEST_NAME = 100
LONGEST_SKILL = 80
LONGEST_NOTE = 1000
LONGEST_PROSE = 20_000
MOST_CHARACTERS = 500
MOST_SKILLS_ON_A_SHEET = 200
MOST_SKILLS_IN_A_LIST = 50
MOST_TEXTS = 2000
# That a text gives each reader without a roll.
MOST_POINTS = 10
# What no database stores: NUL, and half of a surrogate pair.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
