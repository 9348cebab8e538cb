from importlib import import_module

from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "research"

    def ready(self) -> None:
        from campaigns.queries import kinds, skills
        from research.queries import state

        import_module("research.entries")
        kinds.PLAYER_FILTERS.append(state.entries_in_sight)
        skills.SKILL_SOURCES.append(state.skills_in_sight)
