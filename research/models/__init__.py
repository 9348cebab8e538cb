from research.models.project import Project, Researcher
from research.models.story import Discovery, Note, Roadblock

__all__ = ["Discovery", "Note", "Project", "Researcher", "Roadblock"]
