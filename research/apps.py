from importlib import import_module

from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "research"

    def ready(self) -> None:
        for module in ("entries", "queries.tasks", "actions.attempts", "actions.milestones", "actions.routines"):
            import_module(f"research.{module}")
