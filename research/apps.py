from importlib import import_module

from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "research"

    def ready(self) -> None:
        from campaigns.queries import kinds, skills, work
        from research.queries import state, tasks

        import_module("research.entries")
        import_module("research.actions.attempts")
        work.TASKS.append(tasks.project_task)
        kinds.PLAYER_FILTERS.append(state.entries_in_sight)
        skills.SKILL_SOURCES.append(state.skills_in_sight)
