from importlib import import_module

from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "research"

    def ready(self) -> None:
        actions = ("attempts", "milestones", "routines", "approaches", "self_running", "teams")
        for module in ("entries", "queries.tasks", "queries.undo", *(f"actions.{name}" for name in actions)):
            import_module(f"research.{module}")
