from campaigns.models.campaign import Campaign, Invite, Member
from campaigns.models.characters import Character, Score, Skill
from campaigns.models.library import Holder, Lesson, Reading, Text, TextSkill
from campaigns.models.log import Entry, Part, Receipt
from campaigns.models.pictures import Picture, PicturePiece
from campaigns.models.requests import Request
from campaigns.models.schedule import Schedule
from campaigns.models.tabs import TabLine
from campaigns.models.tellings import Telling
from campaigns.models.work import AutoRolls, Work
