from importlib import import_module

from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        # Importing these registers their kinds, hooks and URL converters. That happens once, however often this runs.
        for module in (
            "entries",
            "queries.tasks",
            "actions.work_undone",
            "actions.auto_rolls",
            "actions.pictures",
            "actions.secret_npcs",
            "web.ids",
        ):
            import_module(f"campaigns.{module}")
