from research.models.links import Participant, Prerequisite, ProjectSkill, SecondarySkill
from research.models.project import Project, Researcher
from research.models.story import Discovery, Note, Roadblock

__all__ = [
    "Discovery",
    "Note",
    "Participant",
    "Prerequisite",
    "Project",
    "ProjectSkill",
    "Researcher",
    "Roadblock",
    "SecondarySkill",
]
