from campaigns.models.campaign import Campaign, Invite, Member
from campaigns.models.characters import Character, Score, Skill
from campaigns.models.library import Holder, Lesson, Reading, Text, TextSkill
from campaigns.models.log import Entry, Part, Receipt
from campaigns.models.schedule import Schedule

__all__ = [
    "Campaign",
    "Character",
    "Entry",
    "Holder",
    "Invite",
    "Lesson",
    "Member",
    "Part",
    "Reading",
    "Receipt",
    "Schedule",
    "Score",
    "Skill",
    "Text",
    "TextSkill",
]
