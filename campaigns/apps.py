from importlib import import_module

from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """A number that every database can hold. A longer one is simply not found."""

    regex = "[0-9]{1,18}"


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.actions import table, work
        from campaigns.queries.tasks import learning_task
        from campaigns.queries.work import TASKS

        register_converter(IdConverter, "id")
        import_module("campaigns.entries")
        TASKS.append(learning_task)
        table.LISTENERS.append(work.after_roll)
        table.CLOSERS.append(work.after_action)
