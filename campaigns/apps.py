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
        register_converter(IdConverter, "id")
        import_module("campaigns.entries")
