"""The size limits that models, actions and readers of files share."""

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
# The most points that a text can give each reader without a roll.
MOST_POINTS = 10
# What no database stores: NUL, and half of a surrogate pair.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
