"""A project's lists: its skills, its participants, and the projects that it waits for."""

from django.db import models

from campaigns.models import Character, Skill
from campaigns.models.fields import Link
from research.models.project import Project


class ProjectLink(Link):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        abstract = True


class ProjectSkill(ProjectLink):
    TARGET = "skill_id"

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "skill"], name="project_lists_skill_once")]


class SecondarySkill(ProjectLink):
    TARGET = "skill_id"

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "skill"], name="project_lists_secondary_once")]


class Participant(ProjectLink):
    """A character who may work on a project. A project with no participants is open to everyone."""

    TARGET = "character_id"
    IF_EMPTIED = ("draft", "a draft")

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "character"], name="project_lists_participant_once")]


class Prerequisite(ProjectLink):
    TARGET = "required_id"

    required = models.ForeignKey(Project, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "required"], name="project_lists_prerequisite_once")]
