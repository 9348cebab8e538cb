from campaigns.models.campaign import Campaign, Invite, Member
from campaigns.models.characters import Character, Score, Skill
from campaigns.models.library import Lesson, Reading, Text
from campaigns.models.log import Entry, Part, Receipt

__all__ = [
    "Campaign",
    "Character",
    "Entry",
    "Invite",
    "Lesson",
    "Member",
    "Part",
    "Reading",
    "Receipt",
    "Score",
    "Skill",
    "Text",
]
