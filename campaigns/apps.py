from importlib import import_module

from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        # Each registers what it defines. That happens on import, and so once, however often this is called.
        for module in ("entries", "queries.tasks", "actions.work", "web.ids"):
            import_module(f"campaigns.{module}")
