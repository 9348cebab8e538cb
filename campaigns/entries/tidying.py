"""A GM's tidying up: renaming and merging skills, and deleting what was never played with."""

from campaigns.models import Entry, Skill
from campaigns.queries.kinds import ONE, Kind, Wording, actor, subject
from campaigns.queries.skills import knows_skill, skill_name, spelling
from campaigns.queries.viewer import Viewer


class Tidied(Kind, frozen=True):
    voidable = in_recap = in_chat = False
    bookkeeping = True


class SkillRenamed(Tidied, frozen=True):
    """A skill was renamed. The wording leaves out the old name, which may have given away a secret."""

    name, label, about = "rename", "Skill renamed", ("skill",)

    # The old name's key, by which files, programs and open forms still find the skill.
    was: str = ""

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        skill = viewer.rows.one(Skill, entry.skill_id)
        now = f"It is now called {spelling(viewer, skill)}." if knows_skill(viewer, skill) else ""
        return Wording(f"{actor(entry)} renamed a skill", now)


class SkillsMerged(Tidied, frozen=True):
    """Two skills were merged. The entry links to the one that stayed, and players are not told the other's name."""

    name, label, about = "merge", "Skills merged", ("skill",)

    # The key and the name of the skill that went.
    was: str
    written: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        skill = viewer.rows.one(Skill, entry.skill_id)
        if viewer.is_gm:
            return Wording(f"{actor(entry)} merged {self.written} into {skill.name}")
        now = f"Both are now {spelling(viewer, skill)}." if knows_skill(viewer, skill) else ""
        return Wording(f"{actor(entry)} merged two skills", now)


class LinesMerged(Tidied, frozen=True):
    """What a merge did to a sheet that had both skills."""

    name, label = "merge_lines", "Scores merged"
    about, roles, shows_sheet = ("character", "skill"), {"subject": ONE}, True

    before: tuple[int, int]
    score: int

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        headline = f"{actor(entry)} merged two of {subject(viewer, entry).name}'s skills"
        now = f"{skill_name(viewer, entry.skill_id)} {self.score}"
        return Wording(headline, f"Scores of {self.before[0]} and {self.before[1]} became {now}.")


class Deleted(Tidied, frozen=True):
    name, label, gm_only = "delete", "Deletion", True

    what: str
    effects: list[str] = []

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} deleted {self.what}", " ".join(self.effects))


class LeftBehind(Tidied, frozen=True):
    """Replaces an entry about something that was deleted, so that the log still explains its changes to other rows."""

    name, label, gm_only = "left_behind", "Left by a deletion", True

    what: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"An entry about {self.what} stood here", "What it did to others still holds.")
