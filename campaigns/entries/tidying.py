"""A GM's tidying up: renaming a skill, and deleting what was never played with."""

from campaigns.models import Entry, Skill
from campaigns.queries.kinds import Kind, Wording, actor
from campaigns.queries.skills import knows_skill, spelling
from campaigns.queries.viewer import Viewer


class Tidied(Kind, frozen=True):
    voidable = in_recap = in_chat = False


class SkillRenamed(Tidied, frozen=True):
    """Its words leave the old name out: it may have been changed because it gave something away."""

    name, label, about = "rename", "Skill renamed", ("skill",)

    # The old name's key, which a file that is imported again may still use.
    was: str = ""

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        skill = viewer.rows.one(Skill, entry.skill_id)
        now = f"It is now called {spelling(viewer, skill)}." if knows_skill(viewer, skill) else ""
        return Wording(f"{actor(entry)} renamed a skill", now)


class Deleted(Tidied, frozen=True):
    name, label, gm_only = "delete", "Deletion", True

    what: str
    effects: list[str] = []

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} deleted {self.what}", " ".join(self.effects))


class LeftBehind(Tidied, frozen=True):
    """It stands in for an entry about a deleted thing, to account for what that entry did to others."""

    name, label, gm_only = "left_behind", "Left by a deletion", True

    what: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"An entry about {self.what} stood here", "What it did to others still holds.")
