from importlib import import_module

from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "yaosc_web.transfer"

    def ready(self) -> None:
        import_module("yaosc_web.transfer.claims")
        import_module("yaosc_web.transfer.forgetting")
        import_module("yaosc_web.transfer.returning")
