from research.models.approaches import Approach, ApproachCheck
from research.models.links import Participant, Prerequisite, ProjectSkill, SecondarySkill
from research.models.project import Project, Researcher
from research.models.rereadings import Rereading
from research.models.rewards import Reward, Share
from research.models.story import Discovery, Note, Reminder, Roadblock
