from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "yaosc_web.accounts"

    def ready(self) -> None:
        import_module("yaosc_web.accounts.renewal")
